"""A sandbox's starting records."""

from random import Random
from typing import Any

from mockapi.profiles.generic.resource import Resource
from mockapi.profiles.generic.store import Parent, Store
from mockapi.sandbox.records import MAX_RECORDS, Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import FileError
from mockapi.spec.keywords import as_text
from mockapi.wording import not_one_of

MAX_SEEDS = MAX_RECORDS // 2

Seeds = dict[Parent, dict[str, Record]]
"""Records by parent and id. In a nested collection, those under no parent are given to every parent."""


def read_seeds(resource: Resource, written: Any) -> Seeds:
    """`written` is a list of records, a count of samples or, for a nested collection, either of those by parent."""
    where = f"records.{resource.name}"
    if type(written) is not dict or not resource.depth:
        return {(): _records(resource, written, where)}
    seeds = {}
    for key, records in written.items():
        parent = tuple(key.split("/", resource.depth - 1))
        if len(parent) != resource.depth:
            raise FileError(f"{where}.{key}: Give the ids of its {resource.depth} parents, joined by slashes.")
        seeds[parent] = _records(resource, records, f"{where}.{key}")
    return seeds


def plant(sandbox: Sandbox, resource: Resource, seeds: Seeds) -> None:
    for parent, records in seeds.items():
        if resource.depth and not parent and records:
            sandbox.scratch.setdefault("shared", {})[resource.name] = records
            return
        if sandbox.records.size + len(records) > MAX_RECORDS:
            raise FileError(f"records.{resource.name}: A sandbox holds at most {MAX_RECORDS} records in all.")
        store = Store(sandbox, resource, parent)
        for record_id, record in records.items():
            store.put(record_id, record)
    sandbox.scratch.setdefault("seeded", set()).add(resource.name)


def _records(resource: Resource, written: Any, where: str) -> dict[str, Record]:
    if type(written) is int and 0 <= written <= MAX_SEEDS:
        written = [{name: value for name, value in resource.sample.items() if name != resource.id_member}] * written
    elif type(written) is not list or len(written) > MAX_SEEDS or not all(type(each) is dict for each in written):
        raise FileError(f"{where}: This must be a list of records or a count of them, of at most {MAX_SEEDS}.")
    schemas, random, number = resource.any_operation.schemas, Random(resource.name), 0
    given = [None if (it := each.get(resource.id_member)) is None else as_text(it) for each in written]
    taken, records = set(given), {}
    for index, (record, record_id) in enumerate(zip(written, given, strict=True)):
        if record_id in records:
            raise FileError(f"{where}[{index}]: Another record has the id {record_id}.")
        while record_id is None or (given[index] is None and record_id in taken):
            number += 1
            record_id = resource.new_id(number, random) if number < 3 * len(written) + 1000 else str(number)
        taken.add(record_id)
        record = resource.with_id(record, record_id)
        for name, value in record.items():
            if not resource.is_open and name not in resource.members:
                raise FileError(
                    f"{where}[{index}].{name}: {not_one_of(name, 'a member of this record', resource.members)}"
                )
            schema = resource.members.get(name)
            if not schemas.fits(value, schema, "response"):
                problem = next(schemas.validator(schema, "response").iter_errors(value))
                raise FileError(f"{where}[{index}].{name}: It does not fit the document: {problem.message[:200]}.")
        records[record_id] = record
    return records
