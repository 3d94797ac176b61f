"""Make a string that matches a regular expression, as ECMAScript spells them."""

import re
import string
from collections.abc import Callable, Iterator
from functools import lru_cache
from random import Random

import jsonschema_rs

from mockapi.spec.ecmascript import from_ecmascript

MAX_LENGTH = 10_000
MAX_NESTING = 50

_PLAIN = string.ascii_letters + string.digits
_CANDIDATES = _PLAIN + "-_.@+ " + string.punctuation + "\t\néÉжЖαא中あ한€"  # noqa: RUF001
_CODE = r"\\u\{([0-9a-fA-F]{1,5})\}|\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})"
_TOKEN = (
    r"(?s)(?P<skip>[$^]|\\[bBAZz]|\(\?[a-z]+\))"
    r"|(?P<open>\((?:\?(?:(?P<look><?[=!])|P?<(?P<name>\w+)>|[a-z-]*[:>]))?)"
    r"|(?P<repeat>[*+?]|\{(?P<low>\d{1,9})(?P<high>,\d{0,9})?\})[?+]?"
    r"|\\(?:(?P<number>[1-9])|k<(?P<named>\w+)>)"
    r"|(?P<set>\[(?:\[:\w+:\]|\\.|[^]\\])*\]|\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\[a-zA-Z]|\.)"
    r"|\\?(?P<literal>.)"
)


class _Spelling:
    def __init__(self, random: Random, stretch: int) -> None:
        self.random, self.stretch = random, stretch
        self.groups: dict[str, str] = {}
        self.steps = 0


Part = Callable[[_Spelling], str]


def matching(pattern: str, random: Random, stretch: int) -> str:
    """`stretch` is how far past its minimum each repeat goes. Lookarounds are ignored, so check the result."""
    return _parsed(pattern)(_Spelling(random, stretch))[:MAX_LENGTH]


@lru_cache(maxsize=1024)
def _parsed(pattern: str) -> Part:
    # A lookahead usually asks for a mix of characters, as in a password.
    return _group(re.finditer(_TOKEN, pattern), [""], plain="(?=" not in pattern)


def _group(tokens: Iterator[re.Match[str]], names: list[str], *, plain: bool, depth: int = 0) -> Part:
    """Reads up to the bracket that closes it. `names` has an entry for each capturing group so far."""
    choices: list[list[Part]] = [[]]
    is_group = False
    for token in tokens:
        parts = choices[-1]
        if token[0] == ")" or depth > MAX_NESTING:
            break
        if token[0] == "|":
            choices.append([])
        elif token["repeat"] and parts:
            parts[-1] = _repeated(parts[-1], token, is_group)
        elif token["open"]:
            keys = [str(len(names)), token["name"] or ""] if token[0] == "(" or token["name"] else []
            names += keys[1:]
            inner = _group(tokens, names, plain=plain, depth=depth + 1)
            parts.append(_one_of("") if token["look"] else _captured(inner, keys))
        elif key := token["number"] or token["named"]:
            parts.append(_recalled(key))
        elif token["set"] or token["literal"]:
            parts.append(_one_of(token["literal"] or _members(token["set"], plain)))
        is_group = bool(token["open"])
    return lambda it: "".join([part(it) for part in it.random.choice(choices)])


def _one_of(characters: str) -> Part:
    return lambda it: characters and it.random.choice(characters)


def _recalled(key: str) -> Part:
    return lambda it: it.groups.get(key, "")


def _captured(inner: Part, keys: list[str]) -> Part:
    def spell(it: _Spelling) -> str:
        text = inner(it)[:MAX_LENGTH]
        it.groups |= dict.fromkeys(keys, text)
        return text

    return spell


def _repeated(inner: Part, token: re.Match[str], is_group: bool) -> Part:
    low = int(token["low"] or token["repeat"] == "+")
    high = 1 if token["repeat"] == "?" else MAX_LENGTH
    if token["low"]:
        high = int((token["high"] or f",{low}")[1:] or MAX_LENGTH)

    def spell(it: _Spelling) -> str:
        extra = it.random.randint(0, it.stretch) if is_group else it.stretch
        count = max(0, min(low + extra, high, 2 * MAX_LENGTH - it.steps))
        it.steps += count
        return "".join([inner(it) for _ in range(count)])

    return spell


@lru_cache(maxsize=1024)
def _members(written: str, plain: bool) -> str:
    """The characters of a class, as the validator itself reads it."""
    coded = "".join(chr(int("".join(it), 16)) for it in re.findall(_CODE, written))
    try:
        validator = jsonschema_rs.Draft202012Validator({"pattern": from_ecmascript(f"^{written}$")})
    except ValueError:
        return "a"
    candidates = dict.fromkeys((_CANDIDATES + written + coded).encode(errors="ignore").decode())
    found = "".join(filter(validator.is_valid, candidates))
    usual = "".join(it for it in found if it in _PLAIN or (not plain and it in string.punctuation))
    return usual or found.replace("\t", "").replace("\n", "") or found
