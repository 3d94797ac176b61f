"""Puts asyncio's event loops on the timekeeper's time.

A loop's clock is real time plus the time skipped, so a time-out around a slow answer still fires. Sleeps are caught in
`call_later`, which covers every name that `asyncio.sleep` has been given, anyio's among them.
"""

import asyncio
import math
from asyncio import BaseEventLoop, Future, Handle, TimerHandle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

from mockapi.testing.callers import running_task
from mockapi.testing.internals import END_OF_SLEEP, bring_timers_forward, is_scheduled
from mockapi.testing.patching import replaced
from mockapi.testing.timekeeper import Alarm, Timekeeper


class Timer(Alarm):
    def __init__(self, handle: TimerHandle) -> None:
        self._handle = handle

    def is_pending(self) -> bool:
        return is_scheduled(self._handle) and not self._handle.cancelled()


class TaskSleep(Alarm):
    def __init__(self, future: Future[Any], result: object) -> None:
        self._future, self._result, self._loop = future, result, future.get_loop()
        self.sleeper = running_task()

    def is_pending(self) -> bool:
        return not self._future.done() and not self._loop.is_closed()

    def is_awaited(self) -> bool:
        return self._loop.is_running()

    def ring(self, failure: Exception | None) -> None:
        _call_soon(self._loop, self._end, failure)

    def _end(self, failure: Exception | None) -> None:
        if self._future.done():
            return
        if failure:
            self._future.set_exception(failure)
        else:
            self._future.set_result(self._result)


class Loops:
    def __init__(self, is_worker: Callable[[], bool]) -> None:
        self._is_worker = is_worker
        self._skipped: dict[BaseEventLoop, float] = {}

    def skip(self, seconds: float) -> None:
        for loop in self._skipped.copy():
            self._skipped[loop] += seconds
            if loop.is_running():
                _call_soon(loop, lambda: None)  # it is waiting for its next timer by the old time

    def _follows(self, loop: BaseEventLoop) -> bool:
        """A loop joins when a worker first runs it, so it may be older than the bridge."""
        if loop not in self._skipped and self._is_worker():
            with suppress(RuntimeError):  # none is running
                if asyncio.get_running_loop() is loop:
                    self._skipped[loop] = 0
        return loop in self._skipped

    @contextmanager
    def kept_by(self, timekeeper: Timekeeper) -> Iterator[None]:
        real_call_at, real_call_later = BaseEventLoop.call_at, BaseEventLoop.call_later

        def time(loop: BaseEventLoop) -> float:
            return monotonic() + (self._skipped[loop] if self._follows(loop) else 0)

        def call_at(loop: BaseEventLoop, when: float, callback: Any, *arguments: Any, **options: Any) -> TimerHandle:
            handle = real_call_at(loop, when, callback, *arguments, **options)
            if self._follows(loop) and 0 < (delay := when - loop.time()) < math.inf:
                timekeeper.add(Timer(handle), math.ceil(delay * 1000) / 1000)  # the caller read the time a moment ago
            return handle

        def call_later(loop: BaseEventLoop, delay: float, callback: Any, *arguments: Any, **options: Any) -> Handle:
            if callback is END_OF_SLEEP and delay < math.inf and self._follows(loop):
                timekeeper.add(TaskSleep(*arguments), delay)
                return Handle(callback, arguments, loop)  # only ever cancelled, and by then its future is done
            return real_call_later(loop, delay, callback, *arguments, **options)

        try:
            with replaced(BaseEventLoop, time=time, call_at=call_at, call_later=call_later):
                yield
        finally:
            # A loop that outlives the bridge goes back to real time, and its timers must go with it.
            for loop, skipped in self._skipped.items():
                bring_timers_forward(loop, skipped)


def _call_soon(loop: asyncio.AbstractEventLoop, callback: Callable[..., None], *arguments: object) -> None:
    with suppress(RuntimeError):  # it has just been closed
        loop.call_soon_threadsafe(callback, *arguments)
