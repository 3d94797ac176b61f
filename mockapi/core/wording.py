"""The wording of messages that point to a way forward."""

from collections.abc import Iterable
lazy from difflib import get_close_matches

MAX_LISTED = 25


def printable(text: str) -> str:
    return "".join(it if it.isprintable() else repr(it)[1:-1] for it in text)


def plain(name: str) -> str:
    """A name without its case or punctuation, so that `page_size` and `PageSize` compare equal."""
    return "".join(filter(str.isalnum, name.lower()))


def guess(text: str, names: Iterable[str]) -> str:
    by_lower_case = {name.lower(): name for name in names}
    near = get_close_matches(text.lower(), by_lower_case, n=1)
    return f' Did you mean "{by_lower_case[near[0]]}"?' if near else ""


def not_one_of(value: object, kind: str, choices: Iterable[str]) -> str:
    """As in: "minuet" is not a period. Did you mean "minute"? Choose from: second, minute, hour."""
    text, names = str(value)[:80], list(choices)
    listed = ", ".join(names[:MAX_LISTED]) + (", ..." if len(names) > MAX_LISTED else "")
    return f'"{text}" is not {kind}.{guess(text, names)} ' + (f"Choose from: {listed}." if names else "There are none.")
