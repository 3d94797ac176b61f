"""The one exception that refuses a call."""

from typing import Any


class ApiError(Exception):
    """`code` is a key of the fixture's `errors`, or one that an entry there `replaces`.

    `detail` and the facts become variables of the error's templates. `wait` is in microseconds.
    """

    def __init__(self, code: str, detail: str | None = None, *, wait: int | None = None, **facts: Any) -> None:
        super().__init__(detail or code)
        self.code = code
        self.detail = detail
        self.wait = wait
        self.facts = facts
