"""Values that fit a schema: the document's own examples where they do, and otherwise seeded ones."""

import math
from collections.abc import Iterator
from random import Random
from typing import Any

from mockapi.spec.keywords import SCHEMAS, TYPES, Direction, Schema, as_text
from mockapi.spec.moments import words_of
from mockapi.spec.scalars import BOUNDS, numbers, strings
from mockapi.spec.schemas import Schemas, own_types
from mockapi.spec.texts import THINGS, believable
lazy from mockapi.spec.discriminators import tags_of
lazy from mockapi.spec.patterns import matching
lazy from mockapi.spec.repair import solved

ATTEMPTS = 12
FULL_DEPTH = 6
"""Deeper than this, a sample has only what is required."""
FULL_SIZE = 1500
"""So it has after this many values."""
MAX_DEPTH = 30
MAX_SIZE = 20_000


def examples_of(holder: dict[str, Any], key: str = "value") -> dict[str, Any]:
    """The examples of a media type, a parameter or a header, by name. A lone `example` is named ""."""
    listed = holder["examples"].items() if type(holder.get("examples")) is dict else ()
    named = {name: each[key] for name, each in listed if type(each) is dict and key in each}
    return ({"": holder["example"]} if holder.get("example") is not None and key == "value" else {}) | named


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
        self._lean = self._trusting = self._repairing = self._shallow = False
        self._solved: dict[int, tuple[Schemas, Any] | None] | None = {}
        self._who, self._holder = random.randrange(THINGS), ""

    def described(self, holder: dict[str, Any], name: str = "") -> Any:
        """A value for a media type, a parameter or a header."""
        schema = holder.get("schema")
        for example in examples_of(holder).values() if self.use_examples else ():
            if self._will_do(example, schema):
                return self.schemas.travelling(example, schema, self.direction)
        return self.sample(schema, name)

    def sample(self, schema: Any, name: str = "") -> Any:
        """A schema that nothing we try can satisfy gets the last try."""
        self._shallow = False
        for attempt in range(ATTEMPTS):
            self._size, self._lean = 0, self._shallow or (attempt >= ATTEMPTS // 3 and attempt % 2 == 1)
            self._trusting = attempt == 0  # only the whole is checked, which spares a validator for each alternative
            self._repairing = attempt >= 2
            value = self._value(schema, name)
            if self._fits(value, schema) or (self._shallow and self._size > MAX_SIZE):
                break
            self._shallow |= self._size > MAX_SIZE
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
        self._open.append(self.schemas.identity(schema))
        try:
            if "oneOf" in flat or "anyOf" in flat:
                value = self._alternative(schema, name)
            elif "discriminator" in flat and (children := self.schemas.usual_children(schema)):
                value = self._child(schema, children, name)
            else:
                for _ in range(ATTEMPTS if "not" in flat or "if" in flat else 1):
                    value = self.tagged(self._made(schema, flat, name), flat, schema)
                    if flat.keys().isdisjoint(("not", "if")) or self._fits(value, schema):
                        break
            return self._repaired(value, schema, name) if self._repairing and not self._fits(value, schema) else value
        finally:
            self._open.pop()

    def _fits(self, value: Any, schema: Any) -> bool:
        return self.schemas.fits(value, schema, self.direction)

    def _repaired(self, value: Any, schema: Any, name: str) -> Any:
        if self._solved is None:
            return value
        if id(schema) not in self._solved:
            self._solved[id(schema)] = solved(self.schemas, schema, self.direction)
        if not (plain := self._solved[id(schema)]):
            return value
        sampler = Sampler(plain[0], self.direction, self.random, examples=False, ok=self.ok)
        sampler._solved = None
        redrawn = sampler.sample(plain[1], name)
        self._size += sampler._size
        return redrawn if self._fits(redrawn, schema) else value

    def _child(self, schema: Any, children: list[tuple[str, Any]], name: str) -> Any:
        closed = [it for it in children if not self._is_open(it[1])]
        tag, child = (closed or children)[0] if self.use_examples else self.random.choice(closed or children)
        value = self._value(child, name) if closed else self._object(child, self.schemas.flat(child), name)
        return value | {self.schemas.discriminator(schema)["propertyName"]: tag} if type(value) is dict else value

    def _will_do(self, example: Any, schema: Any) -> bool:
        """Any string fits a schema that has properties and no `type`, but its author meant an object."""
        if type(example) is not dict and self.schemas.types(schema) == {"object"}:
            return False
        return self._fits(example, schema)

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
        if self._shallow:  # an attempt ran away into alternatives that need further ones
            branches.sort(key=lambda pair: self._nested_needs(pair[1]))
        was_lean = self._lean
        # Optional members are what usually tells alternatives apart, and sometimes what makes two of them match.
        for self._lean in (was_lean, not was_lean):
            for branch, whole in branches:
                value = self.tagged(self._value(whole, name), flat, branch)
                value = self.set_apart(value, branch, schema) if self._shallow else value
                if self._trusting or self._fits(value, schema):
                    self._lean = was_lean
                    return value
        self._lean = was_lean
        branch, whole = branches[0]
        return self.set_apart(self.tagged(self._value(whole, name), flat, branch), branch, schema)

    def _nested_needs(self, flat: Schema) -> int:
        needed = (self.schemas.types(self.schemas.member(flat, name)) for name in flat.get("required", ()))
        return sum("object" in types for types in needed)

    def set_apart(self, value: Any, chosen: Any, schema: Any) -> Any:
        """A value that fits several alternatives of a `oneOf` is ruled out of the others by a null that they forbid."""
        for other, _ in self.schemas.branches(schema):
            if type(value) is dict and other is not chosen and self._fits(value, other):
                spare = [name for name in self.schemas.members(other) if name not in self.schemas.members(chosen)]
                tries = (value | {name: None} for name in spare if name not in value)
                value = next((each for each in tries if not self._fits(each, other)), value)
        return value

    def tagged(self, value: Any, schema: Any, chosen: Any) -> Any:
        """Name the chosen schema in the discriminator's member."""
        if type(value) is dict and (discriminator := self.schemas.discriminator(schema)):
            name, tags = discriminator["propertyName"], tags_of(self.schemas, discriminator, chosen)
            for tag in sorted(tags, key=lambda it: it != value.get(name)):
                if self._fits(tag, self.schemas.member(chosen, name)):
                    return value | {name: tag}
        return value

    def _made(self, schema: Any, flat: Schema, name: str) -> Any:
        if "const" in flat:
            return flat["const"]
        if "enum" in flat:
            fitting = [each for each in flat["enum"][:50] if self._fits(each, schema)]
            return self.random.choice(
                [each for each in fitting if each is not None or self._lean] or fitting or flat["enum"]
            )
        types = own_types(flat) or _hinted_types(flat, name)
        kinds = [each for each in TYPES if each in types]
        is_hard = "not" in flat or (self._repairing and self._lean)
        kind = self.random.choice(kinds if own_types(flat) else TYPES) if is_hard else kinds[0]
        if kind == "object":
            return self._object(schema, flat, name)
        if kind == "array":
            return self._array(flat, name)
        if kind == "string":
            return self._string(schema, flat, name)
        if kind == "boolean":
            word = "".join(words_of(name)).removeprefix("is").removeprefix("has")
            if self.ok is not None and word in (*_GOOD_NEWS, *_BAD_NEWS):
                return self.ok == (word in _GOOD_NEWS)
            return self.random.random() < 0.5
        is_whole = kind == "integer" or (name.lower() == "id" and not is_hard)
        return None if kind == "null" else numbers(flat, name, whole=is_whole)(self.random)

    def _object(self, schema: Any, flat: Schema, holder: str) -> dict[str, Any]:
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
        who, ref = self.random.randrange(THINGS), schema.get("$ref", "") if type(schema) is dict else ""
        value = {}
        for name in names:
            self._who, self._holder = who, ref.removeprefix(SCHEMAS) or holder
            value[name] = self._value(member := declared.get(name, others), name)
            if self._repairing and name not in required and not self._fits(value[name], member):
                del value[name]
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
        placed = flat.get("prefixItems", [])[: fewest if self._lean else flat.get("maxItems")]
        values = [self._value(each, name) for each in placed]
        if "contains" in flat:
            both = {"allOf": [flat["contains"], items]} if self._repairing and items else flat["contains"]
            lacking = min(flat.get("minContains", 1), 100) - sum(self._fits(it, flat["contains"]) for it in values)
            values += [self._value(both, name) for _ in range(lacking)]
        roomy = self._is_roomy() and not values and items is not False and not self._is_open(items)
        count = min(max(fewest, (2 if len(self._open) <= 2 else 1) if roomy else 0), flat.get("maxItems", MAX_SIZE))
        use_examples = self.use_examples
        for _ in range(count * ATTEMPTS):
            if len(values) >= count:
                break
            self._who = self.random.randrange(THINGS)
            value = self._value(items, name or "item")
            if flat.get("uniqueItems") and len(values) < fewest and type(value) is str and value in values:
                value = numbered if self._fits(numbered := f"{value}{len(values)}", items) else value
            if not _is_repeat(value, values) or (len(values) < fewest and not flat.get("uniqueItems")):
                values.append(value)
            elif len(values) >= fewest:
                break
            else:
                self.use_examples = False
        self.use_examples = use_examples
        return values

    def _string(self, schema: Any, flat: Schema, name: str) -> str:
        if "contentSchema" in flat and "json" in str(flat.get("contentMediaType")):
            return as_text(self._value(flat["contentSchema"], ""))
        form = "byte" if flat.get("contentEncoding") == "base64" else flat.get("format", "")
        patterns = [it["pattern"] for it in self.schemas.parts(schema) if "pattern" in it]
        people = iter([self._who])

        def text() -> str:
            return believable(name, form, self.random, next(people, None), self._holder)

        tries = strings(flat, patterns, text, self.random)
        first = next(tries)
        if not (patterns or "format" in flat) or self._fits(first, schema):
            return first
        return next((it for it in tries if self._fits(it, schema)), first)

    def _is_roomy(self) -> bool:
        return not self._lean and len(self._open) <= FULL_DEPTH and self._size <= FULL_SIZE

    def _is_open(self, schema: Any) -> bool:
        """Whether a value of this schema would sit inside another of the same."""
        identity = self.schemas.identity(schema)
        return type(identity) is dict and any(identity is each for each in self._open)


_GOOD_NEWS = ("ok", "success", "successful", "succeeded")
_BAD_NEWS = ("error", "errors")


def _hinted_types(flat: Schema, name: str) -> set[str]:
    if flat.keys() & BOUNDS:
        return {"number"}
    is_text = (name and "required" not in flat) or flat.keys() & {"format", "pattern", "minLength", "maxLength"}
    return {"string" if is_text else "object"}


def _is_repeat(value: Any, values: list[Any]) -> bool:
    """Two records with one id are as unbelievable as two equal values."""
    if type(value) is dict and (key := next((it for it in ("id", "gid", "sid", "uuid") if it in value), None)):
        return any(type(each) is dict and each.get(key) == value[key] for each in values)
    return value in values
