"""Members that hold other records' ids, and what becomes of a record when the one that it names is deleted."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

from msgspec import Struct

from mockapi.sandbox.records import Record, Records, SortKey


def ids_in(value: Any) -> frozenset[str]:
    """A reference is an id, an object that has one, or a list of either."""
    if type(value) is list:
        return frozenset().union(*map(ids_in, value))
    if type(value) is dict:
        return ids_in(next((value[it] for it in ("id", "gid", "sid", "uuid") if it in value), None))
    return frozenset([str(value)] if type(value) in (str, int) and value != "" else ())


@cache
def referring(name: str) -> SortKey:
    """The index of the ids that a member holds."""
    return lambda record: ids_in(record.get(name))


class Relation(Struct, frozen=True):
    """`member`, in the records of the collection `source`, holds ids of the collection `target`."""

    source: str
    member: str
    target: str
    on_delete: Literal["cascade", "detach", "keep"] = "cascade"
    """`detach` takes the id out of a list, and sets any other member to null."""


class Relations:
    def __init__(self, relations: Iterable[Relation]) -> None:
        self._all = list(relations)

    def delete(self, records: Records, name: str, record_id: str) -> dict[str, dict[str, Record]]:
        """Remove a record and all that depends on it. Gives what else was removed, by collection and id."""
        records[name].remove(record_id)
        removed: dict[str, dict[str, Record]] = {}
        gone = [(name, record_id)]
        for target, target_id in gone:
            for relation in (it for it in self._all if it.target == target and it.on_delete != "keep"):
                source = records[relation.source]
                for child_id in source.ids(referring(relation.member), target_id):
                    child = source[child_id]
                    if relation.on_delete == "cascade":
                        source.remove(child_id)
                        removed.setdefault(relation.source, {})[child_id] = child
                        gone.append((relation.source, child_id))
                    else:
                        source.put(child_id, child | {relation.member: _without(child[relation.member], target_id)})
        return removed


def _without(value: Any, record_id: str) -> list[Any] | None:
    return [it for it in value if record_id not in ids_in(it)] if type(value) is list else None
