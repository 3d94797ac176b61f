"""A record as one answer shows it, with the related records and the members that the request asks for."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.inputs import Inputs
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.meanings import Meanings
from mockapi.profiles.generic.moulds import Mould, View, bare
from mockapi.profiles.generic.shapes import singular
from mockapi.profiles.generic.store import Parent
from mockapi.resources.fields import text_of
from mockapi.sandbox.records import Record
from mockapi.spec import Operation
lazy from mockapi.profiles.generic.expanding import Expander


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
        self._has_body = operation.method != "GET" and operation not in ledger.model.operations("list")
        query = [it.name for it in operation.parameters if it.location == "query"]
        self._may_ask = bool(setup.sparse or setup.expand or query or not self._has_body)

    def asked(self, call: Call) -> tuple[list[str], list[str]]:
        """The names under `fields`, and those under `expand`."""
        found: dict[str, list[str]] = {"fields": [], "expand": []}
        for name, value in self.inputs.given(call).items():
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
        body = view.wrap(self.records(call, view, parent, rows))
        return answer.reply(self.with_included(call, body, parent, rows) if view.place else body, headers)

    def with_included(self, call: Call, envelope: Any, parent: Parent, rows: list[Record]) -> Any:
        if type(envelope) is not dict or type(envelope.get("included")) is not list:
            return envelope
        return envelope | {"included": Expander(call.sandbox, parent).included(self.ledger, rows, self.asked(call)[1])}

    def records(self, call: Call, view: View, parent: Parent, rows: list[Record]) -> list[Record]:
        fields, expand = self.asked(call) if self._may_ask else ([], [])
        mould, ledger, shown = view.mould, self.ledger, []
        expand += self._always(mould) if ledger.live else ()
        expander = Expander(call.sandbox, parent) if expand else None
        for row in rows:
            if self.home.id_member not in mould.sample:
                row = self._with_alias(mould, row)
            record = mould.complete(part := mould.part_of(row), ledger.clients_members)
            if record is not part:  # the document may have changed since it was stored, and all answers must agree
                whole = ledger.completed(row, ledger.clients_members)
                record = mould.complete(mould.part_of(whole), ledger.clients_members)
                if not mould.validator.is_valid(record):
                    note_misfit(call, mould.faults(record, mould.schema))
            if expander:
                record = record | expander.members(ledger, row, mould, expand)
            shown.append(self._sparse(mould, row, record, fields) if fields else record)
        return shown

    def _always(self, mould: Mould) -> list[str]:
        """An answer that cannot be asked to expand a reference shows the record wherever it has a place for it."""
        live = (it for it in mould.members if it in self.ledger.live)
        return [it for it in live if it in mould.required or not self._can_expand]

    @cached_property
    def _can_expand(self) -> bool:
        reads = [it for each in (self.ledger.model, self.home) for it in each.operations("read", "list")]
        meanings = (self.meanings.of(each.name) for it in reads for each in it.parameters if each.location == "query")
        return bool(self.home.setup.expand) or any(it and it.use == "expand" for it in meanings)

    def _with_alias(self, mould: Mould, row: Record) -> Record:
        """An answer that has no place for the id under its usual name may have one under another."""
        alias = self.home.id_among(mould.sample) if self.home.id_member in row else None
        text = text_of(row.get(self.home.id_member or ""))
        return row | {alias: self.home.typed(alias, text, mould.sample)} if alias else row

    def _sparse(self, mould: Mould, row: Record, record: Record, fields: list[str]) -> Record:
        """The id stays, and so does whatever the schema requires."""
        wanted = {plain(re.split(r"[./(]", it)[0]) for it in fields}
        whole = record if mould.is_sealed else bare(row) | record
        kept = {self.home.id_member, *_required(mould, record)}
        chosen = {name: it for name, it in whole.items() if plain(name) in wanted or name in kept or "*" in fields}
        if type(inner := record.get("attributes")) is dict and "attributes" not in wanted:  # as JSON:API has them
            needed = mould.schemas.flat(mould.members.get("attributes")).get("required", ())
            chosen["attributes"] = {name: it for name, it in inner.items() if plain(name) in wanted or name in needed}
        return chosen


def note_misfit(call: Call, names: Iterable[str]) -> None:
    what = " and ".join(names)[:200] or "record"
    call.backstage.note(
        "warning", f"The document contradicts itself: it accepts this {what}, but no answer may show it."
    )


def _required(mould: Mould, record: Record) -> list[str]:
    """Each alternative of a schema requires members of its own."""
    forms = (it for _, it in mould.schemas.branches(mould.schema) if mould.schemas.fits(record, it, "response"))
    return [*mould.required, *next(forms, {}).get("required", ())]
