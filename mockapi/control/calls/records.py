"""Reading and replacing a sandbox's records."""

from typing import Any

from msgspec import json

from mockapi.answers.links import STAND_IN
from mockapi.control.asked import Asked
from mockapi.control.problem import Problem
from mockapi.core.wording import not_one_of


def list_collections(asked: Asked) -> Any:
    keeper = asked.engine.profile.behaviour.keeper
    return {"collections": [{"name": it, "count": len(keeper.open(asked.sandbox, it))} for it in keeper.names()]}


def get_records(asked: Asked) -> Any:
    records = list(asked.engine.profile.behaviour.keeper.open(asked.sandbox, _name(asked)).values())
    origin = json.encode(asked.origin)[1:-1]  # escaped, since it comes from a header
    return {"records": json.decode(json.encode(records).replace(STAND_IN, origin))}


def set_records(asked: Asked) -> Any:
    asked.engine.profile.behaviour.keeper.replace(asked.sandbox, _name(asked), asked.body)
    return get_records(asked)


def _name(asked: Asked) -> str:
    name, names = str(asked.params["collection"]), asked.engine.profile.behaviour.keeper.names()
    if name not in names:
        raise Problem(404, not_one_of(name, "a collection", names))
    return name
