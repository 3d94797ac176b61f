"""The handlers of paths that stand for one member of a record: its `status`, its `company`, its `labels`."""

from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.moulds import bare
from mockapi.profiles.generic.resource import Act
from mockapi.profiles.generic.seeding import opened
from mockapi.profiles.generic.shapes import Place, at, replaced, singular
from mockapi.profiles.generic.showing import Shower
from mockapi.profiles.generic.state import State
from mockapi.profiles.generic.store import ID, Store, path_values
from mockapi.resources.relations import ids_in
from mockapi.sandbox.records import Record
from mockapi.spec import Operation


def part_of(state: State, operation: Operation, word: str, otherwise: Act) -> Act:
    """For a path under one record's. `otherwise` answers wherever the member and the path turn out to differ."""
    member = state.home.by_plain_name.get(plain(word))
    named = [it for it in state.ledger.references.values() if it.name == plain(word)]
    if operation.method == "GET" and named and singular(word) == word:
        reference = min(named, key=lambda it: it.member == member)
        return _referred(state, reference.member, Shower(state.ledger.others[reference.target], operation), otherwise)
    return _member(state, member, otherwise) if member else otherwise


def _referred(state: State, member: str, shower: Shower, otherwise: Act) -> Act:
    def act(call: Call, answer: Answer) -> Reply:
        store, record_id = state.item(call, "read")
        ids = ids_in(state.existing(call, store, record_id).get(member))
        if len(ids) != 1 or shower.home.view(answer) is None:
            return otherwise(call, answer)
        others = opened(call.sandbox, shower.ledger, store.parent[: shower.home.depth])
        return shower.reply(call, answer, others.parent, [State(shower.ledger).existing(call, others, min(ids))])

    return act


def _member(state: State, member: str, otherwise: Act) -> Act:
    schemas, schema = state.home.schemas, state.home.members[member]
    places: tuple[Place, ...] = (member,), ("data", member), ("data",), ()

    def place_in(body: Any) -> Place | None:
        """An object by itself might be anything."""
        found = ((it, at(body, it)) for it in places)
        own = ((it, value) for it, value in found if value is not None and (member in it or type(value) is not dict))
        return next((it for it, value in own if schemas.fits(value, schema, "response")), None)

    def act(call: Call, answer: Answer) -> Reply:
        method = call.operation.method
        store, record_id = state.item(call, "read" if method == "GET" else "write")
        row = state.existing(call, store, record_id)
        if method != "GET":
            is_data = "multipart" not in call.request.headers.get("content-type", "") and type(call.body) is not bytes
            place = place_in(call.body) if is_data else None
            if place is None or (method == "DELETE" and type(at(call.body, place)) is not list):
                return otherwise(call, answer)
            row = _set(state, call, store, record_id, member, _written(method, row.get(member), at(call.body, place)))
        if answer.is_stream or not answer.media_type:
            return answer.respond(call) if method != "GET" else otherwise(call, answer)
        view, sample = state.model.view(answer), answer.value(0)
        if method != "GET" and view and state.home.id_member in view.names:
            return state.shower(call.operation).reply(call, answer, store.parent, [row])
        if (place := place_in(sample)) is not None and ID in row:
            body = replaced(sample, place, row.get(member, [] if type(at(sample, place)) is list else None))
            if schemas.fits(body, answer.schema, "response") and (
                len(place) != 1 or len(sample) == 1 or method != "GET"
            ):
                return answer.reply(body)
        return otherwise(call, answer) if method == "GET" else answer.respond(call)

    return act


def relationship(state: State, name: str) -> Act:
    """JSON:API's `/articles/{id}/relationships/author`."""
    place = "relationships", name, "data"

    def act(call: Call, answer: Answer) -> Reply:
        method = call.operation.method
        store, record_id = state.item(call, "read" if method == "GET" else "write")
        row = state.existing(call, store, record_id)
        if method != "GET":
            value = _written(method, at(row, place), at(call.body, ("data",)))
            row = _set(state, call, store, record_id, place[0], replaced(row.get(place[0]), place[1:], value))
        sample = answer.value(0) if answer.media_type else None
        body = replaced(sample, ("data",), at(row, place) or ([] if type(at(sample, ("data",))) is list else None))
        is_shown = sample and answer.schemas.fits(body, answer.schema, "response")
        return answer.reply(body) if is_shown else answer.respond(call)

    return act


def choosing(state: State, parent: State, role: str) -> Act:
    """Under `/issues/{id}/labels`, a write changes which labels the issue has, and never removes a label."""
    model, member = state.model, state.model.chosen_in or ""
    names = {singular(model.noun) + it for it in ("", "s", "id", "ids")} | {"ids", "data"}

    def act(call: Call, answer: Answer) -> Reply:
        given = call.body
        if type(given) is dict:
            given = [it for name, it in given.items() if plain(name) in names]
        store = opened(call.sandbox, state.ledger, path_values(call)[: model.depth], "write")
        ids = sorted(ids_in(given)) if role in ("create", "save") else [path_values(call)[-1]]
        if role == "create" and not ids:
            ids = [row[ID] for row in state.make(call)[1]]
        labels = Store(call.sandbox, state.home, store.parent)
        rows = [State(state.ledger.others[state.home]).existing(call, labels, it) for it in ids]
        above, parent_id = parent.item(call)
        old = [] if role == "save" else _listed(parent.existing(call, above, parent_id).get(member))
        named = [it for each in ids for it in _listed(parent.ledger.naming(member, each))]
        _set(parent, call, above, parent_id, member, _written("DELETE" if role == "delete" else "POST", old, named))
        if role == "delete" or not rows:
            return answer.respond(call)
        return state.shower(call.operation).reply(call, answer, store.parent, rows)

    return act


def _listed(value: Any) -> list[Any]:
    return value if type(value) is list else [] if value is None else [value]


def _written(method: str, old: Any, value: Any) -> Any:
    """On a list, POST adds and DELETE takes away."""
    if type(value) is not list or method not in ("POST", "DELETE"):
        return value
    return _listed(old) + _without(value, _listed(old)) if method == "POST" else _without(_listed(old), value)


def _without(old: list[Any], gone: list[Any]) -> list[Any]:
    named = {each for it in gone for each in ids_in(it) or [repr(it)]}
    return [it for it in old if named.isdisjoint(ids_in(it) or [repr(it)])]


def _set(state: State, call: Call, store: Store, record_id: str, member: str, value: Any) -> Record:
    old, sent = state.existing(call, store, record_id), {member: value}
    added = _without(value, _listed(old.get(member))) if type(value) is list else value
    state.ledger.refuse_dangling(call.sandbox, store.parent, {member: added} | state.home.linked(sent))
    record = state.ledger.form(None).rules.touch(bare(old), call.now) | sent
    return state.store(call, store, record_id, record, sent, old)
