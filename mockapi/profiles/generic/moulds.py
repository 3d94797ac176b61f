"""Making a record fit the schema of the place that it is sent in, without changing what a client wrote."""

from collections.abc import Container
from functools import cached_property
from random import Random
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.profiles.generic.shapes import (
    ID_NAMES,
    ONLY,
    Place,
    at,
    has_example,
    options,
    outline,
    replaced,
    schema_at,
)
from mockapi.resources.fields import number_of, text_of
from mockapi.sandbox.records import Record
from mockapi.spec.samples import Sampler
from mockapi.spec.schemas import Schemas

HIDDEN = "\0"
"""Begins the name of a member that is stored for the mock's own use, and never shown."""
MAX_INNER_FORMS = 20
_SCALARS = {"string", "integer", "number", "boolean"}


def bare(row: Record) -> Record:
    return {name: value for name, value in row.items() if name[:1] != HIDDEN}


class Mould:
    """The schema of an object that is sent, with a sample for what a value lacks."""

    def __init__(self, schemas: Schemas, schema: Any, sample: Any, inner: dict[int, Mould] | None = None) -> None:
        """`inner` holds the moulds of nested objects, by their schemas, and is shared with them."""
        self.schemas, self.schema = schemas, schema
        self.members = schemas.members(schema)
        self.is_open = not self.members or bool(schemas.keyword(schema, "additionalProperties"))
        self.is_sealed = schemas.keyword(schema, "additionalProperties") is False
        self.required: list[str] = schemas.flat(schema).get("required", [])
        self.is_strict = bool(self.members or self.required)
        self._shown = [name for name, it in self.members.items() if not schemas.keyword(it, "writeOnly")]
        self._shown += [name for name in self.required if name not in self.members]
        self._sampler = Sampler(schemas, "response", Random(0))
        self._inner = {} if inner is None else inner
        sample = sample if type(sample) is dict else self._sampler.sample(schema)
        self.sample: Record = sample if type(sample) is dict else {}

    @cached_property
    def validator(self) -> Any:
        return self.schemas.validator(self.schema, "response")

    def part_of(self, row: Record) -> Record:
        """As much of a record as the schema declares."""
        return bare(row) if self.is_open else {name: row[name] for name in self._shown if name in row}

    def complete(self, value: Record, kept: Container[str]) -> Record:
        """The value with what it lacks. A member that does not fit gives way to the sample's, unless it is `kept`."""
        if not self.is_strict or self.validator.is_valid(value):
            return value
        value = {
            name: new
            for name, each in value.items()
            if (new := self._conformed(each, name) if name in kept else each) is not ABSENT
        }
        if self.validator.is_valid(value):
            return value
        tries = [(self._filled(value, schema, sample, kept), schema) for schema, sample in self._forms]

        def merit(pair: tuple[Record, Any]) -> tuple[bool, int, int]:
            unchanged = sum(pair[0].get(name, ABSENT) == each for name, each in value.items())
            return self.validator.is_valid(pair[0]), -len(self.faults(*pair)), unchanged

        return max(tries, key=merit)[0]

    def faults(self, value: Record, schema: Any) -> dict[str, str]:
        """What is wrong with each member that is missing or does not fit."""
        found: dict[str, str] = {}
        for error in self.schemas.validator(schema, "response").iter_errors(value):
            details = error.kind.as_dict() if not error.instance_path else {"property": str(error.instance_path[0])}
            names = [details["property"]] if "property" in details else details.get("unexpected", ())
            found |= dict.fromkeys(names, error.message)
        return found

    def inner(self, schema: Any) -> Mould:
        if id(schema) not in self._inner:
            self._inner[id(schema)] = Mould(self.schemas, schema, None, self._inner)
        return self._inner[id(schema)]

    def _filled(self, value: Record, schema: Any, sample: Record, kept: Container[str]) -> Record:
        filled, declared = dict(value), self.schemas.members(schema)
        for name in self.faults(value, schema):
            if name in value and name in kept and name in declared:
                continue
            if name in sample:
                filled[name] = sample[name]
            else:
                filled.pop(name, None)
        return filled

    def _conformed(self, value: Any, name: str) -> Any:
        schema = self.schemas.member(self.schema, name)
        if value is None and not self.schemas.fits(None, schema, "response"):
            return None if name in self.required or self.schemas.flat(schema).get("x-nullable") else ABSENT
        return self._in_form(value, schema)

    def _in_form(self, value: Any, schema: Any) -> Any:
        """The same value, in the form that an answer gives it: an id as an object, or a number as a text.

        `ABSENT` where the answer's member is another kind of thing altogether, and so is the server's to set.
        """
        schemas = self.schemas
        if schemas.fits(value, schema, "response"):
            return value
        types, members = schemas.types(schema), schemas.members(schema)
        if type(value) is list:
            items = [self._in_form(each, schemas.items(schema)) for each in value] if "array" in types else [ABSENT]
            return ABSENT if ABSENT in items else items
        if type(value) is dict and members:
            return self.inner(schema).complete(value, value)
        if type(value) is dict:
            entries = {name: self._in_form(it, schemas.member(schema, name)) for name, it in value.items()}
            return ABSENT if "object" not in types or ABSENT in entries.values() else entries
        cased = [it for it in options(schemas, schema) if type(it) is str and it.lower() == str(value).lower()]
        for other in (*cased, text_of(value), number_of(value), [value]) if value is not None else ():
            if other is not None and schemas.fits(other, schema, "response"):
                return other
        if not types or not types.isdisjoint(_SCALARS):
            return value
        naming = (it for wanted in (*ID_NAMES, "name") for it in members if plain(it) == wanted)
        return self._in_form({name: value}, schema) if (name := next(naming, None)) else ABSENT

    @cached_property
    def _forms(self) -> list[tuple[Any, Record]]:
        """The schema's alternatives and theirs, or else the schema itself, with a sample of each."""
        wholes = [whole for _, whole in self.schemas.branches(self.schema)]
        wholes += [each for whole in wholes for _, each in self.schemas.branches(whole)][:MAX_INNER_FORMS]
        samples = [(whole, self._sampler.sample(whole)) for whole in wholes]
        return [pair for pair in samples if type(pair[1]) is dict] or [(self.schema, self.sample)]


class View:
    """How one answer shows a record, or a list of them."""

    def __init__(self, answer: Answer, place: Place, *, many: bool = False) -> None:
        self.answer, self.place, self.many = answer, place, many
        self.schema = self._inside(answer.schema)

    @cached_property
    def names(self) -> set[str]:
        """Of the record's members. They cost no sample."""
        return set(self.answer.schemas.members(self._inside(outline(self.answer))))

    @cached_property
    def is_authored(self) -> bool:
        return has_example(self.answer, self.place)

    @cached_property
    def envelope(self) -> Any:
        return self.answer.value(0)

    @cached_property
    def examples(self) -> list[Record]:
        rows = at(self.envelope, self.place)
        return [each for each in rows if type(each) is dict] if self.many and type(rows) is list else []

    @cached_property
    def mould(self) -> Mould:
        sample = next(iter(self.examples), None) if self.many else at(self.envelope, self.place)
        return Mould(self.answer.schemas, self.schema, sample)

    def wrap(self, records: list[Record]) -> Any:
        """Only a batch has more than one, and only an array can show them all."""
        if self.place[-1:] == (ONLY,):
            return replaced(self.envelope, self.place[:-1], records)
        return replaced(self.envelope, self.place, records[0])

    def _inside(self, schema: Any) -> Any:
        return schema_at(self.answer.schemas, schema, (*self.place, ONLY) if self.many else self.place)
