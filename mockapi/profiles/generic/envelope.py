"""The members of a list's answer that speak of pages, and writing the truth in them."""

from collections.abc import Iterator
from random import Random
from typing import Any

from msgspec import Struct

from mockapi.answers.answers import Answer
from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.fixture.collections import PagingSetup
from mockapi.profiles.generic.shapes import Place, at, outline, place_of, replaced, schema_at
from mockapi.spec.samples import Sampler

_NAMES = {
    "next": "next nextcursor nextpagetoken nexttoken continuationtoken nextpage nextoffset nextpagecursor cursor after"
    " nexturl nexturi nextlink nextpageurl nextpageuri odatanextlink nextpagelink nextmarker nextpagenumber",
    "previous": "prev previous prevcursor previouscursor prevpage previouspage previouspageuri previouspageurl before"
    " prevurl previousurl prevpageurl prevlink previouslink prevpagetoken previouspagetoken prevoffset previousoffset",
    "end_cursor": "endcursor",
    "start_cursor": "startcursor",
    "first": "firstpageuri firstpageurl first",
    "final": "lastpageuri lastpageurl",
    "self": "self uri",
    "more": "hasmore hasnext hasnextpage more moreavailable hasmorepages istruncated",
    "less": "hasprev hasprevious hasprevpage haspreviouspage",
    "last": "islast last islastpage",
    "total": "total totalcount totalitems totalresults totalelements totalrecords totalsize totalentries odatacount",
    "count": "count numberofelements",
    "pages": "totalpages pages pagecount lastpage",
    "page": "page currentpage pagenumber",
    "size": "limit perpage pagesize pagelen maxresults",
    "offset": "offset start startat",
    "first_id": "firstid",
    "last_id": "lastid",
}
_MEANING_OF = {name: meaning for meaning, names in _NAMES.items() for name in names.split()}
_NUMBERS = ("total", "count", "pages", "page", "size", "offset")
_LINKS = ("href", "uri", "url", "path", "link")
LAST_PAGES = {"last-null": None, "last-absent": ABSENT, "last-blank": ""}
"""The ways to say that there is no next page, by the value of a sandbox's `odd_pages` that asks for each."""
_NO_PAGE: tuple[Any, ...] = (*LAST_PAGES.values(), 0, {})


class Lead(Struct, frozen=True):
    """The way to another page."""

    token: str | int | None
    url: str
    path: str
    """The same, from past the server's base path."""


class Envelope:
    def __init__(self, answer: Answer, place: Place | None, setup: PagingSetup) -> None:
        """`place` is that of the records."""
        self.answer, self.schemas, self.place = answer, answer.schemas, place
        self.outline, self.sample = outline(answer), answer.value(0)
        given = {"next": setup.next, "more": setup.more, "total": setup.total}
        self.slots = dict(self._slots(self.outline, ())) | {place_of(it): name for name, it in given.items() if it}
        for holder in (slot[:end] for slot in self.slots for end in range(1, len(slot))):
            if at(self.sample, holder) is None:  # the example leaves it out, but pages need it
                sampler = Sampler(self.schemas, "response", Random(0))
                self.sample = replaced(self.sample, holder, sampler.sample(self._schema(holder)))

    def has(self, *meanings: str) -> bool:
        return any(it in meanings for it in self.slots.values())

    def endings(self) -> list[str]:
        """The keys of `LAST_PAGES` that the schema allows, the usual one first."""
        leads = [place for place, meaning in self.slots.items() if meaning == "next"]
        return [name for name, it in LAST_PAGES.items() if leads and all(self._allows(place, it) for place in leads)]

    def filled(self, body: Any, facts: dict[str, Any], ending: str | None = None) -> Any:
        """A fact is a number, a flag or a `Lead`. None says that there is no such page."""
        for place, meaning in self.slots.items():
            if meaning not in facts or (len(place) > 1 and at(body, place[:-1]) is None):
                continue
            if (value := facts[meaning]) is None:
                asked = [LAST_PAGES[ending]] if meaning == "next" and ending in self.endings() else []
                # Where the schema has no way to say that there is no such page, an invented one would be worse.
                value = next((it for it in (*asked, *_NO_PAGE) if self._allows(place, it)), None)
            else:
                value = self._spelt(place, value) if isinstance(value, Lead) else value
                value = next((it for it in (value, str(value)) if self._allows(place, it)), at(body, place))
            body = replaced(body, place, value)
        return body

    def _schema(self, place: Place) -> Any:
        return schema_at(self.schemas, self.outline, place)

    def _allows(self, place: Place, value: Any) -> bool:
        holder = schema_at(self.schemas, self.answer.schema, place[:-1])
        if value is ABSENT:
            return place[-1] not in self.schemas.flat(holder).get("required", ())
        return self.schemas.fits(value, self.schemas.member(holder, place[-1]), "response")

    def _spelt(self, place: Place, lead: Lead) -> Any:
        """In the form that the document's own sample has: a token, a URL, or both."""
        schema, model = self._schema(place), at(self.sample, place)
        if members := self.schemas.members(schema):
            return {name: self._spelt((*place, name), lead) for name in members}
        if type(model) is str and model.startswith("/"):
            return lead.path
        is_link = plain(place[-1]).endswith(_LINKS) or "links" in map(plain, place) or "://" in str(model)
        is_link = is_link or self.schemas.keyword(schema, "format") in ("uri", "url", "uri-reference")
        return lead.url if is_link or lead.token is None else lead.token

    def _slots(self, schema: Any, place: Place) -> Iterator[tuple[Place, str]]:
        for name, member in self.schemas.members(schema).items():
            here, meaning, types = (*place, name), _MEANING_OF.get(plain(name)), self.schemas.types(member)
            is_flag = "boolean" in types or type(at(self.sample, here)) is bool
            if meaning == "last" and not is_flag:
                meaning = "final" if "links" in map(plain, place) else None
            elif meaning == "first" and is_flag:
                meaning = "is_first"
            elif plain(name) in ("cursor", "page") and self.schemas.members(member):
                meaning = None
            if here == self.place or "array" in types:
                continue
            if meaning and not (meaning in _NUMBERS and "object" in types):
                yield here, meaning
            elif len(here) < 3:
                yield from self._slots(member, here)
