"""What a profile says in Python, because data cannot say it."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from mockapi.answers.answers import Answers
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.fixture.model import ErrorShape, Fixture
from mockapi.handlers.call import Call
from mockapi.handlers.keeper import Keeper
from mockapi.spec import Document, Operation, Request, Violation

Handler = Callable[[Call], Any]
"""Returns a `Reply`, or a JSON value to send under the operation's success status. Raises `ApiError` to fail.
One that has to wait is a coroutine function.

A failure that the vendor hides inside HTTP 200 is an error like any other, with `status: 200` in the fixture.
"""


class Behaviour:
    """A fixture's `handlers: NAME` picks the subclass that `mockapi.profiles.NAME` exports as `BEHAVIOUR`.

    A constructor that finds mistakes in the user's fixture raises one `mockapi.spec.FileError`, with a line for each.
    """

    keeper = Keeper()

    def __init__(self, document: Document, fixture: Fixture) -> None:
        self.document = document
        self.fixture = fixture
        self.answers = cache(lambda operation: Answers(operation, document.servers, fixture.streams))
        """What the document declares that an operation answers."""

    def handler(self, operation: Operation) -> Handler:
        """Asked once for each operation, at its first call."""
        raise NotImplementedError

    def find_caller(self, request: Request) -> str | None:
        """A token in a place that OpenAPI cannot describe, or the `Sandbox.tag` inside a link that we handed out."""
        return None

    def charged_scopes(self, call: Call) -> tuple[str, ...]:
        """The scopes that meter an operation marked `x-dynamic-scopes`. Only the path has been read."""
        return ()

    def reject(self, call: Call, violations: list[Violation]) -> ApiError:
        """The error for input that breaks the document's schemas."""
        errors = [{"in": it.location, "field": it.field, "message": it.message} for it in violations]
        detail = "; ".join(f"{it.field or it.location}: {it.message}" for it in violations)
        return ApiError("invalid_request", detail, errors=errors, field=violations[0].field or None)

    def refusal(self, call: Call, error: ApiError, reply: Reply) -> Reply:
        """A last word on an error of a known operation, after the fixture's templates have shaped it."""
        return reply

    def undeclared(self, operation: Operation, codes: list[str]) -> Iterator[tuple[int, ErrorShape]]:
        """Those of these errors that the document does not describe for the operation, each with its status."""
        shapes = (self.fixture.errors[code] for code in codes)
        return ((it.status, it) for it in shapes if str(it.status) not in operation.raw["responses"])
