"""What the rules know besides the journal: the API, and how many workers call it."""

import re
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from mockapi.engine.profile import Profile
from mockapi.engine.route import Route
from mockapi.fixture.model import Fixture
from mockapi.spec import Operation

RESET = re.compile(r"\$\{?reset(_in)?(?:_exact)?\}?")


class Context(Struct, frozen=True, dict=True):
    profile: Profile
    callers: int | None = None
    """Exactly so many workers make each call, and make it once. `mockapi check` knows that."""
    workers: int = 1
    """There are at least so many workers, whatever each calls."""
    max_workers: int | None = None
    """And at most so many."""

    @property
    def fixture(self) -> Fixture:
        return self.profile.fixture

    @property
    def fewest_workers(self) -> int:
        return min(self.workers, self.max_workers or self.workers)

    @property
    def most_workers(self) -> int | None:
        return self.callers or self.max_workers

    @cached_property
    def reset_headers(self) -> Mapping[str, bool]:
        return reset_headers(self.fixture)

    def takes_keys(self, operation_id: str | None) -> bool:
        operation = self.profile.document.operations.get(operation_id or "")
        return operation is not None and takes_keys(self.profile, operation)


def reset_headers(fixture: Fixture) -> dict[str, bool]:
    """The headers that hold just a reset, and whether each counts from now rather than from the epoch."""
    found = {name: RESET.fullmatch(header.value) for name, header in fixture.headers.items()}
    return {name: bool(it[1]) for name, it in found.items() if it}


def advised_wait(fixture: Fixture) -> int | None:
    """What the API asks for after a throttling refusal that states no wait."""
    wait: int | None = (fixture.check or {}).get("advised_wait")
    return wait


def takes_keys(profile: Profile, operation: Operation) -> bool:
    """Whether an idempotency key makes the operation safe to repeat, by the fixture or by the document."""
    declared = (it.name for it in operation.parameters if it.location == "header")
    return Route(profile, operation).idempotent or any(map(is_key_header, declared))


def is_key_header(name: str) -> bool:
    return "idempoten" in name.lower()
