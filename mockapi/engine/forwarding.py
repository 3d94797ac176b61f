"""`--upstream` as a responder."""

from functools import cache
from typing import Any, cast
from weakref import WeakKeyDictionary

from mockapi.answers.behaviour import Handler
from mockapi.core.origins import has_foreign_host, has_foreign_origin, host_name
from mockapi.core.reply import Reply
from mockapi.core.settings import Settings
from mockapi.engine.exchange import Exchange
from mockapi.engine.profile import Profile
from mockapi.engine.route import Route
from mockapi.handlers import Call
from mockapi.outbound.upstream import Upstream
from mockapi.sandbox.registry import Sandboxes
lazy from mockapi.outbound.recorder import Recorder

_recorders: WeakKeyDictionary[Sandboxes, Recorder] = WeakKeyDictionary()
"""By server, since a recording goes on when `--watch` replaces the engine."""


class Forwarder:
    def __init__(self, profile: Profile, settings: Settings, sandboxes: Sandboxes) -> None:
        self._profile, self._allowed, self._sandboxes = profile, [it.lower() for it in settings.allow_host], sandboxes
        self.upstream = upstream = Upstream(profile.document, profile.fixture, settings, sandboxes.by_token)
        if settings.record and sandboxes not in _recorders:
            _recorders[sandboxes] = Recorder(profile.document, profile.fixture, settings, upstream.added)
        upstream.recorder = _recorders.get(sandboxes)
        self.handler, self._own_list = cache(self._handler), cache(profile.behaviour.handler)

    def refusal(self, exchange: Exchange) -> Reply | None:
        """A stranger's web page could otherwise use the upstream's credentials, or reach a private server."""
        headers = exchange.request.headers
        if has_foreign_host(headers, self._allowed):
            name = host_name(headers["host"])
        elif has_foreign_origin(headers):
            authority = headers.get("origin", "").lower().partition("://")[2]
            if (name := host_name(authority)) and (name in self._allowed or authority in self._allowed):
                return None
        else:
            return None
        exchange.admitted, exchange.from_gateway = False, True
        advice = f" To allow this one, add --allow-host {name[:255]}." if name else ""
        detail = f"With --upstream, mockapi refuses calls from other web pages and under other host names.{advice}"
        return Reply.json({"code": "foreign_call", "message": detail}, 403)

    def _handler(self, route: Route) -> Handler:
        profile, operation = self._profile, route.operation
        if not operation or route.endpoint or operation.id in profile.pinned:
            return route.handler
        if own := profile.own.get(operation.id):
            answers = profile.behaviour.answers(operation)
            return answers.around(own.before(self._forward, answers))
        return self._forward

    def _forward(self, call: Call) -> Any:
        if (stock := call.sandbox.setup.stock) and stock[0] == call.operation.id:  # a test wants to know its pages
            return self._own_list(call.operation)(call)
        exchange = cast(Exchange, call.backstage)
        credentials = [value for _, value in exchange.credentials]
        tokens = [it for it in credentials if self._sandboxes.home_of(it)]
        if exchange.presented and exchange.presented.issued and not tokens:
            tokens = [exchange.presented.value]
        return self.upstream.forward(call, credentials, tokens)
