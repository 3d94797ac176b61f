"""The examples in docs/webhooks.md and docs/upstream.md, run as written."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from mockapi.control.launch import launch
from tests.outbound.support import settled, subscribe
from tests.support import ROOT, InProcess, write


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for block in blocks("webhooks.md", "(?:yaml|python)") + blocks("upstream.md", "yaml"):
        write(tmp_path, re.match(r"# (\S+)\n", block)[1], block)


@pytest.mark.parametrize("page", ["webhooks.md", "upstream.md"])
def test_each_command_prints_what_the_page_shows(page, listener, tmp_path):
    listener.RequestHandlerClass = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ExitStack() as stack:
        for command, *expected in map(str.splitlines, "".join(blocks(page, "console")).split("$ ")[1:]):
            if command.startswith("mockapi serve"):
                words = shlex.split(command.replace("http://127.0.0.1:9000", listener.url))
                url = stack.enter_context(launch(*words[2:])).url
            elif "http.server" not in command:
                command = command.replace("localhost:8000", url) if "localhost" in command else command
                output = subprocess.check_output(command, shell=True, env=os.environ | {"NO_PROXY": "*"}, text=True)
                assert re.fullmatch(re.escape("\n".join(expected)).replace(r"\.\.\.", ".*"), output.strip()), output


def test_the_verifiers_tests_pass():
    run = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_verifier.py"], capture_output=True, text=True)
    assert "4 passed" in run.stdout, run.stdout


def test_the_fixture_fires_an_event_and_calls_back_later(listener):
    api = InProcess("mock.yaml").api()
    subscribe(api, listener.url)
    order = api.post("/orders", {"item": "tea", "notify": f"{listener.url}/packed"}).json
    assert [it["event"] for it in settled(api)] == ["order.created"]
    api.clock.advance(30)
    created, packed = listener.heard(2)
    assert created.json == {"type": "order.created", "data": order}
    assert (packed.path, packed.json) == ("/packed", order | {"item": "tea, packed"})


def test_the_handler_sends_its_event(listener, tmp_path):
    api = InProcess(write(tmp_path, "own.json", {"spec": "shop.yaml", "handlers": "handlers.py"})).api()
    subscribe(api, listener.url)
    assert api.post("/orders", {"item": "tea"}).status_code == 201
    assert listener.heard()[0].json["data"]["item"] == "tea"
