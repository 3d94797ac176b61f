"""The examples of the pages on answers and streams."""

import re
import subprocess

import pytest

from mockapi.control.launch import launch
from tests.answers.shapes import data
from tests.support import ROOT, InProcess, write


def blocks(page, language, folder):
    """Those that name a file are written to it."""
    text = (ROOT / "docs" / page).read_text()
    for name, body in re.findall(r"^```yaml\n# (\S+)\n(.*?)^```", text, re.M | re.S):
        write(folder, name, body)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


@pytest.mark.parametrize("page", ["answers.md", "streams.md"])
def test_each_command_prints_what_the_page_shows(page, tmp_path):
    _, _, *commands = "".join(blocks(page, "console", tmp_path)).split("$ ")
    with launch(tmp_path / "openapi.yaml") as server:
        for command, *expected in map(str.splitlines, commands):
            command = command.replace("localhost:8000", server.url) + " --noproxy '*'"
            output = subprocess.check_output(command, shell=True, text=True)
            assert re.fullmatch(re.escape("\n".join(expected)).replace(r"\.\.\.", ".*"), output.strip()), output


def test_the_stubs_and_the_fixed_answer(tmp_path):
    [source], names = blocks("answers.md", "python", tmp_path), {}
    api = InProcess(tmp_path / "openapi.yaml").api()
    exec(source, names)
    names["test_a_heat_wave"](api.sandbox)

    assert [api.get("/cities/Oslo/weather").json for _ in "12"] == [{"down": True}, {"city": "Oslo", "degrees": 40}]
    assert InProcess(tmp_path / "mock.yaml").api().get("/cities/a/weather").headers["Retry-After"] == "30"


def test_the_length_the_stub_and_the_fault_of_a_stream(tmp_path):
    stub, _, fault = blocks("streams.md", "python", tmp_path)
    api = InProcess(tmp_path / "mock.yaml").api()
    assert len(data(api.get("/prices"))) == 50

    exec(fault, {"mockapi": api.sandbox})
    assert len(data(api.get("/prices"))) == 3
    exec(stub, {"mockapi": api.sandbox})
    assert data(api.get("/prices")) == [{"amount": 7}]
