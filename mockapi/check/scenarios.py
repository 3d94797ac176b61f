"""The scenarios of `mockapi check`, worked out from a profile's own limits and errors."""

import re
import time
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from mockapi.check import action_scenarios
from mockapi.check.scenario import ONE_DAY, WAIT, Fault, Scenario, lasting
from mockapi.core.time import DAY, http_date
from mockapi.engine.profile import Profile
from mockapi.engine.route import Route
from mockapi.fixture.model import ErrorShape, Fixture, Plan
from mockapi.judge.context import reset_headers
from mockapi.judge.refusal import THROTTLING, kind_of, states_retry_after
from mockapi.limits.limit import Limit
from mockapi.spec import Operation

PERMANENT_ERRORS = ("invalid_request", "unauthorized", "missing_scope", "package_limit")
PROXY_PAGE = "<html><head><title>{0}</title></head><body><h1>{0}</h1></body></html>"
OTHER_RESET = 600
FRACTION = re.compile(r"_exact|\.[0-9]")
"""In the template of a header."""


def plan_scenarios(profile: Profile, plan: Plan, operations: Mapping[str, Operation]) -> list[Scenario]:
    """`operations` is by action. The first of them meets the faults that any call could."""
    fixture, first = profile.fixture, next(iter(operations))
    limits = {action: _limits(profile, plan, operation) for action, operation in operations.items()}
    given_by_limits = {fixture.errors[it.error].code for it in limits[first]}
    throttle = _throttle(fixture)
    declared = {"500", "503", *operations[first].raw.get("responses", ())}  # another 5xx may be another operation's
    errors = [it for it in _errors(fixture) if it.status < 500 or str(it.status) in declared]
    errors = [it for it in errors if (it.status, it.body, it.retry) != (429, "", "allowed")]  # that is `empty-429`
    scenarios = [
        *(Scenario(f"plain-{action}", "Nothing goes wrong", action) for action in operations),
        *(it for action in operations for it in _spent_limits(fixture, action, limits[action])),
        *(_error(shape, first) for shape in errors if shape.code not in given_by_limits),
        *_odd_waits(fixture, throttle, first),
        *_broken_answers(fixture, throttle, first),
        *(action_scenarios.writes(fixture, throttle) if "write" in operations else ()),
        *(
            action_scenarios.pages(profile, operations["list"], throttle, limits["list"])
            if "list" in operations
            else ()
        ),
        *(action_scenarios.streams(profile, operations["stream"]) if "stream" in operations else ()),
        *action_scenarios.tokens(profile, operations, throttle),
    ]
    unique: dict[str, Scenario] = {}
    for it in scenarios:
        faults = tuple(_with_steady_resets(fault, fixture, limits[it.action]) for fault in it.faults)
        unique.setdefault(it.name, replace(it, faults=faults))
    return list(unique.values())


def _with_steady_resets(fault: Fault, fixture: Fixture, limits: list[Limit]) -> Fault:
    """The reset of a limit that did not refuse depends on the time of day, and some clients wait for it all the same.

    So a server error goes without one, and in another refusal it is a fixed time away.
    """
    shape = fixture.errors.get(fault.get("error", ""))
    if not (shape and limits) or "after_events" in fault or any(fixture.errors[it.error] is shape for it in limits):
        return fault
    resets: dict[str, str | None] = {}
    if shape.status >= 500:
        resets = {name: None for name, header in fixture.headers.items() if "reset" in header.value}
    elif kind_of(shape) == "retryable" and any(it.report for it in limits):
        epoch = int(time.time()) + OTHER_RESET
        resets = {name: str(OTHER_RESET if relative else epoch) for name, relative in reset_headers(fixture).items()}
    return fault | {"headers": resets | fault.get("headers", {})}


def _limits(profile: Profile, plan: Plan, operation: Operation) -> list[Limit]:
    """Those that can be primed to refuse the operation. A full in-flight limit would blame the client."""
    charges = Route(profile, operation).charges(plan, True)
    covering = [it for it in (*charges.screens, *charges.ordinary) if (it.costs or [it.limit])[0].cost]
    return [it.limit for it in covering if it.limit.allow and it.limit.enforced and it.limit.window.kind != "in-flight"]


