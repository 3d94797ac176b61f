"""Path templates, such as `/files/{name}.{format}`."""

import re
from collections.abc import Iterator
from itertools import islice, product
from urllib.parse import unquote

PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")
MAX_PLACES = 8
MAX_READINGS = 64
"""Where placeholders share a segment: how many places of each separator are tried, and how many ways in all."""

Around = tuple[str, ...]
"""The text round a segment's placeholders: ("", ".json") for `{id}.json`."""


def around(segment: str) -> Around:
    return tuple(PLACEHOLDER.split(segment)[::2]) if "{" in segment else (segment,)


def between(texts: Around, segment: str) -> list[str] | None:
    """The placeholders' values in a segment, still percent-encoded."""
    return next(iter(_splits(texts, segment)), None)


def readings(template: str, path: str) -> Iterator[dict[str, str]]:
    """Each way to give the placeholders encoded values, from a path that was routed here. It may have a base path."""
    segments = [
        [dict(zip(names, it, strict=True)) for it in _splits(around(part), segment)] or [{}]
        for part, segment in zip(reversed(template.split("/")), reversed(path.split("/")), strict=False)
        if (names := PLACEHOLDER.findall(part))
    ]
    for reading in islice(product(*segments), MAX_READINGS):
        yield {name: value for values in reversed(reading) for name, value in values.items()}


def shares_a_segment(template: str) -> bool:
    return any(len(around(it)) > 2 for it in template.split("/"))


def _splits(texts: Around, segment: str) -> list[list[str]]:
    if texts == ("", ""):
        return [[segment]] if segment else []
    first, *middle, last = texts
    # Some clients encode the template's own text too.
    for spelt in (segment, unquote(segment.replace("%25", "%2525"))) if "%" in segment else (segment,):
        if spelt.startswith(first) and spelt.endswith(last):
            found = islice(_cuts(middle, spelt[len(first) : len(spelt) - len(last)]), MAX_READINGS)
            if whole := [it for it in found if all(it)]:
                return whole
    return []


def _cuts(separators: list[str], text: str) -> Iterator[list[str]]:
    """First that in which the first placeholder takes the most, so `{name}.{ext}` splits at the last dot.

    A dead end is given too, with an empty value, so that it counts against the caller's bound.
    """
    if not separators:
        yield [text]
        return
    *earlier, separator = separators
    at = len(text)
    for _ in range(MAX_PLACES):
        at = text.rfind(separator or ".", 0, at)  # in `{id}{extension}`, the dot is the extension's
        for values in _cuts(earlier, text[:at]) if at > 0 else ([""],):
            yield [*values, text[at + len(separator) :]]
        if at <= 0:
            return
