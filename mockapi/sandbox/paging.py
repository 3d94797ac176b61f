"""Pages of a list, and the cursors that lead from one to the next."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from mockapi.core.errors import ApiError

T = TypeVar("T")
SEAL_BYTES = 6


class Page[T](Struct, frozen=True):
    items: list[T]
    next_cursor: str | None


def _seal(payload: bytes, query: object) -> bytes:
    return blake2b(payload + repr(query).encode(), digest_size=SEAL_BYTES).digest()


def write_cursor(position: Any, query: object) -> str:
    """A cursor is good only for the `query` (operation, filters, order) that it came from."""
    payload = msgspec.json.encode(position)
    return urlsafe_b64encode(_seal(payload, query) + payload).decode().rstrip("=")


def read_cursor(cursor: str, query: object) -> Any:
    try:
        raw = urlsafe_b64decode(cursor + "==")
        position = _with_tuples(msgspec.json.decode(raw[SEAL_BYTES:]))
        if write_cursor(position, query) == cursor:
            return position
    except ValueError, TypeError, RecursionError:
        pass
    raise ApiError(
        "invalid_cursor", "The cursor is malformed, or comes from a list with other filters or another order."
    )


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
