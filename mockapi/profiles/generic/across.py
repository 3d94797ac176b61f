"""The handlers of paths beside a collection's list, which count, look up, change or delete its records."""

from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.criteria import Criteria
from mockapi.profiles.generic.moulds import View
from mockapi.profiles.generic.resource import MANY, Act
from mockapi.profiles.generic.seeding import opened
from mockapi.profiles.generic.shapes import Place, Shape, at, body_schema, find_list, replaced
from mockapi.profiles.generic.state import State
from mockapi.profiles.generic.store import Store, path_values
from mockapi.resources.fields import Among, text_of
from mockapi.resources.relations import ids_in
from mockapi.resources.selection import Selection
from mockapi.spec import Operation
from mockapi.spec.moments import words_of

_COUNTS: tuple[Place, ...] = (), ("count",), ("total",), ("data", "count"), ("count", "value")


def across(state: State, operation: Operation, rest: Shape, otherwise: Act) -> Act:
    """`rest` is the path after the collection's own."""
    method, words = operation.method, [it for each in rest for it in words_of(each)]
    if method == "GET" and rest == ("count",):
        return lambda call, answer: _count(state, call, answer) or otherwise(call, answer)
    if method == "GET" and words[:1] == ["by"] and rest[1:] == ("{}",):
        member = state.home.by_plain_name.get("".join(words[1:]))
        return (
            (lambda call, answer: _find(state, member, call, answer) or otherwise(call, answer))
            if member
            else otherwise
        )
    if MANY.isdisjoint(words) or "{}" in rest or method == "GET":
        return otherwise
    if method == "DELETE" or not {"delete", "destroy"}.isdisjoint(words):
        return lambda call, answer: _delete(state, call, answer, otherwise)
    place = find_list(operation.schemas, body_schema(operation), state.home.noun)
    if place is not None and (method == "PATCH" or "update" in words):
        return lambda call, answer: _update(state, place, call, answer) or otherwise(call, answer)
    return otherwise


def _store(state: State, call: Call, purpose: str) -> Store:
    return opened(call.sandbox, state.ledger, path_values(call)[: state.model.depth], purpose)


def _count(state: State, call: Call, answer: Answer) -> Reply | None:
    shower, sample = state.shower(call.operation), answer.value(0)
    place = next((it for it in _COUNTS if type(at(sample, it)) is int), None)
    criteria, store = Criteria(shower.meanings, shower.inputs.declared, call.now), _store(state, call, "list")
    for name, value in shower.inputs.given(call).items():
        if meaning := shower.meanings.of(name):
            criteria.add(name, meaning, value)
    return None if place is None else answer.reply(replaced(sample, place, store.count(*criteria.tests) + store.unseen))


def _find(state: State, member: str, call: Call, answer: Answer) -> Reply | None:
    store, wanted = _store(state, call, "read"), path_values(call)[-1]
    test = Among(state.home.field((member,)), frozenset([wanted]))
    for _, row in Selection(store.rows, [*store.scope, test]).walk():
        return state.shower(call.operation).reply(call, answer, store.parent, [row])
    if store.is_pristine and not len(store.deleted):
        return None
    raise ApiError("not_found", f"No {state.ledger.kind} has the {member} {wanted[:100]}.")


def _delete(state: State, call: Call, answer: Answer, otherwise: Act) -> Reply:
    store, given = _store(state, call, "write"), call.params | (call.body if type(call.body) is dict else {})
    names = "ids", "inputs", "data", state.home.noun, state.ledger.kind + "ids"
    named: list[Any] = [it.split(",") if type(it) is str else it for name, it in given.items() if plain(name) in names]
    for record_id in sorted(ids_in(call.body if type(call.body) is list else named)):
        if not store.is_deleted(record_id):
            state.ledger.delete(store, record_id)
    return otherwise(call, answer)


def _update(state: State, place: Place, call: Call, answer: Answer) -> Reply | None:
    store, name, bodies = _store(state, call, "write"), state.home.id_member, at(call.body, place)
    form = state.ledger.form(next(iter(state.home.operations("update", "create")), None))
    named = [it for it in bodies if type(it) is dict and it.get(name) is not None] if type(bodies) is list else []
    rows = [state.patch(call, form, store, text_of(it[name]), it) for it in named]
    shown = find_list(answer.schemas, answer.schema, state.home.noun)
    if shown is None or not rows:
        return None
    records = state.shower(call.operation).records(call, View(answer, shown, many=True), store.parent, rows)
    return answer.reply(replaced(answer.value(0), shown, records))
