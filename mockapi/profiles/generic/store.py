"""One collection's records in one sandbox, under one parent."""

from urllib.parse import quote, unquote

from mockapi.handlers.call import Call
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.moulds import HIDDEN
from mockapi.resources.fields import Among, Field, Test
from mockapi.resources.relations import ids_in
from mockapi.resources.selection import Selection
from mockapi.sandbox.records import Collection, Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec.keywords import as_text

Parent = tuple[str, ...]
"""The values of the path parameters before the collection's own name."""

ID, PARENT, EXAMPLE, NUMBER = (HIDDEN + it for it in ("#id", "#parent", "#example", "#number"))
IS_EXAMPLE = Among(Field((EXAMPLE,), "flag"), frozenset(["true"]))
MAX_REMEMBERED = 100
"""Of a deleted record's texts, those up to this long are kept, so that a sorted walk can go on from where it was."""


def joined(values: Parent) -> str:
    return values[0] if len(values) == 1 else "/".join([quote(it, safe="") for it in values])


def parent_of(row: Record, depth: int) -> Parent:
    return (row[PARENT],) if depth == 1 else tuple(map(unquote, row[PARENT].split("/"))) if depth else ()


def path_values(call: Call) -> Parent:
    """By type, so that `/pets/007` and `/pets/7` are one record where the id is an integer."""
    names = call.operation.placeholders
    return tuple([as_text(call.params[name]) for name in names]) if names else ()


def deleted_in(sandbox: Sandbox, name: str) -> Collection:
    return sandbox.records[name + " deleted"]


def bury(sandbox: Sandbox, name: str, key: str, row: Record, number: int = 0) -> None:
    small = {it: value for it, value in row.items() if not isinstance(value, list | dict | str) or it == ID}
    small |= {it: value for it, value in row.items() if type(value) is str and len(value) <= MAX_REMEMBERED}
    deleted_in(sandbox, name).put(key, small | {NUMBER: number} if number else {})


class Store:
    """Each row is a record with some hidden members. The key of a deleted one moves to `deleted`."""

    __slots__ = ("deleted", "home", "model", "parent", "rows", "sandbox")

    def __init__(self, sandbox: Sandbox, model: Model, parent: Parent) -> None:
        self.sandbox, self.model, self.parent = sandbox, model, parent
        self.home = home = model.home
        self.rows, self.deleted = sandbox.records[home.name], deleted_in(sandbox, home.name)

    def key(self, record_id: str) -> str:
        """An item path that leaves out the parent makes ids unique across parents."""
        depth = self.home.item_depth
        return joined((*self.parent[:depth], record_id)) if depth else record_id

    @property
    def scope(self) -> list[Test]:
        """What the rows under this parent have in common."""
        tests: list[Test] = []
        if self.home.depth and len(self.parent) >= self.home.depth:
            tests.append(Among(Field((PARENT,)), frozenset([joined(self.parent[: self.home.depth])])))
        if (link := self.model.link) and len(self.parent) == self.model.depth:
            tests.append(Among(Field((link,)), frozenset(self.parent[-1:])))
        if self.model.chosen_in and len(self.parent) == self.model.depth:
            tests.append(Among(Field((ID,)), self.chosen))
        return tests

    @property
    def chosen(self) -> frozenset[str]:
        """The ids that the parent lists."""
        assert self.model.parent
        row = Store(self.sandbox, self.model.parent, self.parent[:-1]).get(self.parent[-1]) or {}
        return ids_in(row.get(self.model.chosen_in or ""))

    def count(self, *tests: Test) -> int:
        tests = (*self.scope, *tests)
        return len(Selection(self.rows, tests)) if tests else len(self.rows)

    @property
    def unseen(self) -> int:
        """How many more were created than are kept."""
        return self.sandbox.counts.get((self.home.name, self.parent, "unseen"), 0)

    @property
    def used(self) -> int:
        """Towards a plan's cap, which the document's examples do not use up."""
        return self.count() + self.unseen - self.count(IS_EXAMPLE)

    @property
    def is_pristine(self) -> bool:
        """Whether neither a client nor a test has given the collection any record."""
        is_set = self.sandbox.counts.get((self.home.name, "set")) or not self.home.setup.samples
        return not is_set and len(self.rows) == len(Selection(self.rows, [IS_EXAMPLE]))

    def get(self, record_id: str) -> Record | None:
        return self.rows.get(self.key(record_id))

    def is_deleted(self, record_id: str) -> bool:
        return self.key(record_id) in self.deleted

    def put(self, record_id: str, record: Record, old: Record | None = None) -> Record:
        """A new row keeps the hidden members of the `old` one."""
        key = self.key(record_id)
        if self.home.relationships:
            record = record | self.home.linked(record)
        if old and ID in old:
            return self.rows.put(key, record | {it: old[it] for it in old if it[:1] == HIDDEN and it not in record})
        self.deleted.remove(key)
        own = {ID: record_id, PARENT: joined(self.parent[: self.home.depth])} if self.home.depth else {ID: record_id}
        return self.rows.put(key, record | own)
