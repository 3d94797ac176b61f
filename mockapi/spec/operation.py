"""One method of one path."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from msgspec import Struct

from mockapi.spec.decoding import Decoder, Inputs
from mockapi.spec.grammar import operations_of
from mockapi.spec.media import parse_query
from mockapi.spec.request import Request
from mockapi.spec.schemas import Schemas
from mockapi.spec.styles import Parameter
from mockapi.spec.templates import PLACEHOLDER

Security = tuple[dict[str, tuple[str, ...]], ...]
"""Alternatives, each with the scopes that it needs of each scheme."""

# OpenAPI says to ignore parameters for these, as other parts of the document describe them.
_RESERVED_HEADERS = ("accept", "content-type", "authorization")
# A test may add these to any call, to choose its answer.
_SWITCHES = frozenset(("__code", "__example", "__dynamic"))


class Callback(Struct, frozen=True):
    """A request that the API sends after a call."""

    name: str
    expression: str
    """Its URL, with runtime expressions: `{$request.body#/url}/done`."""
    operation: Operation


class Operation:
    """Its attributes cost nothing. Its properties are worked out at their first use."""

    def __init__(
        self,
        name: str,
        method: str,
        key: str,
        written: dict[str, Any],
        read: Callable[[], dict[str, Any]],
        schemas: Schemas,
        security: Security = (),
        query_keys: frozenset[str] = frozenset(),
    ) -> None:
        """`key` is the path as the document has it, which some authors give a `?query` or a `#label`."""
        self.id, self.method, self.key = name, method, key
        self.path, _, query = key.partition("#")[0].partition("?")
        fields = parse_query(query).items() if query else ()
        self.fixed_query = {name: values[0] for name, values in fields if "{" not in name + values[0]}
        self.placeholders: list[str] = PLACEHOLDER.findall(self.path)
        """In order. A name may come twice."""
        self.schemas, self.security = schemas, security
        self.tags = tuple(map(str, written["tags"])) if type(written.get("tags")) is list else ()
        self.summary = str(written.get("summary") or "")
        self._read, self._query_keys = read, query_keys

    def __repr__(self) -> str:
        return f"{self.method} {self.path}"

    @cached_property
    def raw(self) -> dict[str, Any]:
        """As OpenAPI 3, with its path's parameters, and with no references but to schemas."""
        return self._read()

    @cached_property
    def success_status(self) -> int:
        """The status of the usual answer. Where only errors are declared, it is one of those."""
        responses = self.raw["responses"]
        keys = sorted(key for key in responses if key[0] in "2345")  # `2XX` comes after `201`
        if not keys or (keys[0][0] != "2" and "default" in responses):
            keys = [key for key in keys if key[0] == "3" and key != "304"] or ["200"]
        usual = next((key for key in keys if key != "304"), "200")
        return int(usual.replace("3XX", "302").replace("XX", "00"))

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(
            Parameter.of(each)
            for each in self.raw["parameters"]
            if each["in"] != "header" or each["name"].lower() not in _RESERVED_HEADERS
        )

    @cached_property
    def callbacks(self) -> tuple[Callback, ...]:
        return tuple(
            Callback(name, expression, operation)
            for name, callback in self.raw.get("callbacks", {}).items()
            for expression, item in callback.items()
            for operation in outgoing(name, item, self.schemas)
        )

    def response(self, status: int) -> dict[str, Any] | None:
        """The response that the document declares for a status: by its code, its range, or `default`."""
        responses: dict[str, dict[str, Any]] = self.raw["responses"]
        return next(
            (responses[key] for key in (str(status), f"{status // 100}XX", "default") if key in responses), None
        )

    def refusal(self, status: int) -> dict[str, Any] | None:
        """The same for an error's status, which a `default` that stands for the success does not cover."""
        responses, response = self.raw["responses"], self.response(status)
        is_covered = str(status) in responses or f"{status // 100}XX" in responses
        return response if is_covered or any(key[0] in "23" and key != "304" for key in responses) else None

    def decode(self, request: Request, path_params: dict[str, str], *, strict: bool = False) -> Inputs:
        """Raises `UnsupportedMedia`, `MalformedBody` or `Invalid`.

        `strict` refuses query fields that are not declared, or not spelled in their declared style.
        """
        return self._decoder.decode(request, path_params, strict)

    @cached_property
    def _decoder(self) -> Decoder:
        spare = _SWITCHES.union(self._query_keys, self.fixed_query)
        return Decoder(self.method, self.path, self.parameters, self.raw.get("requestBody", {}), self.schemas, spare)


def outgoing(name: str, item: dict[str, Any], schemas: Schemas) -> list[Operation]:
    """The operations of a webhook or a callback, from its bundled path item. A POST comes first."""
    operations = []
    for method, own in operations_of(item):
        declared = (*item.get("parameters", ()), *own.get("parameters", ()))
        parameters = {(each["in"], each["name"]): each for each in declared if "in" in each and "name" in each}
        raw = {"responses": {}} | own | {"parameters": list(parameters.values())}
        operations.append(Operation(raw.get("operationId", name), method, name, raw, raw.copy, schemas))
    return sorted(operations, key=lambda each: each.method != "POST")
