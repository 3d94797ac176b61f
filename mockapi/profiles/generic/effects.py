"""What an action's name says that it does to a record: `archive` sets `archived`, and `reopen` takes `closed` back."""

from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.newness import ENDED, as_new, cleared, is_state
from mockapi.profiles.generic.shapes import options, singular
from mockapi.profiles.generic.times import essence_of
from mockapi.sandbox.records import Record
from mockapi.spec.moments import words_of

NOW = "$now"
_ALSO = {
    "complete": "done finished",
    "finish": "done completed",
    "close": "done",
    "pay": "paid",
    "send": "sent",
    "read": "read",
    "hide": "hidden",
    "freeze": "frozen",
    "start": "running inprogress doing active",
    "activate": "active",
    "deactivate": "inactive",
    "confirm": "succeeded",
    "publish": "public live",
    "retry": "queued pending",
    "resume": "active running",
    "reopen": "open",
    "enable": "active",
    "disable": "inactive",
    "verify": "verified",
}
_UNDOES = {
    "reopen": "close complete resolve",
    "open": "close",
    "restore": "archive delete trash",
    "resume": "pause suspend",
    "enable": "disable",
    "disable": "enable",
    "activate": "deactivate suspend",
    "deactivate": "activate",
    "reactivate": "deactivate suspend cancel",
}


def effects_of(model: Model, name: str, *, is_undone: bool = False) -> Record:
    """The members to set. `NOW` stands for the time of the call, and `ABSENT` removes one."""
    words = [it for it in words_of(name) if it not in ("mark", "as", "set", "make")] or [""]
    verb = words[0] if plain("".join(words[1:])) in ("", singular(model.noun)) else ""
    undone = [verb] if is_undone or not verb else [verb[2:]] if verb.startswith("un") else _UNDOES.get(verb, "").split()
    found: Record = {}
    for each in undone:
        found |= _marks(model, _results(each), is_set=False)
    return found if is_undone else found | _marks(model, _results(verb), is_set=True)


def _results(verb: str) -> list[str]:
    """What a record is once the verb has been done to it."""
    forms = [verb + "d", verb + "ed", verb + verb[-1:] + "ed", verb[:-1] + "ied", verb]
    return [*forms, *_ALSO.get(verb, "").split()] if verb else []


def _marks(model: Model, results: list[str], *, is_set: bool) -> Record:
    schemas, found = model.schemas, {}
    for name, schema in model.members.items():
        kind, states = model.field((name,)).kind, options(schemas, schema)
        value: Any = None
        if kind == "flag" and plain(name).removeprefix("is") in results:
            value = is_set
        elif kind == "time" and essence_of(name) in results and name not in (*model.stamps[0], *model.stamps[1]):
            found[name] = NOW if is_set else cleared(schemas, schema, name in model.required, NOW)
        elif named := [it for result in results for it in states if plain(str(it)) == result]:
            value = named[0] if is_set else as_new(schemas, {"status": schema}, set(), {"status": states[0]})["status"]
        elif (
            is_state(name)
            and not states
            and type(model.sample.get(name)) is str
            and (ended := [it for it in results if it in ENDED])
        ):
            value = ended[0] if is_set else "active"
        if value is not None and value is not ABSENT:
            found[name] = value
    return found


def applied(model: Model, record: Record, effects: Record, now: int) -> Record:
    changed = record | {name: model.stamp(name, now) if it == NOW else it for name, it in effects.items()}
    return {name: it for name, it in changed.items() if it is not ABSENT}
