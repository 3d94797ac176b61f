"""Where a document says that its API lives."""

import re
from itertools import islice, product
from typing import Any

from msgspec import Struct

from mockapi.spec.templates import PLACEHOLDER

MAX_ADDRESSES = 64


class Server(Struct, frozen=True):
    addresses: tuple[tuple[str, str], ...]
    """The host, if any, and the base path: with each variable at its default, and then at other listed values."""
    pattern: str | None
    """All of its base paths as a regular expression, if they are more than those."""

    @classmethod
    def of(cls, declared: dict[str, Any]) -> Server:
        url, variables = declared.get("url", ""), declared.get("variables", {})
        choices = {
            name: [each.get("default", ""), *each.get("enum", ())]
            for name in PLACEHOLDER.findall(url)
            if (each := variables.get(name)) is not None
        }
        picks = islice(product(*map(dict.fromkeys, choices.values())), MAX_ADDRESSES)
        addresses = dict.fromkeys(_split(_filled(url, dict(zip(choices, pick, strict=True)))) for pick in picks)
        return cls(tuple(addresses), _pattern(_split(url)[1], choices))


def _filled(url: str, values: dict[str, str]) -> str:
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), url)


def _split(url: str) -> tuple[str, str]:
    """What comes before the first single slash is a host, with or without its scheme."""
    host, _, path = re.split("[?#]", url.split("//", 1)[-1])[0].partition("/")
    return host.strip("."), f"/{path.strip('/')}".rstrip("/")


def _pattern(path: str, choices: dict[str, list[str]]) -> str | None:
    """A variable with no `enum` takes any value, unless it is the whole base path: then no path would be unknown."""
    pieces = PLACEHOLDER.split(path)
    is_anchored = "".join(pieces[::2]).strip("/")
    if len(pieces) == 1 or (len(pieces) > 3 and any(not each for each in pieces[2:-1:2])):
        return None  # variables that touch would take ever longer to tell apart
    for at, piece in enumerate(pieces):
        values = choices.get(piece, [""]) if at % 2 else [piece]
        is_free = at % 2 and len(values) == 1 and is_anchored
        pieces[at] = "[^/]{1,64}" if is_free else f"(?:{'|'.join(map(re.escape, values))})"
    return "".join(pieces) + "(?=/|$)"
