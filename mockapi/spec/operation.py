"""One method of one path."""

import re
from functools import cached_property
from typing import Any

from msgspec import Struct

from mockapi.spec.bundle import METHODS
from mockapi.spec.decoding import Decoder, Inputs
from mockapi.spec.media import parse_query
from mockapi.spec.request import Request
from mockapi.spec.schemas import Schemas
from mockapi.spec.styles import Parameter

PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")

# OpenAPI says to ignore parameters for these, as other parts of the document describe them.
_RESERVED_HEADERS = ("accept", "content-type", "authorization")


class Callback(Struct, frozen=True):
    """A request that the API sends after a call."""

    name: str
    expression: str
    """Its URL, with runtime expressions: `{$request.body#/url}/done`."""
    operation: Operation


def outgoing(name: str, item: Any, schemas: Schemas) -> list[Operation]:
    """The operations of a webhook or a callback."""
    return [
        Operation(
            method.upper(), name, {"operationId": name, "parameters": [], "responses": {}} | raw, (), schemas, set()
        )
        for method, raw in (item.items() if type(item) is dict else ())
        if method in METHODS and type(raw) is dict
    ]


class Operation:
    def __init__(
        self, method: str, key: str, raw: dict[str, Any], security: Any, schemas: Schemas, query_keys: set[str]
    ) -> None:
        """`key` is the path as the document has it, which some authors give a `?query` or a `#label`."""
        self.id: str = raw["operationId"]
        self.method = method
        self.path, _, query = key.partition("#")[0].partition("?")
        self.fixed_query = {
            name: values[0] for name, values in parse_query(query).items() if "{" not in name + values[0]
        }
        self.placeholders: list[str] = PLACEHOLDER.findall(self.path)
        """In order. A name may come twice."""
        self.raw = raw
        self.schemas = schemas
        self.tags = tuple(map(str, raw.get("tags") or ()))
        self.summary = str(raw.get("summary") or "")
        self.unimplemented = bool(raw.get("x-unimplemented"))
        self.security: tuple[dict[str, tuple[str, ...]], ...] = tuple(
            {name: tuple(map(str, scopes or ())) for name, scopes in (each or {}).items()} for each in security or ()
        )
        self._spare = query_keys | self.fixed_query.keys()

    def __repr__(self) -> str:
        return f"{self.method} {self.path}"

    @cached_property
    def success_status(self) -> int:
        responses = self.raw["responses"]
        codes = sorted(int(code) for key in responses if (code := key.replace("XX", "00")).isdecimal())
        successes = [code for code in codes if 200 <= code < (300 if "default" in responses else 400)]
        redirects = [code for code in codes if 300 <= code < 400 and code != 304]
        return (successes or redirects or [200])[0]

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
        response = self.response(status)
        return None if response is self.response(self.success_status) else response

    def decode(self, request: Request, path_params: dict[str, str], *, strict: bool = False) -> Inputs:
        """Raises `UnsupportedMedia`, `MalformedBody` or `Invalid`. `strict` refuses undeclared query parameters."""
        return self._decoder.decode(request, path_params, strict)

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(repr(self), self.parameters, self.raw.get("requestBody", {}), self.schemas, self._spare)
