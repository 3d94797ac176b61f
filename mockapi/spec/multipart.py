"""Split a multipart body of any subtype into its parts.

Werkzeug's parser takes only parts that have a name, and so only `multipart/form-data`.
"""

import re

from msgspec import Struct
lazy from werkzeug.http import parse_options_header

from mockapi.spec.errors import MalformedBody
from mockapi.spec.request import header_key

MAX_PART_HEAD = 8192


class Part(Struct, frozen=True):
    name: str
    filename: str | None
    headers: dict[str, str]
    data: bytes

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")


def split_parts(body: bytes, boundary: str, most: int) -> list[Part]:
    """It stops at one more part than `most`."""
    opening = b"--" + boundary.encode(errors="replace")
    # Some clients end their lines with a bare line feed, and the first boundary shows whether this one does.
    first = re.search(rb"(?:\A|\n)" + re.escape(opening) + rb"(?:(--)|[ \t]*+(\r?\n))", body)
    if first is None:
        raise MalformedBody("the multipart body is broken: it does not have the boundary that its Content-Type names")
    if first[1]:
        return []
    parts: list[Part] = []
    line_end, start = first[2], first.end()
    for mark in re.compile(re.escape(line_end + opening) + rb"(?:(--)|[ \t]*+\r?\n)").finditer(body, start):
        parts.append(_part(body, start, mark.start(), line_end))
        if mark[1] or len(parts) > most:
            return parts
        start = mark.end()
    raise MalformedBody("the multipart body is broken: it ends before its closing boundary")


def _part(body: bytes, start: int, end: int, line_end: bytes) -> Part:
    gap = body.find(line_end * 2, start - len(line_end), min(end + len(line_end), start + MAX_PART_HEAD))
    if gap < 0:
        raise MalformedBody(f"the multipart body is broken: a part's headers do not end within {MAX_PART_HEAD} bytes")
    headers = {}
    for line in re.sub(rb"\r?\n[ \t]+", b" ", body[start:gap]).splitlines():
        name, colon, value = line.decode(errors="replace").partition(":")
        if not colon:
            raise MalformedBody("the multipart body is broken: a part has a header with no colon")
        headers[header_key(name.strip())] = value.strip()
    options = parse_options_header(headers.get("content-disposition"))[1]
    return Part(options.get("name", ""), options.get("filename"), headers, body[gap + 2 * len(line_end) : end])
