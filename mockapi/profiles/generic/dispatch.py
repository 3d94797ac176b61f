"""Which handler an operation gets: one of a collection's, an action's, a job's, or the document's own answer."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from mockapi.answers.answers import Answer, Answers
from mockapi.core.absent import ABSENT
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.generic.kin import above_path
from mockapi.profiles.generic.ledger import Ledgers
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.newness import as_new
from mockapi.profiles.generic.resource import Act
from mockapi.profiles.generic.shapes import Shape, has_example, shape_of
from mockapi.profiles.generic.store import Store, path_values
from mockapi.spec import Operation
lazy from mockapi.answers.merging import last_page
lazy from mockapi.profiles.generic import files
lazy from mockapi.profiles.generic.across import across
lazy from mockapi.profiles.generic.actions import Action
lazy from mockapi.profiles.generic.jobs import job_started_by
lazy from mockapi.profiles.generic.listing import Lister
lazy from mockapi.profiles.generic.parts import choosing, part_of, relationship
lazy from mockapi.profiles.generic.starting import starting
lazy from mockapi.profiles.generic.state import State


class Dispatch:
    def __init__(
        self, models: dict[str, Model], ledgers: Ledgers, answers: Callable[[Operation], Answers], is_stateless: bool
    ) -> None:
        self._models, self._ledgers, self._answers, self._is_stateless = models, ledgers, answers, is_stateless
        self._state = cache(lambda model: State(ledgers[model]))

    def act(self, operation: Operation) -> Act:
        if self._answers(operation).chat:
            return _plain
        shape, (model, role) = shape_of(operation.path), self._role(operation)
        near = model or next(iter(self._by_shape.get(shape, ())), None)
        above = [it for it in above_path(self._models, shape) if it.item_shape != shape]
        act: Act = _plain
        owner = model
        if model and role == "list":
            view = model.list_view(operation)
            act = Lister(self._ledgers[model], view, self._is_stateless) if view else act
        elif (
            model
            and model.chosen_in
            and model.parent
            and (role not in ("read", "update") or operation.method == "POST")
        ):
            act = choosing(self._state(model), self._state(model.parent), role)
        elif model:
            act = getattr(self._state(model), role)
        elif (
            above
            and (*above[-1].item_shape, "relationships") == shape[:-1]
            and shape[-1] in above[-1].home.relationships
        ):
            act = relationship(self._state(above.pop()), shape[-1])
        elif above and above[-1].item_shape == shape[:-1]:
            owner = above.pop()
            act = part_of(self._state(owner), operation, shape[-1], Action(self._state(owner), operation, _plain))
        if not model or act is _plain:
            _settle(self._answers(operation).usual)
        if not model or model.noun.startswith("by"):
            for it in (it for cut in (-1, -2) for it in self._by_shape.get(shape[:cut], ()) if it.shape == shape[:cut]):
                if it.is_evident and it.keeps_records and it.roles:
                    act = across(self._state(it), operation, shape[len(it.shape) :], act)
        if operation.method == "GET" and operation.placeholders and files.is_download(self._answers(operation).usual):
            act = self._downloading(operation, act)
        if operation.method != "GET" and near and (jobs := job_started_by(operation, owner, near)):
            is_own = model is not None and role == "create" and model.home is jobs
            act = starting(self._state(model if is_own else jobs), is_own, None if is_own or act is _plain else act)
        elif model and role != "list" and self._answers(operation).stream_types:
            act = _unless_streamed(act)
        return self._under(above, act)

    def errors(self, operation: Operation) -> list[str]:
        """The codes with which a collection may refuse it."""
        model, role = self._role(operation)
        if role == "list":
            return ["invalid_cursor"]
        return ["conflict", "mock_full"] if operation.method != "GET" and (model or operation.placeholders) else []

    def _role(self, operation: Operation) -> tuple[Model | None, str]:
        for model in self._by_shape.get(shape_of(operation.path), ()):
            for role, operations in model.roles.items():
                if operation in operations and model.keeps_records:
                    return model, role
        return None, ""

    @cached_property
    def _by_shape(self) -> dict[Shape, list[Model]]:
        found: dict[Shape, list[Model]] = {}
        for model in self._models.values():
            for shape in (model.shape, model.item_shape):
                found.setdefault(shape, []).append(model)
        return found

    def _under(self, above: list[Model], act: Act) -> Act:
        """A path is 404 if it passes through a record that is."""
        states = [self._state(it) for it in above]

        def checked(call: Call, answer: Answer) -> Reply:
            for state in states:
                state.require(call, *state.item(call, "read"))
            return act(call, answer)

        return checked if states else act

    def _downloading(self, operation: Operation, otherwise: Act) -> Act:
        """The file that came with the record whose id ends the path's parameters."""
        shape, name = shape_of(operation.path), operation.placeholders[-1]
        near = [it for it in self._models.values() if it.id_parameter == name] + above_path(self._models, shape)
        owners = [it.home for it in near if it.keeps_records and it.roles and self._state(it).download is operation]

        def download(call: Call, answer: Answer) -> Reply:
            *parent, record_id = path_values(call)
            for store in (Store(call.sandbox, it, tuple(parent)) for it in owners):
                if reply := files.download(store, record_id, answer, shape[-1], files.OWN):
                    return reply
            return otherwise(call, answer)

        return download


def _plain(call: Call, answer: Answer) -> Reply:
    """The document's own answer, which is true to an uploaded file."""
    value = answer.value(call.sandbox.setup.seed) if call.body is not None and not answer.is_stream else None
    if type(value) is dict and not answer.instead and (upload := files.upload_in(call)):
        return answer.reply(answer.echoed(files.told(upload, value), call))
    return answer.respond(call)


def _settle(answer: Answer) -> None:
    """A sample leads to no page that the mock cannot turn to, and what it says was just made looks new."""

    def ended(value: Any, schema: Any, depth: int) -> Any:
        if type(value) is not dict or depth > 2:
            return value
        value = {name: ended(it, answer.schemas.member(schema, name), depth + 1) for name, it in value.items()}
        return last_page(answer.schemas, schema, value, ABSENT)

    text = b"" if answer.is_stream else answer.static(0).body.lower()
    may_lead = b"next" in text or b"more" in text or b"cursor" in text
    if may_lead and (value := ended(answer.value(0), answer.schema, 0)) != answer.value(0):
        answer.fix(value)
    if answer.status in (201, 202) and type(value := answer.value(0)) is dict and not has_example(answer):
        members, required = (
            answer.schemas.members(answer.schema),
            answer.schemas.flat(answer.schema).get("required", ()),
        )
        new = as_new(answer.schemas, members, set(required), value)
        if new != value and answer.schemas.fits(new, answer.schema, "response"):
            answer.fix(new)


def _unless_streamed(act: Act) -> Act:
    return lambda call, answer: answer.respond(call) if answer.is_stream else act(call, answer)
