"""Runs the WSGI app on uvicorn's event loop, and carries out the delays and dropped connections that it asks for.

The app never blocks, so it needs no threads, and a held answer costs only a suspended task.
"""

import asyncio
import re
import socket
import struct
import sys
from functools import lru_cache
from io import BytesIO
from itertools import count
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from mockapi.app import CONNECTION, DELIVERY, MockApp
from mockapi.core.reply import Connection, Delivery

MAX_HEAD = 64 * 1024
"""Bytes of request line and headers."""
UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*", re.IGNORECASE)

_serials = count(1)


class Protocol(HttpToolsProtocol):
    """Adds what ASGI leaves out: which connection a call came on, and a bound on the head."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.connection = Connection(
            f"connection-{next(_serials)}", self.client[0] if self.client else "", self.scheme or "http"
        )
        self.app_state = {CONNECTION: self.connection}
        self.head_size = 0
        self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.timeout_keep_alive_handler)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()
        self.connection.close()

    def data_received(self, data: bytes) -> None:
        if self.cycle is None or not self.cycle.more_body:
            end_of_head = data.find(b"\r\n\r\n")
            self.head_size += len(data) if end_of_head < 0 else end_of_head
            if self.head_size > MAX_HEAD:
                super().send_400_response(f"The request line and headers are over the limit of {MAX_HEAD} bytes.")
                return
            if UPGRADE.search(data, 0, end_of_head):  # Java's client offers HTTP/2, and the parser would skip the body
                data = UPGRADE.sub(b"", data[:end_of_head]) + data[end_of_head:]
        super().data_received(data)

    def send_400_response(self, msg: str) -> None:
        super().send_400_response(f"{msg} Speak HTTP/1.1, and percent-encode spaces and non-ASCII characters in a URL.")

    def on_message_complete(self) -> None:
        self.head_size = 0
        super().on_message_complete()
        self.cycle.more_body = False


class Adapter:
    def __init__(self, app: MockApp) -> None:
        self.app = app

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        environ = _environ(scope, scope["state"][CONNECTION])
        has_body = "CONTENT_LENGTH" in environ or "HTTP_TRANSFER_ENCODING" in environ
        if has_body and not await self._read_body(environ, receive):
            return
        started: list[Any] = []

        def start_response(*status_and_headers: Any) -> Any:
            started[:] = status_and_headers

        chunks = self.app(environ, start_response)
        body = b"".join(chunks)
        if hasattr(chunks, "close"):
            chunks.close()
        cycle: RequestResponseCycle = send.__self__
        delivery: Delivery | None = environ.get(DELIVERY)
        if delivery:
            await _wait(delivery, receive)
        if cycle.flow.write_paused:
            await cycle.flow.drain()
        if not cycle.disconnected:
            _respond(cycle, started[0], started[1], body, delivery.drop if delivery else None)

    async def _read_body(self, environ: dict[str, Any], receive: Any) -> bool:
        """False if the client went away. Past the limit the app learns only the size, and the rest is discarded."""
        body, size = environ["wsgi.input"], int(environ.get("CONTENT_LENGTH", 0))
        more = size <= self.app.largest_body
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return False
            body.write(message["body"])
            size = body.tell()
            more = message["more_body"] and size <= self.app.largest_body
        environ["wsgi.input"] = BytesIO(body.getvalue())  # reading all of this one copies nothing
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        environ.update({"wsgi.input_terminated": True, "CONTENT_LENGTH": str(size)})
        return True


def _respond(
    cycle: RequestResponseCycle, status: str, headers: list[tuple[str, str]], body: bytes, drop: str | None
) -> None:
    """In place of ASGI's `send`, which cannot break a connection, lower-cases names, and wakes the client twice."""
    head = "\r\n".join([f"HTTP/1.1 {status}", *map(": ".join, headers), ""])
    if "\nconnection: close\r" in head.lower():
        cycle.keep_alive = False
    elif not cycle.keep_alive:
        head += "Connection: close\r\n"
    if drop == "reset":
        connection = cycle.transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        cycle.transport.abort()
    else:
        cycle.transport.write(f"{head}\r\n".encode("latin-1") + (body[: len(body) // 2] if drop else body))
        if drop or not cycle.keep_alive:
            cycle.transport.close()
    cycle.response_started = cycle.response_complete = True
    cycle.on_response()


async def _wait(delivery: Delivery, receive: Any) -> None:
    """Until the answer is due or the client hangs up. Its slot is freed before the client can see the answer."""

    async def due() -> None:
        await released.wait()
        await asyncio.sleep(delivery.delay)

    async def hung_up() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    released = asyncio.Event()
    waiters = delivery.hold.waiters if delivery.hold else set()
    waiters.add(released.set)
    if not delivery.hold:
        released.set()
    tasks = [asyncio.create_task(due()), asyncio.create_task(hung_up())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        delivery.abandoned = tasks[1] in done
    finally:
        waiters.discard(released.set)
        for task in tasks:
            task.cancel()
        delivery.finish()


def _environ(scope: dict[str, Any], connection: Connection) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "RAW_URI": scope["raw_path"].decode(),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "0",
        "REMOTE_ADDR": connection.address,
        "wsgi.url_scheme": connection.scheme,
        "wsgi.input": BytesIO(),
        "wsgi.errors": sys.stderr,
        "wsgi.multiprocess": False,
        CONNECTION: connection,
    }
    for name, value in scope["headers"]:
        key, text = _environ_key(name), value.decode("latin-1")
        environ[key] = f"{environ[key]}{'; ' if name == b'cookie' else ', '}{text}" if key in environ else text
    return environ


@lru_cache(maxsize=512)
def _environ_key(name: bytes) -> str:
    key = name.decode().upper().replace("-", "_")
    return key if name in (b"content-type", b"content-length") else f"HTTP_{key}"
