"""What the name of a list's parameter says that it does."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from mockapi.core.wording import plain
from mockapi.fixture.collections import CollectionSetup
from mockapi.profiles.generic.inputs import Input, short_name
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.newness import ENDED, is_state
from mockapi.profiles.generic.shapes import options, singular
from mockapi.profiles.generic.times import TIME_WORDS, essence_of
from mockapi.resources.fields import Field
from mockapi.spec.moments import words_of

_USES = {
    "search": "q query search searchterm searchtext searchquery term text keyword keywords searchstring filtersearch"
    " contains",
    "sort": "sort sorts sortby sortfield sortkey sorton order orderby ordering sortorder orderdirection sortdirection"
    " sortdir direction dir sortproperty sortcolumn",
    "descending": "desc descending reverse sortdesc sortdescending",
    "ascending": "asc ascending sortasc sortascending",
    "fields": "fields optfields select fieldmask readmask",
    "expand": "expand include embed includes expansions optexpand populate",
    "expression": "filter filters where",
}
_USE_OF = {name: use for use, names in _USES.items() for name in names.split()}
_ENDINGS = {
    "gte": "gte ge since from min start",
    "gt": "gt after",
    "lte": "lte le until to max end",
    "lt": "lt before",
    "ne": "ne neq not nin notin",
    "eq": "eq in any is equals",
    "all": "all",
    "contains": "contains icontains like ilike",
    "prefix": "prefix startswith",
    "exists": "exists",
    "missing": "isnull null",
}
TEST_OF = {word: test for test, words in _ENDINGS.items() for word in words.split()}
TEST_OF |= {"greaterthan": "gt", "lessthan": "lt"}
_BEGINNINGS = {"min": "gte", "max": "lte", "minimum": "gte", "maximum": "lte", "not": "ne", "exclude": "ne"}
_BEGINNINGS |= {it: TEST_OF[it] for it in ("from", "to", "start", "end", "since", "until", "before", "after")}
_BEGINNINGS |= {"in": "eq", "has": "exists", "only": "only", "include": "include", "show": "include", "with": "include"}
_SIGNS = {"<": " lte", ">": " gte", "<=": " lte", ">=": " gte", "!": " ne"}
_INCLUSIVE = re.compile(r"\b(on|at) or (after|before)|\binclusive|or equal", re.IGNORECASE)
ORDERS = {"asc": False, "ascending": False, "oldest": False, "desc": True, "descending": True, "newest": True}


class Meaning(Struct, frozen=True):
    use: str
    """A key of `_USES`, or a test of `field`, or "nothing"."""
    field: Field | None = None

    def __str__(self) -> str:
        return f"{'.'.join(self.field.place).lstrip('\0')} {self.use}" if self.field else self.use


class Meanings:
    def __init__(self, model: Model, declared: dict[str, Input]) -> None:
        self.model, self.home, self._declared = model, model.home, declared
        self._setups: list[CollectionSetup] = [model.setup, model.home.setup]
        self.of = lru_cache(maxsize=512)(self._meaning)
        """None for a name that is not understood."""

    def field(self, name: str) -> Field | None:
        """The member that a name stands for, as `project` and `projectIds` do for `project_id`."""
        steps = [it for it in re.split(r"[.\[\]/]|__", name) if it]
        if member := self._member(words_of(name)):
            return self.home.field(member)
        first, *rest = steps if len(steps) > 1 else words_of(name) or [""]
        outer = self._member(words_of(first)) if rest else None
        tries = [rest] if len(steps) > 1 else [["_".join(rest)], [name]]  # `actor_type` may be the actor's `type`
        inner = next(filter(None, (self._inner(outer, it, len(steps) > 1) for it in tries)), None) if outer else None
        return self.home.field(inner) if inner else None

    def _meaning(self, name: str) -> Meaning | None:
        for setup in self._setups:
            if given := setup.filters.get(name):
                return Meaning(given.test, self.home.field((*given.member.split("."),))) if given.member else NOTHING
            named = {setup.search.param: "search", setup.sort: "sort", setup.sparse: "fields", setup.expand: "expand"}
            if name in named:
                return Meaning(named[name])
        given_input = self._declared.get(name) or Input(name)
        values = {plain(str(it)) for it in options(self.model.schemas, given_input.schema)}
        use, head = _USE_OF.get(short_name(name)), _USE_OF.get(plain(name.partition("[")[0]))
        if use and ((use == "sort" and (values & ORDERS.keys())) or not self.home.by_plain_name.get(plain(name))):
            return Meaning(use)
        if "[" in name and head in ("sort", "fields"):
            return Meaning(head)
        inner = re.sub(r"^(filters?|where|query|params|options)(?=[\[._A-Z])[\[._]?", "", name)
        return self._test(name, given_input) or (self._test(inner, given_input) if inner != name else None)

    def _test(self, name: str, given: Input) -> Meaning | None:
        name = re.sub(r"(<=?|>=?|!)$", lambda it: _SIGNS[it[0]], name)
        for stem, test in self._readings(name):
            field = self.field(stem) if stem else None
            if test in ("gt", "gte", "lt", "lte"):
                field = self.field(f"{stem}_at") if field and field.kind == "flag" else field or self._time(stem, given)
                test += "e" if len(test) == 2 and _INCLUSIVE.search(given.description) else ""
            elif test in ("include", "only") or (test == "ne" and self._is_flag(given)):
                if found := self._switch(stem, field, test):
                    return found
                continue
            elif field and test == "eq" and field.kind == "time" and essence_of(stem) in ("start", "end"):
                test = TEST_OF[essence_of(stem)]
            elif field and test == "eq" and self._is_flag(given) and field.kind != "flag":
                test = "exists"
            if field:
                return Meaning(test, field)
        return None

    def _readings(self, name: str) -> Iterator[tuple[str, str]]:
        """Each way to split a name into a member and a test."""
        yield name, "eq"
        words = list(re.finditer(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", name))
        for size in (2, 1):
            if len(words) >= size and (test := TEST_OF.get(plain(name[words[-size].start() :]))):
                yield name[: words[-size].start()], test
        if len(words) > 1 and (test := _BEGINNINGS.get(words[0][0].lower())):
            yield name[words[0].end() :], test

    def _switch(self, stem: str, field: Field | None, test: str) -> Meaning | None:
        """`include_archived`, `exclude_deleted` and `only_active`."""
        is_mark = field and (field.kind == "flag" or test != "include" or field.kind == "time")
        if is_mark and (test != "include" or plain(stem) in ENDED):
            return Meaning({"ne": "exclude"}.get(test, test), field)
        return None

    def _is_flag(self, given: Input) -> bool:
        return self.model.schemas.types(given.schema) - {"null"} == {"boolean"}

    def _time(self, stem: str, given: Input) -> Field | None:
        """The time that a bare `since` or `start_date` speaks of."""
        home = self.home
        if not TIME_WORDS.issuperset(words_of(stem)):
            return None
        times = [it for it in home.members if home.field((it,)).kind == "time"]
        own = [it for it in times if not essence_of(it).removesuffix("s").removeprefix("date")]
        created, updated = home.stamps
        is_update = re.search("updat|modif|chang", given.description, re.IGNORECASE)
        choices = (*(updated if is_update else ()), *own, *created, *times[:1])
        return home.field(choices[:1]) if choices else None

    def _member(self, words: list[str]) -> tuple[str, ...] | None:
        home, name = self.home, "".join(words)
        if not name:
            return None
        one = singular(name)
        bare = "".join(words[:-1]) if words[-1:] in (["id"], ["ids"], ["sid"], ["gid"]) else ""
        names = (name, one, name + "s", one + "id", one + "ids", one + "sid", "is" + name, name.removeprefix("is"))
        for each in (*names, bare, bare and bare + "s"):
            if each and (member := home.stored_as(each)):
                return (member,)
        if one in ("id", singular(home.noun) + "id") and home.id_member:
            return (home.id_member,)
        akin = [it for it in home.members if (is_state(it) and one in ("status", "state"))]
        timed = [it for it in home.members if essence_of(it) == essence_of("_".join(words)) != ""]
        akin += [it for it in timed if home.field((it,)).kind == "time"]
        holders = (it for it in ("attributes", "properties", "fields") if it in home.members)
        return (akin[0],) if akin else next(filter(None, (self._inner((it,), [name]) for it in holders)), None)

    def _inner(self, place: tuple[str, ...], steps: list[str], maps: bool = False) -> tuple[str, ...] | None:
        """With `maps`, any name will do inside a map, such as `metadata`."""
        schemas, schema, sample = self.home.schemas, self.home.members.get(place[0]), self.home.sample.get(place[0])
        for step in steps:
            schema = schemas.items(schema) or schema
            names = {plain(it): it for it in schemas.members(schema) or (sample if type(sample) is dict else ())}
            is_map = (
                maps
                and "object" in schemas.types(schema)
                and not schemas.members(schema)
                and plain(step) not in TEST_OF
            )
            if not is_map and plain(step) not in names:
                return None
            place = (*place, names.get(plain(step), step))
            schema, sample = schemas.member(schema, place[-1]), sample.get(place[-1]) if type(sample) is dict else None
        return place


NOTHING = Meaning("nothing")
