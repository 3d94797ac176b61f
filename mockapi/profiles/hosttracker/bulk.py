"""Bulk writes of monitors and contacts. Each item is a single write, made when its job runs."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import contacts, jobs, listing, monitor_reads, monitors, plan, store, timeline
from mockapi.profiles.hosttracker.jobs import Item
from mockapi.profiles.hosttracker.problems import check_size, invalid, problem
from mockapi.resources import filters
from mockapi.sandbox.records import Record

LIST_NAMES = {"monitorIds": "id", "contactIds": "id", "types": "type", "tags": "tag", "states": "state"}
"""A filter spells in the plural what a list's parameters spell in the singular."""
MAX_SELECTION = {"monitor": "bulk_monitor_selection", "contact": "bulk_contacts"}
DELETE = {"monitor": monitors.delete, "contact": contacts.delete}
SAMPLE_SIZE = 10
RESET = "monitor.resetStats"

Outcome = tuple[str, Record]


def check_batch(call: Call) -> None:
    check_size(call.body["items"], plan.max_bulk_monitors(call.sandbox), "/items")


def create_monitors(call: Call) -> Reply:
    check_batch(call)
    usual = call.body.get("defaults", {}).get("url")
    items = [Item(it.get("url", usual), partial(create_monitor, it)) for it in call.body["items"]]
    return jobs.accepted(jobs.submit(call, "monitor.bulkCreate", items))


def _over(defaults: Record, item: Record) -> Record:
    """An item's members replace the defaults', but `settings` and `locations` are merged one level further."""
    nested = (it for it in ("settings", "locations") if defaults.get(it) and item.get(it) is not None)
    return defaults | item | {name: defaults[name] | item[name] for name in nested}


def create_monitor(item: Record, call: Call) -> Outcome:
    body = _over(store.pick(call.body, ["onOverlimit"]) | call.body.get("defaults", {}), item)
    on_duplicate = call.body.get("onDuplicate", "fail")
    if "type" not in body:
        raise invalid("/type", "Neither the item nor `defaults` has a `type`.", "required")
    if on_duplicate == "skip" and (same := monitors.duplicate_of(call, body)):
        return "skipped", same
    monitor, _ = monitors.create(call, body, allow_duplicate=on_duplicate == "createAnyway")
    return "created" if monitor["enabled"] == body.get("enabled", True) else "createdDisabled", monitor


def update_monitors(call: Call) -> Reply:
    body = call.body
    if "ids" in body:
        ids = list(dict.fromkeys(it.lower() for it in body["ids"]))
    else:
        ids = [it["id"] for it in _select(call, "monitor")]
    check_size(ids, plan.feature(call.sandbox, MAX_SELECTION["monitor"]), "/ids" if "ids" in body else "/filter")
    first, *others = (
        jobs.submit(call, kind, [Item(it, partial(write, it)) for it in ids])
        for name, kind, write in (("patch", "monitor.bulkUpdate", _update_monitor), ("operation", RESET, _reset))
        if name in body
    )
    return jobs.accepted(first | {"alsoJobId": others[0]["jobId"]} if others else first)


def reset_stats(call: Call) -> Reply:
    monitor_id = store.in_path(call, "monitor")["id"]
    return jobs.accepted(jobs.submit(call, RESET, [Item(monitor_id, partial(_reset, monitor_id))]))


def _reset(monitor_id: str, call: Call) -> Outcome:
    monitor = timeline.restart(store.find(call, "monitor", monitor_id), store.seconds(call))
    return "updated", store.save(call, "monitor", monitor)


def _update_monitor(monitor_id: str, call: Call) -> Outcome:
    patch = store.pick(call.body, ["onOverlimit"]) | call.body["patch"]
    return "updated", monitors.update(call, store.find(call, "monitor", monitor_id), patch)


def write_contacts(call: Call) -> Reply:
    items = [
        Item(it if leg == "delete" else it.get("id", it.get("address")), partial(write, it))
        for leg, write in CONTACT_WRITES.items()
        for it in call.body.get(leg, ())
    ]
    check_size(items, plan.feature(call.sandbox, "bulk_contacts"), "/create")
    return jobs.accepted(jobs.submit(call, "contact.bulkWrite", items))


def _create_contact(body: Record, call: Call) -> Outcome:
    contact, is_new = contacts.create(call, body, call.body.get("onOverlimit", "disable"))
    return "skipped" if not is_new else "createdDisabled" if contact["overlimited"] else "created", contact


def _update_contact(body: Record, call: Call) -> Outcome:
    return "updated", contacts.update(call, store.find(call, "contact", body["id"]), body)


def _select(call: Call, resource: str) -> list[Record]:
    sent = call.body.get("filter") or {"monitorIds": call.body["ids"]}
    params = {LIST_NAMES.get(name, name): value for name, value in sent.items() if value != [] or name.endswith("Ids")}
    if resource == "monitor":
        conditions = monitor_reads.conditions_of(call, params)
    else:
        conditions = listing.conditions_of(contacts.FILTERS, params)
    return [it for _, it in filters.walker(call.sandbox.records[resource], conditions)(None)]


def preview(resource: str, call: Call) -> Record:
    selected, most = _select(call, resource), plan.feature(call.sandbox, MAX_SELECTION[resource])
    names = ("id", "type", "name", "url", "address")
    sample = [{name: it[name] for name in names if it.get(name) is not None} for it in selected[:SAMPLE_SIZE]]
    return {"matched": len(selected), "truncated": len(selected) > most, "max": most, "sample": sample}


def delete_many(resource: str, call: Call) -> Reply:
    selected, expected = _select(call, resource), call.body["expectedCount"]
    check_size(selected, plan.feature(call.sandbox, MAX_SELECTION[resource]), "/filter")
    if len(selected) != expected:
        detail = f"The filter selects {len(selected)}, and `expectedCount` is {expected}."
        raise problem("selection_mismatch", detail, "/expectedCount", expected=expected, actual=len(selected))
    items = [Item(it["id"], partial(_delete, resource, it["id"])) for it in selected]
    return jobs.accepted(jobs.submit(call, f"{resource}.bulkDelete", items))


def _delete(resource: str, record_id: str, call: Call) -> Outcome:
    return "deleted", DELETE[resource](call, store.find(call, resource, record_id))


CONTACT_WRITES: dict[str, Callable[[Any, Call], Outcome]] = {
    "create": _create_contact,
    "update": _update_contact,
    "delete": partial(_delete, "contact"),
}
HANDLERS: dict[str, Handler] = {
    "resetMonitorStats": reset_stats,
    "bulkUpdateValidateMonitor": partial(preview, "monitor"),
    "bulkCreateMonitor": create_monitors,
    "bulkUpdateMonitor": update_monitors,
    "bulkDeleteMonitor": partial(delete_many, "monitor"),
    "bulkDeleteValidateMonitor": partial(preview, "monitor"),
    "bulkWriteContact": write_contacts,
    "bulkDeleteContact": partial(delete_many, "contact"),
    "bulkDeleteValidateContact": partial(preview, "contact"),
}
