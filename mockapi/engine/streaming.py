"""A streamed answer on its way out: its pace, a fault placed inside it, and what the journal learns of it."""

import logging
from collections.abc import AsyncGenerator, AsyncIterable, Iterable
from contextlib import aclosing

from msgspec import Struct

from mockapi.core.delivery import Delivery
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply, Stream
from mockapi.core.wording import printable
from mockapi.engine import injection
from mockapi.engine.exchange import Exchange
from mockapi.sandbox.faults import Strike
from mockapi.sandbox.journal import MAX_BODY, Detail, Entry, StreamLog


class Mishap(Struct):
    """A fault inside a stream. If the stream has too few events, it comes before the last."""

    after: int
    pause: Delivery
    drop: str | None = None
    last_event: bytes | None = None


def plan_mishap(exchange: Exchange, reply: Reply, delivery: Delivery) -> Mishap | None:
    if delivery.drop and delivery.drop != "reset":  # a stream has no halfway point, so it is cut after its first event
        drop, delivery.drop = delivery.drop, None
        return Mishap(1, Delivery(), drop)
    if exchange.strike or not (reply.stream and reply.stream.events):
        return None
    strike = exchange.strike = exchange.sandbox.faults.strike(exchange, exchange.now, in_stream=True)
    if strike is None:
        return None
    effect = strike.fault.effect
    pause = Delivery(effect.delay, strike.fault.hold(delivery))
    last_event = _error_event(exchange, strike, reply) if effect.error else None
    return Mishap(effect.after_events or 0, pause, effect.drop, last_event)


def _error_event(exchange: Exchange, strike: Strike, reply: Reply) -> bytes:
    body = exchange.error_body(injection.injected_error(exchange, strike))
    if not _is_sse(reply):
        return body.replace(b"\n", b" ") + b"\n"
    return b"event: error\n" + b"".join(b"data: %b\n" % line for line in body.splitlines()) + b"\n"


def _is_sse(reply: Reply) -> bool:
    return "event-stream" in (reply.content_type or "")


def follow(reply: Reply, stream: Stream, delivery: Delivery, entry: Entry, mishap: Mishap | None) -> Stream:
    """The stream as the server is to send it."""
    log = entry.stream = StreamLog()
    assert entry.detail

    def ended() -> None:
        log.ended = log.ended or ("abandoned" if delivery.abandoned else delivery.drop or "complete")

    delivery.cleanups.append(ended)
    pieces = _pieces(stream, log, entry.detail, mishap, b"\n\n" if _is_sse(reply) else b"\n")
    return Stream(pieces, events=stream.events, size=None if mishap and stream.events else stream.size)


async def _pieces(
    stream: Stream, log: StreamLog, detail: Detail, mishap: Mishap | None, ending: bytes
) -> AsyncGenerator[bytes | Delivery]:
    try:
        async with aclosing(_with_last(stream.pieces, look_ahead=mishap is not None)) as source:
            async for piece, is_last in source:
                if isinstance(piece, Delivery):
                    log.ended = piece.drop and "broken"
                    yield piece
                    continue
                if log.events and stream.pace:
                    yield Delivery(stream.pace)
                if mishap and (log.events == mishap.after or is_last):
                    yield mishap.pause
                    if mishap.drop == "garble":
                        log.ended, piece = "garble", _garbled(piece, ending)
                    elif mishap.drop or mishap.last_event:
                        log.ended = mishap.drop or "error"
                        yield _kept(detail, mishap.last_event or piece[: len(piece) // 2 * (log.ended == "truncate")])
                        yield Delivery(drop=None if mishap.drop == "end" else mishap.drop)
                        return
                    mishap = None
                yield _kept(detail, piece)
                log.events += 1
    except Exception as error:
        if not isinstance(error, ApiError):
            logging.getLogger("mockapi").exception("The source of a stream failed.")
        elif error.facts.get("crashed"):
            logging.getLogger("mockapi").error("%s", printable(str(error)))
        log.ended = "broken"
        yield Delivery(drop="close")


def _garbled(event: bytes, ending: bytes) -> bytes:
    """Without the last quarter of its data."""
    start = event.rfind(b"data:") + 5 if ending == b"\n\n" else 0
    data = event[start:].partition(b"\n")[0].rstrip()
    return event[:start] + data[: len(data) * 3 // 4] + ending


def _kept(detail: Detail, piece: bytes) -> bytes:
    if piece and detail.events is not None and detail.reply_size < MAX_BODY:
        detail.events.append(piece[: MAX_BODY - detail.reply_size])
    detail.reply_size += len(piece)
    return piece


async def _with_last[T](pieces: Iterable[T] | AsyncIterable[T], *, look_ahead: bool) -> AsyncGenerator[tuple[T, bool]]:
    """Each piece, and whether it is the last. To know that holds a piece back, so it is done only for a fault."""
    held: list[T] = []
    async for piece in pieces if isinstance(pieces, AsyncIterable) else _each(pieces):
        held.append(piece)
        if len(held) > look_ahead:
            yield held.pop(0), False
    for piece in held:
        yield piece, True


async def _each[T](pieces: Iterable[T]) -> AsyncGenerator[T]:
    for piece in pieces:
        yield piece
