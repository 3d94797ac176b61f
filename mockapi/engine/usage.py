"""Reading a sandbox's counters without making a call."""

from collections.abc import Iterator

from mockapi.engine.keys import counter_key
from mockapi.engine.route import Routes
from mockapi.limits.limit import Limit
from mockapi.limits.meter import Key, Reading
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import Token

MAX_CAPPED = 20


def survey(routes: Routes, sandbox: Sandbox, now: int) -> Iterator[Reading]:
    """Each limit and scope as the main token sees it, opened or not, and every other counter in use."""
    for limit in sandbox.plan.limits.values():
        yield from sandbox.meter.survey(limit, _keys(routes, sandbox, limit, sandbox.token), now)


def survey_caps(routes: Routes, sandbox: Sandbox, now: int) -> Iterator[tuple[Token, Reading]]:
    """The counters in use as the newest tokens with a cap of their own see them, where that cap is the tighter."""
    for token in [it for it in sandbox.tokens.values() if it.grant.cap is not None][-MAX_CAPPED:]:
        for limit in sandbox.plan.limits.values():
            if (allow := limit.allowance(token.grant.cap)) != limit.allow:
                for key in _keys(routes, sandbox, limit, token):
                    reading = sandbox.meter.tables[limit].peek(key, now)
                    reading.allow = allow
                    if reading.used:
                        yield token, reading


def _keys(routes: Routes, sandbox: Sandbox, limit: Limit, token: Token) -> list[Key]:
    return [counter_key(limit, token, scope) for scope in routes.scopes(sandbox.plan, limit) or [""]]
