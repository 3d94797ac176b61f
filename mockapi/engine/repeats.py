"""Calls that repeat an earlier one under an idempotency key."""

from functools import partial
from hashlib import blake2b

from mockapi.core.errors import ApiError
from mockapi.core.time import SECOND
from mockapi.core.transaction import on_undo
from mockapi.engine.exchange import Exchange
from mockapi.engine.inputs import body_digest
from mockapi.engine.keys import account_of
from mockapi.sandbox.idempotency import Remembered


def claim_key(exchange: Exchange) -> None:
    """A key belongs to its account. A repeat gets the first call's answer, and a first call holds the key."""
    rules, key, request = exchange.profile.fixture.idempotency, exchange.idempotency_key, exchange.request
    if not (key and rules and exchange.route.idempotent):
        return
    keys, own_key = exchange.sandbox.idempotency_keys, f"{account_of(exchange.token)} {key}"
    asked = f"{request.method} {request.path}?{request.query} {body_digest(exchange)}"
    fingerprint = blake2b(asked.encode()).hexdigest()
    earlier = keys.recall(own_key, exchange.now - rules.ttl)
    if earlier is None:
        exchange.claimed = own_key, Remembered(fingerprint, exchange.now)
        keys.remember(*exchange.claimed)
        return
    first_seen = earlier.first_seen // SECOND
    if earlier.fingerprint != fingerprint:
        detail = "This idempotency key was first used with another request."
        raise ApiError("idempotency_key_conflict", detail, key=key, first_seen=first_seen, reason="different_request")
    if earlier.running:
        detail = "The first call with this idempotency key is still running."
        raise ApiError(
            "idempotency_key_in_use", detail, wait=SECOND, key=key, first_seen=first_seen, reason="in_flight"
        )
    exchange.replayed = True
    exchange.reply = earlier.reply.copy()
    exchange.reply.headers[rules.replay_header] = "true"


def settle_key(exchange: Exchange, key: str, remembered: Remembered) -> None:
    """Only successes are remembered, since clients retry a refusal under the same key. A stream cannot be kept."""
    keys, reply = exchange.sandbox.idempotency_keys, exchange.reply
    if reply is None or reply.status >= 300 or reply.stream:
        keys.forget(key)
        return
    remembered.reply = reply.copy()
    keys.remember(key, remembered)
    on_undo(keys.forget, key)
    if exchange.delivery:
        exchange.delivery.cleanups.append(partial(setattr, remembered, "running", False))
    else:
        remembered.running = False
