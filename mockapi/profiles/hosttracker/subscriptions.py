"""What links a monitor to a contact: an `alert` or a `report` record, which holds the pair's set of events."""

from collections.abc import Iterable

from mockapi.core.errors import ApiError
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker.plan import feature
from mockapi.profiles.hosttracker.problems import problem
from mockapi.profiles.hosttracker.reference import ALERT_TYPES, FREQUENCIES
from mockapi.profiles.hosttracker.store import Moment, Removed, find, find_all, pick, save, seconds
from mockapi.sandbox.records import Record

EVENTS = {"alert": ALERT_TYPES, "report": FREQUENCIES}
USUAL = {"alert": ["up", "down"], "report": ["weekly"]}


def pair_id(monitor_id: str, contact_id: str) -> str:
    return f"{monitor_id}_{contact_id}".lower()


def events_of(moment: Moment, kind: str, monitor: Record, contact: Record) -> set[str]:
    pair = moment.sandbox.records[kind].get(pair_id(monitor["id"], contact["id"]))
    return set(pair["events"]) if pair else set()


def set_events(moment: Moment, kind: str, monitor: Record, contact: Record, events: set[str]) -> None:
    pairs, key = moment.sandbox.records[kind], pair_id(monitor["id"], contact["id"])
    if not events:
        pairs.remove(key)
        return
    pair = pairs.get(key) or {
        "id": key,
        "monitorId": monitor["id"],
        "contactId": contact["id"],
        "created": seconds(moment),
    }
    save(moment, kind, pair | {"events": [it for it in EVENTS[kind] if it in events]})


def subscribe(moment: Moment, kind: str, monitors: list[Record], contacts: list[Record], events: list[str]) -> None:
    """Add events to every pair of these monitors and contacts."""
    if kind == "report":
        check_reports(moment, contacts, events)
    for monitor in monitors:
        for contact in contacts:
            set_events(moment, kind, monitor, contact, events_of(moment, kind, monitor, contact).union(events))


def check_reports(moment: Moment, contacts: Iterable[Record], frequencies: Iterable[str]) -> None:
    for contact in contacts:
        if contact["type"] != "email":
            detail = f"The contact {contact['id']} is of type {contact['type']}."
            raise problem("unsupported_report_channel", detail, contactType=contact["type"], supported=["email"])
    sold, plan = feature(moment.sandbox, "reports"), moment.sandbox.plan.name
    for frequency in frequencies:
        if frequency not in sold:
            detail = f"The {plan} plan has no {frequency} reports. It has: {', '.join(sold) or 'none'}."
            raise ApiError("package_limit", detail, feature="reports", used=0, allowed=0)


def count_events(pairs: Iterable[Record]) -> int:
    """The vendor counts one subscription for each event of a pair."""
    return sum(len(pair["events"]) for pair in pairs)


def cascaded(removed: Removed) -> dict[str, int]:
    return {f"{kind}Subscriptions": count_events(removed[kind].values()) for kind in EVENTS}


def wire_monitor(moment: Moment, monitor: Record, body: Record, by_ref: dict[str, Record]) -> None:
    """`by_ref` has the contacts that came in the same body."""
    for kind in EVENTS:
        for place, entry in enumerate(body.get(f"{kind}Subscriptions", ())):
            at = f"/{kind}Subscriptions/{place}"
            named = find_all(moment, "contact", entry.get("contactIds", ()), f"{at}/contactIds")
            for ref in entry.get("contactRefs", ()):
                if ref not in by_ref:
                    detail = "`contactRefs` may name only the entries of `contacts`."
                    facts = {"ref": ref[:200], "declared": list(by_ref)}
                    raise problem("unknown_contact_ref", detail, f"{at}/contactRefs", **facts)
                named.append(by_ref[ref])
            frequency = entry.get("frequency") or entry.get("type")
            events = [frequency] if frequency else entry.get("alertTypes", USUAL[kind])
            subscribe(moment, kind, [monitor], named, events)


def wire_contact(moment: Moment, contact: Record, body: Record) -> None:
    for kind in EVENTS:
        for place, entry in enumerate(body.get(f"{kind}Subscriptions", ())):
            monitors = find_all(moment, "monitor", entry["monitorIds"], f"/{kind}Subscriptions/{place}/monitorIds")
            subscribe(moment, kind, monitors, [contact], entry.get("alertTypes") or [entry["frequency"]])
        if body.get("defaultSubscriptions", {}).get(f"{kind}s"):
            subscribe(moment, kind, list(moment.sandbox.records["monitor"]), [contact], USUAL[kind])


def monitor_ref(call: Call, monitor_id: str) -> Record:
    return pick(find(call, "monitor", monitor_id), ("id", "name", "url", "type"))


def contact_ref(call: Call, contact_id: str) -> Record:
    """A token that reached a contact through a monitor is told which one it is, and not how to reach it."""
    sees_address = call.allows("contact:read") or "monitors" not in call.operation.tags
    return pick(find(call, "contact", contact_id), ("id", "type", "name", *(["address"] if sees_address else [])))
