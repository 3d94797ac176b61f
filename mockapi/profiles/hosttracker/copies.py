"""Copying a monitor to other addresses: at once, or for a long list as a job."""

from functools import partial

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.core.transaction import Transaction
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import jobs, monitor_reads, monitors, plan, schedule, store, subscriptions
from mockapi.profiles.hosttracker.problems import check_size, require_key
from mockapi.resources.patches import merged_with
from mockapi.sandbox.records import Record

MAX_AT_ONCE = 10
COPIED = (
    *("type", "name", "interval", "cronSchedule", "tags", "locations", "recheck", "attached", "settings"),
    *("slaTarget", "openStat", "fullLog"),
)
LINKS = {"alert": "includeAlerts", "report": "includeReports", "coverage": "includeMaintenance"}


def _links(call: Call, resource: str, source: Record) -> list[Record]:
    return store.owned(call, resource, "monitorId", source["id"]) if call.body.get(LINKS[resource], True) else []


def _copy(source: Record, target: Record, call: Call) -> tuple[str, Record]:
    overrides = call.body.get("overrides", {})
    body = store.pick(source, COPIED) | overrides
    for name in ("settings", "locations", "attached"):
        if source[name] and overrides.get(name):
            body[name] = merged_with(source[name], overrides[name], False)
    body |= store.pick(call.body, ("name", "onOverlimit")) | target
    monitor, _ = monitors.create(call, body | {"name": body["name"] or None})
    for kind in subscriptions.EVENTS:
        for pair in _links(call, kind, source):
            subscriptions.set_events(call, kind, monitor, {"id": pair["contactId"]}, set(pair["events"]))
    for link in _links(call, "coverage", source):
        store.save(call, "coverage", link | {"id": f"{link['windowId']}_{monitor['id']}", "monitorId": monitor["id"]})
        schedule.touch(call, [link])
    return "created" if monitor["enabled"] == body.get("enabled", True) else "createdDisabled", monitor


def copy_monitor(call: Call) -> Reply:
    source = store.in_path(call, "monitor")
    targets = [it if isinstance(it, dict) else {"url": it} for it in call.body["urls"]]
    if len(targets) > MAX_AT_ONCE:
        require_key(call)
        check_size(targets, plan.feature(call.sandbox, "bulk_monitors"), "/urls")
    with Transaction() as transaction:
        made = [_copy(source, it, call) for it in targets]
        if len(targets) > MAX_AT_ONCE:
            transaction.roll_back()
            items = [jobs.Item(it["url"], partial(_copy, source, it)) for it in targets]
            return jobs.accepted(jobs.submit(call, "monitor.copy", items))
    summary = {status: sum(it == status for it, _ in made) for status in ("created", "createdDisabled")}
    for kind in subscriptions.EVENTS:
        summary[f"{kind}Subscriptions"] = len(made) * subscriptions.count_events(_links(call, kind, source))
    summary["maintenanceWindows"] = len(_links(call, "coverage", source))
    return Reply.json({"summary": summary, "data": [monitor_reads.configured(call, it) for _, it in made]}, 201)


HANDLERS: dict[str, Handler] = {"copyMonitor": copy_monitor}
