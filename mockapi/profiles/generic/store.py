"""One collection's records in one sandbox, under one parent."""

from collections.abc import Iterator
from itertools import takewhile
from math import inf

from mockapi.profiles.generic.resource import Resource
from mockapi.sandbox.records import Position, Record, member
from mockapi.sandbox.sandbox import Sandbox

Parent = tuple[str, ...]
"""The values of the path parameters before the collection's own name."""

_PARENT = member("parent")


def _place(row: Record) -> tuple[Parent, int]:
    return row["parent"], row["number"]


class Store:
    """Each row wraps a record as {id, parent, number, record}. A deleted record's row moves to `deleted`."""

    __slots__ = ("deleted", "parent", "resource", "rows", "sandbox")

    def __init__(self, sandbox: Sandbox, resource: Resource, parent: Parent) -> None:
        self.sandbox, self.resource, self.parent = sandbox, resource, parent
        self.rows = sandbox.records[resource.name]
        self.deleted = sandbox.records[resource.name + " deleted"]

    def __len__(self) -> int:
        stored = self.rows.count(_PARENT, self.parent) if self.resource.depth else len(self.rows)
        return stored + self._unseen

    @property
    def version(self) -> tuple[int, int, int]:
        """Changes whenever a list of these records would."""
        return self.rows.version, self.deleted.version, self._unseen

    @property
    def _unseen(self) -> int:
        return self.sandbox.counts.get((self.resource.name, self.parent), 0)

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
        return self.sandbox.counts.get(self.resource.name, 0) + 1

    def put(self, record_id: str, record: Record, reach: float = inf) -> None:
        """`reach` is how many records the API has any way to show. Those after them are only counted."""
        key = self._key(record_id)
        if row := self.rows.get(key):
            self.rows.put(key, row | {"record": record})
            return
        self.deleted.remove(key)
        number = self.sandbox.counts.add(self.resource.name)
        if reach < inf and len(self) >= reach:
            self.sandbox.counts.add((self.resource.name, self.parent))
        else:
            self.rows.put(key, {"id": record_id, "parent": self.parent, "number": number, "record": record})

    def fill(self, records: dict[str, Record]) -> None:
        """With starting records, by id."""
        inherited = self.resource.parent_members(self.parent)
        for record_id, record in records.items():
            self.put(record_id, inherited | record if inherited else record)

    def delete(self, record_id: str) -> None:
        key = self._key(record_id)
        row = self.rows.get(key) or {"id": record_id, "parent": self.parent, "number": 0}
        self.rows.remove(key)
        self.deleted.put(key, row | {"record": None})

    def walk(self, after: Position | None = None, skip: int = 0) -> Iterator[tuple[Position, Record]]:
        return self.rows.walk(_PARENT, only=self.parent, after=after, skip=skip)

    def following(self, record_id: str) -> Iterator[Record]:
        """The rows after a record, which may have been deleted since."""
        row = self.rows.get(key := self._key(record_id)) or self.deleted.get(key)
        rows = (row for _, row in self.rows.walk(_place, after=(_place(row), inf))) if row else ()  # type: ignore[arg-type]
        return takewhile(lambda each: each["parent"] == self.parent, rows)

    def _key(self, record_id: str) -> str:
        """An item path that leaves out the parent makes ids unique across parents."""
        return repr((*self.parent, record_id)) if self.resource.item_depth else record_id
