"""What a handler answers."""

from collections.abc import AsyncIterable, Callable, Iterable
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from msgspec import Struct, json

from mockapi.core.delivery import Delivery

JSON = "application/json"
PHRASES = {status.value: status.phrase for status in HTTPStatus}
BODILESS = (204, 205, 304)
PRINTABLE = bytes(range(32, 127))


class Stream(Struct):
    """A body that leaves piece by piece. A piece is asked for only once the client has taken the ones before."""

    pieces: Iterable[bytes] | AsyncIterable[bytes | Delivery]
    """Each is one whole event, unless `events` is false. A `Delivery` is a wait or a break between two."""
    pace: float = 0
    """Real seconds between events."""
    events: bool = True
    """False for an ordinary body that is too large to hold."""
    size: int | None = None
    """Of the whole body, if it is known. Without it, the body is chunked."""
    close: Callable[[], object] | None = None
    """Called at the end, however much was read."""


class Reply(Struct):
    body: bytes = b""
    status: int = 200
    content_type: str | None = JSON
    headers: dict[str, str] = {}
    repeated: tuple[tuple[str, str], ...] = ()
    """Further lines of headers that come more than once, such as `Set-Cookie`."""
    stream: Stream | None = None
    """In place of `body`."""
    delivery: Delivery | None = None
    """Set by the engine. Without one, the answer leaves at once."""

    @classmethod
    def json(cls, value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Reply:
        return cls(json.encode(value), status, JSON, headers or {})

    def set_header(self, name: str, value: str | None) -> None:
        """Replace a header, whatever the case of its name. None removes it."""
        if name.lower() == "content-type":
            self.content_type = value
            return
        self.repeated = tuple(it for it in self.repeated if it[0].lower() != name.lower())
        name = next((it for it in self.headers if it.lower() == name.lower()), name)
        if value is None:
            self.headers.pop(name, None)
        else:
            self.headers[name] = value

    def add_header(self, name: str, value: str) -> None:
        """Add a header, beside any of the same name."""
        if name.lower() in map(str.lower, self.headers):
            self.repeated += ((name, value),)
        else:
            self.set_header(name, value)

    def copy(self) -> Reply:
        return Reply(self.body, self.status, self.content_type, dict(self.headers), self.repeated, self.stream)

    def header_lines(self) -> list[tuple[str, str]]:
        """Every header, with those that frame the body. Values are as they were given: see `as_sent`."""
        lines = [*self.headers.items(), *self.repeated]
        if self.status not in BODILESS:
            if (size := self.stream.size if self.stream else len(self.body)) is not None:
                lines.append(("Content-Length", str(size)))
            if self.content_type:
                lines.append(("Content-Type", self.content_type))
        elif self.status == 205:
            lines.append(("Content-Length", "0"))
        return lines


def as_sent(lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A user's text can neither end a header nor break its encoding."""
    return [(name, quote(value, safe=PRINTABLE, errors="replace")) for name, value in lines]
