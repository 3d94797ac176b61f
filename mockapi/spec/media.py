"""Media types and how they match, and the parsers of JSON, queries and forms."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote_plus, unquote_to_bytes

import msgspec
from msgspec import Struct

from mockapi.spec.errors import MalformedBody
from mockapi.spec.outline import count_values, is_deeper, outline
from mockapi.spec.request import Request
lazy from mockapi.spec.multipart import Part, split_parts

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"

MAX_BODY_DEPTH = 64
MAX_BODY_VALUES = 1_000_000
MAX_FIELDS = 10_000
TOO_DEEP = f"the body is nested more than {MAX_BODY_DEPTH} levels deep"
TOO_MANY_FIELDS = f"the form has more than {MAX_FIELDS:,} fields"

_PARAMETER = r';\s*+([^\s;=]++)\s*+=\s*+(?:"([^"]*+)"|([^\s;]*+))'
_LISTED = r'(?:"[^"]*+"|[^,])++'
_HALF_A_PAIR = rb"\\u[dD][89abAB][0-9a-fA-F]{2}(?!\\u[dD][c-fC-F])"
_NOT_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")
_decode = msgspec.json.Decoder().decode
_INCIDENTAL = {"q", "charset", "boundary"}

Fields = dict[str, list[Any]]
"""Every value that was sent under each name: text, or in a multipart body an `Upload`."""
Pairs = list[tuple[str, Any]]
"""Names and values in the order that they were sent."""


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


@lru_cache(maxsize=256)
def media_parameters(media_type: str) -> frozendict[str, str]:
    """By lower-case name, without their quotes."""
    found = re.findall(_PARAMETER, media_type) if ";" in media_type else ()
    return frozendict((name.lower(), quoted or bare) for name, quoted, bare in found)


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
    ranges = [each for each in re.findall(_LISTED, accept) if each.strip()] or ["*/*"]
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
    if len(data) > 2 * MAX_BODY_DEPTH:
        refuse_excess(data)
    return decode_json(data)


def refuse_excess(json_text: bytes, separate_values: int = 0) -> None:
    """Before parsing, since a few bytes of JSON can take a hundred of memory."""
    if len(json_text) < MAX_BODY_VALUES and json_text.count(b"[") + json_text.count(b"{") <= MAX_BODY_DEPTH:
        return
    marks = outline(json_text)
    if count_values(marks) + separate_values > MAX_BODY_VALUES:
        raise MalformedBody(f"the body has more than {MAX_BODY_VALUES:,} values")
    if is_deeper(marks, MAX_BODY_DEPTH):
        raise MalformedBody(TOO_DEEP)


def decode_json(data: bytes, what: str = "the body") -> Any:
    try:
        return _decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else str(error)[:200]
        if data.startswith(codecs.BOM_UTF8):
            cause = "it begins with a byte order mark"
        elif re.search(_HALF_A_PAIR, data):
            cause = "a text in it has half of a surrogate pair"
        raise MalformedBody(f"{what} is not valid JSON: {cause.removeprefix('JSON is malformed: ')}") from None


def split_query(text: str) -> Pairs:
    """Each name decoded, and each value not yet, since only a bare delimiter splits a value."""
    pairs = []
    for pair in text.split("&"):
        if pair:
            name, _, value = pair.partition("=")
            pairs.append((unquote_plus(name) if "%" in name or "+" in name else name, value))
    return pairs


def parse_query(text: str) -> Fields:
    fields: Fields = {}
    for name, value in split_query(text):
        fields.setdefault(name, []).append(unquote_plus(value) if "%" in value or "+" in value else value)
    return fields


def split_form(body: bytes) -> Pairs:
    if body.count(b"&") >= MAX_FIELDS:
        raise MalformedBody(TOO_MANY_FIELDS)
    return split_query(body.decode(errors="replace"))


def in_utf8(form: bytes, content_type: str) -> bytes:
    """A form whose type names another character set, as it would be sent in UTF-8."""
    if media_parameters(content_type).get("charset", "utf-8").lower() == "utf-8":
        return form

    def respelt(found: re.Match[bytes]) -> bytes:
        return quote(text_of(unquote_to_bytes(found[0]), content_type) or "\ufffd").encode()

    return re.sub(rb"(?i)(?:%[89a-f][0-9a-f])++", respelt, form)


def parse_parts(body: bytes, content_type: str) -> list[Part]:
    if not (boundary := media_parameters(content_type).get("boundary")):
        raise MalformedBody("the multipart Content-Type has no boundary")
    if len(parts := split_parts(body, boundary, MAX_FIELDS)) > MAX_FIELDS:
        raise MalformedBody(TOO_MANY_FIELDS)
    return parts


def text_of(data: bytes, content_type: str) -> str | None:
    """None if it is not text in the character set that its type names."""
    with suppress(LookupError, ValueError):
        charset = codecs.lookup(media_parameters(content_type).get("charset", "utf-8")).name
        if charset not in _NOT_CHARSETS:
            return data.decode(charset).encode().decode()  # some codecs let through half of a surrogate pair
    return None


def upload_of(part: Part) -> Upload:
    return Upload(part.filename or "", part.content_type or "application/octet-stream", part.data)


def content_of(part: Part) -> str | Upload:
    """Text, unless it is a file or cannot be read as text."""
    text = text_of(part.data, part.content_type) if part.filename is None else None
    return upload_of(part) if text is None else text


def parse_form(request: Request) -> Fields:
    """The fields of a form or multipart body, and none of any other."""
    content_type, fields = request.headers.get("content-type", ""), Fields()
    if essence(content_type) == MULTIPART:
        for part in parse_parts(request.body, content_type):
            fields.setdefault(part.name, []).append(content_of(part))
    elif essence(content_type) == FORM:
        for name, value in split_form(request.body):
            fields.setdefault(name, []).append(unquote_plus(value))
    return fields


def form_fields(request: Request) -> dict[str, str]:
    """The text fields of a form or multipart body. Any other body, or a broken one, has none."""
    try:
        return {name: values[-1] for name, values in parse_form(request).items() if isinstance(values[-1], str)}
    except MalformedBody:
        return {}
