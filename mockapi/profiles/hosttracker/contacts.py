"""Contacts: where alerts and reports go."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, plan, reference, store, subscriptions
from mockapi.profiles.hosttracker.problems import check_type_kept, invalid, problem, require_key
from mockapi.profiles.hosttracker.schedule import zone
from mockapi.resources import filters
from mockapi.sandbox.records import Record, member
from mockapi.sandbox.sandbox import Sandbox

ADDRESS_FORMS = {"email": reference.EMAIL, "sms": reference.PHONE, "voiceCall": reference.PHONE, "http": reference.URL}
CONFIRMED_BY_CODE = ("email", "sms", "voiceCall")
CODE_SECONDS = 1800
DEFAULTS: Record = {
    **dict.fromkeys(("name", "address", "gateway", "language", "mimeType", "httpHeaders", "activePeriod")),
    **dict.fromkeys(("groupedAlerts", "billingNotifications", "sendNews"), False),
    "alertDelay": 0,
}
WRITABLE = (*DEFAULTS, "templates", "pushSubscription")
SHOWN = ("id", "type", *DEFAULTS, "confirmed", "overlimited", "created", "updated")
SUBSCRIBING = {"alertSubscriptions", "reportSubscriptions", "defaultSubscriptions"}
FILTERS: dict[str, filters.Filter] = {
    "id": filters.by_id,
    "type": filters.one_of("type"),
    "confirmed": filters.equal("confirmed"),
    "q": filters.contains("name", "address"),
    "updatedSince": filters.updated_since,
}


def identity(contact: Record) -> tuple[Any, ...]:
    """Two contacts that agree on these are the same one."""
    address = contact["address"] or contact["pushSubscription"]["endpoint"]
    return contact["type"], address.lower(), contact["gateway"] or "", contact["alertDelay"]


def new_contact(sandbox: Sandbox, body: Record, now: int) -> Record:
    kind = body["type"]
    own = {"id": store.new_id(sandbox), "type": kind, "confirmed": kind not in CONFIRMED_BY_CODE, "overlimited": False}
    defaults = DEFAULTS | {"mimeType": "application/json"} if kind == "http" else DEFAULTS
    return _edited(own | defaults | {"created": now, "updated": now}, body)


def _edited(contact: Record, body: Record) -> Record:
    contact = contact | store.pick(body, WRITABLE)
    if period := body.get("activePeriod"):
        contact["activePeriod"] = {"start": "00:00:00", "end": "23:59:59"} | period
    return contact


def _check(call: Call, contact: Record, body: Record, at: str) -> None:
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
        zone(body["activePeriod"]["timezone"], f"{at}/activePeriod/timezone")


def create(call: Call, body: Record, on_overlimit: str = "fail", at: str = "") -> tuple[Record, bool]:
    """The contact, and whether it is new. Binding to one that exists takes no place under the caps."""
    contacts, contact = call.sandbox.records["contact"], new_contact(call.sandbox, body, store.seconds(call))
    _check(call, contact, body, at)
    if same := contacts.find(identity, identity(contact)):
        contact = same[0]
    else:
        plan.check_rows(call, "contact")
        used = {"contacts": len(contacts), contact["type"]: contacts.count(member("type"), contact["type"])}
        contact["overlimited"] = not plan.has_room(call, on_overlimit, used)
        store.save(call, "contact", contact)
    _subscribe(call, contact, body)
    return contact, not same


def update(call: Call, before: Record, body: Record) -> Record:
    check_type_kept(body, before["type"])
    contact = _edited(before, body)
    _check(call, contact, body, "")
    if identity(contact) != identity(before) and (
        same := call.sandbox.records["contact"].find(identity, identity(contact))
    ):
        key = store.pick(contact, ("type", "address"))
        raise problem("duplicate_contact", "Another contact is the same.", existingId=same[0]["id"], key=key)
    if contact["address"] != before["address"] and contact["type"] in CONFIRMED_BY_CODE:
        contact["confirmed"] = False
    _subscribe(call, contact, body)
    return store.save(call, "contact", contact)


def delete(call: Call, contact: Record) -> Record:
    receipt = store.remove(call, "contact", contact, "type", "address")
    if plan.has_overlimited_contacts(call.sandbox) and not contact["overlimited"]:
        plan.fit_contacts(call.sandbox)
    return receipt | {"cascaded": subscriptions.unsubscribe_all(call, "contactId", contact["id"])}


def _subscribe(call: Call, contact: Record, body: Record) -> None:
    for kind in subscriptions.EVENTS:
        for place, entry in enumerate(body.get(f"{kind}Subscriptions", ())):
            monitors = store.find_all(call, "monitor", entry["monitorIds"], f"/{kind}Subscriptions/{place}/monitorIds")
            subscriptions.subscribe(call, kind, monitors, [contact], entry.get("alertTypes") or [entry["frequency"]])
    for kind, events in (("alert", ["up", "down"]), ("report", ["weekly"])):
        if body.get("defaultSubscriptions", {}).get(f"{kind}s"):
            subscriptions.subscribe(call, kind, list(call.sandbox.records["monitor"]), [contact], events)


def view(call: Call, contact: Record, expand: Collection[str] = ()) -> Record:
    row = store.pick(contact, SHOWN)
    if "subscription" in expand:
        row["subscription"] = _subscription_summary(call, contact)
    if "template" in expand:
        row["templates"] = contact.get("templates") or []
    if "group" in expand:
        row["groups"] = []
    return row


def _subscription_summary(call: Call, contact: Record) -> Record:
    alerts, reports = (store.owned(call, kind, "contactId", contact["id"]) for kind in subscriptions.EVENTS)
    monitor_ids = dict.fromkeys(pair["monitorId"] for pair in alerts + reports)
    return {
        "alerts": subscriptions.count_events(alerts),
        "reports": subscriptions.count_events(reports),
        "monitors": [subscriptions.monitor_ref(call, it) for it in monitor_ids],
    }


def confirmation(call: Call, contact: Record, new_address: bool) -> Record | None:
    """What the service would say of the code that it sent. The mock sends none."""
    if contact["confirmed"] or not new_address:
        return None
    return {
        "sent": True,
        "channel": contact["type"],
        "triesAllowed": 3,
        "expiresAt": store.seconds(call) + CODE_SECONDS,
    }


def _written(call: Call, contact: Record, new_address: bool) -> Record:
    row = view(call, contact) | {"confirmation": confirmation(call, contact, new_address)}
    return row | {"subscriptions": _subscription_summary(call, contact)} if SUBSCRIBING & call.body.keys() else row


def create_contact(call: Call) -> Reply:
    if call.body["type"] in CONFIRMED_BY_CODE:
        require_key(call)
    contact, is_new = create(call, call.body)
    row = _written(call, contact, is_new)
    return store.created("/contact", row) if is_new else Reply.json(row)


def update_contact(call: Call) -> Record:
    before = store.find(call, "contact", call.params["id"])
    contact = update(call, before, call.body)
    return _written(call, contact, contact["address"] != before["address"])


def get_contact(call: Call) -> Record:
    contact = store.find(call, "contact", call.params["id"])
    return listing.masked(call, view(call, contact, call.params.get("expand", ())))


def list_contacts(call: Call) -> Record:
    contacts, expand = call.sandbox.records["contact"], call.params.get("expand", ())
    conditions = listing.conditions_of(FILTERS, call.params)
    walk = filters.walker(contacts, conditions, *listing.order(call, {}))
    page = listing.envelope(call, walk, lambda contact: view(call, contact, expand))
    if "summary" in expand:
        confirmed = contacts.count(member("confirmed"), True)
        page["summary"] = {
            "total": len(contacts),
            "confirmed": confirmed,
            "unconfirmed": len(contacts) - confirmed,
            "byType": [{"type": kind, "count": n} for kind, n in Counter(it["type"] for it in contacts).most_common()],
        }
    return page | listing.sync_cursor(call) | listing.count(call, contacts, walk, bool(conditions))


HANDLERS: dict[str, Handler] = {
    "listContact": list_contacts,
    "createContact": create_contact,
    "getContact": get_contact,
    "updateContact": update_contact,
    "deleteContact": lambda call: delete(call, store.find(call, "contact", call.params["id"])),
}
