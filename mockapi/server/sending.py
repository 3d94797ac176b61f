"""Writes answers to one connection, and carries out their delays, holds, streams and drops."""

import asyncio
import socket
import struct
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable
lazy import logging

from msgspec import Struct

from mockapi.core.delivery import Delivery
from mockapi.core.reply import BODILESS, PHRASES, PRINTABLE, Reply, as_sent
from mockapi.spec import Request

VERSION = b"HTTP/1.1 "
STATUS_LINES = {status: f"HTTP/1.1 {status} {phrase}" for status, phrase in PHRASES.items()}


class Turn(Struct):
    request: Request
    keep_alive: bool
    takes_chunks: bool
    refusal: Reply | None = None
    """The answer to what could not be read as a request."""


class Sender:
    """One answer at a time. One that leaves at once is a single write, with no task."""

    def __init__(self, transport: asyncio.Transport, next_turn: Callable[[], None]) -> None:
        self._transport = transport
        self._next_turn: Callable[[], None] | None = next_turn
        self._task: asyncio.Task[None] | None = None
        self._delivery: Delivery | None = None
        self._next_bytes = VERSION
        """What can be sent now without spoiling the answer."""
        self._sent_early = 0
        self._unsent = b""
        self.is_busy = False
        self.peer_is_done = False
        self.writable = asyncio.Event()
        self.writable.set()

    def is_ready(self) -> bool:
        return not self.is_busy and self.writable.is_set() and not self._transport.is_closing()

    def send(self, reply: Reply | Awaitable[Reply], turn: Turn) -> None:
        if isinstance(reply, Reply):
            if not (reply.delivery or reply.stream):
                self._unsent, self.is_busy = self._whole(reply, turn), True
                asyncio.get_running_loop().call_soon(self._flush, turn.keep_alive)
                return
            self._delivery = reply.delivery or Delivery()
        self.is_busy = True
        self._task = asyncio.create_task(self._deliver(reply, turn))

    def _flush(self, keep_alive: bool) -> None:
        """Writes wait until every connection that is ready has been served. Taken together, they cost less."""
        unsent, self._unsent, self.is_busy = self._unsent, b"", False
        if not self._transport.is_closing():
            self._transport.write(unsent)
        if not keep_alive:
            self._transport.close()
        elif self._next_turn:
            self._next_turn()

    def give_up(self) -> None:
        """The client has gone. A responder that is still at work finishes, as it would at a real server."""
        self._next_turn = None
        if self._delivery and self._task:
            self._delivery.abandoned = True
            self._delivery.finish()
            self._task.cancel()

    def peer_has_finished(self) -> None:
        """A client that has hung up looks like one that has only finished sending, until something is sent to it.

        Every answer begins with the version, and a chunk's size may begin with a zero, so those can go ahead. A client
        that has gone answers with a reset.
        """
        if not self._next_bytes:
            self._transport.abort()
            return
        early, self._unsent = self._unsent or self._next_bytes, b""
        self.peer_is_done, self._sent_early = True, len(VERSION) * (early == VERSION)
        self._transport.write(early)
        asyncio.get_running_loop().call_later(0.002, self.check_peer)

    def check_peer(self) -> None:
        if self.peer_is_done and not self._transport.is_closing():
            connection = self._transport.get_extra_info("socket")
            if connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                self._transport.abort()

    def _head(self, reply: Reply, turn: Turn, *, chunked: bool = False) -> bytes:
        lines = reply.header_lines()
        if chunked:
            lines.append(("Transfer-Encoding", "chunked"))
        head = _joined(reply.status, lines)
        if len(head.translate(None, PRINTABLE)) != 2 * len(lines) + 4:  # more is unprintable than the ends of lines
            head = _joined(reply.status, as_sent(lines))
        if head.lower().find(b"\nconnection: close\r") > 0:
            turn.keep_alive = False
        elif not turn.keep_alive:
            head = head[:-2] + b"Connection: close\r\n\r\n"
        if self._sent_early:
            head, self._sent_early = head[self._sent_early :], 0
        return head

    def _whole(self, reply: Reply, turn: Turn, *, halved: bool = False) -> bytes:
        body = b"" if _has_no_body(reply, turn) else reply.body
        return self._head(reply, turn) + (body[: len(body) // 2] if halved else body)

    async def _deliver(self, pending: Reply | Awaitable[Reply], turn: Turn) -> None:
        try:
            reply = pending if isinstance(pending, Reply) else await pending
            delivery = self._delivery = self._delivery or reply.delivery or Delivery()
            if self._transport.is_closing():
                delivery.abandoned = True
                return
            await _pause(delivery)
            if delivery.drop == "reset":
                self._break(delivery.drop)
            elif reply.stream and isinstance(reply.stream.pieces, AsyncIterable) and not _has_no_body(reply, turn):
                await self._stream(reply, reply.stream.pieces, turn, is_sized=reply.stream.size is not None)
            else:
                self._done()
                self._transport.write(self._whole(reply, turn, halved=delivery.drop is not None))
                if delivery.drop or not turn.keep_alive:
                    self._transport.close()
        except Exception:
            logging.getLogger("mockapi").exception("A fault in mockapi itself. Please report it.")
            self._transport.abort()
        finally:
            self._done()
            self.is_busy, self._task, self._next_bytes = False, None, VERSION
            if self._next_turn:
                self._next_turn()

    def _done(self) -> None:
        """Before the client can see the end of its answer, so that its next call finds the slot free."""
        if delivery := self._delivery:
            self._delivery = None
            delivery.finish()

    async def _stream(self, reply: Reply, pieces: AsyncIterable[bytes | Delivery], turn: Turn, is_sized: bool) -> None:
        transport, chunked = self._transport, turn.takes_chunks and not is_sized
        transport.write(self._head(reply, turn, chunked=chunked))
        self._next_bytes = b"0" if chunked else b""
        try:
            async for piece in pieces:
                if isinstance(piece, Delivery):
                    await _pause(piece)
                    if piece.drop:
                        self._break(piece.drop)
                        return
                elif piece and not transport.is_closing():
                    transport.write(b"%x\r\n%b\r\n" % (len(piece), piece) if chunked else piece)
                await (asyncio.sleep(0) if self.writable.is_set() else self.writable.wait())
        finally:
            if isinstance(pieces, AsyncGenerator):
                await pieces.aclose()
        self._done()
        if chunked and not transport.is_closing():
            transport.write(b"0\r\n\r\n")
        if not turn.keep_alive:
            transport.close()

    def _break(self, drop: str) -> None:
        self._done()
        if drop != "reset":
            self._transport.close()
        elif not self._transport.is_closing():
            connection = self._transport.get_extra_info("socket")
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self._transport.abort()


def _joined(status: int, lines: list[tuple[str, str]]) -> bytes:
    first = STATUS_LINES.get(status) or f"HTTP/1.1 {status} Unknown"
    return "\r\n".join([first, *map(": ".join, lines), "\r\n"]).encode(errors="surrogatepass")


def _has_no_body(reply: Reply, turn: Turn) -> bool:
    return reply.status in BODILESS or turn.request.method == "HEAD"


async def _pause(delivery: Delivery) -> None:
    if delivery.hold and not delivery.hold.is_over:
        released = asyncio.Event()
        delivery.hold.wake = released.set
        await released.wait()
    if delivery.delay:
        await asyncio.sleep(delivery.delay)
