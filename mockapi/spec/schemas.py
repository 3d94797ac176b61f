"""Questions about a document's schemas: what one amounts to, and whether a value fits it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

lazy import jsonschema_rs

from mockapi.spec.compiler import Compiler
from mockapi.spec.keywords import SCHEMAS, Direction, Schema
lazy from mockapi.spec.discriminators import tags_of
lazy from mockapi.spec.explainer import Explainer

HIDDEN: dict[Direction, str] = {"request": "readOnly", "response": "writeOnly", "given": "writeOnly"}
"""The mark of a property that does not travel in each direction."""

_PYTHON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
ANYTHING: Schema = {}
MAX_HOPS = 30


class Schemas:
    """Answers are cached by the identity of the schema, so ask only about schemas that live as long as the document."""

    def __init__(self, named: Mapping[str, Any], warn: Callable[[str], None]) -> None:
        self.named = named
        self._compilers = {direction: Compiler(self, direction, warn) for direction in HIDDEN}
        self._flat: dict[int, tuple[Any, Schema]] = {}
        self._forms: dict[int, list[Schema]] = {}
        self._types: dict[int, frozenset[str]] = {}
        self._members: dict[int, dict[str, Any]] = {}
        self._branches: dict[int, list[tuple[Any, Schema]]] = {}
        self._children: dict[int, tuple[Any, list[tuple[str, Schema]]]] = {}
        self._hidden: dict[tuple[int, Direction], frozenset[str]] = {}
        self._validators: dict[tuple[int, Direction], tuple[Any, jsonschema_rs.Validator]] = {}
        self._explainers: dict[tuple[int, Direction], tuple[Any, Explainer]] = {}
        self._patterns: dict[str, jsonschema_rs.Validator] = {}

    def flat(self, schema: Any) -> Schema:
        """A schema with its `$ref` and `allOf` merged in. It guides reading and sampling; it does not judge."""
        if type(schema) is not dict:
            return ANYTHING
        if id(schema) not in self._flat:
            merged: Schema = {}
            for part in self.parts(schema):
                _merge(merged, part)
            self._flat[id(schema)] = schema, merged
        return self._flat[id(schema)][1]

    def parts(self, schema: Any, seen: set[int] | None = None) -> Iterator[Schema]:
        """Each schema that applies through `$ref` and `allOf`, the outermost last."""
        seen = set() if seen is None else seen
        if type(schema) is dict and id(schema) not in seen:
            seen.add(id(schema))
            for part in (self.target(schema), *schema.get("allOf", ())):
                yield from self.parts(part, seen)
            yield schema

    def target(self, schema: Schema) -> Any:
        return self.named.get(schema["$ref"].removeprefix(SCHEMAS)) if "$ref" in schema else None

    def forms(self, schema: Any) -> list[Schema]:
        """The flat schema, then each of its `oneOf` and `anyOf` alternatives, at any depth."""
        flat = self.flat(schema)
        if id(flat) not in self._forms:
            found, seen = [flat], {id(flat)}
            for form in found:
                for branch in map(self.flat, (*form.get("oneOf", ()), *form.get("anyOf", ()))):
                    if id(branch) not in seen:
                        seen.add(id(branch))
                        found.append(branch)
            self._forms[id(flat)] = found
        return list(self._forms[id(flat)])

    def branches(self, schema: Any) -> list[tuple[Any, Schema]]:
        """Each `oneOf` or `anyOf` alternative, and the whole schema with just that one chosen."""
        flat = self.flat(schema)
        if id(flat) not in self._branches:
            keyword = "oneOf" if "oneOf" in flat else "anyOf"
            choices, parts = flat.get(keyword, ()), {id(part) for part in self.parts(schema)}
            # A child that extends a parent that lists it has chosen already.
            own = [each for each in choices if type(each) is dict and id(self.target(each)) in parts]
            rest = {key: value for key, value in flat.items() if key not in (keyword, "example", "examples")}
            self._branches[id(flat)] = found = []
            for branch in own or choices:
                whole = dict(rest)
                _merge(whole, {key: value for key, value in self.flat(branch).items() if value is not choices})
                found.append((branch, whole))
        return self._branches[id(flat)]

    def discriminator(self, schema: Any) -> dict[str, Any]:
        """A schema's own discriminator, or else the one that its alternatives inherit."""
        found = self.keyword(schema, "discriminator")
        return found if found and type(found.get("propertyName")) is str else {}

    def identity(self, schema: Any) -> Any:
        """The schema that a chain of plain references leads to."""
        for _ in range(MAX_HOPS):
            if type(schema) is not dict or "properties" in schema or "discriminator" in schema:
                break
            if "$ref" not in schema and len(schema.get("allOf", ())) != 1:
                break
            schema = self.target(schema) if "$ref" in schema else schema["allOf"][0]
        return schema

    def children(self, schema: Any) -> list[tuple[str, Schema]]:
        """Where a parent has the discriminator and no `oneOf`, a reference to each that extends it, with its tag."""
        parent = self.identity(schema)
        if type(parent) is not dict or "discriminator" not in parent or "oneOf" in parent or "anyOf" in parent:
            return []
        if id(parent) not in self._children:
            discriminator = self.discriminator(parent)
            found = [(tag, {"$ref": ref}) for tag, ref in discriminator.get("mapping", {}).items()]
            mapped = {it["$ref"] for _, it in found}
            heirs = (it for it in self.heirs(parent) if discriminator and it["$ref"] not in mapped)
            found += [(tags_of(self, discriminator, it)[0], it) for it in heirs]
            self._children[id(parent)] = parent, [it for it in found if self.target(it[1]) is not parent]
        return self._children[id(parent)][1]

    def usual_children(self, schema: Any) -> list[tuple[str, Schema]]:
        """Those that are sampled unasked. A client that was made from a mapping may know no others."""
        children, mapping = self.children(schema), self.discriminator(schema).get("mapping", {})
        return [it for it in children if it[1]["$ref"] in mapping.values()] or children

    def heirs(self, schema: Any) -> list[Schema]:
        """A reference to each named schema that is this one, or extends it at any remove."""
        return self._heirs.get(id(schema), [])

    @cached_property
    def _heirs(self) -> dict[int, list[Schema]]:
        found: dict[int, list[Schema]] = {}
        for name, schema in self.named.items():
            ref = {"$ref": SCHEMAS + name}
            for part in self.parts(schema):
                found.setdefault(id(part), []).append(ref)
        return found

    def types(self, schema: Any) -> frozenset[str]:
        """The JSON types that a schema declares or implies. None means any."""
        flat = self.flat(schema)
        if id(flat) not in self._types:
            self._types[id(flat)] = own_types(flat) or frozenset().union(*map(own_types, self.forms(schema)))
        return self._types[id(flat)]

    def members(self, schema: Any) -> dict[str, Any]:
        """The properties that any form of a schema declares, or any child."""
        flat = self.flat(schema)
        if id(flat) not in self._members:
            choices: dict[str, list[Any]] = {}
            parents = (schema, *flat.get("oneOf", ()), *flat.get("anyOf", ()))
            for form in (*self.forms(schema), *(self.flat(it) for each in parents for _, it in self.children(each))):
                for name, member in form.get("properties", {}).items():
                    choices.setdefault(name, []).append(member)
            self._members[id(flat)] = {
                name: each[0] if len(each) == 1 or name in flat.get("properties", ()) else {"anyOf": each}
                for name, each in choices.items()
            }
        return self._members[id(flat)]

    def member(self, schema: Any, name: str) -> Any:
        if (declared := self.members(schema).get(name)) is not None:
            return declared
        for pattern, member in self.flat(schema).get("patternProperties", {}).items():
            if pattern not in self._patterns:
                self._patterns[pattern] = self.validator({"pattern": pattern}, "request")
            if self._patterns[pattern].is_valid(name):
                return member
        return self.keyword(schema, "additionalProperties")

    def items(self, schema: Any, index: int | None = None) -> Any:
        """Of the item at `index`, or with none, of those that follow any `prefixItems`."""
        if index is not None and index < len(first := self.flat(schema).get("prefixItems", ())):
            return first[index]
        return self.keyword(schema, "items")

    def keyword(self, schema: Any, keyword: str) -> Any:
        """A keyword's value in the first form of the schema that has it."""
        if keyword in (flat := self.flat(schema)):
            return flat[keyword]
        if "oneOf" not in flat and "anyOf" not in flat:
            return None
        return next((form[keyword] for form in self.forms(schema) if keyword in form), None)

    def is_binary(self, schema: Any) -> bool:
        if self.keyword(schema, "format") == "binary" or self.keyword(schema, "contentEncoding") == "binary":
            return True
        return bool(self.keyword(schema, "contentMediaType")) and not self.keyword(schema, "contentEncoding")

    def fits(self, value: Any, schema: Any, direction: Direction) -> bool:
        return self.validator(schema, direction).is_valid(value)

    def validator(self, schema: Any, direction: Direction, where: str = "a schema") -> jsonschema_rs.Validator:
        key = id(schema), direction
        if key not in self._validators:
            self._validators[key] = schema, self._compilers[direction].compile(schema, where)
        return self._validators[key][1]

    def explainer(self, schema: Any, direction: Direction) -> Explainer:
        if (key := (id(schema), direction)) not in self._explainers:
            self.validator(schema, direction)
            self._explainers[key] = schema, Explainer(self._compilers[direction].checked(schema, None)[0])
        return self._explainers[key][1]

    def standalone(self, schema: Any, direction: Direction) -> Schema:
        """As plain JSON Schema, with all that it refers to under `$defs`. Parts of it are shared: change none."""
        return self._compilers[direction].standalone(schema)

    def hidden(self, schema: Any, direction: Direction) -> frozenset[str]:
        """The names of the properties that do not travel in a direction."""
        flat, mark = self.flat(schema), HIDDEN[direction]
        if (key := (id(flat), direction)) not in self._hidden:
            properties = flat.get("properties", {}).items()
            self._hidden[key] = frozenset(name for name, each in properties if self.flat(each).get(mark) is True)
        return self._hidden[key]

    def travelling(self, value: Any, schema: Any, direction: Direction) -> Any:
        """A value without the members that do not travel in a direction, at any depth."""
        if type(value) is list and value and type(value[0]) in (dict, list):
            items = self.items(schema)
            return [self.travelling(each, items, direction) for each in value]
        if type(value) is not dict or not (members := self.members(schema)):
            return value
        mark = HIDDEN[direction]
        return {
            name: self.travelling(each, members.get(name), direction) if type(each) in (dict, list) else each
            for name, each in value.items()
            if self.flat(members.get(name)).get(mark) is not True
        }


