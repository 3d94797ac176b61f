"""The two ways in which a request describes a change to a record. Neither changes what it is given."""

from collections.abc import Mapping
from typing import Any

import msgspec
lazy from jsonpatch import JsonPatchException, apply_patch
lazy from jsonpointer import JsonPointerException, resolve_pointer

from mockapi.core.errors import ApiError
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
    result, copied = msgspec.json.decode(msgspec.json.encode(record)), 0
    for index, step in enumerate(steps):
        try:
            if step["op"] == "copy":
                copied += len(msgspec.json.encode(resolve_pointer(result, step.get("from", ""))))
            if copied > MAX_COPIED_BYTES:
                raise _refusal(index, f"takes the patch past {MAX_COPIED_BYTES} bytes copied")
            result = apply_patch(result, [step], in_place=True)
        except JsonPatchException, JsonPointerException, TypeError, RecursionError:
            raise _refusal(index, "does not apply to the record") from None
    if type(result) is not dict or nests_deeper(result, MAX_BODY_DEPTH):
        raise _refusal(len(steps) - 1, f"must leave an object that is nested at most {MAX_BODY_DEPTH} levels deep")
    return result


def _refusal(index: int, problem: str) -> ApiError:
    return ApiError("invalid_request", f"Step {index} {problem}.", field=str(index))
