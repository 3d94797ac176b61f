"""How one collection stands to the others: whose records its paths show, and whose path it lies under."""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

from mockapi.profiles.generic.moulds import View
from mockapi.profiles.generic.resource import Paths, Resource
from mockapi.profiles.generic.shapes import ID_NAMES, ONLY, Shape, body_schema, named_schema, singular
from mockapi.spec.moments import words_of

_BULK_WORDS = {"bulk", "batch", "create", "with", "list", "array", "many"}


class Kin(Resource):
    def __init__(self, paths: Paths, name: str, shape: Shape, item_shape: Shape, peers: dict[str, Self]) -> None:
        """`peers` are all the paths that might be collections, this one among them, by name."""
        super().__init__(paths, name, shape, item_shape)
        self.peers = peers

    @property
    def is_evident(self) -> bool:
        """Whether its own paths show that it is a collection."""
        return bool(self.name in self.paths.setups or self.item or (self.on(self.shape, "GET") and self.listing))

    @cached_property
    def keeps_records(self) -> bool:
        if not self.setup.state:
            return False
        if self.shape[-3:-1] == ("{}", "relationships") and "relationships" in self.parent_names:
            return False
        if self.is_single and self.own_names == {self.word} and self.name not in self.paths.setups:
            return self.word not in self.parent_names  # as a contact's `status` is
        if self.is_evident or self.is_single or self.listing:
            return True
        if "create" not in self.roles or not (self.own_views or self._is_bulk):
            return False
        # What is created here can be seen elsewhere: by a search, at the top, or by a path under its id.
        size, searches = len(self.item_shape), (it for it in self.peers.values() if it.is_search and it is not self)
        is_used = any(shape[:size] == self.item_shape for shape in self.paths.by_shape)
        return is_used or self.home is not self or any(it.home is self for it in searches)

    @cached_property
    def home(self) -> Self:
        """Where its records are kept: `/projects/{id}/tasks` and `/tasks/search` show those of `/tasks`."""
        if self.setup.same_as is not None:
            other = self.peers.get(self.setup.same_as)
            return other.home if other and not other.setup.same_as else self
        return next((it.home for it in self._homes() if it.setup.state and self._is_like(it)), self)

    @cached_property
    def joined(self) -> list[Self]:
        """The other collections that show its records."""
        near = (it for it in self.peers.values() if it.noun == self.noun or it.is_search or it.setup.same_as)
        return [it for it in near if it is not self and it.home is self]

    @cached_property
    def ancestors(self) -> list[Self]:
        """The collections whose records its path passes through, the outermost first."""
        return above_path(self.peers, self.shape)

    @cached_property
    def parent(self) -> Self | None:
        return next((it for it in self.ancestors if it.item_depth + 1 == self.depth), None)

    @property
    def own_names(self) -> set[str]:
        return self.own_views[0].names if self.own_views else set()

    @property
    def parent_names(self) -> set[str]:
        return self.parent.own_names if self.parent else set()

    def called(self, noun: str) -> Self | None:
        """The collection that a name such as `project` stands for, where an id alone, or with our parent's, will do."""
        found = (it for it in self.peers.values() if singular(it.noun) == noun and it.keeps_records)
        near = (it.home for it in found if not it.is_single)
        return next((it for it in near if not it.item_depth or self._lies_beside(it)), None)

    def _lies_beside(self, other: Self) -> bool:
        return self.shape[: len(other.shape) - 1] == other.shape[:-1]

    @property
    def _is_bulk(self) -> bool:
        """As `/books/batch` and `/user/createWithList` are, if they are sent a list of records."""
        words = set(words_of(self.word))
        if self.item or words.isdisjoint(("bulk", "batch", "create")) or not words <= _BULK_WORDS:
            return False
        return any(self.record_place(it, body_schema(it))[-1:] == (ONLY,) for it in self.operations("create"))

    def _homes(self) -> Iterator[Self]:
        others = [it for it in self.peers.values() if it is not self and not it.is_search and not it.setup.same_as]
        if self.is_search and self.listing and not self.item:
            before = [singular(it) for it in self.shape[:-1] if "{}" not in it][-1:]
            yield from (it for it in others if it.shape == self.shape[:-1] and it.roles)
            yield from (it for it in others if [singular(it.word)] == before and not it.depth and it.roles)
            if name := self._schema_name(self.listing):
                makers = (it for it in others if not it.depth and (it.item or it.on(it.shape, "POST")))
                yield from (it for it in makers if name in map(self._schema_name, it.own_views[:1]))
        elif self._is_bulk:
            yield from (it for it in others if it.shape == self.shape[:-1] and "create" in it.roles)
        elif self.depth and not self.is_single:
            same = (it for it in others if it.noun == self.noun and it.depth < self.depth)
            yield from (it for it in same if it.is_evident and (not it.depth or self._lies_beside(it)))

    def _is_like(self, other: Self) -> bool:
        """Whether most of what the one says of a record, the other says too."""
        if not (self.own_views and other.own_views):
            return bool(other.own_views)
        if self._is_bulk:
            return True
        own, theirs = self.own_views[0].names, other.own_views[0].names
        if len({it for each in (self, other) for it in each.id_patterns}) > 1:
            return False
        return len(own & theirs) > min(len(own), len(theirs)) * 0.6 or own == theirs

    @property
    def id_patterns(self) -> list[str]:
        """Records whose ids are spelt differently are of different kinds, however alike they look."""
        view, schemas = self.own_views[0], self.own_views[0].answer.schemas
        ids = (it for name, it in schemas.members(view.schema).items() if name in ID_NAMES)
        return [pattern for it in ids if (pattern := schemas.keyword(it, "pattern"))][:1]

    def _schema_name(self, view: View) -> str | None:
        return named_schema(view.answer.schemas, view.schema)


def above_path[K: Kin](peers: dict[str, K], shape: Shape) -> list[K]:
    found = (it for it in peers.values() if shape[: len(it.item_shape)] == it.item_shape)
    return sorted((it for it in found if it.keeps_records and not it.is_single), key=lambda it: len(it.item_shape))