def _spent_limits(fixture: Fixture, action: str, limits: list[Limit]) -> Iterator[Scenario]:
    for limit in limits:
        shape = fixture.errors[limit.error]
        retryable = kind_of(shape) == "retryable"
        is_long = not retryable and limit.window.length_at(0) >= DAY
        yield Scenario(
            f"limit-{limit.name}",
            f"The limit is spent: {shape.status} {shape.code} for {'a day' if is_long else f'{WAIT} s'}",
            action,
            usage={"limit": limit.name, "remaining": 0, "resets_in": ONE_DAY if is_long else WAIT},
            length="long" if is_long else "usual",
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
        refuses_any_call &= shape.status != 400  # OAuth's device flow says "not yet" so
        if refuses_any_call and (code in given or (shape.status >= 400 and code != "quota_exceeded")):
            yield shape
    yield from (fixture.errors[it] for it in PERMANENT_ERRORS if kind_of(fixture.errors[it]) == "permanent")


def _error(shape: ErrorShape, action: str) -> Scenario:
    def scenario(how_long: str, fault: Fault, **options: Any) -> Scenario:
        return Scenario(f"error-{shape.code}", f"{shape.status} {shape.code} {how_long}", action, (fault,), **options)

    if (kind := kind_of(shape)) == "permanent":
        return scenario("every time", {"error": shape.code, "times": None}, length="short")
    if shape.retry == "after-reset":
        return scenario("for a day", lasting(shape, ONE_DAY), length="long")
    if shape.status >= 500 and shape.retry_after is None:
        return scenario("once", {"error": shape.code}, length="short", retry_advised=True)
    return scenario(f"for {WAIT} s", lasting(shape, WAIT), retry_advised=kind == "retryable")


def _throttle(fixture: Fixture) -> Fault:
    """The API's way to say "not so fast", with `Retry-After` if it has one that has."""
    shapes = [fixture.errors["rate_limited"], *_errors(fixture)]
    shapes = [it for it in shapes if it.retry == "allowed" and it.status in THROTTLING]
    shapes.sort(key=lambda it: not states_retry_after(it))
    return lasting(shapes[0], WAIT) if shapes else {"status": 429, "retry_after": WAIT}


def _spellings(fixture: Fixture) -> set[str]:
    """The API's own ways to write `Retry-After` that HTTP does not have."""
    headers = (it for shape in fixture.errors.values() for it in shape.headers.items())
    has_fraction = any(name.lower() == "retry-after" and FRACTION.search(value or "") for name, value in headers)
    return {*(fixture.check or {}).get("retry_after_spellings", ()), *(["fraction"] if has_fraction else ())}


def _odd_waits(fixture: Fixture, throttle: Fault, action: str) -> Iterator[Scenario]:
    def scenario(name: str, about: str, members: Fault, **options: Any) -> Scenario:
        return Scenario(name, about, action, (throttle | members,), **options)

    def spelt(text: str | None, seconds: int) -> Fault:
        return {"retry_after": seconds, "headers": {"Retry-After": text}}

    def misspelt(spelling: str, text: str, members: Fault, **options: Any) -> Scenario:
        excused = () if spelling in _spellings(fixture) else ("crashed", "early-retry")
        return scenario(f"retry-after-{spelling}", f"Retry-After: {text}", members, only_warns_for=excused, **options)

    has_retry_after = "headers" not in throttle
    past = int(time.time()) - 5
    epochs = {name: str(past) for name, relative in reset_headers(fixture).items() if not relative}
    for_ever: Fault = {"times": None}

    about = "Refused every time, with no Retry-After"
    yield scenario("always-refused", about, spelt(None, 0) | for_ever, length="long", states_no_wait=True)
    if epochs:
        # Clients read the reset only when a counter is spent, which another kind of throttling does not show.
        spent = {"error": "rate_limited"} if fixture.errors["rate_limited"].retry == "allowed" else {}
        members = spent | {"retry_after": 0, "headers": {"Retry-After": None} | epochs}
        yield scenario("reset-in-the-past", "Refused once, with a reset that is over", members, retry_advised=True)
        about, members = "The server's clock is 15 minutes behind", spent | spelt(None, WAIT)
        yield scenario("clock-skew", about, members, clock_ahead_by=-900, only_warns_for=("early-retry",))
    if not has_retry_after:
        return
    yield scenario("retry-after-date", "Retry-After is a date", {"retry_after_date": True}, retry_advised=True)
    yield misspelt("fraction", "0.503", {"retry_after": 0.503})
    yield misspelt("duration", "1m0s", spelt("1m0s", 1), length="long", states_no_wait=True)
    yield misspelt("nonsense", "soon", spelt("soon", 1), states_no_wait=True)
    yield scenario("retry-after-zero", "Retry-After: 0 every time", {"retry_after": 0} | for_ever, length="long")
    members = spelt(http_date(past), 0) | for_ever
    yield scenario("retry-after-past-date", "Retry-After is a past date every time", members, length="long")
    yield scenario("retry-after-hour", "Retry-After: 3600", {"retry_after": 3600}, length="long")
    yield scenario("retry-after-huge", "Retry-After: 9999999999", {"retry_after": 9_999_999_999}, length="long")


def _broken_answers(fixture: Fixture, throttle: Fault, action: str) -> Iterator[Scenario]:
    def scenario(name: str, about: str, fault: Fault, **options: Any) -> Scenario:
        return Scenario(name, about, action, (fault,), **options)

    wait = {} if "headers" in throttle else {"retry_after": WAIT}
    page = {"status": 429, "body": PROXY_PAGE.format("429 Too Many Requests")}
    yield scenario("html-429", "A proxy's 429, in HTML", page | wait, retry_advised=True)
    yield scenario("empty-429", "A 429 with no body", {"status": 429} | wait, retry_advised=True)
    page = {"status": 502, "body": PROXY_PAGE.format("502 Bad Gateway")}
    yield scenario("html-502", "A proxy's 502, in HTML", page, states_no_wait=True)
    if any(it.status == 403 and it.retry == "allowed" and states_retry_after(it) for it in _errors(fixture)):
        fault = {"status": 403, "retry_after": WAIT, "body": {"message": "You are calling too often. Slow down."}}
        yield scenario("reworded-403", "A throttling 403, in other words", fault, retry_advised=True)
    yield scenario("connection-reset", "The connection is reset", {"drop": "reset"}, length="short")
    yield scenario("cut-off-body", "The body stops halfway", {"drop": "truncate"}, length="short")
