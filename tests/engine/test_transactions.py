"""A call is a transaction: if it is refused, neither it nor any call that it made has changed the sandbox."""

from contextvars import copy_context

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mockapi.core.transaction import Transaction, on_commit
from mockapi.sandbox.scheduler import Scheduler
from tests.support import write

HANDLERS = """
import json
from mockapi.handlers import ApiError, Reply

def create_project(call):
    for step in json.loads(call.body.get("notes", "[]")):
        projects = call.records("projects")
        match step:
            case "create":
                call.invoke("POST", "/projects", {"name": "inner"})
            case "delete" if projects:
                call.invoke("DELETE", f"/projects/{next(iter(projects))}")
            case "rename" if projects:
                key = next(iter(projects))
                projects[key] = projects[key] | {"name": f"renamed {call.sandbox.random.random()}"}
            case "schedule":
                call.sandbox.scheduler.at(call.now + 1, lambda due: call.sandbox.counts.add("ran"))
            case "raise":
                raise ApiError("conflict")
            case "answer":
                return Reply(b"{}", 409)
            case list():
                call.invoke("POST", "/projects", {"name": "nested", "notes": json.dumps(step)})
"""
CHANGES = st.sampled_from(["create", "delete", "rename", "schedule"])
REFUSALS = st.sampled_from(["raise", "answer"])
STEPS = st.recursive(
    st.lists(CHANGES | REFUSALS, max_size=3), lambda it: st.lists(CHANGES | it, max_size=4), max_leaves=5
)


def test_a_refused_call_leaves_the_sandbox_as_if_it_had_never_come(mock, tmp_path):
    write(tmp_path, "rules.py", HANDLERS)
    server = mock("handlers: rules.py\nrecords: {projects: 3}\nidempotency: {}")

    def run(*calls):
        api = server.api()
        statuses = [
            api.post("/projects", {"name": "outer", "notes": str(it).replace("'", '"')}).status_code for it in calls
        ]
        api.clock.advance(1)
        ran = server.app.site.engine.sandboxes.by_id[api.sandbox.id].counts.get("ran", 0)
        return statuses, (api.sandbox.records("projects"), ran)

    @settings(derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
    @given(STEPS, STEPS, REFUSALS, STEPS)
    def holds(before, refused, refusal, after):
        statuses, state = run(before, [*refused, refusal], after)
        assert (statuses[1], state) == (409, run(before, after)[1])

    holds()
    assert run(["schedule", ["schedule", "raise"], ["schedule"]])[1][1] == 2


def test_what_cannot_be_undone_waits_for_the_outermost_transaction():
    done = []
    with Transaction():
        with Transaction():
            on_commit(done.append, "kept")
        with Transaction() as dry_run:
            on_commit(done.append, "dropped")
            dry_run.roll_back()
        assert done == []
    assert done == ["kept"]


def test_work_runs_in_order_at_its_own_instant_and_may_schedule_more():
    scheduler, ran = Scheduler(), []
    scheduler.at(30, ran.append)
    scheduler.at(10, lambda due: scheduler.at(due + 10, ran.append))
    scheduler.at(15, ran.append).cancel()
    scheduler.at(31, ran.append)
    scheduler.run(30)
    assert ran == [20, 30]


def test_a_task_that_outlives_its_transaction_acts_at_once():
    done = []
    with Transaction():
        later = copy_context()
    later.run(on_commit, done.append, "sent")
    assert done == ["sent"]
