"""Where records sit inside a body, and how to make a value fit the schema of the place that it is sent in."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.spec.samples import Sampler, examples_of
from mockapi.spec.schemas import Schemas

Place = tuple[str, ...]
"""The members that lead into a body."""

ONLY = "[]"
"""A last step, into an array that holds one record, or a batch of them."""

MAX_INNER_FORMS = 20
ID_NAMES = ("id", "gid", "sid", "uuid", "uid")
_RECORD_HOLDERS = ("data", "result", "item", "record", "resource", "payload", "response")
_LIST_HOLDERS = (
    *_RECORD_HOLDERS,
    "items",
    "results",
    "records",
    "value",
    "values",
    "content",
    "entries",
    "list",
    "rows",
)
_NOT_RECORDS = {"errors", "warnings", "messages", "links", "included", "sort"}


@lru_cache(maxsize=4096)
def singular(name: str) -> str:
    return name[:-3] + "y" if name.endswith("ies") else name.removesuffix("es" if name.endswith("sses") else "s")


def place_of(dotted: str) -> Place:
    return tuple(filter(None, dotted.split(".")))


def at(value: Any, place: Place) -> Any:
    for name in place:
        if name == ONLY:
            value = value[0] if type(value) is list and value else None
        else:
            value = value.get(name) if type(value) is dict else None
    return value


def replaced(value: Any, place: Place, new: Any) -> Any:
    """A copy with `new` at a place. `ABSENT` removes what is there."""
    if not place:
        return new
    value = dict(value) if type(value) is dict else {}
    value[place[0]] = replaced(value.get(place[0]), place[1:], new)
    if value[place[0]] is ABSENT:
        del value[place[0]]
    return value


def schema_at(schemas: Schemas, schema: Any, place: Place) -> Any:
    for name in place:
        schema = schemas.items(schema) if name == ONLY else schemas.member(schema, name)
    return schema


def outline(answer: Answer) -> Any:
    """An answer's schema or, where that says nothing of its members, the shape of its example."""
    if answer.schemas.members(answer.schema) or answer.schemas.items(answer.schema):
        return answer.schema
    if examples_of(answer.content) or answer.schemas.keyword(answer.schema, "example"):
        return _shape_of(answer.value(0))
    return answer.schema


def _shape_of(example: Any) -> dict[str, Any]:
    if type(example) is dict:
        return {"properties": {name: _shape_of(each) for name, each in example.items()}, "additionalProperties": True}
    return {"items": _shape_of(example[0]) if example else {}} if type(example) is list else {}


def find_record(schemas: Schemas, schema: Any, noun: str, depth: int = 0) -> Place:
    members = schemas.members(schema)
    if _is_list_of_objects(schemas, schema):
        return (ONLY,)
    if depth < 2 and not any(plain(name) in ID_NAMES for name in members):
        for name, member in members.items():
            is_named = plain(name) in (singular(noun), noun, noun + "s")
            is_holder = is_named or plain(name) in _RECORD_HOLDERS
            if (is_holder or (len(members) == 1 and not depth)) and "object" in schemas.types(member):
                return (name,) if is_named else (name, *find_record(schemas, member, noun, depth + 1))
            if is_holder and (is_named or len(members) == 1) and _is_list_of_objects(schemas, member):
                return name, ONLY
    return ()


def _is_list_of_objects(schemas: Schemas, schema: Any) -> bool:
    return schemas.types(schema) - {"null"} == {"array"} and bool(schemas.members(schemas.items(schema)))


def find_list(schemas: Schemas, schema: Any, noun: str, depth: int = 0) -> Place | None:
    if "array" in schemas.types(schema):
        return () if (schemas.types(schemas.items(schema)) or {"object"}) >= {"object"} else None
    members = {name: each for name, each in schemas.members(schema).items() if plain(name) not in _NOT_RECORDS - {noun}}
    for name, member in members.items() if depth < 2 else ():
        is_holder = plain(name) in (*_LIST_HOLDERS, noun, noun + "s", "embedded")
        if is_holder and (found := find_list(schemas, member, noun, depth + 1)) is not None:
            return (name, *found)
    lists = [
        name
        for name, each in members.items()
        if "array" in schemas.types(each) and find_list(schemas, each, noun) == ()
    ]
    return (lists[0],) if len(lists) == 1 and not any(plain(name) in (*ID_NAMES, "name") for name in members) else None


