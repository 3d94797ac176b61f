"""The control API as a Flask blueprint, which keeps other web pages, and on shared hosts other people, away."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache
from hmac import compare_digest
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, redirect, request, send_from_directory
from flask.typing import ResponseReturnValue
from msgspec import json
from werkzeug.exceptions import HTTPException
from werkzeug.routing import Rule

from mockapi.control.asked import Slow
from mockapi.control.dispatch import Control
from mockapi.control.problem import Problem
from mockapi.control.site import MAX_CONTROL_BODY, PREFIX, Site
from mockapi.core.origins import has_foreign_host, has_foreign_origin, host_name
from mockapi.spec import Request

DASHBOARD = Path(__file__).with_name("dashboard")
PAGE_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"


def control_api(site: Site) -> Blueprint:
    api = Blueprint("control", __name__, url_prefix=PREFIX)
    control = lru_cache(maxsize=1)(Control)

    @api.before_request
    def check_host() -> None:
        if has_foreign_host({"host": (host := request.headers.get("Host", ""))}, site.settings.allow_host):
            name = host_name(host)[:255]
            raise Problem(403, f"The control API does not answer to the host {name}. Allow it with --allow-host.")

    @api.get("")
    def to_dashboard() -> ResponseReturnValue:
        return redirect(f"{PREFIX}/")

    @api.get("/")
    @api.get("/dashboard/<name>")
    def dashboard(name: str = "index.html") -> ResponseReturnValue:
        """The page holds no data. Its calls are guarded like anybody's."""
        page = send_from_directory(DASHBOARD, name, max_age=0)
        page.headers["Content-Security-Policy"] = PAGE_POLICY
        return page

    @api.endpoint("control.call")
    def call(rest: str) -> ResponseReturnValue:
        sent = {name.lower(): value for name, value in request.headers}
        if has_foreign_origin(sent):
            raise Problem(403, "The control API does not answer calls from other web pages.")
        _check_token(sent.get("authorization", ""), site.settings.control_token)
        if (request.content_length or 0) > MAX_CONTROL_BODY:
            raise Problem(413, f"A control call's body is at most {MAX_CONTROL_BODY} bytes.")
        body = request.get_data().removeprefix(BOM_UTF8)
        headers = {"content-type": "application/json"} if body else {}  # whatever `curl -d` calls it
        asked = Request(request.method, request.path, request.query_string.decode("latin-1"), headers, body)
        value, status = control(site.engine).answer(asked, request.host_url.rstrip("/"))
        return Response(_encoded(value, status), status, {"Cache-Control": "no-store"}, "application/json")

    api.record(lambda state: state.app.url_map.add(Rule(f"{PREFIX}/<path:rest>", endpoint="control.call")))

    @api.app_errorhandler(Problem)
    def problem(error: Problem) -> ResponseReturnValue:
        return Response(json.encode(error.document), error.status, error.headers, "application/problem+json")

    @api.app_errorhandler(HTTPException)
    def other_problem(error: HTTPException) -> ResponseReturnValue:
        return problem(Problem(error.code or 500, error.description or ""))

    return api


def _check_token(authorization: str, secret: str | None) -> None:
    word, _, sent = authorization.partition(" ")
    if secret and not (word.lower() == "bearer" and compare_digest(sent.encode("latin-1"), secret.encode())):
        detail = "The control API needs its --control-token, as Authorization: Bearer SECRET."
        raise Problem(401, detail, headers={"WWW-Authenticate": "Bearer"})


def _encoded(value: Any, status: int) -> bytes | Iterator[bytes]:
    """The server reads a body of unknown length in a thread, which is where slow work belongs."""
    if isinstance(value, Slow):
        return (json.encode(it()) for it in [value.compute])
    return b"" if status == 204 else json.encode(value)
