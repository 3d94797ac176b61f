"""From a request's members to a contact, with the rules that depend on its type or on the plan."""

from typing import Any

from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import plan, reference, store
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
lazy from mockapi.profiles.hosttracker import schedule
lazy from mockapi.profiles.hosttracker.problems import invalid, problem

ADDRESS_FORMS = {"email": reference.EMAIL, "sms": reference.PHONE, "voiceCall": reference.PHONE, "http": reference.URL}
CONFIRMED_BY_CODE = ("email", "sms", "voiceCall")
CODE_SECONDS = 1800
CODE_TRIES = 3
DEFAULTS: Record = {
    **dict.fromkeys(("name", "address", "gateway", "language", "mimeType", "httpHeaders", "activePeriod")),
    **dict.fromkeys(("groupedAlerts", "billingNotifications", "sendNews"), False),
    "alertDelay": 0,
}
WRITABLE = (*DEFAULTS, "templates", "pushSubscription")
SHOWN = ("id", "type", *DEFAULTS, "confirmed", "overlimited", "created", "updated")


def identity(contact: Record) -> tuple[Any, ...]:
    """Two contacts that agree on these are the same one."""
    address = contact["address"] or contact["pushSubscription"]["endpoint"]
    return contact["type"], address.lower(), contact["gateway"] or "", contact["alertDelay"]


def new_contact(sandbox: Sandbox, body: Record, now: int) -> Record:
    kind = body["type"]
    own = {"id": store.new_id(sandbox), "type": kind, "confirmed": kind not in CONFIRMED_BY_CODE, "overlimited": False}
    defaults = DEFAULTS | {"mimeType": "application/json"} if kind == "http" else DEFAULTS
    return with_new_code(edited(own | defaults | {"created": now, "updated": now}, body), now)


def edited(contact: Record, body: Record) -> Record:
    contact = contact | store.pick(body, WRITABLE)
    if period := body.get("activePeriod"):
        contact["activePeriod"] = {"start": "00:00:00", "end": "23:59:59"} | period
    return contact


def check(call: Call, contact: Record, body: Record, at: str) -> None:
    kind = contact["type"]
    needed, refused = ("address", "pushSubscription") if kind in ADDRESS_FORMS else ("pushSubscription", "address")
    if contact.get(needed) is None:
        raise invalid(f"{at}/{needed}", f"A contact of type {kind} needs `{needed}`.", "required")
    for name in (refused, *(() if kind == "http" else ("httpHeaders", "mimeType"))):
        if body.get(name) is not None:
            raise invalid(f"{at}/{name}", f"A contact of type {kind} has no `{name}`.")
    if "address" in body:
        code = "invalid_url" if kind == "http" else "validation_failed"
        reference.check_address(body["address"], ADDRESS_FORMS[kind], f"{at}/address", code)
    if "alertDelay" in body and body["alertDelay"] not in (delays := plan.feature(call.sandbox, "alert_delays")):
        detail = f"`alertDelay` is in minutes, and must be one of {delays}."
        raise problem("invalid_alert_delay", detail, f"{at}/alertDelay", value=body["alertDelay"], allowed=delays)
    if "timezone" in (body.get("activePeriod") or ()):
        schedule.zone(body["activePeriod"]["timezone"], f"{at}/activePeriod/timezone")


def with_new_code(contact: Record, now: int) -> Record:
    return contact | {"codesSent": contact.get("codesSent", 0) + 1, "codeExpiresAt": now + CODE_SECONDS}


def confirmation(contact: Record) -> Record | None:
    """What the service says of the code that it sent."""
    if contact["confirmed"]:
        return None
    return {"sent": True, "channel": contact["type"], "triesAllowed": CODE_TRIES, "expiresAt": contact["codeExpiresAt"]}
