"""Violations that name the field and say what it must be."""

from collections.abc import Iterable
from typing import Any

from mockapi.spec.errors import Location, Path, Violation
from mockapi.spec.keywords import as_text

MAX_VIOLATIONS = 50
MAX_LISTED_CHARACTERS = 200

SENTENCES = {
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
    "minLength": "must have at least {} character{s}",
    "maxLength": "must have at most {} character{s}",
    "minItems": "must have at least {} item{s}",
    "maxItems": "must have at most {} item{s}",
    "minProperties": "must have at least {} member{s}",
    "maxProperties": "must have at most {} member{s}",
    "uniqueItems": "must not repeat an item",
}
"""For each keyword that judges a value by itself."""


def missing(location: Location, path: Path) -> Violation:
    return Violation(location, path, "required", "is required")


def unknown(location: Location, path: Path, value: Any, known: Iterable[str]) -> Violation:
    return Violation(location, path, "unknown", "is not a known name", value, list(known))


def broken(keyword: str, expected: Any, value: Any) -> Violation:
    """Of one of the keywords in `SENTENCES`, by the whole of a body."""
    if keyword == "type" and type(expected) is list and len(expected) == 1:
        expected = expected[0]
    if keyword == "enum" and expected == [""]:
        return Violation("body", (), keyword, "must be empty text", value, expected)
    if keyword in ("enum", "const"):
        words = ", ".join(map(_word, expected[:MAX_LISTED_CHARACTERS] if keyword == "enum" else [expected]))
    else:
        words = " or ".join(map(as_text, expected if type(expected) is list else [expected]))
    words = words if len(words) <= MAX_LISTED_CHARACTERS else words[:MAX_LISTED_CHARACTERS] + "..."
    return Violation("body", (), keyword, SENTENCES[keyword].format(words, s="s" * (expected != 1)), value, expected)


def placed(violations: Iterable[Violation], location: Location, prefix: Path) -> list[Violation]:
    return [Violation(location, prefix + it.path, it.keyword, it.message, it.value, it.expected) for it in violations]


def _word(value: Any) -> str:
    """Text has quotes only where the list could not be read without them."""
    text = as_text(value)
    return f'"{text}"' if type(value) is str and (not text or text != text.strip() or "," in text) else text
