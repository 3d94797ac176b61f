"""The token endpoint (RFC 6749, with RFC 7636's PKCE and RFC 8628's device code), and revocation (RFC 7009)."""

import re
from base64 import urlsafe_b64encode
from hashlib import sha256
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.engine.oauth import openid
from mockapi.engine.oauth.issuer import IDENTITY_SCOPES, Issuer, Scopes
from mockapi.fixture.provider import DEVICE_GRANT
from mockapi.sandbox.keyring import keyring
from mockapi.sandbox.tokens import MINTED, Session, Token

PKCE = re.compile(r"[A-Za-z0-9._~-]{43,128}")
Members = dict[str, Any]


def token(issuer: Issuer) -> Members:
    form = issuer.form
    if issuer.endpoint.listed and {"username", "password"} <= form.keys():
        form.setdefault("grant_type", "password")  # as FastAPI's own form has it
    grant = form["grant_type"]
    issuer.facts["grant"] = grant[:100]
    if grant not in GRANTS or grant not in issuer.grants:
        supported = ", ".join(it for it in issuer.grants if it in GRANTS)
        raise ApiError("unsupported_grant_type", f"The grant types of this API are: {supported}.")
    return GRANTS[grant](issuer)


def _client_credentials(issuer: Issuer) -> Members:
    if not {"client_id", "client_secret"} <= issuer.form.keys():
        raise ApiError("invalid_client", "This grant needs a client_id, and a client_secret: the token of a sandbox.")
    parent = issuer.client() or issuer.stranger("invalid_client", "client_secret")
    scopes, session = issuer.scopes(parent), issuer.session(None)
    if issuer.provider.renews_clients:
        return _renewable(issuer, parent, session, scopes)
    return issuer.access(parent, session, scopes)


def _password(issuer: Issuer) -> Members:
    user, _ = issuer.form["username"], issuer.form["password"]
    client = issuer.client()
    parent = issuer.own("password", "invalid_grant") or client or issuer.stranger("invalid_grant", "password")
    return _renewable(issuer, parent, issuer.session(user), issuer.scopes(parent))


def _authorization_code(issuer: Issuer) -> Members:
    """A confidential client shows no secret when it asks for a code, so the code may be in another sandbox."""
    form, client = issuer.form, issuer.client()
    home, code = issuer.sandboxes.find(form["code"]) or (issuer.sandbox, None)
    if code is None or code.kind != "code" or code.session is None or (code.parent and home is not issuer.sandbox):
        raise ApiError("invalid_grant", "The code is not one that this server issued.")
    _check(issuer, code, issuer.now if home is issuer.sandbox else home.now())
    asked, _ = code.session.asked, form["client_id"]
    if asked.get("redirect_uri") not in (None, form.get("redirect_uri")):
        raise ApiError("invalid_grant", "The redirect_uri is not the one that the code was sent to.")
    _check_verifier(issuer, asked)
    parent = client or code.parent or issuer.stranger("invalid_client", "client_secret", "client_id")
    scopes, auth = code.grant.scopes or parent.grant.scopes, issuer.sandbox.fixture.auth
    if scopes is not None:
        scopes = tuple(it for it in scopes if it in IDENTITY_SCOPES or parent.allows(it, auth))
    keyring(home).spend(code)
    return _renewable(issuer, parent, issuer.session(code.session.user), scopes, asked.get("nonce"))


def _check_verifier(issuer: Issuer, asked: dict[str, str]) -> None:
    verifier, challenge = issuer.form.get("code_verifier"), asked.get("code_challenge")
    if challenge is None:
        if verifier:
            raise ApiError("invalid_grant", "The code was asked for without a code_challenge.")
        if "client_secret" not in issuer.form:
            raise ApiError("invalid_client", "A client needs either its client_secret or PKCE.")
        return
    if verifier is None or not PKCE.fullmatch(verifier):
        raise ApiError("invalid_grant", "The code needs its code_verifier, of 43 to 128 unreserved characters.")
    if asked.get("code_challenge_method") == "S256":
        verifier = urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("=")
    if verifier != challenge:
        raise ApiError("invalid_grant", "The code_verifier does not match the code_challenge.")


