"""An upstream's body that is passed on as it comes."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from aiohttp import ClientResponse

from mockapi.core.errors import ApiError
from mockapi.core.reply import Stream
from mockapi.outbound.client import FAILURES
from mockapi.outbound.splitting import event_end, split_events

MAX_KEPT = 8 * 2**20
"""A larger body is passed on, but neither checked nor recorded."""
MAX_EVENT = 2**20
DRAIN_SECONDS = 2


class Flow:
    def __init__(self, answer: ClientResponse, start: bytes, seconds: float, whole: Callable[[bytes], None]) -> None:
        """`whole` is given the body at its end, unless it is too large or was cut off."""
        self._answer, self._start, self._whole = answer, start, whole
        self._ending = event_end(answer.headers.get("Content-Type", ""))
        self._seconds = None if self._ending else seconds
        self._kept: bytearray | None = bytearray(start) if (answer.content_length or 0) <= MAX_KEPT else None

    def stream(self, size: int | None, draining: set[asyncio.Task[None]] | None) -> Stream:
        """With `draining`, what the client does not take is still read, by a task that is kept there."""

        def close() -> None:
            if draining is None or self._kept is None:
                self._answer.close()
            else:
                draining.add(task := asyncio.create_task(self._drain()))
                task.add_done_callback(draining.discard)

        return Stream(self._pieces(), events=bool(self._ending), size=None if self._ending else size, close=close)

    async def _pieces(self) -> AsyncIterator[bytes]:
        rest = b""
        if self._start:
            yield self._start
        try:
            while data := await self._read():
                events, rest = split_events(rest + data, self._ending) if self._ending else ([data], b"")
                if len(rest) > MAX_EVENT:
                    events, rest = [*events, rest], b""
                for event in events:
                    yield event
        except FAILURES:
            self._kept = None
            raise ApiError("bad_gateway") from None
        if rest:
            yield rest

    async def _read(self) -> bytes:
        async with asyncio.timeout(self._seconds):
            data = await self._answer.content.readany()
        if self._kept is not None:
            self._kept += data
            if len(self._kept) > MAX_KEPT:
                self._kept = None
            elif self._answer.content.at_eof():
                self._end()
        return data

    def _end(self) -> None:
        if (kept := self._kept) is not None:
            self._kept = None
            self._whole(bytes(kept))

    async def _drain(self) -> None:
        """A stream that is still open after that is taken to be one without an end."""
        await asyncio.sleep(0)  # the client's read is being cancelled
        with suppress(*FAILURES):
            try:
                async with asyncio.timeout(DRAIN_SECONDS):
                    while self._kept is not None:
                        await self._read()
            except TimeoutError:
                if self._ending:
                    self._end()
        self._answer.close()
