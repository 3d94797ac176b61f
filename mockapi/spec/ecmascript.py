"""A pattern as JavaScript reads it, respelt where the validator's engine would refuse it or read it otherwise."""

import re

_TOKEN = r"(?s)\\[pPux]\{[^}]*\}|\\k<\w+>|\\.|\[(?:\[:\w+:\]|\\.|[^]\\])*\]|\{\d+(?:,\d*)?\}|\(\?<\w+>|."
_IN_CLASS = r"(?s)\\[dws]-|-(?=\\[dws])|\\."
_ASCII = {r"\d": "0-9", r"\w": "0-9A-Za-z_"}
_RESPELT = {"{": r"\{", "}": r"\}", r"\<": "<", r"\>": ">", "[^]": r"[\s\S]"}


def from_ecmascript(pattern: str) -> str:
    # Beside a lookaround or a back-reference, the engine takes `\d` and `\w` to be of any script.
    classes = _ASCII if re.search(r"\(\?<?[=!]|\\[1-9k]", pattern) else {}
    groups: list[str] = []

    def member(found: re.Match[str]) -> str:
        """A hyphen beside `\\w` makes no range."""
        if found[0][-1] == "-" and found[0] != r"\-":
            return classes.get(found[0][:-1], found[0][:-1]) + r"\-"
        return classes.get(found[0]) or (found[0][1] if found[0] in (r"\<", r"\>") else found[0])

    def token(found: re.Match[str]) -> str:
        text = found[0]
        if text[0] == "(" and (text != "(" or pattern[found.end() : found.end() + 1] != "?"):
            groups.append(text[3:-1])
            return "("
        if text.startswith(r"\k<") and text[3:-1] in groups:
            return f"(?:\\{groups.index(text[3:-1]) + 1})"
        if text in _RESPELT:
            return _RESPELT[text]
        if text[0] == "[":
            return re.sub(_IN_CLASS, member, text)
        return f"[{classes[text]}]" if text in classes else text

    return re.sub(_TOKEN, token, pattern)
