"""Collects the sleeps of every thread and task, and moves the clock to the earliest when nothing else can happen."""

import math
import threading
from collections.abc import Callable, Set
from time import monotonic

SECOND = 1_000_000
PATIENCE = 1.0
"""Real seconds. A program that never comes to rest has its sleep ended after this, or after the sleep's own length."""
SHORTEST_PAUSE, LONGEST_PAUSE = 0.0001, 0.005


class Alarm:
    """An instant that a jump must not pass."""

    due = 0
    """In microseconds on the sandbox's clock."""
    overdue_at = math.inf
    """On the real monotonic clock."""
    sleeper: object = None
    """The task, or the native id of the thread, that can do nothing until it rings."""

    def is_pending(self) -> bool:
        return True

    def is_awaited(self) -> bool:
        """Whether it is a reason to jump. A time-out is not: it only stops a jump on the way."""
        return False

    def ring(self, failure: Exception | None) -> None:
        pass


class Sleep(Alarm):
    def __init__(self) -> None:
        self.sleeper = threading.get_native_id()
        self._rung = threading.Event()
        self._failure: Exception | None = None

    def is_pending(self) -> bool:
        return not self._rung.is_set()

    def is_awaited(self) -> bool:
        return True

    def ring(self, failure: Exception | None) -> None:
        self._failure = failure
        self._rung.set()

    def wait(self) -> None:
        try:
            self._rung.wait()
        finally:
            self._rung.set()  # a signal may have ended the wait
        if self._failure:
            raise self._failure


class Timekeeper:
    def __init__(
        self,
        now: int,
        *,
        advance: Callable[[float], int],
        moved: Callable[[int, float], None],
        at_rest: Callable[[Set[object]], bool],
    ) -> None:
        """`advance` moves the sandbox. `moved` is told the new instant, and the seconds skipped to reach it."""
        self._now, self._advance, self._moved, self._at_rest = now, advance, moved, at_rest
        self.lock = threading.Condition()
        self.most_sleepers = 1
        """At one time, so far."""
        self._alarms: list[Alarm] = []
        self._changes = 0
        self._closed = False
        self._thread = threading.Thread(target=self._keep_time, name="mockapi-timekeeper", daemon=True)

    def add(self, alarm: Alarm, seconds: float) -> None:
        with self.lock:
            # Rounded up, so that no sleep is short; but 1.1 s is not 1,100,001 microseconds.
            alarm.due = self._now + max(1, math.ceil(round(seconds * SECOND, 3)))
            alarm.overdue_at = monotonic() + max(seconds, PATIENCE)
            self._alarms.append(alarm)
            self._changes += 1
            if self._closed:
                alarm.ring(None)
            elif alarm.is_awaited():
                if self._thread.ident is None:
                    self._thread.start()
                self.lock.notify()

    def follow(self, now: int, *, skipped: bool = True) -> None:
        """The sandbox's clock is at `now`. The caller has held the lock since before it moved."""
        self._moved(now, max(0, now - self._now) / SECOND if skipped else 0)
        self._now = now
        self._ring(now)

    def close(self) -> None:
        """Sleeps that are left end at once."""
        with self.lock:
            self._closed = True
            self._ring(math.inf)
            self.lock.notify()
        if self._thread.ident is not None:
            self._thread.join()

    def _ring(self, until: float, failure: Exception | None = None) -> None:
        self._changes += 1
        for alarm in sorted((it for it in self._alarms if it.due <= until), key=lambda it: it.due):
            if alarm.is_pending():
                alarm.ring(failure)
        self._alarms = [it for it in self._alarms if it.due > until]

    def _keep_time(self) -> None:
        pause = SHORTEST_PAUSE
        while True:
            with self.lock:
                changes, pending = self._changes, [it for it in self._alarms if it.is_pending()]
            # Asked without the lock, or a thread that waits for it would look idle.
            at_rest = any(it.is_awaited() for it in pending) and self._at_rest({it.sleeper for it in pending})
            with self.lock:
                if self._closed:
                    return
                self._alarms = [it for it in self._alarms if it.is_pending()]
                sleeps, real_now = [it for it in self._alarms if it.is_awaited()], monotonic()
                self.most_sleepers = max(self.most_sleepers, len(sleeps))
                if sleeps and at_rest and changes == self._changes:
                    self._jump(min(it.due for it in self._alarms), skipped=True)
                elif overdue := [it.due for it in sleeps if it.overdue_at <= real_now]:
                    self._jump(min(overdue), skipped=False)
                elif not self.lock.wait(pause if self._alarms else None):
                    pause = min(2 * pause, LONGEST_PAUSE)
                    continue
                pause = SHORTEST_PAUSE

    def _jump(self, target: int, *, skipped: bool) -> None:
        try:
            now = self._advance((target - self._now) / SECOND)
        except Exception as failure:  # the sleepers raise it, where the test can see it
            self._ring(math.inf, failure)
        else:
            self.follow(now, skipped=skipped)
