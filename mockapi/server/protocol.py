"""Reads the calls on one HTTP/1.1 connection, and has them answered in order."""

import asyncio
import re
from collections import deque
from collections.abc import Awaitable, Callable
from functools import lru_cache
from itertools import count
from typing import Any
lazy import logging

from httptools import HttpParserError, HttpParserInvalidMethodError, HttpParserUpgrade, HttpRequestParser, parse_url

from mockapi.core.delivery import Connection
from mockapi.core.reply import Reply
from mockapi.server.sending import Sender, Turn
from mockapi.spec import Request
from mockapi.spec.request import header_key

MAX_HEAD = 64 * 1024
"""Bytes of request line and headers."""
MAX_PIPELINED = 64
"""With this many calls waiting their turn, no more are read."""
IDLE_SECONDS = 120
"""Longer than clients' pools keep an idle connection, and than any block on a connection lasts."""
NOT_HTTP = "The request is not valid HTTP."
ADVICE = "Speak HTTP/1.1, and percent-encode spaces and non-ASCII characters in a URL."

Answer = Callable[[Request, Connection], Reply | Awaitable[Reply]]

_serials = count(1)


@lru_cache(maxsize=512)
def _name(sent: bytes) -> str:
    """Only the true spelling may say how the body is framed."""
    name = sent.decode("latin-1").lower()
    return name if name.startswith(("content_", "transfer_")) else header_key(name)


