"""Who is calling, and whether they may."""

from mockapi.core.delivery import Connection
from mockapi.core.errors import ApiError
from mockapi.core.time import SECOND
from mockapi.engine import metering
from mockapi.engine.credentials import CredentialFinder
from mockapi.engine.exchange import Exchange, Pipeline
from mockapi.engine.profile import Profile
from mockapi.engine.route import scopes_of
from mockapi.sandbox.registry import Sandboxes
from mockapi.sandbox.tokens import MINTED, foreign_token
from mockapi.spec import Request


class Identifier:
    """The token picks the sandbox. Failing that a link does, then `X-Mock-Sandbox`, and the rest go to `default`."""

    def __init__(self, profile: Profile, sandboxes: Sandboxes, *, strict_auth: bool) -> None:
        self._profile, self._sandboxes = profile, sandboxes
        self._credentials = CredentialFinder(profile.document.schemes)
        gives_tokens = any(it.token or it.secret or it.tokens for it in profile.fixture.sandboxes.values())
        self.accepts_any_credential = not (strict_auth or gives_tokens)

    def identify(self, pipeline: Pipeline, request: Request, connection: Connection) -> Exchange:
        profile, sandboxes = self._profile, self._sandboxes
        found = self._credentials.find(request)
        ours = [it for it in found if it[1] in sandboxes.by_token]
        clue = None if ours else profile.behaviour.find_caller(request)
        if clue and not found and clue not in sandboxes.by_tag:
            found = [(tuple(profile.document.schemes), clue)]
            ours = found if clue in sandboxes.by_token else []
        if ours:
            sandbox, token = sandboxes.by_token[ours[0][1]]
            exchange = Exchange(pipeline, profile, request, connection, sandbox)
            exchange.presented = token
        else:
            named = request.headers.get("x-mock-sandbox")
            chosen = sandboxes.by_tag.get(clue or "") or sandboxes.by_id.get(named or "")
            exchange = Exchange(pipeline, profile, request, connection, chosen or sandboxes.default)
            if any(MINTED.search(value) for _, value in found):
                exchange.unplaced = _unauthorized("unknown", "The sandbox of this token is gone.")
            elif named and not chosen:
                exchange.unplaced = ApiError("not_found", f"X-Mock-Sandbox names no sandbox: {named[:80]}")
            elif found and self.accepts_any_credential:
                exchange.presented = foreign_token(found[0][1])
        exchange.credentials = found
        exchange.schemes = [name for names, _ in (found if self.accepts_any_credential else ours) for name in names]
        grant = exchange.presented.grant if exchange.presented else None
        if grant and not grant.revoked and (grant.expires_at is None or exchange.now < grant.expires_at):
            exchange.token = exchange.presented
        return exchange


def authenticate(exchange: Exchange) -> None:
    """Where a token is optional, a bad one makes the call anonymous."""
    if not exchange.route.anonymous and not (exchange.token and _ways(exchange)):
        failure = _failure(exchange)
        metering.count_failed_authentication(exchange)
        raise failure
    if exchange.token and exchange.sandbox.suspended:
        raise ApiError("suspended")
    allowed, address = exchange.token.grant.addresses if exchange.token else None, exchange.connection.address
    if allowed is not None and address not in allowed and not exchange.route.anonymous:
        raise ApiError("address_not_allowed", f"This token may not be used from {address}.", address=address)


def authorise(exchange: Exchange) -> None:
    if exchange.route.subject.scopes and not exchange.route.anonymous:
        call = exchange.call()
        needs = [scopes_of(way) for way in _ways(exchange)]
        if not any(all(map(call.allows, scopes)) for scopes in needs):
            for scope in needs[0]:
                call.require(scope)
    if exchange.operation.id in exchange.plan.without:
        detail = f"The {exchange.plan.name} plan does not include {exchange.operation.id}."
        raise ApiError("package_limit", detail, feature=exchange.operation.id)


def _ways(exchange: Exchange) -> list[dict[str, tuple[str, ...]]]:
    """The operation's security alternatives for which the call brought every credential."""
    return [way for way in exchange.operation.security if all(map(exchange.schemes.__contains__, way))]


def _failure(exchange: Exchange) -> ApiError:
    grant = exchange.presented.grant if exchange.presented else None
    if grant and grant.revoked:
        return _unauthorized("revoked", "The token has been revoked.")
    if grant and grant.expires_at is not None and not exchange.token:
        expired = _unauthorized("expired", "The token has expired.", code="token_expired")
        expired.facts["expired_at"] = grant.expires_at // SECOND
        return expired
    schemes = exchange.profile.document.schemes
    wanted = [schemes[name] for name in exchange.operation.security[0] if name in schemes]
    how = " and ".join(
        f"Authorization: {it.kind.title()}" if it.kind in ("bearer", "basic") else f"the {it.kind} {it.name}"
        for it in wanted
    )
    challenge = next((f'{it.kind.title()} realm="api"' for it in wanted if it.kind in ("bearer", "basic")), None)
    if exchange.credentials and not grant:
        failure = _unauthorized("unknown", "The credential is not one that this server issued.")
    else:
        failure = _unauthorized("missing", f"This call needs a credential in {how}.")
    failure.facts["challenge"] = challenge
    return failure


def _unauthorized(reason: str, detail: str, code: str = "unauthorized") -> ApiError:
    return ApiError(code, detail, reason=reason, challenge='Bearer realm="api"')
