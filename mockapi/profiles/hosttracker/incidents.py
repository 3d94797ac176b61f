"""Incidents: the spans in which a monitor was down."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import history, listing, monitor_reads, results, schedule, store, timeline
from mockapi.profiles.hosttracker.problems import not_found
from mockapi.profiles.hosttracker.store import Moment
from mockapi.profiles.hosttracker.timeline import Phase, Span
from mockapi.sandbox.records import Record

MAJOR_SECONDS, CRITICAL_SECONDS = 300, 3600


def row(moment: Moment, monitor: Record, outage: Span) -> Record:
    end = outage.end if outage.following else outage.last_checked
    lasted = end - outage.start
    return {
        "id": history.incident_id(monitor, outage),
        "monitorId": monitor["id"],
        "start": outage.start,
        "end": end,
        "durationSec": lasted,
        "state": "resolved" if outage.following else "open",
        "severity": "minor" if lasted < MAJOR_SECONDS else "major" if lasted < CRITICAL_SECONDS else "critical",
        "cause": history.error(monitor),
        "underMaintenance": schedule.covers(moment, monitor["id"], outage.start),
        "comment": history.comment(monitor, outage),
        "checkCount": len(outage.numbers),
    }


def _view(call: Call, monitor: Record, outage: Span) -> Record:
    expand = call.params.get("expand", ())
    view = row(call, monitor, outage) | monitor_reads.expanded(call, monitor, expand)
    if "recheck" in expand:
        view["recheck"] = {
            "detectedBy": history.location(outage.opening.agent(outage.opening.first)),
            "confirmations": history.recheck(monitor, outage.opening)["failLocations"],
            "unconfirmed": [],
        }
    return view


def _transition(call: Call, monitor: Record, phase: Phase, kind: str) -> Record:
    result = history.result(call, monitor, phase, phase.first)
    own = {"resultId": result["id"], "kind": kind, "recheck": history.recheck(monitor, phase)}
    return own | store.pick(result, ("at", "checkNumber", "location", "error", "underMaintenance"))


def _whole(call: Call, monitor: Record, outage: Span) -> Record:
    transitions = [_transition(call, monitor, outage.opening, "enter")]
    if outage.following and outage.following.state == "up":
        transitions.append(_transition(call, monitor, outage.following, "exit"))
    return listing.masked(call, _view(call, monitor, outage) | {"timeline": transitions})


def list_incidents(call: Call) -> Record:
    params, now, (start, end) = call.params, store.seconds(call), listing.window(call)
    wanted = store.pick(params, ("state", "severity"))

    def of(monitor: Record, after: Any) -> Iterator[tuple[Any, tuple[Record, Span]]]:
        for outage in reversed(timeline.outages(monitor, now) if start <= now else []):
            position = outage.start, monitor["id"], outage.numbers[0]
            is_due = outage.meets(start, end + 1) and not (after and position >= after)
            if is_due and all(row(call, monitor, outage)[name] in values for name, values in wanted.items()):
                yield position, (monitor, outage)

    monitors = monitor_reads.chosen(call)
    page = listing.envelope(call, lambda after: listing.feed(call, monitors, of, after), lambda it: _view(call, *it))
    if "count" in params.get("expand", ()):
        everyone = monitors if "monitorId" in params else call.sandbox.records["monitor"]
        total = sum(len(timeline.outages(it, now)) for it in everyone)
        page["count"] = {"total": total, "matched": sum(1 for it in monitors for _ in of(it, None))}
    return page


def _named(call: Call) -> tuple[Record, Span]:
    named = call.params["id"]
    try:
        monitor = call.sandbox.records["monitor"].get(str(UUID(named[-32:])))
    except ValueError:
        monitor = None
    for outage in timeline.outages(monitor, store.seconds(call)) if monitor else ():
        if monitor and history.incident_id(monitor, outage) == named:
            return monitor, outage
    raise not_found("incident", named)


def list_checks(call: Call) -> Record:
    (monitor, outage), now = _named(call), store.seconds(call)
    selection = results.Selection(now, outage.start, outage.end, numbers=outage.numbers)
    return results.serve(call, [monitor], selection, ["monitor", "recheck", *call.params.get("expand", ())])


def set_comment(call: Call) -> Record:
    monitor, outage = _named(call)
    comments = monitor["comments"] | {outage.numbers[0]: call.body["comment"]}
    return _whole(call, store.save(call, "monitor", monitor | {"comments": comments}), outage)


HANDLERS: dict[str, Handler] = {
    "listIncident": list_incidents,
    "listMonitorIncident": list_incidents,
    "getIncident": lambda call: _whole(call, *_named(call)),
    "listIncidentCheck": list_checks,
    "commentIncident": set_comment,
}
