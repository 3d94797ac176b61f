"""A user's document's records, as a fixture, a test and a handler reach them."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.wording import not_one_of
from mockapi.fixture.model import Fixture
from mockapi.handlers.keeper import Keeper
from mockapi.profiles.generic.inference import kept
from mockapi.profiles.generic.ledger import FILES, Ledgers
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.moulds import bare
from mockapi.profiles.generic.store import PARENT, Parent, Store, bury, deleted_in, parent_of
from mockapi.sandbox import records
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Operation
lazy from mockapi.profiles.generic import report, seeding
lazy from mockapi.profiles.generic.listing import Lister
lazy from mockapi.profiles.generic.shelf import Shelf

MAX_BURIED = 10_000
"""Of the records that a test replaces. To remember more could leave no room for the new ones."""


class GenericKeeper(Keeper):
    def __init__(self, fixture: Fixture, models: dict[str, Model], ledgers: Ledgers) -> None:
        self._fixture, self._models, self._ledgers = fixture, models, ledgers

    @cached_property
    def _kept(self) -> dict[str, Model]:
        return kept(self._models)

    def mistakes(self) -> Iterator[str]:
        """In the fixture."""
        fixture = self._fixture
        for plan in fixture.plans.values():
            yield from (it for name in plan.caps for it in self._unknown(name, f"plans.{plan.name}.caps"))
        yield from self._mistakes_in(fixture.records, "records")
        for name, setup in fixture.sandboxes.items():
            yield from self._mistakes_in(setup.records, f"sandboxes.{name}.records")
        for name in (fixture.collections or {}).keys() & self._models.keys():
            yield from (f"collections.{name}{it}" for it in report.mistakes(self._models[name]))

    def populate(self, sandbox: Sandbox) -> None:
        own = sandbox.setup.records
        if not any(own is it.records for it in self._fixture.sandboxes.values()):
            _refuse(self._mistakes_in(own, "records"), "records")
        written = {**self._fixture.records, **own}
        if stock := sandbox.setup.stock:
            lists = self._kept.items()
            written |= {name: stock[1] for name, it in lists if stock[0] in (each.id for each in it.operations("list"))}
        waiting = {name: it for name, it in written.items() if name in self._models}
        while waiting:
            self._plant(sandbox, next(iter(waiting)), waiting)

    def _plant(self, sandbox: Sandbox, name: str, waiting: dict[str, Any]) -> None:
        """After the collections that its samples could refer to."""
        written, ledger = waiting.pop(name), self._ledgers[self._models[name]]
        for reference in ledger.references.values():
            if reference.target.name in waiting:
                self._plant(sandbox, reference.target.name, waiting)
        seeding.plant(sandbox, ledger, written)

    def cap_usage(self, sandbox: Sandbox) -> Mapping[str, int]:
        """A nested collection is capped parent by parent, and the parent of its newest record stands for them."""
        usage = {}
        for name in {name for plan in self._fixture.plans.values() for name in plan.caps}:
            model = self._models[name]
            _, newest = next(sandbox.records[model.home.name].walk(descending=True), (None, {}))
            usage[name] = Store(sandbox, model, _parent(model, newest)).used
        return usage

    def odd_pages(self, operation: Operation) -> list[str]:
        for model in self._kept.values():
            if operation in model.operations("list") and (view := model.list_view(operation)):
                return Lister(self._ledgers[model], view, False).odd_pages()
        return []

    def inferred(self) -> Iterator[str]:
        return report.inferred([self._ledgers[it] for it in self._kept.values()])

    def contradictions(self) -> Iterator[str]:
        return report.contradictions([self._ledgers[it] for it in self._kept.values()])

    def names(self) -> list[str]:
        return list(self._kept)

    def open(self, sandbox: Sandbox, name: str) -> Shelf:
        return Shelf(sandbox, self._ledgers[self._models[name]])

    def snapshot(self, sandbox: Sandbox, name: str, last: int | None) -> Iterator[Record]:
        rows = seeding.opened(sandbox, self._ledgers[self._models[name]], ()).rows
        return map(bare, [row for _, row in rows.walk(skip=max(0, len(rows) - last) if last else 0)])

    def replace(self, sandbox: Sandbox, name: str, written: Any) -> None:
        """What the collection held is then 404, as if deleted. Other collections keep theirs."""
        model = self._models[name]
        _refuse(seeding.mistakes_in(model, written, name), "body")
        home, files = model.home.name, sandbox.records[model.home.name + FILES]
        for collection in (deleted_in(sandbox, home), files):
            for key in collection.ids(records.created, 0):
                collection.remove(key)
        held = sandbox.records[home].ids(records.created, 0)
        for key in held:
            sandbox.records[home].remove(key)
        for key in held[-MAX_BURIED:]:
            bury(sandbox, home, key, {})
        sandbox.counts.add((home, (), "unseen"), -sandbox.counts.get((home, (), "unseen"), 0))
        seeding.plant(sandbox, self._ledgers[model], written)
        sandbox.records.room.version += 1

    def _mistakes_in(self, written: Mapping[str, Any], where: str) -> Iterator[str]:
        for name, each in written.items():
            unknown = list(self._unknown(name, where))
            yield from unknown or seeding.mistakes_in(self._models[name], each, f"{where}.{name}")
        if written and seeding.size_of({**self._fixture.records, **written}) > records.MAX_RECORDS:
            yield f"{where}: A sandbox holds at most {records.MAX_RECORDS} records in all."

    def _unknown(self, name: str, where: str) -> Iterator[str]:
        if not (name in self._models and self._models[name].keeps_records and self._models[name].roles):
            yield f"{where}.{name}: {not_one_of(name, 'a collection', self._kept)}"


def _parent(model: Model, row: Record) -> Parent:
    return (PARENT in row and model is model.home and parent_of(row, model.depth)) or seeding.parent_named_by(
        model, row
    )


def _refuse(mistakes: Iterator[str], field: str) -> None:
    if found := list(mistakes):
        raise ApiError("invalid_request", " ".join(found), field=field)
