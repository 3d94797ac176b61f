"""An answer repeats what its request said: the ids in its path, and the members of its body."""

import re
from functools import cached_property
from random import Random
from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.spec import Operation
from mockapi.spec.keywords import as_text
from mockapi.spec.samples import Sampler
lazy from mockapi.answers.variety import samples_by_kind

_IDS = ("id", "gid", "sid", "uuid", "uid")
_HOLDERS = ("data", "result", "item", "record", "resource", "payload", "response", "attributes")
MAX_DEPTH = 8
MAX_ROWS = 200
EFFORT = 4 * 2**20
"""When not all of a body fits, its members are tried one by one, until this many bytes would have been checked."""

Place = tuple[str | int, ...]
Change = tuple[Place, Any]


class Echo:
    """For the values of one schema of one operation."""

    def __init__(self, operation: Operation, schema: Any) -> None:
        self._operation, self._schemas, self._schema = operation, operation.schemas, schema
        self._names: dict[int, dict[str, str]] = {}

    def __call__(self, value: Any, call: Call, *, owns_id: bool = True) -> Any:
        """The value itself, if there is nothing to repeat. What does not fit the schema is left out."""
        tag = self._schemas.discriminator(self._schema).get("propertyName")
        if type(call.body) is dict and type(value) is dict and call.body.get(tag, value.get(tag)) != value.get(tag):
            value = next((it for it in self._kinds if type(it) is dict and it.get(tag) == call.body[tag]), value)
        changes = self._changes(value, call, owns_id)
        if not changes:
            return value
        if self._fits(whole := _changed(value, changes)) or not self._fits(value):
            return whole
        tries = max(3, EFFORT // max(len(call.request.body), 20_000))
        for other in self._kinds[:tries]:  # the request may have named another alternative
            if self._fits(whole := _changed(other, self._changes(other, call, owns_id))):
                return whole
        for change in changes[:tries]:
            value = whole if self._fits(whole := _changed(value, [change])) else value
        return value

    def _fits(self, value: Any) -> bool:
        return self._schemas.fits(value, self._schema, "response")

    @cached_property
    def _kinds(self) -> list[Any]:
        sampler = Sampler(self._schemas, "response", Random(self._operation.id), ok=True)
        return [it for _, it in samples_by_kind(sampler, self._schema, 50, all_children=True)]

    def _changes(self, value: Any, call: Call, owns_id: bool) -> list[Change]:
        body = call.body if type(call.body) is dict else {}
        bodies = [body, *(it for name, it in body.items() if type(it) is dict and (len(body) == 1 or name in _HOLDERS))]
        records = self._records(value, self._schema, ())
        changes: list[Change] = []
        if type(call.body) is list and type(value) is list:
            changes.append(((), self._over(value, call.body, self._schema, 0)))
        elif body and (single := [it for it in records if int not in map(type, it[0])]):
            tries = (self._repeated(*record, it) for record in single for it in bodies)
            changes += max(tries, key=lambda found: sum(len(it) if type(it) is dict else 1 for _, it in found))
        is_free = owns_id
        for place, record, schema in records if self._operation.placeholders else ():
            names = self._members(record, schema)
            for parameter, spellings, own in self._spellings:
                name = next((names[it] for it in spellings if it in names), None)
                if name is None and is_free and int not in map(type, place):
                    name = next((names[it] for it in own if it in names), None)
                    is_free = name is None
                if name is not None and parameter in call.params:
                    given = self._typed(call.params[parameter], record.get(name), self._schemas.member(schema, name))
                    changes.append(((*place, name), given))
        return [it for it in changes if it[1] is not ABSENT]

    @cached_property
    def _spellings(self) -> list[tuple[str, list[str], tuple[str, ...]]]:
        """Each path parameter, the members that refer to it, and those that hold it if the answer is about it."""
        found, path = [], self._operation.path
        for name in self._operation.placeholders:
            before, _, after = path.partition(f"{{{name}}}")
            noun = plain(before.rstrip("/").rpartition("/")[2])
            noun = re.sub("ies$", "y", re.sub("(?<=ss|ch|sh)es$|(?<=x)es$|(?<![sue])s$|(?<=[^i]e)s$", "", noun))
            bare = plain(name).removeprefix(noun) or "id"
            # What follows is an action on it, as in `/cancel`, and not a collection under it.
            is_subject = "{" not in after and not re.search(r"/.*/.|(?<![su])s/?$", after)
            own = (bare, *(_IDS if bare.endswith("id") else ())) if is_subject else ()
            found.append((name, [noun + bare, *([] if plain(name) in _IDS else [plain(name)])], own))
        return found

    def _records(self, value: Any, schema: Any, place: Place) -> list[tuple[Place, dict[str, Any], Any]]:
        """The value, and the objects that it is an envelope for."""
        schemas = self._schemas
        if type(value) is list:
            items = schemas.items(schema)
            return [((*place, n), it, items) for n, it in enumerate(value[:MAX_ROWS]) if type(it) is dict]
        if type(value) is not dict:
            return []
        found = [(place, value, schema)]
        is_record = not value.keys().isdisjoint(_IDS)
        for name, it in value.items() if len(place) < 2 else ():
            if type(it) in (dict, list) and (not is_record or name == "attributes"):
                found += self._records(it, schemas.member(schema, name), (*place, name))
        return found

    def _members(self, record: dict[str, Any], schema: Any) -> dict[str, str]:
        """The members that an answer can show, by their plain names."""
        declared = self._schemas.members(schema)
        if not declared:
            return {plain(name): name for name in record}
        if id(declared) not in self._names:
            hidden = self._schemas.hidden(schema, "response")
            self._names[id(declared)] = {plain(name): name for name in declared if name not in hidden}
        return self._names[id(declared)]

    def _repeated(
        self, place: Place, record: dict[str, Any], schema: Any, given: dict[str, Any], depth: int = 0
    ) -> list[Change]:
        schemas, names, changes = self._schemas, self._members(record, schema), []
        is_open = not schemas.members(schema) and not record and "object" in schemas.types(schema)
        for key, value in given.items():
            if name := key if is_open else names.get(plain(key)):
                member = schemas.member(schema, name)
                if schemas.flat(member).get("readOnly") is not True:
                    changes.append(((*place, name), self._over(record.get(name), value, member, depth + 1)))
        return [it for it in changes if it[1] is not ABSENT]

    def _over(self, sample: Any, given: Any, schema: Any, depth: int) -> Any:
        """What was given, with what only the server can add taken from the sample."""
        schemas = self._schemas
        if type(given) is list:
            first = sample[0] if type(sample) is list and sample else None
            items = [self._over(first, it, schemas.items(schema), depth + 1) for it in given]
            return ABSENT if any(it is ABSENT for it in items) else items
        if type(given) is dict and type(sample) is dict and schemas.members(schema) and depth < MAX_DEPTH:
            return _changed(sample, self._repeated((), sample, schema, given, depth))
        if type(given) is dict:
            kept = {name: self._over(None, it, None, depth + 1) for name, it in given.items()}
            return schemas.travelling({k: it for k, it in kept.items() if it is not ABSENT}, schema, "response")
        return given if given is None or type(given) in (str, int, float, bool) else ABSENT

    def _typed(self, given: Any, sample: Any, schema: Any) -> Any:
        types = self._schemas.types(schema) or {"integer" if type(sample) is int else "string"}
        if types.isdisjoint(("string", "integer", "number")) or type(sample) in (dict, list):
            return ABSENT
        if "string" in types:
            return given if type(given) is int and "integer" in types else as_text(given)
        return int(given) if re.fullmatch(r"-?[0-9]{1,18}", str(given)) else given


def _changed(value: Any, changes: list[Change]) -> Any:
    """A copy, of as little as need be. A change to a place that is no longer there is left out."""
    inside: dict[Any, list[Change]] = {}
    for place, new in changes:
        if not place:
            value, inside = new, {}
        else:
            inside.setdefault(place[0], []).append((place[1:], new))
    if not inside or type(value) not in (dict, list):
        return value
    copy = value.copy()
    for key, its in inside.items():
        if key in (range(len(value)) if type(value) is list else value):
            copy[key] = _changed(value[key], its)
        elif type(value) is dict and not its[0][0]:
            copy[key] = _changed(None, its)
    return copy
