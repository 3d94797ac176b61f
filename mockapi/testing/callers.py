"""Counts the threads and tasks that call the mock. The journal cannot tell a worker's first call from a retry."""

import asyncio
import threading
from typing import Any


def running_task() -> asyncio.Task[Any] | None:
    try:
        return asyncio.current_task()
    except RuntimeError:
        return None


class Callers:
    def __init__(self) -> None:
        self.calls = 0
        self._most_in_flight = 0
        self._lock = threading.Lock()
        self._tasks: dict[threading.Thread, set[asyncio.Task[Any]]] = {}
        self._most_tasks: dict[threading.Thread, int] = {}

    def count(self, in_flight: int) -> None:
        """Tasks count while they are alive together, since one retry loop may make a task for each attempt."""
        thread, task = threading.current_thread(), running_task()
        with self._lock:
            self.calls += 1
            self._most_in_flight = max(self._most_in_flight, in_flight)
            alive = self._tasks[thread] = {it for it in (*self._tasks.get(thread, ()), task) if it and not it.done()}
            self._most_tasks[thread] = max(self._most_tasks.get(thread, 1), len(alive))

    def most(self) -> int:
        with self._lock:
            return max(self._most_in_flight, sum(self._most_tasks.values()))
