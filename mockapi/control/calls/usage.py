"""Showing a sandbox's counters, and putting one where a test needs it."""

from collections.abc import Callable
from typing import Any

from mockapi.control.asked import Asked
from mockapi.control.problem import bad_choice, bad_field
from mockapi.core.time import SECOND, format_instant, microseconds
from mockapi.engine.engine import Engine
from mockapi.engine.keys import counter_key
from mockapi.engine.usage import survey, survey_caps
from mockapi.fixture.model import Grant
from mockapi.limits.limit import Limit
from mockapi.limits.meter import ANY, Reading
from mockapi.limits.windows import InFlight
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import FOREIGN_NAME, Token, foreign_token


def set_usage(asked: Asked) -> Any:
    sandbox, prime = asked.sandbox, _primer(asked.engine, asked.sandbox, asked.body)
    if asked.body.get("on_next_call"):
        sandbox.before_next_call.append(prime)
    else:
        prime(sandbox.clock.now())
    sandbox.changes += 1
    return get_usage(asked)


def get_usage(asked: Asked) -> Any:
    engine, sandbox = asked.engine, asked.sandbox
    now, used = sandbox.now(), engine.profile.behaviour.keeper.cap_usage(sandbox)
    return {
        "now": format_instant(now),
        "counters": [_counter(reading, sandbox, now) for reading in survey(engine.routes, sandbox, now)],
        "token_caps": [
            _counter(reading, sandbox, now) | {"capped": token.name}
            for token, reading in survey_caps(engine.routes, sandbox, now)
        ],
        "caps": [{"cap": name, "used": used.get(name), "allowed": it} for name, it in sandbox.plan.caps.items()],
    }


def _counter(reading: Reading, sandbox: Sandbox, now: int) -> dict[str, Any]:
    limit, resets_at = reading.limit, reading.reset_at(now)
    key = {name: value for name, value in zip(limit.by, reading.key, strict=True) if value}
    return (
        {"limit": limit.name, "scope": key.get("family")}
        | key
        | {
            "allow": reading.allow,
            "used": reading.used,
            "remaining": None if reading.allow is None else reading.remaining,
            "window": limit.window.kind,
            "per": limit.window.length_at(now) / SECOND,
            "counts": limit.counts,
            "resets_at": format_instant(resets_at),
            "resets_in": (resets_at - now) / SECOND,
            "timed": not isinstance(reading.counter, InFlight),
            "soft": limit.soft is not None and sandbox.soft_overage,
        }
    )


def _primer(engine: Engine, sandbox: Sandbox, asked: dict[str, Any]) -> Callable[[int], None]:
    """Check the request now, and give back what carries it out at some instant."""
    limits = {name: it for name, it in sandbox.plan.limits.items() if it.allow is not None}
    limit = limits.get(asked["limit"])
    if limit is None:
        raise bad_choice(
            "limit", asked["limit"], f"a limit with a figure on the {sandbox.plan.name} plan", list(limits)
        )
    if not limit.enforced:
        raise bad_field("limit", "The unlimited plan never refuses. Change the sandbox's plan first.")
    token = _token(engine, sandbox, asked.get("token"))
    allow = limit.allowance(token.grant.cap) or 0
    if asked["remaining"] > allow:
        raise bad_field("remaining", f"{limit.name} allows {allow}, so no more than that can remain.")
    scope = _scope(engine, sandbox, limit, asked.get("scope"))
    table, pattern = sandbox.meter.tables[limit], counter_key(limit, token, scope)

    def prime(now: int) -> None:
        resets_at = now + max(1, microseconds(asked["resets_in"])) if "resets_in" in asked else None
        table.prime(pattern, now, allow - asked["remaining"], resets_at)

    return prime


def _token(engine: Engine, sandbox: Sandbox, asked: str | None) -> Token:
    if asked is None:
        return sandbox.token
    owner, token = engine.sandboxes.find(asked) or (sandbox, sandbox.tokens.get(asked))
    if token and owner is sandbox:
        return token
    if engine.identifier.accepts_any_credential and not token:
        return Token(asked, asked, Grant(), issued=False) if FOREIGN_NAME.fullmatch(asked) else foreign_token(asked)
    raise bad_field(
        "token", f"It is not one of this sandbox's tokens, which are named: {', '.join(list(sandbox.tokens)[:25])}."
    )


def _scope(engine: Engine, sandbox: Sandbox, limit: Limit, asked: str | None) -> str:
    scopes = engine.routes.scopes(sandbox.plan, limit)
    if asked is None:
        return ANY
    if not scopes:
        raise bad_field("scope", f"{limit.name} is not counted by scope. Leave it out.")
    if (asked if "scope" in limit.by else asked.partition(":")[0]) not in scopes:
        raise bad_choice("scope", asked, f"a scope that {limit.name} counts", list(scopes))
    return asked
