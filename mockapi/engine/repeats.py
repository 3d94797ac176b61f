"""Calls that repeat an earlier one: idempotency keys and conditional requests."""

from collections.abc import Callable
from hashlib import blake2b

from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.time import SECOND
from mockapi.engine.inputs import body_digest
from mockapi.handlers.call import Call
from mockapi.sandbox.idempotency import Remembered


def at_most_once(call: Call, handle: Callable[[Call], Reply]) -> Reply:
    """Only successes are remembered, since clients retry a refusal under the same key."""
    rules, key, request = call.sandbox.fixture.idempotency, call.idempotency_key, call.request
    if not (rules and key and call.route.idempotent):
        return handle(call)
    fingerprint = blake2b(f"{request.method} {request.path}?{request.query} {body_digest(call)}".encode()).hexdigest()
    earlier = call.sandbox.idempotency_keys.recall(key, call.now - rules.ttl)
    if earlier is None:
        reply = handle(call)
        if reply.status < 300:
            call.remembered = Remembered(fingerprint, call.now, reply.copy())
            call.sandbox.idempotency_keys.remember(key, call.remembered)
        return reply
    first_seen = earlier.first_seen // SECOND
    if earlier.fingerprint != fingerprint:
        detail = "This idempotency key was first used with another request."
        raise ApiError("idempotency_key_conflict", detail, key=key, first_seen=first_seen, reason="different_request")
    if earlier.running:
        detail = "The first call with this idempotency key is still running."
        raise ApiError(
            "idempotency_key_in_use", detail, wait=SECOND, key=key, first_seen=first_seen, reason="in_flight"
        )
    call.replayed = True
    reply = earlier.reply.copy()
    reply.headers[rules.replay_header] = "true"
    return reply


def conditional(call: Call, reply: Reply) -> Reply:
    """RFC 9110, section 13.1.2: `If-None-Match` is `*` or a list, and is compared weakly."""
    if not call.route.etag or reply.status != 200:
        return reply
    tag = f'"{blake2b(reply.body, digest_size=16).hexdigest()}"'
    reply = reply.copy()
    reply.set_header("ETag", tag)
    known = {it.strip().removeprefix("W/") for it in call.request.headers.get("if-none-match", "").split(",")}
    if call.request.method in ("GET", "HEAD") and known & {"*", tag}:
        return Reply(b"", 304, None, reply.headers)
    return reply
