"""The request path."""

from collections.abc import Awaitable, Callable, Generator
from typing import Any
lazy import asyncio
lazy import logging

from msgspec import json
from msgspec.structs import astuple

from mockapi.core.delivery import Connection
from mockapi.core.errors import ApiError
from mockapi.core.reply import JSON, Reply
from mockapi.core.settings import Settings
from mockapi.core.time import real_time
from mockapi.core.transaction import Transaction
from mockapi.core.wording import guess, printable
from mockapi.engine import access, injection, inputs, metering, preconditions, repeats
from mockapi.engine.exchange import Exchange
from mockapi.engine.finishing import finish
from mockapi.engine.profile import Profile
from mockapi.engine.refusals import refuse
from mockapi.engine.responders import Responders
from mockapi.engine.route import Routes
from mockapi.fixture.model import Idempotency
from mockapi.sandbox.journal import Entry
from mockapi.sandbox.registry import Sandboxes
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.transcript import Transcript
from mockapi.spec import Request
from mockapi.spec.request import header_key


class Engine:
    def __init__(self, profile: Profile, settings: Settings | None = None, sandboxes: Sandboxes | None = None) -> None:
        """`sandboxes` are those of the engine that this one takes over from."""
        self.profile = profile
        self.settings = settings or Settings()
        self.routes = Routes(profile)
        self.sandboxes = sandboxes or Sandboxes()
        self.responders = Responders(profile, self.settings, self.sandboxes)
        self.sandboxes.follow(profile.fixture, self.responders.populate)
        self.identifier = access.Identifier(profile, self.sandboxes, strict_auth=self.settings.strict_auth)
        self.transcript = Transcript(profile.document, self.sandboxes.by_token)
        self.log: Callable[[Sandbox, Entry], None] | None = None
        self._has_preconditions = profile.fixture.etags is not None and not self.settings.upstream
        self._idempotency_header = header_key((profile.fixture.idempotency or Idempotency()).header)

    def answer(self, request: Request, connection: Connection) -> Reply | Awaitable[Reply]:
        """Begin, respond and finish. Only a responder may wait, and one that does not pays nothing for that."""
        exchange = self.identifier.identify(self, request, connection)
        try:
            self._begin(exchange)
            with Transaction() as transaction:
                reply = exchange.reply or self.responders.respond(exchange)
                if not isinstance(reply, Reply):
                    metering.reserve(exchange)
                    return self._wait(exchange, reply)
                _accept(exchange, reply, transaction)
        except Exception as error:
            _fail(exchange, error)
        return self._finish(exchange)

    def _begin(self, exchange: Exchange) -> None:
        self._route(exchange)
        metering.screen(exchange)
        if exchange.unplaced:
            raise exchange.unplaced
        injection.inject(exchange)
        access.authenticate(exchange)
        metering.admit(exchange)
        access.authorise(exchange)
        inputs.validate(exchange)
        if exchange.idempotency_key:
            repeats.claim_key(exchange)
        if self._has_preconditions:
            preconditions.check(exchange, self.routes)
        injection.add_latency(exchange)

    async def _wait(self, exchange: Exchange, pending: Awaitable[Reply]) -> Reply:
        exchange.waited = True
        try:
            with Transaction() as transaction:
                _accept(exchange, await pending, transaction)
        except asyncio.CancelledError:
            _fail(exchange, ApiError("internal_error", f"The handler of {exchange.operation.id} was cancelled."))
            if (task := asyncio.current_task()) and task.cancelling():
                _at_once(self._finish(exchange))
                raise
        except Exception as error:
            _fail(exchange, error)
        return self._finish(exchange)

    def _finish(self, exchange: Exchange) -> Reply:
        reply, entry = finish(exchange)
        if self.log:
            self.log(exchange.sandbox, entry)
        return reply

    def _route(self, exchange: Exchange) -> None:
        sandbox, request, fixture = exchange.sandbox, exchange.request, self.profile.fixture
        sandbox.last_used = real_time()
        while sandbox.before_next_call:
            sandbox.before_next_call.pop(0)(exchange.now)
        if fixture.request_id:
            exchange.request_id = fixture.request_id.draw(sandbox.request_ids)
        exchange.idempotency_key = request.headers.get(self._idempotency_header)
        exchange.route, exchange.path_params, miss = self.routes.find(request)
        if operation := exchange.route.operation:
            exchange.operation = operation
        exchange.unplaced = exchange.unplaced or miss

    def render(self, exchange: Exchange, error: ApiError, headers: dict[str, str]) -> Reply:
        return refuse(exchange, error, headers)

    def send_event(self, exchange: Exchange, event: str, data: Any) -> None:
        self.responders.send_event(exchange.sandbox, event, data)

    def invoke(self, exchange: Exchange, method: str, path: str, body: Any) -> Reply | Awaitable[Reply]:
        own = ("content-", "if-", self._idempotency_header)
        headers = {name: value for name, value in exchange.request.headers.items() if not name.startswith(own)}
        headers |= {} if body is None else {"content-type": JSON}
        path, _, query = path.partition("?")
        metering.reserve(exchange)
        request = Request(method.upper(), path, query, headers, b"" if body is None else json.encode(body))
        reply = self.answer(request, exchange.connection)
        return (
            _at_once(reply) if isinstance(reply, Reply) else asyncio.create_task(_when_ready(reply), eager_start=True)
        )


class Invoked(Reply):
    """A handler may await any call that it makes, since one that would have waited can be refused at once."""

    def __await__(self) -> Generator[None, None, Reply]:
        yield from ()
        return self


def _at_once(reply: Reply) -> Reply:
    if reply.delivery:
        reply.delivery.finish()
    return Invoked(*astuple(reply))


async def _when_ready(pending: Awaitable[Reply]) -> Reply:
    return _at_once(await pending)


def _accept(exchange: Exchange, reply: Reply, transaction: Transaction) -> None:
    exchange.reply = preconditions.conditional(exchange, reply) if exchange.route.etag else reply
    exchange.succeeded = reply.status < 400
    if not exchange.succeeded:
        transaction.roll_back()


def _fail(exchange: Exchange, error: Exception) -> None:
    if isinstance(error, injection.Struck):
        return
    if not isinstance(error, ApiError):
        logging.getLogger("mockapi").exception("A fault in mockapi itself. Please report it.")
        error = ApiError("internal_error", "A fault in mockapi itself. Its log has the traceback.")
    elif error.code not in (codes := exchange.profile.fixture.errors):
        detail = f'A handler raised the code "{error.code}", which the fixture\'s `errors` lacks.'
        error = ApiError("internal_error", detail + guess(str(error.code), codes), crashed=True)
    if error.facts.get("crashed"):
        logging.getLogger("mockapi").error("%s", printable(str(error)))
    exchange.error, exchange.reply, exchange.succeeded = error, None, False
