"""Read one parameter, or one field of a form, in any of OpenAPI's styles."""

import re
from collections.abc import Callable
from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.spec.errors import MalformedBody
from mockapi.spec.media import Upload, parse_json
from mockapi.spec.schemas import Schemas
from mockapi.spec.spellings import CONTAINERS, MAX_PARTS, TOO_MANY_PARTS, Steps, gather
from mockapi.spec.styles import DELIMITERS, Parameter, Parsed, assembled, scalar, typed

Unescape = Callable[[str], str]
"""Undoes the percent-encoding of a place. It is `str` where there is none."""


class Reader:
    def __init__(self, parameter: Parameter, schemas: Schemas, unescape: Unescape) -> None:
        self.parameter, self.schemas, self.schema = parameter, schemas, parameter.schema
        self.types = schemas.types(self.schema) - {"null"}
        self.is_scalar = self.types.isdisjoint(CONTAINERS)
        is_object = self.types == {"object"} or (parameter.location == "query" and bool(schemas.members(self.schema)))
        self.is_spread = is_object and parameter.explode and parameter.style in ("form", "cookie", *DELIMITERS)
        """An exploded object's members are sent as fields of their own, and its name is not sent at all."""
        self._unescape = str if parameter.style == "cookie" else unescape
        self._is_plain = self.is_scalar and parameter.style not in ("json", "label", "matrix")
        self._is_text = self.types <= {"string"}
        self._is_count = self.types == {"integer"}
        self._may_be_empty = bool(parameter.raw.get("allowEmptyValue")) and "string" not in self.types
        self._always_splits = bool(
            parameter.raw.get("x-comma-separated") or schemas.keyword(self.schema, "x-comma-separated")
        )

    def read(self, fields: list[tuple[Steps, Any]], strict: bool) -> Any:
        """From each value that was sent, with the steps that followed the name. Raises ValueError."""
        steps, first = fields[0]
        if len(fields) == 1 and not steps and type(first) is str:
            if not first and self._may_be_empty:
                return ABSENT
            if self._is_plain:
                text = self._unescape(first) if "%" in first or "+" in first else first
                if self._is_count and text.isdecimal() and len(text) < 19 and text.isascii():
                    return int(text)
                return text if self._is_text else scalar(self.schemas, text, self.schema)
        texts = [each for _, each in fields if type(each) is str]
        if not self.is_scalar and sum(map(len, texts)) > MAX_PARTS:
            whole, marks = self._unescape("".join(texts)), {",", DELIMITERS.get(self.parameter.style, ",")}
            if sum(map(whole.count, marks)) >= MAX_PARTS:
                raise ValueError(TOO_MANY_PARTS)
        if any(steps for steps, _ in fields):
            sent = gather(self.schemas, self.schema, [(steps, self._decoded(each)) for steps, each in fields])
            return assembled(self.schemas, sent, self.schema, commas=not strict)
        parameter, values = self.parameter, [each for _, each in fields]
        if parameter.style == "json":
            parsed = [as_json(self._decoded(each)) for each in values]
            return parsed[0].value if len(parsed) == 1 else typed(self.schemas, parsed, self.schema)
        if self._is_plain and len(values) > 1 and self.types and parameter.location != "body":
            raise ValueError("is sent more than once, and takes one value")
        is_joined = self._always_splits or not parameter.explode or parameter.style in ("simple", "label", "matrix")
        if self._is_plain or not is_joined or len(texts) < len(values):
            return typed(self.schemas, list(map(self._decoded, values)), self.schema, commas=not strict)
        return self._read_joined(values)

    def _decoded(self, value: Any) -> Any:
        return self._unescape(value) if type(value) is str else value

    def _read_joined(self, values: list[str]) -> Any:
        """Only a bare delimiter splits. Many clients encode theirs, so that is tried too when nothing else fits."""
        decoded = list(map(self._unescape, values))
        if self._always_splits or self.parameter.style in DELIMITERS or decoded == values:
            return self._split(decoded, str)  # a space or a pipe is always encoded, delimiter or not
        try:
            value = self._split(values, self._unescape)
        except ValueError:
            return self._split(decoded, str)
        if self.schemas.fits(value, self.schema, "request"):
            return value
        other = self._split(decoded, str)
        was_split = type(value) is not str and (type(value) is not list or len(value) > 1)
        return value if was_split and not self.schemas.fits(other, self.schema, "request") else other

    def _split(self, values: list[str], unescape: Unescape) -> Any:
        schemas, schema, parameter = self.schemas, self.schema, self.parameter
        delimiter = DELIMITERS.get(parameter.style, ",")
        text = delimiter.join(values)
        if parameter.style in ("label", "matrix"):
            text, delimiter = self._without_lead(text)
        if self.is_scalar:
            return scalar(schemas, unescape(text), schema)
        if text[:1] in ("[", "{") and type(whole := scalar(schemas, unescape(text), schema)) is not str:
            may_be_text = "string" in schemas.types(schemas.items(schema))
            if not may_be_text or schemas.fits(whole, schema, "request"):
                return whole
        parts = text.split(delimiter) if text else []
        if parameter.location == "header":
            parts = [part.strip() for part in parts]
        if "array" in self.types:
            return typed(schemas, list(map(unescape, parts)), schema)
        if parameter.explode and parts and "=" in parts[0]:
            # A label's delimiter is the dot, which may also be inside a value.
            pairs = re.split(rf"{re.escape(delimiter)}\s*+(?=[^={re.escape(delimiter)}]++=)", text)
            parts = [half for pair in pairs for half in pair.split("=", 1)]
        elif parts and (parameter.explode or len(parts) % 2):
            return scalar(schemas, unescape(text), schema)
        members: dict[str, list[str]] = {}
        for name, each in zip(parts[::2], parts[1::2], strict=True):
            members.setdefault(unescape(name), []).append(unescape(each))
        return {name: typed(schemas, each, schemas.member(schema, name)) for name, each in members.items()}

    def _without_lead(self, text: str) -> tuple[str, str]:
        """A label's or a matrix's text, and the delimiter in it."""
        name, label, explode = self.parameter.name, self.parameter.style == "label", self.parameter.explode
        if text == f";{name}" and not label:
            return "", ","
        lead = "." if label else ";" if explode and "object" in self.types else f";{name}="
        if not text.startswith(lead):
            raise ValueError(f'must start with "{lead}"')
        # OpenAPI 3.0 showed unexploded labels joined by dots, and RFC 6570 joins them by commas.
        return text.removeprefix(lead), lead if explode or (label and "," not in text) else ","


def as_json(sent: str | Upload | Parsed) -> Parsed:
    """Raises ValueError, worded to follow the name."""
    if isinstance(sent, Parsed):
        return sent
    try:
        return Parsed(parse_json(sent.data if isinstance(sent, Upload) else sent.encode()))
    except MalformedBody as error:
        raise ValueError(f"must be JSON, and{str(error).removeprefix('the body')}") from None
