"""One run of the command, and what goes wrong in it."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from mockapi.core.time import DAY, SECOND
from mockapi.fixture.model import ErrorShape
from mockapi.judge.refusal import states_retry_after

WAIT = 2
"""Seconds. Longer than a usual first backoff, so that a client which ignores the wait is seen to."""
ONE_DAY = DAY // SECOND

type Fault = dict[str, Any]
"""The members of `POST S/faults`. Without a `match`, it strikes the action's operation."""


class Scenario(Struct, frozen=True):
    name: str
    about: str
    action: str
    faults: tuple[Fault, ...] = ()
    usage: Mapping[str, Any] | None = None
    """The members of `POST S/usage`."""
    setup: Mapping[str, Any] = {}
    """Further members of `POST /_mock/sandboxes`."""
    clock_ahead_by: int = 0
    length: Literal["long", "usual", "short"] = "usual"
    """How long a client may take over it. The long ones start first, and the short ones while the others wait."""
    needs: Literal["oauth", "refresh-token", "end-marker", "json-events"] | None = None
    """What the plain run must have shown, for this one to be fair."""
    retry_advised: bool = False
    must_renew_token: bool = False
    states_no_wait: bool = False
    only_warns_for: tuple[str, ...] = ()
    """Rules that a correct client may break here."""

    @property
    def plain(self) -> bool:
        return not (self.faults or self.usage or self.setup)


def lasting(shape: ErrorShape, seconds: int) -> Fault:
    """The error with a wait, which it states only in the ways that it usually does."""
    fault: Fault = {"error": shape.code, "retry_after": seconds}
    return fault if states_retry_after(shape) else fault | {"headers": {"Retry-After": None}}
