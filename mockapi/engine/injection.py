"""Carrying out injected faults and simulated latency."""

import msgspec
from msgspec.structs import replace

from mockapi.core.errors import ApiError
from mockapi.core.reply import JSON, Delivery, Reply
from mockapi.core.time import http_date
from mockapi.engine import inputs, metering
from mockapi.handlers.call import Call
from mockapi.limits.headers import milliseconds, whole_seconds
from mockapi.limits.meter import Reading
from mockapi.sandbox.faults import Strike


class Struck(Exception):
    """A fault answers in place of the operation."""


def inject(call: Call) -> None:
    if not call.sandbox.faults.active:
        return
    strike = call.strike = call.sandbox.faults.strike(call.route.subject, call.request.path, call.now)
    if strike is None:
        return
    asked = strike.fault.asked
    if not strike.again and (asked.get("delay") or strike.fault.hold or "drop" in asked):
        call.delivery = Delivery(asked.get("delay", 0), strike.fault.hold, asked.get("drop"))
    if strike.replaces_answer and (strike.again or not asked.get("commit")):
        raise Struck


def add_latency(call: Call) -> None:
    if not call.sandbox.latency:
        return
    rule = inputs.first_match(call, (it for it in call.sandbox.fixture.latency if call.route.within(it.covers)))
    if rule:
        call.delivery = call.delivery or Delivery()
        call.delivery.delay += call.sandbox.latency * call.sandbox.noise.uniform(rule.seconds[0], rule.seconds[-1])


def injected_error(call: Call, strike: Strike) -> ApiError:
    """An error that a limit could have given carries that limit's figures, as if it were spent."""
    errors, readings = call.sandbox.fixture.errors, metering.read(call)
    shape = errors[strike.fault.asked["error"]]
    givers = [it for it in call.plan.limits.values() if errors[it.error] is shape and it.allow is not None]
    reading = next((it for it in readings if it.limit in givers), None)
    if reading is None and givers:
        reading = call.sandbox.meter.tables[givers[0]].peek(("",) * len(givers[0].by), call.now)
    if reading is None:
        return ApiError(shape.code, wait=strike.wait)
    spent: Reading = replace(reading, used=reading.allow or 0, blocked_until=call.now + (strike.wait or 0))
    call.readings = [spent if it is reading else it for it in readings]
    call.bare = not reading.limit.report and (reading.limit.screen or reading.limit.counts == "failed-auth")
    return ApiError(shape.code, wait=strike.wait, reading=spent, violated=[reading.limit.name])


def raw_reply(strike: Strike) -> Reply:
    """What something in front of the API would send: it has none of the API's own headers."""
    body = strike.fault.asked.get("body", "")
    status = strike.fault.asked.get("status", 502)
    if not isinstance(body, str):
        return Reply(msgspec.json.encode(body), status, JSON)
    media_type = "text/html" if body.lstrip().startswith("<") else "text/plain"
    return Reply(body.encode(), status, f"{media_type}; charset=utf-8" if body else None)


def restyle(call: Call, strike: Strike, reply: Reply) -> None:
    """Apply the fault's own spelling of `Retry-After`, and its headers."""
    asked, wait = strike.fault.asked, strike.wait
    stated = asked.get("retry_after")
    if wait is None:
        if "retry_after" in asked:
            reply.set_header("Retry-After", stated)
    elif asked.get("retry_after_date"):
        reply.set_header("Retry-After", http_date(whole_seconds(call.now + wait)))
    elif isinstance(stated, float):
        reply.set_header("Retry-After", str(milliseconds(wait) / 1000))
    elif stated is not None and "Retry-After" not in reply.headers:
        reply.set_header("Retry-After", str(whole_seconds(wait)))
    for name, value in asked.get("headers", {}).items():
        reply.set_header(name, value)
