"""What a sandbox was asked, and what it answered."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from mockapi.core.reply import Reply
from mockapi.limits.meter import Key
from mockapi.spec import Request

MAX_ENTRIES = 10_000
MAX_EXCHANGES = 500
"""How many of the latest entries keep their headers and bodies."""
MAX_BODY = 8192
MAX_TARGET = 2048


class Exchange(Struct):
    request: Request
    reply: Reply
    request_size: int
    reply_size: int


class Entry(Struct):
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
    counters: Sequence[tuple[str, Key]]
    """Every limit that covers the call, with the key of its counter."""
    changes: int
    """How often the plan, the usage or the faults had been changed through the control API before this call."""
    exchange: Exchange | None
    error: str | None = None
    retry: str | None = None
    """What the fixture says about retrying the error."""
    limit: tuple[str, Key] | None = None
    """The counter that refused the call."""
    figures: dict[str, Any] | None = None
    """Of the limit, cap or feature that refused the call, as they were then."""
    wait: int | None = None
    """How long the refusal lasts, whether or not the answer said so."""
    retry_after: str | None = None
    """The `Retry-After` header, as sent."""
    fault: dict[str, Any] | None = None
    idempotency_key: str | None = None
    replayed: bool = False
    digest: str | None = None
    """Of the body's content, whatever its spacing, member order or multipart boundary."""
    page: tuple[str | None, str | None] | None = None
    """For a page of a list: where it started (None for the first) and where the next starts (None for the last)."""
    secrets: Sequence[str] = ()
    """Credentials in the call that we did not issue. They are kept only to be masked."""
    abandoned: bool = False
    """The client hung up before its answer."""
    speed: float = 0
    """Of the sandbox's clock."""
    headers: Mapping[str, str] | None = None
    """Of a refusal with a wait, which one of them may state."""


class Journal:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque(maxlen=MAX_ENTRIES)
        self._detailed: deque[Entry] = deque()
        self.total = 0

    @property
    def dropped(self) -> int:
        return self.total - len(self.entries)

    def add(self, entry: Entry) -> None:
        self.total += 1
        self.entries.append(entry)
        self._detailed.append(entry)
        if len(self._detailed) > MAX_EXCHANGES:
            self._detailed.popleft().exchange = None
