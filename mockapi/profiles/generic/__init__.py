"""The profile of every user's document: samples for its answers, and state for the collections in its paths."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.answers.behaviour import Behaviour, Handler
from mockapi.answers.links import with_origin
from mockapi.answers.refusals import can_carry, declared_status, reshape
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.wording import not_one_of
from mockapi.fixture.model import ErrorShape, Fixture
from mockapi.handlers.call import Call
from mockapi.handlers.keeper import Keeper
from mockapi.profiles.generic.inference import infer, shape_of
from mockapi.profiles.generic.seeding import Seeds, plant, read_seeds, samples
from mockapi.profiles.generic.state import State, path_values
from mockapi.profiles.generic.store import Store
from mockapi.sandbox.records import MAX_RECORDS
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Document, FileError, Operation


class Generic(Behaviour, Keeper):
    def __init__(self, document: Document, fixture: Fixture) -> None:
        super().__init__(document, fixture)
        self.keeper = self
        self._answers = self.answers
        self._mistakes: list[str] = []
        self._capped = {
            name: state
            for plan in fixture.plans.values()
            for name in plan.caps
            if (state := self._named(name, f"plans.{plan.name}.caps"))
        }
        self._seeds: dict[tuple[str, int], Seeds] = {}
        self._read_seeds(fixture.records, "records")
        for name, setup in fixture.sandboxes.items():
            self._read_seeds(setup.records, f"sandboxes.{name}.records")
        for name in fixture.collections or ():
            if name in self.collections and not self.collections[name].resource.roles:
                self._mistakes.append(f"collections.{name}: Its paths have no operation that lists, reads or writes.")
        if self._mistakes:
            raise FileError("\n".join(dict.fromkeys(self._mistakes)))

    @cached_property
    def collections(self) -> dict[str, State]:
        resources = infer(self.document, self.fixture.collections or {}, self._answers, self._mistakes)
        return {name: State(resource) for name, resource in resources.items()}

    def handler(self, operation: Operation) -> Handler:
        answers, shape = self._answers(operation), shape_of(operation.path)
        act: Callable[[Call, Answer], Reply] = _sample
        parents = []
        for state in self.collections.values():
            item = state.resource.item_shape
            if len(item) < len(shape) and shape[: len(item)] == item and "delete" in state.resource.roles:
                parents.append(state)
            for role, operations in state.resource.roles.items():
                if answers in operations:
                    act = getattr(state, role)

        def handle(call: Call) -> Reply:
            if preferred := answers.preferred(call):
                return preferred
            for parent in parents:
                parent.refuse_deleted(call.sandbox, path_values(call))
            return act(call, answers.accepted(call))

        return lambda call: with_origin(handle(call), call)

    def populate(self, sandbox: Sandbox) -> None:
        seeds = self._seeds_of(sandbox.setup.records)
        if sandbox.setup.stock:
            operation, count = sandbox.setup.stock
            for name, state in self.collections.items():
                if any(each.operation.id == operation for each in state.resource.roles.get("list", ())):
                    seeds[name] = {(): samples(state.resource, count)}
        for name, each in seeds.items():
            plant(sandbox, self.collections[name].resource, each)

    def cap_usage(self, sandbox: Sandbox) -> Mapping[str, int]:
        """A nested collection is capped parent by parent, and the parent of its newest record stands for them."""
        usage = {}
        for name, state in self._capped.items():
            _, newest = next(sandbox.records[name].walk(descending=True), (None, {"parent": ()}))
            usage[name] = len(Store(sandbox, state.resource, newest["parent"]))
        return usage

    def refusal(self, call: Call, error: ApiError, reply: Reply) -> Reply:
        if not self.fixture.errors[error.code].generic:
            return reply
        reply.status = declared_status(call.operation, error.code, reply.status)
        return with_origin(reshape(self._answers(call.operation), reply), call)

    def undeclared(self, operation: Operation, codes: list[str]) -> Iterator[tuple[int, ErrorShape]]:
        """Of the engine's refusals and this profile's own, those that do not take a shape from the document."""
        answers = self._answers(operation)
        codes = [*codes, *(["not_acceptable"] if answers.usual.media_type else [])]
        for state in self.collections.values():
            if any(answers in each for each in state.resource.roles.values()):
                codes += ["invalid_cursor"] if operation.method == "GET" else ["conflict", "mock_full"]
        for code in codes:
            shape = self.fixture.errors[code]
            status = declared_status(operation, code, shape.status) if shape.generic else shape.status
            if not (shape.generic and operation.refusal(status) and can_carry(answers.negotiate(status, ""))):
                yield status, shape

    def _read_seeds(self, records: Mapping[str, Any], where: str) -> None:
        """Once for each list in the fixture, since sandboxes share records."""
        for name, written in records.items():
            if (state := self._named(name, where)) and state.resource.roles:
                self._seeds[name, id(written)] = read_seeds(state.resource, written, f"{where}.{name}", self._mistakes)
        total = sum(len(each) for seeds in self._seeds_of(records).values() for each in seeds.values())
        if records and total > MAX_RECORDS:
            self._mistakes.append(f"{where}: A sandbox holds at most {MAX_RECORDS} records in all.")

    def _seeds_of(self, own: Mapping[str, Any]) -> dict[str, Seeds]:
        """A sandbox's own records replace the fixture's, collection by collection."""
        return {name: self._seeds.get((name, id(it)), {}) for name, it in {**self.fixture.records, **own}.items()}

    def _named(self, name: str, where: str) -> State | None:
        if name not in self.collections:
            self._mistakes.append(f"{where}.{name}: {not_one_of(name, 'a collection', self.collections)}")
        return self.collections.get(name)


def _sample(call: Call, answer: Answer) -> Reply:
    return answer.respond(call)


BEHAVIOUR = Generic
