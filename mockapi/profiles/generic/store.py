"""One collection's records in one sandbox, under one parent."""

from collections.abc import Iterator
from itertools import takewhile
from math import inf
from typing import Any

from mockapi.profiles.generic.resource import Resource
from mockapi.sandbox.records import MAX_RECORDS, Collection, Position, Record, member
from mockapi.sandbox.sandbox import Sandbox

Parent = tuple[str, ...]
"""The values of the path parameters before the collection's own name."""

KEPT = 100_000
KEPT_UNREACHABLE = 1_000
"""For a collection with neither an item path nor paging, where no client could ask for an older record."""

_PARENT = member("parent")


def _place(row: Record) -> tuple[Parent, int]:
    return row["parent"], row["number"]


class Store:
    """Each row wraps a record as {key, id, parent, number, record}. A deleted record's row moves to `deleted`."""

    __slots__ = ("deleted", "parent", "resource", "rows", "sandbox")

    def __init__(self, sandbox: Sandbox, resource: Resource, parent: Parent) -> None:
        self.sandbox, self.resource, self.parent = sandbox, resource, parent
        self.rows = sandbox.records[resource.name]
        self.deleted = sandbox.records[resource.name + " deleted"]

    def __len__(self) -> int:
        return self.rows.count(_PARENT, self.parent) if self.resource.depth else len(self.rows)

    @property
    def is_written(self) -> bool:
        """Until it is, a collection lists the document's example."""
        if self.resource.name in self.sandbox.scratch.get("seeded", ()) or not self.resource.setup.samples:
            return True
        return bool(len(self) or (len(self.deleted) and self.deleted.count(_PARENT, self.parent)))

    def get(self, record_id: str) -> Record | None:
        row = self.rows.get(self._key(record_id))
        return row and row["record"]

    def is_deleted(self, record_id: str) -> bool:
        return self._key(record_id) in self.deleted

    def next_number(self) -> int:
        numbers = self.sandbox.scratch.setdefault("numbers", {})
        number: int = numbers.get(self.resource.name, 0) + 1
        return number

    def put(self, record_id: str, record: Record, kept: int = KEPT) -> None:
        key = self._key(record_id)
        if row := self.rows.get(key):
            self.rows.put(key, row | {"record": record})
            return
        self.deleted.remove(key)
        number = self.next_number()
        self.sandbox.scratch["numbers"][self.resource.name] = number
        self._add(
            self.rows, {"key": key, "id": record_id, "parent": self.parent, "number": number, "record": record}, kept
        )

    def delete(self, record_id: str) -> None:
        key = self._key(record_id)
        row = self.rows.get(key) or {"key": key, "id": record_id, "parent": self.parent, "number": 0}
        self.rows.remove(key)
        self._add(self.deleted, row | {"record": None}, KEPT // 2)

    def walk(self, after: Position | None = None) -> Iterator[tuple[Position, Record]]:
        return self.rows.walk(_PARENT, only=self.parent, after=after)

    def following(self, record_id: str) -> Iterator[Record]:
        """The rows after a record, which may have been deleted since."""
        row = self.rows.get(key := self._key(record_id)) or self.deleted.get(key)
        rows = (row for _, row in self.rows.walk(_place, after=(_place(row), inf))) if row else ()  # type: ignore[arg-type]
        return takewhile(lambda each: each["parent"] == self.parent, rows)

    def _key(self, record_id: str) -> str:
        """An item path that leaves out the parent makes ids unique across parents."""
        return repr((*self.parent, record_id)) if self.resource.item_depth else record_id

    def _add(self, rows: Collection, row: dict[str, Any], kept: int) -> None:
        """The oldest row makes way, so that a load test neither fails nor fills the memory."""
        if len(rows) >= kept or (len(rows) and self.sandbox.records.size >= MAX_RECORDS):
            rows.remove(next(iter(rows))["key"])
        rows.put(row["key"], row)
