"""Writing a call into its sandbox's journal."""

from msgspec.structs import replace

from mockapi.core.reply import Reply
from mockapi.engine.exchange import Exchange
from mockapi.engine.inputs import body_digest
from mockapi.sandbox.journal import MAX_BODY, MAX_REQUEST_BODY, MAX_TARGET, Detail, Entry


def record(exchange: Exchange, reply: Reply) -> Entry:
    sandbox, request, delivery = exchange.sandbox, exchange.request, exchange.delivery
    detail = Detail(request, reply, len(request.body), len(reply.body), None if exchange.bad_input else exchange.params)
    if detail.request_size > MAX_REQUEST_BODY:
        detail.request = replace(request, body=request.body[:MAX_BODY])
    if detail.reply_size > MAX_BODY or delivery:
        detail.reply = replace(reply, body=reply.body[:MAX_BODY], stream=None)
    if reply.stream:
        detail.events = []
    detail.size = sum(map(len, request.headers.values()), len(request.query) + len(detail.request.body))
    detail.size += MAX_BODY if reply.stream else len(detail.reply.body)
    entry = Entry(
        sandbox.journal.total + 1,
        exchange.now,
        None if delivery else sandbox.clock.now() if exchange.waited else exchange.now,
        request.method,
        request.path[:MAX_TARGET],
        request.query[:MAX_TARGET],
        None if delivery and delivery.drop == "reset" else reply.status,
        exchange.route.subject.operation or None,
        exchange.presented.name if exchange.presented else None,
        exchange.connection.id,
        exchange.succeeded,
        sandbox.changes,
        detail,
        sandbox.clock.speed,
        reply.headers.get("Retry-After"),
        exchange.idempotency_key and exchange.idempotency_key[:MAX_TARGET],
        exchange.replayed,
        body_digest(exchange) if request.body else None,
        exchange.paged,
        exchange.bad_input is not None,
        exchange.notes,
    )
    if not (exchange.presented and exchange.presented.issued):
        entry.secrets = [value[:MAX_TARGET] for _, value in exchange.credentials]
    if error := exchange.error:
        shape = sandbox.fixture.errors[error.code]
        entry.error, entry.retry, entry.wait = shape.code, shape.retry, error.wait
        entry.headers = None if error.wait is None else reply.headers
        injected = exchange.strike and exchange.strike.replaces_answer
        if (reading := exchange.refused_by) and not injected:
            entry.limit = reading.limit.name, reading.key
            entry.figures = {
                "plan": exchange.plan.name,
                "used": reading.used,
                "allowed": reading.allow,
                "cost": reading.cost,
            }
        elif error.code == "package_limit" and not injected:
            entry.figures = {"plan": exchange.plan.name} | {
                it: error.facts.get(it) for it in ("feature", "used", "allowed")
            }
            entry.figures |= {} if error.facts.get("allowed") else {"detail": str(error)[:MAX_TARGET]}
    if strike := exchange.strike:
        entry.fault = {"id": strike.fault.id, "again": strike.again, **strike.fault.asked}
        entry.wait = strike.wait if strike.replaces_answer else entry.wait
    if delivery:
        clock = sandbox.clock

        def answered() -> None:
            entry.answered_at, entry.abandoned = clock.now(), delivery.abandoned

        delivery.cleanups.append(answered)
    sandbox.journal.add(entry, detail.size)
    return entry
