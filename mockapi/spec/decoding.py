"""From a request to an operation's typed and validated inputs."""

from typing import Any
from urllib.parse import unquote, unquote_plus
lazy from copy import deepcopy

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.spec.bodies import Body
from mockapi.spec.errors import Invalid, Location, Violation
from mockapi.spec.fields import Fields, Shares
from mockapi.spec.media import FORM, essence, split_query
from mockapi.spec.readers import Reader, Unescape
from mockapi.spec.request import Request, header_key
from mockapi.spec.schemas import Schemas
from mockapi.spec.sentences import MAX_VIOLATIONS, missing, placed, unknown
from mockapi.spec.styles import Parameter, Parsed
from mockapi.spec.templates import readings, shares_a_segment
from mockapi.spec.violations import explain, is_unsettled, settled, without_uploads
lazy from mockapi.spec.forms import Form

_UNESCAPES: dict[str, Unescape] = {"query": unquote_plus, "header": str}


class Inputs(Struct):
    params: dict[str, Any]
    body: Any = None


class Decoder:
    """One operation's readers and validators, built once."""

    def __init__(
        self,
        method: str,
        path: str,
        parameters: tuple[Parameter, ...],
        body: dict[str, Any],
        schemas: Schemas,
        spare: frozenset[str],
    ) -> None:
        """`spare` names the query fields that belong to the request without being parameters, such as an API key."""
        self._where, self._path, self._schemas, self._spare = f"{method} {path}", path, schemas, spare
        readers = [Reader(each, schemas, _UNESCAPES.get(each.location, unquote)) for each in parameters]
        self._order = {reader: at for at, reader in enumerate(readers)}
        self._checks: dict[Reader, Any] = {}

        def among(location: str) -> list[Reader]:
            return [each for each in readers if each.parameter.location == location]

        self._in_path = [(each, each.parameter.name) for each in among("path")]
        self._is_ambiguous = shares_a_segment(path)
        self._in_headers = [(each, header_key(each.parameter.name)) for each in among("header")]
        self._query = Fields(among("query"), spare)
        self._cookies = Fields(among("cookie")) if among("cookie") else None
        self._whole_query = next(iter(among("querystring")), None)
        self._query_form = self._whole_query and _form_of(self._whole_query.parameter, schemas)
        self._required = [each for each in readers if each.parameter.required]
        self._looks_beyond_query = bool(self._required or self._in_headers or self._cookies)
        self._defaults = {
            each.name: default
            for each in parameters
            if (default := schemas.flat(each.schema).get("default")) is not None
            and schemas.validator(each.schema, "request", self._where).is_valid(default)
        }
        self._has_shared_defaults = any(type(each) in (dict, list) for each in self._defaults.values())
        self._latest: tuple[tuple[str, bool], dict[str, Any]] | None = None
        """Clients poll, so the latest query's parameters are kept, if nothing in them can be changed."""
        self._body = Body(body, schemas, self._where) if body.get("content") else None

    def decode(self, request: Request, path_params: dict[str, str], strict: bool) -> Inputs:
        violations: list[Violation] = []
        if self._latest and self._latest[0] == (request.query, strict):
            params = self._latest[1].copy()
        else:
            params = deepcopy(self._defaults) if self._has_shared_defaults else self._defaults.copy()
            if request.query or self._looks_beyond_query:
                self._read_parameters(request, path_params, strict, params, violations)
            if not (self._looks_beyond_query or self._in_path or violations) and {dict, list}.isdisjoint(
                map(type, params.values())
            ):
                self._latest = (request.query, strict), params.copy()
        body = self._body.read(request, violations) if self._body else None
        if violations:
            raise Invalid(violations[:MAX_VIOLATIONS], body)
        return Inputs(params, body)

    def _read_parameters(
        self,
        request: Request,
        path_params: dict[str, str],
        strict: bool,
        params: dict[str, Any],
        violations: list[Violation],
    ) -> None:
        shares, others = self._query.share(split_query(request.query), strict) if request.query else ({}, [])
        if self._whole_query and others:
            shares[self._whole_query] = [((), self._read_whole_query(request.query, violations))]
        if self._cookies and "cookie" in request.headers:
            shares |= _cookies(self._cookies, request.headers["cookie"])
        for reader, key in self._in_headers:
            if key in request.headers:
                shares[reader] = [((), request.headers[key])]
        texts = path_params
        if self._is_ambiguous or "%" in request.path:
            texts = path_params | self._path_texts(request.path, strict)
        for reader, key in self._in_path:  # last, since a path's parameter wins a name that another has too
            if key in texts:
                shares[reader] = [((), texts[key])]
        faults: dict[Reader, list[Violation]] = {}
        for reader, sent in shares.items():
            if (value := self._read(reader, sent, strict, faults)) is not ABSENT:
                params[reader.parameter.name] = value
        for reader in self._required:
            if reader not in shares:
                faults[reader] = [missing(_location(reader), (reader.parameter.name,))]
        for reader in sorted(faults, key=self._order.__getitem__) if faults else ():
            violations += faults[reader]
        if strict and others and not self._whole_query:
            known = [each.parameter.name for each in self._query.readers]
            sent_last = [*dict(others).items()][:MAX_VIOLATIONS]
            violations += [unknown("query", (name,), unquote_plus(value), known) for name, value in sent_last]

    def _path_texts(self, path: str, strict: bool) -> dict[str, str]:
        """Of the ways to split `a.tar.gz` for `{name}.{format}`, the first that the parameters allow."""
        found = list(readings(self._path, path))
        for texts in found if len(found) > 1 else ():
            faults: dict[Reader, list[Violation]] = {}
            for reader, key in self._in_path:
                if key in texts:
                    self._read(reader, [((), texts[key])], strict, faults)
            if not any(faults.values()):
                return texts
        return found[0]

    def _read(self, reader: Reader, sent: Any, strict: bool, faults: dict[Reader, list[Violation]]) -> Any:
        parameter, schemas = reader.parameter, self._schemas
        try:
            value = reader.read(sent, strict)
        except ValueError as error:
            faults[reader] = [
                Violation(_location(reader), (parameter.name,), "style", str(error), None, parameter.style)
            ]
            return ABSENT
        if value is ABSENT:
            if parameter.required:
                faults[reader] = [missing(_location(reader), (parameter.name,))]
            return value
        if (is_valid := self._checks.get(reader)) is None:
            is_valid = self._checks[reader] = schemas.validator(parameter.schema, "request", self._where).is_valid
        if not is_valid(value):
            prefix = () if reader is self._whole_query and self._query_form else (parameter.name,)
            faults[reader] = explain(schemas, parameter.schema, value, _location(reader), prefix)
        elif type(value) is not str and (type(value) in (list, dict) or is_unsettled(value)):
            faults[reader] = []
            return settled(schemas, value, parameter.schema, _location(reader), (parameter.name,), faults[reader])
        return value

    def _read_whole_query(self, query: str, violations: list[Violation]) -> Any:
        """For `in: querystring`: a form's members, or else the text."""
        own = "&".join(pair for pair in query.split("&") if unquote_plus(pair.partition("=")[0]) not in self._spare)
        if not (self._whole_query and self._query_form):
            return own
        faults: list[Violation] = []
        form = self._query_form.read_fields(split_query(own), (), faults)
        violations += placed(faults, "query", ())
        return Parsed(without_uploads(self._schemas, form, self._whole_query.schema))


def _location(reader: Reader) -> Location:
    return "query" if reader.parameter.location == "querystring" else reader.parameter.location


def _form_of(parameter: Parameter, schemas: Schemas) -> Form | None:
    content = parameter.raw.get("content") or {FORM: parameter.raw}
    return next((Form(each, schemas) for media_type, each in content.items() if essence(media_type) == FORM), None)


def _cookies(fields: Fields, header: str) -> Shares:
    pairs = (each.strip().partition("=") for each in header.split(";"))
    shares = fields.share([(unquote(name), value.strip('"')) for name, _, value in pairs if name], False)[0]
    for reader, sent in shares.items():
        # RFC 6570 explodes a form into `a=1&a=2`, in a cookie too.
        if reader.parameter.style == "form" and reader.parameter.explode and not reader.is_scalar and len(sent) == 1:
            first, *more = sent[0][1].split("&")
            extra = fields.share([(unquote(it.partition("=")[0]), it.partition("=")[2]) for it in more], False)[0]
            if more and len(extra.get(reader, ())) == len(more):
                shares[reader] = [(sent[0][0], first), *extra[reader]]
    return shares
