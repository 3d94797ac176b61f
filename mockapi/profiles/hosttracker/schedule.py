"""When a maintenance window is open, and what it looks like. A `coverage` record ties it to one monitor."""

from collections.abc import Iterator
from datetime import date, datetime, tzinfo

from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import store
from mockapi.profiles.hosttracker.problems import invalid
from mockapi.sandbox.records import Record

WEEK_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY_SECONDS = 86_400
EPOCH_DAY = date(1970, 1, 1).toordinal()


def zone(name: str, pointer: str = "/timezone") -> tzinfo:
    from zoneinfo import ZoneInfo  # few calls need it, and it is slow to import

    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
        raise invalid(pointer, f'"{name[:80]}" is not an IANA time zone, such as Europe/Berlin.') from None


def occurrences(window: Record, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The half-open spans in which the window is open, clipped to `start` and `end`."""
    for opens in _openings(window, start - window["durationSec"], end) if window["enabled"] else ():
        if opens < end and opens + window["durationSec"] > start:
            yield max(opens, start), min(opens + window["durationSec"], end)


def _openings(window: Record, start: int, end: int) -> Iterator[int]:
    """A recurring window keeps its local hour when the zone's offset changes."""
    if not window["recurrence"]:
        yield window["from"]
        return
    local_time = datetime.fromtimestamp(window["from"], zone(window["timezone"])).timetz()
    first, last = (EPOCH_DAY + it // DAY_SECONDS for it in (max(start, window["from"]), end))
    for day in map(date.fromordinal, range(first - 1, min(last + 2, date.max.toordinal()))):
        opens = int(datetime.combine(day, local_time).timestamp())
        if WEEK_DAYS[day.weekday()] in window["recurrence"]["weekDays"] and opens >= window["from"]:
            yield opens


def state(window: Record, now: int) -> str:
    if any(occurrences(window, now, now + 1)):
        return "active"
    return "scheduled" if window["recurrence"] or now < window["from"] + window["durationSec"] else "finished"


def covering(call: Call, monitor_id: str) -> list[Record]:
    links = store.owned(call, "coverage", "monitorId", monitor_id)
    return [store.find(call, "maintenance", link["windowId"]) for link in links]


def shared_suppression(links: list[Record]) -> Record | None:
    return links[0]["suppress"] if links and all(it["suppress"] == links[0]["suppress"] for it in links) else None


def view(call: Call, window: Record) -> Record:
    links = store.owned(call, "coverage", "windowId", window["id"])
    return window | {
        "to": window["from"] + window["durationSec"],
        "state": state(window, store.seconds(call)),
        "overlimited": False,
        "suppress": shared_suppression(links),
        "monitorIds": [link["monitorId"] for link in links],
        "monitors": [store.pick(link, ("monitorId", "suppress")) for link in links],
    }
