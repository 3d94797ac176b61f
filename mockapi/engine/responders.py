"""Who answers a call that has been admitted: a stub, or else the operation's handler."""

from collections.abc import Awaitable, Mapping
from functools import cached_property
from types import CoroutineType
from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.origins import has_foreign_host, has_foreign_origin
from mockapi.core.reply import Reply
from mockapi.core.settings import Settings
from mockapi.engine.exchange import Exchange
from mockapi.engine.profile import Profile
from mockapi.fixture.outbound import Webhooks
from mockapi.handlers import Call
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.stubs import find_stub
from mockapi.spec import FileError
lazy from mockapi.outbound.publisher import Publisher
lazy from mockapi.outbound.webhooks import DocumentPublisher


class Responders:
    def __init__(self, profile: Profile, settings: Settings, sandboxes: object) -> None:
        """Raises `FileError`."""
        self._profile, self._settings = profile, settings
        self._webhooks: Webhooks = profile.fixture.webhooks or Webhooks()
        if mistakes := self._webhook_mistakes():
            raise FileError("\n".join(f"{settings.target}: {it}" for it in mistakes))

    @cached_property
    def publisher(self) -> Publisher:
        own: Publisher | None = getattr(self._profile.behaviour, "publisher", None)
        return own or DocumentPublisher(self._profile.document, self._webhooks)

    def populate(self, sandbox: Sandbox) -> None:
        sandbox.scratch["settings"] = self._settings
        self._profile.behaviour.keeper.populate(sandbox)

    def respond(self, exchange: Exchange) -> Reply | Awaitable[Reply]:
        """It runs inside the call's transaction."""
        call = exchange.call()
        if exchange.sandbox.stubs and (stub := find_stub(exchange.sandbox.stubs, exchange)):
            exchange.note("stub", stub.id)
            return stub.reply(call)
        result = exchange.route.handler(call)
        return self._later(result, call) if type(result) is CoroutineType else self._answered(result, call)

    def send_event(self, sandbox: Sandbox, event: str, data: Any) -> None:
        """For a user's handler, whose mistake is not the client's."""
        try:
            self.publisher.fire(sandbox, {"event": event} | ({} if data is ABSENT else {"data": data}))
        except ApiError as error:
            raise ValueError(f"{error.facts.get('field')}: {error}") from None

    async def close(self) -> None:
        """The server is stopping."""

    async def _later(self, pending: Awaitable[Any], call: Call) -> Reply:
        return self._answered(await pending, call)

    def _answered(self, result: Any, call: Call) -> Reply:
        operation = call.operation
        reply = result if isinstance(result, Reply) else Reply.json(result, operation.success_status)
        if operation.method != "GET" and is_foreign(call.request.headers, self._settings):
            call.sandbox.scratch["foreign write"] = True
        has_sequel = operation.callbacks or operation.id in self._webhooks.fire
        if has_sequel and reply.status < 300 and isinstance(self.publisher, DocumentPublisher):
            self.publisher.follow_up(call, reply, with_callbacks=True)
        return reply

    def _webhook_mistakes(self) -> list[str]:
        rules = self._webhooks
        if not (rules.fire or rules.callbacks or rules.secret):
            return []
        if isinstance(self.publisher, DocumentPublisher):
            return list(self.publisher.mistakes())
        return ["webhooks: This profile sends its own webhooks, so the key has no effect. Remove it."]


def is_foreign(headers: Mapping[str, str], settings: Settings) -> bool:
    return has_foreign_origin(headers) or has_foreign_host(headers, settings.allow_host)
