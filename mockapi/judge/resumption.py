"""Rules on what a client sends when it comes back: the same write, and the same page."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from urllib.parse import parse_qsl

from mockapi.core.finding import Finding
from mockapi.judge.finding import about, refused
from mockapi.judge.history import READS, History, Repeat, target
from mockapi.judge.refusal import Refusal
from mockapi.sandbox.journal import Entry

NEW_KEY = "under another idempotency key. It should keep one key for all attempts, or the write may happen twice."
NO_KEY = "with no idempotency key, although it had been carried out. It should send a key, or give up."
NEW_BODY = "with another body. It should send the same content each time."
EMPTY_BODY = "with no body. It should buffer or rewind what the first attempt read."


def changed_writes(history: History) -> Iterator[Finding]:
    lists = {entry.operation for entry, _ in history.calls if entry.page}
    writes = [it for it in history.calls if it[0].method not in READS and it[0].operation not in lists]
    callers, takes_keys = history.terms.callers, history.terms.fixture.idempotency is not None
    uses = Counter(entry.idempotency_key for entry, _ in writes)
    found: dict[tuple[str, bool, str, str | None], list[Repeat]] = {}
    for repeat in _retried_writes(history, writes):
        before, after = repeat.refusal.entry, repeat.entry
        if before.idempotency_key and before.idempotency_key != after.idempotency_key:
            # Among unknown workers, an old key that is used again was kept, and the new one is a new write's.
            if len(uses) > callers if callers else uses[before.idempotency_key] == 1:
                found.setdefault(("idempotency-key-changed", True, NEW_KEY, after.operation), []).append(repeat)
        elif before.digest != after.digest:
            how = NEW_BODY if after.digest else EMPTY_BODY
            found.setdefault(("body-changed", True, how, after.operation), []).append(repeat)
        elif takes_keys and before.succeeded and not before.idempotency_key and before.method == "POST":
            found.setdefault(("idempotency-key-changed", False, NO_KEY, after.operation), []).append(repeat)
    for (rule, fails, how, _), repeats in found.items():
        repeats.sort(key=lambda it: not it.certain)
        yield about(rule, fails, f"{refused(repeats[0].refusal.entry)}, and the client retried it {how}", repeats)


def _retried_writes(history: History, writes: list[tuple[Entry, Refusal | None]]) -> Iterator[Repeat]:
    """A retry is known by its key or its body. With neither in common, it may just be the next write."""
    waiting: dict[Hashable, Refusal] = {}
    taken: set[int] = set()
    for entry, refusal in writes:
        if not (waiting or refusal):
            continue
        call = target(entry)
        marks: list[Hashable] = [(call, "key", entry.idempotency_key)] if entry.idempotency_key else []
        marks.append((call, "body", entry.digest))
        for mark in [*marks, call] if history.terms.callers == 1 or entry.digest is None else marks:
            earlier = waiting.get(mark)
            if earlier and earlier.entry.id not in taken and (repeat := history.follows(earlier, entry)):
                if repeat.certain:
                    taken.add(earlier.entry.id)
                yield repeat
                break
        if refusal and refusal.kind == "retryable":
            waiting |= dict.fromkeys([*marks, call], refusal)


@dataclass(slots=True)
class Walk:
    """The way through one list."""

    first: Entry
    next: str | None = None
    walkers: int = 0
    """How many have had the first page and not the last."""
    refusal: Refusal | None = None
    """Of the next page."""
    skip: Repeat | None = None


def lost_page(history: History) -> Iterator[Finding]:
    walks: dict[Hashable, Walk] = {}
    for entry, refusal in history.calls:
        walk = walks.get((entry.token, entry.path))
        if walk and walk.refusal and (restart := _after_refusal(history, walk, walk.refusal, entry)):
            message = "and the client started over from the first. It should ask for the refused page again."
            alone = (history.terms.callers or walk.walkers) == 1
            yield about("lost-page", alone, f"{refused(restart.refusal.entry)} on a later page, {message}", [restart])
        if refusal:
            if walk and refusal.kind == "retryable" and _asks_for_next(entry, walk, history.terms.callers):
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
            yield about(
                "lost-page", True, f"{refused(walk.skip.refusal.entry)} on a later page, {message}", [walk.skip]
            )


def _after_refusal(history: History, walk: Walk, refusal: Refusal, entry: Entry) -> Repeat | None:
    """A restart, if this call is one. A skip is only noted, since the client may still return to the page."""
    if entry.changes != refusal.entry.changes or (entry.page and entry.page[0] == walk.next):
        walk.refusal = walk.skip = None
    elif refusal.lapsed_by(entry):
        walk.refusal = None
    elif repeat := history.follows(refusal, entry):
        if (target(entry), entry.digest) == (target(walk.first), walk.first.digest):
            walk.refusal = None
            another_worker = entry.id in history.repeats or walk.walkers < (history.terms.callers or 0)
            return None if another_worker else repeat
        if entry.page and entry.page[0] and walk.walkers == 1 and not walk.skip and _same_list(entry, refusal.entry):
            side_by_side = refusal.coincides_with(entry) or entry.id in history.repeats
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
