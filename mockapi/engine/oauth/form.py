"""The parameters of a call to an OAuth endpoint, and the client's credentials among them."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote_plus

from mockapi.core.errors import ApiError
from mockapi.engine.credentials import basic_pair, repeats
from mockapi.fixture.model import Fixture
from mockapi.fixture.provider import Endpoint
from mockapi.spec import MalformedBody, Request, parse_json
from mockapi.spec.media import FORM, MULTIPART, essence, is_json, parse_form, parse_query

MAX_FORM = 16_384
"""Bytes. Some of a form is kept with each token, and a sandbox holds many."""
MAX_KEPT = 2048
SECRETS = ("client_secret", "password", "refresh_token", "code", "device_code", "token", "bearer")
REPEATABLE = ("resource", "audience")
"""By RFC 8707 and RFC 8693."""


def invalid(detail: str) -> ApiError:
    return ApiError("invalid_oauth_request", detail)


class Form(dict[str, str]):
    """A parameter with no value is as if it were left out (RFC 6749, 3.2). One that is needed and missing refuses."""

    problem: ApiError | None = None
    """Reported only once the call has its sandbox, and has been counted."""

    def __missing__(self, name: str) -> str:
        raise invalid(f"The parameter {name} is missing.")

    def clues(self) -> list[str]:
        """What may be a token of ours, in the order in which they pick the sandbox."""
        return [self[name] for name in (*SECRETS, "client_id") if name in self]


def read_form(request: Request, endpoint: Endpoint, fixture: Fixture) -> Form:
    form = Form()
    try:
        if max(len(request.query), len(request.body), int(request.headers.get("content-length") or 0)) > MAX_FORM:
            raise invalid(f"The request is larger than the limit of {MAX_FORM} bytes.")
        fields = parse_query(request.query) if request.method != "POST" else _body(request, endpoint, fixture)
        form |= {name: values[0] for name, values in fields.items() if values[0] and isinstance(values[0], str)}
        form.pop("bearer", None)
        _add_header(form, request)
        if any(len(values) > 1 for name, values in fields.items() if name not in REPEATABLE):
            raise invalid("A parameter was sent more than once.")
        if any(len(form.get(it, "")) > MAX_KEPT for it in ("client_id", "username", "nonce", "redirect_uri", "scope")):
            raise invalid(f"A parameter is longer than {MAX_KEPT} characters.")
    except ApiError as error:
        form.problem = error.with_traceback(None)
        form |= _from_header(request)
    return form


def _body(request: Request, endpoint: Endpoint, fixture: Fixture) -> Mapping[str, list[Any]]:
    """JSON and multipart are taken only where the document or the fixture says that the real server takes them."""
    sent = essence(request.headers.get("content-type", ""))
    declared = endpoint.listed.raw.get("requestBody", {}).get("content", ()) if endpoint.listed else ()
    is_declared = sent in map(essence, declared)
    try:
        if is_json(sent) and (is_declared or fixture.oauth.json):
            members = parse_json(request.body)
            return {name: [value] for name, value in members.items()} if type(members) is dict else {}
        if sent == FORM or (sent == MULTIPART and is_declared):
            return parse_form(request)
    except MalformedBody:
        raise invalid("The body cannot be read.") from None
    if request.body or (request.query and endpoint.role != "UserInfo"):
        raise invalid(f"The parameters belong in the body, as {FORM}.")
    return {}


def _from_header(request: Request) -> dict[str, str]:
    word, _, rest = request.headers.get("authorization", "").partition(" ")
    if word.lower() == "bearer":
        return {"bearer": rest.strip()}
    pair = basic_pair(rest.strip()) if word.lower() == "basic" else None
    return {name: unquote_plus(it) for name, it in zip(("client_id", "client_secret"), pair or (), strict=False) if it}


def _add_header(form: Form, request: Request) -> None:
    if repeats(request):
        raise invalid("The Authorization header was sent more than once.")
    sent = _from_header(request)
    if "client_secret" in sent and "client_secret" in form:
        raise invalid("The client secret came both in Authorization and in the body. Send one of them.")
    if "client_id" in sent and form.get("client_id", sent["client_id"]) != sent["client_id"]:
        raise invalid("The client_id in Authorization is not the one in the body.")
    form |= sent
