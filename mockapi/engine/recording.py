"""Writing a call into its sandbox's journal."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from mockapi.core.reply import Reply
from mockapi.engine.inputs import body_digest
from mockapi.handlers.call import Call
from mockapi.sandbox.journal import MAX_BODY, MAX_TARGET, Entry, Exchange


@lru_cache(maxsize=1024)
def _shared(value: Any) -> Any:
    """Most calls repeat an earlier one's path and counters. Keeping one copy halves a full journal's memory."""
    return value


def record(call: Call, reply: Reply) -> Entry:
    sandbox, request, delivery = call.sandbox, call.request, call.delivery
    exchange = Exchange(request, reply, len(request.body), len(reply.body))
    if exchange.request_size > MAX_BODY:
        exchange.request = replace(request, body=request.body[:MAX_BODY])
    if exchange.reply_size > MAX_BODY:
        exchange.reply = replace(reply, body=reply.body[:MAX_BODY])
    entry = Entry(
        sandbox.journal.total + 1,
        call.now,
        None if delivery else call.now,
        request.method,
        _shared(request.path[:MAX_TARGET]),
        _shared(request.query[:MAX_TARGET]),
        None if delivery and delivery.drop == "reset" else reply.status,
        call.route.subject.operation or None,
        call.presented.name if call.presented else None,
        call.connection.id,
        call.succeeded,
        _shared(tuple([(it.limit.name, it.key) for it in (*call.screened, *(call.readings or ())) if it.cost])),
        sandbox.changes,
        exchange,
        retry_after=reply.headers.get("Retry-After"),
        idempotency_key=call.idempotency_key and call.idempotency_key[:MAX_TARGET],
        replayed=call.replayed,
        digest=body_digest(call),
        page=call.paged,
        speed=sandbox.clock.speed,
    )
    if not (call.presented and call.presented.issued):
        entry.secrets = [value[:MAX_TARGET] for _, value in call.credentials]
    if error := call.error:
        shape = sandbox.fixture.errors[error.code]
        entry.error, entry.retry, entry.wait = shape.code, shape.retry, error.wait
        entry.headers = None if error.wait is None else reply.headers
        injected = call.strike and call.strike.replaces_answer
        if (reading := error.reading) and not injected:
            entry.limit = reading.limit.name, reading.key
            entry.figures = {
                "plan": call.plan.name,
                "used": reading.used,
                "allowed": reading.allow,
                "cost": reading.cost,
            }
        elif error.code == "package_limit" and not injected:
            entry.figures = {"plan": call.plan.name} | {
                it: error.facts.get(it) for it in ("feature", "used", "allowed")
            }
    if strike := call.strike:
        entry.fault = {"id": strike.fault.id, "again": strike.again, **strike.fault.asked}
        entry.wait = strike.wait if strike.replaces_answer else entry.wait
    if delivery:
        clock, remembered = sandbox.clock, call.remembered
        if remembered:
            remembered.running = True

        def answered() -> None:
            entry.answered_at, entry.abandoned = clock.now(), delivery.abandoned
            if remembered:
                remembered.running = False

        delivery.cleanups.append(answered)
    sandbox.journal.add(entry)
    return entry
