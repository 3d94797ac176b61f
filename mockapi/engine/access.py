"""Who is calling, and whether they may."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from mockapi.core.delivery import Connection
from mockapi.core.errors import ApiError
from mockapi.core.time import SECOND
from mockapi.engine import metering
from mockapi.engine.credentials import Credential, CredentialFinder, repeats
from mockapi.engine.exchange import Exchange, Pipeline
from mockapi.engine.profile import Profile
from mockapi.engine.route import scopes_of
from mockapi.fixture.model import ErrorShape
from mockapi.sandbox.registry import Sandboxes
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import MINTED, Token, foreign_token
from mockapi.spec import Request
lazy from mockapi.engine.arguments import as_declared
lazy from mockapi.engine.challenges import challenge, places, scope_challenge
lazy from mockapi.engine.oauth.exchange import OAuthExchange
lazy from mockapi.engine.oauth.form import read_form
lazy from mockapi.sandbox.keyring import keyring

USABLE = ("api", "access")
CODES = {"unknown": "unauthorized", "expired": "token_expired"}
MAX_STRANGERS = 100
TWICE = "The Authorization header was sent more than once. Send it once."


class Identifier:
    """The token picks the sandbox. Failing that a link does, then `X-Mock-Sandbox`, and the rest go to `default`."""

    def __init__(self, profile: Profile, sandboxes: Sandboxes, *, strict_auth: bool) -> None:
        self._profile, self._sandboxes = profile, sandboxes
        self._credentials = CredentialFinder(profile.document.schemes, profile.fixture.auth.accepts)
        self._provider = profile.fixture.provider
        self._strangers: dict[str, Token] = {}
        """The first foreign credentials that were accepted, so that a suite which uses one pays for it once."""
        schemes = profile.document.schemes
        self._bearers = {name for name, it in schemes.items() if it.kind == "bearer"} or schemes.keys()
        gives_tokens = any(it.token or it.secret or it.tokens for it in profile.fixture.sandboxes.values())
        self.accepts_any_credential = not (strict_auth or gives_tokens)

    def identify(self, pipeline: Pipeline, request: Request, connection: Connection) -> Exchange:
        sandboxes = self._sandboxes
        if self._provider and (endpoint := self._provider.find(request)):
            form = read_form(request, endpoint, self._profile.fixture)
            sandbox, unplaced = self._place(request, form.clues())
            client = OAuthExchange(pipeline, self._profile, request, connection, sandbox)
            client.meet(endpoint, form, sandboxes, lenient=self.accepts_any_credential)
            client.unplaced = unplaced
            return client
        found = self._credentials.find(request)
        if self._profile.fixture.loose_arguments:
            request = as_declared(request, self._profile, found[0][1] if found else None)
        known = len(found) == 1 and (sandboxes.by_token.get(found[0][1]) or self._met_before(request, found[0][1]))
        if known:
            exchange = Exchange(pipeline, self._profile, request, connection, known[0])
            exchange.credentials, exchange.schemes, token = found, found[0][0], known[1]
        else:
            exchange, other = self._identify_other(pipeline, request, connection, found)
            if other is None:
                return exchange
            token = other
        exchange.presented = token
        if token.state(exchange.now) == "valid" and token.kind in USABLE:
            exchange.token = token
        return exchange

    def _met_before(self, request: Request, value: str) -> tuple[Sandbox, Token] | None:
        token = self._strangers.get(value)
        if token is None or "x-mock-sandbox" in request.headers or self._profile.behaviour.find_caller(request):
            return None
        return self._sandboxes.default, token

    def _identify_other(
        self, pipeline: Pipeline, request: Request, connection: Connection, found: list[Credential]
    ) -> tuple[Exchange, Token | None]:
        """Any call but one with a single credential that is a sandbox's own token."""
        profile, sandboxes = self._profile, self._sandboxes
        if twice := repeats(request):
            each = (replace(request, headers={"authorization": it}) for it in twice[:8])
            found = [it for one in each for it in self._credentials.find(one)]
        ours = [(names, known) for names, value in found if (known := sandboxes.find(value))]
        clue = None if ours else profile.behaviour.find_caller(request)
        if clue and not found and clue not in sandboxes.by_tag:
            found = [(tuple(profile.document.schemes), clue)]
            ours = [(found[0][0], known)] if (known := sandboxes.find(clue)) else []
        sandbox, token = ours[0][1] if ours else (None, None)
        unplaced = None
        if sandbox is None:
            sandbox, unplaced = self._place(request, [value for _, value in found], clue)
            if any(MINTED.search(value) for _, value in found):
                why = "The token is not known. Its sandbox is gone, or has been reset since OAuth issued it."
                unplaced = _unauthorized(profile, list(zip(profile.document.schemes)), "unknown", why, found)
            elif found and self.accepts_any_credential and not unplaced:
                token = foreign_token(found[0][1])
                if len(self._strangers) < MAX_STRANGERS:
                    self._strangers[token.value] = token
        exchange = Exchange(pipeline, profile, request, connection, sandbox)
        exchange.credentials, exchange.unplaced = found, unplaced
        if twice:
            exchange.unplaced = _unauthorized(profile, list(zip(profile.document.schemes)), "unknown", TWICE, [])
            return exchange, None
        exchange.schemes = [name for names, _ in (found if self.accepts_any_credential else ours) for name in names]
        if token and token.label:
            exchange.note("oauth", {"token": token.label})
            exchange.schemes = [it for it in exchange.schemes if it in self._bearers]
            keyring(sandbox).count_use(exchange.now)
        return exchange, token

    def _place(self, request: Request, values: list[str], tag: str | None = None) -> tuple[Sandbox, ApiError | None]:
        sandboxes, named = self._sandboxes, request.headers.get("x-mock-sandbox")
        chosen = next(filter(None, map(sandboxes.home_of, values)), None) or sandboxes.by_tag.get(tag or "")
        chosen = chosen or sandboxes.by_id.get(named or "")
        if named and not chosen:
            return sandboxes.default, ApiError("not_found", f"X-Mock-Sandbox names no sandbox: {named[:80]}")
        return chosen or sandboxes.default, None


