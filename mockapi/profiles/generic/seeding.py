"""Starting records: the fixture's, a test's, and the rows of the document's own example."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from mockapi.core.time import DAY
from mockapi.core.transaction import on_commit
from mockapi.core.wording import not_one_of
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.store import EXAMPLE, ID, Parent, Store
from mockapi.resources.fields import text_of
from mockapi.resources.relations import ids_in
from mockapi.sandbox import records
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
lazy from mockapi.answers.variety import Variety

MAX_SEEDS = 100_000
MAX_MISTAKES = 20
"""Reported for one list."""
DISTINCT = 5000
"""After this many samples, all but their ids and references come round again."""
MAX_TARGETS = 1000
"""Samples refer to the first so many records of another collection."""

Written = int | list[Record]


def mistakes_in(model: Model, written: Any, where: str) -> Iterator[str]:
    """`written` is a list of records, a count of samples or, for a nested collection, either of those by parent."""
    if type(written) is dict and model.depth:
        for key, each in written.items():
            if len(key.split("/", model.depth - 1)) != model.depth:
                yield f"{where}.{key}: Give the ids of its {model.depth} parents, joined by slashes."
            yield from mistakes_in(model, None if type(each) is dict else each, f"{where}.{key}")
    elif type(written) is list and len(written) <= MAX_SEEDS and all(type(each) is dict for each in written):
        yield from (where + each for each in islice(_mistakes(model, written), MAX_MISTAKES))
    elif not (type(written) is int and 0 <= written <= MAX_SEEDS):
        yield f"{where}: This must be a list of records or a count of them, of at most {MAX_SEEDS}."


def size_of(written: Any) -> int:
    if type(written) is dict:
        return sum(map(size_of, written.values()))
    return len(written) if type(written) is list else written if type(written) is int else 0


def plant(sandbox: Sandbox, ledger: Ledger, written: Any) -> None:
    """In a nested collection, records that name no parent are given to each parent when it is first seen."""
    model = ledger.model
    groups: dict[Parent, Any] = {(): written}
    if type(written) is dict:
        groups = {tuple(key.split("/", model.depth - 1)): each for key, each in written.items()}
    elif type(written) is list and model.depth:
        groups = {}
        for record in written:
            groups.setdefault(parent_named_by(model, record), []).append(record)
    sandbox.counts.add((model.home.name, "set"))
    edition = sandbox.counts.add((model.name, "edition"))
    sandbox.scratch[f"{model.name} {edition}"] = groups.pop((), None) if model.depth else None
    on_commit(sandbox.scratch.pop, f"{model.name} {edition - 1}", None)
    for parent, each in groups.items():
        fill(Store(sandbox, model, parent), ledger, each)


def parent_named_by(model: Model, record: Record) -> Parent:
    """Empty unless the record names every parent."""
    named = {place: min(ids) for name, place in model.parent_places.items() if (ids := ids_in(record.get(name)))}
    return tuple(named[it] for it in range(model.depth)) if len(named) == model.depth else ()


def opened(sandbox: Sandbox, ledger: Ledger, parent: Parent, purpose: str = "read") -> Store:
    """A collection's first use gives it its first records.

    The rows of a list that has no example are made up, and become records only if they are listed before any write.
    """
    model, counts = ledger.model, sandbox.counts
    store, edition = Store(sandbox, model, parent), counts.get((model.name, "edition"), 0)
    if purpose == "list" and store.home is model and not counts.get((model.name, "listed")):
        counts.add((model.name, "listed"))
    if counts.get(mark := (model.name, parent, edition)) or len(parent) < model.depth:
        return store
    if store.home is not model:
        opened(sandbox, ledger.others[store.home], parent[: store.home.depth], "read" if purpose == "list" else purpose)
    if shared := sandbox.scratch.get(f"{model.name} {edition}"):
        fill(store, ledger, shared)
    elif model.listing and (purpose == "list" or model.listing.is_authored) and _takes_examples(store, ledger):
        _plant_examples(store, ledger, model.listing.examples)
    elif purpose != "write":
        return store
    counts.add(mark)
    return store


def fill(store: Store, ledger: Ledger, written: Written) -> list[Record]:
    home, form, now = store.home, ledger.form(None), store.sandbox.clock.now()
    given = list(_samples(store, ledger, written)) if isinstance(written, int) else written
    ids = [None if (it := each.get(home.id_member or "")) is None else text_of(it) for each in given]
    least = {name: it for name, it in form.rules.create(form.fresh, {}, now).items() if name in home.required}
    inherited, taken, rows = ledger.inherited(store.parent), set(ids), []
    for record, given_id in zip(given, ids, strict=True):
        record_id = "" if home.is_single else given_id or ledger.fresh_id(store, taken)
        if isinstance(written, int):
            whole = ledger.ids.own_copy(record, record_id) | inherited
        else:
            whole = ledger.ids.own_copy(least, record_id) | inherited | record
        whole = ledger.completed(ledger.ids.give(whole, record_id), {*record, ledger.model.link})
        rows.append(store.put(record_id, whole))
    return rows


def _takes_examples(store: Store, ledger: Ledger) -> bool:
    """A parent that a client made starts with nothing under it, and mere reads must never fill a sandbox."""
    sandbox, above = store.sandbox, ledger.model.parent
    if sandbox.counts.get((store.home.name, "set")) or not (store.home.setup.samples and store.model.setup.samples):
        return False
    row = above and Store(sandbox, above, store.parent[:-1]).get(store.parent[-1])
    if (row and not row.get(EXAMPLE)) or sandbox.records.room.records > records.MAX_RECORDS // 2:
        return False
    if store.home is not store.model:  # whose list, once it was read or written, no read may add to
        is_known = sandbox.counts.get((store.home.name, "listed")) or len(store.deleted) or not store.is_pristine
        if is_known or store.model.chosen_in:
            return False
    return not store.count()


def _plant_examples(store: Store, ledger: Ledger, examples: list[Record]) -> None:
    home, listing, inherited = store.home, ledger.model.listing, ledger.inherited(store.parent)
    assert listing
    unlisted = {name: it for name, it in home.sample.items() if name not in listing.names}
    for example in examples:
        given = example.get(home.id_member or "")
        is_free = given is not None and store.get(text_of(given)) is None and not store.is_deleted(text_of(given))
        record_id = text_of(given) if is_free else ledger.fresh_id(store)
        record = example | ledger.ids.own_copy(unlisted, record_id) | example | inherited
        record = record if listing.is_authored else ledger.stored(record)
        record = ledger.ids.give(record, record_id) if home.item or home.id_member in home.members else record
        store.put(record_id, ledger.completed(record, [ledger.model.link]) | {EXAMPLE: True})


def _samples(store: Store, ledger: Ledger, number: int) -> Iterator[Record]:
    """Made over the months before the sandbox's day began. They refer to records that are there."""
    home, sandbox = store.home, store.sandbox
    mould, seed = home.views[0].mould if home.views else None, f"{home.name} {store.parent} {sandbox.setup.seed}"
    if mould is None:
        yield from [{}] * number
        return
    dropped = {home.id_member, *ledger.model.parent_places, *(ledger.live - home.required)}
    dropped |= {name for name, it in ledger.references.items() if it.target is home} - home.required
    others = {name: it for name, it in home.sample.items() if name not in mould.members}
    targets = {
        name: [ledger.naming(name, row[ID]) for row in islice(sandbox.records[it.target.name], MAX_TARGETS)]
        for name, it in ledger.references.items()
        if name not in ledger.twins and it.target is not home and not it.target.depth and name not in dropped
    }
    variety, random = Variety(home.schemas, mould.schema, seed, mould.sample, ledger.kind), Random(seed)
    samples = variety.many(min(number, DISTINCT), sandbox.clock.now() // DAY * DAY)
    shapes = [{name: it for name, it in (others | each).items() if name not in dropped} for each in samples]
    for place in range(number):
        chosen = {name: random.choice(ids) for name, ids in targets.items() if ids}
        yield home.with_links(shapes[place % DISTINCT] | chosen)


def _mistakes(model: Model, written: list[Record]) -> Iterator[str]:
    home, schemas, seen = model.home, model.schemas, set()
    for index, record in enumerate(written):
        if home.id_member and record.get(home.id_member) is not None:
            record_id = text_of(record[home.id_member])
            if (key := (parent_named_by(model, record) if home.item_depth else (), record_id)) in seen:
                yield f"[{index}]: Another record has the id {record_id[:100]}."
            seen.add(key)
            record = record | {home.id_member: home.typed(home.id_member, record_id)}
        for name, value in record.items():
            schema = home.members.get(name)
            if name[:1] == "\0" or not (home.is_open or name in home.members):
                yield f"[{index}].{name}: {not_one_of(name, 'a member of this record', home.members)}"
            elif (name, value) != (home.id_member, None) and not schemas.fits(value, schema, "response"):
                problem = next(schemas.validator(schema, "response").iter_errors(value))
                yield f"[{index}].{name}: It does not fit the document: {problem.message[:200]}."
