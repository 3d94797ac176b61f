"""A journal read as attempts: which call repeats which refusal."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush

from mockapi.core.time import END_OF_TIME
from mockapi.judge.refusal import Refusal, Terms, read_refusal
from mockapi.sandbox.journal import Entry

READS = frozenset({"GET", "HEAD", "OPTIONS"})
GRACE = 20_000
"""Timers fire a little early."""


@dataclass(slots=True)
class Repeat:
    refusal: Refusal
    entry: Entry
    certain: bool
    """False if it may be another worker's first attempt."""

    @property
    def gap(self) -> int:
        return self.entry.at - self.refusal.sent


@dataclass(slots=True)
class Run:
    """The attempts at one call, from its first refusal until it is answered."""

    waiting: list[tuple[int, int, Refusal]]
    """A heap of the refusals that nobody has come back from. Each stands for one worker."""
    refusals: list[Refusal] = field(default_factory=list)
    repeats: list[Repeat] = field(default_factory=list)


@dataclass(slots=True)
class History:
    terms: Terms
    at_large: int
    """While the journal is read: how many workers are known to exist, and not to be waiting."""
    calls: list[tuple[Entry, Refusal | None]] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    repeats: dict[int, Repeat] = field(default_factory=dict)
    """By entry id. It includes workers that came back after another had ended their run."""

    def follows(self, refusal: Refusal, entry: Entry) -> Repeat | None:
        """A call as a reaction to a refusal, unless the client cannot have seen that, or it is lifted or long over."""
        if entry.changes != refusal.entry.changes or refusal.unseen_by(entry) or refusal.lapsed_by(entry):
            return None
        return Repeat(refusal, entry, self.terms.callers == 1 or not refusal.coincides_with(entry))


def target(entry: Entry) -> Hashable:
    """Who asked for what, whatever the body. With a fresh credential it is another call."""
    return entry.token, tuple(entry.secrets), entry.method, entry.path, entry.query


def read_history(entries: Iterable[Entry], terms: Terms, workers: int) -> History:
    """There are at least so many `workers`."""
    history = History(terms, workers)
    current: dict[Hashable, Run] = {}
    answers_due: list[int] = []  # a heap, for the calls in flight: each is some worker's
    last_write = 0
    for entry in entries:
        refusal = read_refusal(entry, terms)
        history.calls.append((entry, refusal))
        while answers_due and answers_due[0] <= entry.at:
            heappop(answers_due)
        if not refusal:
            heappush(answers_due, END_OF_TIME if entry.answered_at is None else entry.answered_at)
        if current or refusal:
            call = entry.changes, target(entry), entry.digest, None if terms.callers else entry.idempotency_key
            run = current.pop(call, None)
            if run and _still_waiting(run, entry, last_write):
                _come_back(history, run, entry)
            else:
                run = Run([])
            if refusal:
                current[call] = run
                history.at_large = max(history.at_large - 1, len(answers_due))
                if not run.refusals:
                    history.runs.append(run)
                run.refusals.append(refusal)
                heappush(run.waiting, (refusal.due, entry.id, refusal))
            elif run.waiting:
                current[call] = Run(run.waiting)
        if entry.succeeded and entry.method not in READS:
            last_write = entry.id
    return history


def _still_waiting(run: Run, entry: Entry, last_write: int) -> bool:
    """Drops the refusals that are over. A write may have freed a cap, renewed a token or created what was missing."""
    while run.waiting:
        refusal = run.waiting[0][2]
        if not (refusal.lapsed_by(entry) or (refusal.kind == "permanent" and refusal.entry.id < last_write)):
            return True
        heappop(run.waiting)
    return False


def _come_back(history: History, run: Run, entry: Entry) -> None:
    """Workers cannot be told apart, so a repeat is matched with the refusal that excuses it best."""
    repeat = history.follows(run.waiting[0][2], entry)
    if repeat is None:
        return
    early = entry.at < repeat.refusal.due - GRACE
    if callers := history.terms.callers:
        if len(run.waiting) >= callers:
            repeat.certain = True
        elif early:
            return  # some worker has not been told to wait
    elif early and history.at_large:
        repeat.certain = False
    history.repeats[entry.id] = repeat
    if repeat.certain:
        heappop(run.waiting)
        history.at_large += 1
    if run.refusals and repeat.refusal.entry.id >= run.refusals[0].entry.id:
        run.repeats.append(repeat)
