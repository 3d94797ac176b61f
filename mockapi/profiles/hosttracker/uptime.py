"""The uptime summary: seconds, checks and timings, for each monitor or for all together, in buckets of time."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate, islice, pairwise, takewhile
from math import floor

from mockapi.answers.behaviour import Handler
from mockapi.core.time import SECOND, to_datetime
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import history, listing, monitor_reads
from mockapi.profiles.hosttracker.history import TIMINGS, Figures
from mockapi.profiles.hosttracker.problems import check_size, problem
from mockapi.profiles.hosttracker.store import DAY
from mockapi.sandbox.records import Record

LENGTHS = {"hour": 3600, "day": DAY, "week": 7 * DAY, "month": 28 * DAY}
FIRST_MONDAY = 4 * DAY
USUAL_SECONDS = ROLL_UP_SECONDS = 30 * DAY
MAX_BUCKETS = 1000
MAX_MONITORS = 2000
MAX_CELLS = 100_000


def _edges(bucket: str, start: int) -> Iterator[int]:
    """Where each bucket after the first begins, by the UTC calendar."""
    while True:
        if bucket == "month":
            first = to_datetime(start * SECOND).replace(day=1, hour=0, minute=0, second=0)
            start = int((first + timedelta(days=32)).replace(day=1).timestamp())
        else:
            start += LENGTHS[bucket] - (start - FIRST_MONDAY) % LENGTHS[bucket]
        yield start


def _buckets(bucket: str, start: int, end: int) -> list[tuple[int, int]]:
    edges = () if bucket == "none" else takewhile(lambda it: it < end, _edges(bucket, start))
    if len(inner := list(islice(edges, MAX_BUCKETS))) == MAX_BUCKETS:
        entry = {"parameter": "bucket", "maxSpan": (MAX_BUCKETS - 1) * LENGTHS[bucket], "reason": "too_many_buckets"}
        if wider := next((it for it, length in LENGTHS.items() if end - start < (MAX_BUCKETS - 1) * length), None):
            entry["suggestedBucket"] = wider
        raise problem("invalid_range", f"The window holds more than {MAX_BUCKETS} buckets.", "/bucket", **entry)
    return list(pairwise([start, *inner, end]))


def _point(name: str, figures: Figures, middle: int) -> Record:
    turns = len(TIMINGS)
    counts = sorted(
        (timing[name], sum(len(it[(place - it.start) % turns :: turns]) for it in figures.passed))
        for place, timing in enumerate(TIMINGS)
    )
    if not (samples := figures.checks[0]):
        return {"t": middle, "value": None, "p95": None, "samples": 0}
    below = accumulate(count for _, count in counts)
    p95 = next(value for (value, _), seen in zip(counts, below, strict=True) if seen >= 0.95 * samples)
    mean = sum(value * count for value, count in counts) / samples
    return {"t": middle, "value": round(mean, 2), "p95": p95, "samples": samples}


def _row(call: Call, monitors: list[Record], start: int, end: int, closed: bool) -> Record:
    params, figures = call.params, history.measure(call, monitors, start, end, closed=closed)
    (up, down), (excused_up, excused_down) = figures.checks, figures.excused_checks
    row: Record = {
        "from": start,
        "to": end,
        "upSec": figures.seconds[0],
        "downSec": figures.seconds[1],
        "totalSec": sum(figures.seconds),
        "maintenance": {"upSec": figures.excused_seconds[0], "downSec": figures.excused_seconds[1]},
        "downSpans": figures.outages,
        "checks": {"total": up + down, "up": up - excused_up, "down": down - excused_down}
        | {"maintenanceUp": excused_up, "maintenanceDown": excused_down},
        "uptimePercent": figures.uptime,
    }
    if "incidentCounts" in params.get("expand", ()):
        row["incidents"] = {"opened": figures.opened, "restored": figures.restored}
    if "metrics" in params:
        row["metrics"] = {it: _point(it, figures, (start + end) // 2) for it in params["metrics"]}
    if params["groupBy"] == "account":
        scope = "selection" if params.get("monitor") else "account"
        row |= {"monitors": len(monitors), "scope": scope, "sampled": False}
        return row | _against(params.get("sla"), figures)
    row = {"monitorId": monitors[0]["id"]} | row | _against(params.get("sla", monitors[0]["slaTarget"]), figures)
    return row | monitor_reads.expanded(call, monitors[0], params.get("expand", ()))


def _against(target: float | None, figures: Figures) -> Record:
    if target is None or figures.uptime is None:
        return {} if target is None else {"slaTarget": target}
    left = floor(round(figures.seconds[0] - figures.answerable * target / 100, 6))
    return {"slaTarget": target, "slaMet": left >= 0, "errorBudgetSecRemaining": left}


def _groups(call: Call) -> list[list[Record]]:
    """The monitors behind each series of rows."""
    params = call.params
    if params["groupBy"] == "monitor":
        if not params.get("monitor"):
            detail = "Name the monitors, or send groupBy=account."
            raise problem("filter_required", detail, "/monitor", parameter="monitor", reason="required")
        return [[it] for it in monitor_reads.chosen(call)]
    if any(it.startswith("monitor") for it in params.get("expand", ())):
        raise problem("unknown_expand", "A row for the account has no monitor to embed.", "/expand", parameter="expand")
    monitors = monitor_reads.chosen(call) if "monitor" in params else list(call.sandbox.records["monitor"])
    check_size(monitors, MAX_MONITORS, "/monitor")
    return [monitors]


def summarise(call: Call) -> Record:
    groups, most = _groups(call), ROLL_UP_SECONDS if call.params["groupBy"] == "account" else None
    buckets = _buckets(call.params["bucket"], *listing.window(call, USUAL_SECONDS, most=most))
    if most and (cells := len(groups[0]) * len(buckets)) > MAX_CELLS:
        entry = {"limit": MAX_CELLS, "actual": cells, "monitors": len(groups[0]), "buckets": len(buckets)}
        raise problem("too_many_items", "Ask for wider buckets, or for fewer monitors.", "/bucket", **entry)

    def walk(after: tuple[int, int] | None) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
        """A bucket is named by its end, which stays while a window that is left open slides with the clock."""
        series, passed = after or (0, -1)
        for number in range(series, len(groups)):
            places = (it for it, (_, end) in enumerate(buckets) if number > series or end > passed)
            yield from (((number, buckets[it][1] if it + 1 < len(buckets) else 2**62), (number, it)) for it in places)

    def view(cell: tuple[int, int]) -> Record:
        series, bucket = cell
        return _row(call, groups[series], *buckets[bucket], closed=bucket + 1 == len(buckets))

    page = listing.envelope(call, walk, view)
    if "count" in call.params.get("expand", ()):
        page["count"] = dict.fromkeys(("total", "matched"), len(groups) * len(buckets))
    return page


HANDLERS: dict[str, Handler] = {"getResultSummary": summarise}
