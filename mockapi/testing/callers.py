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
        self.calls: list[tuple[threading.Thread, int, int]] = []
        """Each call's thread, how many of its tasks were callers then, and how many calls were in flight."""
        self._lock = threading.Lock()
        self._tasks: dict[threading.Thread, set[asyncio.Task[Any]]] = {}

    def count(self, in_flight: int) -> None:
        """Tasks count while they are alive together, since one retry loop may make a task for each attempt."""
        thread, task = threading.current_thread(), running_task()
        with self._lock:
            alive = self._tasks[thread] = {it for it in (*self._tasks.get(thread, ()), task) if it and not it.done()}
            self.calls.append((thread, len(alive), in_flight))

    def most(self, first: int = 1) -> int:
        """From the journal's call with this id on. Our order is the journal's only where a call was alone in flight."""
        most_in_flight, most_tasks = 1, dict[threading.Thread, int]()
        for number, (thread, tasks, in_flight) in reversed(list(enumerate(self.calls, 1))):
            most_in_flight, most_tasks[thread] = max(most_in_flight, in_flight), max(most_tasks.get(thread, 1), tasks)
            if number <= first and in_flight <= 1:
                break
        return max(most_in_flight, sum(most_tasks.values()))
