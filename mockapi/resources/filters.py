"""The conditions that narrow a list, and walking a collection under them by way of its indexes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from heapq import merge
from itertools import groupby, islice, takewhile
from math import inf
from operator import itemgetter
from typing import Any

from msgspec import Struct

from mockapi.sandbox.records import Collection, Position, Record, SortKey, created, member

Row = tuple[Any, Record]
Walk = Callable[[Any], Iterable[Row]]
"""Yields positions and records, from just past a position or from the start."""
Slot = tuple[SortKey, Any]
"""The records that have one value in one index."""

FEW = 500
"""Up to this many records are sorted on the spot. Where more match, walking the whole list soon fills a page."""


class Condition(Struct, frozen=True):
    holds: Callable[[Record], bool]
    slots: Callable[[Collection], Iterable[Slot]] | None = None
    """Where to find every record that can meet it, if an index knows."""


Filter = Callable[[Any], Condition]
"""Turns a parameter's value into the condition that it stands for."""


@cache
def alphabetical(name: str) -> SortKey:
    return lambda record: (record.get(name) or "").lower()


@cache
def _each_of(name: str) -> SortKey:
    return lambda record: frozenset(record[name])


def among(key: SortKey, values: Iterable[Any]) -> Condition:
    wanted = set(values)

    def holds(record: Record) -> bool:
        value = key(record)
        return not wanted.isdisjoint(value) if isinstance(value, frozenset) else value in wanted

    return Condition(holds, lambda _: ((key, it) for it in wanted))


def within(key: SortKey, low: Any = -inf, high: Any = inf) -> Condition:
    """Both ends are included."""

    def slots(collection: Collection) -> Iterator[Slot]:
        values = (value for (value, _), _ in collection.walk(key, after=(low, 0)))
        return ((key, value) for value, _ in groupby(takewhile(lambda it: it <= high, values)))

    return Condition(lambda record: low <= key(record) <= high, slots)


def at_least(name: str) -> Filter:
    return lambda low: within(member(name), low=low)


def at_most(name: str) -> Filter:
    return lambda high: within(member(name), high=high)


def one_of(name: str) -> Filter:
    return lambda values: among(member(name), values)


def same_text(name: str) -> Filter:
    """Like `one_of`, in any letter case."""
    return lambda values: among(alphabetical(name), map(str.lower, values))


def equal(name: str) -> Filter:
    return lambda value: among(member(name), [value])


def overlaps(name: str) -> Filter:
    return lambda values: among(_each_of(name), values)


def contains(*names: str) -> Filter:
    """No index can find a part of a text, so this reads the list until a page is full."""

    def holds(text: str, record: Record) -> bool:
        for name in names:  # noqa: SIM110 - `any` costs twice as much, and this may run for every record
            if text in (record.get(name) or "").lower():
                return True
        return False

    return lambda text: Condition(partial(holds, text.lower()))


def conditions_of(filters: Mapping[str, Filter], params: Mapping[str, Any]) -> list[Condition]:
    return [filters[name](value) for name, value in params.items() if name in filters and value is not None]


def walker(
    collection: Collection, conditions: Sequence[Condition], key: SortKey = created, descending: bool = False
) -> Walk:
    """The records that meet the conditions, in the key's order. It looks only in the narrowest condition's slots."""
    size, slots = _narrowest(collection, conditions)

    def walk(after: Position | None) -> Iterable[Row]:
        rows: Iterable[Row]
        if slots is not None and key is created:
            rows = union([_as_created(collection, *slot, after, descending) for slot in slots], descending)
        elif slots is not None and size <= FEW:
            found = (row for index, value in slots for row in collection.walk(index, only=value))
            rows = sorted({(key(it), number): it for (_, number), it in found}.items(), reverse=descending)
            rows = [row for row in rows if after is None or (row[0] < after if descending else row[0] > after)]
        else:
            rows = collection.walk(key, after=after, descending=descending)
        return _meeting(conditions, rows)

    return walk


def walk_rows(rows: Sequence[Record], conditions: Sequence[Condition] = ()) -> Walk:
    """For a list that does not change."""
    return lambda after: _meeting(conditions, islice(enumerate(rows), 0 if after is None else after + 1, None))


def union(walks: Sequence[Iterable[Row]], descending: bool) -> Iterable[Row]:
    """Of walks that have the same order."""
    if len(walks) == 1:
        return walks[0]
    return (next(same) for _, same in groupby(merge(*walks, key=itemgetter(0), reverse=descending), itemgetter(0)))


def _meeting(conditions: Sequence[Condition], rows: Iterable[Row]) -> Iterable[Row]:
    for condition in conditions:
        rows = filter(partial(_holds, condition), rows)
    return rows


def _holds(condition: Condition, row: Row) -> bool:
    return condition.holds(row[1])


def _narrowest(collection: Collection, conditions: Sequence[Condition]) -> tuple[int, list[Slot] | None]:
    options = (list(islice(it.slots(collection), FEW + 1)) for it in conditions if it.slots)
    sized = ((sum(collection.count(*it) for it in slots), slots) for slots in options if len(slots) <= FEW)
    return min(sized, key=itemgetter(0), default=(len(collection), None))


def _as_created(
    collection: Collection, index: SortKey, value: Any, after: Position | None, descending: bool
) -> Iterator[Row]:
    """A slot is in the order of creation already, so only its positions need rewriting."""
    rows = collection.walk(index, only=value, after=after and (value, after[1]), descending=descending)
    return (((created(record), number), record) for (_, number), record in rows)
