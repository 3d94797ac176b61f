"""The names under which clients send the parts of an array or an object: `a[b]`, `a.b`, `a[0]` and `a[]`."""

import re
from typing import Any

from msgspec import Struct

from mockapi.spec.media import MAX_BODY_DEPTH
from mockapi.spec.schemas import Schemas

Steps = tuple[str, ...]
"""Each as it was spelled: ("[b]", ".c", "[]")."""

MAX_PARTS = 100_000
TOO_MANY_PARTS = f"has more than {MAX_PARTS:,} items and members"
CONTAINERS = frozenset(("array", "object"))

_STEP = r"\[[^\[\]]*+\]|\.[^.\[\]]++"
_NAME = rf"([^.\[\]]++)((?:{_STEP}){{1,{MAX_BODY_DEPTH}}}+)(.*)"


class Sent(Struct):
    """All that was sent under one name."""

    values: list[Any] = []
    members: dict[str, Sent] = {}
    items: list[Sent] = []
    """Those with no index, in order."""


def split_name(name: str) -> tuple[str, Steps]:
    match = re.fullmatch(_NAME, name) if "[" in name or "." in name else None
    steps = tuple(re.findall(_STEP, match[2])) if match else ()
    # Steps past the greatest depth are not split, as the name is refused whatever they are.
    return (match[1], steps) if match and (not match[3] or len(steps) == MAX_BODY_DEPTH) else (name, ())


def key_of(step: str) -> str:
    return step[1:] if step[0] == "." else step[1:-1]


def gather(schemas: Schemas, schema: Any, fields: list[tuple[Steps, Any]]) -> Sent:
    """Raises ValueError, worded to follow the name."""
    if sum(len(steps) for steps, _ in fields) > MAX_PARTS:
        raise ValueError(TOO_MANY_PARTS)
    root = Sent()
    for steps, value in fields:
        if len(steps) >= MAX_BODY_DEPTH:
            raise ValueError(f"is nested more than {MAX_BODY_DEPTH} levels deep")
        keys, is_list = _keys(schemas, schema, steps)
        node = root
        for at, key in enumerate(keys):
            if key is not None:
                node = node.members.get(key) or node.members.setdefault(key, Sent())
                continue
            # `a[][x]=1&a[][y]=2&a[][x]=3` is two items: one ends where a member comes again.
            if not node.items or _is_taken(node.items[-1], keys[at + 1 :], is_list):
                node.items.append(Sent())
            node = node.items[-1]
        node.values.append(value)
    return root


def _keys(schemas: Schemas, schema: Any, steps: Steps) -> tuple[list[str | None], bool]:
    """What the steps mean under this schema, None being an item with no index, and whether they lead to an array."""
    keys: list[str | None] = []
    while steps and len(keys) < 2 * MAX_BODY_DEPTH:
        types, key = schemas.types(schema), key_of(steps[0])
        if steps[0] == "[]" or ("array" in types and "object" not in types and not key.isdecimal()):
            keys.append(None)
            schema, steps = schemas.items(schema), steps[1:] if steps[0] == "[]" else steps
        elif "array" in types and key.isdecimal():
            keys.append(key)
            schema, steps = schemas.items(schema, int(key[:9])), steps[1:]
        else:
            key, taken = _member_name(schemas, schema, steps)
            keys.append(key)
            schema, steps = schemas.member(schema, key), steps[taken:]
    if steps:
        raise ValueError(f"is nested more than {MAX_BODY_DEPTH} levels deep")
    return keys, "array" in schemas.types(schema)


def _member_name(schemas: Schemas, schema: Any, steps: Steps) -> tuple[str, int]:
    """A member's own name may have dots or brackets. With it comes the number of steps that it takes."""
    key, members = key_of(steps[0]), schemas.members(schema)
    if key in members or len(steps) == 1:
        return key, 1
    for count in range(len(steps), 1, -1) if members else ():
        if (name := key + "".join(steps[1:count])) in members:
            return name, count
    types = schemas.types(schemas.member(schema, key))
    is_whole = types and types.isdisjoint(CONTAINERS) and steps[1][0] == "."
    return (key + "".join(steps[1:]), len(steps)) if is_whole else (key, 1)


def _is_taken(item: Sent, keys: list[str | None], is_list: bool) -> bool:
    if not keys:
        return True
    for key in keys:
        if item.values:
            return True
        if key is None or key not in item.members:
            return False
        item = item.members[key]
    return not is_list
