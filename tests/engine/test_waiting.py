"""A responder that waits lets other calls in, and the limits and keys still hold."""

import json
from contextlib import ExitStack

import pytest

from mockapi.control.launch import launch
from tests.engine.test_delivery import WINDOWS
from tests.engine.wire import PROJECTS, answer, connect, eventually, fetch, send
from tests.support import START, write

HANDLERS = """
import asyncio
from collections import defaultdict
from mockapi.handlers import ApiError

gates, arrived = defaultdict(asyncio.Event), defaultdict(int)

async def ping(call):
    arrived[call.sandbox.id] += 1
    await gates[call.sandbox.id].wait()
    if call.params.get("n") == 0:
        raise ApiError("bad_gateway")

async def create_project(call):
    await ping(call)

def status(call):
    if "open" in call.request.query:
        gates[call.request.headers["x-for"]].set()
    return {"arrived": arrived[call.request.headers["x-for"]]}
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("waiting")
    plans = {name: {"limits": {"it": {"allow": 10, **limit}}} for name, limit in WINDOWS.items()}
    write(folder, "rules.py", HANDLERS)
    fixture = {"spec": str(PROJECTS), "plans": {"open": {}} | plans, "idempotency": {}, "handlers": "rules.py"}
    with launch(write(folder, "mock.json", fixture)) as server:
        yield server


def arrived(sandbox, query=""):
    return json.loads(fetch(sandbox.server.existing(), f"/status{query}", X_For=sandbox.id).data)["arrived"]


def at_once(sandbox, count, *call, meanwhile=lambda: None, **headers):
    """Every call has been refused or is waiting in its handler before any handler goes on."""
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(sandbox)) for _ in range(count)]
        for connection in connections:
            send(connection, sandbox, *call, **headers)
        eventually(lambda: arrived(sandbox) + len(sandbox.requests()) == count)
        meanwhile()
        arrived(sandbox, "?open")
        return sorted(answer(connection).status for connection in connections)


@pytest.mark.parametrize("plan", WINDOWS)
def test_200_concurrent_clients_get_exactly_the_limit(server, plan):
    assert at_once(server.sandbox(plan=plan, now=START), 200) == [200] * 10 + [429] * 190


@pytest.mark.parametrize("plan", sorted(WINDOWS.keys() - {"run", "first-call"}))
def test_a_call_that_turns_out_free_gives_back_what_it_reserved(server, plan):
    sandbox = server.sandbox(plan=plan, now=START)
    assert at_once(sandbox, 10, "/ping?n=0") == [502] * 10
    assert [it["used"] for it in sandbox.usage()] == [0]


def test_what_is_given_back_comes_out_of_the_window_that_it_was_taken_from(server):
    sandbox = server.sandbox(plan="aligned", now=START)

    def next_minute():
        sandbox.clock.advance(60)
        fetch(sandbox, "/projects")

    assert at_once(sandbox, 5, "/ping?n=0", meanwhile=next_minute) == [502] * 5
    assert [it["used"] for it in sandbox.usage()] == [1]


def test_one_idempotency_key_makes_one_record(server):
    sandbox, call = server.sandbox(records={"projects": []}), ("/projects", "POST", '{"name": "once"}')
    assert at_once(sandbox, 200, *call, Idempotency_Key="k") == [201] + [409] * 199
    assert fetch(sandbox, *call, Idempotency_Key="k").headers["Idempotency-Replayed"] == "true"
    assert [it["name"] for it in sandbox.records("projects")] == ["once"]


def test_a_call_is_carried_out_though_its_client_hangs_up_meanwhile(server):
    sandbox = server.sandbox(plan="in-flight", records={"projects": []})
    with connect(server) as connection:
        send(connection, sandbox, "/projects", "POST", '{"name": "a"}')
        eventually(lambda: arrived(sandbox))
    arrived(sandbox, "?open")
    eventually(lambda: sandbox.records("projects"))
    assert [it["used"] for it in sandbox.usage()] == [0]
