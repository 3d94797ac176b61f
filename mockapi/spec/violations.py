"""Judge a value that was read from a request, and make it ready for a handler."""

from typing import Any

from mockapi.spec.errors import Location, Path, Violation
from mockapi.spec.keywords import Direction
from mockapi.spec.media import Upload
from mockapi.spec.schemas import Schemas
from mockapi.spec.sentences import MAX_VIOLATIONS, placed

_SMALLEST, _LARGEST = -(2**63), 2**64 - 1
_UNMEASURED_BYTES = 1024


def explain(
    schemas: Schemas,
    schema: Any,
    value: Any,
    location: Location,
    prefix: Path = (),
    *,
    direction: Direction = "request",
) -> list[Violation]:
    """Why a value does not fit its schema. Nothing, if it does."""
    if schemas.fits(value, schema, direction):
        return []
    return placed(schemas.explainer(schema, direction).faults(value), location, prefix)


def without_uploads(schemas: Schemas, value: Any, schema: Any) -> Any:
    """To a schema, a file is a string. It is copied into one only if its length is to be checked."""
    if type(value) is dict:
        return {name: without_uploads(schemas, each, schemas.member(schema, name)) for name, each in value.items()}
    if type(value) is list:
        return [without_uploads(schemas, each, schemas.items(schema, at)) for at, each in enumerate(value)]
    if type(value) is not Upload:
        return value
    is_measured = any(schemas.keyword(schema, it) is not None for it in ("minLength", "maxLength"))
    return (value.data if is_measured else value.data[:_UNMEASURED_BYTES]).decode("latin-1")


def settled(
    schemas: Schemas, value: Any, schema: Any, location: Location, path: Path, violations: list[Violation]
) -> Any:
    """With each integer as an `int` that fits 64 bits, as handlers expect. Arrays and objects are changed in place."""
    kind = type(value)
    if kind is dict or kind is list:
        for key, each in value.items() if kind is dict else enumerate(value):
            if (each and type(each) in (dict, list)) or is_unsettled(each):
                inner = schemas.member(schema, str(key)) if kind is dict else schemas.items(schema, key)
                value[key] = settled(schemas, each, inner, location, (*path, key), violations)
        return value
    if not is_unsettled(value):
        return value
    types = schemas.types(schema)
    is_integer = "integer" in types and "number" not in types
    if _SMALLEST <= value <= _LARGEST:
        return int(value) if is_integer else value
    if not is_integer and abs(value) <= 1.7976931348623157e308:
        return value
    keyword, bound = ("maximum", 2**63 - 1) if value > 0 else ("minimum", _SMALLEST)
    # In a query, a page or an offset that large means the same as the largest.
    if location != "query" and len(violations) < MAX_VIOLATIONS:
        violations.append(Violation(location, path, keyword, "must fit in 64 bits", value, bound))
    return bound


def is_unsettled(value: Any) -> bool:
    kind = type(value)
    return (kind is float and value.is_integer()) or (kind is int and not _SMALLEST <= value <= _LARGEST)
