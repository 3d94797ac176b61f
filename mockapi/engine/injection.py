"""Carrying out injected faults and simulated latency."""

import msgspec
from msgspec.structs import replace

from mockapi.core.delivery import Delivery
from mockapi.core.errors import ApiError
from mockapi.core.reply import JSON, Reply
from mockapi.core.time import http_date
from mockapi.engine import access, inputs, metering
from mockapi.engine.exchange import Exchange
from mockapi.limits.headers import milliseconds, whole_seconds
from mockapi.limits.meter import Reading
from mockapi.sandbox.faults import Strike


class Struck(Exception):
    """A fault answers in place of the operation."""


def inject(exchange: Exchange) -> None:
    if not exchange.sandbox.faults.active:
        return
    strike = exchange.strike = exchange.sandbox.faults.strike(exchange, exchange.now)
    if strike is None:
        return
    effect = strike.fault.effect
    if not strike.again and (effect.delay or effect.hold or effect.drop):
        exchange.delivery = Delivery(effect.delay, None, effect.drop)
        exchange.delivery.hold = strike.fault.hold(exchange.delivery)
    if strike.replaces_answer and (strike.again or not effect.commit):
        raise Struck


def add_latency(exchange: Exchange) -> None:
    if not exchange.sandbox.latency:
        return
    rule = inputs.first_match(
        exchange, (it for it in exchange.sandbox.fixture.latency if exchange.route.within(it.covers))
    )
    if rule:
        exchange.delivery = exchange.delivery or Delivery()
        exchange.delivery.delay += exchange.sandbox.latency * exchange.sandbox.noise.uniform(
            rule.seconds[0], rule.seconds[-1]
        )


def injected_error(exchange: Exchange, strike: Strike) -> ApiError:
    """An error that a limit could have given carries that limit's figures, as if it were spent."""
    errors, readings = exchange.sandbox.fixture.errors, metering.read(exchange)
    shape = errors[strike.fault.effect.error or ""]
    limits = [it for it in exchange.plan.limits.values() if it.allow is not None]
    givers = [it for it in limits if errors[it.error] is shape]
    givers = givers or [it for it in limits if errors[it.error] is errors.get(shape.variant_of or "")]
    reading = next((it for it in readings if it.limit in givers), None)
    if reading is None and givers:
        reading = exchange.sandbox.meter.tables[givers[0]].peek(("",) * len(givers[0].by), exchange.now)
    exchange.refused_by = None
    if reading is None:
        return ApiError(shape.code, wait=strike.wait, **access.reject_token(exchange, shape))
    spent: Reading = replace(reading, used=reading.allow or 0, blocked_until=exchange.now + (strike.wait or 0))
    exchange.readings = [spent if it is reading else it for it in readings]
    exchange.from_gateway = not reading.limit.report and (reading.limit.screen or reading.limit.counts == "failed-auth")
    exchange.refused_by = spent
    return ApiError(shape.code, wait=strike.wait, violated=[reading.limit.name])


def raw_reply(strike: Strike) -> Reply:
    """What something in front of the API would send: it has none of the API's own headers."""
    body = strike.fault.effect.body
    status = strike.fault.effect.status or 502
    if not isinstance(body, str):
        return Reply(msgspec.json.encode(body), status, JSON)
    media_type = "text/html" if body.lstrip().startswith("<") else "text/plain"
    return Reply(body.encode(), status, f"{media_type}; charset=utf-8" if body else None)


def restyle(exchange: Exchange, strike: Strike, reply: Reply) -> None:
    """Apply the fault's own spelling of `Retry-After`, and its headers."""
    effect, wait = strike.fault.effect, strike.wait
    stated = effect.retry_after
    if wait is None:
        if stated is None or isinstance(stated, str):
            reply.set_header("Retry-After", stated)
    elif effect.retry_after_date:
        reply.set_header("Retry-After", http_date(whole_seconds(exchange.now + wait)))
    elif isinstance(stated, float):
        reply.set_header("Retry-After", str(milliseconds(wait) / 1000))
    elif isinstance(stated, int) and "Retry-After" not in reply.headers:
        reply.set_header("Retry-After", str(whole_seconds(wait)))
    for name, value in effect.headers.items():
        reply.set_header(name, value)
