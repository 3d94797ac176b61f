"""Making, describing and removing sandboxes, and changing their accounts."""

from itertools import islice
from secrets import token_hex
from typing import Any

from msgspec.structs import replace

from mockapi.control.asked import Asked
from mockapi.control.calls.clock import get_clock
from mockapi.control.curl import Curl
from mockapi.control.problem import Problem, bad_field
from mockapi.core.errors import ApiError
from mockapi.core.time import format_instant
from mockapi.engine.engine import Engine
from mockapi.fixture.model import DEFAULT, Setup
from mockapi.sandbox.registry import MAX_SANDBOXES
from mockapi.sandbox.sandbox import Sandbox

LISTED = 100
SERVER = token_hex(6)


def list_sandboxes(asked: Asked) -> Any:
    every, ready_made = asked.engine.sandboxes.by_id, asked.engine.profile.fixture.sandboxes
    newest = islice((name for name in reversed(every) if name not in ready_made), LISTED)
    listed = [_outline(every[name]) for name in (*ready_made, *newest)]
    return {"sandboxes": listed, "total": len(every), "server": SERVER, "loaded": asked.once(_load_id)}


def _load_id(engine: Engine) -> str:
    return token_hex(6)


def create_sandbox(asked: Asked) -> Any:
    sandboxes, fixture = asked.engine.sandboxes, asked.engine.profile.fixture
    if len(sandboxes.by_id) - len(fixture.sandboxes) >= MAX_SANDBOXES:
        raise Problem(409, f"The server holds at most {MAX_SANDBOXES} sandboxes. Delete those that you are done with.")
    keys = dict(asked.body)
    usual = Setup(fixture.default_plan, latency=fixture.sandboxes[DEFAULT].latency)
    setup = fixture.sandboxes[keys.pop("from")] if "from" in keys else usual
    if "now" in keys:
        keys |= {"now": asked.instant("now"), "speed": keys.get("speed")}
    if "stock" in keys:
        keys["stock"] = keys["stock"]["operation"], keys["stock"]["count"]
    if "records" in keys:
        keys["records"] = {**setup.records, **keys["records"]}
    try:
        return get_sandbox(replace(asked, sandbox=sandboxes.create(replace(setup, **keys))))
    except ApiError as error:
        raise bad_field("records" if "records" in keys else "stock", str(error)) from None


def _outline(sandbox: Sandbox) -> dict[str, Any]:
    return {
        "id": sandbox.id,
        "description": sandbox.setup.description,
        "plan": sandbox.plan.name,
        "ready_made": sandbox.id in sandbox.fixture.sandboxes,
        "calls": sandbox.journal.total,
    }


def get_sandbox(asked: Asked) -> Any:
    sandbox = asked.sandbox
    return {
        **_outline(sandbox),
        **get_clock(asked),
        "token": sandbox.token.value,
        "tokens": {name: token.value for name, token in sandbox.tokens.items()},
        "started_at": format_instant(sandbox.started_at),
        "seed": sandbox.setup.seed,
        "latency": sandbox.latency,
        "soft_overage": sandbox.soft_overage,
        "suspended": sandbox.suspended,
        "curl": asked.once(Curl).line(asked.origin, sandbox),
    }


def delete_sandbox(asked: Asked) -> None:
    if asked.sandbox.id in asked.sandbox.fixture.sandboxes:
        raise Problem(409, f"{asked.sandbox.id} is ready-made, and others may rely on it. Reset it instead.")
    asked.engine.sandboxes.remove(asked.sandbox)


def reset_sandbox(asked: Asked) -> Any:
    asked.engine.sandboxes.reset(asked.sandbox)
    return get_sandbox(asked)


def update_account(asked: Asked) -> Any:
    sandbox, body = asked.sandbox, asked.body
    sandbox.soft_overage = body.get("soft_overage", sandbox.soft_overage)
    sandbox.suspended = body.get("suspended", sandbox.suspended)
    sandbox.latency = body.get("latency", sandbox.latency)
    if "plan" in body:
        sandbox.change_plan(sandbox.fixture.plans[body["plan"]], sandbox.now())
        asked.engine.profile.behaviour.keeper.plan_changed(sandbox)
    sandbox.changes += 1
    return get_sandbox(asked)
