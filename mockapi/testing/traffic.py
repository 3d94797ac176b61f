"""Knows whether an answer from the mock is on its way, by watching the sockets that every HTTP client ends up at."""

import re
import select
import socket
import ssl
import weakref
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from threading import get_ident, get_native_id
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

from mockapi.testing.callers import Callers, running_task
from mockapi.testing.patching import replaced

REQUEST_LINE = re.compile(rb"([A-Z]+) (/_mock/)?")


class Expected:
    """A connection or an answer, which may be a long stream."""

    def __init__(self, event: int, *, has_body: bool = True) -> None:
        self.event = event
        """What `poll` reports once the mock has done its part."""
        self.thread, self.task = get_native_id(), running_task()
        self.has_begun = self.is_complete = False
        self._has_body = has_body
        self._parser = HttpResponseParser(self)

    def feed(self, data: bytes | memoryview) -> None:
        self.is_complete = not data
        try:
            self._parser.feed_data(data)
        except HttpParserError, HttpParserUpgrade:  # as for TLS that is decrypted above the socket
            self.is_complete = True

    def on_headers_complete(self) -> None:
        self.has_begun = self._parser.get_status_code() >= 200
        self.is_complete = self.has_begun and not self._has_body

    def on_message_complete(self) -> None:
        self.is_complete = self.has_begun


class Traffic:
    def __init__(self, port: int) -> None:
        self._port = port
        self._expected: dict[weakref.ref[socket.socket], Expected] = {}
        self._negotiating: set[int] = set()
        self.callers = Callers()

    def expecting(self, asleep: Container[object]) -> bool:
        """What has arrived does not count: either it has woken its reader, or nobody means to read it.

        Nor does the rest of a stream whose reader is one of the threads and tasks that are `asleep`.
        """
        for connection, expected in self._open():
            if not (expected.has_begun and (expected.thread in asleep or expected.task in asleep)):
                poll = select.poll()
                with suppress(ValueError):  # it has just been closed
                    poll.register(connection, expected.event)
                    if not poll.poll(0):
                        return True
        return bool(self._negotiating)

    def _open(self) -> Iterator[tuple[socket.socket, Expected]]:
        for reference, expected in self._expected.copy().items():
            if (connection := reference()) and connection.fileno() >= 0:
                yield connection, expected
            else:
                self._expected.pop(reference, None)

    @contextmanager
    def watching(self) -> Iterator[None]:
        plain, secure = socket.socket, ssl.SSLSocket
        on_both = {"send": self._send, "recv": self._receive, "recv_into": self._receive}
        on_plain = on_both | {"connect": self._connect, "sendall": self._send, "sendmsg": self._send_pieces}
        on_secure = on_both | {"do_handshake": self._negotiate}
        with (
            replaced(socket, getaddrinfo=self._negotiate(socket.getaddrinfo)),
            replaced(secure, **{name: wrap(getattr(secure, name)) for name, wrap in on_secure.items()}),
            replaced(plain, **{name: wrap(getattr(plain, name)) for name, wrap in on_plain.items()}),
        ):
            yield

    def _is_mock(self, address: object) -> bool:
        return isinstance(address, tuple) and address[1:2] == (self._port,)

    def _negotiate(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def negotiate(*arguments: Any, **options: Any) -> Any:
            self._negotiating.add(get_ident())
            try:
                return real(*arguments, **options)
            finally:
                self._negotiating.discard(get_ident())

        return negotiate

    def _connect(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def connect(connection: socket.socket, address: object) -> Any:
            if self._is_mock(address):
                self._expected[weakref.ref(connection)] = Expected(select.POLLOUT)
            return real(connection, address)

        return connect

    def _send(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def send(connection: socket.socket, data: Any, *rest: Any, **options: Any) -> Any:
            self._sending(connection, data)
            return real(connection, data, *rest, **options)

        return send

    def _send_pieces(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def sendmsg(connection: socket.socket, buffers: Any, *rest: Any) -> Any:
            pieces = list(buffers)
            self._sending(connection, pieces[0] if pieces else b"")
            return real(connection, pieces, *rest)

        return sendmsg

    def _sending(self, connection: socket.socket, data: Any) -> None:
        with suppress(OSError):  # it has no peer
            if not self._is_mock(connection.getpeername()):
                return
            reference, line = weakref.ref(connection), REQUEST_LINE.match(data)
            if (before := self._expected.get(reference)) and before.event == select.POLLIN:
                return  # this is the rest of a request
            self._expected[reference] = Expected(select.POLLIN, has_body=not (line and line[1] == b"HEAD"))
            if line and not line[2]:
                self.callers.count(sum(it.event == select.POLLIN and not it.has_begun for _, it in self._open()))

    def _receive(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def receive(connection: socket.socket, *arguments: Any, **options: Any) -> Any:
            reference = weakref.ref(connection)
            if expected := self._expected.get(reference):
                expected.thread = get_native_id()
            try:
                result = real(connection, *arguments, **options)
            except TimeoutError:
                self._expected.pop(reference, None)
                raise
            if (expected := self._expected.get(reference)) and expected.event == select.POLLIN:
                expected.feed(result if isinstance(result, bytes) else memoryview(arguments[0])[:result])
                if expected.is_complete:
                    self._expected.pop(reference, None)
            return result

        return receive
