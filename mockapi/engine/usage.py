"""Reading a sandbox's counters without making a call."""

from mockapi.engine.keys import counter_key
from mockapi.engine.route import Routes
from mockapi.limits.meter import Reading
from mockapi.sandbox.sandbox import Sandbox


def survey(routes: Routes, sandbox: Sandbox, now: int) -> list[Reading]:
    """Each limit and scope as the main token sees it, opened or not, and every other counter in use."""
    readings: list[Reading] = []
    for limit in sandbox.plan.limits.values():
        keys = [counter_key(limit, sandbox.token, scope) for scope in routes.scopes(sandbox.plan, limit) or [""]]
        readings += sandbox.meter.survey(limit, keys, now)
    return readings
