"""One test's special answers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from mockapi.core.reply import Reply
from mockapi.sandbox.matching import Candidate, Match

MAX_STUBS = 1000


class Stub(Struct, eq=False):
    id: int
    asked: Mapping[str, Any]
    """The members of the control call, which `openapi/control/stubs.yaml` describes."""
    match: Match
    reply: Callable[[Any], Reply]
    """Given the `Call`."""
    times: int | None = None
    """How many calls it answers in all. None is for ever."""
    hits: int = 0


def find_stub(stubs: Sequence[Stub], call: Candidate) -> Stub | None:
    """The newest wins."""
    for stub in reversed(stubs):
        if stub.hits != stub.times and stub.match.picks(call):
            stub.hits += 1
            return stub
    return None
