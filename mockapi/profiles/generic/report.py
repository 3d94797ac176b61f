"""What `mockapi validate` and `mockapi init` say of a document's collections, and of a fixture's corrections."""

from collections.abc import Iterator

from mockapi.core.wording import not_one_of
from mockapi.profiles.generic.effects import effects_of
from mockapi.profiles.generic.jobs import Job, job_started_by
from mockapi.profiles.generic.ledger import Ledger
from mockapi.profiles.generic.listing import Lister
from mockapi.profiles.generic.model import WRITES, Model
from mockapi.profiles.generic.moulds import HIDDEN
from mockapi.resources.fields import text_of


def listers(ledger: Ledger) -> Iterator[Lister]:
    views = (ledger.model.list_view(it) for it in ledger.model.operations("list"))
    return (Lister(ledger, it, False) for it in views if it)


def inferred(ledgers: list[Ledger]) -> Iterator[str]:
    """A line for each collection, and indented under it, one for each kind of guess."""
    understood = total = 0
    for ledger in ledgers:
        model, home = ledger.model, ledger.home
        whose = f"the records of {home.name}" if home is not model else f"id in `{home.id_member}`"
        whose += f", by `{model.link.lstrip(HIDDEN)}`" if model.link else ""
        whose = "one record" if model.is_single else whose if home.id_member else "no ids"
        yield f"{model.name}: {min((it[0].path for it in model.roles.values()), key=len)} ({whose})"
        for lister in listers(ledger):
            meanings = list(lister.meanings())
            names = ", ".join(name for name, it in meanings if it and it.use == "paging")
            yield f"  paging: {lister.pager.style}" + (f" ({names})" if names else "")
            yield from _line("parameters", [f"{name} ({it})" for name, it in meanings if it and it.use != "paging"])
            yield from _line("not understood", [name for name, it in meanings if it is None])
            understood, total = understood + sum(it is not None for _, it in meanings), total + len(meanings)
        if home is model:
            references = ledger.references.values()
            yield from _line(
                "references",
                [
                    f"{it.member.lstrip(HIDDEN)} to {it.target.name} ({it.on_delete})"
                    for it in references
                    if it.member not in ledger.twins
                ],
            )
        yield from _line("actions", list(_actions(model)))
        for operation in model.operations("create"):
            if jobs := job_started_by(operation, model, model):
                yield f"  starts a job in {jobs.name}: {', '.join(map(text_of, Job(jobs).states))}"
    if total:
        yield f"{understood} of {total} list parameters are understood."


def contradictions(ledgers: list[Ledger]) -> Iterator[str]:
    for ledger in ledgers:
        for operation in ledger.model.operations(*WRITES):
            for problem in ledger.form(operation).contradictions():
                yield f"{operation}: the document contradicts itself: {problem}. The client's value is kept."


def mistakes(model: Model) -> Iterator[str]:
    """In the fixture's keys for one collection. Each begins with the rest of its key."""
    setup, peers = model.setup, model.peers
    if not setup.state:
        return
    if not model.roles:
        yield ": Its paths have no operation that lists, reads or writes."
        return
    named = {".same_as": setup.same_as} | {f".references.{name}": it.to for name, it in setup.references.items()}
    if wrong := [(key, it) for key, it in named.items() if it and not (it in peers and peers[it].roles)]:
        yield from (f"{key}: {not_one_of(it, 'a collection', peers)}" for key, it in wrong)
        return
    if setup.same_as and peers[setup.same_as].setup.same_as:
        yield f".same_as: {setup.same_as} has a `same_as` of its own, and these could go in a circle."
    home = model.home
    members = [(f".filters.{name}", it.member) for name, it in setup.filters.items()]
    members += [(".search.members", it) for it in setup.search.members]
    members += [(".references", it) for it in setup.references]
    members += [(".parent_member", setup.parent_member or ""), (".job.member", (setup.job and setup.job.member) or "")]
    for key, member in members:
        if member and not home.is_open and member.partition(".")[0] not in home.members:
            yield f"{key}: {not_one_of(member, 'a member of this record', home.members)}"
    values = [(".initial", setup.initial), *((f".actions.{name}", it) for name, it in setup.actions.items())]
    if setup.job and setup.job.enabled:
        job = Job(home)
        values += [(".job.states", {job.member: it}) for it in job.states]
        if len(job.states) < 2 or not job.member:
            yield ".job: Give the `member` that holds a job's state, and at least two `states`."
    for key, record in values:
        for name, value in record.items():
            if not home.is_open and name not in home.members:
                yield f"{key}: {not_one_of(name, 'a member of this record', home.members)}"
            elif value != "$now" and not home.schemas.fits(value, home.members.get(name), "response"):
                yield f"{key}: {text_of(value)[:80]} is no value for {name}."


def _actions(model: Model) -> Iterator[str]:
    for shape, operations in model.paths.by_shape.items():
        for operation in operations if shape[:-1] == model.item_shape else ():
            guessed = effects_of(model.home, shape[-1], is_undone=operation.method == "DELETE")
            effects = model.setup.actions.get(operation.id, guessed if operation.method != "GET" else {})
            if effects:
                yield f"{operation.id} sets {' and '.join(effects)}"


def _line(label: str, parts: list[str]) -> list[str]:
    return [f"  {label}: {', '.join(parts)}"] if parts else []
