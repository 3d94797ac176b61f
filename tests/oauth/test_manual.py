"""The examples of docs/oauth.md."""

import json
import re
import subprocess

from tests.oauth.conftest import NOTES, Client
from tests.support import ROOT, InProcess, write


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/oauth.md").read_text(), re.S)


def test_the_curl_line_gets_the_answer_shown(live):
    command, shown = examples("console")[0].removeprefix("$ ").splitlines()
    answer = subprocess.check_output(command.replace("localhost:8000", live(NOTES).url), shell=True)
    assert json.loads(answer) | {"access_token": "mock_mk..."} == json.loads(shown)


def test_the_python_examples_run(live):
    first, second = examples("python")
    with live(NOTES).sandbox() as sandbox:
        exec(first, names := {"mockapi": sandbox})
        names["test_a_token_lasts_an_hour"](sandbox)
        exec(second, names)
        assert len(sandbox.faults()) == 4


def test_the_fixture_adds_a_metered_token_endpoint_to_a_document_without_one(tmp_path):
    write(tmp_path, "openapi.yaml", (ROOT / "tests/engine/projects.yaml").read_text())
    client = Client(InProcess(write(tmp_path, "mock.yaml", examples("yaml")[0])))
    answers = [client.token("client_credentials", client.auth) for _ in range(6)]
    assert ([it.status_code for it in answers], answers[0].json["expires_in"]) == ([200] * 5 + [429], 300)
    assert client.get(answers[0].json["access_token"], "/projects").status_code == 200
