"""The examples on the page about judging a client, and its lists of names."""

import re
import subprocess
import sys

import pytest

from mockapi.spec import read_data
from tests.judge.test_verdicts import planned
from tests.support import ROOT, InProcess, write

PAGE = (ROOT / "docs/check.md").read_text()
COMMAND, *TESTS = re.findall(r"```python\n(.*?)```", PAGE, re.S)


def test_every_rule_and_scenario_is_on_the_page():
    rules = read_data(ROOT / "openapi/control/report.yaml")["schemas"]["Rule"]["enum"]
    scenarios = [it.name for api in ("hosttracker", "depot") for it in planned(api)[-1]]
    names = {*rules, *(it for it in scenarios if not it.startswith(("plain-", "limit-", "error-")))}
    assert [it for it in names if f"`{it}`" not in PAGE] == []


def test_the_fixture_loads(tmp_path):
    text = re.search(r"```yaml\n(.*?)```", PAGE, re.S)[1]
    paths = {f"/{it}": {"get": {"operationId": it}} for it in re.findall(r"\w+Projects?", text)}
    write(tmp_path, "openapi.yaml", {"openapi": "3.1.0", "info": {}, "paths": paths})
    assert len(InProcess(write(tmp_path, "mock.yaml", text)).profile()["operations"]) == 4


@pytest.mark.external
def test_the_command_passes(check, tmp_path):
    ran = check("hosttracker", "--only", "html-429", "--", sys.executable, write(tmp_path, "call.py", COMMAND))
    assert [it["verdict"] for it in ran.scenarios.values()] == ["pass", "pass"], ran.output


@pytest.mark.external
def test_the_tests_pass(tmp_path):
    imports = "import pytest\nfrom hosttracker import HostTracker, HostTrackerError\n"
    write(tmp_path, "test_page.py", imports + "\n".join(TESTS))
    ran = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "2 passed" in ran.stdout, ran.stdout
