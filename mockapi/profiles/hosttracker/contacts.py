"""Contacts: where alerts and reports go."""

from collections import Counter
from collections.abc import Collection

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contact_rules, deliveries, listing, plan, store, subscriptions
from mockapi.profiles.hosttracker.contact_rules import CONFIRMED_BY_CODE, identity
from mockapi.profiles.hosttracker.problems import check_type_kept, problem, require_key
from mockapi.profiles.hosttracker.store import Moment
from mockapi.resources import filters
from mockapi.sandbox.records import Record, member
lazy from mockapi.profiles.hosttracker import outages, payloads

SUBSCRIBING = {"alertSubscriptions", "reportSubscriptions", "defaultSubscriptions"}
FILTERS: dict[str, filters.Filter] = {
    "id": listing.by_id,
    "type": filters.one_of("type"),
    "confirmed": filters.equal("confirmed"),
    "q": filters.contains("name", "address"),
    "updatedSince": listing.updated_since,
}


def create(call: Call, body: Record, on_overlimit: str = "fail", at: str = "") -> tuple[Record, bool]:
    """The contact, and whether it is new. Binding to one that exists changes that one, and takes no place."""
    contacts = call.sandbox.records["contact"]
    contact = contact_rules.new_contact(call.sandbox, body, store.seconds(call))
    contact_rules.check(call, contact, body, at)
    if same := contacts.find(identity, identity(contact)):
        contact = contact_rules.edited(same[0], body) | store.pick(same[0], ["address"])
        if contact != same[0]:
            _changed(call, contact)
    else:
        plan.check_rows(call, "contact")
        used = {"contacts": len(contacts), contact["type"]: contacts.count(member("type"), contact["type"])}
        contact["overlimited"] = not plan.has_room(call, on_overlimit, used)
        inherits = not contact["confirmed"] and contacts.count(_confirmed_address, (*identity(contact)[:2], True))
        contact = confirm(call, contact, "inherit") if inherits else store.save(call, "contact", contact)
    subscriptions.wire_contact(call, contact, body)
    return contact, not same


def _confirmed_address(contact: Record) -> tuple[str, str, bool]:
    return *identity(contact)[:2], contact["confirmed"]


def confirm(moment: Moment, contact: Record, via: str) -> Record:
    contact = store.save(moment, "contact", contact | {"confirmed": True, "confirmedAt": store.seconds(moment)})
    deliveries.announce(moment, "contact.confirmed", contact, lambda: payloads.confirmed(moment, contact, via))
    return contact


def _changed(call: Call, contact: Record) -> Record:
    deliveries.announce(call, "contact.updated", contact, lambda: row(contact))
    contact = store.save(call, "contact", contact)
    for pair in store.owned(call, "alert", "contactId", contact["id"]):  # its delay may be shorter now
        outages.send_due_alerts(call, store.find(call, "monitor", pair["monitorId"]))
    return contact


def update(call: Call, before: Record, body: Record) -> Record:
    check_type_kept(body, before["type"])
    contact = contact_rules.edited(before, body)
    contact_rules.check(call, contact, body, "")
    if identity(contact) != identity(before) and (
        same := call.sandbox.records["contact"].find(identity, identity(contact))
    ):
        key = store.pick(contact, ("type", "address"))
        raise problem("duplicate_contact", "Another contact is the same.", existingId=same[0]["id"], key=key)
    if contact["address"] != before["address"] and contact["type"] in CONFIRMED_BY_CODE:
        contact = contact_rules.with_new_code(contact | {"confirmed": False}, store.seconds(call))
    subscriptions.wire_contact(call, contact, body)
    return _changed(call, contact)


def delete(call: Call, contact: Record) -> Record:
    receipt, removed = store.remove(call, "contact", contact, "type", "address")
    if plan.has_overlimited_contacts(call.sandbox) and not contact["overlimited"]:
        plan.fit_contacts(call.sandbox)
    return receipt | {"cascaded": subscriptions.cascaded(removed)}


def row(contact: Record) -> Record:
    return store.pick(contact, contact_rules.SHOWN)


def view(call: Call, contact: Record, expand: Collection[str]) -> Record:
    shown = row(contact)
    if "subscription" in expand:
        shown["subscription"] = _subscription_summary(call, contact)
    if "template" in expand:
        shown["templates"] = contact.get("templates") or []
    if "group" in expand:
        shown["groups"] = groups_of(call, contact["id"])
    return shown


def groups_of(call: Call, contact_id: str) -> list[Record]:
    groups = (
        store.pick(store.find(call, "contactGroup", it["groupId"]), ("id", "name")) | {"events": it["events"]}
        for it in store.owned(call, "membership", "contactId", contact_id)
    )
    return sorted(groups, key=filters.alphabetical("name"))


def _subscription_summary(call: Call, contact: Record) -> Record:
    alerts, reports = (store.owned(call, kind, "contactId", contact["id"]) for kind in subscriptions.EVENTS)
    monitor_ids = dict.fromkeys(pair["monitorId"] for pair in alerts + reports)
    return {
        "alerts": subscriptions.count_events(alerts),
        "reports": subscriptions.count_events(reports),
        "monitors": [subscriptions.monitor_ref(call, it) for it in monitor_ids],
    }


def _written(call: Call, contact: Record, new_address: bool) -> Record:
    shown = row(contact) | {"confirmation": contact_rules.confirmation(contact) if new_address else None}
    return shown | {"subscriptions": _subscription_summary(call, contact)} if SUBSCRIBING & call.body.keys() else shown


def create_contact(call: Call) -> Reply:
    if call.body["type"] in CONFIRMED_BY_CODE:
        require_key(call)
    contact, is_new = create(call, call.body)
    shown = _written(call, contact, is_new)
    return store.created(call, shown) if is_new else Reply.json(shown)


def update_contact(call: Call) -> Record:
    before = store.in_path(call, "contact")
    contact = update(call, before, call.body)
    return _written(call, contact, contact["address"] != before["address"])


def get_contact(call: Call) -> Record:
    contact = store.in_path(call, "contact")
    return listing.masked(call, view(call, contact, call.params.get("expand", ())))


def list_contacts(call: Call) -> Record:
    contacts, expand = call.sandbox.records["contact"], call.params.get("expand", ())
    conditions = listing.conditions_of(FILTERS, call.params)
    walk = filters.walker(contacts, conditions, *listing.order(call))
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
    "deleteContact": lambda call: delete(call, store.in_path(call, "contact")),
}
