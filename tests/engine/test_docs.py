"""The examples in the docs, run as written."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, chdir
from pathlib import Path

import pytest

from mockapi.control.launch import launch
from tests.support import ROOT, InProcess, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/control-api.md"])
def test_each_command_prints_what_the_page_shows(page, tmp_path):
    for block in blocks(page, "(?:yaml|python)"):
        if named := re.match(r"# (\S+\.\w+)\n", block):
            write(tmp_path, named[1], block)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "NO_PROXY": "*"}
    commands = "".join(blocks(page, "console")).split("$ ")[1:]
    assert commands
    with ExitStack() as stack, chdir(tmp_path):
        for command, *expected in map(str.splitlines, commands):
            if command.startswith("mockapi serve"):
                url = stack.enter_context(launch(*shlex.split(command)[2:])).url
                continue
            command = command.replace("localhost:8000", url)
            output = subprocess.check_output(command, shell=True, env=environment, text=True)
            for line in expected:
                assert re.search("^" + re.escape(line).replace(r"\.\.\.", ".*") + "$", output, re.M), output


FIXTURES = [it for page in ("docs/fixtures.md", "docs/dialects.md") for it in blocks(page, "yaml")]


@pytest.mark.parametrize("example", FIXTURES, ids=range(len(FIXTURES)))
def test_each_fixture_in_the_reference_serves(example, fixture_file, tmp_path):
    fixture_file()
    path = write(tmp_path, "example.yaml", example)
    if example.startswith("extends: hosttracker"):
        assert InProcess(path).api(plan="trial").statuses(4, "/account") == [200, 200, 200, 429]
    elif example.startswith("# acme.yaml"):
        api = InProcess(tmp_path / "openapi.yaml", dialect=str(path), limit=["1/second"]).api()
        assert (api.get("/ping").headers["Acme-Calls"], api.get("/ping").headers["Acme-Wait-Ms"]) == ("1 of 1", "1000")
    else:
        api = InProcess(path).api()
        assert api.get("/projects").status_code == 200
        assert any(it["used"] for it in api.sandbox.usage())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}

    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), anchor
