"""What a collection's records are: their members, their ids and their times."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any
from urllib.parse import quote

from mockapi.core.wording import plain
from mockapi.fixture.collections import CollectionSetup
from mockapi.profiles.generic.kin import Kin
from mockapi.profiles.generic.moulds import HIDDEN, Mould, View
from mockapi.profiles.generic.shapes import (
    ID_NAMES,
    ONLY,
    Place,
    at,
    body_schema,
    named_schema,
    options,
    replaced,
    schema_at,
    singular,
)
from mockapi.profiles.generic.times import is_created, is_time, is_updated, written
from mockapi.resources.fields import Field, number_of
from mockapi.sandbox.records import Record
from mockapi.spec import Operation
from mockapi.spec.schemas import Schemas
from mockapi.spec.templates import PLACEHOLDER

WRITES = ("create", "save", "replace", "update")


class Model(Kin):
    """Ask `home` about records: a collection that shows another's has only its own paths to speak of."""

    @cached_property
    def schemas(self) -> Schemas:
        return self.any_operation.schemas

    @cached_property
    def writers(self) -> list[tuple[Model, Operation]]:
        """The operations that write its records, each with the collection whose path it is on."""
        owners = [self, *(it for it in self.joined if not it.is_search)] if self.item else [self]
        return [(it, operation) for it in owners for operation in it.operations(*WRITES)]

    @cached_property
    def views(self) -> list[View]:
        """A path such as `/tasks/{id}` may leave it to `/projects/{id}/tasks` to say what a new record is."""
        borrowed = () if "create" in self.roles else (it for it in self.joined if "create" in it.roles)
        found: dict[object, View] = {}
        for view in (*self.own_views, *(view for it in borrowed for view in it.own_views)):
            name = named_schema(self.schemas, view.schema)
            # A schema that was seen already tells nothing new, unless it comes with an example of its own.
            found.setdefault(view if name is None or (name in found and view.is_authored) else name, view)
        return list(found.values())

    @cached_property
    def moulds(self) -> list[Mould]:
        """Those that ask anything of a record."""
        return [it.mould for it in self.views if it.mould.is_strict]

    @cached_property
    def required(self) -> set[str]:
        return {name for mould in self.moulds for name in mould.required}

    @cached_property
    def members(self) -> dict[str, Any]:
        """The schema of each member that some answer shows."""
        found: dict[str, Any] = {}
        for mould in (it.mould for it in self.views):
            found |= {name: mould.members.get(name) for name in (*mould.members, *mould.sample) if name not in found}
        return {name: it for name, it in found.items() if not self.schemas.keyword(it, "writeOnly")}

    @cached_property
    def by_plain_name(self) -> dict[str, str]:
        return {plain(name): name for name in self.members}

    @cached_property
    def requested(self) -> dict[str, Any]:
        """The schema of each member that some request may give, by its plain name."""
        found: dict[str, Any] = {}
        for owner, operation in self.writers:
            schema = schema_at(self.schemas, body_schema(operation), owner.request_place(operation))
            members = self.schemas.members(schema).items()
            found |= {plain(name): it for name, it in members if not self.schemas.keyword(it, "readOnly")}
        return found | {plain(it): self._linkage(it) for it in self.relationships}

    @cached_property
    def attributes(self) -> Model | None:
        """JSON:API keeps a record's own members one level down."""
        is_nested = "type" in self.members and self.schemas.members(self.members.get("attributes"))
        return _Attributes(self) if is_nested else None

    @cached_property
    def relationships(self) -> dict[str, str]:
        """JSON:API's, each with the kind of record that it leads to. A row repeats them in hidden members."""
        found = {}
        for name in self.schemas.members(self.members.get("relationships")) if "type" in self.members else ():
            linkage = self._linkage(name)
            kinds = options(self.schemas, self.schemas.member(self.schemas.items(linkage) or linkage, "type"))
            found[name] = singular(plain(str(next(iter(kinds), name))))
        return found

    def linked(self, record: Record) -> Record:
        given = record.get("relationships") if self.relationships else None
        names = given.keys() & self.relationships.keys() if type(given) is dict else ()
        return {HIDDEN + plain(it): at(given, (it, "data")) for it in names}

    def with_links(self, record: Record) -> Record:
        """A sample whose relationships lead to the ids that its hidden members were given."""
        for name in self.relationships:
            place, member = ("relationships", name, "data"), HIDDEN + plain(name)
            if member in record and (data := at(record, place)):
                link = replaced(data[0] if type(data) is list else data, ("id",), record[member])
                record = replaced(record, place, [link] if type(data) is list else link)
        return record

    def _linkage(self, name: str) -> Any:
        return schema_at(self.schemas, self.members["relationships"], (name, "data"))

    def request_place(self, operation: Operation) -> Place:
        place = self.record_place(operation, body_schema(operation))
        if self.setup.envelope is None:  # the record's own `data` is not an envelope
            place = place[: next((end for end, name in enumerate(place) if name in self.home.members), None)]
        return place

    def stored_as(self, name: str) -> str | None:
        """Where a record has the member with this plain name. One that no answer shows can still be filtered by."""
        return self.by_plain_name.get(name) or (HIDDEN + name if name in self.requested else None)

    def field(self, place: Place) -> Field:
        schemas, name = self.schemas, place[-1]
        schema, sample = self.members.get(place[0]) or self.requested.get(place[0][1:]), self.sample.get(place[0])
        is_many = False
        for step in (*place[1:], None):
            if type(sample) is list or "array" in schemas.types(schema):
                schema, sample, is_many = schemas.items(schema), at(sample, ("[]",)), True
            if step:
                schema, sample = schemas.member(schema, step), at(sample, (step,))
        if type(sample) is bool or schemas.types(schema) - {"null"} == {"boolean"}:
            return Field(place, "flag", is_many)
        if is_time(name, schemas.keyword(schema, "format"), sample):
            return Field(place, "time", is_many)
        is_number = number_of(sample) is not None or not schemas.types(schema).isdisjoint(("integer", "number"))
        return Field(place, "number" if is_number else "text", is_many)

    @cached_property
    def is_open(self) -> bool:
        return not self.views or self.views[0].mould.is_open

    @cached_property
    def sample(self) -> Record:
        """A whole record, from the answers that are about the same thing as the first."""
        record: Record = {}
        for view in self.views:
            if not record or self.id_member in view.mould.sample:
                record |= {name: value for name, value in view.mould.sample.items() if name not in record}
        return record

    @cached_property
    def id_parameter(self) -> str:
        return self.item.placeholders[-1] if self.item else "id"

    @cached_property
    def id_member(self) -> str | None:
        if self.is_single:
            return None
        return self.setup.id or self.id_among(self.members) or ("id" if self.is_open else None)

    def id_among(self, members: Iterable[str]) -> str | None:
        names, asked, kind = {plain(it): it for it in members}, plain(self.id_parameter), singular(self.noun)
        # `certId` of a certificate, or `listId` of a mailing list
        stems = [it[:-2] for it in names if it.endswith("id")]
        akin = [f"{it}id" for it in stems if it in ("entity", "object") or kind.startswith(it) or kind.endswith(it)]
        choices = (asked, asked.removeprefix(kind), *ID_NAMES, kind + "id", "key", "slug", *akin)
        return next((names[it] for it in choices if it in names), None)

    def typed(self, member: str, text: str, sample: Record | None = None) -> Any:
        """A path parameter's text, as the type that a member has."""
        model = (sample or self.sample).get(member)
        is_number = type(model) in (int, float) or (model is None and self.field((member,)).kind == "number")
        return int(text) if is_number and re.fullmatch(r"-?[0-9]{1,19}", text) and int(text) >= -(2**63) else text

    @cached_property
    def link(self) -> str | None:
        """Where it shows some of another collection's records, the member that says which are under each parent."""
        return None if self.chosen_in else self._link

    @cached_property
    def chosen_in(self) -> str | None:
        """Where it is the parent that lists which are its own, as an issue does its labels, the member that does."""
        link, parent = self._link, self.parent.home if self.parent else None
        if not (link and parent) or link[:1] != HIDDEN or link[1:] in self.home.requested:
            return None
        names = singular(self.noun) + "ids", self.noun
        listed = (parent.stored_as(it) for it in names if it in parent.requested)
        attaches = any(body_schema(it) is None for it in self.operations("replace", "update"))
        return next(listed, HIDDEN + names[0] if attaches else None)

    @cached_property
    def _link(self) -> str | None:
        if self.depth <= self.home.depth:
            return None
        kind = singular(self.parent.noun if self.parent else plain(self.shape[-3] if len(self.shape) > 2 else ""))
        asked = plain(self.any_operation.placeholders[self.depth - 1])
        names = [asked] if asked not in ID_NAMES else []
        names += [kind + ending for ending in ("id", "sid", "gid", "", "ids", "s")]
        names += [plain(name) for name, it in self.home.relationships.items() if it == kind]
        found = filter(None, map(self.home.stored_as, [*names, *self._other_names(kind)]))
        return self.setup.parent_member or next((it for it in found if it != self.home.id_member), HIDDEN + kind)

    def _other_names(self, kind: str) -> list[str]:
        roles = ("owner", "assignee", "author") if kind == "user" else ()
        return [role + ending for role in roles for ending in ("id", "")]

    @cached_property
    def parent_places(self) -> dict[str, int]:
        """Members that repeat a parent's id, as `project_id` does under `/projects/{projectId}`, with its place."""
        home = self.home
        places: dict[str, int] = {}
        for place, name in enumerate(self.any_operation.placeholders[: self.depth]):
            kinds = [singular(it.noun) + "id" for it in self.ancestors if it.item_depth == place]
            named = (home.by_plain_name.get(it) for it in (plain(name), *kinds) if it not in ID_NAMES)
            places |= {member: place for member in named if member and member != home.id_member}
        link = self.link or self.setup.parent_member
        return places | {link: self.depth - 1} if link and self.depth else places

    def path_to(self, operation: Operation, values: Iterable[str]) -> str:
        remaining = iter(values)
        return PLACEHOLDER.sub(lambda _: quote(next(remaining, ""), safe=""), operation.path)

    @cached_property
    def stamps(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The members that hold when a record was made, and when it last changed."""
        dated = [name for name, value in self.sample.items() if type(value) in (int, float, str) or value is None]
        return tuple(filter(is_created, dated)), tuple(filter(is_updated, dated))

    def stamp(self, member: str, now: int) -> Any:
        """An instant, written as the member's sample is."""
        if (model := self.sample.get(member)) is None:
            schema = self.members.get(member)
            is_day = self.schemas.keyword(schema, "format") == "date"
            model = 0 if "integer" in self.schemas.types(schema) else "2030-01-01" if is_day else ""
        return written(model, now // 10**6)


class _Attributes(Model):
    def __init__(self, outer: Model) -> None:
        super().__init__(outer.paths, outer.name, outer.shape, outer.item_shape, {})
        self._outer, self.home, self.id_member = outer, self, None
        self.writers = [(self, operation) for _, operation in outer.writers]
        self.views = [View(it.answer, (*it.place, *[ONLY] * it.many, "attributes")) for it in outer.views]

    @property
    def setup(self) -> CollectionSetup:
        return CollectionSetup()

    def request_place(self, operation: Operation) -> Place:
        return *self._outer.request_place(operation), "attributes"
