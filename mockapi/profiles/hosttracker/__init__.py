"""HostTracker API v2: monitors, contacts and the plan that bounds them."""

from collections.abc import Mapping
from typing import Any

from mockapi.answers.behaviour import Behaviour, Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.fixture.model import Fixture
from mockapi.handlers.call import Call
from mockapi.handlers.keeper import Keeper
from mockapi.profiles.hosttracker import (
    account,
    bulk,
    catalogue,
    checks,
    contacts,
    jobs,
    maintenance,
    mcp,
    monitor_reads,
    monitors,
    plan,
    problems,
    reports,
    starting,
    status_pages,
)
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Document, Operation, Violation

SUBJECTS = (
    *(account, bulk, catalogue, checks, contacts, jobs, maintenance, mcp),
    *(monitor_reads, monitors, reports, status_pages),
)
HANDLERS: dict[str, Handler] = {name: it for subject in SUBJECTS for name, it in subject.HANDLERS.items()}


class Account(Keeper):
    def populate(self, sandbox: Sandbox) -> None:
        starting.populate(sandbox)

    def plan_changed(self, sandbox: Sandbox) -> None:
        plan.fit_monitors(sandbox, sandbox.clock.now())
        plan.fit_contacts(sandbox)

    def cap_usage(self, sandbox: Sandbox) -> Mapping[str, int]:
        return plan.cap_usage(sandbox)


class HostTracker(Behaviour):
    keeper = Account()

    def __init__(self, document: Document, fixture: Fixture) -> None:
        super().__init__(document, fixture)
        starting.check_fixture(document, fixture)

    def handler(self, operation: Operation) -> Handler:
        if operation.path.endswith("/q"):
            return self._twin(self.document.operations[operation.id.replace("query", "list", 1)])
        return HANDLERS[operation.id]

    def _twin(self, listing: Operation) -> Handler:
        """`POST <list>/q` is the list, with its parameters in the body."""
        handle = self.handler(listing)
        defaults = {it.name: it.schema["default"] for it in listing.parameters if "default" in it.schema}

        def from_body(call: Call) -> Any:
            sent = {name: it for name, it in (call.body or {}).items() if it is not None}
            call.params = defaults | call.params | sent
            return handle(call)

        return from_body

    def charged_scopes(self, call: Call) -> tuple[str, ...]:
        return (jobs.charged_scope(call),)

    def reject(self, call: Call, violations: list[Violation]) -> ApiError:
        return problems.reject(call, violations)

    def refusal(self, call: Call, error: ApiError, reply: Reply) -> Reply:
        if call.operation.id == "mcp" and error.code == "malformed_request":
            return mcp.unparsable(reply.headers)
        return reply


BEHAVIOUR = HostTracker
