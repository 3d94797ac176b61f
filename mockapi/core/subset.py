"""Whether a value is what a test said that it should be, as far as the test said."""

import json
from collections.abc import Mapping
from typing import Any


def is_subset(wanted: Any, actual: Any, *, texts: bool = False) -> bool:
    """An object may have further members, at any depth, and a list must match item for item.

    With `texts`, as for a query or headers, 5 and true also match the texts that spell them.
    """
    if isinstance(wanted, Mapping):
        members = wanted.items()
        return isinstance(actual, Mapping) and all(is_subset(it, actual.get(name), texts=texts) for name, it in members)
    if isinstance(wanted, list | tuple):
        same_size = isinstance(actual, list) and len(actual) == len(wanted)
        return same_size and all(is_subset(*pair, texts=texts) for pair in zip(wanted, actual, strict=True))
    if isinstance(actual, bytes):
        actual = actual.decode(errors="replace")
    if texts and isinstance(actual, str) and isinstance(wanted, int | float):
        wanted = json.dumps(wanted)
    return bool(wanted == actual) and isinstance(wanted, bool) == isinstance(actual, bool)
