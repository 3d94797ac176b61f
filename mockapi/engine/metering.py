"""Checking a call against its limits, and charging it.

Admission and settlement happen under one lock at one instant, so a limit on successes is simply charged once the
outcome is known: no other call can come in between and overshoot it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

from mockapi.core.errors import ApiError
from mockapi.engine import inputs
from mockapi.engine.route import Charge
from mockapi.handlers.call import Call
from mockapi.limits.meter import Reading

DIMENSIONS: dict[str, Callable[[Call, str], str]] = {
    "account": lambda call, scope: call.token.name if call.token and not call.token.issued else "",
    "token": lambda call, scope: call.token.name if call.token else "anonymous",
    "scope": lambda call, scope: scope,
    "family": lambda call, scope: scope.partition(":")[0],
    "address": lambda call, scope: call.connection.address,
    "connection": lambda call, scope: call.connection.id,
    "endpoint": lambda call, scope: call.request.path[:256],
    "operation": lambda call, scope: call.route.subject.operation,
}


def screen(call: Call) -> None:
    """The limits that need no account. What they refuse is not counted by any other limit."""
    scopes = call.engine.profile.behaviour.charged_scopes(call) if call.route.dynamic_scopes else ()
    call.charges = call.route.charges(call.plan, call.token is not None, scopes)
    if call.charges.screens:
        _gate(call, call.charges.screens)


def count_failed_authentication(call: Call) -> None:
    call.token, call.charges = None, call.route.charges(call.plan, False)
    _gate(call, call.charges.failed_auth)


def _gate(call: Call, charges: Sequence[Charge]) -> None:
    readings = [_read(call, charge) for charge in charges]
    refusal = _refusal(call, [it for it in readings if it.spent])
    for reading in readings:
        if refusal is None or (reading.limit.counts == "attempts" and not reading.blocked_until):
            reading.charge(call.now)
    call.screened = [*call.screened, *readings]
    if refusal:
        call.readings = []
        call.bare = True
        raise refusal


def read(call: Call) -> list[Reading]:
    """The call's counters, as it finds them."""
    if call.readings is None:
        call.readings = [_read(call, charge) for charge in call.charges.ordinary]
    return call.readings


def admit(call: Call) -> None:
    call.attempted = True
    if spent := [it for it in read(call) if it.spent]:
        soft = [it for it in spent if it.limit.soft is not None and call.sandbox.soft_overage]
        if refusal := _refusal(call, [it for it in spent if it not in soft]):
            raise refusal
        call.overage = {name: value for it in soft for name, value in (it.limit.soft or {}).items()}
    call.admitted = True


def settle(call: Call, free: bool) -> None:
    if not call.attempted:
        return
    counted = {
        "attempts": True,
        "admitted": call.admitted and not free,
        "successes": call.succeeded and not call.replayed,
    }
    for reading in call.readings or ():
        if not reading.cost or not counted[reading.limit.counts] or reading.blocked_until:
            continue
        if reading.limit.window.kind != "in-flight":
            reading.charge(call.now)
        elif call.admitted and call.delivery:  # an answer that leaves at once is never in flight beside another
            reading.charge(call.now)
            call.delivery.cleanups.append(partial(reading.counter.add, call.now, -reading.cost))


def write_headers(call: Call, headers: dict[str, str]) -> None:
    """Every authenticated call gets its limit headers, whichever step refused it."""
    readings = read(call)
    call.charges.headers.write(headers, readings, call.error.reading if call.error else None, call.now)
    if call.overage:
        headers.update(call.overage)


def _read(call: Call, charge: Charge) -> Reading:
    limit = charge.limit
    table = call.sandbox.meter.tables[limit]
    key = tuple([DIMENSIONS[name](call, charge.scope) for name in limit.by])
    if "connection" in limit.by and key not in table.counters:
        call.connection.on_close(table.counters, key)
    cost = _cost(call, charge) if charge.costs else limit.cost
    return table.read(key, call.now, cost, limit.allowance(call.token.grant.cap if call.token else None))


def _cost(call: Call, charge: Charge) -> int:
    rule = inputs.first_match(call, charge.costs) if call.route.operation else None
    if rule is None:
        return charge.limit.cost
    value = inputs.value_of(call, rule.plus) if rule.plus else None
    plus = len(value) if isinstance(value, str | list) else ceil(value) if isinstance(value, int | float) else 0
    size = ceil(len(call.request.body) / rule.per_bytes) if rule.per_bytes else 0
    return rule.cost + min(max(plus, 0), 10**9) + size


def _refusal(call: Call, spent: list[Reading]) -> ApiError | None:
    if not spent:
        return None
    for reading in spent:
        call.sandbox.meter.tables[reading.limit].block(reading, call.now)
    if call.sandbox.fixture.several_spent == "resets-last":
        spent.sort(key=lambda reading: -reading.retry_at(call.now))
    return ApiError(spent[0].limit.error, reading=spent[0], violated=[it.limit.name for it in spent])
