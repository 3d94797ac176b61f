"""An event, whom it is for, and how its delivery went. Instants are microseconds on the sandbox's clock."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from mockapi.core.reply import JSON


class Event(Struct, frozen=True):
    id: str
    """The same in every attempt, so that a receiver can tell a repeat."""
    name: str
    body: bytes
    at: int
    tamper: str | None = None
    """`signature`, `timestamp` or `body`: what is to be wrong with it."""
    about: str | None = None
    """The id of the record that it tells of."""
    content_type: str | None = JSON
    method: str = "POST"
    headers: Mapping[str, str] = {}


class Subscriber(Struct, frozen=True):
    url: str
    secrets: Sequence[str]
    """The newest first. Each gives a signature."""
    id: str | None = None
    headers: Mapping[str, str] = {}
    foreign: bool = False
    """The URL came from a stranger's web page, so it is never called."""


class Attempt(Struct):
    at: int
    headers: Mapping[str, str]
    """As they were sent."""
    status: int | None = None
    error: str | None = None
    """Why there was no answer."""
    excerpt: str = ""
    """The start of the answer's body."""
    milliseconds: int = 0
    """Of real time."""

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


class WebhookDelivery(Struct, eq=False):
    event: Event
    subscriber: Subscriber
    attempts: list[Attempt] = []
    """Those that have ended."""
    state: Literal["pending", "delivered", "failed", "dropped", "not_sent"] = "pending"
    next_at: int | None = None
    """When the next attempt is due, or when the one under way began."""
    reason: str | None = None
    """Why it was dropped or not sent."""
