"""What an answer told the client: whether it may try again, and when."""

import re
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from msgspec import Struct

from mockapi.core.time import DAY, END_OF_TIME, SECOND
from mockapi.fixture.model import ErrorShape
from mockapi.judge.context import Context, advised_wait
from mockapi.sandbox.journal import Entry

Kind = Literal["retryable", "spent", "permanent"]

PERMANENT = frozenset({400, 401, 402, 403, 405, 406, 413, 415, 422})
"""Validation, authentication and permission. A 404 or a 409 can mend itself, so a client may poll it."""
TRANSIENT = frozenset({408, 425, 429, *range(500, 600)}) - {501, 505}
NUMBER = re.compile(r"[0-9]{1,18}(\.[0-9]{1,9})?")
THROTTLING = frozenset({403, 429})
SAME_MOMENT = SECOND // 4
"""On a running clock, a call this soon after a refusal may have been on its way already."""
RETRY_HORIZON = 30 * 60 * SECOND
"""A call this long after a wait was over is the caller's next one, such as a scheduled job's, and no retry."""


class Refusal(Struct):
    """An answer that refused a call, or one that never arrived."""

    entry: Entry
    kind: Kind
    due: int
    """When the call may be made again."""
    told: str | None = None
    """How the client was told of the wait, as in: with Retry-After: 30."""
    binding: bool = True
    """False for a wait that a careful client need not be able to read."""

    @property
    def sent(self) -> int:
        return self.entry.answered_at or self.entry.at

    def was_undelivered_at(self, later: Entry) -> bool:
        """Whether a call was made while this answer was still delayed or held."""
        entry, fault = self.entry, self.entry.fault or {}
        if entry.answered_at is None:
            return True
        if (fault.get("hold") or fault.get("delay")) and not fault["again"] and not entry.abandoned:
            return later.at <= entry.answered_at  # a frozen clock cannot tell before from after
        return later.at < entry.answered_at

    def is_long_over_at(self, later: Entry) -> bool:
        return later.at > max(self.due, self.sent) + RETRY_HORIZON

    def is_simultaneous_with(self, later: Entry) -> bool:
        """Whether a call came so soon that it may be another worker's."""
        return later.at - self.sent <= SAME_MOMENT * self.entry.speed


def kind_of(shape: ErrorShape) -> Kind | None:
    if shape.retry == "allowed":
        return "retryable"
    if shape.retry == "after-reset" or shape.status == 429:
        return "spent"
    return "permanent" if shape.status in PERMANENT else None


def states_retry_after(shape: ErrorShape) -> bool:
    return any(name.lower() == "retry-after" and value is not None for name, value in shape.headers.items())


def oauth_of(entry: Entry) -> Mapping[str, Any]:
    """The OAuth `token` that a call came with, and for a call to an OAuth `endpoint`, what became of it."""
    noted: Mapping[str, Any] = (entry.notes or {}).get("oauth", {})
    return noted


def is_lost(entry: Entry) -> bool:
    """Whether the client had no whole answer."""
    if entry.stream:  # a client may leave a healthy stream whenever it likes
        return entry.stream.ended not in (None, "complete") and (entry.fault is not None or not entry.abandoned)
    return entry.abandoned or bool(entry.fault and "drop" in entry.fault and not entry.fault["again"])


def read_refusal(entry: Entry, context: Context) -> Refusal | None:
    if entry.status is None or is_lost(entry):
        return Refusal(entry, "retryable", entry.at)
    shape = context.fixture.errors.get(entry.error or "")
    if shape is None:
        if entry.status < 400:
            return None
        if entry.status in TRANSIENT or entry.retry_after:
            return _retryable(entry, context, own_header=True)
        return Refusal(entry, "permanent", END_OF_TIME) if entry.status in PERMANENT else None
    if shape.code == "authorization_pending":  # the device flow is meant to be polled
        return None
    kind = kind_of(shape)
    if kind == "retryable":
        return _retryable(entry, context, own_header=states_retry_after(shape))
    if kind == "spent" or (kind and entry.limit):
        return Refusal(entry, "spent", entry.at + (DAY if entry.wait is None else entry.wait))
    return Refusal(entry, kind, END_OF_TIME) if kind else None


def _retryable(entry: Entry, context: Context, *, own_header: bool) -> Refusal:
    stated = None if own_header else _reset(entry, context)
    binding = own_header or stated is not None
    if stated is None and entry.retry_after and (instant := _retry_after(entry.retry_after, entry.at)):
        stated = instant, f"with Retry-After: {entry.retry_after}"
        if "." in entry.retry_after and entry.wait is None:  # HTTP has no fractions, and this one is not enforced
            binding = False
    if stated is None:
        advised = advised_wait(context.fixture)
        if not advised or entry.retry_after or entry.status not in THROTTLING:
            return Refusal(entry, "retryable", entry.at)
        wait = min(advised, entry.wait) if entry.limit and entry.wait else advised
        return Refusal(entry, "retryable", entry.at + wait, "with no stated wait, so the API's own advice holds")
    # Headers round up. A client that found the exact wait elsewhere in the answer is not early.
    due = stated[0] if entry.wait is None else min(stated[0], entry.at + entry.wait)
    return Refusal(entry, "retryable", max(due, entry.at), stated[1], binding)


def _retry_after(text: str, now: int) -> int | None:
    if NUMBER.fullmatch(text):
        return now + round(float(text) * SECOND)
    try:
        date = parsedate_to_datetime(text)
    except ValueError, OverflowError:
        return None
    return int(date.replace(tzinfo=date.tzinfo or UTC).timestamp()) * SECOND


def _reset(entry: Entry, context: Context) -> tuple[int, str] | None:
    """The earliest reset header. One that lies well past the refusal's end is about another limit."""
    sent, latest = entry.headers or {}, entry.at + (entry.wait or 0) + SECOND
    stated = [
        (round(float(sent[name]) * SECOND) + (entry.at if relative else 0), f"with {name}: {sent[name]}")
        for name, relative in context.reset_headers.items()
        if NUMBER.fullmatch(sent.get(name, ""))
    ]
    return min((it for it in stated if it[0] <= latest), default=None)
