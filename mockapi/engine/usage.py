"""Reading a sandbox's counters without making a call."""

from functools import lru_cache
from typing import TYPE_CHECKING

from mockapi.fixture.model import Plan
from mockapi.limits.limit import Limit
from mockapi.limits.meter import Reading
from mockapi.sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from mockapi.engine.engine import Engine


@lru_cache(maxsize=256)
def scopes_of_limit(engine: Engine, plan: Plan, limit: Limit) -> tuple[str, ...]:
    """The scopes, or the families, for which a limit has a counter."""
    if not {"scope", "family"} & set(limit.by):
        return ()
    routes = (engine.route(it) for it in engine.profile.document.operations.values())
    charges = (it for route in routes for it in route.charges(plan, True).ordinary)
    return tuple(dict.fromkeys(it.scope for it in charges if it.limit is limit and it.scope))


def survey(engine: Engine, sandbox: Sandbox, now: int) -> list[Reading]:
    """Each limit and scope as the main token sees it, opened or not, and every other counter in use."""
    readings: list[Reading] = []
    for limit in sandbox.plan.limits.values():
        expected = [
            {"account": "", "token": sandbox.token.name, "scope": scope, "family": scope.partition(":")[0]}
            for scope in scopes_of_limit(engine, sandbox.plan, limit) or [""]
        ]
        readings += sandbox.meter.survey(limit, expected, now)
    return readings
