"""Readings as response headers, in whatever dialect the fixture speaks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from mockapi.limits.meter import Reading, tightest
from mockapi.limits.template import ABSENT, as_text, render
from mockapi.limits.windows import SECOND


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


FIGURES: dict[str, Callable[[Reading, int], Any]] = {
    "name": lambda reading, now: reading.limit.name,
    "unit": lambda reading, now: reading.limit.unit,
    "bucket": lambda reading, now: f"{crc32(reading.bucket.encode()):08x}",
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
}
"""The template variables that a reading gives."""


def figure(name: str, reading: Reading | None, now: int, defaults: Mapping[str, Any]) -> Any:
    if reading is None:
        return defaults.get(name)
    if name in FIGURES:
        return FIGURES[name](reading, now)
    return reading.limit.vars.get(name, defaults.get(name))


@dataclass(frozen=True, slots=True)
class Header:
    value: str
    of: tuple[str, ...] = ()
    """The limits that it may report. By default, all that are reported."""
    unit: str | None = None
    each: bool = False
    """Lists every limit, rather than the tightest."""
    otherwise: str | None = None
    """Sent when no such limit covers the call."""

    def shows(self, reading: Reading) -> bool:
        limit = reading.limit
        chosen = limit.name in self.of if self.of else limit.report
        return chosen and reading.allow is not None and self.unit in (None, limit.unit)


def limit_headers(
    headers: Mapping[str, Header],
    readings: Sequence[Reading],
    refusal: Reading | None,
    now: int,
    defaults: Mapping[str, Any],
) -> Iterable[tuple[str, str]]:
    for name, header in headers.items():
        shown = [reading for reading in readings if header.shows(reading)]
        if not header.each and len(shown) > 1:
            shown = [it for it in shown if it is refusal] or [tightest(shown, now) or shown[0]]
        values = [render(header.value, lambda name, it=it: figure(name, it, now, defaults)) for it in shown]  # type: ignore[misc]
        if value := ",".join(as_text(value) for value in values if value is not ABSENT) or header.otherwise:
            yield name, value
