"""Request bodies that come with a `Content-Encoding`."""

import zlib
from collections.abc import Callable
from compression.zstd import ZstdDecompressor, ZstdError
from functools import partial
from typing import Any

from msgspec.structs import replace

from mockapi.core.errors import ApiError
from mockapi.spec import MalformedBody, Request

GZIP = partial(zlib.decompressobj, 16 + zlib.MAX_WBITS)
CODINGS: dict[str, Callable[[], Any]] = {
    "gzip": GZIP,
    "x-gzip": GZIP,
    "deflate": zlib.decompressobj,
    "zstd": ZstdDecompressor,
}
MAX_CODINGS = 4
MAX_MEMBERS = 1000


def decompressed(request: Request, limit: int) -> Request:
    """The same request with its plain body. No more than `limit` bytes of that are ever made."""
    body = request.body
    codings = [it.strip() for it in request.headers["content-encoding"].lower().split(",")]
    for coding in reversed(codings):
        if coding in ("identity", ""):
            continue
        if coding not in CODINGS or len(codings) > MAX_CODINGS:
            detail = f"The body has the coding {coding[:40]}. Send it plain, or as gzip, deflate or zstd."
            raise ApiError("unsupported_media_type", detail, accept_encoding="gzip, deflate, zstd")
        body = _expanded(body, coding, limit)
    return replace(request, body=body)


def _expanded(data: bytes, coding: str, limit: int) -> bytes:
    """gzip and zstd allow several members, one after another."""
    plain = bytearray()
    for _ in range(MAX_MEMBERS):
        reader = CODINGS[coding]()
        try:
            plain += reader.decompress(data, limit + 1 - len(plain))
        except (zlib.error, ZstdError) as error:
            raise MalformedBody(f"the body is not valid {coding}: {error}") from None
        if len(plain) > limit:
            detail = f"The body expands past the limit of {limit} bytes."
            raise ApiError("payload_too_large", detail, limit=limit, actual=len(plain))
        if not reader.eof:
            raise MalformedBody(f"the body is not valid {coding}: it is cut short")
        if not (data := reader.unused_data):
            return bytes(plain)
    raise MalformedBody(f"the body has more than {MAX_MEMBERS} {coding} members")
