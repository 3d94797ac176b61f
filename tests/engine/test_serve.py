"""`mockapi serve` as a process."""

import json
import os
import re
import shlex
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import pytest
import trustme

from mockapi.control.client import Server
from tests.engine.wire import PROJECTS, answer, connect, eventually, fetch, raw, send

SERVE = [sys.executable, "-m", "mockapi", "serve"]


@contextmanager
def serving(*arguments, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*SERVE, *map(str, arguments)], env=os.environ | {"MOCKAPI_PORT": "0"} | variables, **pipes
    ) as it:
        try:
            it.banner = ""
            while "Try: " not in it.banner:
                line = it.stdout.readline()
                assert line, it.stderr.read()
                it.banner += line
            it.server = Server(re.search(r"https?://\S+", it.banner)[0])
            yield it
        finally:
            it.terminate()


def worker_of(process):
    return int(subprocess.check_output(["pgrep", "-P", str(process.pid)]))


@pytest.mark.parametrize("target", ["hosttracker", "newsfeed", "zactonz", PROJECTS])
def test_the_banner_has_the_sandboxes_and_a_curl_line_that_works(target):
    with serving(target) as process:
        default = process.server.existing()
        assert re.search(rf"default +\S+ +{default.token}", process.banner)
        curl = shlex.split(process.banner.partition("Try: ")[2])
        assert subprocess.check_output([*curl, "-s", "--noproxy", "*"], text=True).startswith("HTTP/1.1 200")
        assert [it["succeeded"] for it in default.requests()] == [True]


def test_it_is_configured_by_environment_and_logs_the_limit_that_refused():
    variables = {"MOCKAPI_TARGET": str(PROJECTS), "MOCKAPI_LIMIT": "1/minute,9/day", "MOCKAPI_NOW": "2030-01-01"}
    with serving(**variables) as process:
        assert [fetch(process.server.existing()).status for _ in range(2)] == [200, 429]
        process.terminate()
        assert process.stdout.read().strip().splitlines() == [
            "[default] 2030-01-01T00:00:00Z GET /ping 200",
            "[default] 2030-01-01T00:00:00Z GET /ping 429 rate_limited by per_minute default wait 60s",
        ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.yaml"], "missing.yaml"),
        (["hostracker"], 'Did you mean "hosttracker"?'),
        (["--plan", "trail"], 'Did you mean "trial"?'),
        (["--workers", "2"], "multiply every quota"),
        (["--certfile", "missing.pem"], "missing.pem"),
        (["--dialect", "github"], "has its own headers"),
    ],
)
def test_a_bad_start_gets_one_clear_line(arguments, words):
    result = subprocess.run([*SERVE, "--port", "0", *arguments], capture_output=True, text=True, timeout=60)
    assert (result.returncode > 0, result.stdout, len(result.stderr.splitlines())) == (True, "", 1)
    assert words in result.stderr


def test_a_busy_port_gets_one_clear_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = subprocess.run([*SERVE, "--port", str(port)], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert (
        result.stderr
        == f"Error: Cannot listen on 127.0.0.1:{port}: Address already in use. Try another --port or --host.\n"
    )


def test_the_server_exits_rather_than_carry_on_with_emptied_counters():
    with serving(PROJECTS) as process:
        os.kill(worker_of(process), signal.SIGKILL)
        assert process.wait(20) == 1
        assert process.stderr.read() == "The worker died and took the counters with it, so the server is stopping.\n"


def test_asking_gunicorn_for_a_second_worker_is_refused():
    with serving(PROJECTS) as process:
        process.send_signal(signal.SIGTTIN)
        assert process.wait(20) == 1
        assert "multiply every quota" in process.stderr.read()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_it_stops_cleanly_with_an_answer_still_held(stop):
    with serving(PROJECTS) as process, connect(process.server) as connection:
        sandbox = process.server.sandbox()
        sandbox.inject(hold=True)
        send(connection, sandbox)
        eventually(sandbox.requests)
        process.send_signal(stop)
        assert (process.wait(20), process.stderr.read()) == (0, "")


def test_it_serves_tls(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    with serving(PROJECTS, "--certfile", tmp_path / "cert.pem", "--keyfile", tmp_path / "key.pem") as process:
        assert process.server.url.startswith("https://")
        with urlopen(f"{process.server.url}/_mock/openapi.json", context=context) as answer:
            assert process.server.url.encode() in answer.read()


def test_a_log_that_nobody_reads_drops_lines_and_says_so():
    with serving(PROJECTS) as process, raw(process.server) as connection, connection.makefile("rb") as answers:
        for _ in range(150):
            connection.sendall(b"HEAD /status HTTP/1.1\r\n\r\n" * 100)
            for _ in range(100):
                while answers.readline() != b"\r\n":
                    pass
        assert any(line.startswith("mockapi dropped") for line in process.stdout)


def test_a_worker_does_not_outlive_its_master_though_an_answer_is_held():
    with serving(PROJECTS) as process, connect(process.server) as connection:
        sandbox = process.server.sandbox()
        sandbox.inject(hold=True)
        send(connection, sandbox)
        eventually(sandbox.requests)
        process.kill()
        process.communicate(timeout=20)  # the pipes close when the worker has gone
        with pytest.raises(ConnectionRefusedError):
            raw(process.server)


def resident(process):
    return int(Path(f"/proc/{worker_of(process)}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


@pytest.mark.external  # it moves a gigabyte, and reads Linux's /proc
def test_memory_is_flat_over_500_rounds_of_filling_and_deleting_a_sandbox(capped):
    body, sizes = json.dumps({"name": "a", "notes": "x" * 2**20}), []
    with serving(PROJECTS, "--quiet") as process, connect(process.server) as connection:
        for number in range(500):
            sandbox = process.server.sandbox()
            send(connection, sandbox, "/projects", "POST", body)
            assert answer(connection).status == 201
            sandbox.reset() if number % 2 else sandbox.delete()
            sizes += [resident(process)] if number in (19, 499) else []
    assert sizes[1] - sizes[0] < 30 * 2**20


@pytest.mark.external  # it reads Linux's /proc
def test_memory_is_flat_while_every_call_fails(capped):
    body, sizes = json.dumps({"name": 7, "notes": "x" * 30_000}), []
    with serving(PROJECTS, "--quiet") as process, connect(process.server) as connection:
        sandbox = process.server.sandbox()
        for calls in (10_000, 5_000):  # the journal is full after the first
            for _ in range(calls):
                send(connection, sandbox, "/projects", "POST", body)
                assert answer(connection).status >= 400
            sizes.append(resident(process))
    assert sizes[1] - sizes[0] < 5 * 2**20
    assert sizes[1] < 150 * 2**20  # the bodies came to 430 MiB
