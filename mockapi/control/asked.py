"""What the function behind a control call is given, and may give back."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from mockapi.control.problem import bad_field
from mockapi.core.time import parse_instant
from mockapi.engine.engine import Engine
from mockapi.sandbox.sandbox import Sandbox


class Asked(Struct, frozen=True):
    engine: Engine
    origin: str
    params: dict[str, Any]
    body: Any
    """Valid, and `{}` if there was none."""
    sandbox: Sandbox
    """The one in the path, if there is one. Its work that was due has been done."""
    memo: dict[object, Any]

    def once[T](self, make: Callable[[Engine], T]) -> T:
        """What depends only on the profile is made once."""
        if make not in self.memo:
            self.memo[make] = make(self.engine)
        made: T = self.memo[make]
        return made

    def instant(self, name: str) -> int:
        try:
            return parse_instant(self.body[name])
        except ValueError as problem:
            raise bad_field(name, str(problem)) from None


class Slow(Struct, frozen=True):
    """An answer that is worked out in a thread, so that it stalls no other call. It may read only a snapshot."""

    compute: Callable[[], Any]
