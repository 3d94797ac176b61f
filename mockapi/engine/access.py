"""Who is calling, and whether they may."""

from typing import TYPE_CHECKING

from mockapi.core.errors import ApiError
from mockapi.core.reply import Connection
from mockapi.core.time import SECOND
from mockapi.engine import metering
from mockapi.engine.route import scopes_of
from mockapi.handlers.call import Call
from mockapi.sandbox.tokens import MINTED, foreign_token
from mockapi.spec import Request

if TYPE_CHECKING:
    from mockapi.engine.engine import Engine


def identify(engine: Engine, request: Request, connection: Connection) -> Call:
    """The token picks the sandbox. Failing that a link does, then `X-Mock-Sandbox`, and the rest go to `default`."""
    sandboxes, behaviour = engine.sandboxes, engine.profile.behaviour
    found = engine.credentials.find(request)
    if not found and (value := behaviour.find_token(request)):
        found = [(tuple(engine.profile.document.schemes), value)]
    ours = [it for it in found if it[1] in sandboxes.by_token]
    if ours:
        sandbox, token = sandboxes.by_token[ours[0][1]]
        call = Call(engine, request, connection, sandbox)
        call.presented = token
    else:
        named = request.headers.get("x-mock-sandbox")
        chosen = sandboxes.by_tag.get(behaviour.find_sandbox(request) or "") or sandboxes.by_id.get(named or "")
        call = Call(engine, request, connection, chosen or sandboxes.default)
        if any(MINTED.search(value) for _, value in found):
            call.lost = _unauthorized("unknown", "The sandbox of this token is gone.")
        elif named and not chosen:
            call.lost = ApiError("not_found", f"X-Mock-Sandbox names no sandbox: {named[:80]}")
        elif found and engine.accepts_any_credential:
            call.presented = foreign_token(found[0][1])
    call.credentials = found
    call.schemes = [name for names, _ in (found if engine.accepts_any_credential else ours) for name in names]
    grant = call.presented.grant if call.presented else None
    if grant and not grant.revoked and (grant.expires_at is None or call.now < grant.expires_at):
        call.token = call.presented
    return call


def authenticate(call: Call) -> None:
    """Where a token is optional, a bad one makes the call anonymous."""
    if not call.route.anonymous and not (call.token and _ways(call)):
        failure = _failure(call)
        metering.count_failed_authentication(call)
        raise failure
    if call.token and call.sandbox.suspended:
        raise ApiError("suspended")
    allowed, address = call.token.grant.addresses if call.token else None, call.connection.address
    if allowed is not None and address not in allowed and not call.route.anonymous:
        raise ApiError("address_not_allowed", f"This token may not be used from {address}.", address=address)


def authorise(call: Call) -> None:
    if call.route.subject.scopes and not call.route.anonymous:
        needs = [scopes_of(way) for way in _ways(call)]
        if not any(all(map(call.allows, scopes)) for scopes in needs):
            for scope in needs[0]:
                call.require(scope)
    if call.operation.id in call.plan.without:
        detail = f"The {call.plan.name} plan does not include {call.operation.id}."
        raise ApiError("package_limit", detail, feature=call.operation.id)


def _ways(call: Call) -> list[dict[str, tuple[str, ...]]]:
    """The operation's security alternatives for which the call brought every credential."""
    return [way for way in call.operation.security if all(map(call.schemes.__contains__, way))]


def _failure(call: Call) -> ApiError:
    grant = call.presented.grant if call.presented else None
    if grant and grant.revoked:
        return _unauthorized("revoked", "The token has been revoked.")
    if grant and grant.expires_at is not None and not call.token:
        expired = _unauthorized("expired", "The token has expired.", code="token_expired")
        expired.facts["expired_at"] = grant.expires_at // SECOND
        return expired
    schemes = call.engine.profile.document.schemes
    wanted = [schemes[name] for name in call.operation.security[0] if name in schemes]
    how = " and ".join(
        f"Authorization: {it.kind.title()}" if it.kind in ("bearer", "basic") else f"the {it.kind} {it.name}"
        for it in wanted
    )
    challenge = next((f'{it.kind.title()} realm="api"' for it in wanted if it.kind in ("bearer", "basic")), None)
    if call.credentials and not grant:
        failure = _unauthorized("unknown", "The credential is not one that this server issued.")
    else:
        failure = _unauthorized("missing", f"This call needs a credential in {how}.")
    failure.facts["challenge"] = challenge
    return failure


def _unauthorized(reason: str, detail: str, code: str = "unauthorized") -> ApiError:
    return ApiError(code, detail, reason=reason, challenge='Bearer realm="api"')
