"""Reading and replacing a sandbox's records."""

from typing import Any

from msgspec import json

from mockapi.answers.links import STAND_IN
from mockapi.control.asked import Asked, Slow
from mockapi.control.calls.journal import QUICK
from mockapi.control.problem import Problem
from mockapi.core.wording import not_one_of


def list_collections(asked: Asked) -> Any:
    keeper = asked.engine.profile.behaviour.keeper
    return {"collections": [{"name": it, "count": len(keeper.open(asked.sandbox, it))} for it in keeper.names()]}


def get_records(asked: Asked) -> Any:
    keeper, name, last = asked.engine.profile.behaviour.keeper, _name(asked), asked.params.get("last")
    records = keeper.snapshot(asked.sandbox, name, last)
    origin = json.encode(asked.origin)[1:-1]  # escaped, since it comes from a header

    def listing() -> Any:
        return {"records": [json.decode(json.encode(it).replace(STAND_IN, origin)) for it in records]}

    return listing() if (last or len(keeper.open(asked.sandbox, name))) <= QUICK else Slow(listing)


def set_records(asked: Asked) -> Any:
    asked.engine.profile.behaviour.keeper.replace(asked.sandbox, _name(asked), asked.body)
    return get_records(asked)


def _name(asked: Asked) -> str:
    name, names = str(asked.params["collection"]), asked.engine.profile.behaviour.keeper.names()
    if name not in names:
        raise Problem(404, not_one_of(name, "a collection", names))
    return name
