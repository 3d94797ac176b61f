"""The upstream behind `mockapi serve`: streams, crowds, TLS, kills, and `mockapi check`."""

import os
import signal
import socket
import ssl
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection
from threading import Event, Thread

import httpx
import pytest
import trustme

from mockapi.control.launch import launch
from tests.outbound.listener import Listener, eventually
from tests.outbound.support import LIBRARY
from tests.support import START, InProcess, write


@pytest.fixture(scope="module")
def behind():
    with Listener() as it:
        yield it


@pytest.fixture(scope="module")
def server(behind, tmp_path_factory):
    tape = tmp_path_factory.mktemp("tape") / "calls.yaml"
    with launch(
        str(LIBRARY), "--upstream", f"{behind.url}/stage", "--limit", "120/minute", "--record", str(tape)
    ) as it:
        it.tape = tape
        yield it


@pytest.fixture
def sandbox(server, behind):
    behind.calls.clear()
    return server.sandbox(now=START)


@pytest.fixture
def http(server, sandbox):
    with httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {sandbox.token}"}, timeout=30) as it:
        yield it


def streams(*chunks, media_type="text/event-stream", ends=True):
    """A chunk that is an `Event` is waited for."""

    def act(visit):
        visit.begin(200, ("Transfer-Encoding", "chunked"), content_type=media_type)
        for chunk in chunks:
            chunk.wait(30) if isinstance(chunk, Event) else visit.chunk(chunk)
        visit.chunk(b"") if ends else setattr(visit, "close_connection", True)

    return act


def test_200_clients_through_a_slow_upstream_get_exactly_the_limit(server, sandbox, behind):
    go, statuses = Event(), []
    behind.act = lambda visit: go.wait(60) and 200

    def call(_):
        connection = HTTPConnection(server.url.removeprefix("http://"), timeout=60)
        connection.request("GET", "/v1/files/crowd", headers={"Authorization": f"Bearer {sandbox.token}"})
        statuses.append(connection.getresponse().status)
        connection.close()

    with ThreadPoolExecutor(200) as pool:
        pool.map(call, range(200))
        eventually(lambda: len(statuses) + len(behind.calls) >= 200)
        go.set()
    assert (Counter(statuses), len(behind.calls)) == ({200: 120, 429: 80}, 120)


@pytest.mark.parametrize("media_type", ["text/event-stream", "application/x-ndjson", "text/plain"])
def test_a_stream_is_passed_on_as_it_comes(http, behind, media_type):
    behind.act = streams(b"data: 1\n\n", heard := Event(), b"data: 2\n\n", media_type=media_type)
    with http.stream("GET", "/v1/files/live") as answer:
        lines = answer.iter_lines()
        assert next(lines) == "data: 1"
        heard.set()
        assert [it for it in lines if it] == ["data: 2"]


def test_a_large_body_is_passed_on_as_it_comes(http, behind):
    half, heard = os.urandom(5 * 2**20), Event()

    def act(visit):
        visit.begin(200, ("Content-Length", 2 * len(half)), content_type="application/octet-stream")
        visit.wfile.write(half)
        visit.wfile.write(half if heard.wait(30) else b"")

    behind.act = act
    with http.stream("GET", "/v1/files/large") as answer:
        pieces = answer.iter_bytes()
        first = next(pieces)
        heard.set()
        assert first + b"".join(pieces) == half * 2
        assert answer.headers["Content-Length"] == str(10 * 2**20)


