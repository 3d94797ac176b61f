"""The control client's connections: kept alive, safe to share between threads, and free of proxies."""

import os
import select
import weakref
from contextlib import suppress
from http.client import HTTPConnection, HTTPSConnection
from ssl import SSLContext
from urllib.parse import urlsplit

TIMEOUT = 30


class Connections:
    def __init__(self, url: str, headers: dict[str, str], tls: SSLContext | None) -> None:
        self._address, self._headers, self._tls = urlsplit(url), headers, tls
        self._idle: list[tuple[int, HTTPConnection]] = []
        """Each with the process that opened it, since a forked child must not read its parent's answers."""
        weakref.finalize(self, _close, self._idle)

    def exchange(self, method: str, path: str, payload: bytes | None) -> tuple[int, bytes]:
        connection = self._take()
        try:
            connection.request(method, path, payload, self._headers)
            response = connection.getresponse()
            answer = response.status, response.read()
        except BaseException:
            connection.close()
            raise
        self._idle.append((os.getpid(), connection))
        return answer

    def _take(self) -> HTTPConnection:
        with suppress(IndexError):
            while True:
                process, connection = self._idle.pop()
                if process == os.getpid() and _is_open(connection):
                    return connection
                connection.close()
        if self._address.scheme == "https":
            return HTTPSConnection(self._address.netloc, timeout=TIMEOUT, context=self._tls)
        return HTTPConnection(self._address.netloc, timeout=TIMEOUT)


def _is_open(connection: HTTPConnection) -> bool:
    """An idle connection has something to read only once the server has closed it."""
    if connection.sock is None:
        return False
    poll = select.poll()
    poll.register(connection.sock, select.POLLIN)
    return not poll.poll(0)


def _close(idle: list[tuple[int, HTTPConnection]]) -> None:
    for _, connection in idle:
        connection.close()
