"""The handlers of a collection's operations: list, create, read, replace, update and delete."""

from functools import cache, cached_property
from itertools import count
from math import inf
from random import Random
from typing import Any
from urllib.parse import quote

from mockapi.answers.answers import Answer
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.form import Form
from mockapi.profiles.generic.paging import Pager, Slice
from mockapi.profiles.generic.resource import Resource
from mockapi.profiles.generic.shapes import ONLY, at, singular
from mockapi.profiles.generic.store import Parent, Store
from mockapi.resources.patches import merged_with, patched
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Upload
from mockapi.spec.keywords import as_text
from mockapi.spec.operation import PLACEHOLDER


def path_values(call: Call) -> Parent:
    """By type, so that `/pets/007` and `/pets/7` are one record where the id is an integer."""
    return (
        tuple([as_text(call.params[name]) for name in call.operation.placeholders])
        if call.backstage.path_params
        else ()
    )


class State:
    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        self._example_pages: dict[Answer, Reply] = {}
        self.form = cache(lambda operation: Form(resource, operation))

    @cached_property
    def pager(self) -> Pager | None:
        return Pager(self.resource.listing, self.resource.setup.paging) if self.resource.listing else None

    def store(self, sandbox: Sandbox, parent: Parent) -> Store:
        """A nested collection that was seeded without naming parents gives its records to each, when first seen."""
        store = Store(sandbox, self.resource, parent)
        if parent and (shared := sandbox.scratch.get("shared", {}).get(self.resource.name)) and not store.is_written:
            store.fill(shared)
        return store

    def list(self, call: Call, answer: Answer) -> Reply:
        """Clients poll, so the latest page is kept until the collection changes."""
        store, request = self.store(call.sandbox, path_values(call)), call.request
        asked = answer, call.origin, request.path, request.query, store.version
        latest = call.sandbox.scratch.get("latest page")
        if latest is None or latest[0] != asked:
            latest = call.sandbox.scratch["latest page"] = asked, self._page(call, answer, store), call.backstage.paged
        reply: Reply = latest[1]
        call.backstage.paged = latest[2]
        return reply

    def _page(self, call: Call, answer: Answer, store: Store) -> Reply:
        pager = self.pager
        if pager is None:
            return answer.static(call.sandbox.setup.seed)
        # The example may promise a next page. That one is empty, or a client that follows pages would never stop.
        if not (store.is_written or pager.is_past_first(call)):
            return self._example_page(answer, pager, call) if pager.misleads else answer.static(0)
        if not store.is_written and pager.is_never_empty:
            return self._example_page(answer, pager, call)
        page = pager.cut(call, store)
        records = [pager.view.mould.cast(row["record"]) for row in page.rows]
        body, link = pager.wrap(call, page, records, len(store)), pager.link(call, page)
        wants_link = link and (answer.declares("link") or not pager.view.place)
        headers = {"Link": f'<{link}>; rel="next"'} if wants_link else {}
        headers |= {name: str(len(store)) for name in answer.headers if plain(name) in ("xtotalcount", "xtotal")}
        return answer.reply(body, headers)

    def create(self, call: Call, answer: Answer) -> Reply:
        resource, form = self.resource, self.form(call.operation)
        store, is_batch = self.store(call.sandbox, path_values(call)), form.place[-1:] == (ONLY,)
        bodies = at(call.body, form.place[:-1]) if is_batch else [at(call.body, form.place)]
        if not bodies or type(bodies) is not list or type(bodies[0]) is list:  # nothing that could be a record
            return answer.static(call.sandbox.setup.seed)
        records = []
        for body in bodies:
            sent = self._sent(call, form, body)
            chosen = sent.get(resource.id_member or "") if resource.id_member in form.writable else None
            record_id = self.fresh_id(store, call.sandbox.random) if chosen in (None, "") else as_text(chosen)
            old = store.get(record_id)
            if old is not None and call.operation.method == "POST" and "409" in call.operation.raw["responses"]:
                raise ApiError("conflict", f"The {singular(resource.noun)} {record_id[:100]} exists already.")
            records.append(self._save(call, store, record_id, self._blank(call, form, store, record_id, old) | sent))
        headers = None
        if resource.item and len(records) == 1 and (answer.status == 201 or answer.declares("location")):
            headers = {"Location": self._location(call, store.parent, record_id)}
        return self._show(call, answer, *records, headers=headers)

    save = create
    """`PUT` on the collection's own path, with the id in the body."""

    def read(self, call: Call, answer: Answer) -> Reply:
        store, record_id = self._item(call)
        return self._show(call, answer, self._existing(call, store, record_id))

    def replace(self, call: Call, answer: Answer) -> Reply:
        (store, record_id), form = self._item(call), self.form(call.operation)
        if (old := store.get(record_id)) is None and "201" not in call.operation.raw["responses"]:
            self._existing(call, store, record_id)
        # Where nothing is required, PUT is how the API updates some members, and leaves the rest.
        partial = not form.schemas.flat(form.schema).get("required") and "update" not in self.resource.roles
        start = (
            self._touched(call, old) if partial and old is not None else self._blank(call, form, store, record_id, old)
        )
        record = start | self._sent(call, form, at(call.body, form.place))
        return self._show(call, answer, self._save(call, store, record_id, record))

    def update(self, call: Call, answer: Answer) -> Reply:
        (store, record_id), form = self._item(call), self.form(call.operation)
        old = self._touched(call, self._existing(call, store, record_id))
        if type(call.body) is list and all(type(each) is dict and {"op", "path"} <= each.keys() for each in call.body):
            record = patched(old, call.body)
            form.check_patched(old, record)
        else:
            removes = "merge-patch" in call.request.headers.get("content-type", "")
            record = merged_with(old, self._sent(call, form, at(call.body, form.place)), removes)
        return self._show(call, answer, self._save(call, store, record_id, record))

    def delete(self, call: Call, answer: Answer) -> Reply:
        store, record_id = self._item(call)
        record = self._existing(call, store, record_id)
        store.delete(record_id)
        view = self.resource.view(answer)
        if view is None or self.resource.id_member not in view.mould.sample:
            return answer.static(call.sandbox.setup.seed)
        return self._show(
            call, answer, view.mould.sample | record | dict.fromkeys(view.mould.sample.keys() & {"deleted"}, True)
        )

    def refuse_deleted(self, sandbox: Sandbox, values: Parent) -> None:
        """`values` begin with those of the item's path."""
        depth = self.resource.item_depth
        if Store(sandbox, self.resource, values[:depth]).is_deleted(values[depth]):
            raise ApiError("not_found", f"The {singular(self.resource.noun)} {values[depth][:100]} has been deleted.")

    def fresh_id(self, store: Store, random: Random) -> str:
        number = store.next_number()
        for skipped in count():
            record_id = self.resource.new_id(number + skipped, random) if skipped < 1000 else str(number + skipped)
            if store.get(record_id) is None and not store.is_deleted(record_id) and record_id not in self._examples:
                break
        return record_id

    def _example_page(self, answer: Answer, pager: Pager, call: Call) -> Reply:
        """The example's records, as the only page."""
        if answer not in self._example_pages:
            records = pager.view.examples
            rows = [{"id": each.get(self.resource.id_member or "")} for each in records]
            page = Slice(rows, max(pager.size, len(rows)), 0, None)
            self._example_pages[answer] = answer.reply(pager.wrap(call, page, records, len(records)))
        return self._example_pages[answer]

    def _item(self, call: Call) -> tuple[Store, str]:
        *parent, record_id = path_values(call)
        return self.store(call.sandbox, tuple(parent)), record_id

    def _existing(self, call: Call, store: Store, record_id: str) -> Record:
        if (record := store.get(record_id)) is not None:
            return record
        self.refuse_deleted(call.sandbox, (*store.parent, record_id))
        if not self.resource.setup.samples:
            raise ApiError("not_found", f"There is no {singular(self.resource.noun)} {record_id[:100]}.")
        record = self.resource.own_copy(self.resource.sample, record_id) | self.resource.parent_members(store.parent)
        return self.resource.with_id(record | self._examples.get(record_id, {}), record_id)

    @cached_property
    def _examples(self) -> dict[str, Record]:
        """The records in the list's example, by id."""
        listing, name = self.resource.listing, self.resource.id_member
        return {as_text(each[name]): each for each in (listing.examples if listing else ()) if name and name in each}

    @cached_property
    def _reach(self) -> float:
        """Without an item path, or an id that a client may choose, a record can be seen only in the list."""
        resource = self.resource
        writes = (each.operation for role in ("create", "save") for each in resource.roles.get(role, ()))
        if resource.item or any(resource.id_member in self.form(each).writable for each in writes):
            return inf
        return self.pager.reach if self.pager else 1

    def _sent(self, call: Call, form: Form, body: Any) -> Record:
        """The members of the request that the record has a place for."""
        resource = self.resource
        if call.body is None and call.request.query:
            body = {name: value for name, value in call.params.items() if name in resource.members}
        elif "form" in call.request.headers.get("content-type", "").lower():
            body = _without_files(body)
        sent = {}
        for name, value in body.items() if type(body) is dict else ():
            member = form.member(name)
            if name in form.ignored or member in form.ignored or not (resource.is_open or member in resource.members):
                continue
            is_nested = type(value) is dict or type(value) is list
            sent[member] = (
                form.schemas.travelling(value, resource.members.get(member), "response") if is_nested else value
            )
        return sent

    def _blank(self, call: Call, form: Form, store: Store, record_id: str, old: Record | None) -> Record:
        """What the server contributes to a record: all that the request could not have set, and the defaults."""
        resource = self.resource
        created, updated = resource.stamps
        record = (resource.own_copy(form.fresh, record_id) if old is None else form.servers_part(old)) | form.defaults
        for name in created + updated if old is None else updated:
            record[name] = resource.stamp(name, call.now)
        return record | resource.parent_members(store.parent) if resource.depth else record

    def _touched(self, call: Call, record: Record) -> Record:
        return record | {name: self.resource.stamp(name, call.now) for name in self.resource.stamps[1]}

    def _save(self, call: Call, store: Store, record_id: str, record: Record) -> Record:
        if self.resource.name in call.plan.caps and store.get(record_id) is None:
            call.check_cap(self.resource.name, len(store))
        record = self.resource.with_id(record, record_id)
        store.put(record_id, record, self._reach)
        return record

    def _show(self, call: Call, answer: Answer, *records: Record, headers: dict[str, str] | None = None) -> Reply:
        view = self.resource.view(answer)
        if view is None:
            return answer.reply(answer.value(call.sandbox.setup.seed), headers)
        return answer.reply(view.wrap([self.resource.shown(view, each) for each in records]), headers)

    def _location(self, call: Call, parent: Parent, record_id: str) -> str:
        assert self.resource.item
        values, base = iter((*parent[: self.resource.item_depth], record_id)), call.backstage.base_path
        path = PLACEHOLDER.sub(lambda _: quote(next(values, ""), safe=""), self.resource.item.path)
        return call.origin + (base if call.request.path.startswith(base + "/") else "") + path


def _without_files(value: Any) -> Any:
    """A record keeps an uploaded file's name."""
    if type(value) is list:
        return [_without_files(each) for each in value]
    if type(value) is dict:
        return {name: _without_files(each) for name, each in value.items()}
    return value.filename if type(value) is Upload else value
