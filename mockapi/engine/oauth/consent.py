"""The endpoints at which a user would be asked, and here says yes at once: authorisation, and a device's request."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.time import SECOND
from mockapi.engine.oauth.form import invalid
from mockapi.engine.oauth.grants import PKCE
from mockapi.engine.oauth.issuer import Issuer

CODE_LIFE = 600 * SECOND
"""The longest that RFC 6749 recommends."""
KEPT = ("redirect_uri", "nonce", "code_challenge", "code_challenge_method")
RESPONSE_TYPES = {"code": "authorization_code", "token": "implicit"}


def authorize(issuer: Issuer) -> Reply:
    """An error before `redirect` is known goes to the caller. Any later one goes to the client (RFC 6749, 4.1.2.1)."""
    form = issuer.form
    if destination(issuer) is None:
        raise invalid("This needs a client_id, and an absolute redirect_uri with no fragment that the fixture allows.")
    parent, grant = issuer.client(), RESPONSE_TYPES.get(form["response_type"])
    issuer.facts["grant"] = grant
    if grant not in issuer.grants:
        supported = ", ".join(name for name, it in RESPONSE_TYPES.items() if it in issuer.grants)
        raise ApiError("unsupported_response_type", f"The response types of this API are: {supported}.")
    scopes = issuer.scopes(parent)
    session = issuer.session(form.get("login_hint", "user")[:255], **{it: form[it] for it in KEPT if it in form})
    if grant == "implicit":
        return redirect(issuer, issuer.access(parent or issuer.stranger("access_denied", "client_id"), session, scopes))
    if form.keys() & {"code_challenge", "code_challenge_method"} and not PKCE.fullmatch(form["code_challenge"]):
        raise invalid("A code_challenge has 43 to 128 unreserved characters, and no padding.")
    if form.get("code_challenge_method", "plain") not in ("S256", "plain"):
        raise invalid("The code_challenge_method is S256 or plain.")
    return redirect(issuer, {"code": issuer.issue("code", parent, session, scopes, CODE_LIFE).value})


def destination(issuer: Issuer) -> str | None:
    registered = issuer.settings.redirect_uris
    uri = issuer.form.get("redirect_uri", registered[0] if registered else "")
    is_absolute = re.fullmatch(r'(?i)(?!javascript:|data:)[a-z][a-z0-9+.-]*:[!"$-~]+', uri)
    return uri if is_absolute and "client_id" in issuer.form and (uri in registered or not registered) else None


def redirect(issuer: Issuer, members: Mapping[str, Any]) -> Reply:
    uri, form = destination(issuer) or "", issuer.form
    in_fragment = form.get("response_type") == "token" or form.get("response_mode") == "fragment"
    added = urlencode({**members, **({"state": form["state"]} if "state" in form else {})})
    return Reply(b"", 302, None, {"Location": uri + ("#" if in_fragment else "&" if "?" in uri else "?") + added})


def device(issuer: Issuer) -> dict[str, Any]:
    _, client = issuer.form["client_id"], issuer.client()
    parent = client or issuer.stranger("invalid_client", "client_secret", "client_id")
    code = issuer.issue("device", parent, issuer.session("user"), issuer.scopes(parent), CODE_LIFE)
    return {
        "device_code": code.value,
        "user_code": f"{code.value[-8:-4]}-{code.value[-4:]}".upper(),
        "verification_uri": f"{issuer.origin}/_mock/",
        "expires_in": CODE_LIFE // SECOND,
        "interval": 1,
    }
