"""The control API as a Flask blueprint. `openapi/control.yaml` routes and validates its calls."""

from codecs import BOM_UTF8
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from flask import Blueprint, Response, redirect, request, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.routing import Rule

from mockapi.control import guard
from mockapi.control.problem import Problem
from mockapi.core.settings import Settings
from mockapi.engine.engine import Engine
from mockapi.spec import Request

if TYPE_CHECKING:
    from mockapi.control.operations import Control

PREFIX = "/_mock"
MAX_BODY = 2**20
DASHBOARD = Path(__file__).with_name("dashboard")
PAGE_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"


def control_api(engine: Engine, settings: Settings) -> Blueprint:
    api = Blueprint("control", __name__, url_prefix=PREFIX)
    allowed_hosts = {name.lower() for name in settings.allow_host}

    @cache
    def control() -> Control:
        from mockapi.control.operations import Control  # start-up does not wait for the control API's document

        return Control(engine)

    @api.before_request
    def check_host() -> None:
        guard.check_host(request, allowed_hosts)

    @api.get("/health")
    def health() -> ResponseReturnValue:
        return _json({"status": "ok"}, 200)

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
        guard.check_origin(request)
        guard.check_token(request, settings.control_token)
        if (request.content_length or 0) > MAX_BODY:
            raise Problem(413, f"A control call's body is at most {MAX_BODY} bytes.")
        body = request.get_data().removeprefix(BOM_UTF8)
        headers = {"content-type": "application/json"} if body else {}  # whatever `curl -d` calls it
        asked = Request(request.method, request.path, request.query_string.decode("latin-1"), headers, body)
        with engine.lock:
            return _json(*control().answer(asked, request.host_url.rstrip("/")))

    api.record(lambda state: state.app.url_map.add(Rule(f"{PREFIX}/<path:rest>", endpoint="control.call")))

    @api.app_errorhandler(Problem)
    def problem(error: Problem) -> ResponseReturnValue:
        return Response(msgspec.json.encode(error.document), error.status, error.headers, "application/problem+json")

    @api.app_errorhandler(HTTPException)
    def other_problem(error: HTTPException) -> ResponseReturnValue:
        return problem(Problem(error.code or 500, error.description or ""))

    return api


def _json(value: Any, status: int) -> Response:
    return Response(
        b"" if status == 204 else msgspec.json.encode(value), status, {"Cache-Control": "no-store"}, "application/json"
    )
