"""One collection as a mapping, for tests and for users' handlers."""

from collections.abc import Iterator, MutableMapping
from typing import Any

import msgspec

from mockapi.profiles.generic import seeding
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.moulds import bare
from mockapi.profiles.generic.store import ID, Parent, Store, parent_of
from mockapi.resources.fields import Among, Field, text_of
from mockapi.resources.selection import Selection
from mockapi.sandbox import records
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox


class Shelf(MutableMapping[str, Record]):
    """A collection's records by id. Where ids repeat under different parents, `PARENT/ID` tells them apart.

    It gives copies, since sandboxes share what they store.
    """

    def __init__(self, sandbox: Sandbox, ledger: Ledger) -> None:
        self._sandbox, self._ledger = sandbox, ledger
        self._rows = seeding.opened(sandbox, ledger, ()).rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows.ids(records.created, 0))

    def __getitem__(self, key: str | int) -> Record:
        if (row := self._find(key)) is None:
            raise KeyError(key)
        return _copy(bare(row))  # type: ignore[no-any-return]

    def __setitem__(self, key: str | int, record: Record) -> None:
        home, old = self._ledger.home, self._find(key)
        *parent, record_id = text_of(key).split("/", home.item_depth)
        store, record = self._checked(record, parent_of(old, home.depth) if old else tuple(parent))
        record_id = old[ID] if old else record_id
        whole = self._ledger.ids.give(self._ledger.inherited(store.parent) | record, record_id)
        store.put(record_id, self._ledger.completed(whole, whole), old)

    def __delitem__(self, key: str | int) -> None:
        if (row := self._find(key)) is None:
            raise KeyError(key)
        home = self._ledger.home
        self._ledger.delete(Store(self._sandbox, home, parent_of(row, home.depth)), row[ID])

    def add(self, record: Record, *parent: str | int) -> Record:
        """Make a record as a create would, with a new id. A nested one names its parents, or is given their ids."""
        ledger, now = self._ledger, self._sandbox.clock.now()
        store, record = self._checked(record, tuple(map(text_of, parent)))
        form = ledger.form(next(iter(ledger.model.operations("create")), None))
        given = record.get(ledger.home.id_member or "")
        record_id = ledger.fresh_id(store) if given is None else text_of(given)
        new = form.with_attributes(None, ledger.new(self._sandbox, form, record_id, record, now), now)
        whole = ledger.ids.give(new | ledger.inherited(store.parent), record_id)
        return _copy(bare(store.put(record_id, ledger.completed(whole, record))))  # type: ignore[no-any-return]

    def _checked(self, record: Record, parent: Parent) -> tuple[Store, Record]:
        model, record = self._ledger.model, _copy(record)
        parent = parent or seeding.parent_named_by(model, record if type(record) is dict else {})
        problems = list(seeding.mistakes_in(model, [record], model.name))
        if len(parent) < model.home.depth:
            problems.append(f"A record of {model.name} needs the id of its parent.")
        if problems:
            raise ValueError(problems[0].replace("[0]", "", 1))
        return seeding.opened(self._sandbox, self._ledger, parent, "write"), record

    def _find(self, key: str | int) -> Record | None:
        row = self._rows.get(text_of(key))
        if row or not self._ledger.home.item_depth:
            return row
        found = Selection(self._rows, [Among(Field((ID,)), frozenset([text_of(key)]))]).walk()
        return next((row for _, row in found), None)


def _copy(value: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))
