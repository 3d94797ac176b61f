"""What links a monitor to a contact: an `alert` or a `report` record, which holds the pair's set of events."""

from collections.abc import Iterable

from mockapi.core.errors import ApiError
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker.plan import feature
from mockapi.profiles.hosttracker.problems import problem
from mockapi.profiles.hosttracker.reference import ALERT_TYPES, FREQUENCIES
from mockapi.profiles.hosttracker.store import find, pick, remove_owned, save, seconds
from mockapi.sandbox.records import Record

EVENTS = {"alert": ALERT_TYPES, "report": FREQUENCIES}


def pair_id(monitor_id: str, contact_id: str) -> str:
    return f"{monitor_id}_{contact_id}".lower()


def events_of(call: Call, kind: str, monitor: Record, contact: Record) -> set[str]:
    pair = call.sandbox.records[kind].get(pair_id(monitor["id"], contact["id"]))
    return set(pair["events"]) if pair else set()


def set_events(call: Call, kind: str, monitor: Record, contact: Record, events: set[str]) -> None:
    pairs, key = call.sandbox.records[kind], pair_id(monitor["id"], contact["id"])
    if not events:
        pairs.remove(key)
        return
    pair = pairs.get(key) or {
        "id": key,
        "monitorId": monitor["id"],
        "contactId": contact["id"],
        "created": seconds(call),
    }
    save(call, kind, pair | {"events": [it for it in EVENTS[kind] if it in events]})


def subscribe(call: Call, kind: str, monitors: list[Record], contacts: list[Record], events: list[str]) -> None:
    """Add events to every pair of these monitors and contacts."""
    if kind == "report":
        check_reports(call, contacts, events)
    for monitor in monitors:
        for contact in contacts:
            set_events(call, kind, monitor, contact, events_of(call, kind, monitor, contact).union(events))


def check_reports(call: Call, contacts: Iterable[Record], frequencies: Iterable[str]) -> None:
    for contact in contacts:
        if contact["type"] != "email":
            detail = f"The contact {contact['id']} is of type {contact['type']}."
            raise problem("unsupported_report_channel", detail, contactType=contact["type"], supported=["email"])
    sold = feature(call.sandbox, "reports")
    for frequency in frequencies:
        if frequency not in sold:
            detail = f"The {call.plan.name} plan has no {frequency} reports. It has: {', '.join(sold) or 'none'}."
            raise ApiError("package_limit", detail, feature="reports", used=0, allowed=0)


def count_events(pairs: Iterable[Record]) -> int:
    """The vendor counts one subscription for each event of a pair."""
    return sum(len(pair["events"]) for pair in pairs)


def unsubscribe_all(call: Call, side: str, record_id: str) -> dict[str, int]:
    return {f"{kind}Subscriptions": count_events(remove_owned(call, kind, side, record_id)) for kind in EVENTS}


def monitor_ref(call: Call, monitor_id: str) -> Record:
    return pick(find(call, "monitor", monitor_id), ("id", "name", "url", "type"))


def contact_ref(call: Call, contact_id: str) -> Record:
    """A token that reached a contact through a monitor is told which one it is, and not how to reach it."""
    sees_address = call.allows("contact:read") or "reports" in call.operation.tags
    return pick(find(call, "contact", contact_id), ("id", "type", "name", *(["address"] if sees_address else [])))
