"""Members that hold a time: which moment of a record's life each is, and how it is written."""

import re
from functools import lru_cache
from random import Random
from typing import Any
lazy from email.utils import format_datetime

from mockapi.core.time import DAY, SECOND, to_datetime

NOW = 1_764_547_200 * SECOND
"""December 2025. A sample is not read off a clock, so that it depends on its seed alone."""
LIFE = 330 * DAY

_ROLES = {
    "created": "created creation create inserted joined registered issued added opened placed uploaded",
    "started": "started start starts begin begins from since",
    "ended": "ended end ends finished completed closed resolved cancelled canceled archived deleted revoked failed",
    "updated": "updated update modified edited changed",
    "future": "expires expire expiry expiration due deadline until next scheduled renews renewal",
    "born": "birth birthday birthdate born dob",
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
_OF_TIME = {"at", "date", "time", "timestamp", "datetime", "utc", "ts"}
_ALONE = {"created", "updated", "modified", "deadline", "birthday", "birthdate", "dob", "expires", "expiry"}
_SHARES = {"created": (0, 0), "started": (0, 0.3), "ended": (0.6, 0.8), "updated": (0.8, 1), "other": (0.3, 0.6)}
"""Each role has a stretch of the record's life to itself, so that times drawn apart still come in order."""


def words_of(name: str) -> list[str]:
    """`createdAt`, `created_at` and `Created-At` are all ["created", "at"]."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


@lru_cache(maxsize=4096)
def role_of(name: str, *, is_time: bool = False) -> str | None:
    """None for a name that does not speak of a time, unless `is_time` says that the value is one."""
    words = words_of(name) or [""]
    role = next((_ROLE_OF[it] for it in words if it in _ROLE_OF), None)
    is_named = words[-1] in _OF_TIME - {"time"} or (words[-1] in _ALONE and words[0] not in ("is", "has"))
    is_named |= bool(role) and (words[-1] in ("time", "on") or words[0] in ("date", "time"))
    return role or "other" if is_named or is_time else None


def moment(role: str, random: Random, created: int, now: int) -> int:
    """For a record that was made at `created`. Only a future time is after `now`."""
    if role == "future":
        return now + int((1 + 89 * random.random()) * DAY)
    if role == "born":
        return max(0, now - int((20 + 30 * random.random()) * 365 * DAY))
    low, high = _SHARES[role]
    return created + int((now - created) * (low + (high - low) * random.random()))


def sample_moment(name: str, random: Random) -> int:
    """What has yet to happen is ten years off, so that it is still to come on a sandbox's clock."""
    role = role_of(name, is_time=True) or "other"
    created = NOW - LIFE - (random.randrange(30 * DAY) if role == "created" else 0)
    return moment(role, random, created, NOW + 3650 * DAY * (role == "future"))


def is_moment(value: Any) -> bool:
    """Whether `written_like` can follow it."""
    if type(value) in (int, float):
        return bool(value >= 10**8)
    return type(value) is str and bool(re.match(r"\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d:)|\w{3}, \d+ \w{3} \d{4} ", value))


def written_like(model: Any, instant: int) -> Any:
    """An instant in microseconds, in the spelling of another time: a count, a date, RFC 3339 or RFC 2822."""
    if isinstance(model, int | float):
        return instant if model > 10**14 else instant // 1000 if model > 10**11 else instant // SECOND
    when = to_datetime(instant // SECOND * SECOND)
    if model[3:4] == ",":
        return format_datetime(when, usegmt=model.endswith("GMT"))
    if len(model) == 10:
        return when.date().isoformat()
    return when.isoformat(" " if model[10:11] == " " else "T")[:19] + _ending(model)


@lru_cache(maxsize=256)
def _ending(model: str) -> str:
    ending = re.fullmatch(r"(\.\d+)?(Z|[-+]\d\d:?\d\d)?", model[19:]) if len(model) >= 19 else None
    return re.sub(r"\d", "0", ending[0]).replace("-", "+") if ending else "Z"
