"""Who answers a call that has been admitted: a stub, or else the operation's handler."""

from collections.abc import Awaitable
from types import CoroutineType
from typing import Any

from mockapi.core.reply import Reply
from mockapi.core.settings import Settings
from mockapi.engine.exchange import Exchange
from mockapi.engine.profile import Profile
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.stubs import find_stub


class Responders:
    def __init__(self, profile: Profile, settings: Settings) -> None:
        self._profile = profile

    def populate(self, sandbox: Sandbox) -> None:
        self._profile.behaviour.keeper.populate(sandbox)

    def respond(self, exchange: Exchange) -> Reply | Awaitable[Reply]:
        """It runs inside the call's transaction."""
        call = exchange.call()
        if exchange.sandbox.stubs and (stub := find_stub(exchange.sandbox.stubs, exchange)):
            exchange.note("stub", stub.id)
            return stub.reply(call)
        result = exchange.route.handler(call)
        return _later(result, exchange) if type(result) is CoroutineType else _as_reply(result, exchange)

    async def close(self) -> None:
        """The server is stopping."""


async def _later(pending: Awaitable[Any], exchange: Exchange) -> Reply:
    return _as_reply(await pending, exchange)


def _as_reply(result: Any, exchange: Exchange) -> Reply:
    return result if isinstance(result, Reply) else Reply.json(result, exchange.operation.success_status)
