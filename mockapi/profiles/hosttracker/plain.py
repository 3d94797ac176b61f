"""A resource that is declared as data, and the five operations that follow from the declaration."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, store
from mockapi.profiles.hosttracker.problems import not_found
from mockapi.resources import filters
from mockapi.resources.forms import Form
from mockapi.resources.relations import referring
from mockapi.sandbox.records import Record, created


class Resource(Struct, frozen=True):
    name: str
    form: Form
    shown: tuple[str, ...]
    rules: Callable[[Call, Record, Record | None], Record] = lambda call, record, before: record
    """Given a write's result, and the record as it was if there was one. Refuses, or gives what is to be stored."""
    derived: Callable[[Call, Record], Record] = lambda call, record: {}
    """The members that are shown and not stored."""
    echoed: tuple[str, ...] = ()
    cascaded: Callable[[Call, Record, store.Removed], Record] | None = None
    """These two go into the receipt for a delete."""
    on_page: bool = False
    """It belongs to the status page that the path names."""
    newest_first: bool = False
    filters: Mapping[str, filters.Filter] = {}

    def view(self, call: Call, record: Record) -> Record:
        return store.pick(record, ("id", *self.shown, "created")) | self.derived(call, record)

    def find(self, call: Call) -> Record:
        parent, record = self._parent(call), store.in_path(call, self.name)
        if store.pick(record, parent) != parent:
            raise not_found(self.name, record["id"])
        return record

    def list(self, call: Call) -> Record:
        conditions = [filters.among(referring(name), [it]) for name, it in self._parent(call).items()]
        conditions += listing.conditions_of(self.filters, call.params)
        order = listing.order(call) if "sort" in call.params else (created, self.newest_first)
        walk = filters.walker(call.sandbox.records[self.name], conditions, *order)
        page = listing.envelope(call, walk, lambda record: self.view(call, record))
        return page | listing.sync_cursor(call) if "updatedSince" in self.filters else page

    def create(self, call: Call) -> Reply:
        own = {"id": store.new_id(call.sandbox), "created": store.seconds(call), **self._parent(call)}
        return store.created(call, self._write(call, self.form.create(own, call.body, call.now), None))

    def get(self, call: Call) -> Record:
        return listing.masked(call, self.view(call, self.find(call)))

    def update(self, call: Call) -> Record:
        before, call.body = self.find(call), call.body or {}
        return self._write(call, self.form.patch(before, call.body, call.now), before)

    def delete(self, call: Call) -> Record:
        record = self.find(call)
        receipt, removed = store.remove(call, self.name, record, *self.echoed)
        return receipt | {"cascaded": self.cascaded(call, record, removed)} if self.cascaded else receipt

    def handlers(self, noun: str) -> dict[str, Handler]:
        """Named as the vendor names operations: `listWebhook`, `createWebhook` and so on."""
        return {f"{verb}{noun}": getattr(self, verb) for verb in ("list", "create", "get", "update", "delete")}

    def _parent(self, call: Call) -> Record:
        return {"pageId": store.in_path(call, "statusPage")["id"]} if self.on_page else {}

    def _write(self, call: Call, record: Record, before: Record | None) -> Record:
        return self.view(call, store.save(call, self.name, self.rules(call, record, before)))
