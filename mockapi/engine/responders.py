"""Who answers an admitted call: a stub, a recording, the user's handler, a pinned answer, the upstream, the profile."""

from collections.abc import Awaitable
from functools import cached_property
from types import CoroutineType
from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.settings import Settings
from mockapi.engine.exchange import Exchange
from mockapi.engine.profile import Profile
from mockapi.fixture.webhooks import Webhooks
from mockapi.handlers import Call
from mockapi.outbound.paths import is_foreign
from mockapi.sandbox.registry import Sandboxes
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.stubs import find_stub
from mockapi.spec import FileError
lazy from mockapi.engine.forwarding import Forwarder
lazy from mockapi.engine.prepared import Prepared
lazy from mockapi.outbound.options import check_options
lazy from mockapi.outbound.publisher import Publisher
lazy from mockapi.outbound.webhooks import DocumentPublisher


class Responders:
    def __init__(self, profile: Profile, settings: Settings, sandboxes: Sandboxes) -> None:
        """Raises `FileError`."""
        self._profile, self._settings = profile, settings
        self._webhooks: Webhooks = profile.fixture.webhooks or Webhooks()
        if settings.allow_outbound or settings.upstream_header or settings.record:
            check_options(settings)
        mistakes = self._webhook_mistakes()
        self._prepared = Prepared(profile, mistakes) if profile.fixture.stubs else None
        if mistakes:
            raise FileError("\n".join(f"{settings.target}: {it}" for it in mistakes))
        self._forwarder = Forwarder(profile, settings, sandboxes) if settings.upstream else None

    @cached_property
    def publisher(self) -> Publisher:
        own: Publisher | None = getattr(self._profile.behaviour, "publisher", None)
        return own or DocumentPublisher(self._profile.document, self._webhooks)

    def populate(self, sandbox: Sandbox) -> None:
        sandbox.scratch["settings"] = self._settings
        self._profile.behaviour.keeper.populate(sandbox)
        if self._prepared:
            self._prepared.add_stubs(sandbox)

    def respond(self, exchange: Exchange) -> Reply | Awaitable[Reply]:
        """It runs inside the call's transaction."""
        call, forwarder = exchange.call(), self._forwarder
        if forwarder and (refusal := forwarder.refusal(exchange)):
            return refusal
        if exchange.sandbox.stubs and (stub := find_stub(exchange.sandbox.stubs, exchange)):
            exchange.note("stub", stub.id)
            return stub.reply(call)
        if self._prepared and (recorded := self._prepared.replay(exchange, call)):
            return recorded
        result = (forwarder.handler(exchange.route) if forwarder else exchange.route.handler)(call)
        if type(result) is CoroutineType:
            return self._later(result, exchange, call)
        return self._answered(result, exchange, call)

    def send_event(self, sandbox: Sandbox, event: str, data: Any) -> None:
        """For a user's handler, whose mistake is not the client's."""
        try:
            self.publisher.fire(sandbox, {"event": event} | ({} if data is ABSENT else {"data": data}))
        except ApiError as error:
            raise ValueError(f"{error.facts.get('field')}: {error}") from None

    async def close(self) -> None:
        """The server is stopping, or has reloaded."""
        if self._forwarder:
            await self._forwarder.upstream.close()

    async def _later(self, pending: Awaitable[Any], exchange: Exchange, call: Call) -> Reply:
        return self._answered(await pending, exchange, call)

    def _answered(self, result: Any, exchange: Exchange, call: Call) -> Reply:
        operation = call.operation
        reply = result if isinstance(result, Reply) else Reply.json(result, operation.success_status)
        if operation.method != "GET" and is_foreign(call.request.headers, self._settings):
            call.sandbox.scratch["foreign write"] = True
        has_sequel = operation.callbacks or operation.id in self._webhooks.fire
        if has_sequel and reply.status < 300 and isinstance(self.publisher, DocumentPublisher):
            self.publisher.follow_up(call, reply, with_callbacks="upstream" not in (exchange.notes or ()))
        return reply

    def _webhook_mistakes(self) -> list[str]:
        rules = self._webhooks
        if rules != Webhooks() and hasattr(self._profile.behaviour, "publisher"):
            return ["webhooks: This profile sends its own webhooks, so the key would have no effect. Remove it."]
        if (rules.fire or rules.callbacks or rules.secret) and isinstance(self.publisher, DocumentPublisher):
            return list(self.publisher.mistakes())
        return []
