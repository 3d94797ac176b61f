"""Work that falls due on a sandbox's clock."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct

from mockapi.core.transaction import Transaction, on_undo


class Task(Struct, order=True):
    due: int
    number: int
    action: Callable[[int], object] | None
    """Given the instant at which it fell due. None once it has run or is cancelled."""

    def cancel(self) -> None:
        on_undo(setattr, self, "action", self.action)
        self.action = None


class Scheduler:
    """Scheduling, cancelling and running are all undone with the transaction that they happen in."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []
        """A heap. A task that is cancelled stays, without its action, until it is due."""
        self._numbers = count()

    def at(self, due: int, action: Callable[[int], object]) -> Task:
        task = Task(due, next(self._numbers), action)
        heappush(self.tasks, task)
        on_undo(setattr, task, "action", None)
        return task

    def run(self, now: int) -> None:
        """Run what is due in order, with whatever that schedules in turn."""
        while self.tasks and self.tasks[0].due <= now:
            task = heappop(self.tasks)
            on_undo(heappush, self.tasks, task)
            if action := task.action:
                task.cancel()
                with Transaction():
                    action(task.due)
