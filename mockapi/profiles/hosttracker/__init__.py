"""HostTracker API v2: one account, with its monitors, their history, its contacts and the plan that bounds them."""

from importlib import import_module

from mockapi.answers.behaviour import Behaviour, Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.fixture.model import Fixture
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import starting, twins
from mockapi.spec import Document, Operation, Violation
lazy from mockapi.outbound.publisher import Publisher
lazy from mockapi.profiles.hosttracker import events, jobs, mcp, problems

SUBJECTS = (
    *("account", "monitor_reads", "monitors", "contacts", "catalogue", "checks", "jobs", "bulk", "maintenance"),
    *("results", "incidents", "uptime", "pairs", "notifications", "webhooks", "status_pages", "groups", "confirming"),
    *("attached", "copies", "verdicts", "reports", "mcp"),
)
"""The modules that have `HANDLERS`. They are loaded in this order, and only as far as a call needs."""


class HostTracker(Behaviour):
    def __init__(self, document: Document, fixture: Fixture) -> None:
        super().__init__(document, fixture)
        self._lists = twins.complete(document)
        self.keeper = account = starting.Account(document.schemas)
        account.check(fixture)

    @property
    def publisher(self) -> Publisher:
        return events.PUBLISHER

    def handler(self, operation: Operation) -> Handler:
        if listing := self._lists.get(operation.id):
            return twins.handler(listing, self.handler(listing))
        tables = (import_module(f"{__name__}.{it}").HANDLERS for it in SUBJECTS)
        handler: Handler = next(it[operation.id] for it in tables if operation.id in it)
        return handler

    def charged_scopes(self, call: Call) -> tuple[str, ...]:
        return (jobs.charged_scope(call),)

    def reject(self, call: Call, violations: list[Violation]) -> ApiError:
        return problems.reject(call, violations)

    def refusal(self, call: Call, error: ApiError, reply: Reply) -> Reply:
        if call.operation.id == "mcp" and error.code == "malformed_request":
            return mcp.unparsable(reply.headers)
        return reply


BEHAVIOUR = HostTracker
