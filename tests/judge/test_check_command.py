"""`mockapi check` as a user runs it."""

import os
import signal
import socket
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from mockapi.cli.commands import main
from tests.judge.test_verdicts import CLIENT
from tests.support import ROOT, write

PYTHON = [sys.executable, "-IS", "-c"]
PROJECTS = "tests/engine/projects.yaml"


def test_failures_are_shown_written_and_can_be_waived(check):
    chosen = ["--only", "html-*,error-missing_scope", "--waive", "html-502"]
    ran = check("hosttracker", *chosen, "--", *CLIENT, "parses-before-status")
    assert ran.status == 1
    verdicts = {name: it["verdict"] for name, it in ran.scenarios.items()}
    assert verdicts == {"plain-read": "pass", "error-missing_scope": "pass", "html-429": "fail", "html-502": "waived"}
    assert ran.scenarios["html-429"]["findings"][0].keys() == {"rule", "severity", "message", "requests"}
    for text in ("read    GET /account", "#1   0.000 s  GET /account -> 429 (Retry-After: 2)", "JSONDecodeError"):
        assert text in ran.output
    suite = ElementTree.parse(ran.junit).find("testsuite")
    assert [suite.get(it) for it in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert suite.find("testcase[@name='html-429']/failure").get("type") == "crashed"


def test_a_command_that_only_writes_meets_the_general_faults_there(check):
    script = f'[ "$MOCKAPI_ACTION" = write ] && exec {" ".join(CLIENT)}; exit 4'
    ran = check("hosttracker", "--only", "plain-*,error-missing_scope,page-refused", "--", "sh", "-c", script)
    assert ran.status == 0
    assert {name for name, it in ran.scenarios.items() if it["verdict"] == "pass"} == {
        "plain-write",
        "error-missing_scope",
    }
    assert ran.scenarios["page-refused"]["verdict"] == "skipped"


def test_a_failed_plain_call_stops_the_check_and_what_the_client_says_stays_text(check):
    script = r"""
import os, socket, sys
connection = socket.create_connection(("127.0.0.1", int(os.environ["MOCKAPI_URL"].rpartition(":")[2])))
head = "GET /%1b[31m%00<b>]]>?<i> HTTP/1.1\r\nAuthorization: Bearer " + os.environ["MOCKAPI_TOKEN"]
connection.sendall(head.encode() + b"\r\nIdempotency-Key: <k>\x9b\r\n\r\n")
connection.recv(1)
os.write(1, b"\x1b[2J\x00\xff\xef\xbf\xbe</failure>]]>&amp;")
sys.exit(3)
"""
    ran = check("zactonz", "--", *PYTHON, script)
    assert (ran.status, ran.rules("fail"), len(ran.scenarios)) == (1, {"plain-read": {"plain-call-failed"}}, 1)
    assert "no other scenario was run" in ran.output
    for text in (ran.output, ElementTree.parse(ran.junit).find(".//failure").text):
        assert r"\x1b[2J\x00" in text
        assert "</failure>]]>&amp;" in text
        assert r"<k>\x9b" in text
        assert all(it.isprintable() or it == "\n" for it in text)


def test_a_command_that_supports_nothing_is_misuse(check):
    ran = check("zactonz", "--", "sh", "-c", "exit 4")
    assert (ran.status, ran.scenarios["plain-read"]["verdict"]) == (2, "skipped")


def test_python_compiles_once_and_writes_no_bytecode_where_it_was_told_not_to(check, tmp_path):
    write(tmp_path, "sdk.py", "")
    script = "import os, sdk; print('cached', os.path.exists(sdk.__spec__.cached), sdk.__spec__.cached); exit(4)"
    variables = {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    ran = check("zactonz", "--", sys.executable, "-c", script, **variables)
    _, exists, path = ran.scenarios["plain-read"]["output"].split()
    assert (exists, os.access(path, os.F_OK), [it.name for it in tmp_path.iterdir()]) == ("True", False, ["sdk.py"])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a process adopt orphans.")
def test_a_daemon_that_the_command_leaves_behind_ends_with_the_check(check, tmp_path):
    pid = tmp_path / "pid"
    daemon = f"setsid sh -c 'sleep 60 & echo $! > {pid}; wait' > /dev/null 2>&1 &"
    check("zactonz", "--", "sh", "-c", f"{daemon} until [ -s {pid} ]; do sleep 0.01; done; exit 4")
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def test_the_server_takes_the_port_and_the_options_that_it_is_given(check, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "api").mkdir()
    write(tmp_path, "item.yaml", {"get": {"operationId": "one", "responses": {"200": {"description": "It."}}}})
    paths = {"/things/{id}": {"$ref": "../item.yaml"}}
    document = write(tmp_path / "api", "api.yaml", {"openapi": "3.1.0", "info": {}, "paths": paths})
    options = ["--port", str(port), "--stateless", "--ref-root", tmp_path, "--read", "one", "--only", "plain-read"]
    script = f'echo "$MOCKAPI_URL"; exec {" ".join(CLIENT)}'
    ran = check(document, *options, "--", "sh", "-c", script, PATHS='{"read": "/things/7"}')
    assert (ran.status, ran.scenarios["plain-read"]["output"]) == (0, f"http://127.0.0.1:{port}\n")


def test_a_command_that_sends_another_token_is_told_where_its_calls_went(check):
    ran = check("hosttracker", "--only", "plain-read", "--", "env", "MOCKAPI_TOKEN=from-production", *CLIENT)
    assert "1 call went to the sandbox default, with an unknown token" in " ".join(ran.output.split())


@pytest.mark.parametrize(
    ("ending", "wrapper"), [("deadline", ""), ("signal", "timeout 600" if sys.platform == "linux" else "")]
)
def test_a_hung_command_is_ended_with_its_children(tmp_path, ending, wrapper):
    os.mkfifo(pipe := tmp_path / "pipe")
    deadline = ["--deadline", "1" if ending == "deadline" else "600"]
    command = ["check", "zactonz", *deadline, "--", "sh", "-c", f"{wrapper} sh -c 'sleep 600 > {pipe}' & wait"]
    with subprocess.Popen([sys.executable, "-m", "mockapi", *command]) as checker, pipe.open() as held_by_the_child:
        if ending == "signal":
            checker.send_signal(signal.SIGTERM)
        assert held_by_the_child.read() == ""
    assert checker.returncode == (1 if ending == "deadline" else 130)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("newsfeed", "Give the command after --"),
        ("newsfeed -- no-such-program", "no-such-program is not a program"),
        ("newsfed -- true", 'Did you mean "newsfeed"?'),
        ("newsfeed --read getBreif -- true", 'Did you mean "getBrief"?'),
        ("newsfeed --only html-492 -- true", 'Did you mean "html-429"?'),
        ("newsfeed --waive nothing -- true", '--waive: "nothing" is not a scenario'),
        ("newsfeed --plan teem -- true", 'Did you mean "team"?'),
        ("newsfeed --limit lots -- true", "Write it like 60/minute"),
        (f"{ROOT / PROJECTS} -- true", "--read, --write, --list or --stream"),
    ],
)
def test_misuse_exits_2_and_names_the_cause(arguments, message):
    ran = CliRunner().invoke(main, ["check", *arguments.split()])
    assert ran.exit_code == 2
    assert message in ran.output
