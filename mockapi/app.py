"""The Flask app. Control calls take Flask's usual path; mocked calls go straight to the engine."""

from collections.abc import Iterable
from functools import lru_cache
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from flask import Flask

from mockapi.control.api import MAX_BODY, PREFIX, control_api
from mockapi.core.reply import Connection, Reply
from mockapi.core.settings import ONE_WORKER, Settings
from mockapi.engine import cors
from mockapi.engine.engine import Engine
from mockapi.engine.profile import load_profile
from mockapi.spec import Request

CONNECTION = "mockapi.connection"
"""Set by our server, which carries out what the app then leaves under `DELIVERY`. Without it, answers leave at once."""
DELIVERY = "mockapi.delivery"
STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}
PRINTABLE = "".join(map(chr, range(32, 127)))


class MockApp(Flask):
    def __init__(self, settings: Settings) -> None:
        super().__init__(__name__, static_folder=None)
        self.engine = Engine(load_profile(settings.target, settings.overrides()), strict_auth=settings.strict_auth)
        self.max_body = self.engine.profile.fixture.max_body
        self.largest_body = max(self.max_body, MAX_BODY)
        self.register_blueprint(control_api(self.engine, settings))

    def wsgi_app(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        """Mocked calls skip Flask's contexts and hooks, which would cost more than all the rest of their work."""
        if environ["wsgi.multiprocess"]:
            return _send(Reply(ONE_WORKER.encode(), 503, "text/plain"), "GET", start_response)
        if environ["PATH_INFO"].startswith(PREFIX) and self._is_control(environ["PATH_INFO"] + "/"):
            return super().wsgi_app(environ, start_response)
        request = self._read(environ)
        cross_origin = "origin" in request.headers
        reply = (cross_origin and cors.preflight(request)) or self._answer(request, environ)
        if cross_origin:
            cors.share(request, reply)
        return _send(reply, request.method, start_response)

    def _is_control(self, path: str) -> bool:
        """A document's own base path wins, where it lies inside ours."""
        base = self.engine.profile.document.base_path
        return path.startswith(f"{PREFIX}/") and not (base.startswith(f"{PREFIX}/") and path.startswith(f"{base}/"))

    def _read(self, environ: dict[str, Any]) -> Request:
        headers = {name: value for key, value in environ.items() if (name := _header_name(key)) and value}
        size = int(headers.get("content-length", 0))
        path = environ.get("RAW_URI", "").partition("?")[0]
        if not path.startswith("/"):
            path = quote(environ["PATH_INFO"], encoding="latin-1")
        body = environ["wsgi.input"].read(size) if 0 < size <= self.max_body else b""
        return Request(environ["REQUEST_METHOD"], path, environ.get("QUERY_STRING", ""), headers, body)

    def _answer(self, request: Request, environ: dict[str, Any]) -> Reply:
        if connection := environ.get(CONNECTION):
            reply, environ[DELIVERY] = self.engine.answer(request, connection)
            return reply
        address = environ.get("REMOTE_ADDR", "")
        connection = Connection(f"{address}:{environ.get('REMOTE_PORT', '')}", address, environ["wsgi.url_scheme"])
        with self.engine.lock:
            reply, delivery = self.engine.answer(request, connection)
            if delivery:
                delivery.finish()
        return reply


@lru_cache(maxsize=512)
def _header_name(key: str) -> str | None:
    """WSGI gives the two headers about the body without the prefix, and only those are to be trusted."""
    name, about_body = key.removeprefix("HTTP_"), ("CONTENT_TYPE", "CONTENT_LENGTH")
    is_header = key in about_body or (key.startswith("HTTP_") and name not in about_body)
    return name.replace("_", "-").lower() if is_header else None


def _send(reply: Reply, method: str, start_response: Any) -> list[bytes]:
    headers = list(reply.headers.items())
    bodiless = reply.status in (204, 304)
    if not bodiless:
        headers.append(("Content-Length", str(len(reply.body))))
        if reply.content_type:
            headers.append(("Content-Type", reply.content_type))
    values = "".join([value for _, value in headers])
    if not (values.isascii() and values.isprintable()):  # a user's text must not end a header or break its encoding
        headers = [(name, quote(value, safe=PRINTABLE)) for name, value in headers]
    start_response(STATUS_LINES.get(reply.status) or f"{reply.status} Unknown", headers)
    return [b"" if bodiless or method == "HEAD" else reply.body]


def create_app(target: str | None = None, **options: Any) -> MockApp:
    """`options` are those of `mockapi serve`, as `Settings` names them. Raises `mockapi.spec.FileError`."""
    return MockApp(Settings(target, **options) if target else Settings(**options))
