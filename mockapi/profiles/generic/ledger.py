"""Writing one collection's records, whoever asks: a client, a test or a handler."""

from collections.abc import Container, Iterator
from functools import cache, cached_property
from itertools import count
from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.wording import plain
from mockapi.profiles.generic.form import Form
from mockapi.profiles.generic.ids import Ids
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.moulds import HIDDEN
from mockapi.profiles.generic.newness import cleared
from mockapi.profiles.generic.references import Reference, find_references
from mockapi.profiles.generic.shapes import ID_NAMES, singular
from mockapi.profiles.generic.store import ID, PARENT, Parent, Store, bury
from mockapi.resources.fields import text_of
from mockapi.resources.relations import Relation, Relations, ids_in
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox

FILES = " files"
MAX_SKIPPED = 1000


class Ledgers(dict[Model, "Ledger"]):
    def __missing__(self, model: Model) -> Ledger:
        ledger = self[model] = Ledger(model, self)
        return ledger


class Ledger:
    def __init__(self, model: Model, others: Ledgers) -> None:
        self.model, self.home, self.others = model, model.home, others
        self.form = cache(lambda operation: Form(model, operation))
        self.kind = singular(self.home.noun)

    @cached_property
    def ids(self) -> Ids:
        return Ids(self.home) if self.model is self.home else self.others[self.home].ids

    @cached_property
    def references(self) -> dict[str, Reference]:
        return find_references(self.home) if self.model is self.home else self.others[self.home].references

    @cached_property
    def twins(self) -> dict[str, Reference]:
        """Members such as `project`, which show the record that `project_id` names."""
        found = ((self.home.by_plain_name.get(it.name), it) for it in self.references.values())
        return {name: it for name, it in found if name and name != it.member and name in self.references}

    @cached_property
    def children(self) -> dict[str, Model]:
        """The collections under one record's path, by their nouns."""
        home = self.home
        under = (it for it in home.peers.values() if it.depth and it.noun in home.by_plain_name and it.keeps_records)
        return {it.noun: it for it in under if it.listing and it.parent and it.parent.home is home}

    @cached_property
    def live(self) -> set[str]:
        """The members that show other records as they are now: `project` beside `project_id`, and `comments`."""
        lists = (self.home.by_plain_name[it] for it in self.children if it not in self.home.requested)
        return {*self.twins, *(it for it in lists if self.home.field((it,)).is_many)} - self.clients_members

    @cached_property
    def clients_members(self) -> set[str]:
        home = self.home
        return {name for name in home.members if plain(name) in home.requested or name == home.id_member}

    def fresh_id(self, store: Store, taken: Container[str | None] = ()) -> str:
        sandbox = store.sandbox
        for skipped in count():
            number = sandbox.counts.add(self.home.name)
            record_id = self.ids.numbered(number, sandbox.setup.seed) if skipped < MAX_SKIPPED else str(number)
            key = store.key(record_id)
            if key not in store.rows and record_id not in taken and key not in store.deleted:
                break
        return record_id

    def inherited(self, parent: Parent) -> Record:
        """The members that name a record's parents."""
        places = self.model.parent_places.items() if parent else ()
        return {name: self.naming(name, parent[place]) for name, place in places if place < len(parent)}

    def naming(self, member: str, record_id: str) -> Any:
        """An id in the form that a member holds it: as it is, in an object, or in a list."""
        home, schemas = self.home, self.home.schemas
        schema, is_many = home.members.get(member), member in home.members and home.field((member,)).is_many
        item = schemas.items(schema) if is_many else schema
        is_object = schemas.types(item).isdisjoint(("string", "integer"))  # an id that `expand` replaces is not
        inner = next((it for it in schemas.members(item) if is_object and plain(it) in ID_NAMES), None)
        is_number = "integer" in schemas.types(schemas.member(item, inner) if inner else item)
        value: Any = int(record_id) if is_number and record_id.isdecimal() and len(record_id) < 19 else record_id
        value = {inner: value} if inner else value if schema else home.typed(member, record_id)
        return [value] if is_many else value

    def stored(self, sample: Record) -> Record:
        """Without the copies of other records that it can do without."""
        return {name: it for name, it in sample.items() if name not in self.live or name in self.home.required}

    def new(self, sandbox: Sandbox, form: Form, record_id: str, sent: Record, now: int) -> Record:
        """What was sent, over the defaults and the server's part."""
        own = self.ids.distinct(self.ids.own_copy(form.needed | form.fresh, record_id), record_id)
        return form.rules.create(self._attached(sandbox, own), sent, now)

    def _attached(self, sandbox: Sandbox, own: Record) -> Record:
        """The server's part of a new record, referring to no record that it has made up."""
        if not (self.references or self.live):
            return own
        home = self.home
        own = self.stored(own)
        for name in (own.keys() & self.references.keys()) - self.live:
            target = self.references[name].target
            first = None if target is home or target.depth else next(iter(sandbox.records[target.name]), None)
            if first and name in home.required:
                own |= {name: self.naming(name, first[ID])} | self.embedded(sandbox, (), {name: first[ID]})
            elif target is home or first or not target.setup.samples:
                own[name] = cleared(home.schemas, home.members.get(name), name in home.required, own[name])
        return {name: it for name, it in own.items() if it is not ABSENT}

    def embedded(self, sandbox: Sandbox, parent: Parent, sent: Record) -> Record:
        """Where a request gives an id and the record holds an object, that is the record which the id names."""
        found = {}
        for name in sent.keys() & self.references.keys():
            store, value = Store(sandbox, self.references[name].target, parent), sent[name]
            schema = self.home.members.get(name)
            schema = self.home.schemas.items(schema) if type(value) is list else schema
            ids = value if type(value) is list else [value]
            rows = [store.get(text_of(it)) if type(it) in (str, int) else None for it in ids]
            if self.home.moulds and self.home.schemas.types(schema) - {"null"} == {"object"} and any(rows):
                mould = self.home.moulds[0].inner(schema)
                shown = [
                    mould.complete(mould.part_of(row), ()) if row else it for it, row in zip(ids, rows, strict=True)
                ]
                found[name] = shown if type(value) is list else shown[0]
        return found

    def refuse_dangling(self, sandbox: Sandbox, parent: Parent, sent: Record) -> None:
        for name in filter(self.references.__contains__, sent):
            target = self.references[name].target
            store = Store(sandbox, target, parent)
            for each in sorted(ids_in(sent[name])):
                if store.is_deleted(each) or not (target.setup.samples or store.get(each)):
                    field, problem = name.lstrip(HIDDEN), f"there is no {singular(target.noun)} {each[:100]}"
                    errors = [{"in": "body", "field": field, "message": problem}]
                    raise ApiError("invalid_request", f"{field}: {problem}", field=field, errors=errors)

    def completed(self, record: Record, kept: Container[Any]) -> Record:
        """With all that any answer requires. The most telling answer has the last word on what is not `kept`."""
        for mould in reversed(self.home.moulds):
            part = mould.part_of(record)
            if (whole := mould.complete(part, kept)) is not part:
                if mould is self.home.moulds[0]:
                    record = {name: it for name, it in record.items() if name in whole or name not in part} | whole
                else:
                    record = record | {name: it for name, it in whole.items() if name not in record}
        return record

    def misfits(self, record: Record, sent: Record) -> Iterator[str]:
        """Of the members that a client gave, those that the document lets no answer show as they are."""
        for name in sent:
            schema = self.home.members.get(name)
            if name in record and not self.home.schemas.fits(record[name], schema, "response"):
                yield name

    def sample_of(self, store: Store, record_id: str) -> Record:
        """What stands for a record that was never seen."""
        record = self.stored(self.ids.own_copy(self.home.sample, record_id) | self.examples.get(record_id, {}))
        record |= self.inherited(store.parent)
        return self.completed(self.ids.give(record, record_id), ())

    @cached_property
    def examples(self) -> dict[str, Record]:
        """The records in the list's example, by id."""
        listing, name = self.model.listing, self.home.id_member
        return {text_of(it[name]): it for it in (listing.examples if listing else ()) if name and name in it}

    def delete(self, store: Store, record_id: str) -> None:
        """With all that belongs to the record."""
        sandbox, key, name = store.sandbox, store.key(record_id), self.home.name
        row = store.rows.get(key)
        number = store.rows.number(key) if row else 0
        removed = Relations(self._relations(sandbox)).delete(sandbox.records, name, key)
        bury(sandbox, name, key, row or {}, number)
        for collection, rows in removed.items():
            for each in () if collection.endswith(FILES) else rows:
                bury(sandbox, collection, each, {})

    def _relations(self, sandbox: Sandbox) -> Iterator[Relation]:
        for model in self.model.peers.values():
            if sandbox.records.get(model.name + FILES):
                yield Relation(model.name + FILES, "of", model.name)
            if sandbox.records.get(model.name):
                if model.parent:
                    yield Relation(model.name, PARENT, model.parent.home.name)
                for it in self.others[model].references.values():
                    yield Relation(model.name, it.member, it.target.name, it.on_delete)
