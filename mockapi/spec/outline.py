"""Measure JSON text without parsing it, so that what is too large or too deep costs little to refuse."""

import re

_SQUARED = bytes.maketrans(b"{}", b"[]")
_CONTENT = bytes(range(256)).translate(None, b'"[]{},')


def outline(text: bytes) -> bytes:
    """The brackets and commas that lie outside strings. Braces become brackets."""
    if b"\\" in text:
        text = re.sub(rb'\\[\\"]', b"", text)
    # Dropping two quotes that touch leaves every other mark inside or outside a string as it was.
    return re.sub(rb'"[^"]*+"', b"", text.translate(_SQUARED, _CONTENT).replace(b'""', b""))


def count_values(marks: bytes) -> int:
    """Of an outline. An empty array or object counts twice."""
    return 1 + marks.count(b",") + marks.count(b"[")


def is_deeper(marks: bytes, limit: int) -> bool:
    """Whether an outline nests more than `limit` deep."""
    marks = marks.replace(b",", b"")
    for _ in range(limit):
        if len(peeled := marks.replace(b"[]", b"")) == len(marks):
            return b"[" * (limit + 1) in marks  # all that is left of broken JSON is what never closes
        marks = peeled
    return bool(marks)
