"""Media types, and the parsers of the bodies that are understood: JSON, forms and multipart."""

import io
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, cast
from urllib.parse import unquote_plus

import orjson
from msgspec import Struct

from mockapi.spec.errors import MalformedBody
from mockapi.spec.files import nests_deeper
from mockapi.spec.request import Request

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"

MAX_BODY_DEPTH = 64
MAX_FIELDS = 10_000

_PARAMETER = re.compile(r';\s*+([^\s;=]++)\s*+=\s*+(?:"([^"]*+)"|([^\s;]*+))')
_LISTED = re.compile(r'(?:"[^"]*+"|[^,])++')
_INCIDENTAL = {"q", "charset", "boundary"}

Fields = dict[str, list[Any]]
"""Every value that was sent under each name: text, or in a multipart body an `Upload`."""


class Upload(Struct, frozen=True):
    filename: str
    content_type: str
    data: bytes


@lru_cache(maxsize=256)
def essence(media_type: str) -> str:
    """A media type without its parameters."""
    return media_type.partition(";")[0].strip().lower()


@lru_cache(maxsize=256)
def is_json(media_type: str) -> bool:
    return essence(media_type).endswith(("/json", "+json"))


def is_xml(media_type: str) -> bool:
    return essence(media_type).endswith(("/xml", "+xml"))


def covering(media_type: str, ranges: Iterable[str]) -> str | None:
    """The most exact of `ranges` that covers a media type."""
    return next((each for each in (media_type, media_type.partition("/")[0] + "/*", "*/*") if each in ranges), None)


@lru_cache(maxsize=256)
def media_parameters(media_type: str) -> frozendict[str, str]:
    """By lower-case name, without their quotes."""
    return frozendict((name.lower(), quoted or bare) for name, quoted, bare in _PARAMETER.findall(media_type))


def closeness(one: str, other: str) -> tuple[int, int, int] | None:
    """How exactly two media types or ranges name the same thing, higher being closer, or None if they cannot.

    A parameter tells them apart only where both give it.
    """
    first, second = essence(one), essence(other)
    if not (_covers(first, second) or _covers(second, first)):
        return None
    ours, theirs = (media_parameters(each) for each in (one, other))
    shared = (ours.keys() & theirs.keys()) - _INCIDENTAL
    if any(ours[name].lower() != theirs[name].lower() for name in shared):
        return None
    unshared = (ours.keys() ^ theirs.keys()) - _INCIDENTAL
    return -(first + second).count("*") * 2 + ("*+" in first + second), len(shared), -len(unshared)


def closest(media_type: str, declared: Iterable[str]) -> str | None:
    """The declared type or range that a body of this type falls under. Of equals, the first."""
    ranks = {each: rank for each in declared if (rank := closeness(media_type, each))}
    return max(ranks, key=ranks.__getitem__, default=None)


def acceptable(accept: str, offered: Iterable[str]) -> list[str]:
    """What an `Accept` header allows, the most wanted first. Equals keep their order.

    As RFC 9110 has it, a type takes the weight of the most exact range that covers it.
    """
    ranges = [each for each in _LISTED.findall(accept) if each.strip()] or ["*/*"]
    ranks = {}
    for each in offered:
        if (found := closest(each, ranges)) and (weight := _weight(found)):
            ranks[each] = weight, -essence(found).count("*"), (closeness(each, found) or (0, 0))[1]
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _weight(media_range: str) -> float:
    weight = media_parameters(media_range).get("q", "1")
    return float(weight) if re.fullmatch(r"0?\.[0-9]+|0\.?", weight) else 1


def _covers(media_range: str, media_type: str) -> bool:
    start, star, end = ("*" if media_range == "*/*" else media_range).partition("*")
    return media_type.startswith(start) and media_type.endswith(end) if star else media_range == media_type


def parse_json(data: bytes) -> Any:
    try:
        value = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise MalformedBody(f"the body is not valid JSON: {error}") from None
    if data.count(b"[") + data.count(b"{") > MAX_BODY_DEPTH and nests_deeper(value, MAX_BODY_DEPTH):
        raise MalformedBody(f"the body is nested more than {MAX_BODY_DEPTH} levels deep")
    return value


def parse_query(text: str) -> Fields:
    fields: Fields = {}
    for pair in text.split("&"):
        if pair:
            name, _, value = pair.partition("=")
            if "%" in pair or "+" in pair:
                name, value = unquote_plus(name), unquote_plus(value)
            fields.setdefault(name, []).append(value)
    return fields


def parse_form(request: Request) -> Fields:
    """The fields of a form or multipart body, and none of any other."""
    content_type = request.headers.get("content-type", "")
    if essence(content_type) == MULTIPART:
        return _parse_multipart(request.body, content_type)
    if essence(content_type) != FORM:
        return {}
    if request.body.count(b"&") >= MAX_FIELDS:
        raise MalformedBody(f"the form has more than {MAX_FIELDS:,} fields")
    return parse_query(request.body.decode(errors="replace"))


def form_fields(request: Request) -> dict[str, str]:
    """The text fields of a form or multipart body. Any other body, or a broken one, has none."""
    try:
        return {name: values[-1] for name, values in parse_form(request).items() if isinstance(values[-1], str)}
    except MalformedBody:
        return {}


def _parse_multipart(body: bytes, content_type: str) -> Fields:
    from werkzeug.exceptions import RequestEntityTooLarge
    from werkzeug.formparser import MultiPartParser
    from werkzeug.http import parse_options_header

    boundary = parse_options_header(content_type)[1].get("boundary")
    if not boundary:
        raise MalformedBody("the multipart Content-Type has no boundary")
    parser = MultiPartParser(stream_factory=lambda *_, **__: io.BytesIO(), max_form_parts=MAX_FIELDS)
    try:
        texts, files = parser.parse(io.BytesIO(body), boundary.encode(), len(body))
    except RequestEntityTooLarge:
        raise MalformedBody(f"the form has more than {MAX_FIELDS:,} fields") from None
    except ValueError as error:
        raise MalformedBody(f"the multipart body is broken: {error}") from None
    fields: Fields = {name or "": list(values) for name, values in texts.lists()}
    for name, file in files.items(multi=True):
        data = cast(io.BytesIO, file.stream).getvalue()  # unlike `read`, this makes no copy
        upload = Upload(file.filename or "", file.content_type or "application/octet-stream", data)
        fields.setdefault(name or "", []).append(upload)
    return fields
