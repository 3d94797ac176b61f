"""The handler of a list."""

from collections.abc import Iterator
from math import inf
from typing import Any
from urllib.parse import urlencode

from mockapi.answers.answers import Answer
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.criteria import Criteria
from mockapi.profiles.generic.envelope import Envelope, Lead
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.meanings import Meaning
from mockapi.profiles.generic.moulds import View
from mockapi.profiles.generic.paging import UNPAGED, Pager, Slice, Step
from mockapi.profiles.generic.seeding import opened
from mockapi.profiles.generic.shapes import replaced, schema_at
from mockapi.profiles.generic.showing import Shower
from mockapi.profiles.generic.store import ID, Store, path_values
from mockapi.resources import pages
from mockapi.resources.fields import Among
from mockapi.resources.selection import Selection
from mockapi.spec.media import parse_query

_TOTALS = ("xtotalcount", "xtotal", "totalcount")
_LATEST = "latest page"


class Lister:
    """For one operation."""

    def __init__(self, ledger: Ledger, view: View, is_stateless: bool) -> None:
        self.ledger, self.view, self._is_stateless = ledger, view, is_stateless
        answer, setup = view.answer, ledger.model.setup.paging
        self.shower = Shower(ledger, answer.operation)
        self.envelope = Envelope(answer, view.place, setup)
        may_be_empty = not answer.schemas.keyword(schema_at(answer.schemas, answer.schema, view.place), "minItems")
        self.pager = Pager(self.shower.inputs, self.envelope, setup, may_be_empty)
        self._totals = [it for it in answer.headers if plain(it) in _TOTALS]
        self._counts = bool(self._totals) or self.envelope.has("total", "count", "pages", "final")
        self._switches = [name for name, it in self.meanings() if it and it.use == "include"]

    def meanings(self) -> Iterator[tuple[str, Meaning | None]]:
        """Of each declared parameter."""
        for name in self.shower.inputs.declared:
            yield name, Meaning("paging") if name in self.pager.names else self.shower.meanings.of(name)

    @property
    def reach(self) -> float:
        return self.pager.reach if all(it is None or it.use == "paging" for _, it in self.meanings()) else inf

    def odd_pages(self) -> list[str]:
        if self.pager.style == "none":
            return []
        has_gaps = self.pager.style == "cursor" and self.pager.may_be_empty
        return [*((pages.EMPTY_PAGE, pages.EMPTY_LAST_PAGE) if has_gaps else ()), *self.envelope.endings()[1:]]

    def __call__(self, call: Call, answer: Answer) -> Reply:
        """Clients poll, so the latest page is kept until any record changes."""
        sandbox, request = call.sandbox, call.request
        asked = answer, call.origin, request.path, request.query, request.body
        latest = sandbox.scratch.get(_LATEST)
        if latest and latest[1] == sandbox.records.room.version and latest[0] == asked:
            reply: Reply = latest[2]
            call.backstage.paged = latest[3]
            return reply
        reply, may_keep = self._page(call, answer)
        if may_keep:
            sandbox.scratch[_LATEST] = asked, sandbox.records.room.version, reply, call.backstage.paged
        return reply

    def _page(self, call: Call, answer: Answer) -> tuple[Reply, bool]:
        store = opened(call.sandbox, self.ledger, path_values(call), "list")
        given = dict.fromkeys(self._switches, False) | self.shower.inputs.given(call)
        criteria, applied, doubts = self._criteria(call, store, given)
        self._stock(call, store, criteria)
        selection = Selection(store.rows, [*store.scope, *criteria.tests], criteria.order, criteria.descending)
        try:
            page = self.pager.cut(call, given, store, selection, (self.ledger.model.name, store.parent, applied))
        except ApiError as error:
            if error.code != "invalid_cursor" or not self._is_lenient(store):
                raise
            page, doubts = Slice([], self.pager.size), [*doubts, str(error)]
        if not page.rows and not self.pager.may_be_empty and store.is_pristine:
            page.rows = [row for _, row in Selection(store.rows, store.scope).walk()]
        if doubts:
            call.backstage.note("warning", " ".join(doubts))
        total = len(selection) + store.unseen if self._counts or answer.declares("link") else 0
        facts = self._facts(call, page, total)
        records = self.shower.records(call, self.view, store.parent, page.rows)
        body = replaced(self.envelope.sample, self.view.place, records)
        body = self.envelope.filled(body, facts, call.sandbox.setup.odd_pages)
        body = self.shower.with_included(call, body, store.parent, page.rows)
        headers = dict.fromkeys(self._totals, str(total)) | self._link(answer, facts)
        if answer.is_stream and not answer.streamer.can_carry(records):
            return answer.respond(call), False
        may_keep = bool(page.rows) and not (doubts or criteria.is_timed or answer.is_stream)
        return answer.reply(records if answer.is_stream else body, headers), may_keep

    def _criteria(self, call: Call, store: Store, given: dict[str, Any]) -> tuple[Criteria, list[Any], list[str]]:
        """Also the parameters that were applied, and a sentence on each that was not."""
        declared, schemas = self.shower.inputs.declared, self.view.answer.schemas
        criteria, applied, doubts = Criteria(self.shower.meanings, declared, call.now), [], []
        for name, value in given.items():
            meaning = self.shower.meanings.of(name)
            rules = schemas.flat(declared[name].schema) if name in declared else {}
            if name in self.pager.names or (meaning and meaning.use in ("fields", "expand")):
                continue
            if meaning is None:
                doubts += [f"The mock does not understand {name[:100]}."] if rules.get("default") != value else []
                continue
            try:
                criteria.add(name, meaning, value)
                applied.append((name, value))
            except ApiError as error:
                if not ("enum" in rules or rules.get("default") == value or self._is_lenient(store)):
                    raise
                doubts.append(f"It was not applied: {error}")
        return criteria, sorted(applied, key=lambda pair: pair[0]), doubts

    def _is_lenient(self, store: Store) -> bool:
        """A generated test sends any text for a cursor or an order, and expects the example."""
        return self._is_stateless or store.is_pristine

    def _stock(self, call: Call, store: Store, criteria: Criteria) -> None:
        """Records that were stocked to be paged through take the values that their first reader filters by."""
        stock, home = call.sandbox.setup.stock, self.ledger.home
        if stock and stock[0] == call.operation.id and call.sandbox.counts.add((home.name, "stock read")) == 1:
            tests = (it for it in criteria.tests if type(it) is Among and it.wanted and len(it.field.place) == 1)
            wanted = {it.field.place[0]: self.ledger.naming(it.field.place[0], min(it.texts)) for it in tests}
            wanted |= {name: it == "true" for name, it in wanted.items() if home.field((name,)).kind == "flag"}
            wanted.pop(home.id_member or "", None)
            for _, row in list(Selection(store.rows, store.scope).walk()) if wanted else ():
                store.put(row[ID], row | wanted, row)

    def _facts(self, call: Call, page: Slice, total: int) -> dict[str, Any]:
        def lead(step: Step | None) -> Lead | None:
            return _lead(call, self.pager, step) if step and step[0] else None

        pager, envelope, name = self.pager, self.envelope, self.ledger.home.id_member or ID
        has_next = page.next is not None or (pager.style == "none" and page.has_more)
        facts: dict[str, Any] = {
            "next": lead(page.next),
            "previous": lead(page.previous),
            "start_cursor": lead(page.edges and page.edges[0]),
            "end_cursor": lead(page.next or (page.edges[1] if page.edges and envelope.has("more") else None)),
            "first": _lead(call, pager, None),
            "self": _lead(call, None, None),
            "more": has_next if envelope.has("less") else page.has_more,
            "less": page.previous is not None,
            "is_first": page.previous is None,
            "last": not has_next,
            "total": total,
            "count": len(page.rows) if envelope.has("total") else total,
            "size": page.size if page.size < UNPAGED else len(page.rows),
            "pages": -(-total // page.size),
            "first_id": page.rows[0].get(name) if page.rows else None,
            "last_id": page.rows[-1].get(name) if page.rows else None,
        }
        is_numbered = pager.style in ("offset", "page")
        last = max(0, total - 1) // page.size * page.size
        facts["final"] = lead(pager.step_to(last, page.size)) if is_numbered else None
        if page.offset is not None:
            facts |= {"offset": page.offset, "page": page.offset // page.size + pager.first_page}
        return facts

    def _link(self, answer: Answer, facts: dict[str, Any]) -> dict[str, str]:
        relations = {"next": "next"} if not self.view.place else {}
        if answer.declares("link"):
            relations = {"next": "next", "previous": "prev"} | ({"final": "last"} if facts["next"] else {})
        links = [f'<{facts[name].url}>; rel="{relation}"' for name, relation in relations.items() if facts[name]]
        return {"Link": ", ".join(links)} if links else {}


def _lead(call: Call, pager: Pager | None, step: Step | None) -> Lead:
    """To this page without a pager, and to the first without a step."""
    starts = {*pager.params.values(), pager.before} if pager else ()
    query = {name: it for name, it in parse_query(call.request.query).items() if name not in starts}
    text = urlencode(query | ({step[0]: [str(step[1])]} if step else {}), doseq=True)
    path = call.request.path + ("?" + text if text else "")
    return Lead(step and step[1], call.origin + path, path.removeprefix(call.backstage.base_path))
