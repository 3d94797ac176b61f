"""Setting, listing and clearing a sandbox's stubs."""

from functools import cache
from itertools import chain, repeat
from typing import Any

from mockapi.answers.canned import Canned, Mistake
from mockapi.control.asked import Asked
from mockapi.control.problem import Problem, bad_field
from mockapi.fixture.pinned import Pinned
from mockapi.limits.coverage import Subject
from mockapi.sandbox.matching import Match
from mockapi.sandbox.stubs import MAX_STUBS, Stub
from mockapi.spec import Document, NoRoute, Operation, WrongMethod


def create_stub(asked: Asked) -> Any:
    sandbox, body, answers = asked.sandbox, asked.body, asked.engine.profile.behaviour.answers
    if len(sandbox.stubs) >= MAX_STUBS:
        raise Problem(409, f"A sandbox holds at most {MAX_STUBS} stubs. Clear them first.")
    match, seed = Match.of(body["match"]), sandbox.setup.seed
    if not (operations := _reached(asked, match)):
        raise bad_field("match", "No operation has this method and path.")
    pin = Pinned(**{key: it for key, it in body.items() if key in Pinned.__struct_fields__})
    canned = cache(lambda operation: Canned(answers(operation), pin, seed))
    for operation in operations:
        try:
            made = canned(operation)
        except Mistake as mistake:
            raise bad_field(mistake.key, f"For {operation.id}: {mistake}") from None
        for key, problem in () if body.get("unchecked") else made.problems():
            detail = f"The answer of {operation.id} would break the document. {problem}"
            raise bad_field(key, f"{detail} To send it all the same, add unchecked: true.")
    stub = Stub(sandbox.counts.add(Stub), body, match, lambda call: canned(call.operation)(call), body.get("times"))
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
    document, covers, found = asked.engine.profile.document, match.covers, []
    for operation in document.operations.values():
        paths = [operation.path]
        for pattern in covers.paths:
            paths += [_filled(base + operation.path, pattern) for base in {"", *(it for _, it in document.servers)}]
            if "*" not in pattern and "{" not in pattern:
                paths = [pattern] * _leads_to(document, pattern, operation)
        found += [operation] * any(covers.includes(Subject(operation.id, operation.method, it)) for it in paths)
    return found


def _leads_to(document: Document, path: str, operation: Operation) -> bool:
    try:
        return document.route(operation.method, path)[0] is operation
    except NoRoute, WrongMethod:
        return False


def _filled(template: str, pattern: str) -> str:
    """A path of the template's, with the pattern's own values for its parameters."""
    pairs = zip(template.split("/"), chain(pattern.split("/"), repeat("x")), strict=False)
    return "/".join(own.replace("*", "x") if "{" in it and "{" not in own else it for it, own in pairs)
