"""The handler of a call that starts a job."""

from mockapi.answers.answers import Answer
from mockapi.answers.links import STAND_IN
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.newness import as_new
from mockapi.profiles.generic.resource import Act
from mockapi.profiles.generic.seeding import opened
from mockapi.profiles.generic.shapes import shape_of
from mockapi.profiles.generic.state import State
from mockapi.profiles.generic.store import ID, path_values
from mockapi.sandbox.records import Record
from mockapi.spec.moments import words_of

_JOB_HEADERS = ("location", "operationlocation", "contentlocation", "azureasyncoperation")
_JOB_WORDS = {"status", "poll", "polling", "self", "job", "monitor", "operation"}
_LINK_WORDS = {"url", "uri", "href", "link", "location"}


def starting(jobs: State, is_own: bool, first: Act | None) -> Act:
    """For a call that starts one of `jobs`. It is their own create, or else it does what `first` does."""

    def start(call: Call, answer: Answer) -> Reply:
        if first:
            first(call, answer)
        if is_own and (made := jobs.make(call, jobs.job))[1]:
            store, row = made[0], made[1][0]
        else:
            store = opened(call.sandbox, jobs.ledger, path_values(call)[: jobs.home.depth], "write")
            record_id, form = jobs.ledger.fresh_id(store), jobs.ledger.form(None)
            sent = _about(call, jobs) | jobs.sent(call, form, store, call.body)[0]
            sent = {name: it for name, it in sent.items() if name != jobs.home.id_member}
            record = jobs.job.started(store, record_id, jobs.blank(call, form, store, record_id, sent, None), call.now)
            row = jobs.store(call, store, record_id, record, sent, None)
        if jobs.home.item is None:  # a fixture may make a job of a record that is only listed
            return jobs.shower(call.operation).reply(call, answer, store.parent, [row])
        path, view = jobs.location(call, store.parent, row[ID]), jobs.model.view(answer)
        links = dict.fromkeys(filter(_leads_to_job, view.names if view else ()), STAND_IN.decode() + path)
        if own := {name: it for name, it in links.items() if name in jobs.home.members and not _was_sent(call, name)}:
            row = store.put(row[ID], row | own, row)
        named = [it for it in answer.headers if plain(it) in _JOB_HEADERS]
        headers = dict.fromkeys(("Location", *named), call.origin + path)
        sample = view.mould.sample if view else {}
        others = {name: it for name, it in sample.items() if name not in jobs.home.members}
        others = as_new(answer.schemas, view.mould.members, set(view.mould.required), others) if view else {}
        others.pop(jobs.home.id_among(sample) or "", None)
        extra = {name: it for name, it in links.items() if name not in jobs.home.members}
        return jobs.shower(call.operation).reply(call, answer, store.parent, [others | row | extra], headers)

    return start


def _about(call: Call, jobs: State) -> Record:
    """A job names the record whose path started it, if it has a member for that."""
    shape = shape_of(call.operation.path)
    names: Record = {}
    values = iter(path_values(call))
    for before, segment in zip(("", *shape), shape, strict=False):
        for value in [next(values, "") for _ in range(segment.count("{}"))]:
            members = (it.member for it in jobs.ledger.references.values() if it.target.noun == plain(before))
            names |= {it: jobs.ledger.naming(it, value) for it in members}
    return names


def _was_sent(call: Call, name: str) -> bool:
    return type(call.body) is dict and name in call.body


def _leads_to_job(name: str) -> bool:
    words = set(words_of(name))
    return name == "self" or (not words.isdisjoint(_LINK_WORDS) and words <= _LINK_WORDS | _JOB_WORDS)
