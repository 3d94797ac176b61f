"""Setting, listing and clearing a sandbox's stubs."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from mockapi.answers.stubs import stub_reply
from mockapi.control.asked import Asked
from mockapi.control.problem import Problem, bad_field
from mockapi.sandbox.matching import Match
from mockapi.sandbox.stubs import MAX_STUBS, Stub
from mockapi.spec import NoRoute, Operation, WrongMethod


def create_stub(asked: Asked) -> Any:
    sandbox, body, answers = asked.sandbox, asked.body, asked.engine.profile.behaviour.answers
    if len(sandbox.stubs) >= MAX_STUBS:
        raise Problem(409, f"A sandbox holds at most {MAX_STUBS} stubs. Clear them first.")
    match, seed = Match.of(body["match"]), sandbox.setup.seed
    if not (operations := _reached(asked, match)):
        raise bad_field("match", "No operation has this method and path.")
    for operation in operations:
        try:
            stub_reply(answers(operation), body, seed)
        except ValueError as problem:
            detail = f"The answer of {operation.id} would break the document. {problem}"
            raise bad_field("body", f"{detail} To send it all the same, add unchecked: true.") from None
    unchecked = body | {"unchecked": True}
    number = sandbox.counts.add(Stub)
    stub = Stub(
        number, body, match, lambda call: stub_reply(answers(call.operation), unchecked, seed), body.get("times")
    )
    sandbox.stubs.append(stub)
    return _describe(stub)


def list_stubs(asked: Asked) -> Any:
    return {"stubs": [_describe(it) for it in asked.sandbox.stubs]}


def clear_stubs(asked: Asked) -> None:
    asked.sandbox.stubs.clear()


def _describe(stub: Stub) -> dict[str, Any]:
    return {**stub.asked, "id": stub.id, "times": stub.times, "hits": stub.hits}


def _reached(asked: Asked, match: Match) -> list[Operation]:
    """The operations whose calls a match can pick. Its path may be an operation's, or a request's own."""
    document, found = asked.engine.profile.document, []
    for operation in document.operations.values():
        subjects = [subject := asked.engine.routes[operation].subject]
        for path in match.covers.paths:
            with suppress(NoRoute, WrongMethod):
                subjects += [replace(subject, path=path)] * (document.route(operation.method, path)[0] is operation)
        found += [operation] * any(map(match.covers.includes, subjects))
    return found
