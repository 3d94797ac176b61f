"""What a sandbox was asked, and what it answered."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from msgspec import Struct

from mockapi.core.reply import Reply
from mockapi.limits.meter import Key
from mockapi.spec import Request

MAX_ENTRIES = 10_000
MAX_DETAILED = 500
MAX_DETAIL_BYTES = 8 * 2**20
"""The latest failures keep their headers and bodies, within both bounds. So, apart from them, do the other calls."""
MAX_REQUEST_BODY = 2**20
MAX_BODY = 8192
"""Of an answer's body, or of a stream's events."""
MAX_TARGET = 2048


class Detail(Struct, gc=False):
    request: Request
    reply: Reply
    request_size: int
    reply_size: int
    params: Mapping[str, Any] | None
    events: list[bytes] | None = None
    """The first of a stream's."""
    size: int = 0
    """Of what is kept, in bytes."""


class StreamLog(Struct):
    events: int = 0
    """How many have left whole."""
    ended: str | None = None
    """`complete`, `abandoned`, `error`, `broken` at its source, or the fault's `drop`. None while open."""


class Entry(Struct, gc=False):
    id: int
    at: int
    answered_at: int | None
    """Later than `at` for an answer that was delayed or held, and None while it still is."""
    method: str
    path: str
    query: str
    status: int | None
    """None when the connection was reset instead."""
    operation: str | None
    token: str | None
    connection: str
    succeeded: bool
    """The operation was carried out, or replayed, whether or not the client got to hear of it."""
    changes: int
    """How often the plan, the usage or the faults had been changed through the control API before this call."""
    detail: Detail | None
    speed: float = 0
    """Of the sandbox's clock."""
    retry_after: str | None = None
    """The `Retry-After` header, as sent."""
    idempotency_key: str | None = None
    replayed: bool = False
    digest: str | None = None
    """Of the body's content, whatever its spacing, member order or multipart boundary."""
    page: tuple[str | None, str | None] | None = None
    """For a page of a list: where it started (None for the first) and where the next starts (None for the last)."""
    invalid: bool = False
    """Its input broke the document."""
    notes: Mapping[str, Any] | None = None
    """What the responder has to say of the call, such as the `stub` that answered it."""
    error: str | None = None
    retry: str | None = None
    """What the fixture says about retrying the error."""
    limit: tuple[str, Key] | None = None
    """The counter that refused the call."""
    figures: dict[str, Any] | None = None
    """Of the limit, cap or feature that refused the call, as they were then."""
    wait: int | None = None
    """How long the refusal lasts, whether or not the answer said so."""
    fault: dict[str, Any] | None = None
    secrets: Sequence[str] = ()
    """Credentials in the call that we did not issue. They are kept only to be masked."""
    abandoned: bool = False
    """The client hung up before its answer."""
    headers: Mapping[str, str] | None = None
    """Of a refusal with a wait, which one of them may state."""
    stream: StreamLog | None = None

    @property
    def failed(self) -> bool:
        return not self.succeeded or self.fault is not None


class Shelf:
    """The latest entries of one kind, which keep their detail."""

    def __init__(self) -> None:
        self.entries: deque[Entry] = deque()
        self._bytes = 0

    def add(self, entry: Entry, size: int) -> None:
        self.entries.append(entry)
        self._bytes += size
        while len(self.entries) > MAX_DETAILED or self._bytes > MAX_DETAIL_BYTES:
            oldest = self.entries.popleft()
            self._bytes -= oldest.detail.size if oldest.detail else 0
            oldest.detail = None


class Journal:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque(maxlen=MAX_ENTRIES)
        """The latest calls, with none missing."""
        self._successes, self._failures = Shelf(), Shelf()
        self.total = 0

    @property
    def dropped(self) -> int:
        return self.total - len(self.entries)

    def add(self, entry: Entry, size: int) -> None:
        self.total += 1
        self.entries.append(entry)
        (self._failures if entry.failed else self._successes).add(entry, size)

    def kept(self) -> list[Entry]:
        """The latest calls, after any older failures: no number of successes drives those out."""
        dropped = self.dropped
        return [*takewhile(lambda it: it.id <= dropped, self._failures.entries), *self.entries]
