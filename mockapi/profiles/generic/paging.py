"""Page a list as its operation's parameters suggest, and fill in the members of its envelope that speak of pages."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from math import inf
from random import Random
from typing import Any
from urllib.parse import urlencode

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.wording import plain
from mockapi.fixture.state import PagingSetup
from mockapi.handlers.call import Call
from mockapi.profiles.generic.shapes import Place, View, at, outline, place_of, replaced, schema_at
from mockapi.profiles.generic.store import Store
from mockapi.resources import pages
from mockapi.sandbox.records import Record
from mockapi.spec import Parameter
from mockapi.spec.media import parse_query
from mockapi.spec.samples import Sampler, examples_of

DEFAULT_SIZE = 20

_SIZES = (
    "limit",
    "perpage",
    "pagesize",
    "pagelimit",
    "pagelen",
    "maxresults",
    "maxitems",
    "size",
    "count",
    "top",
    "first",
    "take",
)
_STARTS = {
    "cursor": ("cursor", "pagetoken", "nexttoken", "nextpagetoken", "continuationtoken", "pagecursor", "startcursor"),
    "after": ("after", "startingafter", "afterid", "sinceid", "pageafter", "marker"),
    "offset": ("offset", "pageoffset", "skip", "start", "startat", "startindex"),
    "page": ("page", "pagenumber", "pagenum", "pageindex"),
}
_MEANINGS = {
    "next": ("next", "nextcursor", "nextpagetoken", "nexttoken", "continuationtoken", "nextpage", "nextoffset"),
    "link": ("nexturl", "nexturi", "nextlink", "nextpageurl", "nextpageuri", "odatanextlink"),
    "cursor": ("cursor", "endcursor", "after"),
    "more": ("hasmore", "hasnext", "hasnextpage", "more", "moreavailable"),
    "last": ("islast", "last", "islastpage"),
    "total": (
        "total",
        "totalcount",
        "totalitems",
        "totalresults",
        "totalelements",
        "totalrecords",
        "totalsize",
        "totalentries",
    ),
    "count": ("count",),
    "pages": ("totalpages", "pages", "pagecount", "lastpage"),
    "page": ("page", "currentpage", "pagenumber"),
    "size": ("limit", "perpage", "pagesize", "pagelen", "maxresults"),
    "offset": ("offset", "start", "startat"),
    "first_id": ("firstid",),
    "last_id": ("lastid",),
    "previous": ("prev", "previous", "prevcursor", "previouscursor", "prevpage", "previouspage", "previouspageuri"),
}
_MEANING_OF = {name: meaning for meaning, names in _MEANINGS.items() for name in names}
_LEADS = ("next", "link", "cursor", "more")
_NO_PAGE: tuple[Any, ...] = (None, ABSENT, "", 0, {})
_NUMBERS = ("total", "count", "pages", "page", "size", "offset")


class Slice(Struct):
    rows: list[Record]
    size: int
    offset: int | None
    """None where a cursor hides it."""
    next: str | int | None


class Pager:
    def __init__(self, view: View, setup: PagingSetup) -> None:
        self.view, self.schemas = view, view.answer.schemas
        self.outline = outline(view.answer)
        query = {plain(it.name): it for it in view.answer.operation.parameters if it.location == "query"}
        self.is_never_empty = bool(self.schemas.keyword(schema_at(self.schemas, self.outline, view.place), "minItems"))
        self.slots = dict(self._slots(self.outline, ()))
        given = {"next": setup.next, "more": setup.more, "total": setup.total}
        self.slots |= {place_of(place): meaning for meaning, place in given.items() if place}
        self.envelope = view.envelope
        for holder in (place[:end] for place in self.slots for end in range(1, len(place))):
            if at(self.envelope, holder) is None:  # the example leaves it out, but pages need it
                sample = Sampler(self.schemas, "response", Random(0)).sample(
                    schema_at(self.schemas, self.outline, holder)
                )
                self.envelope = replaced(self.envelope, holder, sample)
        style, start = self._infer(query, setup)
        self.style, self.param = style, setup.param or (start.name if start else style)
        rules = self.schemas.flat(start.schema) if start else {}
        self.first_page = 0 if 0 in (rules.get("default"), rules.get("minimum")) and rules.get("default") != 1 else 1
        size = query.get(plain(setup.size_param or "")) or next((query[it] for it in _SIZES if it in query), None)
        self.size_param = setup.size_param or (size.name if size else "limit" if setup.style else "")
        rules = self.schemas.flat(size.schema) if size else {}
        usual = min(DEFAULT_SIZE, rules.get("maximum", DEFAULT_SIZE)) if style != "none" else rules.get("maximum")
        default = rules.get("default") if type(rules.get("default")) is int else None
        self.size = int(setup.size or default or usual or 2**31)
        largest = rules.get("maximum", inf) if self.size_param else self.size
        self.reach: float = max(1, self.size, largest) if style == "none" else inf
        """How far into the records any request can see."""

    def _infer(self, query: dict[str, Parameter], setup: PagingSetup) -> tuple[str, Parameter | None]:
        """The style, and the parameter that says where a page starts."""
        has_cursor = not {"next", "cursor"}.isdisjoint(self.slots.values())
        found = {}
        for style, name in [(style, name) for style, names in _STARTS.items() for name in names if name in query]:
            schema = query[name].schema
            is_number = bool(self.schemas.types(schema) & {"integer", "number"})
            is_date = self.schemas.keyword(schema, "format") in ("date", "date-time")
            if not is_date and (is_number or name != "start"):
                found[name] = "cursor" if has_cursor and not is_number else style
        if setup.param:
            return setup.style or found.get(plain(setup.param), "cursor"), query.get(plain(setup.param))
        choices = ((style, query[name]) for name, style in found.items() if setup.style in (None, style))
        return next(choices, (setup.style or "none", None))

    def _slots(self, schema: Any, place: Place) -> Iterator[tuple[Place, str]]:
        for name, member in self.schemas.members(schema).items():
            here, meaning = (*place, name), _MEANING_OF.get(plain(name))
            if here == self.view.place:
                continue
            types = self.schemas.types(member)
            if (
                meaning
                and not (meaning in _NUMBERS and "object" in types)
                and (meaning != "last" or "boolean" in types)
            ):
                yield here, meaning
            elif len(here) < 3:
                yield from self._slots(member, here)

    @cached_property
    def misleads(self) -> bool:
        """Whether the envelope's talk of pages is invented, has an absolute link, or cannot be followed."""
        if not self.slots or not (
            examples_of(self.view.answer.content) or "example" in self.schemas.flat(self.outline)
        ):
            return bool(self.slots)
        leads = [at(self.view.envelope, it) for it, meaning in self.slots.items() if meaning in _LEADS]
        return "://" in str(leads) or (self.style == "none" and any(leads))

    def is_past_first(self, call: Call) -> bool:
        if self.style == "none" or not call.request.query:
            return False
        query = parse_query(call.request.query)
        if self.style in ("cursor", "after"):
            return any(query.get(self.param, ()))
        return _number(query, self.param, 0) > (self.first_page if self.style == "page" else 0)

    def cut(self, call: Call, store: Store) -> Slice:
        query = parse_query(call.request.query)
        size = max(1, _number(query, self.size_param, self.size))
        start = query.get(self.param, [""])[-1]
        if self.style == "cursor":
            page = pages.page(
                call, store.walk, size, start if store.is_written else None, (store.resource.name, store.parent)
            )
            return Slice(page.items, pages.page_size(call, size), None if start else 0, page.next_cursor)
        size = size if self.style == "none" else pages.page_size(call, size)
        offset = max(0, _number(query, self.param, 0)) if self.style in ("offset", "page") else 0
        offset = max(0, offset - self.first_page) * size if self.style == "page" else offset
        rows: Iterable[Record] = (row for _, row in store.walk(skip=offset))
        if self.style == "after" and start:
            rows = store.following(start)
        found = list(islice(rows, size + 1))
        following: str | int | None = None
        if len(found) > size and self.style != "none":
            steps = {
                "after": found[size - 1]["id"],
                "offset": offset + size,
                "page": offset // size + self.first_page + 1,
            }
            following = steps[self.style]
        is_first = not (start if self.style == "after" else offset)
        call.backstage.paged = None if is_first else start, None if following is None else str(following)
        return Slice(found[:size], size, offset if offset or is_first else None, following)

    def link(self, call: Call, page: Slice) -> str | None:
        if page.next is None:
            return None
        query = parse_query(call.request.query) | {self.param: [str(page.next)]}
        return f"{call.origin}{call.request.path}?{urlencode(query, doseq=True)}"

    def wrap(self, call: Call, page: Slice, records: list[Any], total: int) -> Any:
        link, offset = self.link(call, page), page.offset
        more = page.next is not None or (offset is not None and offset + len(records) < total)
        size = page.size if page.size < 2**31 else len(records)
        facts = {"more": more, "last": not more, "total": total, "size": size, "pages": -(-total // page.size)}
        facts |= {"count": len(records) if "total" in self.slots.values() else total}
        if offset is not None:
            facts |= {"offset": offset, "page": offset // page.size + self.first_page}
        ids = [row["id"] for row in page.rows] or [None]
        known: dict[str, Any] = {**facts, "first_id": ids[0], "last_id": ids[-1], "previous": None}
        body = replaced(self.envelope, self.view.place, records)
        for place, meaning in self.slots.items():
            schema = schema_at(self.schemas, self.view.answer.schema, place)
            if meaning in ("next", "link", "cursor"):
                value = link and self._lead(call, place, meaning == "link", page.next, link)
            elif meaning in known:
                value = known[meaning]
            else:
                continue
            holder = schema_at(self.schemas, self.view.answer.schema, place[:-1])
            required = self.schemas.flat(holder).get("required", ())
            for choice in _NO_PAGE if value is None else (value, str(value)):
                if place[-1] not in required if choice is ABSENT else self.schemas.fits(choice, schema, "response"):
                    body = replaced(body, place, choice)
                    break
            else:  # the schema has no way to say that there is no such page, but an invented one would be worse
                body = replaced(body, place, None) if value is None else body
        return body

    def _lead(self, call: Call, place: Place, is_link: bool, token: Any, link: str) -> Any:
        """The way to the next page, in the form that the document's own sample has: a token, a URL, or both."""
        schema, model = schema_at(self.schemas, self.outline, place), at(self.view.envelope, place)
        if members := self.schemas.members(schema):
            links = ("href", "uri", "url", "path", "link")
            return {name: self._lead(call, (*place, name), plain(name) in links, token, link) for name in members}
        if type(model) is str and model.startswith("/"):
            return link.removeprefix(call.origin).removeprefix(call.backstage.base_path)
        is_link = is_link or "links" in map(plain, place) or (type(model) is str and "://" in model)
        return link if is_link or self.schemas.keyword(schema, "format") in ("uri", "url") else token


def _number(query: dict[str, list[str]], name: str, default: int) -> int:
    """A fixture may page by a parameter that the document does not declare, and so has not checked."""
    text = query.get(name, [""])[-1]
    try:
        return int(max(-1, min(float(text), 2**31 - 1))) if text else default
    except ValueError:
        raise ApiError("invalid_request", f"{name}: must be a whole number", field=name) from None
