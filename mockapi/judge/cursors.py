"""`lost-page` with no refusal: what a client carries from one page to the next, and where it stops."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

import msgspec
from msgspec import Struct

from mockapi.core.finding import Finding
from mockapi.core.wording import plain, printable
from mockapi.judge.finding import finding, name
from mockapi.judge.history import History
from mockapi.judge.refusal import Refusal
from mockapi.resources.pages import SIZE_NAMES
from mockapi.sandbox.journal import Entry
from mockapi.spec import Operation

NO_CURSOR = ("", "none", "null", "nil", "undefined")
"""What a missing cursor becomes when a program sends it anyway."""
DEEPEST = 3

type Filters = frozenset[tuple[str, str]]


class Ask(Struct):
    """A call for a page."""

    entry: Entry
    inputs: dict[str, str]
    """From the query and the body."""
    page: tuple[str | None, str | None] | None
    """Where it starts and where the next does, if it reached the client."""
    is_rejected: bool


def carried_cursors(history: History) -> Iterator[Finding]:
    operations = history.context.profile.document.operations
    paged = {(entry.operation, entry.path) for entry, _ in history.calls if entry.page}
    defaults = {it: _defaults(operations[it]) for it in {it for it, _ in paged} if it in operations}
    lists = defaultdict(list)
    for entry, refusal in history.calls:
        if (entry.operation, entry.path) in paged and entry.operation in defaults:
            lists[entry.operation, entry.path].append(_ask(entry, refusal, defaults[entry.operation]))
    callers = history.context.callers
    for asks in lists.values():
        cursors = _cursor_names(asks)
        found = (
            _changed_filters(asks, cursors, is_one_walk=callers is not None)
            or _stopped_at_an_empty_page(asks)
            or _went_past_the_last(asks, cursors, callers)
        )
        if found:
            yield found


def _defaults(operation: Operation) -> dict[str, Any]:
    return {it.name: operation.schemas.keyword(it.schema, "default") for it in operation.parameters}


def _ask(entry: Entry, refusal: Refusal | None, declared: dict[str, Any]) -> Ask:
    """It leaves out what cannot matter: a parameter that the document lacks, and one that is at its default."""
    sent, inputs = parse_qs(entry.query, keep_blank_values=True), {}
    for key, values in sent.items():
        text, parameter = ",".join(values), key if key in declared else key.partition("[")[0]
        if parameter in declared and (declared[parameter] is None or text.lower() != str(declared[parameter]).lower()):
            inputs[key] = text
    if entry.digest and (detail := entry.detail):
        with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
            inputs |= _members(msgspec.json.decode(detail.request.body), ())
    is_rejected = refusal is not None and refusal.kind == "permanent" and not entry.fault
    return Ask(entry, inputs, None if refusal else entry.page, is_rejected)


def _members(value: Any, place: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and len(place) < DEEPEST:
        for key, member in value.items():
            yield from _members(member, (*place, key))
    elif value is not None:
        yield ".".join(place), value if isinstance(value, str) else msgspec.json.encode(value, order="sorted").decode()


def _cursor_names(asks: Sequence[Ask]) -> set[str]:
    """The inputs that say where a page starts. Only a refusal shows that, if no later page was ever served."""
    starts = [(it, it.page[0]) for it in asks if it.page and it.page[0] is not None]
    names = [found for it, start in starts if (found := {key for key, text in it.inputs.items() if text == start})]
    if names:
        return set.intersection(*names)
    opaque = {it.page[1] for it in asks if it.page and it.page[1] and not it.page[1].isdecimal()}
    return {key for it in asks for key, text in it.inputs.items() if text in opaque}


def _filters(ask: Ask, cursors: set[str]) -> Filters:
    return frozenset(
        (key, text) for key, text in ask.inputs.items() if text and key not in cursors and not _is_about_paging(key)
    )


def _changed_filters(asks: Sequence[Ask], cursors: set[str], *, is_one_walk: bool) -> Finding | None:
    offered: dict[str, dict[Filters, Entry]] = defaultdict(dict)
    for ask in asks:
        if ask.entry.digest and not ask.entry.detail:  # its body is no longer kept
            continue
        filters, start = _filters(ask, cursors), next((ask.inputs[it] for it in cursors if it in ask.inputs), "")
        if (ask.page or ask.is_rejected) and (earlier := offered.get(start)) and filters not in earlier:
            before, page = next(reversed(earlier.items()))
            names = ", ".join(sorted({printable(key)[:40] for key, _ in before ^ filters})[:5])
            message = (
                f"The client asked {name(page)} for the next page, but changed or left out {names}. "
                "It should send the same filters and order with every page."
            )
            # A page's number can be asked for out of the blue, but a cursor comes only from the page before.
            return finding("lost-page", is_one_walk or not start.isdecimal(), message, [page.id, ask.entry.id])
        if ask.page and ask.page[1]:
            offered[ask.page[1]][filters] = ask.entry
    return None


def _stopped_at_an_empty_page(asks: Sequence[Ask]) -> Finding | None:
    sent = {text for it in asks for text in (*it.inputs.values(), it.entry.page and it.entry.page[0])}
    for ask in asks:
        if ask.page and (ask.entry.notes or {}).get("empty_page") and ask.page[1] not in sent:
            message = (
                f"{name(ask.entry)} sent an empty page that had a successor, and the client stopped there. "
                "It should go on until a page says that it is the last."
            )
            return finding("lost-page", True, message, [ask.entry.id])
    return None


def _went_past_the_last(asks: Sequence[Ask], cursors: set[str], callers: int | None) -> Finding | None:
    """To ask for the page after the last by its number, and get none, is a fair way to find the end."""
    last: Entry | None = None
    opens_with_a_blank = False
    fetched: Counter[Filters] = Counter()
    for ask in asks:
        inputs = frozenset(ask.inputs.items())
        fetched[inputs] += bool(ask.page)
        is_blank = any(ask.inputs.get(it, "-").lower() in NO_CURSOR for it in cursors)
        opens_with_a_blank |= is_blank and not last
        if last and ((is_blank and not opens_with_a_blank) or (callers and cursors and fetched[inputs] > callers)):
            message = f"{name(last)} sent its last page, and the client asked for another. It should stop there."
            return finding("lost-page", True, message, [last.id, ask.entry.id])
        if ask.page and ask.page[1] is None:
            last = ask.entry
    return None


def _is_about_paging(key: str) -> bool:
    """Some APIs take a page's number beside its cursor."""
    return any(it in SIZE_NAMES or it == "page" for it in (plain(key), plain(key.rpartition(".")[2])))
