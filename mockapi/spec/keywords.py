"""JSON Schema's keywords: where subschemas live, and how older spellings read in draft 2020-12."""

import re
from collections.abc import Callable
from typing import Any, Literal

import msgspec

Schema = dict[str, Any]
Direction = Literal["request", "response", "given"]
"""`given` is an answer that the mock did not make. As in a request, its discriminators decide which schema it must fit.

The mock's own answers keep to the letter of a `oneOf`, since the client's validator may know no discriminator.
"""

SCHEMAS = "#/components/schemas/"
TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")

_ONE = {"items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames"}
_ONE |= {"unevaluatedItems", "unevaluatedProperties", "contentSchema"}
_LISTED = {"allOf", "anyOf", "oneOf", "prefixItems"}
_NAMED = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
NESTING = frozenset(_ONE | _LISTED | _NAMED)

# Before 3.1 a `$ref`'s siblings are ignored, but authors who write these beside one mean them.
_BESIDE_REF = {"$ref", "description", "default", "example", "nullable", "x-nullable", "readOnly", "writeOnly", "xml"}
_OLDER = {"exclusiveMinimum", "exclusiveMaximum", "items", "discriminator", "dependencies", "examples"}
_OLDER |= {"x-example", "collectionFormat"}
_MENDED = {"nullable", "x-nullable", "pattern", "enum", "example", "default"}
_NUMBERS = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_COUNTS = {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}
_COUNTS |= {"minContains", "maxContains"}
_BOUNDS = _NUMBERS | _COUNTS
_SHAPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_ONE, (dict, bool)),
    **dict.fromkeys([*_LISTED, "required", "enum", "examples"], (list,)),
    **dict.fromkeys([*_NAMED, "discriminator", "xml", "dependentRequired"], (dict,)),
    **dict.fromkeys(_BOUNDS, (int, float)),
    **dict.fromkeys(("pattern", "format", "$ref", "title", "description", "$comment"), (str,)),
    **dict.fromkeys(("contentEncoding", "contentMediaType"), (str,)),
    **dict.fromkeys(("readOnly", "writeOnly", "deprecated", "uniqueItems"), (bool,)),
    **dict.fromkeys(("$id", "$schema", "$anchor", "$dynamicAnchor", "$recursiveAnchor"), ()),
    **dict.fromkeys(("$dynamicRef", "$recursiveRef", "dependencies", "additionalItems"), ()),
}


def map_subschemas(keyword: str, value: Any, change: Callable[[Any], Any]) -> Any:
    """A keyword's value, with `change` applied to each schema in it."""
    if keyword in _LISTED:
        return [change(each) for each in value]
    if keyword in _NAMED:
        return {name: change(each) for name, each in value.items()}
    return change(value) if keyword in _ONE else value


def upgraded(written: Schema, *, legacy: bool) -> Schema:
    """A shallow copy as draft 2020-12, without any keyword whose value has the wrong shape."""
    is_bare = legacy and "$ref" in written
    schema = {key: value for key, value in written.items() if key in _BESIDE_REF} if is_bare else dict(written)
    if not _OLDER.isdisjoint(schema):
        _respell(schema)
    for keyword in _SHAPES.keys() & schema.keys():
        value = schema[keyword]
        if type(value) is str and keyword in _BOUNDS and re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", value):
            value = schema[keyword] = msgspec.json.decode(value)
        if type(value) not in _SHAPES[keyword] or value == []:
            del schema[keyword]
        elif keyword in _COUNTS:
            schema[keyword] = int(min(value, 2**62))
            if value < 0:
                del schema[keyword]
        elif keyword == "multipleOf" and value <= 0:
            del schema[keyword]
    if "required" in schema:
        schema["required"] = list(dict.fromkeys(map(as_text, schema["required"])))
    if schema.get("type", "null") not in TYPES or not _MENDED.isdisjoint(schema):
        _upgrade_type(schema, legacy)
    return schema


def as_text(value: Any) -> str:
    """A value as it is written in a URL, a header or a form."""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def as_list(value: Any) -> list[Any]:
    return value if type(value) is list else [value]


def _respell(schema: Schema) -> None:
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if type(schema.get(exclusive)) is bool and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    if type(schema.get("items")) is list:
        schema["prefixItems"], schema["items"] = schema["items"], schema.get("additionalItems")
    if type(schema.get("discriminator")) is str:
        schema["discriminator"] = {"propertyName": schema["discriminator"]}
    for name, needs in schema["dependencies"].items() if type(schema.get("dependencies")) is dict else ():
        keyword = "dependentRequired" if type(needs) is list else "dependentSchemas"
        schema[keyword] = (schema[keyword] if type(schema.get(keyword)) is dict else {}) | {name: needs}
    if type(schema.get("examples")) is dict:  # written as for a media type
        schema["examples"] = [it["value"] for it in schema["examples"].values() if type(it) is dict and "value" in it]
    if "x-example" in schema:
        schema.setdefault("example", schema.pop("x-example"))
    if "collectionFormat" in schema:  # of an array inside an array, for which OpenAPI 3 has no word
        schema["x-collectionFormat"] = schema.pop("collectionFormat")


def _upgrade_type(schema: Schema, legacy: bool) -> None:
    declared = schema.pop("type", [])
    if declared == "file":
        declared, schema["format"] = "string", "binary"
    names = ["null" if name is None else str(name).lower() for name in declared] if type(declared) is list else None
    types = [name for name in ([str(declared).lower()] if names is None else dict.fromkeys(names)) if name in TYPES]
    _mend_values(schema, types)
    if True in (schema.pop("nullable", None), schema.pop("x-nullable", None)):
        if legacy and types and "null" not in types:
            types.append("null")
        if not legacy or not schema.keys().isdisjoint(("$ref", "enum", "allOf", "anyOf", "oneOf")):
            # By the letter these still refuse null. It is let in, as the author meant, and is published so.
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
