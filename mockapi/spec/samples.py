"""Values that fit a schema: the document's own examples where they do, and otherwise seeded ones."""

import math
from collections.abc import Iterator
from decimal import Decimal
from random import Random
from typing import Any

from mockapi.spec.keywords import TYPES, Direction, Schema, tags_of
from mockapi.spec.patterns import MAX_LENGTH, matching
from mockapi.spec.schemas import Schemas, own_types
from mockapi.spec.swagger import objects
from mockapi.spec.texts import believable, words_of

ATTEMPTS = 12
FULL_DEPTH = 6
"""Deeper than this, a sample has only what is required."""
FULL_SIZE = 1500
"""So it has after this many values."""
MAX_DEPTH = 30
MAX_SIZE = 20_000


def examples_of(holder: dict[str, Any]) -> dict[str, Any]:
    """The examples of a media type, a parameter or a header, by name. A lone `example` is named ""."""
    named = {name: each["value"] for name, each in objects(holder.get("examples")).items() if "value" in each}
    return ({"": holder["example"]} if holder.get("example") is not None else {}) | named


class Sampler:
    """What it returns may be part of the document, so copy a value before changing it."""

    def __init__(
        self, schemas: Schemas, direction: Direction, random: Random, *, examples: bool = True, ok: bool | None = None
    ) -> None:
        """`ok` is whether the value answers a call that succeeded, so that it does not say the opposite."""
        self.schemas, self.random, self.use_examples, self.ok = schemas, random, examples, ok
        self.direction: Direction = direction
        self._open: list[Any] = []
        self._size = 0
        self._lean = self._trusting = False

    def described(self, holder: dict[str, Any], name: str = "") -> Any:
        """A value for a media type, a parameter or a header."""
        schema = holder.get("schema")
        for example in examples_of(holder).values() if self.use_examples else ():
            if self._will_do(example, schema):
                return self.schemas.travelling(example, schema, self.direction)
        return self.sample(schema, name)

    def sample(self, schema: Any, name: str = "") -> Any:
        """A schema that nothing we try can satisfy gets the last try."""
        for attempt in range(ATTEMPTS):
            self._size, self._lean = 0, attempt >= ATTEMPTS // 3 and attempt % 2 == 1
            self._trusting = attempt == 0  # only the whole is checked, which spares a validator for each alternative
            value = self._value(schema, name)
            if self.schemas.fits(value, schema, self.direction) or self._size > MAX_SIZE:
                break
        return value

    def _value(self, schema: Any, name: str) -> Any:
        flat = self.schemas.flat(schema)
        self._size += 1
        if len(self._open) > MAX_DEPTH or self._size > MAX_SIZE:
            return None
        for example in self._examples(schema, flat):
            if example is not None and self._will_do(example, schema):
                return self.schemas.travelling(example, schema, self.direction)
        if "null" in own_types(flat) and self._is_open(schema):
            return None
        self._open.append(self._identity(schema))
        try:
            if "oneOf" in flat or "anyOf" in flat:
                return self._alternative(schema, name)
            for _ in range(ATTEMPTS if "not" in flat or "if" in flat else 1):
                value = self._tagged(self._made(schema, flat, name), flat, schema)
                if flat.keys().isdisjoint(("not", "if")) or self.schemas.fits(value, schema, self.direction):
                    break
            return value
        finally:
            self._open.pop()

    def _will_do(self, example: Any, schema: Any) -> bool:
        """Any string fits a schema that has properties and no `type`, but its author meant an object."""
        if type(example) is not dict and self.schemas.types(schema) == {"object"}:
            return False
        return self.schemas.fits(example, schema, self.direction)

    def _examples(self, schema: Any, flat: Schema) -> Iterator[Any]:
        if not self.use_examples:
            return
        # The example of one member of an `allOf` may fit the whole, and yet lack what the other members add.
        for part in reversed(list(self.schemas.parts(schema))):
            yield from (part.get("example"), *part.get("examples", ()))
            if "properties" in flat and (len(part.get("allOf", ())) > 1 or "properties" in part):
                break
        if flat.get("default") not in ("", [], {}):
            yield flat.get("default")

    def _alternative(self, schema: Any, name: str) -> Any:
        flat, branches = self.schemas.flat(schema), list(self.schemas.branches(schema))
        if not self.use_examples:
            self.random.shuffle(branches)
        branches.sort(key=lambda pair: (self._is_open(pair[0]), self.schemas.types(pair[0]) == {"null"}))
        was_lean = self._lean
        # Optional members are what usually tells alternatives apart, and sometimes what makes two of them match.
        for self._lean in (was_lean, not was_lean):
            for branch, whole in branches:
                value = self._tagged(self._value(whole, name), flat, branch)
                if self._trusting or self.schemas.fits(value, schema, self.direction):
                    self._lean = was_lean
                    return value
        self._lean = was_lean
        branch, whole = branches[0]
        return self._set_apart(self._tagged(self._value(whole, name), flat, branch), branch, schema)

    def _set_apart(self, value: Any, chosen: Any, schema: Any) -> Any:
        """A value that fits several alternatives of a `oneOf` is ruled out of the others by a null that they forbid."""
        for other, _ in self.schemas.branches(schema):
            if type(value) is dict and other is not chosen and self.schemas.fits(value, other, self.direction):
                spare = [name for name in self.schemas.members(other) if name not in self.schemas.members(chosen)]
                tries = (value | {name: None} for name in spare if name not in value)
                value = next((each for each in tries if not self.schemas.fits(each, other, self.direction)), value)
        return value

    def _tagged(self, value: Any, flat: Schema, chosen: Any) -> Any:
        """Name the chosen schema in the discriminator's member."""
        if type(value) is dict and (discriminator := self.schemas.discriminator(flat)):
            name = discriminator["propertyName"]
            for tag in tags_of(discriminator, chosen):
                if self.schemas.fits(tag, self.schemas.member(chosen, name), self.direction):
                    return value | {name: tag}
        return value

    def _made(self, schema: Any, flat: Schema, name: str) -> Any:
        if "const" in flat:
            return flat["const"]
        if "enum" in flat:
            fitting = [each for each in flat["enum"][:50] if self.schemas.fits(each, schema, self.direction)]
            return self.random.choice([each for each in fitting if each is not None] or fitting or flat["enum"])
        types = own_types(flat) or _hinted_types(flat, name)
        kind = next(each for each in TYPES if each in types)
        if kind == "object":
            return self._object(schema, flat)
        if kind == "array":
            return self._array(flat, name)
        if kind == "string":
            return self._string(schema, flat, name)
        if kind == "boolean":
            word = "".join(words_of(name)).removeprefix("is").removeprefix("has")
            if self.ok is not None and word in (*_GOOD_NEWS, *_BAD_NEWS):
                return self.ok == (word in _GOOD_NEWS)
            return self.random.random() < 0.5
        return None if kind == "null" else self._number(flat, name, whole=kind == "integer" or name.lower() == "id")

    def _object(self, schema: Any, flat: Schema) -> dict[str, Any]:
        declared, hidden = flat.get("properties", {}), self.schemas.hidden(schema, self.direction)
        required = [name for name in flat.get("required", ()) if name not in hidden]
        optional = [
            name for name, each in declared.items() if name not in hidden and name not in required and each is not False
        ]
        for part in self.schemas.parts(schema):
            if part.get("additionalProperties") is False:
                optional = [name for name in optional if name in part.get("properties", ())]
        fewest, most = flat.get("minProperties", 0) - len(required), flat.get("maxProperties", math.inf) - len(required)
        wanted = [name for name in optional if not self._is_open(declared[name])] if self._is_roomy() else []
        wanted = wanted if len(wanted) >= fewest else optional[:fewest]
        if self.ok and len(self._open) <= 2 and len(wanted) > max(1, fewest):
            wanted = [name for name in wanted if name.lower() not in _BAD_NEWS]
        chosen = {*required, *wanted[: max(0, min(most, len(wanted)))]}
        chosen.update(*(needs for name, needs in flat.get("dependentRequired", {}).items() if name in chosen))
        others = flat.get("additionalProperties")
        names = [name for name in declared if name in chosen] + sorted(chosen - declared.keys())
        value = {name: self._value(declared.get(name, others), name) for name in names}
        is_map = not declared and most > 0 and (flat.get("patternProperties") or (type(others) is dict and others))
        count = max(
            flat.get("minProperties", 0) - len(value), bool(is_map and self._is_roomy() and not self._is_open(others))
        )
        for number in range(min(count, 1000)):
            if patterns := flat.get("patternProperties"):
                pattern, others = next(iter(patterns.items()))
                key = matching(pattern, self.random, 3)
            else:
                key = self._value(flat.get("propertyNames"), "member")
            key = key if type(key) is str and key not in value else f"{key}{number}"
            value[key] = self._value(others, key)
        return value

    def _array(self, flat: Schema, name: str) -> list[Any]:
        items, fewest = flat.get("items"), min(flat.get("minItems", 0), MAX_SIZE)
        values = [self._value(each, name) for each in flat.get("prefixItems", ())]
        if "contains" in flat:
            values.append(self._value(flat["contains"], name))
        roomy = self._is_roomy() and not values and items is not False and not self._is_open(items)
        count = min(max(fewest, (2 if len(self._open) <= 2 else 1) if roomy else 0), flat.get("maxItems", MAX_SIZE))
        use_examples = self.use_examples
        for _ in range(count * ATTEMPTS):
            if len(values) >= count:
                break
            value = self._value(items, name or "item")
            if not _is_repeat(value, values) or (len(values) < fewest and not flat.get("uniqueItems")):
                values.append(value)
            elif len(values) >= fewest:
                break
            else:
                self.use_examples = False
        self.use_examples = use_examples
        return values

    def _string(self, schema: Any, flat: Schema, name: str) -> str:
        shortest, longest = min(flat.get("minLength", 0), MAX_LENGTH), flat.get("maxLength", MAX_LENGTH)
        text = believable(
            name, "byte" if flat.get("contentEncoding") == "base64" else flat.get("format", ""), self.random
        )
        if flat.get("format") == "date-time":
            spellings = (text[:-1] + ending for ending in ("Z", ".000Z", "+00:00", ".000+00:00", ".000000Z"))
            text = next((each for each in spellings if self.schemas.fits(each, schema, self.direction)), text)
        text = text[:longest].ljust(shortest, "x")
        if "pattern" in flat or "format" in flat:
            for stretch in (6, 3, 1, 0, shortest, 12, *range(shortest + 1)[:80], 1, 2, 4, 8) * 2:
                if self.schemas.fits(text, schema, self.direction):
                    break
                if "pattern" in flat:
                    text = matching(flat["pattern"], self.random, stretch).ljust(shortest, "x")
                else:
                    text = believable(name, flat["format"], self.random)
        return text

    def _number(self, flat: Schema, name: str, *, whole: bool) -> float:
        """Counted in steps, so that multiples and open bounds come out exact."""
        step = Decimal(str(flat.get("multipleOf") or (1 if whole else 0.01)))
        step = Decimal(step.as_integer_ratio()[0]) if whole else step
        bounds = {key: Decimal(str(flat[key])) / step for key in flat.keys() & _BOUNDS}
        lows = [
            math.ceil(it) if key == "minimum" else math.floor(it) + 1 for key, it in bounds.items() if "inim" in key
        ]
        highs = [
            math.floor(it) if key == "maximum" else math.ceil(it) - 1 for key, it in bounds.items() if "axim" in key
        ]
        low, high = max(lows, default=-math.inf), min(highs, default=math.inf)
        if low > high:  # a range narrower than a step
            return float(sum(bounds.values(), Decimal()) / len(bounds) * step)
        usual = _USUAL.get((words_of(name) or [""])[-1], (1, 100))
        first, span = math.ceil(usual[0] / step), math.ceil((usual[1] - usual[0]) / step)
        first = int(max(low, first if first <= high else high - span))
        for _ in range(ATTEMPTS):  # many validators divide floats, and to them 0.3 is no multiple of 0.1
            number = self.random.randint(first, int(min(high, first + span))) * step
            if "multipleOf" not in flat or (float(number) / float(step)).is_integer():
                break
        return int(number) if whole and abs(number) < 2**63 else float(number)

    def _is_roomy(self) -> bool:
        return not self._lean and len(self._open) <= FULL_DEPTH and self._size <= FULL_SIZE

    def _identity(self, schema: Any) -> Any:
        """The schema that a chain of plain references leads to."""
        for _ in range(MAX_DEPTH):
            if type(schema) is not dict or "properties" in schema:
                break
            if "$ref" not in schema and len(schema.get("allOf", ())) != 1:
                break
            schema = self.schemas.target(schema) if "$ref" in schema else schema["allOf"][0]
        return schema

    def _is_open(self, schema: Any) -> bool:
        """Whether a value of this schema would sit inside another of the same."""
        identity = self._identity(schema)
        return type(identity) is dict and any(identity is each for each in self._open)


_BOUNDS = {"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"}
_GOOD_NEWS = ("ok", "success", "successful", "succeeded")
_BAD_NEWS = ("error", "errors")
_USUAL = {"id": (1000, 9999), "year": (2020, 2025)}
_USUAL |= dict.fromkeys(("at", "timestamp", "created", "updated"), (1_735_689_600, 1_765_000_000))


def _hinted_types(flat: Schema, name: str) -> set[str]:
    if flat.keys() & _BOUNDS:
        return {"number"}
    is_text = (name and "required" not in flat) or flat.keys() & {"format", "pattern", "minLength", "maxLength"}
    return {"string" if is_text else "object"}


def _is_repeat(value: Any, values: list[Any]) -> bool:
    """Two records with one id are as unbelievable as two equal values."""
    if type(value) is dict and (key := next((it for it in ("id", "gid", "sid", "uuid") if it in value), None)):
        return any(type(each) is dict and each.get(key) == value[key] for each in values)
    return value in values
