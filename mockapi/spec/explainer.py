"""Find why a value does not fit a schema.

The validator's own errors hold those of every alternative at every level, which doubles with each level of a recursive
body. So it is only asked whether a part fits. This walk enters just the parts that do not, and each of those once.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from mockapi.spec.alternatives import meant
from mockapi.spec.compiler import validator_of
from mockapi.spec.errors import Path, Violation
from mockapi.spec.keywords import NESTING, Schema, map_subschemas
from mockapi.spec.sentences import MAX_VIOLATIONS, SENTENCES, broken, missing, placed, unknown

THOROUGH_STEPS = 2_000
"""After entering this many parts, only the first fault of each is looked for."""

CHECKED_LEVELS = 12
FEW_MEMBERS = 16
"""Past that depth, a value with so few members is entered unasked. Else a large one is checked again at each level."""

_DEFS = "#/$defs/"


class Explainer:
    def __init__(self, plain: Schema) -> None:
        """`plain` is a standalone schema."""
        self.root, self.named = plain, plain.get("$defs", {})
        self._branching: dict[str, Any] = {}
        self._small: dict[tuple[int, str], Any] = {}
        self.matches = cache(lambda pattern: validator_of({"pattern": pattern}).is_valid)
        named = {key: self._hoisted(each) for key, each in self.named.items()}
        self._hoisted(plain)
        # One validator answers for every part: `{key: value}` is valid if the value fits the part with that key.
        parts = {key: {"$ref": _DEFS + key} for key in self._branching}
        self._dispatch = validator_of({"properties": parts, "$defs": named | self._branching}).is_valid

    def faults(self, value: Any) -> list[Violation]:
        """At least one, for a value that does not fit. Their paths begin at the value."""
        try:
            found = _Walk(self).faults(self.root, value)
        except RecursionError:
            found = []
        return found or [_unfit(value)]

    def fits(self, node: Any, value: Any, keyword: str = "") -> bool:
        """With a `keyword`, by that one alone."""
        if type(node) is not dict:
            return bool(node)
        if not keyword and (key := f"n{id(node)}") in self._branching:
            return self._dispatch({key: value})
        if (check := self._small.get((id(node), keyword))) is None:
            check = self._small[id(node), keyword] = validator_of(
                {keyword: node[keyword]} if keyword else node
            ).is_valid
        return bool(check(value))

    def _hoisted(self, node: Any) -> Any:
        if type(node) is not dict or ("$ref" not in node and NESTING.isdisjoint(node)):
            return node
        if (key := f"n{id(node)}") not in self._branching:
            own = (item for item in node.items() if item[0] != "$defs")
            self._branching[key] = {keyword: map_subschemas(keyword, it, self._hoisted) for keyword, it in own}
        return {"$ref": _DEFS + key}


class _Walk:
    def __init__(self, explainer: Explainer) -> None:
        self._fits, self._named, self._matches = explainer.fits, explainer.named, explainer.matches
        self._found: dict[tuple[int, int], list[Violation]] = {}
        self._level = 0

    def faults(self, node: Any, value: Any) -> list[Violation]:
        if (key := (id(node), id(value))) not in self._found:
            self._found[key] = []  # for a schema that leads back to itself
            self._level += 1
            parts = self._applying(node, value)
            found: dict[tuple[Path, str], Violation] = {}
            for each in (fault for part in parts for fault in self._of_part(part, value, parts)):
                found.setdefault((each.path, each.message), each)
                if len(found) >= (MAX_VIOLATIONS if len(self._found) < THOROUGH_STEPS else 1):
                    break
            self._found[key] = list(found.values())
            self._level -= 1
        return self._found[key]

    def _check(self, node: Any, value: Any, siblings: int, *path: str | int) -> list[Violation]:
        """The same, for a value that may well fit."""
        if type(node) is dict and len(node) == 1 and "$ref" in node:
            node = self._named[node["$ref"].removeprefix(_DEFS)]
        is_deep = self._level > CHECKED_LEVELS and siblings <= FEW_MEMBERS and len(self._found) < THOROUGH_STEPS
        if is_deep or (id(node), id(value)) in self._found:
            return placed(self.faults(node, value), "body", path)
        return [] if self._fits(node, value) else placed(self.faults(node, value) or [_unfit(value)], "body", path)

    def _applying(self, node: Any, value: Any, *, alternatives: bool = False) -> list[Any]:
        """The schema, and all that the same value must fit because of it."""
        parts, seen = [node], {id(node)}
        for part in parts:
            if type(part) is dict:
                more = [*part.get("allOf", ())]
                more += [self._named[part["$ref"].removeprefix(_DEFS)]] if "$ref" in part else []
                more += [part.get("then" if self._fits(part["if"], value) else "else", True)] if "if" in part else []
                if type(value) is dict:
                    more += [each for name, each in part.get("dependentSchemas", {}).items() if name in value]
                if alternatives:
                    more += [*part.get("anyOf", ()), *part.get("oneOf", ())]
                parts += [each for each in more if id(each) not in seen]
                seen.update(map(id, more))
        return parts

    def _of_part(self, part: Any, value: Any, parts: list[Any]) -> Iterator[Violation]:
        if type(part) is not dict:
            yield from () if part else [_plainly("falseSchema", "is not allowed", value)]
            return
        for keyword in SENTENCES:
            if keyword in part and not self._fits(part, value, keyword):
                yield broken(keyword, part[keyword], value)
                if keyword == "type":
                    return
        if type(value) is dict:
            yield from self._of_object(part, value, parts)
        elif type(value) is list:
            yield from self._of_array(part, value)
        if "not" in part and self._fits(part["not"], value):
            yield Violation("body", (), "not", "has a value that is not allowed", value, part["not"])
        for keyword in ("anyOf", "oneOf"):
            if keyword in part:
                faults = [self._check(each, value, 0) for each in part[keyword]]
                if not (fitting := faults.count([])):
                    names = (self._names(each, value) for each in part[keyword])
                    yield from meant(keyword, list(zip(faults, names, strict=True)), value)
                elif fitting > 1 and keyword == "oneOf":
                    yield _plainly(keyword, f"must fit exactly one of its alternatives, and fits {fitting}", value)

    def _of_object(self, part: Schema, value: dict[str, Any], parts: list[Any]) -> Iterator[Violation]:
        declared, patterns = part.get("properties", {}), part.get("patternProperties", {})
        others = part.get("additionalProperties", True)
        for name in value if patterns or others is not True else [name for name in declared if name in value]:
            schemas = [each for pattern, each in patterns.items() if self._matches(pattern)(name)]
            schemas += [declared[name]] if name in declared else []
            if not schemas and others is False:
                yield unknown("body", (name,), value[name], self._names(parts[0], value))
                continue
            for each in schemas or [others]:
                yield from self._check(each, value[name], len(value), name)
        needed = [it for name, each in part.get("dependentRequired", {}).items() if name in value for it in each]
        yield from (missing("body", (name,)) for name in (*part.get("required", ()), *needed) if name not in value)
        if (rule := part.get("propertyNames", True)) is not True:
            for name in (name for name in value if not self._fits(rule, name)):
                why = next((f": it {each.message}" for each in self.faults(rule, name)), "")
                yield Violation("body", (name,), "propertyNames", f"is not an allowed name{why}", name)
        if (rule := part.get("unevaluatedProperties", True)) is not True and not self._fits(part, value):
            yield from self._unevaluated(part, rule, value)

    def _unevaluated(self, part: Schema, rule: Any, value: dict[str, Any]) -> Iterator[Violation]:
        parts = [each for each in self._applying(part, value, alternatives=True) if type(each) is dict]
        known, patterns = self._names(part, value), [it for each in parts for it in each.get("patternProperties", ())]
        for name in () if any("additionalProperties" in each for each in parts) else value:
            if name not in known and not any(self._matches(each)(name) for each in patterns):
                if rule is False:
                    yield unknown("body", (name,), value[name], known)
                else:
                    yield from self._check(rule, value[name], len(value), name)

    def _of_array(self, part: Schema, value: list[Any]) -> Iterator[Violation]:
        first, rest = part.get("prefixItems", ()), part.get("items", True)
        for at, item in enumerate(islice(value, len(first)) if rest is True else value):
            yield from self._check(first[at] if at < len(first) else rest, item, len(value), at)
        if "contains" in part:
            count, fewest = sum(self._fits(part["contains"], each) for each in value), part.get("minContains", 1)
            if count < fewest or count > part.get("maxContains", count):
                bound = f"at least {fewest}" if count < fewest else f"at most {part['maxContains']}"
                yield _plainly("contains", f"must have {bound} of the kind of item that `contains` describes", value)

    def _names(self, node: Any, value: Any) -> dict[str, Any]:
        """The members that a schema declares, in any of its alternatives."""
        parts = self._applying(node, value, alternatives=True) if type(value) is dict else ()
        return {name: None for part in parts if type(part) is dict for name in part.get("properties", ())}


def _unfit(value: Any) -> Violation:
    return _plainly("schema", "does not fit its schema", value)


def _plainly(keyword: str, message: str, value: Any) -> Violation:
    return Violation("body", (), keyword, message, value)
