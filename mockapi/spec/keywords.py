"""JSON Schema's keywords: where subschemas live, and how older spellings read in draft 2020-12."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

import orjson

Schema = dict[str, Any]
Direction = Literal["request", "response"]

SCHEMAS = "#/components/schemas/"
TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")

_ONE = {"items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames"}
_ONE |= {"unevaluatedItems", "unevaluatedProperties", "contentSchema"}
_LISTED = {"allOf", "anyOf", "oneOf", "prefixItems"}
_NAMED = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
_NESTING = _ONE | _LISTED | _NAMED

# Before 3.1 a `$ref`'s siblings are ignored, but authors who write these beside one mean them.
_BESIDE_REF = {"$ref", "description", "default", "example", "nullable", "x-nullable", "readOnly", "writeOnly", "xml"}
_NUMBERS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_COUNTS = {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}
_BOUNDS = _NUMBERS | _COUNTS
_SHAPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_ONE, (dict, bool)),
    **dict.fromkeys([*_LISTED, "required", "enum", "examples"], (list,)),
    **dict.fromkeys([*_NAMED, "discriminator", "xml"], (dict,)),
    **dict.fromkeys(_BOUNDS, (int, float)),
    **dict.fromkeys(("pattern", "format", "$ref"), (str,)),
    **dict.fromkeys(("$id", "$schema", "$anchor", "$dynamicAnchor", "$recursiveAnchor"), ()),
}


def subschemas(schema: Schema) -> Iterator[Any]:
    for keyword, value in schema.items():
        if keyword in _NESTING:
            if type(value) is list:
                yield from value
            elif keyword in _NAMED and type(value) is dict:
                yield from value.values()
            else:
                yield value


def map_subschemas(keyword: str, value: Any, change: Callable[[Any], Any]) -> Any:
    """A keyword's value, with `change` applied to each schema in it."""
    if keyword in _LISTED:
        return [change(each) for each in value]
    if keyword in _NAMED:
        return {name: change(each) for name, each in value.items()}
    return change(value) if keyword in _ONE else value


def upgrade(schema: Schema, *, legacy: bool) -> None:
    """Rewrite one schema in place as draft 2020-12, and drop any keyword whose value has the wrong shape."""
    if legacy and "$ref" in schema:
        for keyword in schema.keys() - _BESIDE_REF:
            del schema[keyword]
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if type(schema.get(exclusive)) is bool and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    if type(schema.get("items")) is list:
        schema["prefixItems"] = schema.pop("items")
    if type(schema.get("discriminator")) is str:
        schema["discriminator"] = {"propertyName": schema["discriminator"]}
    for keyword, value in list(schema.items()):
        if type(value) is str and keyword in _BOUNDS and re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", value):
            value = schema[keyword] = orjson.loads(value)
        if keyword in _COUNTS and type(value) is float:
            schema[keyword] = int(min(value, 2**62))
        elif keyword in _SHAPES and (type(value) not in _SHAPES[keyword] or value == []):
            del schema[keyword]
        elif keyword in _LISTED or keyword in _NAMED:
            for key, child in enumerate(value) if keyword in _LISTED else value.items():
                if type(child) is not dict and type(child) is not bool:
                    value[key] = {}
    if "required" in schema:
        schema["required"] = list(dict.fromkeys(map(as_text, schema["required"])))
    _upgrade_type(schema, legacy)


def as_text(value: Any) -> str:
    """A value as it is written in a URL, a header or a form."""
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def tags_of(discriminator: dict[str, Any], branch: Any) -> list[str]:
    """The values of a discriminator that pick an alternative."""
    ref = branch.get("$ref") if type(branch) is dict else None
    mapping = discriminator.get("mapping")
    mapped = [value for value, target in mapping.items() if target == ref] if type(mapping) is dict else []
    return mapped or ([ref.removeprefix(SCHEMAS)] if ref else [])


def _upgrade_type(schema: Schema, legacy: bool) -> None:
    declared = schema.pop("type", [])
    if declared == "file":
        declared, schema["format"] = "string", "binary"
    names = ["null" if name is None else str(name).lower() for name in declared] if type(declared) is list else None
    types = [name for name in ([str(declared).lower()] if names is None else names) if name in TYPES]
    _mend_values(schema, types)
    if True in (schema.pop("nullable", None), schema.pop("x-nullable", None)):
        if legacy and types and "null" not in types:
            types.append("null")
        if not legacy or not schema.keys().isdisjoint(("$ref", "enum", "allOf", "anyOf", "oneOf")):
            # By the letter these still refuse null. Requests may send it, as the author meant; samples never do.
            schema["x-nullable"] = True
    if types:
        schema["type"] = types[0] if len(types) == 1 else types


def _mend_values(schema: Schema, types: list[str]) -> None:
    """Common slips that would leave a schema with no valid value."""
    if schema.get("pattern", "").startswith("/^") and schema["pattern"].endswith("/"):  # a JavaScript literal
        schema["pattern"] = schema["pattern"][1:-1]
    enum = schema.get("enum", ())
    if types == ["string"]:  # `enum: [1, 2]` or `example: 90210` has lost its quotes
        if enum:
            schema["enum"] = [as_text(each) if isinstance(each, int | float) else each for each in enum]
        for keyword in ("example", "default"):
            if isinstance(schema.get(keyword), int | float):
                schema[keyword] = as_text(schema[keyword])
    elif enum and types == ["integer"] and all(type(each) is str for each in enum):  # or has gained them
        del schema["enum"]
        if all(each.isdecimal() and len(each) < 19 for each in enum):
            schema["enum"] = [int(each) for each in enum]
    elif types == ["boolean"] and enum and all(each in ("true", "false") for each in enum):
        schema["enum"] = [each == "true" for each in enum]
    elif enum and types == ["array"] and not any(type(each) is list for each in enum):  # or was meant for the items
        schema["items"] = {"allOf": [schema.get("items", {})], "enum": schema.pop("enum")}
