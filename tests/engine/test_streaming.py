"""Streams on the wire, and the faults that are placed inside them."""

import socket
from http.client import IncompleteRead

import pytest

from mockapi.control.launch import launch
from tests.engine.wire import PROJECTS, connect, eventually, fetch, send
from tests.support import write

HANDLERS = """
from itertools import count
from mockapi.handlers import Reply, Stream

made = [0]

def _events(total):
    for number in range(total) if total else count():
        made[0] += 1
        yield b'data: {"n": %d}\\n\\n' % number if total else b"data: %b\\n\\n" % (b"x" * 10_000)

def ping(call):
    return Reply(content_type="text/event-stream", stream=Stream(_events(call.params.get("n", 4))))

def status(call):
    return {"made": made[0]}
"""
EVENTS = [b'data: {"n": %d}\n\n' % number for number in range(4)]
TWO = b"".join(EVENTS[:2])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("streaming")
    write(folder, "rules.py", HANDLERS)
    fixture = {"spec": str(PROJECTS), "handlers": "rules.py", "limits": {"it": {"allow": 1, "window": "in-flight"}}}
    with launch(write(folder, "mock.json", fixture)) as server:
        yield server


def read(sandbox):
    """All that arrived, and the error that ended it."""
    with connect(sandbox) as connection:
        send(connection, sandbox)
        response, data = connection.getresponse(), b""
        try:
            while piece := response.read1():
                data += piece
        except (IncompleteRead, ConnectionResetError) as error:
            return data, type(error)
        return data, None


def test_a_stream_is_chunked_and_the_journal_has_its_events(server):
    sandbox = server.sandbox()
    response = fetch(sandbox)
    assert (response.headers["Transfer-Encoding"], response.data) == ("chunked", b"".join(EVENTS))
    entry = sandbox.request(1)
    assert (entry["stream"], entry["response"]["events"]) == (
        {"events": 4, "ended": "complete"},
        [it.decode() for it in EVENTS],
    )


@pytest.mark.parametrize(
    ("drop", "data", "error"),
    [
        ("reset", TWO, ConnectionResetError),
        ("close", TWO, IncompleteRead),
        ("truncate", TWO + b'data: {"', IncompleteRead),
        ("end", TWO, None),
    ],
)
def test_a_stream_is_cut_where_the_fault_says(server, drop, data, error):
    sandbox = server.sandbox()
    sandbox.inject(drop=drop, after_events=2)
    assert fetch(sandbox, "/projects").status == 200
    assert read(sandbox) == (data, error)
    assert sandbox.request(2)["stream"] == {"events": 2, "ended": drop}
    assert read(sandbox) == (b"".join(EVENTS), None)


def test_a_stream_that_is_too_short_for_its_fault_still_loses_its_last_event(server):
    sandbox = server.sandbox()
    sandbox.inject(drop="close", after_events=99)
    assert read(sandbox) == (b"".join(EVENTS[:3]), IncompleteRead)


def test_an_error_inside_a_stream_is_its_last_event(server):
    sandbox = server.sandbox()
    sandbox.inject("unavailable", after_events=2)
    event = b'event: error\ndata: {"code":"unavailable","message":"Service unavailable."}\n\n'
    assert read(sandbox) == (TWO + event, None)


def test_a_garbled_event_is_framed_but_is_not_json(server):
    sandbox = server.sandbox()
    sandbox.inject(drop="garble", after_events=2)
    assert read(sandbox) == (TWO + b'data: {"n":\n\n' + EVENTS[3], None)


def test_a_stalled_stream_keeps_its_slot_until_it_ends(server):
    sandbox = server.sandbox()
    sandbox.inject(hold=True, after_events=2)
    with connect(server) as connection:
        send(connection, sandbox)
        response = connection.getresponse()
        assert response.read(len(TWO)) == TWO
        eventually(lambda: sandbox.faults()[0]["held"])
        assert (fetch(sandbox).status, sandbox.request(1)["stream"]["ended"]) == (429, None)
        sandbox.release()
        assert response.read() == b"".join(EVENTS[2:])
    assert fetch(sandbox).status == 200


def test_a_reader_that_stops_holds_up_its_source_and_a_hang_up_frees_its_slot(server):
    sandbox, seen = server.sandbox(), [None]

    def has_stopped():
        seen.append(fetch(server.existing(), "/status").data)
        return seen[-1] == seen[-2]

    with connect(server) as connection:
        send(connection, sandbox, "/ping?n=0")
        assert connection.getresponse().status == 200
        eventually(has_stopped)
        assert sandbox.request(1)["stream"]["events"] < 3000  # 30 MB, which is more than any kernel buffers
    eventually(lambda: sandbox.request(1)["stream"]["ended"] == "abandoned")
    assert fetch(sandbox).status == 200


def test_a_client_that_half_closes_in_mid_stream_gets_the_rest_and_one_that_hangs_up_frees_its_slot(server):
    sandbox = server.sandbox()
    sandbox.inject(hold=True, after_events=2, times=2)
    for hangs_up in (True, False):
        with connect(server) as connection:
            send(connection, sandbox)
            response = connection.getresponse()
            assert response.read(len(TWO)) == TWO
            if not hangs_up:
                connection.sock.shutdown(socket.SHUT_WR)
                sandbox.clock.now(), sandbox.release()
                assert response.read() == b"".join(EVENTS[2:])
        eventually(lambda: sandbox.usage()[0]["used"] == 0)
    assert [it["stream"]["ended"] for it in sandbox.requests()] == ["abandoned", "complete"]
