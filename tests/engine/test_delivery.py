"""What needs a real socket: concurrency, delays, holds, broken connections and awkward clients."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import IncompleteRead

import pytest

from mockapi.control.launch import launch
from tests.engine.wire import PROJECTS, answer, connect, eventually, exchange, fetch, raw, send
from tests.support import START, write

WINDOWS = {
    "aligned": {"per": "minute"},
    "month": {"per": "month", "counts": "successes"},
    "first-call": {"per": "minute", "window": "first-call", "counts": "attempts"},
    "sliding": {"per": "minute", "window": "sliding"},
    "bucket": {"per": "minute", "window": "bucket"},
    "run": {"per": "2s", "window": "run", "block": "10s"},
    "in-flight": {"window": "in-flight"},
}
MAX_BODY = 4096


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    plans = {name: {"limits": {"it": {"allow": 10, **limit}}} for name, limit in WINDOWS.items()}
    plans["one"] = {"limits": {"it": {"allow": 1, "window": "in-flight"}}}
    plans["per-connection"] = {"limits": {"it": {"allow": 1, "per": "day", "by": "connection"}}}
    fixture = {"spec": str(PROJECTS), "plans": {"open": {}} | plans, "idempotency": {}, "max_body": MAX_BODY}
    with launch(write(tmp_path_factory.mktemp("delivery"), "mock.json", fixture)) as server:
        yield server


def held(sandbox):
    return sum(it["held"] for it in sandbox.call("GET", "/faults")["faults"])


@pytest.mark.parametrize("plan", WINDOWS)
def test_64_concurrent_clients_get_exactly_the_limit(server, plan):
    sandbox = server.sandbox(plan=plan, now=START)
    sandbox.inject(hold=True, times=64)
    with ThreadPoolExecutor(64) as pool:
        answers = [pool.submit(fetch, sandbox) for _ in range(64)]
        eventually(lambda: len(sandbox.requests()) == 64)
        sandbox.release()
    assert sorted(it.result().status for it in answers) == [200] * 10 + [429] * 54


def test_a_sequential_client_is_never_refused_for_concurrency(server):
    sandbox = server.sandbox(plan="one", latency=0.001)
    assert {fetch(sandbox).status for _ in range(200)} == {200}


def test_a_client_that_hangs_up_frees_its_slot(server):
    sandbox = server.sandbox(plan="one")
    sandbox.inject(delay=3600)
    with connect(server) as slow:
        send(slow, sandbox)
        eventually(sandbox.requests)
        assert fetch(sandbox).status == 429
    eventually(lambda: sandbox.requests()[0]["abandoned"])
    assert fetch(sandbox).status == 200


def test_a_connections_counters_end_with_it(server):
    sandbox = server.sandbox(plan="per-connection")
    with connect(server) as connection:
        for status in (200, 429):
            send(connection, sandbox)
            assert answer(connection).status == status
        assert sum(it["used"] for it in sandbox.usage()) == 1
    eventually(lambda: sum(it["used"] for it in sandbox.usage()) == 0)


def test_500_held_answers_do_not_keep_another_call_waiting(server):
    sandbox = server.sandbox()
    sandbox.inject(hold=True, times=500)
    with ExitStack() as stack:
        connections = [stack.enter_context(connect(server)) for _ in range(500)]
        for connection in connections:
            send(connection, sandbox)
        eventually(lambda: held(sandbox) == 500)
        assert fetch(sandbox).status == 200
        sandbox.delete()
        assert {answer(connection).status for connection in connections} == {200}


def test_a_key_is_in_use_while_its_first_call_is_held(server):
    sandbox = server.sandbox()
    sandbox.inject(hold=True)
    call = ("/projects", "POST", '{"name": "a"}')
    with connect(server) as first:
        send(first, sandbox, *call, Idempotency_Key="k")
        eventually(lambda: held(sandbox))
        early = fetch(sandbox, *call, Idempotency_Key="k")
        assert (early.status, early.headers["Retry-After"]) == (409, "1")
        sandbox.release()
        assert answer(first).data == fetch(sandbox, *call, Idempotency_Key="k").data


@pytest.mark.parametrize(("commit", "names"), [(False, 0), (True, 1)])
def test_a_reset_connection_loses_the_call_or_only_its_answer(server, commit, names):
    sandbox = server.sandbox()
    sandbox.inject(drop="reset", commit=commit)
    with pytest.raises(ConnectionResetError) as failure:
        fetch(sandbox, "/projects", "POST", '{"name": "lost"}')
    assert type(failure.value) is ConnectionResetError  # and not a polite close
    assert fetch(sandbox, "/projects").data.count(b'"lost"') == names
    assert sandbox.requests()[0]["status"] is None


def test_a_body_can_be_cut_off(server):
    sandbox = server.sandbox()
    sandbox.inject(drop="truncate")
    with pytest.raises(IncompleteRead) as failure:
        fetch(sandbox)
    assert failure.value.partial == b'{"ok"'


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("size", "status"), [(MAX_BODY, 201), (MAX_BODY + 1, 413), (5_000_000, 413)])
def test_the_body_limit_holds_with_and_without_a_length(server, size, status, chunked):
    sandbox, body = server.sandbox(), b'{"name": "a"}'.ljust(size)
    with connect(server) as connection:
        send(connection, sandbox, "/projects", "POST", iter([body[:100], body[100:]]) if chunked else body)
        assert answer(connection).status == status
        send(connection, sandbox)
        assert answer(connection).status == 200


def test_a_small_body_limit_does_not_apply_to_control_calls(server):
    assert server.exchange("POST", "/_mock/sandboxes", b'{"plan": "nope"}'.ljust(MAX_BODY + 1))[0] == 422


def test_a_url_that_is_not_percent_encoded_is_told_so(server):
    status, body = exchange(server, "GET /status?q=é HTTP/1.1\r\n\r\n".encode())
    assert (status, b"percent-encode" in body) == (400, True)


@pytest.mark.parametrize(
    "odd",
    [
        b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c",
        b"connection: upgrade\r\nupgrade: websocket",
        b"Content_Length: many",
    ],
)
def test_an_odd_header_does_not_lose_the_body(server, odd):
    head = b"POST /projects HTTP/1.1\r\nAuthorization: Bearer a\r\n" + odd + b"\r\n"
    status, body = exchange(server, head + b'Content-Type: application/json\r\nContent-Length: 12\r\n\r\n{"name":"a"}')
    assert (status, json.loads(body)["name"]) == (201, "a")


def test_pipelined_calls_are_answered_in_order_and_with_the_case_of_each_header(server):
    sandbox = server.sandbox(plan="aligned")
    sandbox.inject(delay=0.01)
    call = f"GET /ping HTTP/1.1\r\nAuthorization: Bearer {sandbox.token}\r\n"
    with raw(server) as connection, connection.makefile("rb") as answers:
        connection.sendall(f"{call}\r\n{call}\r\n{call}Connection: close\r\n\r\n".encode())
        sent = answers.read()
    assert re.findall(rb"X-RateLimit-Remaining: (\d+)", sent) == [b"9", b"8", b"7"]
    assert sent.count(b"Connection: close") == 1


def test_a_fault_that_says_connection_close_closes_it(server):
    sandbox = server.sandbox()
    sandbox.inject(status=503, body="gone", headers={"Connection": "close"})
    with raw(server) as connection, connection.makefile("rb") as answers:
        connection.sendall(f"GET /ping HTTP/1.1\r\nAuthorization: Bearer {sandbox.token}\r\n\r\n".encode())
        assert answers.read().endswith(b"\r\n\r\ngone")


def test_a_client_that_has_half_closed_still_gets_its_answer(server):
    assert exchange(server, b"GET /status HTTP/1.1\r\n\r\n", half_close=True) == (200, b'{"ok":true}')


def test_silent_slow_and_garbled_clients_harm_nobody_else(server):
    sandbox = server.sandbox()
    starts = [b"", b"GET /pi", b"POST /projects HTTP/1.1\r\nContent-Length: 100\r\n\r\n{", b"\x16\x03\x01\x00"]
    with ExitStack() as stack:
        for start in starts * 25:
            stack.enter_context(raw(server)).sendall(start)
        assert fetch(sandbox).status == 200
    assert fetch(sandbox).status == 200