def own_types(flat: Schema) -> frozenset[str]:
    if "type" in flat:
        return frozenset([flat["type"]] if isinstance(flat["type"], str) else flat["type"])
    if values := [flat["const"]] if "const" in flat else flat.get("enum"):
        return frozenset(_PYTHON_TYPES.get(type(value), "null") for value in values)
    if "properties" in flat or "additionalProperties" in flat:
        return frozenset(["object"])
    return frozenset(["array"] if "items" in flat or "prefixItems" in flat else [])


def _merge(merged: Schema, part: Schema) -> None:
    for keyword, value in part.items():
        if keyword in ("$ref", "allOf"):
            continue
        if keyword not in merged:
            merged[keyword] = value
        elif keyword == "properties":
            known = merged[keyword]
            both = {name: {"allOf": [known[name], each]} for name, each in value.items() if name in known}
            merged[keyword] = known | value | both
        elif keyword == "items":
            merged[keyword] = {"allOf": [merged[keyword], value]}
        elif keyword == "required":
            merged[keyword] = list(dict.fromkeys(merged[keyword] + value))
        elif keyword == "enum":
            merged[keyword] = [each for each in value if each in merged[keyword]] or value
        elif keyword == "type":
            merged[keyword] = sorted(own_types(merged) & own_types(part)) or ("integer" if value == "number" else value)
        elif keyword.startswith(("min", "exclusiveMin", "max", "exclusiveMax")) and isinstance(value, int | float):
            merged[keyword] = (max if "min" in keyword.lower() else min)(merged[keyword], value)
        else:
            merged[keyword] = value
