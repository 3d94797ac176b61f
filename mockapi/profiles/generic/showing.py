"""A record as one answer shows it, with the related records and the members that the request asks for."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.inputs import Inputs
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.meanings import Meanings
from mockapi.profiles.generic.moulds import Mould, View, bare
from mockapi.profiles.generic.seeding import opened
from mockapi.profiles.generic.shapes import singular
from mockapi.profiles.generic.store import ID, Parent
from mockapi.resources.fields import text_of
from mockapi.resources.relations import ids_in
from mockapi.resources.selection import Selection
from mockapi.sandbox.records import Record
from mockapi.spec import Operation

MAX_EXPANDED = 100
"""Of a record's children."""
MAX_EXPANSION_DEPTH = 4
Related = tuple[Ledger, list[Record], bool]
"""Records of another collection, and whether the member that shows them is a list."""


class Shower:
    """For one operation."""

    def __init__(self, ledger: Ledger, operation: Operation) -> None:
        self.ledger, self.home, setup = ledger, ledger.home, ledger.model.setup
        paging = setup.paging
        named = [paging.param or paging.style, paging.size_param or (paging.style and "limit"), paging.before_param]
        self.inputs = Inputs(
            operation, [*named, *setup.filters, setup.search.param, setup.sort, setup.sparse, setup.expand]
        )
        self.meanings = Meanings(ledger.model, self.inputs.declared)
        self._has_body = operation.method != "GET" and operation not in ledger.model.roles.get("list", ())
        query = [it.name for it in operation.parameters if it.location == "query"]
        self._may_ask = bool(setup.sparse or setup.expand or query or not self._has_body)

    def asked(self, call: Call) -> tuple[list[str], list[str]]:
        """The names under `fields`, and those under `expand`."""
        found: dict[str, list[str]] = {"fields": [], "expand": []}
        for name, value in self.inputs.given(call).items() if self._may_ask else ():
            meaning = self.meanings.of(name)
            is_written = self._has_body and type(call.body) is dict and name in call.body
            kind = singular(plain(name.partition("[")[2]))
            if meaning and meaning.use in found and not is_written and kind in ("", self.ledger.kind):
                texts = map(text_of, value if type(value) is list else [value])
                found[meaning.use] += [it for text in texts for it in re.split(r"[,\s]+", text) if it][:200]
        return found["fields"], [it.removeprefix("data.") for it in found["expand"]]

    def reply(
        self, call: Call, answer: Answer, parent: Parent, rows: list[Record], headers: dict[str, str] | None = None
    ) -> Reply:
        view = self.ledger.model.view(answer)
        if view is None:
            return answer.reply(answer.value(call.sandbox.setup.seed), headers)
        return answer.reply(view.wrap(self.records(call, view, parent, rows)), headers)

    def records(self, call: Call, view: View, parent: Parent, rows: list[Record]) -> list[Record]:
        fields, expand = self.asked(call) if self._may_ask else ((), ())
        mould, ledger, shown = view.mould, self.ledger, []
        for row in rows:
            if self.home.id_member not in mould.sample:
                row = self._with_alias(mould, row)
            record = mould.complete(part := mould.part_of(row), ledger.clients_members)
            if record is not part and not mould.validator.is_valid(record):
                note_misfit(call, mould.faults(record, mould.schema))
            if expand or ledger.live:
                record = record | _related(call, ledger, parent, row, mould, [*expand, *self._always(mould)], 1)
            shown.append(self._sparse(mould, row, record, fields) if fields else record)
        return shown

    def _always(self, mould: Mould) -> list[str]:
        """An answer that cannot be asked to expand a reference shows the record wherever it has a place for it."""
        return [it for it in self.ledger.live & mould.members.keys() if it in mould.required or not self._can_expand]

    @cached_property
    def _can_expand(self) -> bool:
        reads = (
            it
            for model in (self.ledger.model, self.home)
            for role in ("read", "list")
            for it in model.roles.get(role, ())
        )
        meanings = (self.meanings.of(each.name) for it in reads for each in it.parameters if each.location == "query")
        return bool(self.home.setup.expand) or any(it and it.use == "expand" for it in meanings)

    def _with_alias(self, mould: Mould, row: Record) -> Record:
        """An answer that has no place for the id under its usual name may have one under another."""
        alias = self.home.id_among(mould.sample) if self.home.id_member in row else None
        text = text_of(row.get(self.home.id_member or ""))
        return row | {alias: self.home.typed(alias, text, mould.sample)} if alias else row

    def _sparse(self, mould: Mould, row: Record, record: Record, fields: Any) -> Record:
        """The id stays, and so does whatever the schema requires."""
        wanted = {plain(re.split(r"[./(]", it)[0]) for it in fields}
        whole = record if mould.is_sealed else bare(row) | record
        kept = {self.home.id_member, *mould.required}
        chosen = {name: it for name, it in whole.items() if plain(name) in wanted or name in kept or "*" in fields}
        if type(inner := record.get("attributes")) is dict and "attributes" not in chosen.keys() - kept:
            chosen["attributes"] = {name: it for name, it in inner.items() if plain(name) in wanted}
        return (
            mould.complete(chosen, chosen)
            if not mould.schemas.branches(mould.schema)
            else _valid(mould, chosen, record)
        )


