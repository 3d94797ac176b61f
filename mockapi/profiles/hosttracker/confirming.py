"""Proving that a contact can be reached: its confirmation code, and a trial alert."""

import msgspec

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contact_rules, contacts, messages, plan, store
from mockapi.profiles.hosttracker.problems import invalid, problem
from mockapi.sandbox.records import Record

THROTTLE_SECONDS = 60


def _unconfirmed(call: Call) -> Record:
    contact = store.in_path(call, "contact")
    if contact["confirmed"]:
        entry = {"contactId": contact["id"], "confirmedAt": contact.get("confirmedAt", contact["created"])}
        raise problem("contact_already_confirmed", "This contact needs no code.", **entry)
    return contact


def _throttled(call: Call, contact: Record) -> Record:
    """Each of the two sends may be made once a minute for a contact."""
    last = contact.get(call.operation.id)
    if last is not None and (wait := last + THROTTLE_SECONDS * SECOND - call.now) > 0:
        detail = "This contact was sent the same less than a minute ago."
        raise ApiError("rate_limited", detail, wait=wait, limit=1, window=THROTTLE_SECONDS)
    return store.save(call, "contact", contact | {call.operation.id: call.now})


def resend_code(call: Call) -> Reply:
    contact = _unconfirmed(call)
    if contact["overlimited"]:
        return Reply.json({"sent": False, "channel": contact["type"], "triesAllowed": 0, "reason": "overlimited"})
    contact = _throttled(call, contact)
    if _spent(call, contact):
        contact = store.save(call, "contact", contact_rules.with_new_code(contact, store.seconds(call)))
    return Reply.json(contact_rules.confirmation(contact), 202)


def _spent(call: Call, contact: Record) -> str | None:
    if store.seconds(call) >= contact["codeExpiresAt"]:
        return "expired"
    return "exhausted" if _tries_left(call, contact) <= 0 else None


def _tries_left(call: Call, contact: Record, used: int = 0) -> int:
    """A wrong code is a refused call, and is counted all the same: so this is kept where nothing is rolled back."""
    tries: dict[tuple[str, int], int] = call.sandbox.scratch.setdefault("codes tried", {})
    code = contact["id"], contact["codesSent"]
    tries[code] = tries.get(code, 0) + used
    return contact_rules.CODE_TRIES - tries[code]


def verify(call: Call) -> Record:
    contact = _unconfirmed(call)
    reason = _spent(call, contact)
    if reason or call.body["code"] != plan.feature(call.sandbox, "confirmation_code"):
        left = 0 if reason else _tries_left(call, contact, used=1)
        detail = f"The code is {reason}. Ask for a new one." if reason else "That is not the code."
        entry = {"attemptsLeft": left, "expiresAt": contact["codeExpiresAt"], "reason": reason or "mismatch"}
        raise problem("invalid_confirmation_code", detail, "/code", **entry)
    return contacts.row(contacts.confirm(call, contact, "code"))


def send_trial(call: Call) -> Record:
    contact, kind = store.in_path(call, "contact"), (call.body or {}).get("alertType", "up")
    if contact["overlimited"]:
        used, allowed = len(call.sandbox.records["contact"]), call.plan.caps.get("contacts")
        raise ApiError("package_limit", "This contact is over a cap.", feature="contacts", used=used, allowed=allowed)
    if not contact["confirmed"]:
        raise invalid("/id", "Only a confirmed contact can be tested.", "not_confirmed")
    contact = _throttled(call, contact)
    message = messages.send(call, contact, f"Test: {kind}", f"A test of the {kind} alert.", kind="alert")
    row = {"contactId": contact["id"], "alertType": kind, "outcome": message["outcome"], "origin": "core"}
    if contact["type"] == "http":
        body = msgspec.json.encode({"alertType": kind, "message": message["body"]}).decode()
        request = f"POST {contact['address']} HTTP/1.1\r\nContent-Type: {contact['mimeType']}\r\n\r\n{body}"
        row["exchange"] = {"request": request, "response": "HTTP/1.1 200 OK\r\n\r\n"}
    return row | {"notificationId": message["id"]}


HANDLERS: dict[str, Handler] = {
    "resendContactConfirmation": resend_code,
    "verifyContact": verify,
    "testContact": send_trial,
}
