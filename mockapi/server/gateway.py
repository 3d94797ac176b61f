"""Hands a call that is Flask's to the Flask app, which is loaded at the first such call."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Iterable
from functools import cached_property
from io import BytesIO
from typing import Any
from urllib.parse import unquote

from mockapi.control.site import Site
from mockapi.core.delivery import Connection
from mockapi.core.reply import Reply, Stream
from mockapi.spec import Request
lazy from mockapi.app import MockApp


class Gateway:
    def __init__(self, site: Site) -> None:
        self._site = site

    @cached_property
    def _app(self) -> MockApp:
        return MockApp(self._site)

    def answer(self, request: Request, connection: Connection) -> Reply | Awaitable[Reply]:
        return self._site.answer(request, connection) or self._through_flask(request, connection)

    def _through_flask(self, request: Request, connection: Connection) -> Reply:
        reply = Reply()

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            reply.status, reply.headers = int(status[:3]), dict(headers)

        body = self._app.control(_environ(request, connection), start_response)
        reply.content_type = reply.headers.pop("Content-Type", None)
        if reply.headers.pop("Content-Length", None) is None and reply.status == 200:
            reply.stream = Stream(_read_in_a_thread(body), events=False)
        else:
            reply.body = _read(body)
        return reply


def _read(body: Iterable[bytes]) -> bytes:
    try:
        return b"".join(body)
    finally:
        if hasattr(body, "close"):
            body.close()


async def _read_in_a_thread(body: Iterable[bytes]) -> AsyncIterator[bytes]:
    yield await asyncio.to_thread(_read, body)


def _environ(request: Request, connection: Connection) -> dict[str, Any]:
    sent = {name.upper().replace("-", "_"): value for name, value in request.headers.items() if "_" not in name}
    return {f"HTTP_{name}": value for name, value in sent.items()} | {
        "CONTENT_LENGTH": sent.get("CONTENT_LENGTH", ""),
        "REQUEST_METHOD": request.method,
        "PATH_INFO": unquote(request.path, "latin-1"),
        "QUERY_STRING": request.query,
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "0",
        "wsgi.url_scheme": connection.scheme,
        "wsgi.input": BytesIO(request.body),
        "wsgi.errors": sys.stderr,
    }
