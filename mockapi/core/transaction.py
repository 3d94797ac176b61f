"""Changes that stand or fall together. Whatever changes a sandbox says here how to undo that."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Self

Step = tuple[Callable[..., object], tuple[Any, ...]]

current: ContextVar[Transaction | None] = ContextVar("transaction", default=None)
"""A call that waits runs as a task, so it keeps its own while other calls come and go."""


class Transaction:
    """A block whose changes are undone if it raises. An inner block's changes stand only if the outer's do."""

    __slots__ = ("_outer", "afterwards", "is_open", "undo")

    def __enter__(self) -> Self:
        self.undo: list[Step] = []
        self.afterwards: list[Step] = []
        self._outer, self.is_open = current.get(), True
        current.set(self)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        current.set(outer := self._outer)
        self.is_open = False  # a task that was started inside it may go on, and still sees it
        if failure:
            self.roll_back()
        elif outer and outer.is_open:
            outer.undo += self.undo
            outer.afterwards += self.afterwards
        else:
            for action, arguments in self.afterwards:
                action(*arguments)
        self.undo.clear()
        self.afterwards.clear()

    def roll_back(self) -> None:
        """Undo the block's changes so far, as for a dry run."""
        self.afterwards.clear()
        while self.undo:
            action, arguments = self.undo.pop()
            action(*arguments)


def on_undo[*Arguments](action: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
    """Outside a transaction, a change simply stands."""
    if (transaction := current.get()) and transaction.is_open:
        transaction.undo.append((action, arguments))


def on_commit[*Arguments](action: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
    """For what cannot be undone, such as sending a webhook: it is done once the outermost transaction stands."""
    if (transaction := current.get()) and transaction.is_open:
        transaction.afterwards.append((action, arguments))
    else:
        action(*arguments)
