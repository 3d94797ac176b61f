"""Reading monitors. The mock runs no checks, so a monitor that runs is up, and has no results."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, schedule, store
from mockapi.profiles.hosttracker.plan import activity
from mockapi.profiles.hosttracker.problems import check_range, invalid, problem
from mockapi.profiles.hosttracker.subscriptions import contact_ref
from mockapi.resources import filters
from mockapi.resources.filters import Condition
from mockapi.sandbox.records import Record, SortKey, created, member

LEAN = (
    *("id", "type", "name", "url", "since", "enabled", "tags", "created", "updated"),
    *("openStat", "fullLog", "interval", "cronSchedule"),
)
CONFIGURATION = ("interval", "slaTarget", "locations", "recheck", "settings", "attached")
STATES = ("down", "maintenance", "paused", "up")
NO_ATTACHED_RESULTS = {"dnsbl": {}, "sslExp": {"revoked": False}, "domainExp": {"sharedDomain": False}, "webRisk": {}}
MAX_SPAN_SECONDS = 366 * schedule.DAY_SECONDS
SORT_KEYS: dict[str, SortKey] = {
    "interval": member("interval"),
    "lastChange": member("since"),
    "tags": lambda monitor: ",".join(sorted(monitor["tags"])),
    "state": created,
}
FILTERS: dict[str, filters.Filter] = {
    "id": filters.by_id,
    "type": filters.one_of("type"),
    "tag": filters.overlaps("tags"),
    "preset": partial(filters.among, lambda monitor: monitor["settings"].get("preset", "")),
    "enabled": filters.equal("enabled"),
    "openStat": filters.equal("openStat"),
    "q": filters.contains("name", "url"),
    "url": filters.same_text("url"),
    "updatedSince": filters.updated_since,
}


def state(call: Call, monitor: Record) -> str:
    if not monitor["enabled"] or monitor["overlimited"]:
        return "paused"
    windows = schedule.covering(call, monitor["id"]) if call.sandbox.records["coverage"] else ()
    return "maintenance" if any(schedule.state(it, store.seconds(call)) == "active" for it in windows) else "up"


def view(call: Call, monitor: Record, expand: Collection[str] = ("settings",)) -> Record:
    row = {name: monitor[name] for name in LEAN}
    row["state"] = state(call, monitor)
    return row | blocks(call, monitor, expand) if expand else row


def blocks(call: Call, monitor: Record, expand: Collection[str]) -> Record:
    row = store.pick(monitor, CONFIGURATION) if "settings" in expand else {}
    for block in expand:
        match block.partition(".")[0]:
            case "lastIncident" | "lastResult" | "uptime" as name:
                row[name] = None
            case "attached":
                row |= {"attached": monitor["attached"], "attachedResults": NO_ATTACHED_RESULTS}
            case "subscription":
                row["subscription"] = [
                    {"alertType": event, "contact": contact_ref(call, pair["contactId"]), "created": pair["created"]}
                    for pair in store.owned(call, "alert", "monitorId", monitor["id"])
                    for event in pair["events"]
                ]
            case "maintenance":
                row["maintenance"] = [schedule.view(call, it) for it in schedule.covering(call, monitor["id"])]
            case "spans":
                row |= _spans(call, monitor)
    return row


def _spans(call: Call, monitor: Record) -> Record:
    end = call.params.get("to", store.seconds(call))
    start = call.params.get("from", end - schedule.DAY_SECONDS)
    if end - start > MAX_SPAN_SECONDS:
        raise problem("invalid_range", "Spans are served for a year at most.", "/from", maxSpan=MAX_SPAN_SECONDS)
    pause = {"from": max(start, monitor["since"]), "to": min(end, store.seconds(call))}
    return {
        "spans": [],
        "disabledSpans": [pause] if state(call, monitor) == "paused" and pause["from"] < pause["to"] else [],
        "maintenanceSpans": [
            {"from": opens, "to": closes, "maintenanceId": window["id"]}
            for window in schedule.covering(call, monitor["id"])
            for opens, closes in schedule.occurrences(window, start, end)
        ],
    }


def conditions_of(call: Call, params: Mapping[str, Any], prefix: str = "") -> list[Condition]:
    known = FILTERS | {"state": partial(_in_states, call)}
    if params.get("like"):
        if "url" not in params:
            raise invalid(f"/{prefix}like", f"`{prefix}like` changes how `{prefix}url` matches, and needs it.")
        known["url"] = lambda parts: Condition(lambda it: any(part.lower() in it["url"].lower() for part in parts))
    return listing.conditions_of(known, params)


def _in_states(call: Call, states: list[str]) -> Condition:
    def slots(_: object) -> Iterator[filters.Slot]:
        if "paused" in states:
            yield from ((activity, "off"), (activity, "suspended"))
        if "up" in states:
            yield activity, "running"
        elif "maintenance" in states:
            yield from ((member("id"), it["monitorId"]) for it in call.sandbox.records["coverage"])

    return Condition(lambda monitor: state(call, monitor) in states, slots)


def list_monitors(call: Call) -> Record:
    params, monitors = call.params, call.sandbox.records["monitor"]
    conditions, expand = conditions_of(call, params), params.get("expand", ())
    either = [conditions, [filters.by_id(params["includeId"])]] if "includeId" in params else [conditions]
    key, descending = listing.order(call, SORT_KEYS)
    groups = _state_groups(params, descending)

    def walk(after: Any, *more: Condition) -> Iterable[filters.Row]:
        walks = [filters.walker(monitors, [*it, *more], key, descending)(after) for it in either]
        return filters.union(walks, descending)

    def in_groups(after: Any) -> Iterator[filters.Row]:
        first, position = after or (0, None)
        for number, states in enumerate(groups[first:], first):
            rows = walk(position if number == first else None, _in_states(call, states))
            yield from (((number, place), it) for place, it in rows)

    page = listing.envelope(call, in_groups if groups else walk, lambda monitor: view(call, monitor, expand))
    if "summary" in expand:
        page["summary"] = _summary(call, list(monitors))
    return page | listing.sync_cursor(call) | listing.count(call, monitors, walk, bool(conditions))


def _state_groups(params: Mapping[str, Any], descending: bool) -> list[list[str]]:
    """A state depends on the clock, so no index holds it. To order by it, the list is walked once for each group."""
    if params["sort"].startswith("state"):
        groups = [[it] for it in sorted(STATES, reverse=descending)]
        return sorted(groups, key=lambda group: bool(params.get("pausedLast")) and group == ["paused"])
    return [["down", "maintenance", "up"], ["paused"]] if params.get("pausedLast") else []


def _summary(call: Call, monitors: list[Record]) -> Record:
    def tally(keys: Iterable[str]) -> list[Record]:
        return [{"key": key, "count": count} for key, count in Counter(keys).most_common()]

    by_tag = tally(tag for it in monitors for tag in it["tags"])
    hosts = (it["url"].split("://")[-1].split("/")[0].rpartition("@")[2].lower() for it in monitors)
    return {
        "counts": dict.fromkeys(STATES, 0) | Counter(state(call, it) for it in monitors),
        "downtimeSec": 0,
        "byType": tally(it["type"] for it in monitors),
        "byTag": by_tag,
        "tags": sorted(it["key"] for it in by_tag),
        "topDomains": tally(hosts)[:10],
    }


def get_monitor(call: Call) -> Record:
    monitor = store.find(call, "monitor", call.params["id"])
    check_range(call.params.get("from"), call.params.get("to"))
    return listing.masked(call, view(call, monitor, call.params.get("expand", ("settings",))))


HANDLERS: dict[str, Handler] = {"listMonitor": list_monitors, "getMonitor": get_monitor}
