"""Finding, naming, relating and removing an account's records. A collection is named for its resource."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from msgspec import Struct

from mockapi.core.reply import Reply
from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.resources.relations import Relation, Relations, referring
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
lazy from mockapi.profiles.hosttracker.problems import invalid, not_found

DAY = 86_400
RELATIONS = Relations(
    [
        *(Relation(it, "monitorId", "monitor") for it in ("alert", "report", "coverage", "pastCoverage", "component")),
        *(Relation(it, "contactId", "contact") for it in ("alert", "report", "membership", "notification")),
        *(Relation(it, "pageId", "statusPage") for it in ("component", "subscriber", "incident", "template")),
        Relation("coverage", "windowId", "maintenance"),
        Relation("membership", "groupId", "contactGroup"),
        Relation("subscriber", "componentId", "component"),
        Relation("incident", "componentIds", "component", "detach"),
        Relation("notification", "monitorId", "monitor", "detach"),
        Relation("webhook", "monitorIds", "monitor", "detach"),
    ]
)

Removed = Mapping[str, Mapping[str, Record]]
"""What went with a deleted record, by collection and id."""


class At(Struct, frozen=True):
    """An instant of an account at which no call is being made: work has fallen due, or a test has fired an event."""

    sandbox: Sandbox
    now: int
    withheld: str | None = None
    """An event that the caller will send itself."""


Moment = Call | At


def seconds(moment: Moment) -> int:
    return moment.now // SECOND


def new_id(sandbox: Sandbox) -> str:
    return str(UUID(int=sandbox.random.getrandbits(128), version=4))


def find(moment: Moment, resource: str, record_id: str, pointer: str | None = None) -> Record:
    """An id from the path that leads nowhere is a 404. One from the body, at `pointer`, is a 422."""
    record = moment.sandbox.records[resource].get(record_id.lower())
    if record is not None:
        return record
    if pointer:
        raise invalid(pointer, f"This account has no {resource} {record_id[:200]}.", "not_found")
    raise not_found(resource, record_id)


def find_all(moment: Moment, resource: str, ids: Iterable[str], pointer: str) -> list[Record]:
    return [find(moment, resource, it, pointer) for it in dict.fromkeys(map(str.lower, ids))]


def in_path(call: Call, resource: str) -> Record:
    return find(call, resource, call.params.get(f"{resource}Id") or call.params["id"])


def save(moment: Moment, resource: str, record: Record) -> Record:
    return moment.sandbox.records[resource].put(record["id"], record)


def expire(moment: Moment, resource: str, record: Record) -> None:
    """Remove a record when its `expiresAt` comes."""
    collection, record_id = moment.sandbox.records[resource], record["id"]
    moment.sandbox.scheduler.at(record["expiresAt"] * SECOND, lambda _: collection.remove(record_id))


def owned(moment: Moment, resource: str, owner: str, owner_id: str) -> list[Record]:
    """The records whose member `owner` is this id."""
    collection = moment.sandbox.records[resource]
    return collection.find(referring(owner), owner_id) if collection else []


def count_owned(moment: Moment, resource: str, owner: str, owner_id: str) -> int:
    return moment.sandbox.records[resource].count(referring(owner), owner_id)


def remove_owned(moment: Moment, resource: str, owner: str, owner_id: str) -> list[Record]:
    records = owned(moment, resource, owner, owner_id)
    for record in records:
        moment.sandbox.records[resource].remove(record["id"])
    return records


def remove(moment: Moment, resource: str, record: Record, *echoed: str) -> tuple[Record, Removed]:
    """Gives the start of the receipt that every DELETE answers with, and what else went."""
    removed = defaultdict(dict, RELATIONS.delete(moment.sandbox.records, resource, record["id"]))
    return {"id": record["id"], "deleted": True, "type": resource, **pick(record, echoed)}, removed


def pick(record: Mapping[str, Any], names: Iterable[str]) -> Record:
    return {name: record[name] for name in names if name in record}


def without_nulls(row: Record, *names: str) -> Record:
    """The vendor leaves these members out where they have no value."""
    return {name: it for name, it in row.items() if it is not None or name not in names}


def created(call: Call, row: Record) -> Reply:
    return Reply.json(row, 201, {"Location": f"{call.operation.path.format_map(call.params)}/{row['id']}"})
