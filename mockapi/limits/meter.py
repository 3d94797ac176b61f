"""The counters of one sandbox."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from copy import deepcopy

from msgspec import Struct

from mockapi.limits.limit import Limit
from mockapi.limits.windows import KINDS, Counter, Pinned

MAX_COUNTERS = 10_000
"""For each limit of a sandbox. Past it, the counter that was used longest ago is forgotten."""

Key = tuple[str, ...]
"""One value for each of a limit's `by` dimensions."""
ANY = "*"


class Reading(Struct, eq=False):
    """One counter as one call finds it. Headers, refusals and the journal are all views of readings."""

    limit: Limit
    key: Key
    counter: Counter
    allow: int | None
    cost: int
    used: int
    blocked_until: int = 0
    charged_until: int | None = None
    """Once this call is charged, the end of the window that it was charged to."""

    @property
    def spent(self) -> bool:
        """Whether there is no room for this call."""
        if self.allow is None or not self.cost or not self.limit.enforced:
            return False
        return self.used + self.cost > self.allow or self.blocked_until > 0

    @property
    def remaining(self) -> int:
        left = (self.allow or 0) - self.used
        return left if left > 0 and not self.blocked_until else 0

    @property
    def bucket(self) -> str:
        """The counter's name for people: the limit, then what it is counted by."""
        return " ".join(filter(None, (self.limit.name, *self.key)))

    def reset_at(self, now: int) -> int:
        """When `remaining` next grows."""
        in_use = self.used if self.allow is None else min(self.used, self.allow)
        return self.blocked_until or self.counter.ready_at(now, in_use - 1)

    def full_at(self, now: int) -> int:
        """When nothing will be in use."""
        return self.blocked_until or self.counter.ready_at(now, 0)

    def retry_at(self, now: int) -> int:
        """When the same call would fit."""
        return self.blocked_until or self.counter.ready_at(now, (self.allow or 0) - self.cost)

    def is_tighter_than(self, other: Reading, now: int) -> bool:
        """It has less left, or both are spent and it resets later."""
        mine, theirs = self.remaining, other.remaining
        return mine < theirs or (mine == theirs == 0 and self.reset_at(now) > other.reset_at(now))

    def charge(self, now: int) -> None:
        self.counter.add(now, self.cost)
        self.used += self.cost
        self.charged_until = self.counter.end

    def release(self, now: int) -> None:
        """Undo `charge`, which was made at the instant `now`."""
        if self.charged_until is not None:
            self.counter.take_back(now, self.cost, self.charged_until)
            self.used -= self.cost
            self.charged_until = None


class Table:
    """The counters of one limit."""

    def __init__(self, limit: Limit) -> None:
        self.limit = limit
        self.counters: OrderedDict[Key, Counter] = OrderedDict()
        self.presets: dict[Key, Counter] = {}
        """What counters start from, by a key that may hold wildcards. Later ones win."""
        self.blocks: dict[Key, int] = {}

    def read(self, key: Key, now: int, cost: int, allow: int | None) -> Reading:
        counter = self.counters.get(key)
        if counter is None or (type(counter) is Pinned and now >= counter.end):
            counter = self.counters[key] = self._start(key, now)
            if len(self.counters) > MAX_COUNTERS:
                self.counters.popitem(last=False)
        self.counters.move_to_end(key)
        reading = Reading(self.limit, key, counter, allow, cost, counter.used(now))
        if self.blocks and (until := self.blocks.get(self._block_key(key), 0)) > now:
            reading.blocked_until = until
        return reading

    def peek(self, key: Key, now: int) -> Reading:
        """A reading that leaves no counter behind."""
        if key in self.counters:
            return self.read(key, now, 0, self.limit.allow)
        counter = self._start(key, now)
        return Reading(self.limit, key, counter, self.limit.allow, 0, counter.used(now))

    def block(self, reading: Reading, now: int) -> None:
        """Start the limit's penalty. Calls during it do not prolong it, and the count starts over after it."""
        if self.limit.block is None or reading.blocked_until or type(reading.counter) is Pinned:
            return
        reading.blocked_until = self.blocks[self._block_key(reading.key)] = now + self.limit.block.length
        self.counters[reading.key] = self._fresh()
        if len(self.blocks) > MAX_COUNTERS:
            del self.blocks[next(iter(self.blocks))]

    def prime(self, pattern: Key, now: int, used: int, resets_at: int | None) -> None:
        """Put every counter that matches, present or future, at `used`."""
        counter = self._fresh()
        if resets_at is not None:
            counter = Pinned(self.limit.window)
            counter.end = resets_at
        counter.used(now)
        counter.add(now, used)
        self.forget(pattern)
        self.blocks.clear()
        self.presets[pattern] = counter

    def forget(self, pattern: Key) -> None:
        for table in (self.counters, self.presets):
            for key in [key for key in table if _fits(key, pattern)]:
                del table[key]

    def adopt(self, limit: Limit, now: int) -> None:
        """Carry the usage so far over to another plan's version of the limit."""
        self.limit = limit
        for counter in (*self.counters.values(), *self.presets.values()):
            counter.used(now)  # a bucket refills at the old rate up to now
            counter.window = limit.window

    def _fresh(self) -> Counter:
        return KINDS[self.limit.window.kind](self.limit.window)

    def _start(self, key: Key, now: int) -> Counter:
        for pattern, preset in reversed(self.presets.items()):
            if _fits(key, pattern):
                over = type(preset) is Pinned and now >= preset.end
                return self._fresh() if over else deepcopy(preset)
        return self._fresh()

    def _block_key(self, key: Key) -> Key:
        by = self.limit.block.by if self.limit.block else None
        return key if by is None else tuple(part for name, part in zip(self.limit.by, key, strict=True) if name in by)


def _fits(key: Key, pattern: Key) -> bool:
    return all(wanted in (ANY, part) for part, wanted in zip(key, pattern, strict=True))


class Meter:
    def __init__(self) -> None:
        self.tables: dict[Limit, Table] = {}
        self._by_shape: dict[object, Table] = {}

    def follow(self, limits: Iterable[Limit], now: int) -> None:
        """Meter by these limits from now on. One that keeps its name and its window keeps its usage."""
        self.tables = {}
        for limit in limits:
            shape = (limit.name, limit.window.kind, limit.window.length, limit.by)
            table = self.tables[limit] = self._by_shape.setdefault(shape, Table(limit))
            table.adopt(limit, now)

    def survey(self, limit: Limit, expected: Iterable[Key], now: int) -> Iterator[Reading]:
        """The counters that a caller expects to see, used or not, and then any others in use."""
        table = self.tables[limit]
        keys = dict.fromkeys(expected)
        yield from (table.peek(key, now) for key in keys)
        known = dict.fromkeys([*table.counters, *(key for key in table.presets if ANY not in key)])
        others = (table.peek(key, now) for key in known if key not in keys)
        yield from (reading for reading in others if reading.used or reading.blocked_until)


def tightest(readings: Iterable[Reading], now: int) -> Reading | None:
    best = None
    for reading in readings:
        if best is None or reading.is_tighter_than(best, now):
            best = reading
    return best
