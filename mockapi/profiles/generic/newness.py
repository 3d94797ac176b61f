"""How a record looks before anything has happened to it."""

from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.profiles.generic.shapes import options
from mockapi.profiles.generic.times import TIME_WORDS
from mockapi.sandbox.records import Record
from mockapi.spec.moments import words_of
from mockapi.spec.schemas import Schemas

STATE_WORDS = ("status", "state", "phase", "stage")
WAITING = (
    "new",
    "draft",
    "created",
    "queued",
    "pending",
    "accepted",
    "submitted",
    "waiting",
    "scheduled",
    "notstarted",
)
_FIRST = {*WAITING, "open", "todo", "placed", "active", "available", "backlog", "incomplete"}
ENDED = {
    *("archived", "deleted", "removed", "trashed", "cancelled", "canceled", "closed", "completed", "complete", "done"),
    *("finished", "resolved", "ended", "expired", "revoked", "failed", "failure", "error", "rejected", "refunded"),
    *("suspended", "disabled", "inactive", "locked", "blocked", "banned", "paused", "merged", "cancellation"),
    *("shipped", "delivered", "paid", "approved", "published", "succeeded", "success", "edited", "starred", "pinned"),
}
_AT_BIRTH = {
    *("created", "updated", "modified", "changed", "inserted", "added", "joined", "registered", "uploaded", "issued"),
    *("placed", "submitted", "started", "opened", "posted", "received", "requested", "generated", "queued", "recorded"),
}


def as_new(schemas: Schemas, members: dict[str, Any], required: set[str], sample: Record) -> Record:
    looks = ((name, _look(schemas, members.get(name), name, it, name in required)) for name, it in sample.items())
    return {name: value for name, value in looks if value is not ABSENT}


def is_state(name: str) -> bool:
    return (words_of(name) or [""])[-1] in STATE_WORDS


def cleared(schemas: Schemas, schema: Any, is_required: bool, otherwise: Any) -> Any:
    """Null where the schema allows it, or else `ABSENT`."""
    if schemas.fits(None, schema, "response"):
        return None
    return otherwise if is_required else ABSENT


def _look(schemas: Schemas, schema: Any, name: str, value: Any, is_required: bool) -> Any:
    words = [it for it in words_of(name) if it not in ("is", "has", "was", *TIME_WORDS)] or [""]
    default = schemas.flat(schema).get("default")
    choices = [] if default is None else [default]
    if type(value) is bool:
        if words[-1] in ENDED - {"success"} or words[0] in ("active", "enabled"):
            choices.append(words[-1] not in ENDED)
    elif type(value) is list and value and type(value[0]) is dict and schema:
        choices.append([])
    elif is_state(name):
        states = [it for it in options(schemas, schema) if type(it) is str]
        choices += [it for it in states if plain(it) in _FIRST] + [it for it in states if plain(it) not in ENDED]
        choices += ["pending"] if plain(str(value)) in ENDED - {"success"} and not states else []
    elif type(value) in (int, float) and (words[-1] in ("count", "progress", "attempts") or words[0] == "num"):
        choices.append(0)
    elif type(value) is int and words in (["version"], ["revision"]):
        choices.append(1)
    elif _is_later_event(words) and not TIME_WORDS.isdisjoint(words_of(name)):
        return cleared(schemas, schema, is_required or words[-1] == "sent", value)  # to make a message is to send it
    elif words[0] in ENDED - {"success"} or (words[0] == "last" and words[-1] not in ("name", "modified", "updated")):
        is_event = len(words) > 1 or type(value) is not int or value > 10**8
        return cleared(schemas, schema, is_required, value) if is_event and words[-1] not in ("url", "4") else value
    return next((it for it in choices if schemas.fits(it, schema, "response")), value)


def _is_later_event(words: list[str]) -> bool:
    """As in `voided_at` and `email_sent_at`."""
    return (words[-1].endswith("ed") or words[-1] in ("sent", "seen", "read")) and words[-1] not in _AT_BIRTH
