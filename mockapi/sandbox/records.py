"""A sandbox's records: named collections with indexes, and changes that can be undone.

A stored record is never changed in place. `put` replaces it, which keeps indexes right, makes undoing cheap, and lets
sandboxes share their starting records.
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from math import inf
from typing import Any

from msgspec import Struct, json

from mockapi.core.errors import ApiError
from mockapi.core.transaction import on_undo

MAX_RECORDS = 200_000
MAX_BYTES = 128 * 2**20
"""Of a sandbox's records, written as JSON, and its uploaded files."""
MAX_PASSING_INDEXES = 12

Record = dict[str, Any]
SortKey = Callable[[Record], Any]
"""Gives a record's place in an index, as a scalar or a tuple that compares with every other record's.

A frozenset files the record under each of its members.
An index is built on first use and then maintained, and it belongs to the function object: define the function once.
"""
Position = tuple[Any, int]
"""A sort key's value, then the record's number in order of creation."""


@cache
def member(name: str) -> SortKey:
    """The sort key for a member that every record has."""
    return lambda record: record[name]


def created(record: Record) -> int:
    """The sort key for the order of creation, which is what breaks ties."""
    return 0


def _values(key: SortKey, record: Record) -> Iterable[Any]:
    value = key(record)
    return value if type(value) is frozenset else (value,)


class Room(Struct):
    """What a sandbox's collections hold between them."""

    records: int = 0
    bytes: int = 0
    version: int = 0
    """Changes whenever any record does."""


_encode = json.Encoder(enc_hook=lambda value: None).encode


class Collection:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._sizes: dict[int, int] = {}
        self._numbers: dict[str, int] = {}
        self._ids: dict[int, str] = {}
        self._records: dict[int, Record] = {}
        self._indexes: dict[SortKey, list[Position]] = {}
        self._passing: dict[SortKey, None] = {}
        self._last_number = 0

    def __len__(self) -> int:
        return len(self._records)

    def __contains__(self, record_id: str) -> bool:
        return record_id in self._numbers

    def __iter__(self) -> Iterator[Record]:
        """Oldest first. Copy it to a list before changing the collection."""
        return (record for _, record in self.walk())

    def __getitem__(self, record_id: str) -> Record:
        return self._records[self._numbers[record_id]]

    def get(self, record_id: str) -> Record | None:
        return self._records.get(self._numbers.get(record_id, 0))

    def number(self, record_id: str) -> int:
        """A record's place in the order of creation."""
        return self._numbers[record_id]

    def numbered(self, number: int) -> Record:
        return self._records[number]

    def put(self, record_id: str, record: Record, size: int = 0) -> Record:
        """`size` spares measuring a record that holds a file."""
        number, size, room = self._numbers.get(record_id, 0), size or len(_encode(record)), self._room
        if room.records + (not number) > MAX_RECORDS or room.bytes + size - self._sizes.get(number, 0) > MAX_BYTES:
            bounds = f"{MAX_RECORDS} records and {MAX_BYTES >> 20} MiB"
            raise ApiError("mock_full", f"A sandbox holds at most {bounds}. Reset it, or make another.")
        if not number:
            number = self._last_number = self._last_number + 1
        self._change(record_id, number, record, size)
        return record

    def remove(self, record_id: str) -> None:
        if record_id in self._numbers:
            self._change(record_id, self._numbers[record_id], None, 0)

    def count(self, key: SortKey, value: Any) -> int:
        """How many records have this value of the key."""
        index = self._index(key)
        return bisect_left(index, (value, inf)) - bisect_left(index, (value,))

    def find(self, key: SortKey, value: Any) -> list[Record]:
        """The records that have this value of the key, oldest first."""
        return [record for _, record in self.walk(key, only=value)]

    def ids(self, key: SortKey, value: Any) -> list[str]:
        """The ids of the records that `find` gives."""
        return [self._ids[number] for (_, number), _ in self.walk(key, only=value)]

    def walk(
        self,
        key: SortKey = created,
        *,
        only: Any = None,
        after: Position | None = None,
        skip: int = 0,
        descending: bool = False,
    ) -> Iterator[tuple[Position, Record]]:
        """Records in the key's order, from `skip` places past `after`. With `only`, just those with that value."""
        index = self._index(key)
        low, high = 0, len(index)
        if only is not None:
            low, high = bisect_left(index, (only,)), bisect_left(index, (only, inf))
        if after is not None and descending:
            high = bisect_left(index, after, low, high)
        elif after is not None:
            low = bisect_right(index, after, low, high)
        places = range(high - 1, low - 1, -1) if descending else range(low, high)
        return ((index[place], self._records[index[place][1]]) for place in places[skip:])

    def is_indexed(self, key: SortKey) -> bool:
        return key in self._indexes

    def passing_index(self, key: SortKey, candidates: Iterable[int] | None = None) -> list[Position]:
        """An index for a client's own query. Only the latest few are kept.

        `candidates` are the numbers of all the records that the key could file, if they are known.
        """
        self._passing.pop(key, None)
        self._passing[key] = None
        if len(self._passing) > MAX_PASSING_INDEXES:
            oldest = next(iter(self._passing))
            del self._passing[oldest], self._indexes[oldest]
        return self._index(key, candidates)

    def _index(self, key: SortKey, candidates: Iterable[int] | None = None) -> list[Position]:
        if key not in self._indexes:
            numbers = self._records if candidates is None else candidates
            self._indexes[key] = sorted(
                (it, number) for number in numbers for it in _values(key, self._records[number])
            )
        return self._indexes[key]

    def _change(self, record_id: str, number: int, record: Record | None, size: int) -> None:
        on_undo(self._undo, record_id, number, record, self._records.get(number), self._sizes.get(number, 0))
        self._set(record_id, number, record, size)

    def _undo(self, record_id: str, number: int, written: Record | None, old: Record | None, size: int) -> None:
        """While a call waits, another may write the same record. That later write stands."""
        if self.get(record_id) is written:
            self._set(record_id, number, old, size)

    def _set(self, record_id: str, number: int, record: Record | None, size: int) -> None:
        self._room.version += 1
        self._room.bytes += size - self._sizes.pop(number, 0)
        old = self._records.pop(number, None)
        if old is not None:
            del self._numbers[record_id], self._ids[number]
            for key, index in self._indexes.items():
                for value in _values(key, old):
                    del index[bisect_left(index, (value, number))]
        if record is not None:
            self._numbers[record_id], self._records[number], self._sizes[number] = number, record, size
            self._ids[number] = record_id
            for key, index in self._indexes.items():
                for value in _values(key, record):
                    insort(index, (value, number))
        self._room.records += (record is not None) - (old is not None)


class Records(dict[str, Collection]):
    """Collections by name, each made on first use. Changes are undone with the transaction that makes them."""

    def __init__(self) -> None:
        self.room = Room()

    def __missing__(self, name: str) -> Collection:
        collection = self[name] = Collection(self.room)
        return collection


class Counts(dict[object, int]):
    """Numbers that are undone with the transaction that changes them, such as the last id given out."""

    def add(self, name: object, amount: int = 1) -> int:
        count = self[name] = self.get(name, 0) + amount
        on_undo(self._undo, name, count, amount)
        return count

    def _undo(self, name: object, count: int, amount: int) -> None:
        """Not if another call has counted on from it meanwhile, or a number would be given out twice."""
        if self[name] == count:
            self[name] -= amount
