"""Creating, changing and deleting one monitor."""

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.core.transaction import Transaction
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contact_rules, deliveries, monitor_rules, plan, store, subscriptions, timeline
from mockapi.profiles.hosttracker.monitor_reads import configured
from mockapi.profiles.hosttracker.problems import check_type_kept, invalid, problem, require_key
from mockapi.profiles.hosttracker.reference import canonical_type
from mockapi.profiles.hosttracker.store import Moment
from mockapi.sandbox.records import Record
lazy from mockapi.profiles.hosttracker import contacts, outages, schedule, status_pages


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
    if monitor["enabled"] and not _fits(call, body):
        monitor = timeline.follow(monitor | {"enabled": False, "timeline": ()}, monitor["created"])
    if not allow_duplicate:
        _check_unique(call, monitor)
    store.save(call, "monitor", monitor)
    if call.sandbox.records["statusPage"]:
        status_pages.add_to_pages(call, monitor)
    deliveries.announce(call, "monitor.created", monitor, lambda: configured(call, monitor))
    return monitor, _wire(call, monitor, body)


def _wire(call: Call, monitor: Record, body: Record) -> list[Record]:
    by_ref: dict[str, Record] = {}
    outcomes = []
    for place, entry in enumerate(body.get("contacts", ())):
        if entry["ref"] in by_ref:
            raise invalid(f"/contacts/{place}/ref", "Two contacts of this request have the same `ref`.", "duplicate")
        contact, is_new = contacts.create(call, entry, at=f"/contacts/{place}")
        by_ref[entry["ref"]] = contact
        outcome = {
            "ref": entry["ref"],
            "created": is_new,
            "confirmation": contact_rules.confirmation(contact) if is_new else None,
        }
        outcomes.append(store.pick(contact, ("id", "confirmed", "overlimited")) | outcome)
    subscriptions.wire_monitor(call, monitor, body, by_ref)
    return outcomes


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
    monitor = store.save(call, "monitor", timeline.follow(monitor, store.seconds(call)))
    plan.fit_monitors(call.sandbox, call.now)
    if before["down"] and not monitor["down"]:
        outages.announce_incident(call, "incident.closed", monitor)
    deliveries.announce(call, "monitor.updated", monitor, lambda: configured(call, monitor))
    return monitor


def remove(moment: Moment, monitor: Record) -> Record:
    receipt, removed = store.remove(moment, "monitor", monitor, "type", "name", "url")
    plan.fit_monitors(moment.sandbox, moment.now)
    schedule.touch(moment, removed["coverage"].values())
    return receipt | {
        "cascaded": subscriptions.cascaded(removed) | {"maintenanceSubscriptions": len(removed["coverage"])}
    }


def delete(moment: Moment, monitor: Record) -> Record:
    hooks = deliveries.listeners(moment, "monitor.deleted", monitor)  # while their scopes still name it
    receipt = remove(moment, monitor)
    for hook in hooks:
        deliveries.send(moment, hook, "monitor.deleted", receipt, monitor["id"])
    return receipt


def create_monitor(call: Call) -> Reply:
    if call.body.get("contacts"):
        require_key(call)
    with Transaction() as transaction:
        monitor, outcomes = create(call, call.body)
        row = configured(call, monitor) | ({"contacts": outcomes} if outcomes else {})
        if not call.params.get("dryRun"):
            return store.created(call, row)
        transaction.roll_back()
    return Reply.json(row)


HANDLERS: dict[str, Handler] = {
    "createMonitor": create_monitor,
    "updateMonitor": lambda call: configured(call, update(call, store.in_path(call, "monitor"), call.body)),
    "deleteMonitor": lambda call: delete(call, store.in_path(call, "monitor")),
}
