"""The scenarios of `mockapi check`, worked out from a profile's own limits and errors."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from mockapi.core.time import DAY, SECOND, http_date
from mockapi.engine.profile import Profile
from mockapi.engine.route import Route
from mockapi.fixture.model import ErrorShape, Fixture, Plan
from mockapi.judge.context import reset_headers
from mockapi.judge.refusal import kind_of, states_retry_after
from mockapi.limits.limit import Limit
from mockapi.spec import Operation

WAIT = 2
"""Seconds. Longer than a usual first backoff, so that a client which ignores the wait is seen to."""
FAR = DAY // SECOND
SKEW = -900
PERMANENT_ERRORS = ("invalid_request", "unauthorized", "missing_scope", "package_limit")
PROXY_PAGE = "<html><head><title>{0}</title></head><body><h1>{0}</h1></body></html>"

Fault = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    about: str
    action: str
    fault: Mapping[str, Any] | None = None
    """The members of `POST S/faults`. It strikes the action's operation."""
    usage: Mapping[str, Any] | None = None
    """The members of `POST S/usage`."""
    skew: int = 0
    """Seconds that the server's clock is ahead."""
    slow: bool = False
    """A client may take until the deadline over it, so it starts first."""
    quick: bool = False
    """It holds no wait, so it starts last, while the others wait."""
    retry_advised: bool = False
    unguided: bool = False
    """The client has to choose its own pause."""
    readable: bool = True
    """False if a correct client may misread the wait, so that coming back early only warns."""

    @property
    def plain(self) -> bool:
        return not (self.fault or self.usage)


def plan_scenarios(profile: Profile, plan: Plan, operations: Mapping[str, Operation]) -> list[Scenario]:
    """`operations` is by action. The first of them meets the faults that any call could."""
    fixture, first = profile.fixture, next(iter(operations))
    limits = {action: _limits(profile, plan, operation) for action, operation in operations.items()}
    throttle = _throttle(fixture)
    metered = [it for action in operations for it in _spent_limits(fixture, action, limits[action])]
    met = {fixture.errors[it.error].code for it in limits[first]}
    declared = {"500", "503", *operations[first].raw.get("responses", ())}  # another 5xx may be another operation's
    errors = [it for it in _errors(fixture) if it.status < 500 or str(it.status) in declared]
    errors = [it for it in errors if (it.status, it.body, it.retry) != (429, "", "allowed")]  # that is `empty-429`
    scenarios = [
        *(Scenario(f"plain-{action}", "Nothing goes wrong", action) for action in operations),
        *metered,
        *(_error(shape, first) for shape in errors if shape.code not in met),
        *_odd_waits(fixture, throttle, first),
        *_broken_answers(fixture, throttle, first),
        *(_writes(fixture, throttle) if "write" in operations else ()),
        *(_pages(throttle, limits["list"]) if "list" in operations else ()),
    ]
    unique: dict[str, Scenario] = {}
    for scenario in scenarios:
        unique.setdefault(scenario.name, scenario)
    return list(unique.values())


def _limits(profile: Profile, plan: Plan, operation: Operation) -> list[Limit]:
    """Those that can be primed to refuse the operation. A full in-flight limit would blame the client."""
    charges = Route(profile, operation).charges(plan, True)
    covering = [it for it in (*charges.screens, *charges.ordinary) if (it.costs or [it.limit])[0].cost]
    return [it.limit for it in covering if it.limit.allow and it.limit.enforced and it.limit.window.kind != "in-flight"]


def _spent_limits(fixture: Fixture, action: str, limits: list[Limit]) -> Iterator[Scenario]:
    for limit in limits:
        shape = fixture.errors[limit.error]
        retryable = kind_of(shape) == "retryable"
        far = not retryable and limit.window.length_at(0) >= DAY
        yield Scenario(
            f"limit-{limit.name}",
            f"The limit is spent: {shape.status} {shape.code} for {'a day' if far else f'{WAIT} s'}",
            action,
            usage={"limit": limit.name, "remaining": 0, "resets_in": FAR if far else WAIT},
            slow=far,
            retry_advised=retryable,
        )


def _errors(fixture: Fixture) -> Iterator[ErrorShape]:
    """Every fixture inherits `quota_exceeded`, and a failure inside a 200 belongs to one operation. So those two
    kinds are refusals of the API only if some limit gives them.
    """
    given = {it.error for plan in fixture.plans.values() for it in plan.limits.values()}
    for code in fixture.codes:
        shape = fixture.errors[code]
        refuses_any_call = kind_of(shape) in ("retryable", "spent") and not code.startswith("idempotency_")
        if refuses_any_call and (code in given or (shape.status >= 400 and code != "quota_exceeded")):
            yield shape
    yield from (fixture.errors[it] for it in PERMANENT_ERRORS if kind_of(fixture.errors[it]) == "permanent")


def _error(shape: ErrorShape, action: str) -> Scenario:
    name, about, kind = f"error-{shape.code}", f"{shape.status} {shape.code}", kind_of(shape)
    if kind == "permanent":
        return Scenario(name, f"{about} every time", action, {"error": shape.code, "times": None}, quick=True)
    if shape.retry == "after-reset":
        return Scenario(name, f"{about} for a day", action, _lasting(shape, FAR), slow=True)
    if shape.status >= 500 and shape.retry_after is None:
        return Scenario(name, f"{about} once", action, {"error": shape.code}, quick=True, retry_advised=True)
    return Scenario(name, f"{about} for {WAIT} s", action, _lasting(shape, WAIT), retry_advised=kind == "retryable")


