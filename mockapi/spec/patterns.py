"""Make a string that matches a regular expression."""

import re
import string
import warnings
from functools import lru_cache
from importlib import import_module
from random import Random
from typing import Any

# The standard library's own parser is not a public interface, but it is the one that Hypothesis relies on too.
_parse = import_module("re._parser").parse

_PLAIN = string.ascii_letters + string.digits
_PRINTABLE = _PLAIN + "-_.@+ " + string.punctuation
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "WORD": r"\w", "NOT_WORD": r"\W", "SPACE": r"\s", "NOT_SPACE": r"\S"}
_PROPERTIES = {"Lu": "A-Z", "N": "0-9", "Nd": "0-9", "Z": " ", "Zs": " ", "P": ".", "S": "$"}
MAX_LENGTH = 10_000


def matching(pattern: str, random: Random, stretch: int) -> str:
    """`stretch` is how far past its minimum each repeat goes. Lookarounds are ignored, so check the result."""
    groups: dict[int, str] = {}

    def spell(nodes: Any) -> str:
        return "".join(part(str(kind), value) for kind, value in nodes)[:MAX_LENGTH]

    def part(kind: str, value: Any) -> str:
        if kind == "LITERAL":
            return chr(value)
        if kind == "ANY":
            return random.choice(string.ascii_lowercase)
        if kind == "NOT_LITERAL":
            return random.choice(string.ascii_lowercase.replace(chr(value), ""))
        if kind == "IN":
            return random.choice(_members(tuple(value)))
        if kind == "BRANCH":
            return spell(random.choice(value[1]))
        if kind == "SUBPATTERN":
            groups[value[0]] = spell(value[3])
            return groups[value[0]]
        if kind == "GROUPREF":
            return groups.get(value, "")
        if kind.endswith("_REPEAT"):
            low, high, inner = value
            extra = stretch if len(inner) == 1 and str(inner[0][0]) != "SUBPATTERN" else random.randint(0, stretch)
            return "".join(spell(inner) for _ in range(min(low + extra, high, MAX_LENGTH)))
        return ""

    return spell(_parsed(pattern))


@lru_cache(maxsize=1024)
def _parsed(pattern: str) -> Any:
    """ECMAScript's named groups and Unicode properties are first put as Python has them."""

    def characters(found: re.Match[str]) -> str:
        members = _PROPERTIES.get(found[1], "a-z")
        return (
            members if pattern.count("[", 0, found.start()) > pattern.count("]", 0, found.start()) else f"[{members}]"
        )

    spelt = re.sub(r"\(\?<(?=\w)", "(?P<", re.sub(r"\\p\{(\w+)\}", characters, pattern))
    try:
        with warnings.catch_warnings(action="ignore"):
            return _parse(spelt)
    except re.error, OverflowError:
        return ()


@lru_cache(maxsize=1024)
def _members(items: tuple[tuple[Any, Any], ...]) -> str:
    """The plainest characters of a class."""
    listed = ""
    for kind, value in items:
        if str(kind) == "LITERAL":
            listed += chr(value)
        elif str(kind) == "RANGE":
            listed += "".join(map(chr, range(value[0], min(value[1], value[0] + 127) + 1)))
        elif str(kind) == "CATEGORY":
            listed += "".join(re.findall(_CATEGORIES[str(value).removeprefix("CATEGORY_")], _PRINTABLE))
    if str(items[0][0]) == "NEGATE":
        listed = "".join(each for each in _PRINTABLE if each not in listed)
    return "".join(each for each in listed if each in _PLAIN) or listed.encode(errors="ignore").decode() or "é"
