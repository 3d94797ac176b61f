"""Path templates, such as `/files/{name}.{format}`."""

import re
from urllib.parse import unquote

PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")

Around = tuple[str, ...]
"""The text round a segment's placeholders: ("", ".json") for `{id}.json`."""


def around(segment: str) -> Around:
    return tuple(PLACEHOLDER.split(segment)[::2]) if "{" in segment else (segment,)


def between(texts: Around, segment: str) -> list[str] | None:
    """The placeholders' values in a segment, still percent-encoded."""
    found = _between(texts, segment)
    if found is None and "%" in segment:  # some clients encode the template's own text too
        found = _between(texts, unquote(segment.replace("%25", "%2525")))
    return found


def encoded_values(template: str, path: str) -> dict[str, str]:
    """By name, from a path that was routed to this template. It may begin with a base path."""
    values: dict[str, str] = {}
    for part, segment in zip(reversed(template.split("/")), reversed(path.split("/")), strict=False):
        if names := PLACEHOLDER.findall(part):
            values = dict(zip(names, between(around(part), segment) or (), strict=False)) | values
    return values


def _between(texts: Around, segment: str) -> list[str] | None:
    """The first placeholder takes the most, so `{name}.{ext}` splits at the last dot."""
    if texts == ("", ""):
        return [segment] if segment else None
    first, *middle, last = texts
    if not (segment.startswith(first) and segment.endswith(last)):
        return None
    rest, values = segment[len(first) : len(segment) - len(last)], []
    for separator in reversed(middle):
        rest, found, value = rest.rpartition(separator or ".")
        values.append(value if separator else found + value)  # in `{id}{extension}`, the dot is the extension's
    values = [rest, *reversed(values)]
    return values if all(values) else None
