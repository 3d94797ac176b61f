"""A monitor's history is a short list of phases. Every check, span and incident is computed from it.

Instants here are seconds. A phase opens with a check, and checks are numbered from 1 through all of a monitor's phases.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from mockapi.profiles.hosttracker import reference
from mockapi.sandbox.records import Record
lazy from mockapi.profiles.hosttracker import cron


class Phase(Struct, frozen=True, array_like=True):
    """A time in which a monitor kept one state, one schedule and one set of locations."""

    start: int
    first: int
    state: str
    interval: int
    cron: str | None
    agents: tuple[int, ...]
    """Places in `reference.AGENTS`. They take turns."""

    def number_from(self, instant: int) -> int:
        """The number of the first check at or after an instant, if the phase were to last."""
        if instant <= self.start or self.state == "paused":
            return self.first
        if self.cron:
            runs = cron.schedule(self.cron)
            return self.first + 1 + runs.before(instant) - runs.before(self.start + 1)
        return self.first - (self.start - instant) // self.interval

    def at(self, number: int) -> int:
        if self.cron and number > self.first:
            return cron.schedule(self.cron).after(self.start, number - self.first)
        return self.start + (number - self.first) * self.interval

    def agent(self, number: int) -> Record:
        return reference.AGENTS[self.agents[number % len(self.agents)]]


class Stretch(Struct, frozen=True):
    """A phase, as far as it has got."""

    phase: Phase
    end: int
    stop: int
    """The number after that of its last check."""

    def numbers(self, start: int, stop: int) -> range:
        """Of the checks from `start`, and before `stop`."""
        return range(self.phase.number_from(start), min(self.stop, self.phase.number_from(stop)))


class Span(Struct, frozen=True):
    """A time in which a monitor kept one state. One that is `down` is an incident."""

    state: str
    start: int
    end: int
    numbers: range
    opening: Phase
    closing: Phase
    following: Phase | None

    @property
    def last_checked(self) -> int:
        return self.closing.at(self.numbers[-1])

    def meets(self, start: int, stop: int) -> bool:
        """On a frozen clock a span may have no length, and is then where it starts."""
        return self.start < stop and (self.end > start or self.start >= start or not self.following)


def follow(monitor: Record, now: int) -> Record:
    """Open a phase if the monitor's members call for one. A pause ends an outage."""
    state = "paused" if not monitor["enabled"] or monitor["overlimited"] else "down" if monitor["down"] else "up"
    wanted = state, monitor["interval"], monitor["cronSchedule"], reference.places_of(monitor["locations"])
    phases, first = monitor["timeline"], 1
    if phases:
        last = phases[-1]
        if wanted == (last.state, last.interval, last.cron, last.agents):
            return monitor
        first = last.number_from(now + 1)
    monitor = monitor | {"alerted": False} if state == "paused" else monitor
    return monitor | {"timeline": (*phases, Phase(now, first, *wanted)), "down": state == "down"}


def restart(monitor: Record, now: int) -> Record:
    """Forget the past, but for an open incident. Numbers go on, so that an old id never names something else."""
    last = monitor["timeline"][-1]
    if last.state == "down":
        opening = outages(monitor, now)[-1].opening
        return monitor | {"timeline": monitor["timeline"][monitor["timeline"].index(opening) :]}
    fresh = Phase(now, last.number_from(now + 1), last.state, last.interval, last.cron, last.agents)
    return monitor | {"timeline": (fresh,), "comments": {}, "alerted": False}


def stretches(monitor: Record, now: int) -> list[Stretch]:
    phases = monitor["timeline"]
    ended = [Stretch(it, following.start, following.first) for it, following in pairwise(phases)]
    return [*ended, Stretch(phases[-1], now, phases[-1].number_from(now + 1))]


def spans(monitor: Record, now: int) -> Iterator[Span]:
    phases, passed = monitor["timeline"], 0
    for state, same in groupby(stretches(monitor, now), lambda it: it.phase.state):
        group = list(same)
        first, last, passed = group[0].phase, group[-1], passed + len(group)
        following = phases[passed] if passed < len(phases) else None
        yield Span(state, first.start, last.end, range(first.first, last.stop), first, last.phase, following)


def outages(monitor: Record, now: int) -> list[Span]:
    if len(monitor["timeline"]) == 1 and not monitor["down"]:
        return []
    return [it for it in spans(monitor, now) if it.state == "down"]


def latest(monitor: Record, now: int) -> tuple[Phase, int] | None:
    """The newest check."""
    checked = (it for it in reversed(stretches(monitor, now)) if it.phase.state != "paused")
    return next(((it.phase, it.stop - 1) for it in checked), None)
