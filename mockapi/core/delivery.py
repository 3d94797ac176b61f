"""How the server is to deliver an answer, and the connection that it goes out on."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any
from weakref import ref

from msgspec import Struct

MAX_OWNED = 10_000


class Hold(Struct, eq=False):
    """Keeps one answer waiting until a test releases it. That may come before the answer has reached it."""

    is_over: bool = False
    wake: Callable[[], None] | None = None
    """Set by the server once the answer is waiting."""

    def release(self) -> None:
        self.is_over = True
        if self.wake:
            self.wake()


class Delivery(Struct):
    """The engine leaves this for the server, which does the waiting and the breaking."""

    delay: float = 0
    hold: Hold | None = None
    drop: str | None = None
    """`reset` resets the connection. `close` closes it, and `truncate` does so halfway through the body."""
    abandoned: bool = False
    cleanups: list[Callable[[], object]] = []

    def finish(self) -> None:
        """Called just before the last of the answer leaves, or when the client has gone."""
        while self.cleanups:
            self.cleanups.pop()()


class Connection(Struct):
    id: str
    """Never reused, as a port number would be."""
    address: str
    scheme: str = "http"
    _owned: list[tuple[ref[Any], object]] = []

    def on_close(self, table: OrderedDict[Any, Any], key: object) -> None:
        """Have an entry of a table end with this connection, without keeping the table alive."""
        if len(self._owned) < MAX_OWNED:
            self._owned.append((ref(table), key))

    def close(self) -> None:
        for table, key in self._owned:
            (table() or {}).pop(key, None)
