"""When a maintenance window is open, and what it looks like.

A `coverage` record ties a window to one monitor. A `pastCoverage` record keeps what a window covered until it was
changed or deleted, and a changed one counts only `since` then, so that neither rewrites a monitor's history.
"""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, tzinfo
from functools import lru_cache
lazy from zoneinfo import ZoneInfo

from mockapi.profiles.hosttracker import store
from mockapi.profiles.hosttracker.store import DAY, Moment
from mockapi.sandbox.records import Record
lazy from mockapi.profiles.hosttracker.problems import invalid

WEEK_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
SHOWN = ("name", "from", "durationSec", "timezone", "enabled", "recurrence", "updated")
EPOCH_DAY = date(1970, 1, 1).toordinal()


def zone(name: str, pointer: str = "/timezone") -> tzinfo:
    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
        raise invalid(pointer, f'"{name[:80]}" is not an IANA time zone, such as Europe/Berlin.') from None


def occurrences(window: Record, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The half-open spans in which the window is open, clipped to `start` and `end`."""
    return ((max(it, start), min(it + window["durationSec"], end)) for it in openings(window, start, end))


def openings(window: Record, start: int, end: int) -> list[int]:
    """When each occurrence that reaches between `start` and `end` opens."""
    length, instants = window["durationSec"], [window["from"]] if window["enabled"] else []
    if instants and window["recurrence"]:
        days = range(max(start - length, window["from"]) // DAY - 1, end // DAY + 2)
        instants = _recurring(window["from"], window["timezone"], tuple(window["recurrence"]["weekDays"]), days)
    return [it for it in instants if start - length < it < end]


@lru_cache(maxsize=64)
def _recurring(first: int, zone_name: str, week_days: tuple[str, ...], days: range) -> list[int]:
    """A recurring window keeps its local hour when the zone's offset changes."""
    local_time = datetime.fromtimestamp(first, zone(zone_name)).timetz()
    dates = map(date.fromordinal, range(EPOCH_DAY + days.start, min(EPOCH_DAY + days.stop, date.max.toordinal())))
    instants = (datetime.combine(it, local_time) for it in dates if WEEK_DAYS[it.weekday()] in week_days)
    return [int(it.timestamp()) for it in instants if it.timestamp() >= first]


def links_of(moment: Moment, monitor_id: str) -> list[Record]:
    return [it for name in ("coverage", "pastCoverage") for it in store.owned(moment, name, "monitorId", monitor_id)]


def covered(moment: Moment, monitor_id: str, start: int, end: int, what: str | None = None) -> list[tuple[int, int]]:
    """When maintenance covers a monitor, or suppresses its `alerts` or `stats`."""
    return spans_of(moment, [it for it in links_of(moment, monitor_id) if not what or it["suppress"][what]], start, end)


def spans_of(moment: Moment, links: list[Record], start: int, end: int) -> list[tuple[int, int]]:
    """Apart, and in order."""
    spans: list[tuple[int, int]] = []
    for link in links:
        if (since := max(start, link.get("since", start))) < (until := min(end, link.get("until", end))):
            spans += occurrences(
                link.get("window") or store.find(moment, "maintenance", link["windowId"]), since, until
            )
    merged: list[tuple[int, int]] = []
    for opens, closes in sorted(spans):
        if merged and opens <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(closes, merged[-1][1])
        else:
            merged.append((opens, closes))
    return merged


def covers(moment: Moment, monitor_id: str, instant: int, what: str | None = None) -> bool:
    return has_any(moment) and bool(covered(moment, monitor_id, instant, instant + 1, what))


def has_any(moment: Moment) -> bool:
    return bool(moment.sandbox.records["coverage"] or moment.sandbox.records["pastCoverage"])


def state(window: Record, now: int) -> str:
    if openings(window, now, now + 1):
        return "active"
    return "scheduled" if window["recurrence"] or now < window["from"] + window["durationSec"] else "finished"


def covering(moment: Moment, monitor_id: str) -> list[Record]:
    links = store.owned(moment, "coverage", "monitorId", monitor_id)
    return [store.find(moment, "maintenance", link["windowId"]) for link in links]


def shared_suppression(links: list[Record]) -> Record | None:
    return links[0]["suppress"] if links and all(it["suppress"] == links[0]["suppress"] for it in links) else None


def view(moment: Moment, window: Record) -> Record:
    links = store.owned(moment, "coverage", "windowId", window["id"])
    row = store.pick(window, ("id", *SHOWN, "created")) | {
        "to": window["from"] + window["durationSec"],
        "state": state(window, store.seconds(moment)),
        "overlimited": False,
        "suppress": shared_suppression(links),
        "monitorIds": [link["monitorId"] for link in links],
        "monitors": [store.pick(link, ("monitorId", "suppress")) for link in links],
    }
    return store.without_nulls(row, "recurrence", "suppress")


def touch(moment: Moment, links: Iterable[Record]) -> None:
    """Their windows have gained or lost a monitor."""
    for link in links:
        window = store.find(moment, "maintenance", link["windowId"])
        store.save(moment, "maintenance", window | {"updated": store.seconds(moment)})
