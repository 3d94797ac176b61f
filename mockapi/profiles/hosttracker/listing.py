"""What every list shares: its order, the envelope and the `fields` mask. The engine does the paging."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import merge
from operator import itemgetter
from typing import Any

from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker.store import seconds
from mockapi.resources import filters, pages
from mockapi.resources.filters import Condition, Filter, Walk, alphabetical
from mockapi.sandbox.records import Collection, Record, SortKey, created, member
lazy from mockapi.profiles.hosttracker.problems import check_range, problem

NEWEST_FIRST = ("created", "updated", "lastChange", "from")
SORT_KEYS = {"created": created, "updated": member("updated"), "from": member("from")}
UNPAGED = 10_000
PRESENTATION = ("limit", "cursor", "fields", "expand")
"""The parameters that may change between the pages of one list."""


def order(call: Call, keys: Mapping[str, SortKey] = SORT_KEYS) -> tuple[SortKey, bool]:
    """The key that `sort` names, and whether it runs backwards. A column that `keys` lacks is text."""
    column, _, direction = call.params["sort"].partition(":")
    key = keys.get(column) or alphabetical(column)
    return key, direction == "desc" or (not direction and column in NEWEST_FIRST)


def masked(call: Call, row: Record) -> Record:
    fields = call.params.get("fields")
    return {name: value for name, value in row.items() if name == "id" or name in fields} if fields else row


def page_of(call: Call, walk: Walk) -> tuple[list[Record], Record]:
    """One page of records, and the members that lead to the next."""
    params = call.params
    query = call.operation.path.removesuffix("/q"), sorted(it for it in params.items() if it[0] not in PRESENTATION)
    page = pages.page(call, walk, params.get("limit", UNPAGED), params.get("cursor"), query)
    return page.items, {"nextCursor": page.next_cursor, "hasMore": page.next_cursor is not None}


def envelope(
    call: Call, walk: Callable[[Any], Iterable[tuple[Any, Any]]], view: Callable[[Any], Record] = dict
) -> Record:
    records, onward = page_of(call, walk)
    return {"data": [masked(call, view(record)) for record in records], **onward}


def ascending(rows: list[filters.Row]) -> Walk:
    """For rows that are computed, and whose positions stay while others come and go."""
    return lambda after: (it for it in rows if after is None or it[0] > after)


def sync_cursor(call: Call) -> Record:
    return {"syncCursor": f"sync-{seconds(call)}"}


def count(call: Call, collection: Collection, walk: Walk, narrowed: bool) -> Record:
    if "count" not in call.params.get("expand", ()):
        return {}
    total = len(collection)
    return {"count": {"total": total, "matched": sum(1 for _ in walk(None)) if narrowed else total}}


def conditions_of(known: Mapping[str, Filter], params: Mapping[str, Any]) -> list[Condition]:
    check_range(params.get("from"), params.get("to"))
    return filters.conditions_of(known, params)


def by_id(ids: Iterable[str]) -> Condition:
    return filters.among(member("id"), map(str.lower, ids))


def between(name: str) -> dict[str, Filter]:
    return {"from": filters.at_least(name), "to": filters.at_most(name)}


def updated_since(point: str) -> Condition:
    return filters.within(member("updated"), int(point.removeprefix("sync-")))


def window(
    call: Call, usual: int | None = None, *, most: int | None = None, hint: str = "", given: Record | None = None
) -> tuple[int, int]:
    """`from` and `to`. Unless they are sent, it ends now, and is `usual` seconds long or has no beginning."""
    sent = call.params if given is None else given
    end = sent.get("to", max(seconds(call), sent.get("from", 0)))
    start = sent.get("from", max(0, end - usual) if usual else 0)
    check_range(start, end)
    if most and end - start > most:
        detail = f"This window may be {most // 86_400} days long at most. {hint}".strip()
        raise problem("invalid_range", detail, "/from", parameter="from", maxSpan=most, **{"from": start, "to": end})
    return start, end


def feed[T](
    call: Call, monitors: list[Record], rows_of: Callable[[Record, Any], Iterator[tuple[Any, T]]], after: Any
) -> Iterator[tuple[Any, T]]:
    """The rows of many monitors: newest first, or monitor by monitor. `rows_of` gives one monitor's, newest first."""
    if not (sort := call.params.get("sort", "")).startswith("monitor"):
        yield from merge(*(rows_of(it, after) for it in monitors), key=itemgetter(0), reverse=True)
        return
    backwards, (reached, position) = sort.endswith("desc"), after or (None, None)
    by_name = {((it["name"] or it["url"]).lower(), it["id"]): it for it in monitors}
    for name in sorted(by_name, reverse=backwards):
        if reached is None or name == reached or (name < reached) == backwards:
            rows = rows_of(by_name[name], position if name == reached else None)
            yield from (((name, place), row) for place, row in rows)
