"""A journal read as attempts: which call repeats which refusal."""

import re
from collections.abc import Hashable, Iterable
from functools import lru_cache
from heapq import heappop, heappush

from msgspec import Struct

from mockapi.core.time import END_OF_TIME
from mockapi.judge.context import Context
from mockapi.judge.refusal import Refusal, oauth_of, read_refusal
from mockapi.sandbox.journal import Entry

READS = frozenset({"GET", "HEAD", "OPTIONS"})
PER_ATTEMPT = (
    r"(?i)(_+|_?(t|ts|cb|rand(om)?|attempt|retry)|[\w-]*(timestamp|nonce|sig(nature)?|cache[\w-]*|request_?id))="
)
"""Parameters that a client makes anew for each attempt, and that do not make it another call."""
TIMER_SLACK = 20_000
"""Timers fire a little early."""


class Repeat(Struct):
    refusal: Refusal
    entry: Entry
    certain: bool
    """False if it may be another worker's first attempt."""

    @property
    def gap(self) -> int:
        return self.entry.at - self.refusal.sent

    @property
    def has_fresh_token(self) -> bool:
        """Whether it was refused for its OAuth token, and came back with another."""
        before = self.refusal.entry
        return before.status in (401, 403) and oauth_of(before).get("token") != oauth_of(self.entry).get("token")


class Attempts(Struct):
    """The attempts at one call, from its first refusal until it is answered."""

    waiting: list[tuple[int, int, Refusal]]
    """A heap of the refusals that nobody has come back from. Each stands for one worker."""
    refusals: list[Refusal] = []
    repeats: list[Repeat] = []


class History(Struct):
    context: Context
    workers_not_waiting: int
    """While the journal is read: how many workers are known to exist, and not to be waiting."""
    calls: list[tuple[Entry, Refusal | None]] = []
    runs: list[Attempts] = []
    repeats: dict[int, Repeat] = {}
    """By entry id. It includes workers that came back after another had ended their run."""

    def follows(self, refusal: Refusal, entry: Entry) -> Repeat | None:
        """A call as a reaction to a refusal, unless the client cannot have seen that, or it is lifted or long over."""
        if (
            entry.changes != refusal.entry.changes
            or refusal.was_undelivered_at(entry)
            or refusal.is_long_over_at(entry)
        ):
            return None
        return Repeat(refusal, entry, self.context.most_workers == 1 or not refusal.is_simultaneous_with(entry))


def target(entry: Entry) -> Hashable:
    """Who asked for what, whatever the body. With a fresh credential it is another call."""
    return entry.token, tuple(entry.secrets), entry.method, entry.path, entry.query and _asked(entry.query)


@lru_cache(maxsize=1024)
def _asked(query: str) -> tuple[str, ...]:
    return tuple(sorted(it for it in query.split("&") if not re.match(PER_ATTEMPT, it)))


def is_write(entry: Entry) -> bool:
    return entry.method not in READS and "endpoint" not in oauth_of(entry)


def _arrival(entry: Entry) -> tuple[int, int]:
    """A call that waited is journalled when it finishes, so ids alone do not give the order."""
    return entry.at, entry.id


def read_history(entries: Iterable[Entry], context: Context) -> History:
    history = History(context, context.fewest_workers)
    current: dict[Hashable, Attempts] = {}
    answers_due: list[int] = []  # a heap, for the calls in flight: each is some worker's
    last_write = 0, 0
    for entry in sorted(entries, key=_arrival):
        refusal = read_refusal(entry, context)
        history.calls.append((entry, refusal))
        while answers_due and answers_due[0] <= entry.at:
            heappop(answers_due)
        if not refusal:
            heappush(answers_due, END_OF_TIME if entry.answered_at is None else entry.answered_at)
        if current or refusal:
            call = entry.changes, target(entry), entry.digest, None if context.callers else entry.idempotency_key
            run = current.pop(call, None)
            if run and _still_waiting(run, entry, last_write):
                _come_back(history, run, entry)
            else:
                run = Attempts([])
            if refusal:
                current[call] = run
                history.workers_not_waiting = max(history.workers_not_waiting - 1, len(answers_due))
                if not run.refusals:
                    history.runs.append(run)
                run.refusals.append(refusal)
                heappush(run.waiting, (refusal.due, entry.id, refusal))
            elif run.waiting:
                current[call] = Attempts(run.waiting)
        if entry.succeeded and is_write(entry):
            last_write = _arrival(entry)
    return history


def _still_waiting(run: Attempts, entry: Entry, last_write: tuple[int, int]) -> bool:
    """Drops the refusals that are over. A write may have freed a cap, or created what was missing."""
    while run.waiting:
        refusal = run.waiting[0][2]
        if not (
            refusal.is_long_over_at(entry) or (refusal.kind == "permanent" and _arrival(refusal.entry) < last_write)
        ):
            return True
        heappop(run.waiting)
    return False


def _come_back(history: History, run: Attempts, entry: Entry) -> None:
    """Workers cannot be told apart, so a repeat is matched with the refusal that excuses it best."""
    repeat = history.follows(run.waiting[0][2], entry)
    if repeat is None:
        return
    early = entry.at < repeat.refusal.due - TIMER_SLACK
    if (workers := history.context.most_workers) and len(run.waiting) >= workers:
        repeat.certain = True  # every worker has been told to wait
    elif early and history.context.callers:
        return
    elif early and history.workers_not_waiting:
        repeat.certain = False
    history.repeats[entry.id] = repeat
    if repeat.certain:
        heappop(run.waiting)
        history.workers_not_waiting += 1
    if run.refusals and _arrival(repeat.refusal.entry) >= _arrival(run.refusals[0].entry):
        run.repeats.append(repeat)
