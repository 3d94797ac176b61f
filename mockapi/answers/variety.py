"""Many believable records of one schema, at a few microseconds each."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from random import Random
from typing import Any
from zlib import crc32

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.core.time import DAY, SECOND
from mockapi.spec.moments import LIFE, NOW, is_moment, moment, role_of, words_of, written_like
from mockapi.spec.samples import Sampler
from mockapi.spec.scalars import numbers
from mockapi.spec.schemas import Schemas
from mockapi.spec.texts import maker

POOL = 32
"""How many values there are of what is costly to draw: a nested object, or a text with a pattern."""
MAX_FORMS = 8
MAX_DEPTH = 3

_OVER = "archived deleted completed done closed resolved cancelled canceled revoked failed finished expired suspended"


class _Turn(Struct):
    """The record that is being drawn."""

    random: Random
    number: int
    created: int
    now: int


Draw = Callable[[_Turn], Any]


class Variety:
    """Each record fits the schema. Its nested values are shared with others, so copy one before changing it."""

    def __init__(
        self, schemas: Schemas, schema: Any, seed: str = "", model: Any = None, noun: str = "", depth: int = 0
    ) -> None:
        """`model` is a sample whose members, and spellings of ids and times, the records follow."""
        self._schemas, self._schema, self._model, self._noun, self._depth = schemas, schema, model, noun, depth
        self._seed = crc32(seed.encode(errors="replace"))
        self._random = Random()

    def many(self, count: int, now: int) -> Iterator[dict[str, Any]]:
        """Oldest first, over the months before `now`."""
        gap = max(SECOND, min(LIFE // (count + 1), 3 * DAY))
        for number in range(count):
            turn = self._turn(number, now - (count - number) * gap, now)
            turn.created -= int(turn.random.random() * (gap - SECOND))
            yield self._forms[number % len(self._forms)].drawn(turn)

    def record(self, number: int, now: int) -> dict[str, Any]:
        turn = self._turn(number, now, now)
        turn.created -= DAY + int(turn.random.random() * LIFE)
        return self._forms[number % len(self._forms)].drawn(turn)

    def _turn(self, number: int, created: int, now: int) -> _Turn:
        self._random.seed(self._seed << 32 | number)
        return _Turn(self._random, number, created, now)

    @cached_property
    def _forms(self) -> list[_Form]:
        """One for each kind of record that the schema allows."""
        schemas, schema = self._schemas, self._schema
        sampler = Sampler(schemas, "response", Random(self._seed), ok=True)
        model = self._model if type(self._model) is dict else sampler.sample(schema, self._noun)
        model = model if type(model) is dict else {}
        kinds = [(it, each) for each, it in samples_by_kind(sampler, schema) if type(it) is dict]
        own = [it for it in kinds if self._is_alike(model, it[1], it[0])][:1]
        kinds = [(model, own[0][1] if own else schema), *(it for it in kinds if not own or it is not own[0])]
        return [_Form(self, each, it) for it, each in kinds]

    def _is_alike(self, model: dict[str, Any], schema: Any, sample: dict[str, Any]) -> bool:
        tag = self._schemas.discriminator(self._schema).get("propertyName", "")
        return model.get(tag) == sample.get(tag) and self._schemas.fits(model, schema, "response")


def samples_by_kind(
    sampler: Sampler, schema: Any, most: int = MAX_FORMS, *, all_children: bool = False
) -> Iterator[tuple[Any, Any]]:
    """Each alternative of a schema, or child of a parent, with a sample of it that fits the whole."""
    schemas = sampler.schemas
    kinds = [(whole, branch, "") for branch, whole in schemas.branches(schema)]
    children = schemas.children(schema) if all_children else schemas.usual_children(schema)
    for kind, branch, tag in (kinds or [(it, it, tag) for tag, it in children])[:most]:
        value = sampler.tagged(sampler.sample(kind), schema, branch)
        value = value | {schemas.discriminator(schema)["propertyName"]: tag} if tag and type(value) is dict else value
        value = value if schemas.fits(value, schema, "response") else sampler.set_apart(value, branch, schema)
        if schemas.fits(value, schema, "response"):
            yield kind, value


class _Form:
    """A model, and a way to draw each of its members anew."""

    def __init__(self, variety: Variety, schema: Any, model: dict[str, Any]) -> None:
        self.variety, self.schemas, self.schema, self.model = variety, variety._schemas, schema, model
        self.validator = self.schemas.validator(variety._schema, "response")
        self.first = variety._seed % 97
        tag = self.schemas.discriminator(variety._schema).get("propertyName")
        draws = {name: next(filter(self._suits(name), self._ways(name, it)), None) for name, it in model.items()}
        self.draws = [(name, draw) for name, draw in draws.items() if draw and name != tag]
        self.ends = [(name, words_of(name)[0][:6]) for name in model if role_of(name) == "ended"]
        self.ends = [(name, stem) for name, stem in self.ends if stem in _OVER and not stem.startswith("end")]
        self.states = [name for name in model if words_of(name)[-1:] in (["status"], ["state"])]
        self.flags = {
            words[-1][:6]: name for name, it in model.items() if type(it) is bool and (words := words_of(name))
        }

    def drawn(self, turn: _Turn) -> dict[str, Any]:
        record = self.model | {name: draw(turn) for name, draw in self.draws}
        for name, stem in self.ends:
            if name in self._unset and not self._is_over(record, stem):
                record[name] = self._unset[name]
                if record[name] is ABSENT:
                    del record[name]
        if self.validator.is_valid(record) or not self._is_sound:
            return record
        at_fault = {
            it.path[0] for it in self.schemas.explainer(self.variety._schema, "response").faults(record) if it.path
        }
        record |= {name: it for name, it in self.model.items() if name in at_fault}
        return record if self.validator.is_valid(record) else dict(self.model)

    def _is_over(self, record: dict[str, Any], stem: str) -> bool:
        """Whether a record's other members say that what `closed_at` or the like dates has happened."""
        if stem in self.flags:
            return bool(record[self.flags[stem]])
        said = " ".join([str(record[it]).lower() for it in self.states])
        is_finish = stem in ("comple", "finish", "resolv", "closed")
        return stem in said or (is_finish and (not said or bool(re.search("done|succe|complete", said))))

    @cached_property
    def _is_sound(self) -> bool:
        return self.validator.is_valid(self.model)

    @cached_property
    def _unset(self) -> dict[str, Any]:
        """How each member that dates an ending says that there has been none."""
        unset: dict[str, Any] = {}
        for name, _ in self.ends:
            if self._allows(name, None):
                unset[name] = None
            elif name not in self.schemas.flat(self.schema).get("required", ()):
                unset[name] = ABSENT
        return unset

    def _allows(self, name: str, value: Any) -> bool:
        if self._is_sound:
            return self.validator.is_valid(self.model | {name: value})
        return self.schemas.fits(value, self.schemas.member(self.schema, name), "response")

    def _suits(self, name: str) -> Callable[[Draw], bool]:
        return lambda draw: all(self._allows(name, draw(_Turn(Random(it), it, NOW - LIFE, NOW))) for it in range(4))

    def _ways(self, name: str, model: Any) -> Iterator[Draw]:
        """Ways to draw a member, the best first."""
        schemas, schema = self.schemas, self.schemas.member(self.schema, name)
        flat, last = schemas.flat(schema), (words_of(name) or [""])[-1]
        if "const" in flat or model is None:
            return
        if enum := schemas.keyword(schema, "enum"):
            yield _among([it for it in enum[:100] if it is not None and self._allows(name, it)] or [model], name)
        elif type(model) is bool:
            rare = last in _OVER.split()
            yield _among(
                [model] if last in ("ok", "success") else [False, last != "deleted", *[False] * 3 * rare], name
            )
        elif is_moment(model) and (role := role_of(name, is_time=type(model) is str)):
            yield lambda it: written_like(model, moment(role, it.random, it.created, it.now))
        elif type(model) is int and name.lower() == "id":
            yield lambda it: model + it.number
        elif type(model) in (int, float):
            number = numbers(flat, name, whole=type(model) is int, like=model if _has_example(flat) else 0)
            yield lambda it: number(it.random)
        elif type(model) is str:
            yield from self._texts(name, model, schema, last)
        elif self.variety._depth < MAX_DEPTH:
            yield from self._nested(name, model, schema)

    def _texts(self, name: str, model: str, schema: Any, last: str) -> Iterator[Draw]:
        form = self.schemas.keyword(schema, "format") or ""
        if last in ("id", "gid", "sid", "uuid") and re.fullmatch(r"[0-9a-fA-F-]{36}", model):
            form = "uuid"
        elif last in ("id", "gid", "sid") and (tail := re.search(r"[0-9]{2,}$|[0-9A-Za-z]{8}$", model)):
            if tail[0].isdecimal() and len(tail[0]) < 30:
                yield lambda it: f"{model[: tail.start()]}{int(tail[0]) + it.number:0{len(tail[0])}}"
            start, size, base = model[: tail.start()], min(len(tail[0]), 15), 10 if tail[0].isdecimal() else 16
            spelling = "d" if base == 10 else "X" if tail[0].isupper() else "x"
            start += tail[0][size:]
            yield lambda it: start + format(it.random.randrange(base ** (size - 1), base**size), spelling)
        kind = next((self.model[it] for it in ("object", "resource_type") if it in self.model), self.variety._noun)
        is_person = not kind and any(words_of(it)[-1:] == ["email"] for it in self.model)
        make = maker(name, form, "user" if is_person else str(kind))
        is_link = "://" in model and not model.startswith("https://example.com/")
        if is_link or last in ("status", "state", "type", "version", "currency"):
            return
        if make:
            yield lambda it: make(it.random, self.first + it.number)
        flat = self.schemas.flat(schema)
        if make or "pattern" in flat or (schema and not _has_example(flat) and last not in ("object", "kind")):
            yield _pooled(lambda slot, _: self._sampler(name, slot).sample(schema, name))

    def _nested(self, name: str, model: Any, schema: Any) -> Iterator[Draw]:
        is_list, outer = type(model) is list, self.variety
        one, schema = (model[0] if model else None, self.schemas.items(schema)) if is_list else (model, schema)
        if type(one) is dict:
            inner = Variety(self.schemas, schema, f"{outer._seed} {name}", one, name, outer._depth + 1)
            if is_list:
                yield _pooled(lambda slot, now: [inner.record(3 * slot + it, now) for it in range(1 + slot % 3)])
            yield _pooled(lambda slot, now: [inner.record(slot, now)] if is_list else inner.record(slot, now))
        elif one is not None and schema:
            whole = self.schemas.member(self.schema, name)
            yield _pooled(lambda slot, _: self._sampler(name, slot).sample(whole, name))

    def _sampler(self, name: str, slot: int) -> Sampler:
        return Sampler(self.schemas, "response", Random(f"{self.variety._seed} {name} {slot}"), examples=False)


def _has_example(flat: dict[str, Any]) -> bool:
    return not flat.keys().isdisjoint(("example", "examples", "default")) or not flat


def _among(values: list[Any], name: str) -> Draw:
    """Each value comes once in the first records, so that even a short list has them all."""
    size, shift = len(values), len(name)
    return lambda it: values[(it.number + shift) % size if it.number < size else int(it.random.random() * size)]


def _pooled(make: Callable[[int, int], Any]) -> Draw:
    made = lru_cache(maxsize=2 * POOL)(make)
    return lambda it: made(it.number if it.number < POOL else int(it.random.random() * POOL), it.now - it.now % DAY)
