"""The handler of a path under one record's: an action on it, or a file that belongs to it."""

from functools import cached_property

from mockapi.answers.answers import Answer
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic import files
from mockapi.profiles.generic.effects import applied, effects_of
from mockapi.profiles.generic.moulds import bare
from mockapi.profiles.generic.newness import is_state
from mockapi.profiles.generic.resource import Act
from mockapi.profiles.generic.shapes import at, named_schema, shape_of, singular
from mockapi.profiles.generic.state import State
from mockapi.sandbox.records import Record
from mockapi.spec import Operation

_STATES = ("status", "state", "progress")
_COPIES = ("duplicate", "copy", "clone")
_CONTENT = ("content", "upload", "file")
"""The paths that take the record's own file, and not one that merely belongs to it, such as its avatar."""


class Action:
    """An operation on a path under one record's, such as `POST /projects/{id}/archive`."""

    def __init__(self, state: State, operation: Operation, otherwise: Act) -> None:
        self.state, self.operation, self._otherwise = state, operation, otherwise
        self.name = shape_of(operation.path)[-1]
        setups = state.home.setup.actions, state.model.setup.actions
        given = next((it[operation.id] for it in setups if operation.id in it), None)
        is_write = operation.method not in ("GET", "HEAD", "QUERY")
        self._changed = state.home.attributes if given is None and state.home.attributes else state.home
        guessed = effects_of(self._changed, self.name, is_undone=operation.method == "DELETE") if is_write else {}
        self.effects: Record = guessed if given is None else dict(given)
        self._is_write = is_write

    @cached_property
    def shows_record(self) -> bool:
        home = self.state.home
        view = self.state.model.view(home.paths.answers(self.operation).usual)
        if view is None or not home.views:
            return False
        own, usual = (named_schema(home.schemas, it.schema) for it in (view, home.views[0]))
        shared = view.names & home.members.keys()
        if own and usual:
            return own == usual or (bool(self.effects) and shared == view.names)
        is_noun = singular(self.name) != self.name  # what is posted to `/notes` is a note, however like a task it looks
        return bool(self.effects and shared) or (len(shared) > 0.75 * len(view.names) > 1 and not is_noun)

    @cached_property
    def _reads_state(self) -> bool:
        """As `GET /jobs/{id}/status` does."""
        home = self.state.home
        view = self.state.model.view(home.paths.answers(self.operation).usual) if not self._is_write else None
        return view is not None and self.name in _STATES and any(map(is_state, view.names & home.members.keys()))

    @cached_property
    def _assignee(self) -> str | None:
        """The member that `assign` sets."""
        names = ("assigneeid", "assignedtoid", "assignedto", "assignee") if self.name == "assign" else ()
        return next(filter(None, map(self.state.home.by_plain_name.get, names)), None)

    def __call__(self, call: Call, answer: Answer) -> Reply:
        state, form = self.state, self.state.ledger.form(self.operation)
        if self._reads_state:
            return state.read(call, answer)
        store, record_id = state.item(call, "write" if self._is_write else "read")
        row = state.existing(call, store, record_id)
        if not self._is_write:
            return files.download(store, record_id, answer, self.name) or self._otherwise(call, answer)
        body = at(call.body, form.place)
        if self._assignee and type(body) is dict:
            body = {self._assignee if plain(name) in ("userid", "user") else name: it for name, it in body.items()}
        sent, upload = state.sent(call, form, store, body)
        sent = {name: it for name, it in sent.items() if name in state.home.members and name != state.home.id_member}
        if upload:
            files.keep(store, record_id, files.OWN if self.name in _CONTENT else self.name, upload)
            sent = sent if self.name in _CONTENT else {}
        if self.shows_record and self.name in _COPIES:
            record_id = state.ledger.fresh_id(store)
            record = bare(row) | _stamps(state, call) | sent
            row = state.store(call, store, record_id, record, sent, None)
        elif self.effects or (sent and (upload or self.shows_record or self._assignee)):
            record = form.rules.touch(bare(row), call.now)
            if self._changed is state.home:
                record = applied(state.home, record, self.effects, call.now)
            else:
                record["attributes"] = applied(self._changed, record.get("attributes") or {}, self.effects, call.now)
            row = state.store(call, store, record_id, record | sent, sent, row)
        view = state.model.view(answer)
        if view is None or answer.is_stream or not self.shows_record:
            return self._otherwise(call, answer)
        extra = {name: it for name, it in view.mould.sample.items() if name not in state.home.members}
        return state.shower(self.operation).reply(call, answer, store.parent, [extra | row])


def _stamps(state: State, call: Call) -> Record:
    return {name: state.home.stamp(name, call.now) for names in state.home.stamps for name in names}
