"""From a request to an operation's typed and validated inputs."""

import re
from copy import deepcopy
from typing import Any

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.spec.errors import Invalid, Location, UnsupportedMedia, Violation
from mockapi.spec.files import fits_64_bits
from mockapi.spec.markup import read_xml
from mockapi.spec.media import (
    FORM,
    MULTIPART,
    Fields,
    Upload,
    covering,
    essence,
    is_json,
    is_xml,
    parse_form,
    parse_json,
    parse_query,
)
from mockapi.spec.request import Request
from mockapi.spec.schemas import Schemas
from mockapi.spec.styles import Parameter, Reader, typed
from mockapi.spec.violations import MAX_VIOLATIONS, Path, explain, missing, unknown

# JSON in which an integer may have been read as a float: 1.0, 1e3, or one too long for 64 bits.
_WHOLE_FLOAT = re.compile(rb"\d(?:\.0|[eE]|\d{7})")


class Inputs(Struct):
    params: dict[str, Any]
    body: Any = None


class Decoder:
    """One operation's readers and validators, built once."""

    def __init__(
        self, where: str, parameters: tuple[Parameter, ...], body: dict[str, Any], schemas: Schemas, spare: set[str]
    ) -> None:
        """`spare` names the query fields that belong to the request without being parameters, such as an API key."""
        self.where, self.schemas, self.spare = where, schemas, spare
        names = frozenset(each.name for each in parameters) | spare
        self.readers = [Reader(each, schemas, names) for each in parameters]
        self.defaults = {
            each: default
            for each in parameters
            if (default := schemas.flat(each.schema).get("default")) is not None
            and schemas.validator(each.schema, "request", where).is_valid(default)
        }
        self.body_required = body.get("required") is True
        self.content = {essence(media_type): each for media_type, each in body.get("content", {}).items()}
        self.form_readers: dict[str, list[Reader]] = {}

    def decode(self, request: Request, path_params: dict[str, str], strict: bool) -> Inputs:
        violations: list[Violation] = []
        params: dict[str, Any] = {}
        query = parse_query(request.query) if request.query else {}
        for reader in self.readers:
            parameter = reader.parameter
            location = parameter.location
            fields = query if location == "query" else _fields(reader, request, path_params)
            value = self._read(reader, fields, violations) if fields else ABSENT
            if value is not ABSENT:
                if self._fits(value, parameter.schema, location, (parameter.name,), violations):
                    value = self._settle(value, parameter.schema, location, (parameter.name,), violations)
                if location == "path" or parameter.name not in path_params:
                    params[parameter.name] = value
            elif parameter.required:
                if not any(each.path == (parameter.name,) for each in violations):
                    violations.append(missing(location, (parameter.name,)))
            elif parameter in self.defaults:
                default = self.defaults[parameter]
                params.setdefault(parameter.name, deepcopy(default) if type(default) in (list, dict) else default)
        if strict and query:
            violations += self._undeclared(query)
        body = self._body(request, violations) if self.content else None
        if violations:
            raise Invalid(violations[:MAX_VIOLATIONS])
        return Inputs(params, body)

    def _undeclared(self, query: Fields) -> list[Violation]:
        readers = [each for each in self.readers if each.parameter.location == "query"]
        known = [each.key for each in readers]
        return [
            unknown("query", (name,), values[-1], known)
            for name, values in query.items()
            if name not in known and name not in self.spare and not any(each.claims(name) for each in readers)
        ]

    def _read(self, reader: Reader, fields: Fields, violations: list[Violation]) -> Any:
        parameter = reader.parameter
        if parameter.raw.get("allowEmptyValue") and fields.get(reader.key) == [""] and "string" not in reader.types:
            return ABSENT
        try:
            return reader.read(fields)
        except ValueError as error:
            violations.append(
                Violation(parameter.location, (parameter.name,), "style", str(error), None, parameter.style)
            )
            return ABSENT

    def _body(self, request: Request, violations: list[Violation]) -> Any:
        content_type = request.headers.get("content-type", "")
        sent = content_type if content_type in self.content else essence(content_type)
        if not request.body and not (sent == FORM and self.body_required and FORM in self.content):
            if self.body_required:
                violations.append(missing("body", ()))
            return None
        declared = sent if sent in self.content else covering(sent or "application/octet-stream", self.content)
        if declared is None:
            raise UnsupportedMedia(content_type, list(self.content))
        schema = self.content[declared].get("schema", True)
        if is_json(sent):
            value = plain = parse_json(request.body)
        elif sent in (FORM, MULTIPART) and "object" in (self.schemas.types(schema) or {"object"}):
            value = self._form(parse_form(request), declared, violations)
            plain = self._without_uploads(value, schema)
        elif is_xml(sent) and not self.schemas.types(schema).isdisjoint(("object", "array")):
            value = plain = read_xml(request.body, schema, self.schemas)
        else:
            return request.body
        settled = is_json(sent) and not _WHOLE_FLOAT.search(request.body)
        if self._fits(plain, schema, "body", (), violations) and not settled:
            return self._settle(value, schema, "body", (), violations)
        return value

    def _form(self, fields: Fields, media_type: str, violations: list[Violation]) -> dict[str, Any]:
        schemas, content = self.schemas, self.content[media_type]
        schema = content.get("schema")
        if media_type not in self.form_readers:
            names = frozenset(schemas.members(schema))
            self.form_readers[media_type] = [Reader(each, schemas, names) for each in form_parameters(content, schemas)]
        readers = self.form_readers[media_type]
        form = {}
        for reader in readers:
            if (value := self._read(reader, fields, violations)) is not ABSENT:
                form[reader.key] = _as_upload(value) if schemas.is_binary(reader.parameter.schema) else value
        for name, values in fields.items():
            if name not in form and not any(reader.claims(name) for reader in readers):
                form[name] = typed(schemas, values, schemas.member(schema, name))
        return form

    def _fits(self, value: Any, schema: Any, location: Location, path: Path, violations: list[Violation]) -> bool:
        fits = self.schemas.validator(schema, "request", self.where).is_valid(value)
        if not fits:
            violations += explain(self.schemas, schema, value, location, path)
        return fits

    def _without_uploads(self, value: Any, schema: Any) -> Any:
        """To a schema, a file is a string. It is copied into one only if its length is to be checked."""
        schemas = self.schemas
        if type(value) is dict:
            return {name: self._without_uploads(each, schemas.member(schema, name)) for name, each in value.items()}
        if type(value) is list:
            items = schemas.items(schema)
            return [self._without_uploads(each, items) for each in value]
        if type(value) is not Upload:
            return value
        is_measured = any(schemas.keyword(schema, it) is not None for it in ("minLength", "maxLength"))
        return (value.data if is_measured else value.data[:1024]).decode("latin-1")

    def _settle(self, value: Any, schema: Any, location: Location, path: Path, violations: list[Violation]) -> Any:
        """Make every integer an `int` that fits 64 bits, as handlers and the JSON library expect."""
        schemas, kind = self.schemas, type(value)
        if kind is dict:
            return {
                name: self._settle(each, schemas.member(schema, name), location, (*path, name), violations)
                for name, each in value.items()
            }
        if kind is list:
            items = schemas.items(schema)
            return [self._settle(each, items, location, (*path, at), violations) for at, each in enumerate(value)]
        if (kind is float and value.is_integer()) or (kind is int and not fits_64_bits(value)):
            types = schemas.types(schema)
            if "integer" not in types or "number" in types:
                return float(value)
            if fits_64_bits(value):
                return int(value)
            keyword, bound = ("maximum", 2**63 - 1) if value > 0 else ("minimum", -(2**63))
            if location != "query":  # a page or an offset that large means the same as the largest
                violations.append(Violation(location, path, keyword, "must fit in 64 bits", float(value), bound))
            return bound
        return value


def form_parameters(content: dict[str, Any], schemas: Schemas) -> list[Parameter]:
    """A form's properties, each with the style that its `encoding` gives it."""
    encoding = content.get("encoding", {})
    return [
        Parameter.of(encoding.get(name, {}) | {"name": name, "in": "body", "schema": schema})
        for name, schema in schemas.members(content.get("schema")).items()
    ]


def _fields(reader: Reader, request: Request, path_params: dict[str, str]) -> Fields:
    location = reader.parameter.location
    if location == "cookie":
        pairs = (pair.strip() for pair in request.headers.get("cookie", "").replace("+", "%2B").split(";"))
        return {name: [each.strip('"') for each in values] for name, values in parse_query("&".join(pairs)).items()}
    text = (path_params if location == "path" else request.headers).get(reader.key)
    return {} if text is None else {reader.key: [text]}


def _as_upload(value: Any) -> Any:
    """A file's part need not have a filename."""
    return Upload("", "application/octet-stream", value.encode()) if type(value) is str else value
