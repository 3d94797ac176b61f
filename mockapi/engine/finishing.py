"""From a call's outcome to the answer that leaves: settle, add the headers, and write the journal."""

from functools import lru_cache

from mockapi.core.delivery import Delivery
from mockapi.core.reply import Reply
from mockapi.core.time import SECOND, http_date
from mockapi.engine import injection, metering, repeats
from mockapi.engine.exchange import Exchange
from mockapi.engine.recording import record
from mockapi.engine.refusals import refuse
from mockapi.sandbox.journal import Entry
lazy from mockapi.engine import streaming


def finish(exchange: Exchange) -> tuple[Reply, Entry]:
    if exchange.reply and (stream := exchange.reply.stream):
        exchange.delivery = exchange.delivery or Delivery()
        exchange.delivery.cleanups += [stream.close] if stream.close else []
    _settle(exchange)
    reply, delivery = _dressed(exchange), exchange.delivery
    if reply.stream and delivery:
        mishap = streaming.plan_mishap(exchange, reply, delivery)
        entry = record(exchange, reply)
        reply.stream = streaming.follow(reply, reply.stream, delivery, entry, mishap)
    else:
        entry = record(exchange, reply)
    reply.delivery = delivery
    exchange.error = exchange.unplaced = exchange.bad_input = None  # their tracebacks lead back here
    return reply, entry


def _settle(exchange: Exchange) -> None:
    error, now = exchange.error, exchange.now
    if exchange.claimed:
        repeats.settle_key(exchange, *exchange.claimed)
    fixture, reply = exchange.profile.fixture, exchange.reply
    is_unchanged = fixture.free_not_modified and bool(reply and reply.status == 304 and exchange.token)
    metering.settle(exchange, free=fixture.errors[error.code].free if error else is_unchanged)
    if error and exchange.refused_by:  # after the charge, since a refused call can move a sliding window
        error.wait = max(1, exchange.refused_by.retry_at(now) - now)


def _dressed(exchange: Exchange) -> Reply:
    """The responder's reply, the error or the fault, with the headers that every answer has."""
    fixture, reply, strike = exchange.profile.fixture, exchange.reply, exchange.strike
    if strike and strike.replaces_answer:
        if exchange.error:
            strike = exchange.strike = None
        elif strike.fault.effect.error:
            exchange.error = injection.injected_error(exchange, strike)
        else:
            reply, exchange.from_gateway = injection.raw_reply(strike), True
    headers = {"Date": http_date(exchange.now // SECOND)}
    if not exchange.from_gateway:
        metering.write_headers(exchange, headers)
    if fixture.request_id and exchange.request_id and (exchange.error or not exchange.from_gateway):
        headers[fixture.request_id.header] = exchange.request_id
    if exchange.error:
        reply = refuse(exchange, exchange.error, headers)
    else:
        assert reply
        if reply.headers:
            for name in _others(tuple(reply.headers), tuple(headers)):
                headers[name] = reply.headers[name]
        reply = Reply(reply.body, reply.status, reply.content_type, headers, reply.repeated, reply.stream)
    if strike:
        injection.restyle(exchange, strike, reply)
    return reply


@lru_cache(maxsize=1024)
def _others(names: tuple[str, ...], ours: tuple[str, ...]) -> list[str]:
    """Where the responder gives one of our headers too, in any case, the live value wins."""
    return [name for name in names if name.lower() not in map(str.lower, ours)]
