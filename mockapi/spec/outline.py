"""Measure JSON text without parsing it, so that what is too large or too deep costs little to refuse."""

_SLICE = 65536
_SQUARED = bytes.maketrans(b"{}", b"[]")
_CONTENT = bytes(range(256)).translate(None, b'"[]{},')


def outline(text: bytes) -> bytes:
    """The brackets and commas that lie outside strings. Braces become brackets."""
    if b"\\" in text:
        text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Dropping two quotes that touch leaves every other mark inside or outside a string as it was.
    marks = text.translate(_SQUARED, _CONTENT).replace(b'""', b"")
    outside, is_inside = [], 0
    for start in range(0, len(marks), _SLICE):
        pieces = marks[start : start + _SLICE].split(b'"')
        outside.append(b"".join(pieces[is_inside::2]))
        is_inside = (is_inside + len(pieces) - 1) % 2
    return b"".join(outside)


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
