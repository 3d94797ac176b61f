"""A sandbox's starting records."""

from collections.abc import Iterator
from itertools import count, islice
from random import Random
from typing import Any

from mockapi.core.wording import not_one_of
from mockapi.profiles.generic.resource import Resource
from mockapi.profiles.generic.store import Parent, Store
from mockapi.sandbox.records import MAX_RECORDS, Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec.keywords import as_text

MAX_SEEDS = MAX_RECORDS // 2
MAX_MISTAKES = 20
"""Reported for one list."""

Seeds = dict[Parent, dict[str, Record]]
"""Records by parent and id. In a nested collection, those under no parent are given to every parent."""


def read_seeds(resource: Resource, written: Any, where: str, mistakes: list[str]) -> Seeds:
    """`written` is a list of records, a count of samples or, for a nested collection, either of those by parent."""
    if type(written) is not dict or not resource.depth:
        return {(): _records(resource, written, where, mistakes)}
    seeds = {}
    for key, records in written.items():
        parent = tuple(key.split("/", resource.depth - 1))
        if len(parent) != resource.depth:
            mistakes.append(f"{where}.{key}: Give the ids of its {resource.depth} parents, joined by slashes.")
        seeds[parent] = _records(resource, records, f"{where}.{key}", mistakes)
    return seeds


def samples(resource: Resource, number: int) -> dict[str, Record]:
    own = (resource.id_member, *resource.parent_places)
    made = _with_ids(resource, [{k: v for k, v in resource.sample.items() if k not in own}] * number)
    return {record_id: resource.own_copy(record, record_id) for record_id, record in made.items()}


def plant(sandbox: Sandbox, resource: Resource, seeds: Seeds) -> None:
    for parent, records in seeds.items():
        if resource.depth and not parent and records:
            sandbox.scratch.setdefault("shared", {})[resource.name] = records
            return
        Store(sandbox, resource, parent).fill(records)
    sandbox.scratch.setdefault("seeded", set()).add(resource.name)


def _records(resource: Resource, written: Any, where: str, mistakes: list[str]) -> dict[str, Record]:
    if type(written) is int and 0 <= written <= MAX_SEEDS:
        return samples(resource, written)
    if type(written) is not list or len(written) > MAX_SEEDS or not all(type(each) is dict for each in written):
        mistakes.append(f"{where}: This must be a list of records or a count of them, of at most {MAX_SEEDS}.")
        return {}
    mistakes += (where + each for each in islice(_mistakes(resource, written), MAX_MISTAKES))
    return _with_ids(resource, written)


def _given_id(resource: Resource, record: Record) -> str | None:
    given = record.get(resource.id_member or "")
    return None if given is None else as_text(given)


def _with_ids(resource: Resource, records: list[Record]) -> dict[str, Record]:
    random, found = Random(resource.name), {}
    taken = {_given_id(resource, each) for each in records}
    fresh = (resource.new_id(it, random) if it < 3 * len(records) + 1000 else str(it) for it in count(1))
    for record in records:
        if (record_id := _given_id(resource, record)) is None:
            taken.add(record_id := next(each for each in fresh if each not in taken))
        found[record_id] = resource.with_id(record, record_id)
    return found


def _mistakes(resource: Resource, records: list[Record]) -> Iterator[str]:
    schemas, seen = resource.any_operation.schemas, set()
    for index, record in enumerate(records):
        if (record_id := _given_id(resource, record)) is not None:
            if record_id in seen:
                yield f"[{index}]: Another record has the id {record_id}."
            seen.add(record_id)
            record = resource.with_id(record, record_id)
        for name, value in record.items():
            schema = resource.members.get(name)
            if not resource.is_open and name not in resource.members:
                yield f"[{index}].{name}: {not_one_of(name, 'a member of this record', resource.members)}"
            elif (name, value) != (resource.id_member, None) and not schemas.fits(value, schema, "response"):
                problem = next(schemas.validator(schema, "response").iter_errors(value))
                yield f"[{index}].{name}: It does not fit the document: {problem.message[:200]}."