def authenticate(exchange: Exchange) -> None:
    """Where a token is optional, a bad one makes the call anonymous, unless the vendor refuses that."""
    token, route = exchange.token, exchange.route
    if route.anonymous:
        refused = not token and route.refuses_bad_tokens and bool(exchange.credentials)
    else:
        refused = not (token and route.ways(exchange.schemes))
    if refused:
        failure = _failure(exchange)
        metering.count_failed_authentication(exchange)
        if exchange.presented and exchange.profile.fixture.errors[failure.code].limit_headers:
            exchange.token, exchange.charges = exchange.presented, route.charges(exchange.plan, True)
        raise failure
    if token is None:
        return
    if exchange.sandbox.suspended and exchange.profile.fixture.auth.refuse_suspended:
        raise ApiError("suspended")
    allowed = token.grant.addresses
    if allowed is not None and (address := exchange.connection.address) not in allowed and not route.anonymous:
        raise ApiError("address_not_allowed", f"This token may not be used from {address}.", address=address)


def authorise(exchange: Exchange) -> None:
    route, token = exchange.route, exchange.token
    if token and token.grant.scopes is not None and route.subject.scopes and not route.anonymous:
        call, ways = exchange.call(), route.ways(exchange.schemes)
        if not any(all(map(call.allows, scopes_of(way))) for way in ways):
            try:
                for scope in scopes_of(ways[0]):
                    call.require(scope)
            except ApiError as error:
                if any(exchange.profile.document.schemes[name].kind == "bearer" for name in ways[0]):
                    error.facts["challenge"] = scope_challenge(scopes_of(ways[0]))
                raise
    if exchange.operation.id in exchange.plan.without:
        detail = f"The {exchange.plan.name} plan does not include {exchange.operation.id}."
        raise ApiError("package_limit", detail, feature=exchange.operation.id)


def reject_token(exchange: Exchange, shape: ErrorShape) -> dict[str, Any]:
    """The facts of an injected error, if it says that the token is bad. An OAuth access token then really is."""
    errors, token = exchange.profile.fixture.errors, exchange.presented
    reason = next((reason for reason, code in CODES.items() if errors[code] is shape), None)
    if reason is None or exchange.route.endpoint or not exchange.route.operation:
        return {}
    if token and token.kind == "access":
        keyring(exchange.sandbox).end([token], exchange.now, revoke=reason != "expired")
    ways = [tuple(way) for way in exchange.operation.security]
    detail = "The token has expired." if reason == "expired" else "The token is not valid."
    return _unauthorized(exchange.profile, ways, reason, detail, exchange.credentials).facts


def _failure(exchange: Exchange) -> ApiError:
    profile, token, sent = exchange.profile, exchange.presented, exchange.credentials
    ways = [tuple(way) for way in exchange.operation.security]
    if token is None and sent:
        return _unauthorized(profile, ways, "unknown", "The credential is not one that this server issued.", sent)
    if token is None or exchange.token:
        detail = f"This call needs a credential in {places(profile.document.schemes, ways)}."
        return _unauthorized(profile, ways, "missing", detail, [])
    if token.kind not in USABLE:
        return _unauthorized(
            profile, ways, "unknown", f"This is an OAuth {token.kind} token, not an access token.", sent
        )
    if token.grant.revoked:
        return _unauthorized(profile, ways, "revoked", "The token has been revoked.", sent)
    expired = _unauthorized(profile, ways, "expired", "The token has expired.", sent)
    expired.facts["expired_at"] = (token.grant.expires_at or 0) // SECOND
    return expired


def _unauthorized(
    profile: Profile, ways: Sequence[tuple[str, ...]], reason: str, detail: str, sent: Sequence[Credential]
) -> ApiError:
    schemes = profile.document.schemes
    as_bearer = any(schemes[name].kind == "bearer" for names, _ in sent for name in names)
    stated = challenge(schemes, ways, bad_token=detail if as_bearer else None)
    return ApiError(CODES.get(reason, "unauthorized"), detail, reason=reason, challenge=stated)
