"""A limit, as a fixture states it."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from mockapi.limits.coverage import Coverage
from mockapi.limits.windows import Window

DIMENSIONS = ("account", "token", "scope", "family", "address", "connection", "endpoint", "operation")
"""What a limit can be counted by. A family is a scope up to its colon; an endpoint is a path without its query."""

MAJOR = " @"
"""Where a fixture has `major_resources`, an endpoint is its route, then this, then the id of such a resource."""

COUNTS = ("admitted", "attempts", "successes", "failed-auth")


class Rule(Struct, frozen=True):
    """Picks calls by their operation and by the values of their parameters or body members."""

    covers: Coverage = Coverage()
    when: Mapping[str, Any] = {}


class Cost(Rule, frozen=True):
    cost: int = 0
    plus: str | None = None
    """A parameter or body member whose number, or length, is added."""
    per_bytes: int | None = None
    """Adds one unit for every so many bytes of the body."""


class Block(Struct, frozen=True):
    """A penalty that follows a refusal."""

    length: int
    by: tuple[str, ...] | None = None


class Limit(Struct, frozen=True, eq=False):
    name: str
    allow: int | None
    """None counts the calls and never refuses."""
    window: Window
    by: tuple[str, ...] = ("account",)
    covers: Coverage = Coverage()
    counts: str = "admitted"
    cost: int = 1
    """A call that costs nothing is told the figures, and is never refused."""
    costs: tuple[Cost, ...] = ()
    error: str = "rate_limited"
    block: Block | None = None
    screen: bool = False
    """Applied before the route and the token are looked at."""
    enforced: bool = True
    """False on the unlimited plan, where it only gives figures for the headers."""
    report: bool = True
    token_cap: bool = True
    soft: Mapping[str, str] | None = None
    """The headers that an account with soft overage gets in place of a refusal."""
    unit: str = "requests"
    vars: Mapping[str, Any] = {}

    def allowance(self, cap: int | None) -> int | None:
        """What it allows a token that has this cap of its own."""
        return self.allow if cap is None or self.allow is None or not self.token_cap else min(self.allow, cap)
