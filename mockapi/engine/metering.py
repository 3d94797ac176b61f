"""Checking a call against its limits, and charging it.

Nothing can come between admitting and settling a call whose responder does not wait, so such a call is simply charged
once its outcome is known. One that waits reserves its cost on every limit, and gets back what it turns out not to owe.
"""

from collections.abc import Sequence
from functools import partial
from math import ceil

from mockapi.core.errors import ApiError
from mockapi.engine import inputs
from mockapi.engine.exchange import Exchange
from mockapi.engine.keys import counter_key
from mockapi.engine.route import Charge
from mockapi.limits.meter import Reading


def screen(exchange: Exchange) -> None:
    """The limits that need no account. What they refuse is not counted by any other limit."""
    scopes = exchange.profile.behaviour.charged_scopes(exchange.call()) if exchange.route.dynamic_scopes else ()
    exchange.charges = exchange.route.charges(exchange.plan, exchange.token is not None, scopes)
    if exchange.charges.screens:
        _gate(exchange, exchange.charges.screens)


def count_failed_authentication(exchange: Exchange) -> None:
    exchange.token, exchange.charges = None, exchange.route.charges(exchange.plan, False)
    _gate(exchange, exchange.charges.failed_auth)


def _gate(exchange: Exchange, charges: Sequence[Charge]) -> None:
    readings = [_read(exchange, charge) for charge in charges]
    refusal = _refusal(exchange, [it for it in readings if it.spent])
    for reading in readings:
        if refusal is None or (reading.limit.counts == "attempts" and not reading.blocked_until):
            reading.charge(exchange.now)
    if refusal:
        exchange.readings = []
        exchange.from_gateway = True
        raise refusal


def read(exchange: Exchange) -> list[Reading]:
    """The call's counters, as it finds them."""
    if exchange.readings is None:
        exchange.readings = [_read(exchange, charge) for charge in exchange.charges.ordinary]
    return exchange.readings


def admit(exchange: Exchange) -> None:
    exchange.attempted = True
    if spent := [it for it in read(exchange) if it.spent]:
        soft = [it for it in spent if it.limit.soft is not None and exchange.sandbox.soft_overage]
        if refusal := _refusal(exchange, [it for it in spent if it not in soft]):
            raise refusal
        exchange.overage = {name: value for it in soft for name, value in (it.limit.soft or {}).items()}
        exchange.note("overage", [it.limit.name for it in soft])
    exchange.admitted = True


def reserve(exchange: Exchange) -> None:
    """Before anything lets other calls in: a wait, or a call of the handler's own."""
    for reading in exchange.readings or ():
        if reading.cost and reading.charged_until is None:
            reading.charge(exchange.now)


def settle(exchange: Exchange, free: bool) -> None:
    if not exchange.attempted:
        return
    now, delivery = exchange.now, exchange.delivery
    counted = {
        "attempts": True,
        "admitted": exchange.admitted and not free,
        "successes": exchange.succeeded and not exchange.replayed,
    }
    for reading in exchange.readings or ():
        owes = reading.cost and counted[reading.limit.counts] and not reading.blocked_until
        if reading.limit.window.kind == "in-flight":  # an answer that leaves at once is never in flight beside another
            owes = owes and exchange.admitted and delivery is not None
            if owes and delivery:
                delivery.cleanups.append(partial(reading.release, now))
        if not owes:
            reading.release(now)
        elif reading.charged_until is None:
            reading.charge(now)


def write_headers(exchange: Exchange, headers: dict[str, str]) -> None:
    """Every authenticated call gets its limit headers, whichever step refused it."""
    readings = read(exchange)
    exchange.charges.headers.write(headers, readings, exchange.refused_by, exchange.now)
    if exchange.overage:
        headers.update(exchange.overage)


def _read(exchange: Exchange, charge: Charge) -> Reading:
    limit = charge.limit
    table = exchange.sandbox.meter.tables[limit]
    key = counter_key(limit, exchange.token, charge.scope, exchange)
    if "connection" in limit.by and key not in table.counters:
        exchange.connection.on_close(table.counters, key)
    cost = _cost(exchange, charge) if charge.costs else limit.cost
    return table.read(key, exchange.now, cost, limit.allowance(exchange.token.grant.cap if exchange.token else None))


def _cost(exchange: Exchange, charge: Charge) -> int:
    rule = inputs.first_match(exchange, charge.costs) if exchange.route.operation else None
    if rule is None:
        return charge.limit.cost
    value = inputs.value_of(exchange, rule.plus) if rule.plus else None
    plus = len(value) if isinstance(value, str | list) else ceil(value) if isinstance(value, int | float) else 0
    size = ceil(len(exchange.request.body) / rule.per_bytes) if rule.per_bytes else 0
    return rule.cost + min(max(plus, 0), 10**9) + size


def _refusal(exchange: Exchange, spent: list[Reading]) -> ApiError | None:
    if not spent:
        return None
    for reading in spent:
        exchange.sandbox.meter.tables[reading.limit].block(reading, exchange.now)
    if exchange.sandbox.fixture.several_spent == "resets-last":
        spent.sort(key=lambda reading: -reading.retry_at(exchange.now))
    exchange.refused_by = spent[0]
    return ApiError(spent[0].limit.error, violated=[it.limit.name for it in spent])
