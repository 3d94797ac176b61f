"""Read and validate an operation's request body, by the media type that it was sent as."""

import re
from functools import lru_cache
from typing import Any

from msgspec import json

from mockapi.spec.errors import MalformedBody, UnsupportedMedia, Violation
from mockapi.spec.media import (
    FORM,
    MAX_BODY_DEPTH,
    Upload,
    closest,
    essence,
    in_utf8,
    is_json,
    is_xml,
    parse_json,
    split_form,
    text_of,
)
from mockapi.spec.request import Request
from mockapi.spec.schemas import Schemas
from mockapi.spec.sentences import missing
from mockapi.spec.spellings import CONTAINERS
from mockapi.spec.styles import scalar
from mockapi.spec.violations import explain, settled, without_uploads
lazy from mockapi.spec.forms import Form
lazy from mockapi.spec.markup import read_xml
lazy from mockapi.spec.sequences import is_sequence, read_sequence
lazy from mockapi.spec.yaml12 import parse_yaml

MAX_YAML = 2**20
# JSON with an integer that is written as 1.0 or 1e3, or is too long for 64 bits.
_ODD_INTEGER = rb"\d(?:\d{15}|(?:\.0++|[eE][-+]?\d++)(?![^\s,\]}]))"


class Body:
    def __init__(self, declared: dict[str, Any], schemas: Schemas, where: str) -> None:
        self._is_required = declared.get("required") is True
        self._content: dict[str, dict[str, Any]] = declared["content"]
        self._schemas = schemas
        self._media = lru_cache(maxsize=None)(lambda key: _Media(key, self._content[key], schemas, where))
        self._declared = lru_cache(maxsize=16)(lambda sent: closest(sent or "application/octet-stream", self._content))

    def read(self, request: Request, violations: list[Violation]) -> Any:
        """What is wrong with a body that can be read is added to `violations`."""
        content_type = request.headers.get("content-type", "")
        declared = content_type if content_type in self._content else self._declared(content_type)
        if not request.body and not self._is_required:
            return None
        if not request.body and not (declared and content_type and self._may_be_empty(content_type, declared)):
            violations.append(missing("body", ()))
            return None
        if declared is None or ("*" in essence(content_type) and "*" not in declared):
            raise UnsupportedMedia(content_type, list(self._content))
        return self._media(declared).read(request.body, content_type, violations)

    def _may_be_empty(self, content_type: str, declared: str) -> bool:
        """An empty file, text or form is a body all the same."""
        if essence(content_type) == FORM:
            return True
        if is_json(content_type) or is_xml(content_type) or essence(content_type).startswith("multipart/"):
            return False
        return is_sequence(essence(content_type)) or "object" not in self._schemas.types(self._media(declared).schema)


class _Media:
    def __init__(self, declared: str, content: dict[str, Any], schemas: Schemas, where: str) -> None:
        self._content, self._schemas = content, schemas
        self.schema = content.get("schema", True)
        self._is_file = "*" in declared and schemas.is_binary(self.schema)
        self._is_data = "*" in declared and bool(
            schemas.members(self.schema) or schemas.keyword(self.schema, "required")
        )
        self._types = schemas.types(self.schema)
        self._is_valid = schemas.validator(self.schema, "request", where).is_valid
        self._find_odd_integer = re.compile(_ODD_INTEGER).search
        self._form: Form | None = None
        self._of_sequence: dict[str, Any] = {"allOf": [self.schema], "items": content.get("itemSchema", True)}
        if self._types == {"object"}:  # before `itemSchema`, authors gave one item's schema
            self._of_sequence = {"items": content.get("itemSchema", self.schema)}

    def read(self, body: bytes, content_type: str, violations: list[Violation]) -> Any:
        schemas, schema, kind = self._schemas, self.schema, essence(content_type)
        is_vague = self._is_data and ("*" in kind or kind == "text/plain")
        if is_vague or (is_json(content_type) and not self._is_file):
            value = parse_json(body)
            if not self._is_valid(value):
                violations += explain(schemas, schema, value, "body")
            elif self._find_odd_integer(body):
                return settled(schemas, value, schema, "body", (), violations)
            return value
        is_structured = "itemSchema" in self._content or not self._types.isdisjoint(CONTAINERS)
        has_fields = "object" in self._types or not self._types
        if kind == FORM and has_fields:
            pairs = split_form(in_utf8(body, content_type))
            return self._judged(self._as_form().read_fields(pairs, (), violations), schema, violations)
        if kind.startswith("multipart/") and (is_structured or (has_fields and kind.endswith("/form-data"))):
            form = self._as_form()
            if form.is_positional or kind.endswith("/form-data") or b"name=" in body:
                value = form.read_parts(body, content_type, (), violations)
                return self._judged(value, self._of_sequence if form.is_positional else schema, violations)
        elif is_structured and is_sequence(kind):
            return self._judged(read_sequence(body, kind), self._of_sequence, violations, has_uploads=False)
        elif is_structured and is_xml(kind):
            return self._judged(read_xml(body, schema, schemas), schema, violations, has_uploads=False)
        elif kind.endswith("yaml") and schemas.members(schemas.items(schema) or schema):
            return self._judged(_read_yaml(body), schema, violations, has_uploads=False)
        if not is_structured:
            self._judge_whole(body, content_type, violations)
        return body

    def _as_form(self) -> Form:
        self._form = self._form or Form(self._content, self._schemas)
        return self._form

    def _judged(self, value: Any, schema: Any, violations: list[Violation], *, has_uploads: bool = True) -> Any:
        plain = without_uploads(self._schemas, value, schema) if has_uploads else value
        if faults := explain(self._schemas, schema, plain, "body"):
            unread = {each.path for each in violations if each.location == "body"}
            violations += [each for each in faults if each.path not in unread]
            return value
        return settled(self._schemas, value, schema, "body", (), violations)

    def _judge_whole(self, body: bytes, content_type: str, violations: list[Violation]) -> None:
        """Text is held to its schema, and other bytes only to its lengths."""
        schemas, schema = self._schemas, self.schema
        if content_type.lower().startswith("text/") and self._types and not schemas.is_binary(schema):
            if (text := text_of(body, content_type)) is None:
                raise MalformedBody("the body is not text in the character set of its Content-Type, or else UTF-8")
            violations += explain(schemas, schema, scalar(schemas, text, schema), "body")
        elif any(schemas.keyword(schema, it) is not None for it in ("minLength", "maxLength")):
            faults = explain(schemas, schema, without_uploads(schemas, Upload("", "", body), schema), "body")
            violations += [each for each in faults if each.keyword in ("minLength", "maxLength")]


def _read_yaml(body: bytes) -> Any:
    if len(body) > MAX_YAML:
        raise MalformedBody(f"a body in YAML is at most {MAX_YAML:,} bytes")
    try:
        value = parse_yaml(body.decode("utf-8-sig"), unique_keys=True, max_depth=MAX_BODY_DEPTH)
    except ValueError as error:
        raise MalformedBody(f"the body cannot be read as YAML: {str(error)[:200]}") from None
    return parse_json(json.encode(value))  # its aliases are copies then
