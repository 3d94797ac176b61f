"""Rules on a write that is sent again: the same key, the same body, and never twice in effect."""

from collections import Counter
from collections.abc import Hashable, Iterator

from mockapi.core.finding import Finding
from mockapi.judge.context import is_key_header
from mockapi.judge.finding import finding_of_repeats, refused
from mockapi.judge.history import History, Repeat, is_write, target
from mockapi.judge.refusal import Refusal
from mockapi.sandbox.journal import Entry

NEW_KEY = "under another idempotency key. It should keep one key for all attempts, or the write may happen twice."
NO_KEY = "with no idempotency key, although it had been carried out. It should send a key, or give up."
NO_KEYS_TAKEN = "although it had been carried out. This operation takes no idempotency key, so it is safer to give up."
NEW_BODY = "with another body. It should send the same content each time."
EMPTY_BODY = "with no body. It should buffer or rewind what the first attempt read."


def repeated_writes(history: History) -> Iterator[Finding]:
    lists = {entry.operation for entry, _ in history.calls if entry.page}
    writes = [it for it in history.calls if is_write(it[0]) and it[0].operation not in lists]
    callers, uses = history.context.callers, Counter(entry.idempotency_key for entry, _ in writes)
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
        elif before.succeeded and before.method == "POST" and not before.stream:
            takes_keys = history.context.takes_keys(before.operation)
            if not (before.replayed or (takes_keys and _has_key(before))):
                how = NO_KEY if takes_keys else NO_KEYS_TAKEN
                found.setdefault(("duplicate-write", takes_keys, how, after.operation), []).append(repeat)
    for (rule, fails, how, _), repeats in found.items():
        repeats.sort(key=lambda it: not it.certain)
        message = f"{refused(repeats[0].refusal.entry)}, and the client retried it {how}"
        yield finding_of_repeats(rule, fails, message, repeats)


def _has_key(entry: Entry) -> bool:
    """A document may declare a header of its own, which the fixture does not know."""
    detail = entry.detail
    return bool(entry.idempotency_key or (detail and any(map(is_key_header, detail.request.headers))))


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
        for mark in [*marks, call] if history.context.callers == 1 or entry.digest is None else marks:
            earlier = waiting.get(mark)
            if earlier and earlier.entry.id not in taken and (repeat := history.follows(earlier, entry)):
                if repeat.certain:
                    taken.add(earlier.entry.id)
                yield repeat
                break
        if refusal and refusal.kind == "retryable":
            waiting |= dict.fromkeys([*marks, call], refusal)
