"""Finding, naming and removing an account's records. A collection is named for its resource."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from mockapi.core.reply import Reply
from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker.problems import invalid, not_found
from mockapi.sandbox.records import Record, member
from mockapi.sandbox.sandbox import Sandbox


def seconds(call: Call) -> int:
    return call.now // SECOND


def new_id(sandbox: Sandbox) -> str:
    return str(UUID(int=sandbox.random.getrandbits(128), version=4))


def find(call: Call, resource: str, record_id: str, pointer: str | None = None) -> Record:
    """An id from the path that leads nowhere is a 404. One from the body, at `pointer`, is a 422."""
    record = call.sandbox.records[resource].get(record_id.lower())
    if record is not None:
        return record
    if pointer:
        raise invalid(pointer, f"This account has no {resource} {record_id}.", "not_found")
    raise not_found(resource, record_id)


def find_all(call: Call, resource: str, ids: Iterable[str], pointer: str) -> list[Record]:
    return [find(call, resource, it, pointer) for it in dict.fromkeys(map(str.lower, ids))]


def save(call: Call, resource: str, record: Record) -> Record:
    return call.sandbox.records[resource].put(record["id"], record)


def owned(call: Call, resource: str, owner: str, owner_id: str) -> list[Record]:
    """The records whose member `owner` is this id."""
    return call.sandbox.records[resource].find(member(owner), owner_id)


def remove_owned(call: Call, resource: str, owner: str, owner_id: str) -> list[Record]:
    records = owned(call, resource, owner, owner_id)
    for record in records:
        call.sandbox.records[resource].remove(record["id"])
    return records


def remove(call: Call, resource: str, record: Record, *echoed: str) -> Record:
    """Gives the start of the receipt that every DELETE answers with."""
    call.sandbox.records[resource].remove(record["id"])
    return {"id": record["id"], "deleted": True, "type": resource, **pick(record, echoed)}


def pick(record: Mapping[str, Any], names: Iterable[str]) -> Record:
    return {name: record[name] for name in names if name in record}


def created(path: str, row: Record) -> Reply:
    return Reply.json(row, 201, {"Location": f"{path}/{row['id']}"})
