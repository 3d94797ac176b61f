"""Pages of a list, and the cursors that lead from one to the next."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterable
from hashlib import blake2b
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from mockapi.core.errors import ApiError
from mockapi.handlers import Call

SEAL_BYTES = 6
SIZE_NAMES = (
    *("limit", "perpage", "pagesize", "pagelimit", "pagelen", "maxresults", "maxitems", "maxpagesize"),
    *("size", "count", "top", "first", "take"),
)
"""What the parameter for a page's size is called, without case or punctuation."""
EMPTY_PAGE, EMPTY_LAST_PAGE = "empty-page", "empty-last-page"
"""Values of a sandbox's `odd_pages`: legal pages that clients forget to expect."""


class Page[T](Struct, frozen=True):
    items: list[T]
    next_cursor: str | None


def page_size(call: Call, asked: int) -> int:
    """A sandbox can be set to serve smaller pages than it is asked for."""
    return min(asked, call.sandbox.setup.page_size or asked)


def page[T](
    call: Call,
    walk: Callable[[Any], Iterable[tuple[Any, T]]],
    size: int,
    cursor: str | None,
    query: object = None,
    *,
    odd: bool = True,
) -> Page[T]:
    """One page of a list.

    `walk(after)` yields (position, item) from just past a position, or from the start for None, as
    `Collection.walk` does. Positions are JSON scalars or tuples. The cursor is tied to the `repr` of `query`.
    `odd` is false for a list that may never be empty, whatever the sandbox's `odd_pages` asks for.
    """
    size = page_size(call, size)
    after = read_cursor(cursor, query) if cursor else None
    next_cursor: str | None
    if type(after) is dict and "gap" in after:
        call.backstage.note("empty_page", True)
        rows, next_cursor = [], write_cursor(after["gap"], query)
    else:
        rows = list(islice(walk(after), size + 1))
        next_cursor = _onward(call.sandbox.setup.odd_pages if odd else None, rows, size, not cursor, query)
    call.backstage.paged = cursor or None, next_cursor
    return Page([item for _, item in rows[:size]], next_cursor)


def _onward(oddity: str | None, rows: list[tuple[Any, Any]], size: int, is_first: bool, query: object) -> str | None:
    if not rows[:size] or (len(rows) <= size and oddity != EMPTY_LAST_PAGE):
        return None
    last = rows[:size][-1][0]
    return write_cursor({"gap": last} if is_first and oddity == EMPTY_PAGE else last, query)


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
    except ValueError, TypeError, RecursionError, msgspec.MsgspecError:
        pass
    raise ApiError(
        "invalid_cursor", "The cursor is malformed, or comes from a list with other filters or another order."
    )


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_tuples(each) for name, each in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