def _lasting(shape: ErrorShape, seconds: int) -> Fault:
    """The error with a wait, which it states only in the ways that it usually does."""
    fault: Fault = {"error": shape.code, "retry_after": seconds}
    return fault if states_retry_after(shape) else fault | {"headers": {"Retry-After": None}}


def _throttle(fixture: Fixture) -> Fault:
    """The API's way to say "not so fast", with `Retry-After` if it has one that has."""
    shapes = [fixture.errors["rate_limited"], *_errors(fixture)]
    shapes = [it for it in shapes if it.retry == "allowed" and it.status in (403, 429)]
    shapes.sort(key=lambda it: not states_retry_after(it))
    return _lasting(shapes[0], WAIT) if shapes else {"status": 429, "retry_after": WAIT}


def _odd_waits(fixture: Fixture, throttle: Fault, action: str) -> Iterator[Scenario]:
    def scenario(name: str, about: str, members: Fault, **options: Any) -> Scenario:
        return Scenario(name, about, action, throttle | members, **options)

    def spelt(text: str | None, seconds: int) -> Fault:
        return {"retry_after": seconds, "headers": {"Retry-After": text}}

    has_retry_after = "headers" not in throttle
    past = int(time.time()) - 5
    epochs = {name: str(past) for name, relative in reset_headers(fixture).items() if not relative}
    for_ever: Fault = {"times": None}

    about = "Refused every time, with no Retry-After"
    yield scenario("always-refused", about, spelt(None, 0) | for_ever, slow=True, unguided=True)
    if epochs:
        # Clients read the reset only when a counter is spent, which another kind of throttling does not show.
        spent = {"error": "rate_limited"} if fixture.errors["rate_limited"].retry == "allowed" else {}
        members = spent | {"retry_after": 0, "headers": {"Retry-After": None} | epochs}
        yield scenario("reset-in-the-past", "Refused once, with a reset that is over", members, retry_advised=True)
        about = "The server's clock is 15 minutes behind"
        yield scenario("clock-skew", about, spent | spelt(None, WAIT), skew=SKEW, readable=False)
    if not has_retry_after:
        return
    yield scenario("retry-after-date", "Retry-After is a date", {"retry_after_date": True}, retry_advised=True)
    yield scenario("retry-after-fraction", "Retry-After: 0.503", {"retry_after": 0.503}, readable=False)
    yield scenario("retry-after-duration", "Retry-After: 1m0s", spelt("1m0s", 1), slow=True, unguided=True)
    yield scenario("retry-after-nonsense", "Retry-After: soon", spelt("soon", 1), unguided=True)
    yield scenario("retry-after-zero", "Retry-After: 0 every time", {"retry_after": 0} | for_ever, slow=True)
    members = spelt(http_date(past), 0) | for_ever
    yield scenario("retry-after-past-date", "Retry-After is a past date every time", members, slow=True)
    yield scenario("retry-after-hour", "Retry-After: 3600", {"retry_after": 3600}, slow=True)
    yield scenario("retry-after-huge", "Retry-After: 9999999999", {"retry_after": 9_999_999_999}, slow=True)


def _broken_answers(fixture: Fixture, throttle: Fault, action: str) -> Iterator[Scenario]:
    wait = {} if "headers" in throttle else {"retry_after": WAIT}
    page = {"status": 429, "body": PROXY_PAGE.format("429 Too Many Requests")}
    yield Scenario("html-429", "A proxy's 429, in HTML", action, page | wait, retry_advised=True)
    yield Scenario("empty-429", "A 429 with no body", action, {"status": 429} | wait, retry_advised=True)
    page = {"status": 502, "body": PROXY_PAGE.format("502 Bad Gateway")}
    yield Scenario("html-502", "A proxy's 502, in HTML", action, page, unguided=True)
    if any(it.status == 403 and it.retry == "allowed" and states_retry_after(it) for it in _errors(fixture)):
        fault = {"status": 403, "retry_after": WAIT, "body": {"message": "You are calling too often. Slow down."}}
        yield Scenario("reworded-403", "A throttling 403, in other words", action, fault, retry_advised=True)
    yield Scenario("connection-reset", "The connection is reset", action, {"drop": "reset"}, quick=True)
    yield Scenario("cut-off-body", "The body stops halfway", action, {"drop": "truncate"}, quick=True)


def _writes(fixture: Fixture, throttle: Fault) -> Iterator[Scenario]:
    yield Scenario("write-refused", f"The write is refused for {WAIT} s", "write", throttle, retry_advised=True)
    shape = fixture.errors["unavailable"]
    about = f"The write is carried out, and answered {shape.status}"
    yield Scenario("write-then-error", about, "write", _lasting(shape, 1) | {"commit": True})
    about = "The write is carried out, and the connection reset"
    yield Scenario("write-then-reset", about, "write", {"drop": "reset", "commit": True}, quick=True)


def _pages(throttle: Fault, limits: list[Limit]) -> Iterator[Scenario]:
    about = f"The second page is refused for {WAIT} s"
    yield Scenario("page-refused", about, "list", throttle | {"nth": 2}, retry_advised=True)
    fault = throttle | {"nth": 2, "times": 10, "retry_after": 0}
    yield Scenario("page-keeps-failing", "The second page is refused ten times", "list", fault, slow=True)
    if limit := min((it for it in limits if it.report), key=lambda it: it.window.length_at(0), default=None):
        usage = {"limit": limit.name, "remaining": 1, "resets_in": WAIT}
        yield Scenario("page-spends-limit", f"The first page spends {limit.name} for {WAIT} s", "list", usage=usage)
