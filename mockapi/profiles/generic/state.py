"""The handlers that read and write one record: create, read, replace, update, delete, and the actions on it."""

from functools import cache, cached_property
from math import inf
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.answers.links import STAND_IN
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic import files
from mockapi.profiles.generic.form import Form
from mockapi.profiles.generic.jobs import NOUNS, POLLS, Job
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.listing import Lister
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.moulds import bare
from mockapi.profiles.generic.seeding import opened
from mockapi.profiles.generic.shapes import ONLY, at
from mockapi.profiles.generic.showing import Shower, note_misfit
from mockapi.profiles.generic.store import ID, Parent, Store, path_values
from mockapi.resources.patches import patched
from mockapi.sandbox.records import Record
from mockapi.spec import Operation, Upload
from mockapi.spec.keywords import as_text

ALWAYS_KEPT = 5_000
"""Records, even where the API has no way to show so many. A test or a handler may still ask for them."""


class State:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.model, self.home = ledger, ledger.model, ledger.home
        self.shower = cache(lambda operation: Shower(ledger, operation))

    @cached_property
    def job(self) -> Job:
        return Job(self.home)

    def create(self, call: Call, answer: Answer) -> Reply:
        store, rows = self.make(call)
        if not rows:
            return answer.respond(call)
        headers = None
        if self.home.item and len(rows) == 1 and (answer.status in (201, 202) or answer.declares("location")):
            headers = {"Location": call.origin + self.location(call, store.parent, rows[0][ID])}
        return self.shower(call.operation).reply(call, answer, store.parent, rows, headers)

    save = create
    """`PUT` on the collection's own path, with the id in the body."""

    def make(self, call: Call, job: Job | None = None) -> tuple[Store, list[Record]]:
        home, form = self.home, self.ledger.form(call.operation)
        store, is_batch = opened(call.sandbox, self.ledger, path_values(call), "write"), form.place[-1:] == (ONLY,)
        bodies = at(call.body, form.place[:-1]) if is_batch else [at(call.body, form.place)]
        if "multipart" in call.request.headers.get("content-type", "") and self._answers_many(call.operation):
            bodies = files.one_each(call.body)
        rows = []
        for body in bodies if type(bodies) is list and bodies and type(bodies[0]) is not list else ():
            sent, upload = self.sent(call, form, store, body)
            chosen = sent.get(home.id_member or "") if home.id_member in form.writable else None
            if self._joins and type(body) is dict and (joiner := body.get(home.id_parameter)) is not None:
                known = Store(call.sandbox, self._joins, ()).get(as_text(joiner)) or {}
                chosen, sent = joiner, {name: it for name, it in known.items() if name in home.members} | sent
            record_id = self.ledger.fresh_id(store) if chosen in (None, "") else as_text(chosen)
            old = None if chosen is None else store.get(record_id)
            if old is not None and call.operation.method == "POST" and "409" in call.operation.raw["responses"]:
                raise ApiError("conflict", f"The {self.ledger.kind} {record_id[:100]} exists already.")
            record = self.blank(call, form, store, record_id, sent, old)
            record = job.started(store, record_id, record, call.now) if job else record
            rows.append(self.store(call, store, record_id, record, sent, old, upload))
        return store, rows

    def read(self, call: Call, answer: Answer) -> Reply:
        store, record_id = self.item(call, "read")
        row = self.existing(call, store, record_id)
        if ID not in row and "mockapi-probe" in call.request.headers and not self.model.is_single:
            raise ApiError("not_found")  # the engine is checking `If-None-Match`, for which a sample is no record
        if POLLS in row or (self._is_job and self.job.states):
            row = self.job.polled(store, row, call.now) if ID in row else self.job.long_done(row)
        return self.shower(call.operation).reply(call, answer, store.parent, [row])

    def replace(self, call: Call, answer: Answer) -> Reply:
        (store, record_id), form = self.item(call), self.ledger.form(call.operation)
        old = store.get(record_id)
        if old is None and "201" not in call.operation.raw["responses"] and not self.model.is_single:
            self.existing(call, store, record_id)
        sent, upload = self.sent(call, form, store, at(call.body, form.place))
        # Where nothing is required, PUT is how the API updates some members, and leaves the rest.
        if self._merges(call.operation) and not store.is_deleted(record_id) and (old or self.home.setup.samples):
            record = form.rules.touch(bare(self.existing(call, store, record_id)), call.now) | sent
        else:
            record = self.blank(call, form, store, record_id, sent, old)
        row = self.store(call, store, record_id, record, sent, old, upload)
        if {"200", "201"} <= call.operation.raw["responses"].keys() and old is None:
            answer = self.model.paths.answers(call.operation).negotiate(201, call.request.headers.get("accept", ""))
        return self.shower(call.operation).reply(call, answer, store.parent, [row])

    def update(self, call: Call, answer: Answer) -> Reply:
        (store, record_id), form = self.item(call), self.ledger.form(call.operation)
        is_steps = type(call.body) is list and all(type(it) is dict and {"op", "path"} <= it.keys() for it in call.body)
        row = self.patch(call, form, store, record_id, call.body if is_steps else at(call.body, form.place), is_steps)
        return self.shower(call.operation).reply(call, answer, store.parent, [row])

    def patch(self, call: Call, form: Form, store: Store, record_id: str, body: Any, is_steps: bool = False) -> Record:
        old, upload = self.existing(call, store, record_id), None
        if is_steps:
            before = form.rules.touch(bare(old), call.now)
            record = patched(before, body)
            form.check_patched(before, record)
            sent = {name: it for name, it in record.items() if before.get(name) != it}
            self.ledger.refuse_dangling(call.sandbox, store.parent, sent)
        else:
            sent, upload = self.sent(call, form, store, body)
            removes = "merge-patch" in call.request.headers.get("content-type", "")
            related = {name: sent[name] for name in sent.keys() & self.ledger.references.keys()}
            record = form.rules.patch(bare(old) | related, sent, call.now, removes=removes)
        return self.store(call, store, record_id, record, sent, old, upload)

    def delete(self, call: Call, answer: Answer) -> Reply:
        store, record_id = self.item(call)
        row = self.existing(call, store, record_id)
        self.ledger.delete(store, record_id)
        view = self.model.view(answer)
        if view is None or self.home.id_member not in view.mould.sample:
            return answer.respond(call)
        receipt = view.mould.sample | row | dict.fromkeys(view.mould.sample.keys() & {"deleted"}, True)
        return self.shower(call.operation).reply(call, answer, store.parent, [receipt])

    def item(self, call: Call, purpose: str = "write") -> tuple[Store, str]:
        """Of the record that the call's path names, or passes through."""
        values = path_values(call)
        depth, record_id = self.model.item_depth, "" if self.model.is_single else values[self.model.item_depth]
        return opened(call.sandbox, self.ledger, values[:depth], purpose), record_id

    def existing(self, call: Call, store: Store, record_id: str) -> Record:
        """An id that was never seen gets a sample, which is not stored."""
        return self.require(call, store, record_id) or self.ledger.sample_of(store, record_id)

    def require(self, call: Call, store: Store, record_id: str) -> Record | None:
        row, kind = store.get(record_id), f"{self.ledger.kind} {record_id[:100]}".strip()
        if row is not None:
            if self.model is self.home or all(test(row) for test in store.scope):
                return row
            raise ApiError("not_found", f"The {kind} is not under this path.")
        if store.is_deleted(record_id):
            raise ApiError("not_found", f"The {kind} has been deleted. With --stateless, the mock keeps no records.")
        if not (self.model.is_single or (self.home.setup.samples and self.model.setup.samples)):
            raise ApiError("not_found", f"There is no {kind}.")
        return None

    def sent(self, call: Call, form: Form, store: Store, body: Any) -> tuple[Record, Upload | None]:
        """The members of the request that the record has a place for, and its file."""
        ledger, upload = self.ledger, None
        if "json" not in call.request.headers.get("content-type", ""):
            upload, body = files.upload_in(call, body), files.without_files(body)
            if type(body) is not dict and call.request.query:
                body = {name: value for name, value in call.params.items() if name in self.home.members}
        sent = form.sent(body)
        if upload:
            sent = files.described(upload, self.home.sample) | sent
        if ledger.references:
            ledger.refuse_dangling(call.sandbox, store.parent, sent | self.home.linked(sent))
            sent |= ledger.embedded(call.sandbox, store.parent, sent)
        return sent, upload

    def blank(self, call: Call, form: Form, store: Store, record_id: str, sent: Record, old: Record | None) -> Record:
        """The request's members over the defaults, and all that it could not have set."""
        if old is None:
            record = self.ledger.new(call.sandbox, form, record_id, sent, call.now)
        else:
            needed = {name: old[name] for name in form.needed if name in old}
            record = needed | form.servers_part(bare(old)) | form.rules.replace(old, sent, call.now)
        return record | self.ledger.inherited(store.parent) if store.parent else record

    def store(
        self,
        call: Call,
        store: Store,
        record_id: str,
        record: Record,
        sent: Record,
        old: Record | None,
        upload: Upload | None = None,
    ) -> Record:
        ledger, is_new = self.ledger, not old or ID not in old
        for name in (self.home.name, self.model.name) if is_new and call.plan.caps else ():
            if name in call.plan.caps:
                owner = self.model.peers[name]
                call.check_cap(name, Store(call.sandbox, owner, store.parent[: owner.depth]).used)
        record = ledger.ids.give(record, record_id)
        if self.home.attributes:
            record = ledger.form(call.operation).with_attributes(old, record, call.now)
        if upload:
            files.keep(store, record_id, files.OWN, upload)
            record |= self._file_links(call, store, record_id, record, sent)
        if self.home.moulds:
            whole = ledger.completed(
                record, (ledger.clients_members - {self.home.id_member}) | {*sent, self.model.link}
            )
            if whole is not record and (misfits := list(ledger.misfits(whole, sent))):
                note_misfit(call, misfits)
            record = whole
        if is_new and len(store.rows) >= ALWAYS_KEPT and self._is_out_of_reach(store):
            call.sandbox.counts.add((self.home.name, store.parent, "unseen"))
            call.sandbox.records.room.version += 1
            return record | {ID: record_id}
        return store.put(record_id, record, old)

    def location(self, call: Call, parent: Parent, record_id: str, operation: Operation | None = None) -> str:
        """The path of a record, or of another operation on it."""
        owner = self.model if self.model.item and not operation else self.home
        target, base = operation or owner.item, call.backstage.base_path
        assert target
        path = owner.path_to(target, (*parent[: owner.item_depth], record_id))
        return (base if call.request.path.startswith(base + "/") else "") + path

    @cached_property
    def download(self) -> Operation | None:
        return files.download_of(self.home)

    def _file_links(self, call: Call, store: Store, record_id: str, record: Record, sent: Record) -> Record:
        names = [it for it in record if plain(it).endswith(("url", "uri")) and it not in sent]
        if not (names and self.download):
            return {}
        return dict.fromkeys(names, STAND_IN.decode() + self.location(call, store.parent, record_id, self.download))

    def _is_out_of_reach(self, store: Store) -> bool:
        return self._reach < inf and (store.count() if store.parent else len(store.rows)) >= self._reach

    def _merges(self, operation: Operation) -> bool:
        form = self.ledger.form(operation)
        return not form.schemas.flat(form.schema).get("required") and "update" not in self.model.roles

    def _answers_many(self, operation: Operation) -> bool:
        view = self.model.view(self.model.paths.answers(operation).usual)
        return view is not None and view.place[-1:] == (ONLY,)

    @cached_property
    def _joins(self) -> Model | None:
        """The users, for a collection such as `/teams/{id}/members/{user_id}`."""
        home, asked = self.home, plain(self.home.id_parameter)
        is_foreign = asked.endswith("id") and asked in home.requested and asked not in home.by_plain_name
        other = home.called(asked[:-2]) if is_foreign else None
        return other if other is not home else None

    @cached_property
    def _is_job(self) -> bool:
        answer = self.home.usual("create")
        return bool(self.home.setup.job or self.ledger.kind.endswith(NOUNS) or (answer and answer.status == 202))

    @cached_property
    def _reach(self) -> float:
        """Without an item path, or an id that a client may choose, a record can be seen only in the list."""
        home = self.home
        is_used = any(shape[: len(home.item_shape)] == home.item_shape for shape in home.paths.by_shape)
        if is_used or home.joined or plain(home.id_member or "") in home.requested or self.model is not home:
            return inf
        return Lister(self.ledger, home.listing, False).reach if home.listing else 1
