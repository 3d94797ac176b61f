"""Say what is wrong with a value that fits none of the alternatives of a `oneOf` or an `anyOf`."""

from collections.abc import Collection, Sequence
from typing import Any

from mockapi.spec.errors import Violation
from mockapi.spec.sentences import MAX_LISTED_CHARACTERS, broken, placed

_CHOICES = ("enum", "const")


def meant(keyword: str, branches: Sequence[tuple[list[Violation], Collection[str]]], value: Any) -> list[Violation]:
    """The faults under the alternative that the sender most likely meant, or else one that names them all.

    Each branch is an alternative's faults, and the members that it declares.
    """
    near = [each for each in branches if not _is_other_kind(each[0], value)]
    if near and type(value) in (dict, list):
        if type(value) is dict:
            near = [each for each in near if any(name in value for name in each[1])] or near
        return _wrong_tag([faults for faults, _ in near]) or min((faults for faults, _ in near), key=_distance)
    if len(near) == 1 and near[0][0][0].keyword not in _CHOICES:
        return near[0][0]
    firsts = [faults[0] for faults, _ in branches if not faults[0].path]
    if not firsts:
        return [Violation("body", (), keyword, "must fit one of its alternatives", value)]
    return [_any_of(keyword, [each for each in firsts if each.expected != "null"] or firsts, value)]


def _is_other_kind(faults: list[Violation], value: Any) -> bool:
    kinds = ("type", "falseSchema", *(_CHOICES if type(value) in (dict, list) else ()))
    return any(not each.path and each.keyword in kinds for each in faults)


def _distance(faults: list[Violation]) -> tuple[int, ...]:
    """A member with a fixed value tells alternatives apart best, then the members that one lacks or does not know."""
    own = [each for each in faults if len(each.path) <= 1]
    tags = [each for each in own if each.keyword in _CHOICES]
    fixed = sum(len(_choices(each)) == 1 for each in tags)
    misplaced = sum(each.keyword in ("required", "unknown") for each in own)
    return fixed, misplaced, len(tags), -max(len(each.path) for each in faults), len(faults)


def _wrong_tag(branches: list[list[Violation]]) -> list[Violation]:
    """A member whose value every alternative refuses, with all the values that any would take."""
    tags = [{it.path: it for it in faults if len(it.path) == 1 and it.keyword in _CHOICES} for faults in branches]
    for path, first in tags[0].items() if len(tags) > 1 else ():
        if all(path in each for each in tags) and any(each[path].expected != first.expected for each in tags):
            return placed([_any_of("enum", [each[path] for each in tags], first.value)], "body", path)
    return []


def _choices(fault: Violation) -> list[Any]:
    return fault.expected if fault.keyword == "enum" else [fault.expected]


def _any_of(keyword: str, faults: list[Violation], value: Any) -> Violation:
    choices = {repr(it): it for each in faults if each.keyword in _CHOICES for it in _choices(each)}
    kinds = [each.expected for each in faults if each.keyword == "type"]
    types = dict.fromkeys(it for each in kinds for it in (each if type(each) is list else [each]))
    merged = [broken("type", list(types), value)] if types else []
    merged += [broken("enum", list(choices.values()), value)] if choices else []
    merged += [each for each in faults if each.keyword not in ("type", *_CHOICES)]
    if len(messages := dict.fromkeys(each.message for each in merged)) == 1:
        return merged[0]
    sentence = ", or ".join(messages)
    is_short = len(sentence) <= 2 * MAX_LISTED_CHARACTERS
    return Violation("body", (), keyword, sentence if is_short else "must fit one of its alternatives", value)
