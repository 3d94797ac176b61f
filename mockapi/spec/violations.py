"""Turn a validator's errors into violations that name the field and say what it must be."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from jsonschema_rs import ValidationError, Validator

from mockapi.spec.errors import Location, Violation
from mockapi.spec.keywords import as_text
from mockapi.spec.schemas import Schemas

MAX_VIOLATIONS = 50
MAX_EXPLAINED_VALUES = 20_000

_MESSAGES = {
    "type": "must be of type {}",
    "enum": "must be one of {}",
    "const": "must be {}",
    "format": "must be a valid {}",
    "pattern": "must match {}",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "must have at least {} characters",
    "maxLength": "must have at most {} characters",
    "minItems": "must have at least {} items",
    "maxItems": "must have at most {} items",
    "minProperties": "must have at least {} members",
    "maxProperties": "must have at most {} members",
    "uniqueItems": "must not repeat an item",
    "anyOf": "must fit one of its alternatives",
    "oneOf": "must fit exactly one of its alternatives",
    "falseSchema": "is not allowed",
    "not": "has a value that is not allowed",
}

Path = tuple[str | int, ...]


def missing(location: Location, path: Path) -> Violation:
    return Violation(location, path, "required", "is required")


def unknown(location: Location, path: Path, value: Any, known: Iterable[str]) -> Violation:
    return Violation(location, path, "unknown", "is not a known name", value, list(known))


def explain(schemas: Schemas, schema: Any, value: Any, location: Location, prefix: Path = ()) -> list[Violation]:
    """Why a value in a request does not fit its schema."""

    def describe(error: ValidationError) -> Iterator[Violation]:
        path = (*prefix, *error.instance_path)
        keyword, details = error.kind.name, error.kind.as_dict()
        if keyword == "required":
            yield missing(location, (*path, details["property"]))
        elif keyword in ("additionalProperties", "unevaluatedProperties"):
            holder, members = schema, value
            for step in error.instance_path:
                holder = schemas.items(holder) if type(members) is list else schemas.member(holder, str(step))
                members = members[step if type(members) is list else str(step)]
            for name in details["unexpected"]:
                yield unknown(location, (*path, name), members.get(name), schemas.members(holder))
        elif keyword in ("anyOf", "oneOf") and (meant := _meant(error)):
            for each in meant:
                yield from describe(each)
        else:
            expected = None if keyword in ("anyOf", "oneOf", "propertyNames") else next(iter(details.values()), None)
            if keyword == "type" and isinstance(expected, list) and len(expected) == 1:
                expected = expected[0]
            words = (" or " if keyword == "type" else ", ").join(
                map(as_text, expected if isinstance(expected, list) else [expected])
            )
            message = _MESSAGES.get(keyword, f"does not satisfy {keyword}")
            message = message.format(words if len(words) <= 200 else words[:200] + "...")
            yield Violation(location, path, keyword, message, error.instance, expected)

    errors = _errors(schemas.validator(schema, "request"), value)
    found = islice((each for error in errors for each in describe(error)), MAX_VIOLATIONS)
    return list({(each.path, each.message): each for each in found}.values())


def _errors(validator: Validator, value: Any) -> Iterator[ValidationError]:
    """The validator collects every error before it yields one, so a huge value is asked only for its first."""
    values = [value]
    for each in values:
        if isinstance(each, dict | list):
            values += islice(each.values() if isinstance(each, dict) else each, MAX_EXPLAINED_VALUES)
        if len(values) > MAX_EXPLAINED_VALUES:
            try:
                validator.validate(value)
            except ValidationError as first:
                return iter([first])
            break
    return validator.iter_errors(value)


def _meant(error: ValidationError) -> list[ValidationError]:
    """The errors under the alternative that the sender most likely meant, if one stands out."""
    branches: list[list[ValidationError]] = error.kind.context  # type: ignore[attr-defined]
    if not all(branches):
        return []  # it fits several

    def is_other_type(errors: list[ValidationError]) -> bool:
        return any(each.kind.name == "type" and each.instance_path == error.instance_path for each in errors)

    def distance(errors: list[ValidationError]) -> tuple[int, int]:
        return sum(each.kind.name in ("const", "enum") for each in errors), len(errors)

    near = [errors for errors in branches if not is_other_type(errors)]
    if len(near) == 1 or (near and isinstance(error.instance, dict | list)):
        return min(near, key=distance)
    return []
