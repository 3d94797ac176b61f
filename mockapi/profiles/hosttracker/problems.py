"""The vendor's error codes and `errors[]` entries, for rules that a call breaks."""

from collections.abc import Sized
from typing import Any
lazy from difflib import get_close_matches

from mockapi.core.errors import ApiError
from mockapi.handlers.call import Call
from mockapi.spec import Violation

MAX_ECHO = 200
MESSENGERS = ("telegram", "viber", "discord", "facebook", "googleChat", "skype")
CONTACT_WRITES = ("createContact", "bulkWriteContact", "bulkValidateContact")
LIST_CODES = {
    "limit": "invalid_limit",
    "expand": "unknown_expand",
    "fields": "unknown_field",
    "from": "invalid_range",
    "to": "invalid_range",
}
REASONS = {"required": "required", "type": "wrong_type", "minItems": "empty", "minLength": "empty"}
NOTHING_SET = ("required", "minItems", "minLength")
BOUNDS = {"minimum": "min", "maximum": "max", "type": "expected"}


def problem(code: str, detail: str, pointer: str | None = None, /, **entry: Any) -> ApiError:
    return ApiError(code, detail, errors=[{"pointer": pointer, **entry} if pointer else entry])


def invalid(pointer: str, detail: str, reason: str = "not_allowed") -> ApiError:
    return problem("validation_failed", detail, pointer, reason=reason)


def taken(name: str, holder: dict[str, Any]) -> ApiError:
    entry = {"value": holder[name], "reason": "taken", "existingId": holder["id"]}
    return problem("validation_failed", f"The {name} {holder[name]} is taken.", f"/{name}", **entry)


def not_found(resource: str, record_id: str) -> ApiError:
    record_id = record_id[:MAX_ECHO]
    return problem("not_found", f"This account has no {resource} {record_id}.", resource=resource, id=record_id)


def _key_required(call: Call) -> ApiError:
    endpoint = f"{call.operation.method} {call.operation.path}"
    return problem("idempotency_key_required", "Send an Idempotency-Key header with this call.", endpoint=endpoint)


def require_key(call: Call) -> None:
    if not call.backstage.idempotency_key:
        raise _key_required(call)


def check_size(items: Sized, limit: int, pointer: str) -> None:
    if len(items) > limit:
        raise _too_many(len(items), limit, pointer)


def check_range(start: int | None, end: int | None) -> None:
    if start is not None and end is not None and start > end:
        raise problem("invalid_range", "`from` is after `to`.", "/from", **{"from": start, "to": end})


def check_type_kept(body: dict[str, Any], current: str) -> None:
    if (requested := body.get("type", current)) != current:
        detail = f"The type is {current}, and cannot become {requested}."
        raise problem("type_immutable", detail, "/type", current=current, requested=requested)


def reject(call: Call, violations: list[Violation]) -> ApiError:
    """A problem has one code: that of the first violation, listed with the others that share it."""
    first = violations[0]
    if first.location == "path":
        return not_found(call.operation.path.split("/")[1], str(first.value))
    if any(it.location == "header" for it in violations):
        return _key_required(call)
    if first.keyword == "required" and not first.path:
        return ApiError("malformed_request", "This call needs a JSON body.")
    if first.keyword == "maxItems":
        return _too_many(len(first.value), first.expected, first.pointer)
    selections = (("filter",), ("ids",), *([("monitorIds",)] if call.operation.id == "generateReport" else []))
    if all(it.path[:1] in selections and it.keyword in NOTHING_SET for it in violations):
        detail = "This would select every record of the account. Send a filter that narrows by something."
        return problem("filter_required", detail, "/filter", parameter="filter", reason="empty")
    code = _code(call, first)
    return from_violations(code, [it for it in violations if _code(call, it) == code])


def from_violations(code: str, violations: list[Violation]) -> ApiError:
    detail = "; ".join(f"{it.field[:MAX_ECHO] or 'The body'} {_complaint(it)}" for it in violations)
    return ApiError(code, f"{detail}.", errors=[_entry(code, it) for it in violations])


def _complaint(violation: Violation) -> str:
    """Each `not` in the document names two members."""
    if violation.keyword == "not":
        return "has `{}` and `{}`, which do not go together".format(*violation.expected["required"])
    return violation.message


def _too_many(actual: int, limit: int, pointer: str) -> ApiError:
    return problem("too_many_items", f"{actual} items are more than {limit}.", pointer, limit=limit, actual=actual)


def _code(call: Call, violation: Violation) -> str:
    is_parameter = violation.location == "query" or call.operation.path.endswith("/q")
    if is_parameter and violation.keyword == "unknown":
        return "unknown_parameter"
    if is_parameter and violation.path and violation.path[0] in LIST_CODES:
        return LIST_CODES[str(violation.path[0])]
    if violation.keyword != "enum":
        return "validation_failed"
    if "webhooks" in call.operation.tags and violation.path[0] in ("event", "events"):
        return "unknown_event_type"
    makes_contact = call.operation.id in CONTACT_WRITES or "contacts" in violation.path
    if makes_contact and violation.path[-1] == "type" and violation.value in MESSENGERS:
        return "contact_type_not_creatable"
    return "unknown_enum_value"


def _entry(code: str, violation: Violation) -> dict[str, Any]:
    value, keyword = violation.value, violation.keyword
    entry: dict[str, Any] = {"pointer": violation.pointer or None, "reason": REASONS.get(keyword, "not_allowed")}
    if violation.location == "query" or code in (*LIST_CODES.values(), "unknown_parameter"):
        entry["parameter"] = violation.path[0]
    if (isinstance(value, str) and len(value) <= MAX_ECHO) or (isinstance(value, int | float) and abs(value) < 2**53):
        entry["type" if code == "contact_type_not_creatable" else "value"] = value
    if keyword in ("enum", "unknown"):
        entry["allowed"] = allowed = [it for it in violation.expected if it]
        sent = str(violation.path[-1] if keyword == "unknown" else value)[:MAX_ECHO]
        if near := get_close_matches(sent, allowed, n=1):
            entry["didYouMean"] = near[0]
    elif code == "invalid_limit":
        entry |= {"min": 1, "max": 500}
    elif keyword in BOUNDS:
        expected = violation.expected
        entry[BOUNDS[keyword]] = "|".join(expected) if isinstance(expected, list) else expected
    return entry
