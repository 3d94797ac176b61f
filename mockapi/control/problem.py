"""The control API's errors, as RFC 9457 problems."""

from http import HTTPStatus
from typing import Any

from mockapi.core.wording import not_one_of
from mockapi.spec import Operation, Violation


class Problem(Exception):
    def __init__(
        self,
        status: int,
        detail: str,
        errors: list[dict[str, Any]] | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        super().__init__(detail)
        self.status, self.headers = status, headers
        self.document = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail}
        if errors:
            self.document["errors"] = errors


def bad_field(field: str, detail: str) -> Problem:
    return _unprocessable([{"field": field, "detail": detail}])


def bad_choice(field: str, value: object, kind: str, choices: list[str]) -> Problem:
    return _unprocessable([_choice(field, value, kind, choices)])


def bad_input(operation: Operation, violations: list[Violation]) -> Problem:
    def describe(it: Violation) -> dict[str, Any]:
        if it.keyword == "enum":
            return _choice(it.field, it.value, "a valid choice", it.expected)
        if it.keyword == "unknown":
            return _choice(it.field, it.path[-1], "a known name", it.expected)
        detail = _ruled_out(operation, it.value) if it.keyword == "not" else it.message
        return {"field": it.field or it.location, "detail": detail}

    return _unprocessable([describe(it) for it in violations])


def _ruled_out(operation: Operation, body: object) -> str:
    """The document gives each combination of members that it rules out a title, which says why."""
    schemas, schema = operation.schemas, operation.raw["requestBody"]["content"]["application/json"]["schema"]
    rules = (part["not"] for part in schemas.parts(schema) if "not" in part)
    return " ".join(rule["title"] for rule in rules if schemas.fits(body, rule, "request"))


def _choice(field: str, value: object, kind: str, choices: list[str]) -> dict[str, Any]:
    return {"field": field, "detail": not_one_of(value, kind, choices), "choices": choices}


def _unprocessable(errors: list[dict[str, Any]]) -> Problem:
    return Problem(422, " ".join(f"{it['field']}: {it['detail']}" for it in errors), errors)
