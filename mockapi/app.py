"""The Flask app. Control calls take Flask's usual path, and mocked calls go straight to the engine."""

import asyncio
from collections.abc import AsyncIterable, Coroutine, Iterable, Iterator
from functools import cache
from io import BytesIO
from threading import Thread
from typing import Any
from urllib.parse import quote

import uvloop
from flask import Flask

from mockapi.control.api import control_api
from mockapi.control.site import Site
from mockapi.core.delivery import Connection, Delivery
from mockapi.core.reply import BODILESS, PHRASES, Reply, as_sent
from mockapi.core.settings import ONE_WORKER, Settings
from mockapi.spec import Request

ABOUT_BODY = ("CONTENT_TYPE", "CONTENT_LENGTH")


class MockApp(Flask):
    """Under any server but `mockapi serve`, an answer leaves at once: delays, holds and drops are not carried out."""

    def __init__(self, site: Site) -> None:
        super().__init__(__name__, static_folder=None)
        self.site = site
        self.register_blueprint(control_api(site))

    def wsgi_app(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if environ["wsgi.multiprocess"]:
            return _send(Reply(ONE_WORKER.encode(), 503, "text/plain"), "GET", start_response)
        address = environ.get("REMOTE_ADDR", "")
        connection = Connection(f"{address}:{environ.get('REMOTE_PORT', '')}", address, environ["wsgi.url_scheme"])
        request = self._read(environ)

        async def answer() -> Iterable[bytes]:
            reply = self.site.answer(request, connection)
            if reply is None:
                return self.control(environ | {"wsgi.input": BytesIO(request.body)}, start_response)
            return _send(reply if isinstance(reply, Reply) else await reply, request.method, start_response)

        return _run(answer())

    def control(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        return super().wsgi_app(environ, start_response)

    def _read(self, environ: dict[str, Any]) -> Request:
        """WSGI gives the two headers about the body without the prefix, and only those are to be trusted."""
        sent = {key[5:]: it for key, it in environ.items() if key.startswith("HTTP_")}
        sent |= {key: environ.get(key) for key in ABOUT_BODY}
        headers = {name.replace("_", "-").lower(): value for name, value in sent.items() if value}
        size = int(headers.get("content-length", 0))
        path = environ.get("RAW_URI", "").partition("?")[0]
        if not path.startswith("/"):
            path = quote(environ["PATH_INFO"], encoding="latin-1")
        body = environ["wsgi.input"].read(size) if 0 < size <= self.site.largest_body else b""
        return Request(environ["REQUEST_METHOD"], path, environ.get("QUERY_STRING", ""), headers, body)


def _send(reply: Reply, method: str, start_response: Any) -> Iterable[bytes]:
    start_response(f"{reply.status} {PHRASES.get(reply.status, 'Unknown')}", as_sent(reply.header_lines()))
    delivery, is_empty = reply.delivery or Delivery(), method == "HEAD" or reply.status in BODILESS
    if reply.stream and isinstance(reply.stream.pieces, AsyncIterable) and not is_empty:
        return _pieces(reply.stream.pieces, delivery)
    delivery.finish()
    return [b"" if is_empty else reply.body]


def _pieces(pieces: AsyncIterable[bytes | Delivery], delivery: Delivery) -> Iterator[bytes]:
    source, delivery.abandoned = aiter(pieces), True
    try:
        while (piece := _run(asyncio.wait_for(anext(source, None), None))) is not None:
            yield piece if isinstance(piece, bytes) else b""
        delivery.abandoned = False
    finally:
        _loop().call_soon_threadsafe(delivery.finish)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """As under `mockapi serve`, all state belongs to one loop, which sends webhooks between calls too."""
    loop = uvloop.new_event_loop()
    Thread(target=loop.run_forever, name="mockapi", daemon=True).start()
    return loop


def _run[T](work: Coroutine[Any, Any, T]) -> T:
    return asyncio.run_coroutine_threadsafe(work, _loop()).result()


def create_app(target: str | None = None, **options: Any) -> MockApp:
    """`options` are those of `mockapi serve`, as `Settings` names them. Raises `mockapi.spec.FileError`."""
    return MockApp(Site(Settings(target, **options) if target else Settings(**options)))
