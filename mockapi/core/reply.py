"""What a handler answers, and how the server is to deliver it."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any
from weakref import ref

import msgspec
from msgspec import Struct

JSON = "application/json"
MAX_OWNED = 10_000


class Reply(Struct):
    body: bytes = b""
    status: int = 200
    content_type: str | None = JSON
    headers: dict[str, str] = {}

    @classmethod
    def json(cls, value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Reply:
        return cls(msgspec.json.encode(value), status, JSON, headers or {})

    def set_header(self, name: str, value: str | None) -> None:
        """Replace a header, whatever the case of its name. None removes it."""
        if name.lower() == "content-type":
            self.content_type = value
            return
        name = next((it for it in self.headers if it.lower() == name.lower()), name)
        if value is None:
            self.headers.pop(name, None)
        else:
            self.headers[name] = value

    def copy(self) -> Reply:
        return Reply(self.body, self.status, self.content_type, dict(self.headers))


class Hold:
    """Keeps answers waiting until a test releases them."""

    def __init__(self) -> None:
        self.waiters: set[Callable[[], None]] = set()

    def release(self) -> None:
        while self.waiters:
            self.waiters.pop()()


class Delivery(Struct):
    """Handlers never block. They leave this for the server, which does the waiting and the breaking."""

    delay: float = 0
    hold: Hold | None = None
    drop: str | None = None
    """`reset` sends nothing and resets the connection. `truncate` closes it halfway through the body."""
    abandoned: bool = False
    cleanups: list[Callable[[], None]] = []

    def finish(self) -> None:
        """Called just before the answer leaves, or when the client has gone."""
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
