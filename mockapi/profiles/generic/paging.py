"""Cut a page from a list, as its operation's parameters suggest: forwards or backwards, by any of four styles."""

from itertools import islice
from math import inf
from typing import Any

from msgspec import Struct

from mockapi.core.errors import ApiError
from mockapi.core.wording import plain
from mockapi.fixture.collections import PagingSetup
from mockapi.handlers.call import Call
from mockapi.profiles.generic.envelope import Envelope
from mockapi.profiles.generic.inputs import Input, Inputs
from mockapi.profiles.generic.store import ID, NUMBER, Store
from mockapi.resources import pages
from mockapi.resources.fields import text_of
from mockapi.resources.selection import Place, Selection
from mockapi.sandbox.records import Record

DEFAULT_SIZE = 20
UNPAGED = 2**31
_STARTS = {
    "cursor": "cursor pagetoken nexttoken nextpagetoken continuationtoken pagecursor startcursor nextcursor skiptoken",
    "after": "after startingafter afterid sinceid pageafter marker startafter aftercursor",
    "offset": "offset pageoffset skip start startat startindex",
    "page": "page pagenumber pagenum pageindex pageno",
}
_BEFORE = ("before", "endingbefore", "beforeid", "pagebefore", "endbefore", "beforecursor")
Step = tuple[str, str | int]
"""A parameter, and the value that it takes to reach another page."""


class Slice(Struct):
    rows: list[Record]
    size: int
    offset: int | None = None
    """None where a cursor hides it."""
    next: Step | None = None
    previous: Step | None = None
    edges: tuple[Step, Step] | None = None
    """To before its first record and to after its last, whether or not anything is there."""
    has_more: bool = False
    """In the direction that the client is going."""


