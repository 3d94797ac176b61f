"""YAML text as JSON data, by the rules of YAML 1.2."""

import math
import re
from typing import Any

import yaml

MAX_ALIASED_VALUES = 2_000_000

_CHARACTERS_TO_A_VALUE = 32
_WORDS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
# Digits after a leading zero stay text: whoever writes 01234 means a postcode, not a number.
_NUMBER = re.compile(
    r"(?P<integer>[-+]?(?:0|[1-9]\d{0,299})|0x[\da-fA-F]{1,16}|0o[0-7]{1,21})"
    r"|[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?",
    re.ASCII,
)
_HINTS = {
    "^ *\t": "indent with spaces, not tabs",
    "\xa0": "there is a no-break space in this line or the one before",
    "^```": "remove the Markdown fence",
}
_TEXT_TAGS = {"!", "tag:yaml.org,2002:str"}


def parse_yaml(text: str, *, unique_keys: bool, max_depth: int) -> Any:
    """Raises ValueError, with the line and the cause."""
    try:
        return _build(text, unique_keys, max_depth)
    except yaml.MarkedYAMLError as error:
        cause = f"{error.problem} {error.context or ''}".rstrip()
        if mark := error.problem_mark:
            near = "\n".join(text.split("\n")[max(0, mark.line - 1) : mark.line + 1])
            hints = "".join(f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, near, re.MULTILINE))
            cause = f"line {mark.line + 1}: {cause}{hints}"
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
    raise ValueError(cause)


def _plain(text: str) -> Any:
    """An unquoted scalar, by YAML 1.2's core schema: `no`, `12:30` and `2030-01-01` are text."""
    if text in _WORDS:
        return _WORDS[text]
    match = _NUMBER.fullmatch(text)
    if match is None:
        return text
    if match["integer"]:
        return int(text, 0)
    return number if math.isfinite(number := float(text)) else text


def _build(text: str, unique_keys: bool, max_depth: int) -> Any:
    """Build values straight from libyaml's events, which is several times faster than PyYAML's constructors."""
    next_event: Any = yaml.CSafeLoader(text).get_event
    anchors: dict[str, tuple[Any, int, int]] = {}  # the value, how many values it holds, and how deep it is
    count = aliased = deepest = 0

    def refuse(event: Any, problem: str) -> yaml.MarkedYAMLError:
        return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)

    def build(event: Any, depth: int) -> Any:
        nonlocal count, aliased, deepest
        kind = type(event)
        if kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise refuse(event, f"the alias *{event.anchor} has no finished anchor before it")
            value, size, height = anchors[event.anchor]
            count, aliased, deepest = count + size, aliased + size, max(deepest, depth + height)
            if aliased > MAX_ALIASED_VALUES:
                raise refuse(event, f"aliases expand to more than {MAX_ALIASED_VALUES:,} values")
        elif event.anchor:
            name, event.anchor = event.anchor, None
            before, outside, deepest = count, deepest, depth
            value = build(event, depth)
            anchors[name] = value, count - before, deepest - depth
            deepest = max(deepest, outside)
        elif kind is yaml.ScalarEvent:
            count += 1 + len(event.value) // _CHARACTERS_TO_A_VALUE
            return event.value if event.style or event.tag in _TEXT_TAGS else _plain(event.value)
        else:
            count, deepest = count + 1, max(deepest, depth + 1)
            if deepest <= max_depth:
                value = mapping(depth + 1) if kind is yaml.MappingStartEvent else sequence(depth + 1)
        if deepest > max_depth:
            raise refuse(event, f"nested more than {max_depth} levels deep")
        return value

    def sequence(depth: int) -> list[Any]:
        items = []
        while type(event := next_event()) is not yaml.SequenceEndEvent:
            items.append(build(event, depth))
        return items

    def mapping(depth: int) -> dict[str, Any]:
        nonlocal count
        members: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        while type(event := next_event()) is not yaml.MappingEndEvent:
            if type(event) is yaml.ScalarEvent and not event.anchor:
                key = event.value
                count += len(key) // _CHARACTERS_TO_A_VALUE
            elif isinstance(key := build(event, depth), dict | list):
                raise refuse(event, "a key must be text; put quotes round a value that starts with { or [")
            value = build(next_event(), depth)
            if key == "<<" and not getattr(event, "style", None):
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise refuse(event, "<< merges only mappings")
                    inherited = source | inherited
            elif unique_keys and key in members:
                raise refuse(event, f'the key "{key}" is given twice')
            else:
                members[str(key)] = value
        return inherited | members if inherited else members

    next_event()
    data = None
    while type(start := next_event()) is yaml.DocumentStartEvent:
        content = build(next_event(), 0)
        if data is None:
            data = content
        elif content is not None:
            raise refuse(start, "a second YAML document starts here; a file holds one")
        next_event()
    return data