class Protocol(asyncio.Protocol):
    def __init__(self, answer: Answer, largest_body: int, open_connections: set[Protocol]) -> None:
        self._answer, self._largest_body, self._open = answer, largest_body, open_connections
        self._parser = HttpRequestParser(self)
        self._waiting: deque[Turn] = deque()
        self._silent_seconds = 0.0
        self._head_size = 0
        self._in_head = True
        self._url, self._other_method = b"", ""
        self._headers: dict[str, str] = {}
        self._turn: Turn | None = None
        """The call whose body is being read. None while the rest of one that is too large is being skipped."""
        self._body = bytearray()

    def connection_made(self, transport: Any) -> None:
        address, is_secure = transport.get_extra_info("peername") or [""], transport.get_extra_info("sslcontext")
        self._transport: asyncio.Transport = transport
        self._connection = Connection(f"connection-{next(_serials)}", address[0], "https" if is_secure else "http")
        self._sender = Sender(transport, self._take_turns)
        self._open.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._open.discard(self)
        self._waiting.clear()
        self._sender.give_up()
        self._connection.close()
        del self._parser

    def eof_received(self) -> bool:
        """A client that has only finished sending still gets its answers."""
        if not (self._sender.is_busy or self._waiting):
            return False
        self._sender.peer_has_finished()
        return self._connection.scheme == "http"

    def pause_writing(self) -> None:
        self._sender.writable.clear()

    def resume_writing(self) -> None:
        self._silent_seconds = 0
        self._sender.writable.set()
        self._take_turns()

    def tick(self, seconds: float) -> None:
        """Close a connection that has been silent too long, unless it is we who keep it waiting."""
        self._sender.check_peer()
        is_our_turn = self._sender.is_busy and self._sender.writable.is_set()
        self._silent_seconds = 0 if is_our_turn else self._silent_seconds + seconds
        if self._silent_seconds > IDLE_SECONDS:
            self.abort()

    def abort(self) -> None:
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self._silent_seconds = 0
        while data:
            data = self._feed(data)

    def _feed(self, data: bytes) -> bytes:
        """Gives what has to be read again, by a new parser."""
        self._size, self._head_size = len(data), self._head_size + len(data) * self._in_head
        try:
            self._parser.feed_data(data)
        except HttpParserUpgrade as upgrade:
            return self._without_upgrade(data[upgrade.args[0] :])
        except HttpParserInvalidMethodError:
            return self._as_post(data)
        except HttpParserError as error:
            cause = error.__context__
            return self._refuse(str(cause) if isinstance(cause, OverflowError) else NOT_HTTP)
        return self._refuse(str(_too_long())) if self._in_head and self._head_size > MAX_HEAD else b""

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, sent: bytes, value: bytes) -> None:
        name, text, headers = _name(sent), value.decode("latin-1").rstrip(" \t"), self._headers
        if name in headers:
            headers[name] += f"; {text}" if name == "cookie" else f", {text}"
        elif text:
            headers[name] = text

    def on_headers_complete(self) -> None:
        parser, url, headers = self._parser, self._url, self._headers
        if self._head_size + self._size > MAX_HEAD and len(self._head().rstrip()) > MAX_HEAD:
            raise _too_long()
        self._in_head, self._head_size = False, 0
        if parser.should_upgrade():
            return
        if url[:1] != b"/" and url != b"*":
            parts = parse_url(url)
            url = (parts.path or b"/") + (b"?" + parts.query if parts.query else b"")
        path, _, query = url.decode("ascii").partition("#")[0].partition("?")
        is_modern = parser.get_http_version() != "1.0"
        request = Request(self._other_method or parser.get_method().decode(), path, query, headers)
        self._turn = Turn(request, is_modern and parser.should_keep_alive(), is_modern)
        self._url, self._headers, self._other_method = b"", {}, ""
        if "content-length" in headers and int(headers["content-length"]) > self._largest_body:
            self._turn.keep_alive &= "expect" not in headers
            self._arrived()
        elif "expect" in headers and is_modern and not (self._sender.is_busy or self._waiting):
            self._transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")

    def on_body(self, data: bytes) -> None:
        if self._turn:
            self._body += data
            if len(self._body) > self._largest_body:
                self._arrived()

    def on_message_complete(self) -> None:
        self._in_head = True
        if self._turn:
            self._arrived()

    def _arrived(self) -> None:
        """Of a body past the limit, only the size is passed on."""
        turn, self._turn, self._headers = self._turn, None, {}
        assert turn
        if body := self._body:
            request, self._body = turn.request, bytearray()
            request.body = bytes(body) if len(body) <= self._largest_body else b""
            if "transfer-encoding" in request.headers:
                plain = {name: value for name, value in request.headers.items() if name != "transfer-encoding"}
                request.headers = plain | {"content-length": str(len(body))}
        self._waiting.append(turn)
        self._take_turns()
        if len(self._waiting) >= MAX_PIPELINED:
            self._transport.pause_reading()

    def _take_turns(self) -> None:
        sender, waiting = self._sender, self._waiting
        while waiting and sender.is_ready():
            if len(waiting) == MAX_PIPELINED:
                self._transport.resume_reading()
            turn = waiting.popleft()
            try:
                sender.send(turn.refusal or self._answer(turn.request, self._connection), turn)
            except Exception:
                logging.getLogger("mockapi").exception("A fault in mockapi itself. Please report it.")
                sender.send(Reply(b"A fault in mockapi itself. Its log has the traceback.", 500, "text/plain"), turn)
        if sender.peer_is_done and not (waiting or sender.is_busy):
            self._transport.close()

    def _without_upgrade(self, rest: bytes) -> bytes:
        """Java's client offers HTTP/2 with every call. The parser stops at such a head, so it is read again without."""
        if not self._headers.pop("upgrade", None):
            return self._refuse("This server opens no tunnels.")
        head = self._head()
        self._parser, self._url, self._headers = HttpRequestParser(self), b"", {}
        return head + rest

    def _as_post(self, data: bytes) -> bytes:
        """A document may declare any method, and the parser knows only some. It reads the rest as a POST."""
        method = re.match(rb"[A-Z][A-Z0-9_-]{0,39}(?= )", data)
        if not method or self._head_size != len(data) or self._other_method:
            return self._refuse(NOT_HTTP)
        self._parser, self._head_size, self._other_method = HttpRequestParser(self), 0, method[0].decode()
        return b"POST" + data[method.end() :]

    def _head(self) -> bytes:
        parser, lines = self._parser, "".join(f"{name}: {value}\r\n" for name, value in self._headers.items())
        return (
            parser.get_method()
            + b" "
            + self._url
            + f" HTTP/{parser.get_http_version()}\r\n{lines}\r\n".encode("latin-1")
        )

    def _refuse(self, reason: str) -> bytes:
        self._transport.pause_reading()
        refusal = Reply(f"{reason} {ADVICE}".encode(), 400, "text/plain; charset=utf-8")
        self._waiting.append(Turn(Request("GET", "", "", {}), False, False, refusal))
        self._take_turns()
        return b""


def _too_long() -> OverflowError:
    return OverflowError(f"The request line and headers are over the limit of {MAX_HEAD} bytes.")