def note_misfit(call: Call, names: Iterable[str]) -> None:
    what = " and ".join(names)[:200] or "record"
    call.backstage.note(
        "warning", f"The document contradicts itself: it accepts this {what}, but no answer may show it."
    )


def _valid(mould: Mould, chosen: Record, record: Record) -> Record:
    """Each alternative has required members of its own."""
    for _, form in mould.schemas.branches(mould.schema):
        if mould.schemas.fits(record, form, "response"):
            return chosen | {name: record[name] for name in form.get("required", ()) if name in record}
    return chosen


def _related(
    call: Call, ledger: Ledger, parent: Parent, row: Record, mould: Mould, expand: list[str], depth: int
) -> Record:
    """The members that `expand` names: the records that this one refers to, or those that lie under it."""
    found, schemas = {}, mould.schemas
    for name in dict.fromkeys(it.partition(".")[0] for it in expand) if depth <= MAX_EXPANSION_DEPTH else ():
        member = next((it for it in mould.members if plain(it) == plain(name)), None if mould.is_sealed else name)
        schema = mould.members.get(member or "")
        has_place = not schema or schemas.members(schemas.items(schema) or schema)
        if not (member and has_place and (related := _rows(call, ledger, parent, row, plain(name)))):
            continue
        other, rows, is_many = related
        inner = mould.inner(schemas.items(schema) or schema) if schema else other.home.views[0].mould
        inside = [it.partition(".")[2] for it in expand if it.startswith(name + ".")]
        shown = [
            inner.complete(inner.part_of(it), other.clients_members)
            | _related(call, other, parent, it, inner, inside, depth + 1)
            for it in rows
        ]
        if is_many or shown or (schema and schemas.fits(None, schema, "response")):
            found[member] = shown if is_many else next(iter(shown), None)
    return found


def _rows(call: Call, ledger: Ledger, parent: Parent, row: Record, name: str) -> Related | None:
    home, member = ledger.home, ledger.home.by_plain_name.get(name)
    if (child := ledger.children.get(name)) and member in ledger.live:
        other = ledger.others[child]
        store = opened(call.sandbox, other, (*parent[: child.depth - 1], row.get(ID, "")))
        return other, [it for _, it in islice(Selection(store.rows, store.scope).walk(), MAX_EXPANDED)], True
    named = sorted((it for it in ledger.references.values() if it.name == name), key=lambda it: it.member == member)
    # Asking to expand a plain text is what shows that it is an id.
    target = named[0].target if named else home.called(singular(name)) if member else None
    if target is None or not target.views:
        return None
    member = named[0].member if named else member or ""
    other, value = ledger.others[target], row.get(member)
    store = opened(call.sandbox, other, parent[: target.depth])
    ids = [min(ids) for it in (value if type(value) is list else [value])[:MAX_EXPANDED] if (ids := ids_in(it))]
    known = [it for it in ids if store.get(it) or (target.setup.samples and not store.is_deleted(it))]
    return other, [store.get(it) or other.sample_of(store, it) for it in known], home.field((member,)).is_many