class Pager:
    def __init__(self, inputs: Inputs, envelope: Envelope, setup: PagingSetup, may_be_empty: bool) -> None:
        self._schemas, self.may_be_empty = envelope.schemas, may_be_empty
        named = inputs.by_plain_name
        found = self._starts(named, envelope.has("next", "end_cursor"))
        if setup.param:
            guessed = next((style for style, it in found.items() if plain(it.name) == plain(setup.param)), "cursor")
            found = {setup.style or guessed: named.get(plain(setup.param)) or Input(setup.param)}
        before = next((named[it] for it in _BEFORE if it in named and not self._is_date(named[it])), None)
        self.before = setup.before_param or (before and before.name)
        self.style = setup.style or next(iter(found), "after" if self.before else "none")
        self.params = {style: it.name for style, it in found.items() if self.style != "none"}
        self.param = self.params.setdefault(self.style, self.style)
        rules = self._schemas.flat(found["page"].schema) if "page" in found else {}
        self.first_page = 0 if 0 in (rules.get("default"), rules.get("minimum")) and rules.get("default") != 1 else 1
        size = next((named[it] for it in (plain(setup.size_param or ""), *pages.SIZE_NAMES) if it in named), None)
        size = None if size and "boolean" in self._schemas.types(size.schema) else size
        self.size_param = setup.size_param or (size.name if size else "limit" if setup.style else "")
        self._last = named["last"].name if self.before and "last" in named else ""
        rules = self._schemas.flat(size.schema) if size else {}
        most = rules.get("maximum")
        default = rules.get("default") if type(rules.get("default")) is int else None
        usual = most if self.style == "none" else min(DEFAULT_SIZE, most or DEFAULT_SIZE)
        self.size = int(setup.size or default or usual or UNPAGED)
        self.reach: float = max(1, self.size, most or inf if self.size_param else 0) if self.style == "none" else inf
        """How far into the records any request can see."""
        self.names = {*self.params.values(), self.before, self.size_param, self._last} - {None, ""}

    def cut(self, call: Call, given: dict[str, Any], store: Store, selection: Selection, query: object) -> Slice:
        """A cursor is good only for its `query`."""
        size = max(1, _number(given, self._last if self._last in given else self.size_param, self.size))
        size = size if self.style == "none" else pages.page_size(call, size)
        start, before = (text_of(given[it]) if it in given else None for it in (self.param, self.before))
        if self.style in ("offset", "page", "none") or (not start and not before and self._offset(given, size)):
            return self._by_offset(call, selection, size, self._offset(given, size), start)
        is_back = bool(before and not start) or (self._last in given and not start)
        token = before if is_back else start
        if self.style == "cursor":
            place = pages.read_cursor(token, query) if token else None
            if type(place) is dict and "back" in place:
                place, is_back = place["back"], True
        else:
            place = _place_of(token, store, selection) if token else None
        rows, onward = self._walk(call, selection, size, place, is_back, token, query)
        ends = [rows[0][0], rows[-1][0]] if rows else [place, place]
        is_past = type(place) is tuple and any(selection.walk(ends[is_back], back=not is_back))
        page = Slice([row for _, row in rows], size, None if token or is_back else 0, has_more=bool(onward))
        if rows:
            page.edges = self._step(rows[0], True, query), self._step(rows[-1], False, query)
            has_previous, has_next = (onward, is_past) if is_back else (is_past, onward)
            page.previous = page.edges[0] if has_previous else None
            page.next = page.edges[1] if has_next else None
        if type(onward) is str:
            page.next = self.param, onward
        ahead = page.previous if is_back else page.next
        call.backstage.paged = token, ahead and str(ahead[1])
        return page

    def _walk(
        self, call: Call, selection: Selection, size: int, place: Any, is_back: bool, token: str | None, query: object
    ) -> tuple[list[tuple[Place, Record]], str | bool | None]:
        """The rows in the list's own order, and whether more lie ahead, or the cursor that leads to them."""
        if self.style == "cursor" and not is_back:

            def walk(after: Place | None) -> Any:
                return ((row[0], row) for row in selection.walk(after))

            page = pages.page(call, walk, size, token, query, odd=self.may_be_empty)
            return page.items, page.next_cursor
        rows = list(islice(selection.walk(place, back=is_back), size + 1))
        return rows[:size][:: -1 if is_back else 1], len(rows) > size

    def _step(self, row: tuple[Place, Record], is_back: bool, query: object) -> Step:
        param = self.before if is_back and self.before else self.param
        if self.style == "after":
            return (param if not is_back or self.before else ""), row[1][ID]
        return param, pages.write_cursor({"back": row[0]} if is_back and not self.before else row[0], query)

    def _by_offset(self, call: Call, selection: Selection, size: int, offset: int, start: str | None) -> Slice:
        rows = [row for _, row in islice(selection.walk(skip=offset), size + 1)]
        page = Slice(rows[:size], size, offset, has_more=len(rows) > size)
        if self.style != "none":
            page.next = self.step_to(offset + size, size) if page.has_more else None
            page.previous = self.step_to(max(0, offset - size), size) if offset else None
        call.backstage.paged = start if offset else None, page.next and str(page.next[1])
        return page

    def step_to(self, offset: int, size: int) -> Step:
        if self.style == "page" or "offset" not in self.params:
            return self.params["page"], offset // size + self.first_page
        return self.params["offset"], offset

    def _offset(self, given: dict[str, Any], size: int) -> int:
        page = _number(given, self.params.get("page", ""), self.first_page) - self.first_page
        return max(0, _number(given, self.params.get("offset", ""), 0)) or max(0, page) * size

    def _starts(self, named: dict[str, Input], has_cursor: bool) -> dict[str, Input]:
        """By style, the parameters that say where a page starts."""
        found: dict[str, Input] = {}
        for style, name in [(style, name) for style, names in _STARTS.items() for name in names.split()]:
            if (given := named.get(name)) and not self._is_date(given):
                is_number = not self._schemas.types(given.schema).isdisjoint(("integer", "number"))
                if is_number or name not in ("start", "startat"):
                    is_cursor = has_cursor and not is_number and not name.endswith("id") and name != "startingafter"
                    found.setdefault("cursor" if is_cursor else style, given)
        return found

    def _is_date(self, given: Input) -> bool:
        return self._schemas.keyword(given.schema, "format") in ("date", "date-time")


def _place_of(record_id: str, store: Store, selection: Selection) -> Place:
    """Of a record, which may have been deleted since. A number that is no record's lies between those that are."""
    key = store.key(record_id)
    if row := store.rows.get(key):
        return selection.place(row, store.rows.number(key))
    if row := store.deleted.get(key):
        return selection.place(row, row[NUMBER])
    if record_id.isascii() and record_id.isdecimal() and len(record_id) < 30:
        lower = (it for it in selection.walk() if it[1][ID].isdecimal() and int(it[1][ID]) < int(record_id))
        ranks, number = max((place for place, _ in lower), default=((), 0))
        return ranks, number + 0.5  # type: ignore[return-value]
    raise ApiError("invalid_cursor", f"There is no record {record_id[:100]} to start a page from.")


def _number(given: dict[str, Any], name: str, default: int) -> int:
    """A fixture may page by a parameter that the document does not declare, and so has not checked."""
    try:
        return int(max(-1, min(float(given[name]), UNPAGED - 1))) if name in given else default
    except ValueError, TypeError:
        raise ApiError("invalid_request", f"{name}: must be a whole number", field=name) from None
