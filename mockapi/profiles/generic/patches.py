"""The two ways in which a request describes a change to a record. Neither changes what it is given."""

from collections.abc import Mapping
from typing import Any

import orjson

from mockapi.errors import ApiError
from mockapi.spec.files import nests_deeper
from mockapi.spec.media import MAX_BODY_DEPTH

MAX_COPIED_BYTES = 1024 * 1024
"""By one patch, each of whose steps could double the record."""


def merged_with(old: Any, change: Any, removes: bool) -> Any:
    """As in JSON Merge Patch, except that null is a value unless the request says that it is a merge patch."""
    if not isinstance(change, Mapping):
        return change
    merged = dict(old) if isinstance(old, Mapping) else {}
    for name, value in change.items():
        if value is None and removes:
            merged.pop(name, None)
        else:
            merged[name] = merged_with(merged.get(name), value, removes)
    return merged


def patched(record: dict[str, Any], steps: list[dict[str, Any]]) -> dict[str, Any]:
    """By JSON Patch, RFC 6902."""
    root, copied = {"": orjson.loads(orjson.dumps(record))}, 0
    for index, step in enumerate(steps):
        try:
            copied += _apply(root, step)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise _refusal(index, "does not apply to the record") from None
        if copied > MAX_COPIED_BYTES:
            raise _refusal(index, f"takes the patch past {MAX_COPIED_BYTES} bytes copied")
    if type(root.get("")) is not dict or nests_deeper(root[""], MAX_BODY_DEPTH):
        raise _refusal(len(steps) - 1, f"must leave an object that is nested at most {MAX_BODY_DEPTH} levels deep")
    result: dict[str, Any] = root[""]
    return result


def _refusal(index: int, problem: str) -> ApiError:
    return ApiError("invalid_request", f"Step {index} {problem}.", field=str(index))


def _apply(root: dict[str, Any], step: dict[str, Any]) -> int:
    """Returns how many bytes it copied."""
    kind, copy = step["op"], b""
    if kind in ("move", "copy"):
        holder, key = _slot(root, step["from"])
        value = holder.pop(key) if kind == "move" else orjson.loads(copy := orjson.dumps(holder[key]))
    elif kind != "remove":
        value = step["value"]
    holder, key = _slot(root, step["path"])
    if kind in ("remove", "replace"):
        del holder[key]
    if kind in ("add", "replace", "move", "copy"):
        (holder.insert if type(holder) is list else holder.__setitem__)(key, value)
    elif kind != "remove" and (kind != "test" or holder[key] != value):
        raise ValueError
    return len(copy)


def _slot(root: dict[str, Any], pointer: str) -> tuple[Any, Any]:
    """The object or array that a JSON Pointer leads into, and the key or index in it."""
    key: Any
    key, *names = pointer.split("/")
    holder: Any = root
    if key:
        raise ValueError
    for name in names:
        holder, key = holder[key], name.replace("~1", "/").replace("~0", "~")
        if type(holder) is list:
            key = len(holder) if key == "-" else range(len(holder) + 1).index(int(key))
    return holder, key
