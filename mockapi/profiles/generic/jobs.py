"""Records that go through their states by themselves: on the sandbox's clock, or as they are polled."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.wording import plain
from mockapi.fixture.collections import JobSetup
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.moulds import HIDDEN
from mockapi.profiles.generic.newness import WAITING, cleared, is_state
from mockapi.profiles.generic.references import link_target, stem_of
from mockapi.profiles.generic.shapes import named_schema, options, outline, singular
from mockapi.profiles.generic.store import EXAMPLE, ID, Store
from mockapi.profiles.generic.times import essence_of
from mockapi.resources.fields import instant_of
from mockapi.sandbox.records import Record
from mockapi.spec import Operation
from mockapi.spec.moments import words_of

POLLS = HIDDEN + "#polls"
NOUNS = ("job", "operation")
_RUNNING = ("running", "inprogress", "processing", "started", "working", "building", "provisioning", "sending")
_DONE = ("succeeded", "success", "successful", "completed", "complete", "done", "finished", "ready", "processed")
_SETTLED = ("delivered", "sent", "active", "available", "ok")
_RESULTS = {"result", "results", "output", "download"}


class Job:
    """How one collection's records progress. `states` is empty if they cannot."""

    def __init__(self, home: Model) -> None:
        self.home, self.setup = home, home.setup.job or JobSetup()
        names = [it for it in home.members if is_state(it)] + [it for it in home.members if plain(it) == "done"]
        self.member = self.setup.member or next(iter(names), "")
        self.states: list[Any] = list(self.setup.states or self._states()) if self.setup.enabled else []

    @property
    def is_declared(self) -> bool:
        """Whether the document itself lists the states."""
        return bool(options(self.home.schemas, self.home.members.get(self.member)))

    def started(self, store: Store, record_id: str, record: Record, now: int) -> Record:
        """The record in its first state. The rest are scheduled."""
        steps = len(self.states) - 1
        for step in range(1, steps + 1):
            due = now + (self.setup.takes if step == steps else self.setup.takes * step // (steps + 3))
            store.sandbox.scheduler.at(due, partial(self._fall_due, store, record_id, step))
        return self.at(record, 0, now) | {POLLS: 0}

    def polled(self, store: Store, row: Record, now: int) -> Record:
        """An example that is still running has to end too."""
        if not (self.setup.polls and (POLLS in row or EXAMPLE in row) and row.get(self.member) in self.states[:-1]):
            return row
        polls = row.get(POLLS, 0) + 1
        step = (len(self.states) - 1) * polls // self.setup.polls
        return store.put(row[ID], self._onward(row, min(step, len(self.states) - 1), now) | {POLLS: polls}, row)

    def long_done(self, sample: Record) -> Record:
        """For an id that was never seen. It is the same at every read."""
        made = instant_of(next((sample[it] for it in self.home.stamps[0] if it in sample), None))
        return self.at(sample, len(self.states) - 1, (made or 0) + self.setup.takes)

    def at(self, record: Record, step: int, now: int) -> Record:
        """With its progress, its times and its results as they are in that state."""
        home, last = self.home, len(self.states) - 1
        is_done = step == last and plain(str(self.states[step])) not in ("failed", "error", "errored", "cancelled")
        changed = record | {self.member: self.states[step]} | {it: home.stamp(it, now) for it in home.stamps[1]}
        for name, schema in home.members.items():
            value, words, sample = changed.get(name, ABSENT), words_of(name), home.sample.get(name)
            unset = cleared(home.schemas, schema, name in home.required, value)
            if "progress" in words or "percent" in words or "percentage" in words:
                most = home.schemas.keyword(schema, "maximum") or 100
                value = (
                    (most * step / last if most == 1 else most * step // last)
                    if type(sample) in (int, float)
                    else value
                )
            elif home.field((name,)).kind == "time" and (event := essence_of(name)) in ("started", "ended", *_DONE):
                is_reached = step > 0 if event == "started" else step == last
                value = (record.get(name) if event == "started" else None) or home.stamp(name, now)
                value = value if is_reached else unset
            elif not _RESULTS.isdisjoint(words):
                value = (sample if value in (None, ABSENT) else value) if is_done else unset
            elif words[:1] in (["error"], ["errors"], ["failure"]):
                value = sample if step == last and not is_done else unset
            changed[name] = ABSENT if value is None and name not in record and unset is not None else value
        return {name: it for name, it in changed.items() if it is not ABSENT}

    def _onward(self, row: Record, step: int, now: int) -> Record:
        """A job that was cancelled, or is further on already, stays as it is."""
        return self.at(row, step, now) if row.get(self.member) in self.states[:step] else row

    def _fall_due(self, store: Store, record_id: str, step: int, now: int) -> None:
        if (row := store.get(record_id)) and POLLS in row:
            with suppress(ApiError):  # a full sandbox is no reason to refuse whichever call moved the clock
                store.put(record_id, self._onward(row, step, now), row)

    def _states(self) -> list[Any]:
        home = self.home
        if not self.member or home.field((self.member,)).kind == "flag":
            return [False, True] if self.member else []
        known = {plain(it): it for it in options(home.schemas, home.members.get(self.member)) if type(it) is str}
        if not known:
            return ["pending", "running", "completed"] if type(home.sample.get(self.member)) is str else []
        done = [known[it] for it in (*_DONE, *_SETTLED) if it in known][:1]
        if not done and "running" in known:  # which is all that a server is meant to do
            done = [known.pop("running")]
        stages = [[it for name, it in known.items() if name in stage][:1] for stage in (WAITING, _RUNNING)]
        return [*stages[0], *stages[1], *done] if done and any(stages) else []


def job_started_by(operation: Operation, owner: Model | None, near: Model) -> Model | None:
    """The collection of the job that an operation starts. `owner` is the one whose record it writes."""
    peers, answer = near.peers.values(), near.paths.answers(operation).usual
    if named := [it for it in peers if it.setup.job and operation.id in it.setup.job.started_by]:
        return named[0].home
    is_create = owner is not None and operation in owner.operations("create")
    if owner and is_create and owner.home.setup.job:
        return owner.home if owner.home.setup.job.enabled else None
    if answer.status != 202:
        return None
    found = (it.home for it in _candidates(answer, owner, near) if it and it.home.item and it.home.views)
    return next((it for it in found if (is_create or not owner or it is not owner.home) and Job(it).states), None)


def _candidates(answer: Answer, owner: Model | None, near: Model) -> Iterator[Model | None]:
    """The likeliest first: by a link, by the answer's schema, by its `job_id`, and then by the paths' names."""
    yield from (link_target(near, it) for it in answer.response.get("links", {}).values())
    view, depth = near.view(answer), len(answer.operation.placeholders)
    name = view and named_schema(answer.schemas, view.schema)
    if owner and name and name == _record_schema(owner.home):
        yield owner
        return
    readable = [it for it in near.peers.values() if it.item and it.item_depth <= depth and it.setup.state]
    stems = {stem_of(it) for it in answer.schemas.members(outline(answer)) if plain(it).endswith("id")}
    yield from (it for it in readable if name and name == _record_schema(it))
    yield from (it for it in readable if singular(it.noun) in stems & {*NOUNS, "task", "export"})
    yield owner
    yield from (it for it in readable if singular(it.noun) == singular(near.noun))
    yield from (it for it in readable if singular(it.noun).endswith(NOUNS))
    if "location" in map(str.lower, answer.headers) or stems:
        yield from (it for it in readable if it.roles.keys() == {"read"} and it.views and Job(it).is_declared)


def _record_schema(model: Model) -> str | None:
    answer = model.usual("read")
    view = model.view(answer) if answer else None
    return named_schema(view.answer.schemas, view.schema) if view else None
