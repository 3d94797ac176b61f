"""Uptime reports: tables of the same figures that the API gives, made by a job and kept for a week."""

from collections.abc import Iterator
from datetime import datetime, tzinfo
from functools import partial
from typing import Any

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import (
    account,
    history,
    incidents,
    jobs,
    listing,
    monitor_reads,
    schedule,
    store,
    timeline,
)
from mockapi.profiles.hosttracker.problems import check_size
from mockapi.profiles.hosttracker.rendering import FORMATS
from mockapi.profiles.hosttracker.results import Selection
from mockapi.sandbox.records import Record

USUAL_SECONDS = 30 * store.DAY
MAX_LOG_ROWS = 20_000
COLUMNS = {
    "state": ("url", "state", "since"),
    "stats": ("uptimePercent", "upSec", "downSec", "maintenanceDownSec", "checks", "incidents"),
    "outages": ("start", "end", "durationSec"),
    "incidents": ("incidentId", "start", "end", "durationSec", "state", "severity", "cause", "comment"),
    "log": ("checkNumber", "at", "state", "location"),
}
INSTANTS = ("since", "start", "end", "at")
SHOWN = ("id", "type", "format", "range", "monitorIds", "sections", "sizeBytes", "expiresAt", "state", "contentUrl")


def generate(call: Call) -> Reply:
    body, now = call.body, store.seconds(call)
    monitors = store.find_all(call, "monitor", body["monitorIds"], "/monitorIds")
    start, end = listing.window(call, USUAL_SECONDS, given=body)
    zone = schedule.zone(body.get("timezone", account.settings(call.sandbox)["timezone"]))
    sections = list(dict.fromkeys(body.get("sections") or ["stats"]))
    if "log" in sections:
        check_size(range(Selection(now, start, end).count(monitors)), MAX_LOG_ROWS, "/sections")
    report = {"type": "uptime", "format": body.get("format", "pdf"), "range": {"from": start, "to": end}}
    report |= {"monitorIds": [it["id"] for it in monitors], "sections": sections}
    item = jobs.Item(None, partial(_make, report, zone))
    return jobs.accepted(jobs.submit(call, "report.generate", [item], scope="monitor:read"))


def _make(report: Record, zone: tzinfo, call: Call) -> tuple[str, Record]:
    own, monitors = store.new_id(call.sandbox), store.find_all(call, "monitor", report["monitorIds"], "/monitorIds")

    def written(column: str, value: Any) -> Any:
        return datetime.fromtimestamp(value, zone).isoformat() if column in INSTANTS else value

    tables = {
        section: (
            ("monitorId", "monitor", *COLUMNS[section]),
            [
                (it["id"], it["name"] or it["url"], *map(written, COLUMNS[section], row, strict=True))
                for it in monitors
                for row in _rows(call, section, it, *report["range"].values())
            ],
        )
        for section in report["sections"]
    }
    content = FORMATS[report["format"]][1](tables)
    made = {"id": own, "state": "ready", "contentUrl": f"/monitor/report/{own}/content", "sizeBytes": len(content)}
    made |= {"content": content, "expiresAt": store.seconds(call) + jobs.KEPT_SECONDS}
    store.expire(call, "reportFile", made)
    return "created", store.pick(store.save(call, "reportFile", report | made), SHOWN)


def _rows(call: Call, section: str, monitor: Record, start: int, end: int) -> Iterator[tuple[Any, ...]]:
    now = store.seconds(call)
    if section == "state":
        yield monitor["url"], monitor_reads.state(call, monitor), monitor_reads.since(call, monitor)
    elif section == "stats":
        it = history.measure(call, [monitor], start, end)
        yield it.uptime, *it.seconds, it.excused_seconds[1], sum(it.checks), it.outages
    elif section == "log":
        for (at, _, number), (_, phase, _) in Selection(now, start, end).checks(monitor, None):
            yield number, at, phase.state, phase.agent(number)["name"]
    else:
        for outage in (it for it in timeline.outages(monitor, now) if start <= now and it.meets(start, end + 1)):
            row = incidents.row(call, monitor, outage)
            row |= {"incidentId": row["id"], "cause": row["cause"]["message"]}
            yield tuple(row[it] for it in COLUMNS[section])


def download(call: Call) -> Reply:
    report = store.in_path(call, "reportFile")
    name = {"Content-Disposition": f'attachment; filename="uptime-{report["id"]}.{report["format"]}"'}
    return Reply(report["content"], 200, FORMATS[report["format"]][0], name)


HANDLERS: dict[str, Handler] = {
    "generateReport": generate,
    "getReport": lambda call: listing.masked(call, store.pick(store.in_path(call, "reportFile"), SHOWN)),
    "getReportContent": download,
}
