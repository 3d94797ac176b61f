"""What the document says of one collection's records: their envelopes, their ids, and who sets each member."""

import re
from collections.abc import Iterable
from email.utils import format_datetime
from functools import cached_property, lru_cache
from random import Random
from typing import Any
from urllib.parse import quote
from zlib import crc32

from mockapi.answers.answers import Answer, Answers
from mockapi.core.time import to_datetime
from mockapi.core.wording import plain
from mockapi.fixture.state import CollectionSetup
from mockapi.profiles.generic.shapes import (
    ID_NAMES,
    Place,
    View,
    find_list,
    find_record,
    outline,
    place_of,
    singular,
)
from mockapi.spec import Operation
from mockapi.spec.keywords import as_text
from mockapi.spec.samples import Sampler
from mockapi.spec.texts import believable

_CREATED = re.compile(r"(date|time)?(created|creation|create|inserted)(at|on|date|time|timestamp|utc)?")
_UPDATED = re.compile(r"(date|time|last)?(updated|update|modified)(at|on|date|time|timestamp|utc)?")
_ITEM_ROLES = ("read", "replace", "update", "delete")


class Resource:
    """Everything but the paths is worked out on first use."""

    def __init__(
        self,
        name: str,
        noun: str,
        shape: tuple[str, ...],
        item_shape: tuple[str, ...],
        roles: dict[str, list[Answers]],
        setup: CollectionSetup,
    ) -> None:
        self.name, self.noun, self.roles, self.setup = name, noun, roles, setup
        self.shape, self.item_shape = shape, item_shape
        self.depth = "".join(shape).count("{}")
        """How many parameters pick the parent."""
        self.item_depth = "".join(item_shape).count("{}") - 1
        self.item = next((roles[role][0].operation for role in _ITEM_ROLES if role in roles), None)
        self._views: dict[Answer, View | None] = {}

    @property
    def is_plausible(self) -> bool:
        return self.item is not None or self.list_place is not None

    @cached_property
    def list_place(self) -> Place | None:
        if "list" not in self.roles:
            return None
        if self.setup.list_envelope is not None:
            return place_of(self.setup.list_envelope)
        answer = self.roles["list"][0].usual
        return find_list(answer.schemas, outline(answer), self.noun)

    @cached_property
    def listing(self) -> View | None:
        return None if self.list_place is None else View(self.roles["list"][0].usual, self.list_place, many=True)

    def view(self, answer: Answer) -> View | None:
        """None if the answer has no place for a record."""
        if answer not in self._views:
            self._views[answer] = None
            if answer.media_type and type(answer.value(0)) in (dict, list):
                place = self.record_place(answer.operation, outline(answer))
                self._views[answer] = View(answer, place) if place or type(answer.value(0)) is dict else None
        return self._views[answer]

    def record_place(self, operation: Operation, schema: Any) -> Place:
        found = find_record(operation.schemas, schema, self.noun)
        if self.setup.envelope is None:
            return found
        given, members = place_of(self.setup.envelope), operation.schemas.members(schema)
        return given if not given or not members or given[0] in members else found

    @cached_property
    def views(self) -> list[View]:
        """The answers that say what a record is, the most telling first."""

        def single(*roles: str) -> list[View | None]:
            return [self.view(self.roles[role][0].usual) for role in roles if role in self.roles]

        return list(filter(None, [*single("read"), self.listing, *single("create", "replace", "update")]))

    @cached_property
    def members(self) -> dict[str, Any]:
        """The schema of each member that some answer shows."""
        found: dict[str, Any] = {}
        for view in self.views:
            found |= {
                name: view.mould.members.get(name)
                for name in (*view.mould.members, *view.mould.sample)
                if name not in found
            }
        return found

    @cached_property
    def by_plain_name(self) -> dict[str, str]:
        return {plain(name): name for name in self.members}

    @cached_property
    def is_open(self) -> bool:
        return not self.views or self.views[0].mould.is_open

    @cached_property
    def sample(self) -> dict[str, Any]:
        """A whole record, from the answers that are about the same thing as the first."""
        record: dict[str, Any] = {}
        for view in self.views:
            if not record or self.id_member in view.mould.sample:
                record |= {name: value for name, value in view.mould.sample.items() if name not in record}
        return record

    @cached_property
    def id_parameter(self) -> str:
        return self.item.placeholders[-1] if self.item else "id"

    @cached_property
    def id_member(self) -> str | None:
        return self.setup.id or self._id_among(self.members) or ("id" if self.is_open else None)

    def _id_among(self, members: Iterable[str]) -> str | None:
        names, asked, kind = {plain(it): it for it in members}, plain(self.id_parameter), singular(self.noun)
        # `certId` of a certificate, or `listId` of a mailing list
        stems = [it[:-2] for it in names if it.endswith("id")]
        akin = [f"{it}id" for it in stems if it in ("entity", "object") or kind.startswith(it) or kind.endswith(it)]
        choices = (asked, asked.removeprefix(kind), *ID_NAMES, kind + "id", "key", "slug", *akin)
        return next((names[it] for it in choices if it in names), None)

    def shown(self, view: View, record: dict[str, Any]) -> dict[str, Any]:
        """An answer that has no place for the id under its usual name may have one under another."""
        if self.id_member in view.mould.sample or self.id_member not in record:
            return record
        alias = self._id_among(view.mould.sample)
        return (
            record | {alias: self.typed(alias, as_text(record[self.id_member]), view.mould.sample)} if alias else record
        )

    def with_id(self, record: dict[str, Any], record_id: str) -> dict[str, Any]:
        return record | {self.id_member: self.typed(self.id_member, record_id)} if self.id_member else record

    @cached_property
    def parent_places(self) -> dict[str, int]:
        """Members that repeat a parent's id, as `project_id` does under `/projects/{projectId}`, with its place."""
        return {
            member: place
            for place, name in enumerate(self.any_operation.placeholders[: self.depth])
            if (member := self.by_plain_name.get(plain(name))) and member != self.id_member
        }

    def parent_members(self, parent: tuple[str, ...]) -> dict[str, Any]:
        return {name: self.typed(name, parent[it]) for name, it in self.parent_places.items() if it < len(parent)}

    def own_copy(self, sampled: dict[str, Any], record_id: str) -> dict[str, Any]:
        """Members of the sample, for one record: its other ids are its own too, and its links name it."""
        if not self._personal:
            return sampled
        model, own = as_text(self.sample[self.id_member or ""]), dict(sampled)
        number = int(record_id) if re.fullmatch("[0-9]{1,9}", record_id) else crc32(record_id.encode()) >> 2
        for name in self._personal & sampled.keys() if record_id != model else ():
            text = as_text(sampled[name])
            if plain(name) in ID_NAMES:
                own[name] = self.typed(name, self._styled_id(text, number, Random(record_id)))
            else:
                own[name] = re.sub(rf"(.*/){re.escape(model)}(?=$|[/.?])", rf"\g<1>{quote(record_id, safe='')}", text)
        return own

    @cached_property
    def _personal(self) -> set[str]:
        model = self.sample.get(self.id_member or "")
        others = {} if model is None else {k: v for k, v in self.sample.items() if k != self.id_member}
        ids = {name for name, it in others.items() if plain(name) in ID_NAMES and type(it) in (int, str)}
        return ids | {name for name, it in others.items() if type(it) is str and f"/{as_text(model)}" in it}

    def typed(self, member: str, text: str, sample: dict[str, Any] | None = None) -> Any:
        """A path parameter's text, as the type that a member has."""
        is_number = type((sample or self.sample).get(member)) in (int, float) and re.fullmatch(r"-?[0-9]{1,19}", text)
        return int(text) if is_number and int(text) >= -(2**63) else text

    def new_id(self, number: int, random: Random) -> str:
        """An id in the style of the document's own, which both the record and the item's path accept."""
        for attempt in range(20):
            text = (
                self._styled_id(self._model_id, number, random) if attempt == 0 else self._sampled_id(attempt, random)
            )
            if all(
                validator.is_valid(int(text) if numeric and text.isdecimal() else text)
                for validator, numeric, _ in self._id_rules
            ):
                return text
        return str(number)

    def _styled_id(self, model: str, number: int, random: Random) -> str:
        if model.isascii() and model.isdecimal():
            return str(int(model) + number)
        if len(model) == 36 and model.count("-") == 4:
            return believable("", "uuid", random)
        if len(model) > 8 and model[-8:].isalnum() and not model.isalpha():
            return f"{model[:-8]}{random.getrandbits(32):08x}"
        return f"{singular(self.noun)}_{random.getrandbits(32):08x}"

    def _sampled_id(self, attempt: int, random: Random) -> str:
        schema = self._id_rules[attempt % len(self._id_rules)][2]
        return as_text(Sampler(self.any_operation.schemas, "response", random, examples=False).sample(schema, "id"))

    @cached_property
    def any_operation(self) -> Operation:
        return next(iter(self.roles.values()))[0].operation

    @cached_property
    def _model_id(self) -> str:
        if (
            any(numeric for _, numeric, _ in self._id_rules)
            and not str(self.sample.get(self.id_member or "")).isdecimal()
        ):
            return "0"
        model = self.sample.get(self.id_member or "")
        return "" if model is None else as_text(model)

    @cached_property
    def _id_rules(self) -> list[tuple[Any, bool, Any]]:
        schemas = self.any_operation.schemas
        rules = [it.schema for it in (self.item.parameters if self.item else ()) if it.name == self.id_parameter]
        rules.append(self.members.get(self.id_member or ""))
        return [
            (schemas.validator(each, "response"), bool(schemas.types(each) & {"integer", "number"}), each)
            for each in rules
            if each
        ]

    @cached_property
    def stamps(self) -> tuple[list[str], list[str]]:
        """The members that hold when a record was made, and when it last changed."""
        dated = [name for name, value in self.sample.items() if type(value) in (int, float, str) or value is None]
        created = [it for it in dated if _CREATED.fullmatch(plain(it))]
        return created, [it for it in dated if _UPDATED.fullmatch(plain(it))]

    def stamp(self, member: str, now: int) -> Any:
        """An instant, written as the member's sample is."""
        model = self.sample[member]
        if isinstance(model, int | float):
            return now // 1000 if model > 10**11 else now // 10**6
        return _written_like(model or "", now // 10**6)


@lru_cache(maxsize=64)
def _written_like(model: str, seconds: int) -> str:
    moment = to_datetime(seconds * 10**6)
    if model[3:4] == ",":
        return format_datetime(moment)
    if len(model) == 10:
        return moment.isoformat()[:10]
    ending = re.fullmatch(r"(\.\d+)?(Z|[-+]\d\d:?\d\d)", model[19:])
    return moment.isoformat()[:19] + (re.sub(r"\d", "0", ending[0]).replace("-", "+") if ending else "Z")
