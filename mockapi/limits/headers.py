"""Readings as response headers, in whatever dialect the fixture speaks."""

from collections.abc import Callable, Mapping, Sequence
from time import gmtime, strftime
from typing import Any
from zlib import crc32

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.core.time import SECOND
from mockapi.limits.limit import MAJOR, Limit
from mockapi.limits.meter import Reading
from mockapi.limits.template import as_text, render


def whole_seconds(microseconds: int) -> int:
    """Rounded up, so that a client which waits this long is never early."""
    return -(-microseconds // SECOND)


def milliseconds(microseconds: int) -> int:
    return -(-microseconds // 1000)


def go_duration(microseconds: int) -> str:
    """As Go prints one: `12ms`, `1.5s`, `6m0s`, `1h0m0s`."""
    ms = milliseconds(microseconds)
    if 0 < ms < 1000:
        return f"{ms}ms"
    hours, minutes, seconds = ms // 3_600_000, ms // 60_000 % 60, ms % 60_000 / 1000
    return (f"{hours}h" if hours else "") + (f"{minutes}m" if hours or minutes else "") + f"{seconds:g}s"


def _per_second(reading: Reading, now: int) -> float:
    window = reading.limit.window
    rate = round((window.refill or reading.allow or 0) * SECOND / window.length_at(now), 3)
    return int(rate) if rate.is_integer() else rate


def _policy(reading: Reading, now: int) -> str:
    """The parameters of a policy in the IETF's draft 10."""
    limit = reading.limit
    if limit.window.kind == "in-flight":
        return f'q={reading.allow};qu="concurrent-requests"'
    unit = ';qu="content-bytes"' if limit.unit.endswith("bytes") else ""
    return f"q={reading.allow}{unit};w={whole_seconds(limit.window.length_at(now))}"


def _route_hash(reading: Reading, now: int) -> str:
    """The same for every caller and every major resource."""
    parts = zip(reading.limit.by, reading.key, strict=True)
    route = [it.partition(MAJOR)[0] for name, it in parts if name in ("endpoint", "operation")]
    return f"{crc32(' '.join([reading.limit.name, *route]).encode()):08x}"


Figure = Callable[[Reading, int], Any]
FIGURES: dict[str, Figure] = {
    "name": lambda reading, now: reading.limit.name,
    "unit": lambda reading, now: reading.limit.unit,
    "bucket": lambda reading, now: f"{crc32(reading.bucket.encode()):08x}",
    "route_hash": _route_hash,
    "ietf_policy": _policy,
    "limit": lambda reading, now: reading.allow,
    "remaining": lambda reading, now: reading.remaining,
    "used": lambda reading, now: reading.used,
    "cost": lambda reading, now: reading.cost,
    "rate": _per_second,
    "window": lambda reading, now: whole_seconds(reading.limit.window.length_at(now)),
    "reset": lambda reading, now: whole_seconds(reading.reset_at(now)),
    "reset_exact": lambda reading, now: milliseconds(reading.reset_at(now)) / 1000,
    "reset_in": lambda reading, now: whole_seconds(reading.reset_at(now) - now),
    "reset_in_exact": lambda reading, now: milliseconds(reading.reset_at(now) - now) / 1000,
    "reset_in_go": lambda reading, now: go_duration(reading.reset_at(now) - now),
    "full_at": lambda reading, now: strftime("%Y-%m-%dT%H:%M:%SZ", gmtime(whole_seconds(reading.full_at(now)))),
    "full_in_go": lambda reading, now: go_duration(reading.full_at(now) - now),
}
"""The template variables that a reading gives."""


def figure(name: str, reading: Reading | None, now: int, defaults: Mapping[str, Any]) -> Any:
    if reading is None:
        return defaults.get(name)
    if name in FIGURES:
        return FIGURES[name](reading, now)
    return reading.limit.vars.get(name, defaults.get(name))


class Header(Struct, frozen=True):
    value: str
    of: tuple[str, ...] = ()
    """The limits that it may report. By default, all that are reported."""
    unit: str | None = None
    each: bool = False
    """Lists every limit, rather than the tightest."""
    distinct: bool = False
    """Of listed limits that allow the same number, only the one with the longest window, which is the stricter."""
    otherwise: str | None = None
    """Sent when no such limit covers the call."""

    def shows(self, limit: Limit) -> bool:
        chosen = limit.name in self.of if self.of else limit.report
        return chosen and limit.allow is not None and self.unit in (None, limit.unit)


class HeaderWriter:
    """The headers of calls that these limits cover. All that does not change from call to call is worked out once."""

    def __init__(self, headers: Mapping[str, Header], limits: Sequence[Limit], defaults: Mapping[str, Any]) -> None:
        self._fixed: dict[str, str] = {}
        self._tightest: dict[tuple[int, ...], list[tuple[str, Figure]]] = {}
        self._each: list[tuple[str, Figure, tuple[int, ...], bool]] = []
        for name, header in headers.items():
            places = tuple(place for place, limit in enumerate(limits) if header.shows(limit))
            if not places:
                self._fixed |= {name: header.otherwise} if header.otherwise else {}
            elif header.each:
                self._each.append((name, _filler(header.value, defaults), places, header.distinct))
            else:
                self._tightest.setdefault(places, []).append((name, _filler(header.value, defaults)))

    def write(self, headers: dict[str, str], readings: Sequence[Reading], refusal: Reading | None, now: int) -> None:
        """`readings` are in the order of the limits."""
        if self._fixed:
            headers.update(self._fixed)
        for places, fillers in self._tightest.items():
            reading = readings[places[0]]
            for place in places[1:]:
                other = readings[place]
                if other is refusal or (reading is not refusal and other.is_tighter_than(reading, now)):
                    reading = other
            for name, fill in fillers:
                if (value := fill(reading, now)) is not None:
                    headers[name] = str(value)
        for name, fill, places, distinct in self._each:
            listed = [readings[place] for place in places]
            if distinct and len(listed) > 1:
                kept = {it.allow: it for it in sorted(listed, key=lambda it: it.limit.window.length_at(now))}
                listed = [it for it in listed if kept[it.allow] is it]
            headers[name] = ",".join([str(it) for reading in listed if (it := fill(reading, now)) is not None])


def _filler(template: str, defaults: Mapping[str, Any]) -> Figure:
    def fill(reading: Reading, now: int) -> str | None:
        value = render(template, lambda name: figure(name, reading, now, defaults))
        return None if value is ABSENT else as_text(value)

    return FIGURES.get(template[1:], fill) if template.startswith("$") else fill
