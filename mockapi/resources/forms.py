"""Creating, replacing and patching a record. Each gives a new one, for the caller to check and then store."""

from collections.abc import Callable, Container, Mapping
from typing import Any

from msgspec import Struct

from mockapi.core.time import SECOND
from mockapi.resources.patches import merged_with
from mockapi.sandbox.records import Record


def in_seconds(member: str, now: int) -> int:
    return now // SECOND


class Form(Struct, frozen=True):
    """What a write may set in a record, and what the server adds."""

    writable: Container[str] | None = None
    """None for every member that is sent."""
    defaults: Record = {}
    """For the members that a create or a replace leaves out."""
    created: tuple[str, ...] = ()
    updated: tuple[str, ...] = ()
    """These two name the members that hold when the record was made, and when it last changed."""
    stamp: Callable[[str, int], Any] = in_seconds
    """Writes an instant as one of those members has it."""

    def create(self, own: Record, sent: Mapping[str, Any], now: int) -> Record:
        """`own` is the server's part, such as the id."""
        record = own | self.defaults | own
        for name in self.created + self.updated:
            record[name] = self.stamp(name, now)
        record |= self._taken(sent)
        return record

    def replace(self, old: Record, sent: Mapping[str, Any], now: int) -> Record:
        kept = {name: value for name, value in old.items() if self.writable is not None and name not in self.writable}
        stamps = {name: old[name] for name in self.created if name in old}
        return self.touch(kept | self.defaults | kept | stamps, now) | self._taken(sent)

    def patch(self, old: Record, sent: Mapping[str, Any], now: int, *, removes: bool = False) -> Record:
        """Objects are merged. With `removes`, a null takes a member away, as in JSON Merge Patch."""
        record: Record = merged_with(self.touch(old, now), self._taken(sent), removes)
        return record

    def touch(self, record: Record, now: int) -> Record:
        return record | {name: self.stamp(name, now) for name in self.updated}

    def _taken(self, sent: Mapping[str, Any]) -> Record:
        return dict(sent) if self.writable is None else {it: sent[it] for it in sent if it in self.writable}
