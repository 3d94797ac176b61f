"""Reading any JSON member of a record so that it can be compared, and the tests that a client's query makes of it.

All are values: two that were made alike are equal, and so share an index.
"""

import re
from datetime import UTC, datetime
from typing import Any, Literal
lazy from email.utils import parsedate_to_datetime

from msgspec import Struct

from mockapi.core.time import EPOCH, MICROSECOND, SECOND
from mockapi.sandbox.records import Record

Rank = tuple[Any, ...]
"""Compares with any other: numbers and instants come first, then texts, then whatever has no order."""
UNRANKED: Rank = (3,)
MAX_RANKED_LENGTH = 200
_NAMING = ("id", "gid", "sid", "uuid", "name", "slug", "login", "key")


def text_of(value: Any) -> str:
    """A scalar as a query would spell it."""
    if type(value) is str:
        return value
    if type(value) is bool or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    return str(int(value) if type(value) is float and value.is_integer() else value)


def number_of(value: Any) -> float | None:
    if type(value) is str and re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", value):
        return float(value) if "." in value else int(value)
    return value if type(value) in (int, float, bool) else None


def instant_of(value: Any) -> int | None:
    """From ISO 8601, a mail header's date, or seconds or milliseconds since the epoch."""
    if (type(value) is not str or value[4:5] != "-") and (number := number_of(value)) is not None:
        return int(max(-1e15, min(number, 1e15)) * (1000 if number > 10**11 else SECOND))
    try:
        moment = parsedate_to_datetime(value) if value[3:4] == "," else datetime.fromisoformat(value.upper())
        return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - EPOCH) // MICROSECOND
    except ValueError, TypeError, LookupError, AttributeError, OverflowError:
        return None


class Field(Struct, frozen=True):
    place: tuple[str, ...]
    kind: Literal["text", "number", "time", "flag"] = "text"
    is_many: bool = False

    def values(self, record: Record) -> list[Any]:
        """Arrays on the way are flattened."""
        value = record.get(self.place[0])
        found: list[Any] = value if type(value) is list else [value]
        for name in self.place[1:]:
            members = [it.get(name) for it in found if type(it) is dict]
            found = [each for it in members for each in (it if type(it) is list else (it,))]
        return found

    def texts(self, record: Record) -> set[str]:
        """An object goes by its id or its name, and a flag that is not set is false."""
        texts: set[str] = set()
        for value in self.values(record):
            if type(value) is dict:
                texts.update(text_of(value[it]) for it in _NAMING if it in value)
            else:
                texts.add(text_of(bool(value) if self.kind == "flag" else value))
        return texts

    def rank(self, value: Any) -> Rank:
        if type(value) is str and self.kind == "text":
            return 2, value[:MAX_RANKED_LENGTH]
        number = instant_of(value) if self.kind == "time" else number_of(value)
        if number is not None:
            return 1, number
        return (2, value[:MAX_RANKED_LENGTH]) if type(value) is str else UNRANKED


class Among(Struct, frozen=True):
    field: Field
    texts: frozenset[str]
    wanted: bool = True

    def __call__(self, record: Record) -> bool:
        return self.texts.isdisjoint(self.field.texts(record)) is not self.wanted


class Between(Struct, frozen=True):
    """From `low` up to just before `high`."""

    field: Field
    low: Rank
    high: Rank

    def __call__(self, record: Record) -> bool:
        return True in [self.low <= self.field.rank(it) < self.high for it in self.field.values(record)]


class Containing(Struct, frozen=True):
    """In any letter case."""

    fields: tuple[Field, ...]
    text: str
    at_start: bool = False

    def __call__(self, record: Record) -> bool:
        texts = (it.casefold() for field in self.fields for it in field.values(record) if type(it) is str)
        return any(it.startswith(self.text) if self.at_start else self.text in it for it in texts)


class Present(Struct, frozen=True):
    field: Field
    wanted: bool

    def __call__(self, record: Record) -> bool:
        return any(it is not None and it is not False and it != "" for it in self.field.values(record)) is self.wanted


Test = Among | Between | Containing | Present
