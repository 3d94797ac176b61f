"""What the document says of the operations on one collection's paths: their roles, and their envelopes."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from mockapi.answers.answers import Answer, Answers
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.fixture.collections import CollectionSetup
from mockapi.handlers.call import Call
from mockapi.profiles.generic.moulds import View
from mockapi.profiles.generic.shapes import (
    ONLY,
    Place,
    Shape,
    at,
    body_schema,
    find_list,
    find_record,
    has_example,
    outline,
    place_of,
    schema_at,
)
from mockapi.spec import Operation
from mockapi.spec.media import is_json, is_xml
from mockapi.spec.moments import words_of

Act = Callable[[Call, Answer], Reply]
"""A handler, given the answer that the client accepts."""

OTHERS = "*"
MANY = {"bulk", "batch", "many"}
_OF_COLLECTION = {"GET": "list", "QUERY": "list", "POST": "create", "PUT": "save"}
_OF_ITEM = {"GET": "read", "PUT": "replace", "PATCH": "update", "POST": "update", "DELETE": "delete"}
_SEEKING = {"search", "query", "list", "filter", "find", "lookup", "all"}
_PAGED_BY = {"cursor", "pagetoken", "nexttoken", "startcursor", "after", "offset", "page", "pagination"}
_USUAL = CollectionSetup()


class Paths(Struct, frozen=True):
    """What every collection of a document is inferred from."""

    by_shape: Mapping[Shape, list[Operation]]
    setups: Mapping[str, CollectionSetup]
    answers: Callable[[Operation], Answers]


class Resource:
    """Everything but the paths is worked out on first use."""

    def __init__(self, paths: Paths, name: str, shape: Shape, item_shape: Shape) -> None:
        self.paths, self.name, self.shape, self.item_shape = paths, name, shape, item_shape
        self.word = next((it for it in reversed(shape) if "{}" not in it), name)
        self.noun = plain(self.word)
        self.depth = "".join(shape).count("{}")
        """How many parameters pick the parent."""
        self.item_depth = "".join(item_shape).count("{}") - 1
        self._views: dict[Answer, View | None] = {}

    @property
    def setup(self) -> CollectionSetup:
        return self.paths.setups.get(self.name) or self.paths.setups.get(OTHERS) or _USUAL

    def on(self, shape: Shape, *methods: str) -> list[Operation]:
        return [it for it in self.paths.by_shape.get(shape, ()) if it.method in methods]

    @cached_property
    def item(self) -> Operation | None:
        """An operation on one record's path."""
        return min(self.on(self.item_shape, *_OF_ITEM), key=lambda it: it.method != "GET", default=None)

    @cached_property
    def is_search(self) -> bool:
        """As `/books/search` and `/pet/findByStatus` are."""
        return not _SEEKING.isdisjoint(words_of(self.word))

    @cached_property
    def is_single(self) -> bool:
        """As `/settings` is: one record, which is read and written at the collection's own path."""
        if self.item or not self.on(self.shape, "PUT", "PATCH") or not (reads := self.on(self.shape, "GET")):
            return False
        answer = self.paths.answers(reads[0]).usual
        return self._list_place(answer) is None and bool(answer.schemas.members(outline(answer)))

    @cached_property
    def roles(self) -> dict[str, list[Operation]]:
        roles = defaultdict(list)
        for operation in self.on(self.shape if self.is_single else self.item_shape, *_OF_ITEM):
            roles[_OF_ITEM[operation.method]].append(operation)
        for operation in () if self.is_single else self.on(self.shape, *_OF_COLLECTION):
            is_list = operation.method == "POST" and self._lists(operation)
            roles["list" if is_list else _OF_COLLECTION[operation.method]].append(operation)
        return dict(roles)

    @cached_property
    def any_operation(self) -> Operation:
        return next(iter(self.roles.values()))[0]

    def operations(self, *roles: str) -> list[Operation]:
        return [it for role in roles for it in self.roles.get(role, ())]

    def usual(self, role: str) -> Answer | None:
        return self.paths.answers(self.roles[role][0]).usual if role in self.roles else None

    @cached_property
    def listing(self) -> View | None:
        return self.list_view(self.roles["list"][0]) if "list" in self.roles else None

    def list_view(self, operation: Operation) -> View | None:
        answer = self.paths.answers(operation).usual
        return None if (place := self._list_place(answer)) is None else View(answer, place, many=True)

    def view(self, answer: Answer) -> View | None:
        """None if the answer has no place for a record."""
        if answer not in self._views:
            self._views[answer] = None
            is_data = is_json(answer.media_type or "") and not answer.is_stream
            is_object = is_data and answer.schemas.types(answer.schema) == {"object"}  # which spares making a sample
            if is_object or (answer.media_type and type(answer.value(0)) in (dict, list)):
                place = self.record_place(answer.operation, outline(answer))
                if is_object or place or type(answer.value(0)) is dict:
                    self._views[answer] = View(answer, place)
        return self._views[answer]

    def record_place(self, operation: Operation, schema: Any) -> Place:
        found = find_record(operation.schemas, schema, self.noun)
        if len(self.shape) > 1 and not MANY.isdisjoint(words_of(self.word)) and not self.item:
            rows = find_list(operation.schemas, schema, plain(self.shape[-2]))
            found = found if rows is None else (*rows, ONLY)
        if self.is_single and (found[-1:] == (ONLY,) or found[:1] not in (("data",), (self.word,))):
            found = ()
        if self.setup.envelope is None:
            return found
        given, members = place_of(self.setup.envelope), operation.schemas.members(schema)
        return given if not given or not members or given[0] in members else found

    @cached_property
    def own_views(self) -> list[View]:
        """The answers that say what a record is, the most telling first. A 202 may well be about a job instead."""
        read, *writes = (self.usual(role) for role in ("read", "create", "replace", "update"))
        views = [it for it in (read and self.view(read), self.listing) if it]
        written = (self.view(it) for it in writes if it and (it.status != 202 or not views))
        return views + [it for it in written if it]

    def _list_place(self, answer: Answer) -> Place | None:
        if self.setup.list_envelope is not None:
            return place_of(self.setup.list_envelope)
        is_data = not answer.is_stream and (is_json(answer.media_type or "") or is_xml(answer.media_type or ""))
        if not (is_data or self.item):
            return None
        place = find_list(answer.schemas, schema := outline(answer), self.noun)
        if place is None or answer.schemas.types(answer.schemas.items(schema_at(answer.schemas, schema, place))):
            return place
        rows = (
            at(answer.value(0), place) if has_example(answer, place) else None
        )  # only an example can say what they are
        return None if type(rows) is list and rows and type(rows[0]) is not dict else place

    def _lists(self, post: Operation) -> bool:
        """A POST that asks for a page of records, and makes none."""
        if self.item or self.paths.answers(post).status != 200:
            return False
        inputs = {*post.schemas.members(body_schema(post)), *(it.name for it in post.parameters)}
        is_paged = self.setup.paging.style not in (None, "none") or not _PAGED_BY.isdisjoint(map(plain, inputs))
        return (self.is_search or is_paged) and self._list_place(self.paths.answers(post).usual) is not None
