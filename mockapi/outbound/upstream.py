"""The real server behind the mock."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Sequence
from functools import partial
from string import punctuation
from urllib.parse import quote
from weakref import finalize

from aiohttp import ClientResponse, ClientSession, ClientTimeout
from yarl import URL

from mockapi.answers.links import own_origin
from mockapi.core.errors import ApiError
from mockapi.core.reply import BODILESS, Reply, Stream
from mockapi.core.settings import Settings
from mockapi.fixture.model import Fixture
from mockapi.handlers import Call
from mockapi.outbound import client, options
from mockapi.outbound.answering import DECODED, Answerer, Links
from mockapi.outbound.asking import Asker
from mockapi.outbound.drift import Drift
from mockapi.outbound.flow import Flow
from mockapi.outbound.paths import own_base
from mockapi.outbound.splitting import event_end
from mockapi.spec import Document, Request
from mockapi.spec.media import is_json
lazy from mockapi.outbound.recorder import Recorder

IN_A_TARGET = punctuation.replace("#", "")
MAX_HELD = 2**20
"""A body up to this size is read whole before it leaves, so that a cut in it can be answered with 502."""
PATIENCE = {True: 1, False: 0.1}
"""The seconds for which a body of unknown length is held, by whether it is JSON."""


class Upstream:
    def __init__(self, document: Document, fixture: Fixture, settings: Settings, issued: Container[str]) -> None:
        url, self.added = options.upstream_url(settings), options.upstream_headers(settings)
        self._document, self._settings, self._origin = document, settings, str(url.origin())
        self._asker = Asker(document, fixture, url.raw_path.rstrip("/"), self.added, issued)
        self._links = Links(url, document)
        self._answerer = Answerer(self._links, fixture.headers)
        self._drift = Drift()
        self._session: ClientSession | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self.recorder: Recorder | None = None

    def forward(self, call: Call, credentials: Sequence[str], tokens: Sequence[str]) -> Awaitable[Reply]:
        """`credentials` are all that the call came with, and `tokens` the mock's own among them."""
        base = own_base(call, self._document)
        return self._forward(call, self._asker.request(call, base, tokens), base, credentials)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self.recorder:
            self.recorder.close()
        if self._session:
            await self._session.close()

    async def _forward(self, call: Call, asked: Request, base: str, credentials: Sequence[str]) -> Reply:
        answer, body, is_whole = await self._fetch(asked)
        media_type, origin = answer.headers.get("Content-Type"), own_origin(call)
        reply = Reply(b"", answer.status, media_type)
        metered = bool(call.backstage.readings)
        self._answerer.copy_headers(answer.headers, reply, origin=origin, own_base=base, now=call.now, metered=metered)
        call.backstage.note("upstream", True)
        seen = self._drift.head(call, answer.status, answer.headers)
        record = self.recorder and self.recorder.begin(call, base, credentials, reply.copy())
        size = None if answer.headers.get("Content-Encoding", "").lower() in DECODED else answer.content_length
        if asked.method == "HEAD" and answer.status not in BODILESS:
            reply.stream = Stream((), events=False, size=size)
        if is_whole:
            seen.body(body)
            reply.body = self._links.paging(body, origin, base) if is_json(media_type or "") else body
            if record:
                record(reply.body)
        else:
            whole = partial(_each, [seen.body, *([record] if record else [])])
            flow = Flow(answer, body, self._settings.upstream_timeout, whole)
            reply.stream = flow.stream(size, self._tasks if record else None)
        if seen.messages:
            call.backstage.note("drift", seen.messages)
        return reply

    async def _fetch(self, asked: Request) -> tuple[ClientResponse, bytes, bool]:
        """The answer, as much of its body as is held, and whether that is all."""
        target = f"{asked.path}?{asked.query}" if asked.query else asked.path
        url = URL(self._origin + quote(target, safe=IN_A_TARGET), encoded=True)
        session, answer, seconds = self._session or self._open(), None, self._settings.upstream_timeout
        try:
            async with asyncio.timeout(seconds):
                answer = await session.request(
                    asked.method, url, data=asked.body or None, headers=asked.headers, allow_redirects=False
                )
                if not 200 <= answer.status <= 599:
                    raise ValueError(f"it answered with the status {answer.status}")
                return answer, *await _held(answer)
        except client.FAILURES as error:
            if answer:
                answer.close()
            if isinstance(error, TimeoutError):
                detail = f"The upstream {self._origin} did not answer within {seconds:g} s. See --upstream-timeout."
                raise ApiError("gateway_timeout", detail) from None
            raise ApiError("bad_gateway", f"The upstream {self._origin} failed: {client.cause(error)}.") from None

    def _open(self) -> ClientSession:
        self._session = client.new_session(self._settings.port, ClientTimeout(None))
        finalize(self, _close_soon, self._session, asyncio.get_running_loop())
        return self._session


def _close_soon(session: ClientSession, loop: asyncio.AbstractEventLoop) -> None:
    """An app from `create_app` is never told to stop: it is just let go."""
    if not session.closed and loop.is_running():
        asyncio.run_coroutine_threadsafe(session.close(), loop)


async def _held(answer: ClientResponse) -> tuple[bytes, bool]:
    media_type, size, body = answer.headers.get("Content-Type", ""), answer.content_length, b""
    if answer.method == "HEAD" or answer.status in BODILESS:
        answer.release()
        return b"", True
    if event_end(media_type) or (size or 0) > MAX_HELD:
        return b"", False
    if size is not None and "Content-Encoding" not in answer.headers:
        return await answer.read(), True
    try:
        async with asyncio.timeout(PATIENCE[is_json(media_type)] if size is None else None):
            while len(body) <= MAX_HELD and not answer.content.at_eof():
                body += await answer.content.readany()
    except TimeoutError:
        pass
    return body, answer.content.at_eof()


def _each(takers: Sequence[Callable[[bytes], None]], body: bytes) -> None:
    for take in takers:
        take(body)
