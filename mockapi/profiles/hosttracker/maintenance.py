"""Maintenance windows."""

from functools import partial

from mockapi.answers.behaviour import Handler
from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import deliveries, listing, monitor_reads, outages, payloads, schedule, store
from mockapi.profiles.hosttracker.plain import Resource
from mockapi.profiles.hosttracker.problems import invalid, problem
from mockapi.profiles.hosttracker.store import DAY, At, Moment
from mockapi.resources import filters
from mockapi.resources.filters import Condition
from mockapi.resources.forms import Form
from mockapi.sandbox.records import Record, SortKey, member
from mockapi.sandbox.sandbox import Sandbox

MAX_SECONDS = 365 * DAY
CATCH_UP_SECONDS = 31 * DAY
"""When the clock leaps, a recurring window's endings are told only this far back."""


def _rules(call: Call, window: Record, before: Record | None) -> Record:
    body, links = call.body, store.owned(call, "coverage", "windowId", window["id"])
    if "to" in body:
        window["durationSec"] = body["to"] - window["from"]
        if not 0 < window["durationSec"] <= MAX_SECONDS:
            span = {"from": window["from"], "to": body["to"], "maxSpan": MAX_SECONDS}
            raise problem("invalid_range", "`to` must come after `from`, by a year at most.", "/to", **span)
    if "timezone" in body:
        schedule.zone(body["timezone"])
    window = store.save(call, "maintenance", window | {"revision": window["revision"] + 1})
    if body.keys() & {"monitors", "monitorIds", "suppress"}:
        _cover(call, window["id"])
    if before and body.keys() - {"name"}:
        for link in store.owned(call, "coverage", "windowId", window["id"]):
            store.save(call, "coverage", link | {"since": store.seconds(call)})
        _retire(call, before, links, goes_on=schedule.state(window, store.seconds(call)) == "active")
    _await_end(call, window, store.seconds(call))
    return window


def _retire(call: Call, window: Record, links: list[Record], *, goes_on: bool) -> None:
    """A window is no longer as it was."""
    now = store.seconds(call)
    for link in links if window["from"] < now else ():
        past = {"id": f"{link['id']}_{window['revision']}", "window": window, "until": now}
        store.save(call, "pastCoverage", link | past)
    _ended(call, window, links, [] if goes_on else schedule.openings(window, now, now + 1)[-1:])


def _await_end(moment: Moment, window: Record, after: int) -> None:
    horizon = max(after, window["from"]) + 15 * DAY
    for opens in schedule.openings(window, after, horizon)[:1]:
        action = partial(_end, moment.sandbox, window["id"], window["revision"], opens)
        moment.sandbox.scheduler.at((opens + window["durationSec"]) * SECOND, action)


def _end(sandbox: Sandbox, window_id: str, revision: int, opened: int, due: int) -> None:
    window, moment = sandbox.records["maintenance"].get(window_id), At(sandbox, due)
    if window and window["revision"] == revision:
        _ended(moment, window, store.owned(moment, "coverage", "windowId", window_id), [opened])
        _await_end(moment, window, max(due // SECOND, sandbox.clock.now() // SECOND - CATCH_UP_SECONDS))


def _ended(moment: Moment, window: Record, links: list[Record], occurrences: list[int]) -> None:
    """The alerts that it held back go out then."""
    monitors = [store.find(moment, "monitor", it["monitorId"]) for it in links]
    for opened in occurrences:
        for hook in deliveries.listeners(moment, "maintenance.ended"):
            if ids := [it["id"] for it in monitors if deliveries.covers(hook, it)]:
                data = payloads.maintenance_ended(moment, window, opened, ids)
                deliveries.send(moment, hook, "maintenance.ended", data, window["id"])
    for monitor in monitors:
        outages.send_due_alerts(moment, monitor)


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
    if call.params.get("expand") and any(call.params["expand"]):
        for entry in row["monitors"]:
            entry["monitor"] = monitor_reads.embedded(call, store.find(call, "monitor", entry["monitorId"]))
    return row


def _covering(call: Call, monitor_ids: list[str]) -> Condition:
    return listing.by_id(window["id"] for it in monitor_ids for window in schedule.covering(call, it.lower()))


def _serve(call: Call, conditions: list[Condition], key: SortKey, descending: bool) -> Record:
    walk = filters.walker(call.sandbox.records["maintenance"], conditions, key, descending)
    return listing.envelope(call, walk, lambda window: _view(call, window))


def list_windows(call: Call) -> Record:
    known: dict[str, filters.Filter] = {
        "monitor": partial(_covering, call),
        "state": lambda states: Condition(lambda window: schedule.state(window, store.seconds(call)) in states),
        "updatedSince": listing.updated_since,
        **listing.between("from"),
    }
    return _serve(call, listing.conditions_of(known, call.params), *listing.order(call)) | listing.sync_cursor(call)


def list_for_monitor(call: Call) -> Record:
    monitor = store.find(call, "monitor", call.params["monitorId"])
    return _serve(call, [_covering(call, [monitor["id"]])], member("from"), descending=True)


def delete_window(call: Call) -> Record:
    window = WINDOW.find(call)
    receipt, removed = store.remove(call, "maintenance", window, "name")
    _retire(call, window, list(removed["coverage"].values()), goes_on=False)
    was_active = schedule.state(window, store.seconds(call)) == "active"
    return receipt | {"wasActive": was_active, "cascaded": {"monitorSubscriptions": len(removed["coverage"])}}


WINDOW = Resource(
    "maintenance",
    Form(
        writable=("name", "from", "durationSec", "timezone", "enabled", "recurrence"),
        defaults={"timezone": "UTC", "enabled": True, "recurrence": None, "revision": 0},
        updated=("updated",),
    ),
    shown=(),
    rules=_rules,
    derived=_view,
)
HANDLERS: dict[str, Handler] = WINDOW.handlers("Maintenance") | {
    "listMaintenance": list_windows,
    "listMonitorMaintenance": list_for_monitor,
    "deleteMaintenance": delete_window,
}
