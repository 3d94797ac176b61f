"""What can be wrong with a file or a request. None of these knows how it will be answered."""

from typing import Any, Literal

from msgspec import Struct

Location = Literal["path", "query", "header", "cookie", "body"]
Path = tuple[str | int, ...]


class FileError(Exception):
    """A file that cannot be used. The message names the file and the cause."""


class NoRoute(Exception):
    def __init__(self, near: list[str]) -> None:
        super().__init__("no operation has this path")
        self.near = near


class WrongMethod(Exception):
    def __init__(self, allowed: list[str]) -> None:
        super().__init__(f"this path takes {', '.join(allowed)}")
        self.allowed = allowed


class UnsupportedMedia(Exception):
    def __init__(self, content_type: str, supported: list[str]) -> None:
        sent = content_type[:100] or "a body without a Content-Type"
        super().__init__(f"this operation takes {', '.join(supported)}, not {sent}")
        self.content_type = content_type
        self.supported = supported


class MalformedBody(Exception):
    """A body that is not what its Content-Type says. The message names the cause."""


class Violation(Struct, frozen=True):
    location: Location
    path: Path
    """A parameter's name and then its members, or the members that lead into the body."""
    keyword: str
    """The JSON Schema keyword that failed, or "unknown" for a name that the document does not declare."""
    message: str
    """What is wrong, worded to follow the field's name: "must be at least 1"."""
    value: Any = None
    expected: Any = None

    @property
    def pointer(self) -> str:
        return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.path)

    @property
    def field(self) -> str:
        return ".".join(map(str, self.path))

    @property
    def label(self) -> str:
        """What to call it in a sentence. A very long field loses its middle, since its end says the most."""
        field = self.field
        return (field if len(field) <= 400 else f"{field[:100]}...{field[-100:]}") or self.location


class Invalid(Exception):
    def __init__(self, violations: list[Violation], body: Any = None) -> None:
        super().__init__("; ".join(f"{each.label} {each.message}" for each in violations))
        self.violations = violations
        self.body = body
        """As far as it was read, so that nothing has to parse it again."""
