"""The records that a client's query picks, in the order that it asks for, at a cost that does not grow with the rest.

Equalities and the order make one index, which serves every value. A query with other tests reads a little way along
that, and if it finds too few, gets an index of its own.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import product
from math import inf
from typing import Any

from msgspec import Struct

from mockapi.resources.fields import Among, Between, Field, Rank, Test
from mockapi.sandbox.records import Collection, Position, Record

Column = tuple[Field, bool]
"""What to sort by, and whether that is descending."""
Place = tuple[tuple[Rank, ...], int]
"""A record's ranks, and its number in order of creation."""

SCANNED = 300


class Index(Struct, frozen=True):
    equal: tuple[Field, ...]
    order: tuple[Column, ...] = ()
    tests: tuple[Test, ...] = ()

    def __call__(self, record: Record) -> frozenset[Any]:
        for test in self.tests:
            if not test(record):
                return frozenset()
        ranks = self.ranks(record)
        return frozenset([(texts, ranks) for texts in product(*[it.texts(record) for it in self.equal])])

    def ranks(self, record: Record) -> tuple[Rank, ...]:
        ranks: tuple[Rank, ...] = ()
        for field, is_down in self.order:
            rank = field.rank((field.values(record) or [None])[0])
            ranks += (_inverted(rank) if is_down else rank,)
        return ranks


def _inverted(rank: Rank) -> Rank:
    if rank[0] == 2:
        return -2, bytes(255 - it for it in rank[1].encode(errors="replace")).hex() + "g"
    return tuple(-it for it in rank)


class Selection:
    """Ties are in the order of creation, and the newest comes first where the first column is descending."""

    def __init__(
        self, collection: Collection, tests: Sequence[Test], order: Sequence[Column] = (), descending: bool = False
    ) -> None:
        """`descending` is for a list that has no columns."""
        equal = [it for it in tests if type(it) is Among and it.wanted and len(it.texts) == 1]
        self._collection, self._texts = collection, tuple(min(it.texts) for it in equal)
        self._others = [it for it in tests if it not in equal]
        self._descending = order[0][1] if order else descending
        columns = tuple((field, down != self._descending) for field, down in order)
        self._shared = Index(tuple(it.field for it in equal), columns)
        self._own = Index(self._shared.equal, columns, tuple(tests)) if self._others else self._shared

    def __len__(self) -> int:
        by_range = self._by_range() if len(self._others) == 1 else None
        return len((by_range or self._matching())[1])

    def place(self, record: Record, number: int) -> Place:
        return self._shared.ranks(record), number

    def walk(self, after: Place | None = None, skip: int = 0, *, back: bool = False) -> Iterator[tuple[Place, Record]]:
        """From `skip` records past `after`, or with `back`, before it and towards the start."""
        if self._others and not skip and not self._collection.is_indexed(self._own):
            index, span = self._window(self._shared)
            span = self._past(index, span, after, back)
            for after, record in self._rows(index, span[:SCANNED]):
                if all(test(record) for test in self._others):
                    yield after, record
            if len(span) <= SCANNED:
                return
        index, span = self._matching()
        yield from self._rows(index, self._past(index, span, after, back)[skip:])

    def _rows(self, index: list[Position], span: range) -> Iterator[tuple[Place, Record]]:
        for at in span:
            (_, ranks), number = index[at]
            yield (ranks, number), self._collection.numbered(number)

    def _past(self, index: list[Position], span: range, after: Place | None, back: bool) -> range:
        position = after and ((self._texts, after[0]), after[1])
        if back != self._descending:
            return range(span.start, bisect_left(index, position, span.start, span.stop) if position else span.stop)[
                ::-1
            ]
        return range(bisect_right(index, position, span.start, span.stop) if position else span.start, span.stop)

    def _matching(self) -> tuple[list[Position], range]:
        if self._others and not self._collection.is_indexed(self._own):
            index, span = self._by_range() or self._window(self._shared)
            self._collection.passing_index(self._own, [index[at][1] for at in span])
        return self._window(self._own)

    def _by_range(self) -> tuple[list[Position], range] | None:
        """The records within the query's first range, if it has one."""
        test = next((it for it in self._others if type(it) is Between and not it.field.is_many), None)
        if test is None:
            return None
        return self._window(Index(self._shared.equal, ((test.field, False),)), (test.low,), (test.high,))

    def _window(self, key: Index, low: Rank = (), high: Rank = ((inf,),)) -> tuple[list[Position], range]:
        index = self._collection.passing_index(key)
        return index, range(bisect_left(index, ((self._texts, low),)), bisect_left(index, ((self._texts, high),)))
