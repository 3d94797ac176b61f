"""Reading monitors."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import listing, reference, schedule, store, timeline
from mockapi.profiles.hosttracker.plan import activity
from mockapi.profiles.hosttracker.store import DAY, Moment
from mockapi.resources import filters
from mockapi.resources.filters import Condition
from mockapi.sandbox.records import Record, SortKey, created, member
lazy from mockapi.profiles.hosttracker import attached, history
lazy from mockapi.profiles.hosttracker.problems import check_range, invalid
lazy from mockapi.profiles.hosttracker.subscriptions import contact_ref

LEAN = (
    *("id", "type", "name", "url", "since", "enabled", "tags", "created", "updated"),
    *("openStat", "fullLog", "interval", "cronSchedule"),
)
CONFIGURATION = ("interval", "slaTarget", "locations", "recheck", "settings", "attached")
STATES = ("down", "maintenance", "paused", "up")
MAX_SPAN_SECONDS = 366 * DAY
SORT_KEYS: dict[str, SortKey] = {
    "interval": member("interval"),
    "lastChange": member("since"),
    "tags": lambda monitor: ",".join(sorted(monitor["tags"])),
    "state": created,
    "created": created,
}
FILTERS: dict[str, filters.Filter] = {
    "id": listing.by_id,
    "type": filters.one_of("type"),
    "tag": filters.overlaps("tags"),
    "preset": partial(filters.among, lambda monitor: monitor["settings"].get("preset", "")),
    "enabled": filters.equal("enabled"),
    "openStat": filters.equal("openStat"),
    "q": filters.contains("name", "url"),
    "url": filters.same_text("url"),
    "updatedSince": listing.updated_since,
}


def state(moment: Moment, monitor: Record) -> str:
    own = monitor["timeline"][-1].state
    return (
        "maintenance" if own != "paused" and schedule.covers(moment, monitor["id"], store.seconds(moment)) else str(own)
    )


def since(moment: Moment, monitor: Record) -> int:
    """When its state began, which may be when maintenance did, or ended."""
    own, now = int(monitor["since"]), store.seconds(moment)
    if monitor["timeline"][-1].state == "paused" or not schedule.has_any(moment):
        return own
    spans = schedule.covered(moment, monitor["id"], max(own, now - MAX_SPAN_SECONDS), now + 1)
    return max((edge for span in spans[-1:] for edge in span if edge <= now), default=own)


def _lean(moment: Moment, monitor: Record) -> Record:
    row = {name: monitor[name] for name in LEAN}
    row["state"], row["since"] = state(moment, monitor), since(moment, monitor)
    if row["cronSchedule"] is None:
        del row["cronSchedule"]
    return row | attached.own_expiry(moment, monitor) if monitor["type"] in ("sslExp", "domainExp") else row


def configured(moment: Moment, monitor: Record) -> Record:
    """As a write answers with it."""
    return _lean(moment, monitor) | store.pick(monitor, CONFIGURATION)


def view(call: Call, monitor: Record, expand: Collection[str]) -> Record:
    return _lean(call, monitor) | _blocks(call, monitor, expand) if expand else _lean(call, monitor)


def embedded(call: Call, monitor: Record) -> Record:
    """Inside another resource's row, with the blocks that `expand` names as `monitor.BLOCK`."""
    expand = [it.removeprefix("monitor.") for it in call.params.get("expand", ()) if it.startswith("monitor.")]
    return store.pick(monitor, ("id", "name", "url", "type")) | _blocks(call, monitor, expand)


def expanded(call: Call, monitor: Record, expand: Iterable[str]) -> Record:
    return {"monitor": embedded(call, monitor)} if any(it.startswith("monitor") for it in expand) else {}


def _blocks(call: Call, monitor: Record, expand: Collection[str]) -> Record:
    row = store.pick(monitor, (*CONFIGURATION, "created")) if "settings" in expand else {}
    for block in expand:
        match block.partition(".")[0]:
            case "lastIncident":
                row[block] = history.last_transition(call, monitor)
            case "lastResult":
                parts = [it.removeprefix("lastResult.") for it in expand]
                newest = timeline.latest(monitor, store.seconds(call))
                row["lastResult"] = history.result(call, monitor, *newest, parts) if newest else None
            case "uptime":
                row[block] = history.measure(call, [monitor], *listing.window(call, DAY)).uptime
            case "attached":
                row |= {"attached": monitor["attached"], "attachedResults": attached.findings(call, monitor)}
            case "subscription":
                row[block] = [
                    {"alertType": event, "contact": contact_ref(call, pair["contactId"]), "created": pair["created"]}
                    for pair in store.owned(call, "alert", "monitorId", monitor["id"])
                    for event in pair["events"]
                ]
            case "maintenance":
                row[block] = [schedule.view(call, it) for it in schedule.covering(call, monitor["id"])]
            case "spans":
                row |= _spans(call, monitor, *listing.window(call, DAY, most=MAX_SPAN_SECONDS))
    return row


def _spans(call: Call, monitor: Record, start: int, end: int) -> Record:
    pauses = (it for it in timeline.spans(monitor, store.seconds(call)) if it.state == "paused")
    clipped = ((max(start, it.start), min(end, it.end) if it.following else end) for it in pauses)
    links = schedule.links_of(call, monitor["id"])
    return {
        "spans": list(history.span_rows(call, monitor, start, end)),
        "disabledSpans": [{"from": opens, "to": closes} for opens, closes in clipped if opens < closes],
        "maintenanceSpans": [
            {"from": opens, "to": closes, "maintenanceId": window}
            for window in dict.fromkeys(it["windowId"] for it in links)
            for opens, closes in schedule.spans_of(call, [it for it in links if it["windowId"] == window], start, end)
        ],
    }


def chosen(call: Call) -> list[Record]:
    """The monitors whose history a call asks for."""
    if "monitorId" in call.params:
        return [store.in_path(call, "monitor")]
    params = store.pick(call.params, ("url", "like", "q")) | {"id": call.params.get("monitor")}
    return [it for _, it in filters.walker(call.sandbox.records["monitor"], conditions_of(call, params))(None)]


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
            return
        if "down" in states:
            yield member("down"), True
        if "maintenance" in states:
            yield from ((member("id"), it["monitorId"]) for it in call.sandbox.records["coverage"])

    return Condition(lambda monitor: state(call, monitor) in states, slots)


def list_monitors(call: Call) -> Record:
    params, monitors = call.params, call.sandbox.records["monitor"]
    conditions, expand = conditions_of(call, params), params.get("expand", ())
    either = [conditions, [listing.by_id(params["includeId"])]] if "includeId" in params else [conditions]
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
    hosts = (reference.host_of(it["url"]) for it in monitors)
    figures = history.measure(
        call, [it for it in monitors if timeline.outages(it, store.seconds(call))], *listing.window(call, DAY)
    )
    return {
        "counts": dict.fromkeys(STATES, 0) | Counter(state(call, it) for it in monitors),
        "downtimeSec": figures.seconds[1],
        "byType": tally(it["type"] for it in monitors),
        "byTag": by_tag,
        "tags": sorted(it["key"] for it in by_tag),
        "topDomains": tally(hosts)[:10],
    }


def get_monitor(call: Call) -> Record:
    monitor = store.in_path(call, "monitor")
    check_range(call.params.get("from"), call.params.get("to"))
    return listing.masked(call, view(call, monitor, call.params.get("expand", ("settings",))))


HANDLERS: dict[str, Handler] = {"listMonitor": list_monitors, "getMonitor": get_monitor}