@pytest.mark.parametrize(
    ("media_type", "chunks", "two"),
    [
        ("text/event-stream", [b"data: 1\r\n\r\nda", b"ta: 2\r\n\r", b"\ndata: 3\r\n\r\ndata: 4\r\n\r\n"], 22),
        ("application/x-ndjson", [b'{"a":1}\n{"a"', b':2}\n{"a":3}\n{"a":4}\n'], 16),
    ],
)
def test_a_fault_falls_between_whole_events_and_the_recording_has_them_all(
    server, http, sandbox, behind, media_type, chunks, two
):
    behind.act, path = streams(*chunks, media_type=media_type), f"/v1/files/{two}"
    sandbox.call("POST", "/faults", {"drop": "end", "after_events": 2})
    assert http.get(path).content == b"".join(chunks)[:two]
    assert sandbox.requests()[0]["stream"] == {"events": 2, "ended": "end"}
    eventually(lambda: f"/files/{two}" in server.tape.read_text())
    assert InProcess(server.tape).api().get(path).data == b"".join(chunks)


def test_a_stream_that_the_upstream_cuts_is_cut_and_not_recorded(server, http, sandbox, behind):
    behind.act = streams(b"data: 1\n\n", ends=False)
    with pytest.raises(httpx.RemoteProtocolError):
        http.get("/v1/files/cut")
    assert sandbox.requests()[0]["stream"]["ended"] == "broken"
    assert "/files/cut" not in server.tape.read_text()


def test_whatever_the_target_says_a_call_reaches_only_the_upstreams_path(server, sandbox, behind, other):
    behind.act, there = lambda visit: 200, other.url.removeprefix("http://")
    for target, host in [
        (f"http://{there}/v1/files/a", there),
        (f"//{there}/v1/files/a", there),
        ("/v1/files/..", "x"),
    ]:
        with socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])), timeout=30) as raw:
            raw.sendall(f"GET {target} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer a\r\n\r\n".encode())
            assert raw.recv(9) == b"HTTP/1.1 "
    assert ([it.path for it in behind.calls], other.calls) == (["/stage/files/a"], [])


def test_tls_trusts_the_authority_that_the_environment_names_and_checks_the_name(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with Listener(tls) as secure:
        for host, status in (("localhost", 200), ("127.0.0.1", 502)):
            with launch(str(LIBRARY), "--upstream", secure.url.replace("127.0.0.1", host)) as mock:
                assert httpx.get(f"{mock.url}/v1/files/a?card=a").status_code == status


def test_after_a_kill_the_recording_is_whole_and_has_every_answered_call(tmp_path, listener):
    tape, answered = tmp_path / "calls.yaml", []
    listener.act = lambda visit: visit.answer(200, {"filler": "x " * 500})
    command = [sys.executable, "-m", "mockapi", "serve", LIBRARY, "--port", "0", "--quiet", "--record", tape]
    with subprocess.Popen([*command, "--upstream", listener.url], stdout=subprocess.PIPE, start_new_session=True) as it:

        def call(url):
            with suppress(httpx.TransportError), httpx.Client() as http:
                for number in range(300):
                    answered.append(http.get(f"{url}/v1/files/{number}?card=a").status_code)

        try:
            (caller := Thread(target=call, args=[it.stdout.readline().split()[-1].decode()])).start()
            eventually(lambda: len(answered) >= 20)
        finally:
            os.killpg(it.pid, signal.SIGKILL)
        caller.join()
    api = InProcess(tape).api()
    assert all("filler" in api.get(f"/v1/files/{number}").json for number in range(len(answered)))


def test_a_recording_goes_on_across_a_reload(tmp_path, listener):
    tape, target = tmp_path / "calls.yaml", write(tmp_path, "mock.json", keys := {"spec": str(LIBRARY)})
    with (
        launch(str(target), "--watch", "--upstream", listener.url, "--record", str(tape)) as mock,
        httpx.Client() as http,
    ):
        http.get(f"{mock.url}/v1/files/before?card=a")

        def has_reloaded():
            write(tmp_path, "mock.json", keys | {"answers": {"listBooks": {"body": []}}})
            Event().wait(0.2)
            return http.get(f"{mock.url}/v1/books?card=a").text == "[]"

        eventually(has_reloaded)
        assert http.get(f"{mock.url}/v1/files/after?card=a").status_code == 200
    assert all(it in tape.read_text() for it in ("/files/before", "/files/after"))
