"""Read YAML and JSON files into plain JSON data."""

import gc
import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
import yaml

from mockapi.spec.errors import FileError

MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_FILE_DEPTH = 128
MAX_ALIASED_VALUES = 2_000_000

_WORDS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
# Digits after a leading zero stay text: whoever writes 01234 means a postcode, not a number.
_NUMBER = re.compile(
    r"(?P<integer>[-+]?(?:0|[1-9]\d{0,19})|0x[\da-fA-F]{1,16}|0o[0-7]{1,21})"
    r"|[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?",
    re.ASCII,
)
_HINTS = {
    "^ *\t": "indent with spaces, not tabs",
    "\xa0": "there is a no-break space in this line or the one before",
    "^```": "remove the Markdown fence",
}
_TEXT_TAGS = {"!", "tag:yaml.org,2002:str"}


def read_data(path: Path, *, unique_keys: bool = False) -> Any:
    """The content of a YAML 1.2 or JSON file. A repeated key's last value wins, unless `unique_keys` refuses it."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"the file is larger than {MAX_FILE_BYTES >> 20} MiB")
        text = content.decode("utf-8-sig")
        with collector_paused():
            return _json(text, unique_keys) if path.suffix.lower() == ".json" else _yaml(text, unique_keys)
    except OSError as error:
        cause = str(error.strerror)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        cause = f"line {line}: this is not UTF-8 text; save the file as UTF-8"
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}: not valid JSON: {error.msg}"
    except yaml.MarkedYAMLError as error:
        where = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        cause = f"{where}{error.problem} {error.context or ''}".rstrip()
        if mark := error.problem_mark:
            near = "\n".join(text.split("\n")[max(0, mark.line - 1) : mark.line + 1])
            cause += "".join(f"; {hint}" for sign, hint in _HINTS.items() if re.search(sign, near, re.MULTILINE))
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).split())
    raise FileError(f"{path}: {cause}")


def nests_deeper(value: Any, limit: int) -> bool:
    """Whether arrays and objects are nested more than `limit` deep."""
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limit):
        if not level:
            break
        members = (member for each in level for member in (each.values() if type(each) is dict else each))
        level = [member for member in members if type(member) is dict or type(member) is list]
    return bool(level)


def fits_64_bits(number: float) -> bool:
    """Whether the JSON library can write this as an integer."""
    return -(2**63) <= number < 2**64


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many containers and no garbage, so collections during it are wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _json(text: str, unique_keys: bool) -> Any:
    data = orjson.loads(text)
    if nests_deeper(data, MAX_FILE_DEPTH):
        raise ValueError(f"nested more than {MAX_FILE_DEPTH} levels deep")
    if unique_keys:
        json.loads(text, object_pairs_hook=_refuse_repeats)
    return data


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f'the key "{key}" is given twice')


def _plain(text: str) -> Any:
    """An unquoted scalar, by YAML 1.2's core schema: `no`, `12:30` and `2030-01-01` are text."""
    if text in _WORDS:
        return _WORDS[text]
    match = _NUMBER.fullmatch(text)
    if match is None:
        return text
    if match["integer"] and fits_64_bits(integer := int(text, 0)):
        return integer
    return number if math.isfinite(number := float(text)) else text


def _yaml(text: str, unique_keys: bool) -> Any:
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
            count += 1
            return event.value if event.style or event.tag in _TEXT_TAGS else _plain(event.value)
        else:
            count, deepest = count + 1, max(deepest, depth + 1)
            if deepest <= MAX_FILE_DEPTH:
                value = mapping(depth + 1) if kind is yaml.MappingStartEvent else sequence(depth + 1)
        if deepest > MAX_FILE_DEPTH:
            raise refuse(event, f"nested more than {MAX_FILE_DEPTH} levels deep")
        return value

    def sequence(depth: int) -> list[Any]:
        items = []
        while type(event := next_event()) is not yaml.SequenceEndEvent:
            items.append(build(event, depth))
        return items

    def mapping(depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        while type(event := next_event()) is not yaml.MappingEndEvent:
            if type(event) is yaml.ScalarEvent and not event.anchor:
                key = event.value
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
