"""How a profile looks after a sandbox's records, apart from any call."""

from collections.abc import Collection, Iterable, Mapping, MutableMapping
from typing import Any

from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Operation


class Keeper:
    """For input that will not do, a method raises `ApiError("invalid_request")` with a detail that names the cause."""

    def populate(self, sandbox: Sandbox) -> None:
        """Give a new sandbox its records: the fixture's `records`, then `records` and `stock` of `sandbox.setup`."""

    def plan_changed(self, sandbox: Sandbox) -> None:
        """Bring the records in line with a new plan."""

    def cap_usage(self, sandbox: Sandbox) -> Mapping[str, int]:
        """How much of each of the plans' caps is in use."""
        return {}

    def odd_pages(self, operation: Operation) -> Collection[str]:
        """The values of a sandbox's `odd_pages` that would change this list."""
        return ()

    def inferred(self) -> Iterable[str]:
        """Lines for `mockapi validate`, on what was guessed from the document."""
        return ()

    def contradictions(self) -> Iterable[str]:
        """Where the document lets a client write what it does not let an answer show."""
        return ()

    def names(self) -> Collection[str]:
        """The collections that a test can read and set. The two methods below are given only these."""
        return ()

    def open(self, sandbox: Sandbox, name: str) -> MutableMapping[str, Record]:
        """A collection's records by id, oldest first, as the API shows them."""
        raise NotImplementedError

    def snapshot(self, sandbox: Sandbox, name: str, last: int | None) -> Iterable[Record]:
        """All the records, or the `last` few, oldest first. Another thread may read it while the sandbox changes."""
        records = self.open(sandbox, name)
        return [records[key] for key in list(records)[-(last or 0) :]]

    def replace(self, sandbox: Sandbox, name: str, written: Any) -> None:
        """`written` is a list of records or a count, as under the fixture's `records`."""
        raise NotImplementedError
