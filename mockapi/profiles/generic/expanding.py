"""The members that `expand` names: the records that one refers to, and those that lie under it."""

from itertools import islice

from mockapi.core.errors import ApiError
from mockapi.core.wording import plain
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.moulds import Mould, bare
from mockapi.profiles.generic.seeding import opened
from mockapi.profiles.generic.shapes import singular
from mockapi.profiles.generic.store import ID, Parent
from mockapi.resources.fields import Field, text_of
from mockapi.resources.relations import ids_in
from mockapi.resources.selection import Selection
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox

MAX_IN_MEMBER = 100
MAX_IN_ANSWER = 20_000
MAX_DEPTH = 4

Related = tuple[Ledger, list[Record], bool]
"""Records of another collection, and whether the member that shows them is a list."""


class Expander:
    """For one answer."""

    def __init__(self, sandbox: Sandbox, parent: Parent) -> None:
        self._sandbox, self._parent, self._count = sandbox, parent, 0

    def members(self, ledger: Ledger, row: Record, mould: Mould, expand: list[str], depth: int = 1) -> Record:
        found: Record = {}
        for name in dict.fromkeys(it.partition(".")[0] for it in expand) if depth <= MAX_DEPTH else ():
            member = next((it for it in mould.members if plain(it) == plain(name)), None if mould.is_sealed else name)
            schema = mould.members.get(member or "")
            item = mould.schemas.items(schema) or schema
            has_place = not schema or mould.schemas.members(item)
            if not (member and has_place and (related := self._related(ledger, row, plain(name)))):
                continue
            other, rows, is_many = related
            self._count += len(rows)
            if self._count > MAX_IN_ANSWER:
                raise ApiError("invalid_request", f"One answer expands at most {MAX_IN_ANSWER} records.")
            inner = mould.inner(item) if schema else other.home.views[0].mould
            inside = [it.partition(".")[2] for it in expand if it.startswith(name + ".")]
            own = [inner.complete(inner.part_of(it), other.clients_members) for it in rows]
            shown = [
                it | self.members(other, each, inner, inside, depth + 1) for it, each in zip(own, rows, strict=True)
            ]
            if is_many or shown or (schema and mould.schemas.fits(None, schema, "response")):
                found[member] = shown if is_many else next(iter(shown), None)
        return found

    def included(self, ledger: Ledger, rows: list[Record], names: list[str]) -> list[Record]:
        """As JSON:API has it: each record that the named `relationships` lead to, once."""
        found: dict[tuple[str, str], Record] = {}
        links = (it for name in names for row in rows for it in Field(("relationships", name, "data")).values(row))
        for link in islice((it for it in links if type(it) is dict), MAX_IN_ANSWER):
            kind, record_id = str(link.get("type")), text_of(link.get("id"))
            if (kind, record_id) not in found and (target := ledger.home.called(singular(plain(kind)))):
                for row in self._known(ledger.others[target], [record_id]):
                    found[kind, record_id] = bare(row)
        return list(found.values())

    def _related(self, ledger: Ledger, row: Record, name: str) -> Related | None:
        home, member = ledger.home, ledger.home.by_plain_name.get(name)
        if (child := ledger.children.get(name)) and member in ledger.live:
            other = ledger.others[child]
            store = opened(self._sandbox, other, (*self._parent[: child.depth - 1], row.get(ID, "")))
            return other, [it for _, it in islice(Selection(store.rows, store.scope).walk(), MAX_IN_MEMBER)], True
        named = sorted((it for it in ledger.references.values() if it.name == name), key=lambda it: it.member == member)
        # Asking to expand a plain text is what shows that it is an id.
        target = named[0].target if named else home.called(singular(name)) if member else None
        if target is None or not target.views:
            return None
        member = named[0].member if named else member or ""
        other, value = ledger.others[target], row.get(member)
        ids = [min(ids) for it in (value if type(value) is list else [value])[:MAX_IN_MEMBER] if (ids := ids_in(it))]
        return other, self._known(other, ids), home.field((member,)).is_many

    def _known(self, ledger: Ledger, ids: list[str]) -> list[Record]:
        """What reading each id would give, if that is not 404."""
        store = opened(self._sandbox, ledger, self._parent[: ledger.home.depth])
        known = [it for it in ids if store.get(it) or (ledger.home.setup.samples and not store.is_deleted(it))]
        return [store.get(it) or ledger.sample_of(store, it) for it in known]
