"""`lost-page` around a refusal: the client must ask for the refused page again."""

from collections.abc import Hashable, Iterator
from urllib.parse import parse_qsl

from msgspec import Struct

from mockapi.core.finding import Finding
from mockapi.judge.finding import finding_of_repeats, refused
from mockapi.judge.history import History, Repeat, target
from mockapi.judge.refusal import Refusal
from mockapi.sandbox.journal import Entry


class Walk(Struct):
    """The way through one list."""

    first: Entry
    next: str | None = None
    walkers: int = 0
    """How many have had the first page and not the last."""
    refusal: Refusal | None = None
    """Of the next page."""
    skip: Repeat | None = None


def refused_pages(history: History) -> Iterator[Finding]:
    walks: dict[Hashable, Walk] = {}
    for entry, refusal in history.calls:
        walk = walks.get((entry.token, entry.path))
        if walk and walk.refusal and (restart := _after_refusal(history, walk, walk.refusal, entry)):
            message = "and the client started over from the first. It should ask for the refused page again."
            alone = (history.context.callers or walk.walkers) == 1
            yield finding_of_repeats(
                "lost-page", alone, f"{refused(restart.refusal.entry)} on a later page, {message}", [restart]
            )
        if refusal:
            if walk and refusal.kind == "retryable" and _asks_for_next(entry, walk, history.context.callers):
                walk.refusal = refusal
        elif entry.page and (walk or entry.page[0] is None):
            start, following = entry.page
            walk = walks[entry.token, entry.path] = walk or Walk(entry)
            walk.walkers = max(0, walk.walkers + (start is None) - (following is None))
            if not walk.refusal:
                walk.first, walk.next = entry if start is None else walk.first, following
    for walk in walks.values():
        if walk.skip:
            message = "and the client went on without it. It should ask for the refused page again."
            yield finding_of_repeats(
                "lost-page", True, f"{refused(walk.skip.refusal.entry)} on a later page, {message}", [walk.skip]
            )


def _after_refusal(history: History, walk: Walk, refusal: Refusal, entry: Entry) -> Repeat | None:
    """A restart, if this call is one. A skip is only noted, since the client may still return to the page."""
    if entry.changes != refusal.entry.changes or (entry.page and entry.page[0] == walk.next):
        walk.refusal = walk.skip = None
    elif refusal.is_long_over_at(entry):
        walk.refusal = None
    elif repeat := history.follows(refusal, entry):
        if (target(entry), entry.digest) == (target(walk.first), walk.first.digest):
            walk.refusal = None
            another_worker = entry.id in history.repeats or walk.walkers < (history.context.callers or 0)
            return None if another_worker else repeat
        if entry.page and entry.page[0] and walk.walkers == 1 and not walk.skip and _same_list(entry, refusal.entry):
            side_by_side = refusal.is_simultaneous_with(entry) or entry.id in history.repeats
            walk.skip = Repeat(refusal, entry, not side_by_side)
    return None


def _asks_for_next(entry: Entry, walk: Walk, callers: int | None) -> bool:
    """A refused call is never paged, so its query must tell which page it wanted, or a lone caller's body."""
    if callers == 1 and entry.digest != walk.first.digest:
        return True
    return any(value == walk.next for _, value in set(parse_qsl(entry.query)) - set(parse_qsl(walk.first.query)))


def _same_list(one: Entry, other: Entry) -> bool:
    """Their queries differ in the value of one parameter."""
    return len({name for name, _ in set(parse_qsl(one.query)) ^ set(parse_qsl(other.query))}) == 1
