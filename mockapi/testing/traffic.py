"""Knows whether an answer from the mock is on its way, by watching the sockets that every HTTP client ends up at."""

import re
import select
import socket
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from threading import get_ident
from typing import Any
from unittest.mock import patch

HEAD_WITH_BODY = re.compile(rb"HTTP/1\.1 (?!304).*?\r\ncontent-length: (\d+)(?=\r\n).*?\r\n\r\n", re.I | re.S)


@dataclass(slots=True)
class Expected:
    event: int
    """What `poll` reports once the mock has done its part."""
    has_body: bool = True
    left: int | None = None
    """The answer's bytes that are still to be read, known from its head."""


class Traffic:
    def __init__(self, port: int) -> None:
        self._port = port
        self._expected: dict[weakref.ref[socket.socket], Expected] = {}
        self._resolving: set[int] = set()

    def expecting(self) -> bool:
        """What has arrived does not count: either it has woken its reader, or nobody means to read it."""
        for reference, expected in self._expected.copy().items():
            connection = reference()
            descriptor = connection.fileno() if connection else -1
            if descriptor < 0:
                self._expected.pop(reference, None)
                continue
            poll = select.poll()
            poll.register(descriptor, expected.event)
            if not poll.poll(0):
                return True
        return bool(self._resolving)

    @contextmanager
    def watching(self) -> Iterator[None]:
        wrappers = {"connect": self._connect, "recv": self._receive, "recv_into": self._receive}
        wrappers |= dict.fromkeys(("send", "sendall", "sendmsg"), self._send)
        with ExitStack() as patches:
            for name, wrap in wrappers.items():
                patches.enter_context(patch.object(socket.socket, name, wrap(getattr(socket.socket, name))))
            patches.enter_context(patch.object(socket, "getaddrinfo", self._resolve(socket.getaddrinfo)))
            yield

    def _is_mock(self, address: object) -> bool:
        return isinstance(address, tuple) and address[1:2] == (self._port,)

    def _resolve(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def getaddrinfo(*arguments: Any, **options: Any) -> Any:
            self._resolving.add(get_ident())
            try:
                return real(*arguments, **options)
            finally:
                self._resolving.discard(get_ident())

        return getaddrinfo

    def _connect(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def connect(connection: socket.socket, address: object) -> Any:
            if self._is_mock(address):
                self._expected[weakref.ref(connection)] = Expected(select.POLLOUT)
            return real(connection, address)

        return connect

    def _send(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def send(connection: socket.socket, data: Any, *rest: Any) -> Any:
            with suppress(OSError):  # it has no peer
                if self._is_mock(connection.getpeername()):
                    is_head = isinstance(data, bytes) and data.startswith(b"HEAD ")
                    self._expected[weakref.ref(connection)] = Expected(select.POLLIN, has_body=not is_head)
            return real(connection, data, *rest)

        return send

    def _receive(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def receive(connection: socket.socket, *arguments: Any, **options: Any) -> Any:
            reference = weakref.ref(connection)
            try:
                result = real(connection, *arguments, **options)
            except TimeoutError:
                self._expected.pop(reference, None)
                raise
            if expected := self._expected.get(reference):
                data = result if isinstance(result, bytes) else memoryview(arguments[0])[:result]
                if expected.left is None:
                    head = HEAD_WITH_BODY.match(data) if expected.has_body else None
                    expected.left = head.end() + int(head[1]) if head else 0
                expected.left -= len(data)
                if expected.left <= 0:
                    self._expected.pop(reference, None)
            return result

        return receive
