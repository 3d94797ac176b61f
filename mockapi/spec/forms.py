"""Read forms and multipart bodies, each field as its `encoding` says."""

from functools import cached_property
from typing import Any
from urllib.parse import unquote_plus

from mockapi.core.absent import ABSENT
from mockapi.spec.errors import MalformedBody, Path, Violation
from mockapi.spec.fields import Fields, undeclared
from mockapi.spec.media import (
    FORM,
    MULTIPART,
    Pairs,
    Upload,
    closest,
    content_of,
    essence,
    is_json,
    is_xml,
    parse_parts,
    split_form,
    upload_of,
)
from mockapi.spec.multipart import Part
from mockapi.spec.readers import Reader, Unescape, as_json
from mockapi.spec.request import header_key
from mockapi.spec.schemas import Schemas
from mockapi.spec.sentences import missing
from mockapi.spec.spellings import CONTAINERS, gather
from mockapi.spec.styles import Parameter, Parsed, assembled, scalar
from mockapi.spec.violations import explain
lazy from mockapi.spec.markup import read_xml

_BYTES = "application/octet-stream"
_NO_ENCODING: dict[str, Any] = {}
_BY_POSITION = ("prefixEncoding", "itemEncoding")
_STYLED = ("style", "explode", "allowReserved")
"""With any of these, an encoding's `contentType` does not count."""


def form_parameters(content: dict[str, Any], schemas: Schemas) -> list[Parameter]:
    """A form's properties, each with the style that its `encoding` gives it."""
    encoding = content.get("encoding", {})
    return [
        Parameter.of(encoding.get(name, {}) | {"name": name, "in": "body", "schema": schema})
        for name, schema in schemas.members(content.get("schema")).items()
    ]


