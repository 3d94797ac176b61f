"""What the API shows of a timeline: results, spans, and the figures for a stretch of time."""

from collections.abc import Collection, Iterator
from uuid import UUID

from msgspec import Struct

from mockapi.profiles.hosttracker import reference, schedule, store, timeline
from mockapi.profiles.hosttracker.store import Moment
from mockapi.profiles.hosttracker.timeline import Phase, Span
from mockapi.sandbox.records import Record

HTTP_ERROR = {"type": "http", "code": 503, "codename": "HttpError", "message": "503 Service Unavailable"}
TIMEOUT = {"type": "network", "code": 0, "codename": "ConnectTimeout", "message": "The connection timed out"}
BROWSED = ("http", "waterfall", "tran", "cntCheck")
"""The types whose failed checks have a snapshot."""
TIMINGS = [
    {"dns": 8 + it % 4, "connect": 20 + it, "tls": 30 + 2 * it, "ttfb": 60 + 9 * it, "transfer": 10 + it % 3}
    for it in (3, 0, 6, 1, 9, 4, 2, 7, 5, 8)
]
"""In milliseconds. Checks go round this list, so a mean over any number of them is exact and cheap."""
TIMINGS = [it | {"responseTime": sum(it.values())} for it in TIMINGS]


def result_id(monitor: Record, number: int) -> str:
    return f"r{number}_{UUID(monitor['id']).hex}"


def incident_id(monitor: Record, span: Span) -> str:
    return f"i{span.numbers[0]}_{UUID(monitor['id']).hex}"


def error(monitor: Record) -> Record:
    return HTTP_ERROR if monitor["type"] in (*BROWSED, "api") else TIMEOUT


def location(agent: Record) -> Record:
    return store.pick(agent, ("id", "country", "region", "city", "ip"))


def locations(phase: Phase) -> list[Record]:
    return [location(reference.AGENTS[it]) for it in phase.agents]


def recheck(monitor: Record, phase: Phase) -> Record:
    """Every location agrees."""
    if phase.state == "up":
        return {"okLocations": locations(phase), "failLocations": []}
    return {"okLocations": [], "failLocations": [{"error": error(monitor), "locations": locations(phase)}]}


def result(moment: Moment, monitor: Record, phase: Phase, number: int, expand: Collection[str] = ()) -> Record:
    at, failed = phase.at(number), phase.state == "down"
    row = {
        "id": result_id(monitor, number),
        "monitorId": monitor["id"],
        "at": at,
        "durationSec": 0,
        "state": phase.state,
        "checkNumber": number,
        "checkCount": 1,
        "location": location(phase.agent(number)),
        "underMaintenance": schedule.covers(moment, monitor["id"], at),
        "hasSnapshot": failed and monitor["type"] in BROWSED,
    }
    if failed:
        row["error"] = error(monitor)
    if row["hasSnapshot"]:
        row["snapshotUrl"] = f"/monitor/{monitor['id']}/result/{row['id']}/snapshot"
    if "metrics" in expand:
        row["metrics"] = {} if failed else TIMINGS[number % len(TIMINGS)]
    if "recheck" in expand and failed:
        row["recheck"] = recheck(monitor, phase)
    return row


def span_rows(moment: Moment, monitor: Record, start: int, end: int) -> Iterator[Record]:
    for span in timeline.spans(monitor, store.seconds(moment)) if start <= store.seconds(moment) else ():
        if span.state != "paused" and span.meets(start, end + 1):
            row: Record = {"from": span.start, "to": span.end, "up": span.state == "up"}
            row |= {"eventCount": len(span.numbers), "firstCheckNumber": span.numbers[0]}
            if span.state == "down":
                row |= {"incidentId": incident_id(monitor, span), "comment": comment(monitor, span)}
            yield row | {"lastCheckNumber": span.numbers[-1]}


def comment(monitor: Record, span: Span) -> str:
    return str(monitor["comments"].get(span.numbers[0], ""))


def last_transition(moment: Moment, monitor: Record) -> Record | None:
    if not (outages := timeline.outages(monitor, store.seconds(moment))):
        return None
    outage = outages[-1]
    later = (it for it in monitor["timeline"] if it.first > outage.opening.first and it.state == "up")
    phase = next(later, outage.opening)
    row = {"eventNumber": phase.first, "at": phase.start, "state": phase.state}
    covered = schedule.covers(moment, monitor["id"], phase.start)
    return row | {"durationSec": outage.end - outage.start, "underMaintenance": covered}


class Figures(Struct):
    """Each list is up, then down. The `excused` ones are the part of the others that maintenance took."""

    seconds: list[int]
    excused_seconds: list[int]
    checks: list[int]
    excused_checks: list[int]
    passed: list[range] = []
    """The numbers of the checks that passed."""
    outages: int = 0
    opened: int = 0
    restored: int = 0

    @property
    def answerable(self) -> int:
        return sum(self.seconds) - self.excused_seconds[1]

    @property
    def uptime(self) -> float | None:
        return round(100 * self.seconds[0] / self.answerable, 4) if self.answerable else None


def measure(moment: Moment, monitors: list[Record], start: int, end: int, *, closed: bool = True) -> Figures:
    """Unless it is `closed`, what happens at `end` itself is left for the next bucket."""
    now, stop, total = store.seconds(moment), end + closed, Figures([0, 0], [0, 0], [0, 0], [0, 0])
    for monitor in monitors if start <= now else ():
        since = max(start, monitor["timeline"][0].start)
        windows = schedule.covered(moment, monitor["id"], since, min(stop, now + 1), "stats")
        for stretch in timeline.stretches(monitor, now):
            low, high = max(start, stretch.phase.start), min(end, stretch.end)
            if low > high or stretch.phase.state == "paused":
                continue
            down, numbers = stretch.phase.state == "down", stretch.numbers(start, stop)
            total.seconds[down] += high - low
            total.checks[down] += len(numbers)
            total.passed += () if down else (numbers,)
            for opens, closes in windows:
                if opens <= high and closes > low:
                    total.excused_seconds[down] += min(high, closes) - max(low, opens)
                    total.excused_checks[down] += len(stretch.numbers(opens, closes))
        for outage in timeline.outages(monitor, now):
            total.outages += outage.meets(start, stop)
            total.opened += start <= outage.start < stop
            total.restored += bool(outage.following and outage.following.state == "up") and start <= outage.end < stop
    return total
