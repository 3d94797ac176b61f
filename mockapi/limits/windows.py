"""One counter for each kind of window. Windows are half-open: a call at the reset counts towards the next one."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from calendar import monthrange
from time import gmtime

from msgspec import Struct

from mockapi.core.time import DAY, SECOND

CALENDAR_MONTH = -1
"""Stands in for a length, which a calendar month does not have."""


class Window(Struct, frozen=True):
    kind: str
    length: int
    refill: int = 0
    """How many units a bucket gets back over `length`."""

    def length_at(self, now: int) -> int:
        if self.length != CALENDAR_MONTH:
            return self.length
        today = gmtime(now // SECOND)
        return monthrange(today.tm_year, today.tm_mon)[1] * DAY

    def aligned_end(self, now: int) -> int:
        if self.length != CALENDAR_MONTH:
            return now - now % self.length + self.length
        month_start = now - now % DAY - (gmtime(now // SECOND).tm_mday - 1) * DAY
        return month_start + self.length_at(now)


class Counter(ABC):
    """`add` and `ready_at` are only called after `used`, with the same instant."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.count = 0
        self.end = 0

    @abstractmethod
    def used(self, now: int) -> int:
        """How many units count against the limit at this instant."""

    def add(self, now: int, cost: int) -> None:
        self.count += cost

    def take_back(self, now: int, cost: int, end: int) -> None:
        """Undo an `add` at the instant `now`, after which the window ended at `end`. Time may have passed since."""
        if end == self.end:
            self.count -= cost

    def ready_at(self, now: int, room: int) -> int:
        """The first instant at which no more than `room` units will be in use."""
        return self.end


class Aligned(Counter):
    """Fixed windows that follow the UTC clock and calendar."""

    def used(self, now: int) -> int:
        if now >= self.end:
            self.count, self.end = 0, self.window.aligned_end(now)
        return self.count


class FromFirstCall(Counter):
    """A fixed window that the first counted call opens."""

    def used(self, now: int) -> int:
        if now >= self.end:
            self.count = 0
        return self.count

    def add(self, now: int, cost: int) -> None:
        self.end = self.ready_at(now, 0)
        self.count += cost

    def take_back(self, now: int, cost: int, end: int) -> None:
        super().take_back(now, cost, end)
        if not self.count:
            self.end = 0

    def ready_at(self, now: int, room: int) -> int:
        return self.end if now < self.end else now + self.window.length


class Run(FromFirstCall):
    """Calls that follow each other closely. A gap of the window's length ends the run."""

    def add(self, now: int, cost: int) -> None:
        self.end = now + self.window.length
        self.count += cost


class Sliding(Counter):
    """An exact log. Running totals beside the expiry times make every question a binary search."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.expiries = [0]
        self.totals = [0]

    def used(self, now: int) -> int:
        expired = bisect_right(self.expiries, now) - 1
        used = self.totals[-1] - self.totals[expired]
        if expired > len(self.expiries) // 2:
            del self.expiries[:expired], self.totals[:expired]
        return used

    def add(self, now: int, cost: int) -> None:
        if self.expiries[-1] != now + self.window.length:
            self.expiries.append(now + self.window.length)
            self.totals.append(self.totals[-1])
        self.totals[-1] += cost

    def take_back(self, now: int, cost: int, end: int) -> None:
        first = bisect_left(self.expiries, now + self.window.length)
        self.totals[first:] = [total - cost for total in self.totals[first:]]

    def ready_at(self, now: int, room: int) -> int:
        last_to_go = bisect_left(self.totals, self.totals[-1] - max(room, 0))
        return max(now, self.expiries[last_to_go])


class Bucket(Counter):
    """A token bucket. `count` is in units times the window's length, so that refills are exact integers."""

    def used(self, now: int) -> int:
        self.count = max(0, self.count - (now - self.end) * self.window.refill)
        self.end = now
        return -(-self.count // self.window.length)

    def add(self, now: int, cost: int) -> None:
        self.count += cost * self.window.length

    def take_back(self, now: int, cost: int, end: int) -> None:
        self.count = max(0, self.count - cost * self.window.length)

    def ready_at(self, now: int, room: int) -> int:
        excess = max(0, self.count - max(room, 0) * self.window.length)
        return now - (-excess // self.window.refill)


class InFlight(Counter):
    """Calls that have not been answered yet. Nobody knows when one will end, so the advice is a second."""

    def used(self, now: int) -> int:
        return self.count

    def ready_at(self, now: int, room: int) -> int:
        return now + SECOND


class Pinned(Counter):
    """A window that a test has told when to end. The meter then replaces it with one of the limit's own kind."""

    def used(self, now: int) -> int:
        return self.count


KINDS: dict[str, type[Counter]] = {
    "aligned": Aligned,
    "first-call": FromFirstCall,
    "sliding": Sliding,
    "bucket": Bucket,
    "in-flight": InFlight,
    "run": Run,
}
