"""Discovery (RFC 8414), and what OpenID Connect adds: ID tokens, their keys, and the user's claims."""

from functools import cache
from typing import Any

lazy from joserfc import jwt
lazy from joserfc.jwk import RSAKey

from mockapi.core.errors import ApiError
from mockapi.core.time import SECOND
from mockapi.engine.challenges import scope_challenge
from mockapi.engine.oauth.issuer import IDENTITY_SCOPES, Issuer, Scopes
from mockapi.fixture.provider import issuer_path
from mockapi.sandbox.tokens import Session

MEMBERS = {
    "Authorize": "authorization_endpoint",
    "Token": "token_endpoint",
    "Revoke": "revocation_endpoint",
    "Device": "device_authorization_endpoint",
    "Keys": "jwks_uri",
    "UserInfo": "userinfo_endpoint",
}


@cache
def _key() -> RSAKey:
    """A new one for each server, so that nothing which we sign can be trusted anywhere else."""
    return RSAKey.generate_key(2048, {"use": "sig", "alg": "RS256"}, auto_kid=True)


def discovery(issuer: Issuer) -> dict[str, Any]:
    provider, grants = issuer.provider, issuer.grants
    is_openid = provider.issuer is not None
    document = {
        "issuer": issuer.origin + issuer_path(issuer.endpoint.path),
        **{name: issuer.origin + it.path for role, name in MEMBERS.items() if (it := provider.first(role))},
        "response_types_supported": ["code"] * ("authorization_code" in grants) + ["token"] * ("implicit" in grants),
        "response_modes_supported": ["query", "fragment"],
        "grant_types_supported": grants,
        "scopes_supported": list(dict.fromkeys([*(IDENTITY_SCOPES if is_openid else ()), *provider.scopes])),
        "token_endpoint_auth_methods_supported": ["client_secret_basic", "client_secret_post", "none"],
        "code_challenge_methods_supported": ["S256", "plain"],
    }
    identity = {"subject_types_supported": ["public"], "id_token_signing_alg_values_supported": ["RS256"]}
    return document | (identity if is_openid else {})


def keys(issuer: Issuer) -> dict[str, Any]:
    return {"keys": [_key().as_dict(private=False)]}


def identity(issuer: Issuer, session: Session, scopes: Scopes, nonce: str | None) -> dict[str, str]:
    """The `id_token` member of a token's answer, if one is due."""
    if issuer.provider.issuer is None or session.user is None or "openid" not in (scopes or ()):
        return {}
    claims = _claims(issuer, session.user, scopes) | {
        "iss": issuer.origin + issuer.provider.issuer,
        "aud": session.client_id or "client",
        "iat": issuer.now // SECOND,
        "exp": (issuer.now + issuer.settings.expires_in) // SECOND,
        "auth_time": session.began_at // SECOND,
    }
    claims |= {"nonce": nonce} if nonce else {}
    return {"id_token": jwt.encode({"alg": "RS256", "kid": _key().kid}, claims, _key())}


def user_info(issuer: Issuer) -> dict[str, Any]:
    token = issuer.known("bearer")
    if token is None or token.kind not in ("api", "access") or token.state(issuer.now) != "valid":
        challenge = 'Bearer realm="api"' + (', error="invalid_token"' if "bearer" in issuer.form else "")
        raise ApiError("unauthorized", "This needs a valid access token.", challenge=challenge)
    user = token.session.user if token.session else "user"
    if user is None or not token.allows("openid", issuer.sandbox.fixture.auth):
        raise ApiError(
            "missing_scope", "This needs a user, and the scope openid.", challenge=scope_challenge(["openid"])
        )
    return _claims(issuer, user, token.grant.scopes)


def _claims(issuer: Issuer, user: str, scopes: Scopes) -> dict[str, Any]:
    claims: dict[str, Any] = {"sub": user}
    if scopes is None or "profile" in scopes:
        claims |= {"name": user, "preferred_username": user}
    if scopes is None or "email" in scopes:
        claims |= {"email": user if "@" in user else f"{user}@example.com", "email_verified": True}
    return claims | dict(issuer.settings.claims)
