"""Members that hold times: telling them by name, and writing an instant as a document does."""

from functools import lru_cache
from typing import Any

from mockapi.core.time import SECOND
from mockapi.spec.moments import is_moment, role_of, words_of, written_like

TIME_WORDS = {"at", "on", "date", "time", "timestamp", "utc", "datetime"}
_CREATED = ("created", "creation", "create", "inserted")
_UPDATED = ("updated", "update", "modified", "edited")


@lru_cache(maxsize=4096)
def essence_of(name: str) -> str:
    """`created` for `date_created`, `createdAt` and `creation_time`."""
    word = "".join(it for it in words_of(name) if it not in TIME_WORDS)
    return "created" if word in _CREATED else "updated" if word.removeprefix("last") in _UPDATED else word


def is_created(name: str) -> bool:
    return essence_of(name) == "created"


def is_updated(name: str) -> bool:
    return essence_of(name) == "updated"


def is_time(name: str, form: Any, sample: Any) -> bool:
    if form in ("date", "date-time", "date-time-rfc-2822", "unix-time"):
        return True
    return is_moment(sample) and (type(sample) is str or role_of(name) is not None)


@lru_cache(maxsize=64)
def written(model: Any, seconds: int) -> Any:
    """Many records are written in one second."""
    return written_like(model, seconds * SECOND)
