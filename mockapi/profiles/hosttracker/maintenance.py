"""Maintenance windows."""

from functools import partial

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, monitor_reads, schedule, store
from mockapi.profiles.hosttracker.problems import invalid, problem
from mockapi.profiles.hosttracker.subscriptions import monitor_ref
from mockapi.resources import filters
from mockapi.resources.filters import Condition
from mockapi.sandbox.records import Record, SortKey, member

DEFAULTS: Record = {"timezone": "UTC", "enabled": True, "recurrence": None}
MAX_SECONDS = 365 * schedule.DAY_SECONDS


def _write(call: Call, before: Record) -> Record:
    body = call.body
    window = before | store.pick(body, (*DEFAULTS, "name", "from", "durationSec")) | {"updated": store.seconds(call)}
    if "to" in body:
        window["durationSec"] = body["to"] - window["from"]
        if not 0 < window["durationSec"] <= MAX_SECONDS:
            span = {"from": window["from"], "to": body["to"], "maxSpan": MAX_SECONDS}
            raise problem("invalid_range", "`to` must come after `from`, by a year at most.", "/to", **span)
    if "timezone" in body:
        schedule.zone(body["timezone"])
    if body.keys() & {"monitors", "monitorIds", "suppress"}:
        _cover(call, before["id"])
    return schedule.view(call, store.save(call, "maintenance", window))


def _cover(call: Call, window_id: str) -> None:
    """Coverage is replaced. Without a `suppress`, a monitor keeps its own and a new one gets what the others share."""
    body, pointer = call.body, "/monitors" if "monitors" in call.body else "/monitorIds"
    links = store.remove_owned(call, "coverage", "windowId", window_id)
    before = {it["monitorId"]: it["suppress"] for it in links}
    shared = schedule.shared_suppression(links) if links else {"alerts": True}
    for entry in body.get("monitors") or [{"monitorId": it} for it in body.get("monitorIds", before)]:
        monitor_id = store.find(call, "monitor", entry["monitorId"], pointer)["id"]
        suppress = entry.get("suppress") or body.get("suppress") or before.get(monitor_id) or shared
        if not suppress:
            raise invalid("/suppress", "The window's monitors differ, so a new one needs `suppress`.", "required")
        link = {"id": f"{window_id}_{monitor_id}", "windowId": window_id, "monitorId": monitor_id}
        store.save(call, "coverage", link | {"suppress": {"alerts": False, "stats": False} | suppress})


def _view(call: Call, window: Record) -> Record:
    row = schedule.view(call, window)
    if expand := [it.removeprefix("monitor.") for it in call.params.get("expand", ()) if it]:
        for entry in row["monitors"]:
            monitor = store.find(call, "monitor", entry["monitorId"])
            entry["monitor"] = monitor_ref(call, monitor["id"]) | monitor_reads.blocks(call, monitor, expand)
    return row


def _covering(call: Call, monitor_ids: list[str]) -> Condition:
    return filters.by_id(window["id"] for it in monitor_ids for window in schedule.covering(call, it.lower()))


def _serve(call: Call, conditions: list[Condition], key: SortKey, descending: bool) -> Record:
    walk = filters.walker(call.sandbox.records["maintenance"], conditions, key, descending)
    return listing.envelope(call, walk, lambda window: _view(call, window))


def list_windows(call: Call) -> Record:
    known: dict[str, filters.Filter] = {
        "monitor": partial(_covering, call),
        "state": lambda states: Condition(lambda window: schedule.state(window, store.seconds(call)) in states),
        "updatedSince": filters.updated_since,
        **filters.between("from"),
    }
    order = listing.order(call, {"from": member("from")})
    return _serve(call, listing.conditions_of(known, call.params), *order) | listing.sync_cursor(call)


def list_for_monitor(call: Call) -> Record:
    monitor = store.find(call, "monitor", call.params["monitorId"])
    return _serve(call, [_covering(call, [monitor["id"]])], member("from"), descending=True)


def create_window(call: Call) -> Reply:
    blank = {"id": store.new_id(call.sandbox), **DEFAULTS, "created": store.seconds(call)}
    return store.created("/maintenance", _write(call, blank))


def delete_window(call: Call) -> Record:
    window = _named(call)
    return store.remove(call, "maintenance", window, "name") | {
        "wasActive": schedule.state(window, store.seconds(call)) == "active",
        "cascaded": {"monitorSubscriptions": len(store.remove_owned(call, "coverage", "windowId", window["id"]))},
    }


def _named(call: Call) -> Record:
    return store.find(call, "maintenance", call.params["id"])


HANDLERS: dict[str, Handler] = {
    "listMaintenance": list_windows,
    "listMonitorMaintenance": list_for_monitor,
    "createMaintenance": create_window,
    "getMaintenance": lambda call: listing.masked(call, _view(call, _named(call))),
    "updateMaintenance": lambda call: _write(call, _named(call)),
    "deleteMaintenance": delete_window,
}