class Mould:
    """The schema of an object that is sent, with a sample to fill in whatever a value lacks."""

    def __init__(self, schemas: Schemas, schema: Any, sample: Any, inner: dict[int, Mould] | None = None) -> None:
        """`inner` holds the moulds of nested objects, by their schemas, and is shared with them."""
        self.schemas, self.schema = schemas, schema
        self.members = schemas.members(schema)
        self.is_open = not self.members or bool(schemas.keyword(schema, "additionalProperties"))
        self.validator = schemas.validator(schema, "response")
        self._sampler = Sampler(schemas, "response", Random(0))
        self._inner = {} if inner is None else inner
        sample = sample if type(sample) is dict else self._sampler.sample(schema)
        self.sample: dict[str, Any] = sample if type(sample) is dict else {}

    def cast(self, value: dict[str, Any]) -> dict[str, Any]:
        """As much of the value as the schema declares."""
        return self.mend(value if self.is_open else {name: value[name] for name in self.members if name in value})

    def mend(self, value: dict[str, Any]) -> dict[str, Any]:
        """The value, with each member that is missing or does not fit taken from the sample."""
        if self.validator.is_valid(value):
            return value
        inside = {name: self._mended_inside(each, self.members.get(name)) for name, each in value.items()}
        tries = [self._mended(inside, schema, sample) for schema, sample in self._forms]
        fitting = [each for each in tries if self.validator.is_valid(each)]
        best = max(fitting, key=lambda it: sum(it.get(k, ABSENT) == v for k, v in inside.items()), default=self.sample)
        # A member that a client has cleared stays cleared, wherever the author meant it to be nullable.
        cleared = [name for name, each in value.items() if each is None]
        return best | {name: None for name in cleared if self.schemas.flat(self.members.get(name)).get("x-nullable")}

    def _mended(self, value: dict[str, Any], schema: Any, sample: dict[str, Any]) -> dict[str, Any]:
        value = dict(value)
        for name in list(self._at_fault(value, schema)):
            if name in sample:
                value[name] = sample[name]
            else:
                value.pop(name, None)
        return value

    def _mended_inside(self, value: Any, schema: Any) -> Any:
        """An object or a list of them keeps whatever does fit, as when it lacks only what the server adds."""
        schemas = self.schemas
        if type(value) is dict and schemas.members(schema) and not schemas.fits(value, schema, "response"):
            if id(schema) not in self._inner:
                self._inner[id(schema)] = Mould(schemas, schema, None, self._inner)
            return self._inner[id(schema)].mend(value)
        return [self._mended_inside(each, schemas.items(schema)) for each in value] if type(value) is list else value

    def _at_fault(self, value: dict[str, Any], schema: Any) -> Iterator[str]:
        for error in self.schemas.validator(schema, "response").iter_errors(value):
            details = error.kind.as_dict() if not error.instance_path else {"property": str(error.instance_path[0])}
            yield from [details["property"]] if "property" in details else details.get("unexpected", ())

    @cached_property
    def _forms(self) -> list[tuple[Any, dict[str, Any]]]:
        """The schema, its alternatives and theirs, with a sample of each."""
        wholes = [whole for _, whole in self.schemas.branches(self.schema)]
        wholes += [each for whole in wholes for _, each in self.schemas.branches(whole)][:MAX_INNER_FORMS]
        samples = [(whole, self._sampler.sample(whole)) for whole in wholes]
        return [(self.schema, self.sample), *(pair for pair in samples if type(pair[1]) is dict)]


class View:
    """How one answer shows a record, or a list of them."""

    def __init__(self, answer: Answer, place: Place, *, many: bool = False) -> None:
        self.answer, self.place = answer, place
        schemas, self.envelope = answer.schemas, answer.value(0)
        schema, sample = schema_at(schemas, answer.schema, place), at(self.envelope, place)
        self.examples = [each for each in sample if type(each) is dict] if many and type(sample) is list else []
        if many:
            schema, sample = schemas.items(schema), next(iter(self.examples), None)
        self.mould = Mould(schemas, schema, sample)

    def wrap(self, records: list[dict[str, Any]]) -> Any:
        """Only a batch has more than one, and only an array can show them all."""
        if self.place[-1:] == (ONLY,):
            return replaced(self.envelope, self.place[:-1], [self.mould.cast(each) for each in records])
        return replaced(self.envelope, self.place, self.mould.cast(records[0]))
