"""Findings, and the words that they share."""

from collections.abc import Iterable, Sequence

from mockapi.core.finding import Finding
from mockapi.core.time import SECOND
from mockapi.judge.history import Repeat
from mockapi.judge.refusal import is_lost
from mockapi.sandbox.journal import Entry

MAX_CITED = 10


def finding(rule: str, fails: bool, message: str, requests: Iterable[int] = ()) -> Finding:
    cited = sorted(set(requests))[:MAX_CITED]
    return Finding(rule=rule, severity="fail" if fails else "warn", message=message, requests=cited)


def finding_of_repeats(rule: str, fails: bool, message: str, repeats: Sequence[Repeat]) -> Finding:
    """One finding for like repeats. The first is the one that the message describes."""
    doubt = "" if repeats[0].certain else " But that may have been another worker's call."
    cited = [entry.id for it in repeats[: MAX_CITED // 2] for entry in (it.refusal.entry, it.entry)]
    return finding(rule, fails and repeats[0].certain, message + doubt, cited)


def name(entry: Entry) -> str:
    """Never the path, which may hold a credential."""
    return entry.operation or "A call"


def refused(entry: Entry) -> str:
    """As in: listThings got 429 rate_limited."""
    if is_lost(entry):
        return f"{name(entry)} lost its answer"
    return f"{name(entry)} got {entry.status} {entry.error or ''}".rstrip()


def span(microseconds: int) -> str:
    seconds = microseconds / SECOND
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{round(seconds, 3):g} s"
