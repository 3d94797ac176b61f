"""What every list shares: filters, order, the envelope and the `fields` mask. The engine does the paging."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from mockapi.call import Call
from mockapi.profiles.hosttracker.problems import check_range
from mockapi.profiles.hosttracker.store import seconds
from mockapi.sandbox.records import Collection, Record, SortKey, created, member

Test = Callable[[Record], bool]
Filter = Callable[[Any], Test]
"""Turns a parameter's value into the test that it stands for."""
Walk = Callable[[Any], Iterable[tuple[Any, Record]]]

NEWEST_FIRST = ("created", "lastChange", "from")
PRESENTATION = ("limit", "cursor", "fields", "expand")
"""The parameters that may change between the pages of one list."""


def one_of(name: str) -> Filter:
    return lambda values: lambda record: record[name] in values


def same_text(name: str) -> Filter:
    """Like `one_of`, in any letter case."""

    def test(values: list[str]) -> Test:
        wanted = {it.lower() for it in values}
        return lambda record: record[name].lower() in wanted

    return test


def equal(name: str) -> Filter:
    return lambda value: lambda record: record[name] == value


def overlaps(name: str) -> Filter:
    return lambda values: lambda record: any(it in values for it in record[name])


def contains(*names: str) -> Filter:
    return lambda text: lambda record: any(text.lower() in (record[name] or "").lower() for name in names)


def between(name: str) -> dict[str, Filter]:
    return {
        "from": lambda start: lambda record: record[name] >= start,
        "to": lambda end: lambda record: record[name] <= end,
    }


def instant_of(point: str) -> int:
    return int(point.removeprefix("sync-"))


def updated_since(point: str) -> Test:
    instant = instant_of(point)
    return lambda record: record["updated"] >= instant


def sync_cursor(call: Call) -> Record:
    return {"syncCursor": f"sync-{seconds(call)}"}


def matcher(filters: Mapping[str, Filter], params: Mapping[str, Any]) -> Test | None:
    """None when nothing narrows the list."""
    check_range(params.get("from"), params.get("to"))
    tests = [filters[name](value) for name, value in params.items() if name in filters and value is not None]
    return (lambda record: all(test(record) for test in tests)) if tests else None


@cache
def alphabetical(name: str) -> SortKey:
    return lambda record: (record[name] or "").lower()


def order(call: Call, keys: Mapping[str, SortKey]) -> tuple[SortKey, bool]:
    """The key that `sort` names, and whether it runs backwards. A column that `keys` lacks is text."""
    column, _, direction = call.params["sort"].partition(":")
    key = created if column == "created" else keys.get(column) or alphabetical(column)
    return key, direction == "desc" or (not direction and column in NEWEST_FIRST)


def walker(
    collection: Collection,
    key: SortKey = created,
    descending: bool = False,
    keep: Test | None = None,
    *,
    ids: Iterable[str] | None = None,
    only: Any = None,
) -> Walk:
    """With `ids`, the walk goes straight to those records and looks at no others."""

    def walk(after: Any) -> Iterator[tuple[Any, Record]]:
        rows: Iterable[tuple[Any, Record]]
        if ids is None:
            rows = collection.walk(key, only=only, after=after, descending=descending)
        else:
            found = (row for it in set(map(str.lower, ids)) for row in collection.walk(member("id"), only=it))
            rows = sorted((((key(record), number), record) for (_, number), record in found), reverse=descending)
            rows = [row for row in rows if after is None or (row[0] < after if descending else row[0] > after)]
        return (row for row in rows if keep is None or keep(row[1]))

    return walk


def walk_rows(rows: Sequence[Record], keep: Test | None = None) -> Walk:
    """For a list that does not change."""
    return lambda after: (
        (place, rows[place])
        for place in range(0 if after is None else after + 1, len(rows))
        if not keep or keep(rows[place])
    )


def masked(call: Call, row: Record) -> Record:
    fields = call.params.get("fields")
    return {name: value for name, value in row.items() if name == "id" or name in fields} if fields else row


def page_of(call: Call, walk: Walk) -> tuple[list[Record], Record]:
    """One page of records, and the members that lead to the next."""
    params = call.params
    query = call.operation.path.removesuffix("/q"), sorted(it for it in params.items() if it[0] not in PRESENTATION)
    page = call.page(walk, params["limit"], params.get("cursor"), query)
    return page.items, {"nextCursor": page.next_cursor, "hasMore": page.next_cursor is not None}


def envelope(call: Call, walk: Walk, view: Callable[[Record], Record] = dict) -> Record:
    records, onward = page_of(call, walk)
    return {"data": [masked(call, view(record)) for record in records], **onward}


def count(call: Call, collection: Collection, walk: Walk, keep: Test | None) -> Record:
    if "count" not in call.params.get("expand", ()):
        return {}
    return {"count": {"total": len(collection), "matched": sum(1 for _ in walk(None)) if keep else len(collection)}}
