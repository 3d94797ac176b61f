"""Build validators, with OpenAPI's own keywords put as plain JSON Schema for one direction."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

lazy import jsonschema_rs

from mockapi.spec.keywords import NESTING, Direction, Schema, map_subschemas
lazy from mockapi.spec.discriminators import among_alternatives, among_children
lazy from mockapi.spec.ecmascript import from_ecmascript
lazy from mockapi.spec.questions import Questions

Names = frozenset[str]
Use = tuple[str, Names, Names]
"""A reference, the members that need not be sent there, and those that may be although it does not list them."""

_INTEGER_FORMATS = {
    "int32": (-(2**31), 2**31 - 1),
    "int64": (-(2**63), 2**63 - 1),
    "uint32": (0, 2**32 - 1),
    "uint64": (0, 2**64 - 1),
}
_NOT_FOR_VALIDATION = {"title", "description", "default", "example", "examples", "xml", "discriminator", "deprecated"}
_NOT_FOR_VALIDATION |= {"$defs", "definitions", "readOnly", "writeOnly", "contentEncoding", "contentMediaType"}
_NOT_FOR_VALIDATION |= {"contentSchema", "externalDocs"}
_IN_PLACE = {"allOf", "anyOf", "oneOf", "then", "else"}
_BASE64 = r"[\w+/\r\n-]*+={0,2}\s*"
_NONE: Names = frozenset()


class Compiler:
    """A named schema is converted once for each use, since in a large document most of them reach most others."""

    def __init__(self, schemas: Questions, direction: Direction, warn: Callable[[str], None]) -> None:
        self.schemas, self.warn = schemas, warn
        self.direction: Direction = direction
        self._keys: dict[Use, str] = {}
        self._converted: dict[Use, tuple[Any, list[Use]]] = {}

    def compile(self, schema: Any, where: str) -> jsonschema_rs.Validator:
        return self.checked(schema, where)[1]

    def checked(self, schema: Any, where: str | None) -> tuple[Schema, jsonschema_rs.Validator]:
        """A keyword that cannot be compiled, such as a pattern in another regex dialect, is dropped with a warning."""
        plain = self.standalone(schema)
        while True:
            try:
                return plain, validator_of(plain)
            except jsonschema_rs.ValidationError as error:
                if where:
                    self.warn(f"{where}: a rule is not checked: {error.message[:200]}")
                if not _drop(plain, error.instance_path):
                    plain = {}

    def standalone(self, schema: Any) -> Schema:
        waiting: list[Use] = []
        root, definitions = self._whole(schema, waiting), {}
        while waiting:
            use = waiting.pop()
            if use not in self._converted:
                uses: list[Use] = []
                self._converted[use] = self._convert(self.schemas.target({"$ref": use[0]}), uses, *use[1:]), uses
            if self._keys[use] not in definitions:
                definitions[self._keys[use]], uses = self._converted[use]
                waiting += uses
        return {"allOf": [root], "$defs": definitions}

    def _whole(self, node: Any, uses: list[Use], exempt: Names = _NONE, let_in: Names = _NONE) -> Any:
        """Where a schema is not just being extended. A parent is then also the child that its tag names."""
        plain = self._convert(node, uses, exempt, let_in)
        if self.direction == "response" or not self.schemas.children(node):
            return plain
        return among_children(self.schemas, node, plain, lambda child: self._convert(child, uses, exempt))

    def _convert(self, node: Any, uses: list[Use], exempt: Names = _NONE, let_in: Names = _NONE) -> Any:
        """Each reference that the result makes is added to `uses`."""
        if type(node) is not dict:
            return node is not False
        # `required` and the `readOnly` that lifts it may sit in different members of an `allOf`.
        exempt |= self.schemas.hidden(node, self.direction)
        let_in |= shut_out(self.schemas, node)

        def converted(keyword: str, child: Any) -> Any:
            if keyword not in _IN_PLACE:
                return self._whole(child, uses)
            is_choice = keyword in ("anyOf", "oneOf") and not self.schemas.discriminator(node)
            return (self._whole if is_choice else self._convert)(child, uses, exempt, let_in)

        plain = {
            keyword: map_subschemas(keyword, value, partial(converted, keyword)) if keyword in NESTING else value
            for keyword, value in node.items()
            if keyword not in _NOT_FOR_VALIDATION and not keyword.startswith("x-")
        }
        if "$ref" in node:
            uses.append(use := (node["$ref"], exempt, let_in))
            plain["$ref"] = "#/$defs/" + self._keys.setdefault(use, str(len(self._keys)))
        if "required" in plain:
            plain["required"] = [name for name in plain["required"] if name not in exempt]
        if let_in and plain.get("additionalProperties") is False:
            plain["properties"] = dict.fromkeys(sorted(let_in), True) | plain.get("properties", {})
        if bounds := _INTEGER_FORMATS.get(plain.get("format", "")):
            plain["minimum"] = max(plain.get("minimum", bounds[0]), bounds[0])
            plain["maximum"] = min(plain.get("maximum", bounds[1]), bounds[1])
        if "pattern" in plain:
            plain["pattern"] = from_ecmascript(plain["pattern"])
        if "patternProperties" in plain:
            plain["patternProperties"] = {from_ecmascript(key): it for key, it in plain["patternProperties"].items()}
        if self.direction == "request":
            for name in exempt.intersection(node.get("properties", ())):
                if self.schemas.flat(node["properties"][name]).keys().isdisjoint(("enum", "const")):  # not a tag
                    plain["properties"][name] = True
        keyword = "oneOf" if "oneOf" in node else "anyOf"
        if keyword in node and self.direction != "response" and self.schemas.discriminator(node):
            choice = among_alternatives(self.schemas, node, keyword, plain.pop(keyword))
            plain["allOf"] = [*plain.get("allOf", ()), choice]
        return {"if": {"type": "null"}, "else": plain} if node.get("x-nullable") else plain


def validator_of(plain: Any) -> jsonschema_rs.Validator:
    return jsonschema_rs.Draft202012Validator(plain, validate_formats=True, formats={"byte": _is_base64}, offline=True)


def shut_out(schemas: Questions, node: Any) -> Names:
    """`additionalProperties: false` ignores `allOf` and `oneOf`. It is a slip if no value is then valid."""
    if type(node) is not dict or node.keys().isdisjoint(("additionalProperties", "$ref", "allOf")):
        return _NONE
    for part in schemas.parts(node):
        if part.get("additionalProperties") is False and "patternProperties" not in part:
            forms = [whole for _, whole in schemas.branches(node)] or [schemas.flat(node)]
            needs = [set(form.get("required", ())) for form in forms]
            if not any(each <= part.get("properties", {}).keys() for each in needs):
                return frozenset(schemas.members(node)).union(*needs)
    return _NONE


def _drop(node: Any, path: list[str | int]) -> bool:
    """Remove what `path` leads to, or the list that holds it."""
    holder = None
    for step in path:
        if type(node) is dict and str(step) in node:
            holder = node, str(step)
            node = node[str(step)]
        elif type(node) is list and type(step) is int and step < len(node):
            node = node[step]
        else:
            return False
    if holder is None or holder[1] == "$defs" or holder[1].isdigit():
        return False
    del holder[0][holder[1]]
    return True


def _is_base64(text: str) -> bool:
    return re.fullmatch(_BASE64, text, re.ASCII) is not None and len("".join(text.split()).rstrip("=")) % 4 != 1
