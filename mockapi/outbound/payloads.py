"""The body of an event: the document's sample, made to tell of what happened."""

from collections.abc import Iterator, Mapping
from functools import cached_property, reduce
from operator import getitem
from random import Random
from typing import Any
from uuid import UUID

from msgspec import json, to_builtins
from msgspec.structs import replace

from mockapi.answers.events import problem
from mockapi.answers.merging import merged
from mockapi.core.absent import ABSENT
from mockapi.core.reply import JSON
from mockapi.core.time import SECOND, format_instant
from mockapi.core.wording import plain
from mockapi.outbound.events import Event
from mockapi.spec import Operation
from mockapi.spec.media import is_json
from mockapi.spec.samples import Sampler
from mockapi.spec.writing import concrete, write_body, write_parameter

Path = tuple[str, ...]

HOLDERS = ("data", "object", "payload", "resource")
"""Members that hold what an event is about."""
NAMES = ("type", "event", "eventtype", "eventname", "topic")
INSTANTS = ("timestamp", "created", "createdat", "occurredat", "eventtime", "time")


def enveloped(event: Event, signature: str, data: Any) -> Event:
    """An event that the document does not describe has the usual wrapping of its signature."""
    if signature == "stripe":
        stamp = {"id": event.id, "object": "event", "type": event.name, "created": event.at // SECOND}
        data = stamp | {"livemode": False, "data": {"object": data}}
    elif signature == "standard":
        data = {"type": event.name, "timestamp": format_instant(event.at), "data": data}
    return replace(event, body=json.encode(data, enc_hook=str))


class Payload:
    """Of one webhook or callback of the document."""

    def __init__(self, operation: Operation) -> None:
        self._operation, self._schemas = operation, operation.schemas
        content = operation.raw.get("requestBody", {}).get("content", {})
        declared = min(content, key=lambda it: not is_json(concrete(it)), default=None)
        self._media_type = declared and concrete(declared)
        self._content = content.get(declared, {})
        self._schema = self._content.get("schema")
        self._sampler = Sampler(self._schemas, "response", Random(operation.id))

    def made(self, event: Event, data: Any, record: Any = None, facts: Mapping[str, Any] = frozendict()) -> Any:
        """`record` is what the event is about, and `facts` are further values by their plain names."""
        value, home = self._sample, None
        if isinstance(value, dict):
            if isinstance(record, dict):
                value, home = self._about(value, record)
            for path, holder in _objects(value):
                for name in holder:
                    if plain(name) in facts and not (path == home and name in record):
                        value = self._with(value, (*path, name), facts[plain(name)], str(facts[plain(name)]))
            free = [it for it in value if plain(it) not in facts and not (home == () and it in record)]
            value = self._stamped(value, free, event, is_envelope=home != () and bool(home or value.keys() & HOLDERS))
        if data is ABSENT:
            return value
        return merged(self._schemas, self._schema, value, to_builtins(data, str_keys=True, enc_hook=str))

    def mistake(self, value: Any) -> str | None:
        return problem(self._schemas, self._schema, value)

    def written(self, event: Event, value: Any) -> Event:
        media_type = self._media_type or (None if value is ABSENT else JSON)
        body = write_body(value, media_type, self._schema, self._schemas) if media_type else b""
        return replace(event, body=body, content_type=media_type, method=self._operation.method, headers=self._headers)

    @cached_property
    def _sample(self) -> Any:
        return self._sampler.described(self._content) if self._media_type else ABSENT

    @cached_property
    def _headers(self) -> dict[str, str]:
        wanted = (it for it in self._operation.parameters if it.required and it.location == "header")
        samples = ((it, self._sampler.described(it.raw | {"schema": it.schema}, it.name)) for it in wanted)
        return {it.name: " ".join(write_parameter(it, value)[0][1].split()) for it, value in samples}

    def _about(self, value: dict[str, Any], record: dict[str, Any]) -> tuple[Any, Path | None]:
        """The record goes to the object that is most like it, as far as the schema allows."""

        def declared(path: Path) -> Mapping[str, Any]:
            return self._schemas.members(reduce(self._schemas.member, path, self._schema))

        def likeness(path: Path, holder: dict[str, Any]) -> tuple[float, int]:
            shared = record.keys() & (declared(path).keys() | holder.keys())
            return len(shared) + 2.5 * (bool(path) and path[-1] in HOLDERS), -len(path)

        path, holder = max(_objects(value), key=lambda it: likeness(*it))
        if not likeness(path, holder)[0]:
            return value, None
        whole = self._with(value, path, record)
        if whole is not value and record.keys() <= (declared(path) or record).keys():
            return whole, path
        for name in record:
            if name in declared(path) or name in holder:
                value = self._with(value, (*path, name), record[name])
        return value, path

    def _stamped(self, value: dict[str, Any], names: list[str], event: Event, *, is_envelope: bool) -> Any:
        """A receiver tells repeats by an event's id, and orders events by their time."""
        for name in names:
            key = plain(name)
            if not (is_envelope or key.startswith("event") or key in ("timestamp", "occurredat")):
                continue
            if key in ("id", "eventid") and isinstance(value[name], str):
                value = self._with(value, (name,), event.id, str(UUID(event.id.rpartition("_")[2])))
            elif key in NAMES and isinstance(value[name], str) and not self._has_example(name):
                value = self._with(value, (name,), event.name)
            elif key in INSTANTS:
                number = event.at // (1000 if isinstance(value[name], int) and value[name] > 10**11 else SECOND)
                value = self._with(value, (name,), format_instant(event.at) if isinstance(value[name], str) else number)
        return value

    def _has_example(self, name: str) -> bool:
        """A webhook's key need not be the name that its body carries."""
        member = self._schemas.member(self._schema, name)
        holders = (self._content, self._schemas.flat(self._schema), self._schemas.flat(member))
        return any(it.keys() & {"example", "examples", "enum", "const", "default"} for it in holders)

    def _with(self, value: Any, path: Path, *choices: Any) -> Any:
        """With the first choice at a path that leaves it valid, or else unchanged."""
        changed = (_put(value, path, it) for it in choices)
        return next((it for it in changed if self._schemas.fits(it, self._schema, "response")), value)


def _objects(value: dict[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The payload, and the objects in its first two levels."""
    paths: list[Path] = [()]
    for path in paths:
        holder = reduce(getitem, path, value)
        yield path, holder
        paths += [(*path, name) for name, it in holder.items() if isinstance(it, dict) and len(path) < 2]


def _put(value: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    return value | {path[0]: _put(value.get(path[0]), path[1:], new)} if isinstance(value, dict) else value
