"""`$name` templates, for header values and error bodies."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from string import Template
from typing import Any

from mockapi.core.absent import ABSENT

SWITCH = "$by"
"""In a mapping, names a variable. Its value picks one of the other members, or `none` or `else`."""


@cache
def _parse(text: str) -> tuple[tuple[str, ...], str]:
    """The variables of a template, and its text as a `str.format` pattern."""
    names: list[str] = []
    pattern, start = "", 0
    for found in Template.pattern.finditer(text):
        name = found["named"] or found["braced"]
        pattern += _literal(text[start : found.start()]) + ("{}" if name else "$")
        names += [name] if name else []
        start = found.end()
    return tuple(names), pattern + _literal(text[start:])


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def render(template: Any, lookup: Callable[[str], Any], escape: Callable[[str], str] = str) -> Any:
    """Fill in a string, or every string of a JSON value. A variable that stands alone keeps its type.

    A string with a variable that has no value is `ABSENT`, and its header or member is left out.
    """
    if isinstance(template, str):
        names, pattern = _parse(template)
        values = [lookup(name) for name in names]
        if None in values:
            return ABSENT
        if pattern == "{}" and not isinstance(values[0], str):
            return values[0]
        return pattern.format(*[escape(as_text(value)) for value in values])
    if isinstance(template, Mapping):
        if SWITCH in template:
            value = lookup(template[SWITCH])
            case = "none" if value is None else as_text(value)
            return render(template.get(case, template.get("else", ABSENT)), lookup, escape)
        members = ((key, render(value, lookup, escape)) for key, value in template.items())
        return {key: value for key, value in members if value is not ABSENT}
    if isinstance(template, list):
        return [item for value in template if (item := render(value, lookup, escape)) is not ABSENT]
    return template


def as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def variables(template: Any) -> Iterator[str]:
    """The names that a template uses."""
    if isinstance(template, str):
        yield from _parse(template)[0]
    elif isinstance(template, Mapping):
        yield from [str(template[SWITCH])] if SWITCH in template else ()
        yield from variables(list(template.values()))
    elif isinstance(template, list):
        for value in template:
            yield from variables(value)
