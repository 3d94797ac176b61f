"""Creating, changing and deleting one monitor."""

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.core.transaction import Transaction
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contacts, monitor_rules, plan, status_pages, store, subscriptions
from mockapi.profiles.hosttracker.monitor_reads import view
from mockapi.profiles.hosttracker.problems import check_type_kept, invalid, problem, require_key
from mockapi.profiles.hosttracker.reference import canonical_type
from mockapi.sandbox.records import Record


def identity(monitor: Record) -> tuple[str, str]:
    return monitor["type"], monitor["url"].lower()


def duplicate_of(call: Call, body: Record) -> Record | None:
    if not body.get("url"):
        return None
    same = call.sandbox.records["monitor"].walk(identity, only=identity(canonical_type(body)))
    return next((monitor for _, monitor in same), None)


def _check_unique(call: Call, monitor: Record) -> None:
    if same := duplicate_of(call, monitor):
        detail = f"The {monitor['type']} monitor {same['id']} has this url already."
        raise problem("duplicate_monitor", detail, "/url", existingId=same["id"], key=store.pick(same, ("type", "url")))


def _fits(call: Call, body: Record) -> bool:
    return plan.has_room(call, body.get("onOverlimit", "fail"), {"monitors": plan.enabled_monitors(call.sandbox)})


def create(call: Call, body: Record, allow_duplicate: bool = False) -> tuple[Record, list[Record]]:
    """The monitor, and what became of the contacts that came with it."""
    body = canonical_type(body)
    monitor = monitor_rules.new_monitor(call.sandbox, body, store.seconds(call))
    monitor_rules.check(call, monitor, body, is_new=True)
    plan.check_rows(call, "monitor")
    monitor["enabled"] = monitor["enabled"] and _fits(call, body)
    if not allow_duplicate:
        _check_unique(call, monitor)
    store.save(call, "monitor", monitor)
    status_pages.add_to_pages(call, monitor)
    return monitor, _wire(call, monitor, body)


def _wire(call: Call, monitor: Record, body: Record) -> list[Record]:
    by_ref: dict[str, Record] = {}
    outcomes = []
    for place, entry in enumerate(body.get("contacts", ())):
        if entry["ref"] in by_ref:
            raise invalid(f"/contacts/{place}/ref", "Two contacts of this request have the same `ref`.", "duplicate")
        contact, is_new = contacts.create(call, entry, at=f"/contacts/{place}")
        by_ref[entry["ref"]] = contact
        outcome = {"ref": entry["ref"], "created": is_new, "confirmation": contacts.confirmation(call, contact, is_new)}
        outcomes.append(store.pick(contact, ("id", "confirmed", "overlimited")) | outcome)
    for kind in subscriptions.EVENTS:
        for place, entry in enumerate(body.get(f"{kind}Subscriptions", ())):
            named = _named_contacts(call, entry, by_ref, f"/{kind}Subscriptions/{place}")
            events = (
                entry.get("alertTypes", ["up", "down"])
                if kind == "alert"
                else [entry.get("frequency") or entry["type"]]
            )
            subscriptions.subscribe(call, kind, [monitor], named, events)
    return outcomes


def _named_contacts(call: Call, entry: Record, by_ref: dict[str, Record], at: str) -> list[Record]:
    named = store.find_all(call, "contact", entry.get("contactIds", ()), f"{at}/contactIds")
    for ref in entry.get("contactRefs", ()):
        if ref not in by_ref:
            detail = "`contactRefs` may name only the entries of `contacts`."
            raise problem("unknown_contact_ref", detail, f"{at}/contactRefs", ref=ref[:200], declared=list(by_ref))
        named.append(by_ref[ref])
    return named


def update(call: Call, before: Record, body: Record) -> Record:
    check_type_kept(canonical_type(body), before["type"])
    monitor = monitor_rules.edited(before, body)
    monitor_rules.check(call, monitor, body, is_new=False)
    if monitor["enabled"] and not before["enabled"]:
        monitor["enabled"] = _fits(call, body)
    if monitor["enabled"] != before["enabled"]:
        monitor |= {"since": store.seconds(call), "overlimited": False}
    if identity(monitor) != identity(before):
        _check_unique(call, monitor)
    store.save(call, "monitor", monitor)
    plan.fit_monitors(call.sandbox, call.now)
    return monitor


def delete(call: Call, monitor: Record) -> Record:
    receipt = store.remove(call, "monitor", monitor, "type", "name", "url")
    plan.fit_monitors(call.sandbox, call.now)
    store.remove_owned(call, "component", "monitorId", monitor["id"])
    windows = len(store.remove_owned(call, "coverage", "monitorId", monitor["id"]))
    cascaded = subscriptions.unsubscribe_all(call, "monitorId", monitor["id"])
    return receipt | {"cascaded": cascaded | {"maintenanceSubscriptions": windows}}


def create_monitor(call: Call) -> Reply:
    if call.body.get("contacts"):
        require_key(call)
    with Transaction() as transaction:
        monitor, outcomes = create(call, call.body)
        row = view(call, monitor) | ({"contacts": outcomes} if outcomes else {})
        if not call.params.get("dryRun"):
            return store.created("/monitor", row)
        transaction.roll_back()
    return Reply.json(row)


HANDLERS: dict[str, Handler] = {
    "createMonitor": create_monitor,
    "updateMonitor": lambda call: view(call, update(call, store.find(call, "monitor", call.params["id"]), call.body)),
    "deleteMonitor": lambda call: delete(call, store.find(call, "monitor", call.params["id"])),
}
