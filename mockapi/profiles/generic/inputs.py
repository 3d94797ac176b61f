"""What a list is asked with: its query parameters and the members of its body, as one flat set of names."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.shapes import body_schema
from mockapi.spec import Operation
from mockapi.spec.media import parse_query

MAX_DEPTH = 3
_HOLDERS = ("pagination", "paging", "pageable", "options", "params")


class Input(Struct, frozen=True):
    name: str
    """A member of an object is named as `filter[status]` is."""
    schema: Any = None
    description: str = ""


class Inputs:
    def __init__(self, operation: Operation, own_names: list[str | None]) -> None:
        """A fixture may name query parameters of its own, which the document does not declare."""
        self._schemas = schemas = operation.schemas
        query = [it for it in operation.parameters if it.location == "query"]
        self._query = [it.name for it in query]
        top = [Input(it.name, it.schema, str(it.raw.get("description", ""))) for it in query]
        top += [self._member(name, it) for name, it in schemas.members(body_schema(operation)).items()]
        self.declared = {each.name: each for it in top for each in self._inside(it, 1)}
        self._undeclared = [it for it in own_names if it and it not in self.declared]
        self.by_plain_name = {short_name(name): it for name, it in reversed(self.declared.items())}

    def given(self, call: Call) -> dict[str, Any]:
        values = {name: call.params[name] for name in self._query if name in call.params}
        if self._undeclared or call.body is not None:
            query = parse_query(call.request.query)
            values |= {name: query[name][-1] for name in self._undeclared if name in query}
            values |= call.body if type(call.body) is dict else {}
        return {name: it for pair in values.items() for name, it in _flat(*pair, 1) if it not in (None, "", [])}

    def _member(self, name: str, schema: Any) -> Input:
        return Input(name, schema, str(self._schemas.flat(schema).get("description", "")))

    def _inside(self, given: Input, depth: int) -> Iterator[Input]:
        members = self._schemas.members(given.schema) if depth < MAX_DEPTH else {}
        if not members or self._schemas.types(given.schema) - {"object", "null"}:
            yield given
        for name, schema in members.items():
            yield from self._inside(self._member(f"{given.name}[{name}]", schema), depth + 1)


def short_name(name: str) -> str:
    """Without case, punctuation, or an object that only groups parameters."""
    holder, bracket, rest = name.partition("[")
    return plain(rest if bracket and plain(holder) in _HOLDERS else name)


def _flat(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if type(value) is dict and depth < MAX_DEPTH:
        for member, each in value.items():
            yield from _flat(f"{name}[{member}]", each, depth + 1)
    else:
        yield name, value