def _device_code(issuer: Issuer) -> Members:
    _, code = (issuer.form["device_code"], issuer.form["client_id"], issuer.client()), issuer.known("device_code")
    if code is None or code.kind != "device" or code.parent is None or code.session is None:
        raise ApiError("invalid_grant", "The device_code is not one that this server issued.")
    if code.state(issuer.now) == "expired":
        raise ApiError("expired_token")
    _check(issuer, code, issuer.now)
    keyring(issuer.sandbox).spend(code)
    return _renewable(issuer, code.parent, code.session, code.grant.scopes)


def _refresh_token(issuer: Issuer) -> Members:
    ring, value, client = keyring(issuer.sandbox), issuer.form["refresh_token"], issuer.client()
    old = ring.issued.get(value) or _first_refresh_token(issuer, client)
    if old.kind != "refresh" or old.parent is None or old.session is None:
        raise ApiError("invalid_grant", f"The refresh_token is a token of another kind: {old.kind}.")
    _check(issuer, old, issuer.now)
    members = issuer.access(old.parent, old.session, issuer.scopes(old))
    if issuer.settings.rotate:
        ring.spend(old)
        life = issuer.settings.refresh_expires_in
        members["refresh_token"] = issuer.issue("refresh", old.parent, old.session, old.grant.scopes, life).value
    return members | openid.identity(issuer, old.session, old.grant.scopes, None)


def _first_refresh_token(issuer: Issuer, client: Token | None) -> Token:
    """The sandbox's own token can be exchanged like any refresh token, once. It stays good for its other uses."""
    value, parent = issuer.form["refresh_token"], issuer.known("refresh_token")
    if parent is None and (client or MINTED.search(value)):
        raise ApiError("invalid_grant", "The refresh_token is not one that this sandbox issued.")
    parent = parent or issuer.stranger("invalid_grant", "refresh_token")
    first = Token(parent.name, value, parent.grant, kind="refresh", parent=parent, session=issuer.session("user"))
    return keyring(issuer.sandbox).add(first, issuer.now)


def _check(issuer: Issuer, given: Token, now: int) -> None:
    issuer.facts |= {"token": given.label, "state": (state := given.state(now))}
    if state != "valid":
        why = {"spent": "been used already", "expired": "expired", "revoked": "been revoked"}[state]
        hint = (
            " Each refresh gives a new one, which must be kept." if (given.kind, state) == ("refresh", "spent") else ""
        )
        raise ApiError("invalid_grant", f"The {given.kind} token has {why}.{hint}")
    _check_client(issuer, given)
    if given.session and given.session.secret not in (None, issuer.secret_name()):
        raise ApiError("invalid_client", f"Send the client_secret with which the {given.kind} token was asked for.")


def _check_client(issuer: Issuer, given: Token) -> None:
    first = given.session.client_id if given.session else None
    if first and issuer.form.get("client_id", first) != first:
        raise ApiError("invalid_grant", f"The {given.kind} token was issued to another client_id.")


def _renewable(issuer: Issuer, parent: Token, session: Session, scopes: Scopes, nonce: str | None = None) -> Members:
    members = issuer.access(parent, session, scopes)
    if "refresh_token" in issuer.grants:
        life = issuer.settings.refresh_expires_in
        members["refresh_token"] = issuer.issue("refresh", parent, session, scopes, life).value
    return members | openid.identity(issuer, session, scopes, nonce)


def revoke(issuer: Issuer) -> None:
    """A refresh token takes the whole authorisation with it. A token that is not known is no error."""
    ring, value = keyring(issuer.sandbox), issuer.form["token"]
    given = ring.issued.get(value)
    if issuer.client() is None and given is None and issuer.known("token") is None:
        issuer.stranger("invalid_client", "client_secret", "client_id", "token")
    if given is None and (given := issuer.known("token")) and issuer.form.get("token_type_hint") == "refresh_token":
        issuer.form["refresh_token"] = value
        given = _first_refresh_token(issuer, None)
    if given:
        issuer.facts["token"] = given.label or given.name
        _check_client(issuer, given)
        family = (it for it in ring.issued.values() if it.session is given.session)
        ring.end(family if given.kind == "refresh" else [given], issuer.now, revoke=True)


GRANTS = {
    "client_credentials": _client_credentials,
    "password": _password,
    "authorization_code": _authorization_code,
    "refresh_token": _refresh_token,
    DEVICE_GRANT: _device_code,
}