class Form:
    """For one media type object, or one encoding that nests others. What is wrong is added to `violations`."""

    def __init__(self, content: dict[str, Any], schemas: Schemas) -> None:
        self._content, self._schemas, self._schema = content, schemas, content.get("schema")
        self._nested: dict[tuple[int, int], Form] = {}
        types = schemas.types(self._schema)
        self.is_positional = "itemSchema" in content or ("array" in types and "object" not in types)

    def read_fields(self, pairs: Pairs, path: Path, violations: list[Violation]) -> dict[str, Any]:
        """From a form or a query, whose values are still percent-encoded."""
        return self._by_name(self._escaped, pairs, unquote_plus, path, violations)

    def read_parts(self, body: bytes, content_type: str, path: Path, violations: list[Violation]) -> Any:
        parts, content = parse_parts(body, content_type), self._content
        if self.is_positional:
            first, items = content.get("prefixEncoding", ()), []
            for at, part in enumerate(parts):
                encoding = first[at] if at < len(first) else content.get("itemEncoding", _NO_ENCODING)
                schema = self._schemas.items(self._schema, at) or content.get("itemSchema")
                items.append(
                    scalar(self._schemas, self._value(part, encoding, schema, (*path, at), violations), schema)
                )
            return items
        if essence(content_type) == MULTIPART and not all("content-disposition" in part.headers for part in parts):
            raise MalformedBody("the multipart body is broken: a part has no Content-Disposition header")
        return self._by_name(self._verbatim, [(part.name, part) for part in parts], str, path, violations)

    @cached_property
    def _escaped(self) -> Fields:
        return self._fields(unquote_plus)

    @cached_property
    def _verbatim(self) -> Fields:
        return self._fields(str)

    def _fields(self, unescape: Unescape) -> Fields:
        return Fields(Reader(each, self._schemas, unescape) for each in form_parameters(self._content, self._schemas))

    def _by_name(
        self, fields: Fields, pairs: Pairs, unescape: Unescape, path: Path, violations: list[Violation]
    ) -> dict[str, Any]:
        schemas, form = self._schemas, {}
        shares, others = fields.share(pairs, False)
        for reader, sent in shares.items():
            name, encoding = reader.parameter.name, reader.parameter.raw
            try:
                for at, (steps, value) in enumerate(sent):
                    is_whole = steps in ((), ("[]",)) or (len(steps) == 1 and "array" in reader.types)
                    if not is_whole and type(value) is Part:
                        sent[at] = steps, content_of(value)
                    elif is_whole and (type(value) is Part or "contentType" in encoding):
                        part = value if type(value) is Part else Part(name, None, {}, unescape(value).encode())
                        read = self._value(part, encoding, reader.schema, (*path, name), violations)
                        sent[at] = steps, value if type(read) is str and part is not value else read
                if (value := reader.read(sent, False)) is not ABSENT:
                    form[name] = self._with_uploads(value, reader.schema)
            except ValueError as error:
                violations.append(Violation("body", (*path, name), "style", str(error), None, reader.parameter.style))
        rest = [(undeclared(name), content_of(it) if type(it) is Part else unescape(it)) for name, it in others]
        try:
            for name, each in gather(schemas, self._schema, rest).members.items():
                form[name] = assembled(schemas, each, schemas.member(self._schema, name), commas=True)
        except ValueError as error:
            violations.append(Violation("body", path, "style", f"has a field that {error}"))
        return form

    def _value(self, part: Part, encoding: dict[str, Any], schema: Any, path: Path, violations: list[Violation]) -> Any:
        """One part, for a field or for an item of it: as text, as an `Upload`, or `Parsed`."""
        schemas, stated = self._schemas, part.content_type
        for name, header in encoding.get("headers", {}).items() if part.headers else ():
            violations += self._check_header(name, header, part, path) if name.lower() != "content-type" else []
        if "array" in schemas.types(schema) and type(path[-1]) is str and encoding.keys().isdisjoint(_BY_POSITION):
            schema = schemas.items(schema)
        listed = encoding.get("contentType", "") if encoding.keys().isdisjoint(_STYLED) else ""
        declared, types = [each.strip() for each in listed.split(",") if each.strip()], schemas.types(schema)
        is_file = schemas.is_binary(schema) or (not types and part.filename is not None)
        # These are the types that clients give to whatever they know nothing about.
        is_unstated = essence(stated) in ("", _BYTES) or (essence(stated) == "text/plain" and not is_file)
        if declared and not is_unstated and _BYTES not in declared and not closest(stated, declared):
            message = f"must be sent as {' or '.join(declared)}"
            violations.append(Violation("body", path, "contentType", message, stated, declared))
        if is_file:
            return upload_of(part)
        kind = declared[0] if is_unstated and len(declared) == 1 else stated
        is_structured = not types.isdisjoint(CONTAINERS)
        if is_json(kind) and (declared or is_structured):
            try:
                return as_json(upload_of(part))
            except ValueError as error:
                violations.append(Violation("body", path, "contentType", str(error), None, declared))
        elif is_structured and is_xml(kind):
            return Parsed(read_xml(part.data, schema, schemas))
        elif is_structured and declared and essence(kind) == FORM:
            return Parsed(self._inner(encoding, schema).read_fields(split_form(part.data), path, violations))
        elif is_structured and declared and essence(kind).startswith("multipart/"):
            return Parsed(self._inner(encoding, schema).read_parts(part.data, kind, path, violations))
        return content_of(part)

    def _inner(self, encoding: dict[str, Any], schema: Any) -> Form:
        if (key := (id(encoding), id(schema))) not in self._nested:
            self._nested[key] = Form(encoding | {"schema": schema}, self._schemas)
        return self._nested[key]

    def _check_header(self, name: str, header: dict[str, Any], part: Part, path: Path) -> list[Violation]:
        if (text := part.headers.get(header_key(name))) is None:
            return [missing("body", (*path, name))] if header.get("required") else []
        parameter = Parameter.of({"schema": True} | header | {"name": name, "in": "header"})
        try:
            value = Reader(parameter, self._schemas, str).read([((), text)], False)
        except ValueError as error:
            return [Violation("body", (*path, name), "style", str(error), text)]
        return explain(self._schemas, parameter.schema, value, "body", (*path, name))

    def _with_uploads(self, value: Any, schema: Any) -> Any:
        """A file may come as text, in a form that is not multipart."""
        return Upload("", _BYTES, value.encode()) if type(value) is str and self._schemas.is_binary(schema) else value
