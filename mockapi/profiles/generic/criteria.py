"""Turning the values of a list's parameters into tests and an order."""

import re
from collections.abc import Iterator
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.time import DAY, SECOND
from mockapi.core.wording import not_one_of, plain
from mockapi.profiles.generic.inputs import Input
from mockapi.profiles.generic.meanings import ORDERS, TEST_OF, Meaning, Meanings
from mockapi.profiles.generic.references import stem_of
from mockapi.profiles.generic.shapes import options
from mockapi.resources.fields import Among, Between, Containing, Field, Present, Rank, Test, instant_of, text_of
from mockapi.resources.selection import Column

MAX_TERMS = 50
_TERM = r"""([\w.\[\]/-]+)(?:\s*:?(>=|<=|!=|>|<)\s*|\s*(==?|:)\s*|\s+(eq|ne|gt|ge|lt|le)\s+)("[^"]*"|'[^']*'|[^\s;]+)"""
_JOINT = r"\s*(?:(?:and\b|&&|;)\s*)?"
_SIGNS = {">=": "gte", "<=": "lte", ">": "gt", "<": "lt", "!=": "ne"}
_UNITS = {"m": 60 * SECOND, "h": 3600 * SECOND, "d": DAY, "w": 7 * DAY}


class Criteria:
    """Of one call."""

    def __init__(self, meanings: Meanings, declared: dict[str, Input], now: int) -> None:
        self._meanings, self._declared, self._now = meanings, declared, now
        self._home = meanings.home
        self.tests: list[Test] = []
        self._columns: list[tuple[Field, bool | None]] = []
        self.descending = False
        self.is_timed = False
        """Whether the same query would pick other records at another time."""

    @property
    def order(self) -> list[Column]:
        return [(field, self.descending if down is None else down) for field, down in self._columns]

    def add(self, name: str, meaning: Meaning, value: Any) -> None:
        given = self._declared.get(name) or Input(name)
        if meaning.field:
            self._filter(name, meaning.field, meaning.use, value, given)
        elif meaning.use == "search":
            self.tests.append(Containing(self._searched(given), text_of(value).casefold()))
        elif meaning.use == "expression":
            for text in value if type(value) is list else [value]:
                self._expression(name, text_of(text))
        elif meaning.use == "sort":
            self._sort(name, value)
        elif meaning.use in ("ascending", "descending"):
            self.descending = (text_of(value) in ("true", "1")) == (meaning.use == "descending")
        if len(self.tests) + len(self._columns) > MAX_TERMS:
            raise _refusal(name, f"a list takes at most {MAX_TERMS} conditions and columns")

    def _filter(self, name: str, field: Field, test: str, value: Any, given: Input | None = None) -> None:
        values = value if type(value) is list else [value]
        is_on = text_of(value).lower() in ("true", "1")
        if any(type(it) in (dict, list) for it in values):
            raise _refusal(name, "the mock filters only by plain values")
        if test in ("exists", "missing"):
            self.tests.append(Present(field, is_on == (test == "exists")))
        elif test in ("include", "exclude", "only"):
            self.tests += [Present(field, test == "only")] if is_on != (test == "include") else []
        elif test in ("contains", "prefix"):
            self.tests.append(Containing((field,), text_of(values[0]).strip("%*").casefold(), test == "prefix"))
        elif test not in ("eq", "ne", "all") or (test == "eq" and field.kind == "time" and len(values) == 1):
            self._range(name, field, test, values[0])
        elif texts := self._texts(field, values, given):
            groups = [[it] for it in texts] if test == "all" else [texts]
            self.tests += [Among(field, frozenset(it), test != "ne") for it in groups]

    def _texts(self, field: Field, values: list[Any], given: Input | None) -> list[str]:
        """None at all for a value such as `all`, which the member itself cannot have."""
        schemas, schema = self._home.schemas, self._home.members.get(field.place[0])
        known = [text_of(it) for it in options(schemas, schemas.items(schema) or schema)]
        texts = [text_of(it) for it in values]
        is_free_text = field.kind == "text" and not (known or field.is_many) and plain(field.place[-1])[-2:] != "id"
        if given is None or not is_free_text or re.search("comma", given.description, re.IGNORECASE):
            texts = [part.strip() for it in texts for part in it.split(",")]
        offered = known or (given and options(schemas, given.schema))
        if offered and any(it.lower() in ("all", "any", "*") and it not in known for it in texts):
            return []
        if field.kind == "flag":
            return [text_of(it.lower() in ("true", "1", "yes")) for it in texts]
        return [
            next((it for it in known if it.lower() == text.lower()), text) if text not in known else text
            for text in texts
        ]

    def _range(self, name: str, field: Field, test: str, value: Any) -> None:
        """A day stands for all of its instants."""
        first = field.rank(value)
        past: Rank = (*first, 0)
        if field.kind == "time" and (ago := re.fullmatch(r"([0-9]{1,5})([mhdw])", str(value))):
            self.is_timed, first = True, (1, self._now - int(ago[1]) * _UNITS[ago[2]])
            past, test = first, "gte" if test == "eq" else test
        elif field.kind == "time" and instant_of(value) is None:
            raise _refusal(name, "must be a date or a time, such as 2030-01-31T09:00:00Z")
        elif field.kind == "time" and re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)) and test != "gt":
            past = 1, first[1] + DAY
        low = {"gt": past, "gte": first, "eq": first}.get(test, first[:1])
        high = {"lt": first, "lte": past, "eq": past}.get(test, (first[0] + 1,))
        for other in [it for it in self.tests if type(it) is Between and it.field == field]:
            self.tests.remove(other)
            low, high = max(low, other.low), min(high, other.high)
        self.tests.append(Between(field, low, max(low, high)))

    def _expression(self, name: str, text: str) -> None:
        """`status:open,done created:7d`, `price>=5 AND state="new"`, or OData's `price gt 5`."""
        if len(text) > 4000:
            raise _refusal(name, "a filter may be at most 4000 characters long")
        rest = re.sub(r",(?=[A-Za-z_][\w.]*[:=<>!])", " ", text.strip())
        while rest:
            if not (term := re.match(_TERM + _JOINT, rest, re.IGNORECASE)):
                raise _refusal(name, f"the mock reads terms such as status:open, joined by AND, and not {rest[:60]!r}")
            member, sign, _, word, value = term.groups()
            field = self._field(name, member.removeprefix("-"))
            test = "ne" if member[0] == "-" else TEST_OF[word.lower()] if word else _SIGNS.get(sign, "eq")
            is_quoted = value[0] in "\"'" and value[-1] == value[0]
            self._filter(name, field, test, value[1:-1] if is_quoted else value, Input(name) if is_quoted else None)
            rest = rest[term.end() :]

    def _sort(self, name: str, value: Any) -> None:
        holder, _, inner = name.rstrip("]").partition("[")
        if inner and plain(text_of(value)) in ORDERS and plain(inner) not in ("direction", "order", "dir"):
            value = f"{inner} {value}"
        for place, term in enumerate(_terms(value)):
            if (direction := ORDERS.get(term.lower())) is None:
                self._columns.append(self._column(holder, term))
            elif place and self._columns:  # as in `name,desc`
                self._columns[-1] = self._columns[-1][0], direction
            else:
                self.descending = direction

    def _column(self, name: str, term: str) -> tuple[Field, bool | None]:
        if term[0] in "-+":
            return self._field(name, term[1:]), term[0] == "-"
        spelt = re.fullmatch(r"(?i)(asc|desc)(?:\((.+)\)|[_:](.+))|(.+?)[\s:._-]*(asc|desc)(?:ending)?", term[:200])
        if spelt and not self._meanings.field(term):
            return self._field(name, spelt[2] or spelt[3] or spelt[4]), (spelt[1] or spelt[5]).lower() == "desc"
        return self._field(name, term), None

    def _field(self, name: str, member: str) -> Field:
        field = self._meanings.field(member[:200])
        if field is None and plain(member) not in ("created", "createdat"):
            raise _refusal(name, not_one_of(member, "a member of these records", self._home.members))
        return field or Field(("\0#created",))  # no record has it, which leaves the order of creation

    def _searched(self, given: Input) -> tuple[Field, ...]:
        """The members that the fixture names, or that the description does, or else those that hold words."""
        home, schemas = self._home, self._home.schemas
        named = self._meanings.model.setup.search.members or home.setup.search.members
        named = named or tuple(it for it in re.findall(r"`(\w+)`", given.description) if it in home.members)
        if named:
            return tuple(Field((*it.split("."),)) for it in named)
        home, holder = (home.attributes, ("attributes",)) if home.attributes else (home, ())
        return tuple(
            Field((*holder, name))
            for name, schema in home.members.items()
            if home.field((name,)).kind == "text" and name != home.id_member and stem_of(name) == plain(name)
            if not options(schemas, schema) and schemas.keyword(schema, "format") not in ("uri", "url", "uuid")
        )


def _terms(value: Any) -> Iterator[str]:
    for each in value if type(value) is list else [value]:
        if type(each) is dict:  # as in {field: name, direction: desc}
            words = sorted(map(text_of, each.values()), key=lambda it: it.lower() in ORDERS)
            yield from filter(None, [" ".join(words).strip()])
        else:
            yield from filter(None, map(str.strip, text_of(each).split(",", MAX_TERMS)))


def _refusal(name: str, problem: str) -> ApiError:
    errors = [{"field": name, "message": problem}]
    return ApiError("invalid_request", f"{name}: {problem}", field=name, errors=errors)
