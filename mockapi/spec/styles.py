"""Read parameters and form fields, in any of OpenAPI's styles, into values typed by their schemas.

Text that cannot be read as its type is left as text, for the validator to refuse with the others.
"""

import math
import re
from typing import Any

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.spec.errors import Location, MalformedBody
from mockapi.spec.media import MAX_BODY_DEPTH, Fields, Upload, parse_json
from mockapi.spec.request import header_key
from mockapi.spec.schemas import Schemas

DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}

_NUMBER = re.compile(r"(-?\d{1,300})|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_SUBSCRIPT = re.compile(r"\[([^\[\]]*)\]")


class Parameter(Struct, frozen=True, eq=False):
    """A parameter, or a field of a form (whose location is "body")."""

    name: str
    location: Location
    required: bool
    schema: Any
    style: str
    explode: bool
    raw: dict[str, Any]

    @classmethod
    def of(cls, raw: dict[str, Any]) -> Parameter:
        style = str(raw.get("style") or ("simple" if raw["in"] in ("path", "header") else "form"))
        schema = raw.get("schema", {})
        for media_type, content in (raw.get("content") or {}).items():
            schema, style = content.get("schema", {}), "json" if "json" in media_type else style
        required = raw["in"] == "path" or raw.get("required") is True
        return cls(raw["name"], raw["in"], required, schema, style, raw.get("explode", style == "form") is True, raw)


class Reader:
    """Finds one parameter among the fields that were sent in its location."""

    def __init__(self, parameter: Parameter, schemas: Schemas, siblings: frozenset[str]) -> None:
        self.parameter, self.schemas, self.siblings = parameter, schemas, siblings
        self.key = header_key(parameter.name) if parameter.location == "header" else parameter.name
        self.types = schemas.types(parameter.schema) - {"null"}
        self.is_scalar = self.types.isdisjoint(("array", "object"))
        self.commas = bool(
            parameter.raw.get("x-comma-separated") or schemas.keyword(parameter.schema, "x-comma-separated")
        )
        in_form = parameter.location == "body"
        self.subscripted = parameter.style == "deepObject" or (in_form and not self.is_scalar)
        # An exploded object's members are sent as fields of their own, and its name is not sent at all.
        self.spread = self.types == {"object"} and parameter.explode and parameter.style in ("form", *DELIMITERS)

    def read(self, fields: Fields) -> Any:
        schemas, schema = self.schemas, self.parameter.schema
        if self.subscripted and (tree := _nest(self.key, fields)):
            return typed(schemas, tree, schema)
        values = fields.get(self.key)
        if self.spread and (values is None or (self.key in schemas.members(schema) and self._is_member(self.key))):
            members = {name: sent for name, sent in fields.items() if self._is_member(name)}
            return typed(schemas, members, schema) if members else ABSENT
        if values is None:
            return ABSENT
        if self.parameter.style == "json":
            return _embedded(values[-1])
        if self.parameter.style in ("label", "matrix"):
            return self._read_prefixed(values[0])
        if self.is_scalar or any(type(each) is not str for each in values):
            return typed(schemas, values, schema)
        if self.parameter.explode and self.parameter.style != "simple" and not self.commas:
            return typed(schemas, values, schema)
        delimiter = DELIMITERS.get(self.parameter.style, ",")
        return self._read_joined(delimiter.join(values), delimiter)

    def claims(self, name: str) -> bool:
        """Whether a field that was sent under `name` is part of this parameter."""
        if name == self.key or (self.subscripted and name.startswith(self.key + "[")):
            return True
        return self.spread and self._is_member(name)

    def _is_member(self, name: str) -> bool:
        if members := self.schemas.members(self.parameter.schema):
            # In a form, a name that the form itself declares is not also a member's.
            return name in members and not (self.parameter.location == "body" and name in self.siblings)
        return self.parameter.location == "query" and name.partition("[")[0] not in self.siblings

    def _read_prefixed(self, text: str) -> Any:
        label, explode = self.parameter.style == "label", self.parameter.explode
        lead = "." if label else ";" if explode and "object" in self.types else f";{self.key}="
        if text == f";{self.key}" and not label:
            text = lead
        if not text.startswith(lead):
            raise ValueError(f'must start with "{lead}"')
        text = text.removeprefix(lead)
        if self.is_scalar:
            return _scalar(self.schemas, text, self.parameter.schema)
        # OpenAPI 3.0 showed unexploded labels joined by dots, and RFC 6570 joins them by commas.
        return self._read_joined(text, lead if explode or (label and "," not in text) else ",")

    def _read_joined(self, text: str, delimiter: str) -> Any:
        parts = text.split(delimiter) if text else []
        if self.parameter.location == "header":
            parts = [part.strip() for part in parts]
        if "array" in self.types:
            return typed(self.schemas, parts, self.parameter.schema)
        if self.parameter.explode and parts and "=" in parts[0]:
            # A label's delimiter is the dot, which may also be inside a value.
            pairs = re.split(rf"{re.escape(delimiter)}\s*(?=[^={re.escape(delimiter)}]+=)", text)
            parts = [half for pair in pairs for half in pair.split("=", 1)]
        elif not parts:
            return {}
        elif self.parameter.explode or len(parts) % 2:
            return _scalar(self.schemas, text, self.parameter.schema)
        members = {name: [value] for name, value in zip(parts[::2], parts[1::2], strict=True)}
        return typed(self.schemas, members, self.parameter.schema)


def typed(schemas: Schemas, sent: Any, schema: Any) -> Any:
    """`sent` is the values under one name, or a tree of them by member."""
    types = schemas.types(schema)
    if type(sent) is dict:
        if "array" in types and all(key.isdecimal() and len(key) < 10 for key in sent):
            return [typed(schemas, sent[key], schemas.items(schema)) for key in sorted(sent, key=int)]
        return {key: typed(schemas, each, schemas.member(schema, key)) for key, each in sent.items()}
    if "array" not in types:
        values = [_scalar(schemas, each, schema) for each in sent]
        return values[0] if len(values) == 1 else values
    items = schemas.items(schema)
    values = [_scalar(schemas, each, items) for each in sent]
    if len(values) == 1 and type(values[0]) is list and "array" not in schemas.types(items):
        return values[0]  # the whole array as JSON, in one field
    if len(sent) == 1 and type(sent[0]) is str and types - {"array", "null"}:
        alone = _scalar(schemas, sent[0], schema)
        return alone if schemas.fits(alone, schema, "request") else values
    return values


def _scalar(schemas: Schemas, text: Any, schema: Any) -> Any:
    types = schemas.types(schema)
    if type(text) is Upload:
        if not types or schemas.is_binary(schema):
            return text
        text = text.data.decode(errors="replace")
    if len(types) == 1 and "string" in types:
        return text
    value = text
    if ("integer" in types or "number" in types) and (match := _NUMBER.fullmatch(text)):
        value = int(text) if match[1] else number if math.isfinite(number := float(text)) else text
    elif "boolean" in types and text in ("true", "false"):
        value = text == "true"
    elif text[:1] in ("{", "[") and ("object" in types or "array" in types):
        value = _embedded(text)
    elif "null" in types and text in ("", "null") and "string" not in types:
        value = None
    if value is not text and "string" in types and not schemas.fits(value, schema, "request"):
        return text
    return value


def _embedded(sent: Any) -> Any:
    try:
        return parse_json(sent.data if type(sent) is Upload else sent.encode())
    except MalformedBody:
        return sent


def _nest(name: str, fields: Fields) -> Any:
    """What was sent as `name[a][b]`, as a tree, or as `name[]`, as a list."""
    root: dict[str, Any] = {}
    for key, values in fields.items():
        if key.startswith(name + "["):
            steps = [name, *filter(None, _SUBSCRIPT.findall(key, len(name)))]
            if len(steps) > MAX_BODY_DEPTH:
                raise ValueError(f"is nested more than {MAX_BODY_DEPTH} levels deep")
            node = root
            for step in steps[:-1]:
                if type(node := node.setdefault(step, {})) is not dict:
                    raise ValueError("is sent both as a value and with members")
            node[steps[-1]] = values
    return root.get(name)
