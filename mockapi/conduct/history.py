"""A journal read as attempts: which call repeats which refusal."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush

from mockapi.conduct.refusal import Refusal, Terms, read_refusal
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
    calls: list[tuple[Entry, Refusal | None]] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    repeats: dict[int, Repeat] = field(default_factory=dict)
    """By entry id. It includes workers that came back after another had ended their run."""

    def follows(self, refusal: Refusal, entry: Entry) -> Repeat | None:
        """A call as a reaction to a refusal, unless the client cannot have seen that or a test has lifted it."""
        if entry.changes != refusal.entry.changes or refusal.unseen_by(entry):
            return None
        return Repeat(refusal, entry, self.terms.callers == 1 or not refusal.coincides_with(entry))


def target(entry: Entry) -> Hashable:
    """Who asked for what, whatever the body. With a fresh credential it is another call."""
    return entry.token, tuple(entry.secrets), entry.method, entry.path, entry.query


def read_history(entries: Iterable[Entry], terms: Terms) -> History:
    history = History(terms)
    current: dict[Hashable, Run] = {}
    last_write = 0
    for entry in entries:
        refusal = read_refusal(entry, terms)
        history.calls.append((entry, refusal))
        if current or refusal:
            call = entry.changes, target(entry), entry.digest, None if terms.callers else entry.idempotency_key
            run = current.get(call)
            if run:
                _come_back(history, run, entry, last_write)
            if refusal:
                run = current[call] = run or Run([])
                if not run.refusals:
                    history.runs.append(run)
                run.refusals.append(refusal)
                heappush(run.waiting, (refusal.due, entry.id, refusal))
            elif run and run.waiting:
                current[call] = Run(run.waiting)
            elif run:
                del current[call]
        if entry.succeeded and entry.method not in READS:
            last_write = entry.id
    return history


def _come_back(history: History, run: Run, entry: Entry, last_write: int) -> None:
    """Workers cannot be told apart, so a repeat is matched with the refusal that excuses it best."""
    while run.waiting and run.waiting[0][2].kind == "permanent" and run.waiting[0][1] < last_write:
        heappop(run.waiting)  # the write may have freed a cap, renewed a token or created what was missing
    repeat = history.follows(run.waiting[0][2], entry) if run.waiting else None
    if repeat is None:
        return
    if callers := history.terms.callers:
        if len(run.waiting) >= callers:
            repeat.certain = True
        elif entry.at < repeat.refusal.due - GRACE:
            return  # some worker has not been told to wait
    history.repeats[entry.id] = repeat
    if repeat.certain:
        heappop(run.waiting)
    if run.refusals and repeat.refusal.entry.id >= run.refusals[0].entry.id:
        run.repeats.append(repeat)
