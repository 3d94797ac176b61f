import json
import re
import shutil
import textwrap

import pytest
from hosttracker import HostTracker

from mockapi.control.client import Sandbox
from tests.support import ROOT

pytest_plugins = ["pytester"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_python_examples_pass(project, run):
    shutil.copytree(ROOT / "examples" / "pytest", project.path, dirs_exist_ok=True)
    run().assert_outcomes(passed=8)


@pytest.mark.parametrize(
    ("page", "language", "first", "patterns"),
    [
        ("pytest.md", "python", 0, ["examples/pytest/*.py", "tests/plugin/suites/*.py"]),
        ("node.md", "js", 1, ["examples/javascript/*.mjs"]),  # the first is run by itself
    ],
)
def test_the_docs_quote_tests(page, language, first, patterns):
    tests = "\n".join(it.read_text() for pattern in patterns for it in ROOT.glob(pattern))
    quotes = blocks(page, language)[first:]
    assert quotes
    assert [it for it in quotes if it not in tests and textwrap.indent(it, "  ") not in tests] == []


class TestTheRecipesForOtherLanguages:
    """Each is followed as it is written, with the vendor's own SDK as the client."""

    @pytest.fixture
    def follow(self, live):
        server, made = live("hosttracker"), {}

        def follow(block):
            for method, path, body in re.findall(r"^([A-Z]+) /_mock(\S+)\n?(\{.*\})?", block, re.MULTILINE):
                answer = server.call(method, path.format_map(made), json.loads(body) if body else None)
                made.update(answer if path == "/sandboxes" else {})
            return Sandbox(server, made), answer

        return follow

    def test_a_sleep_hook_advances_the_clock(self, follow, monkeypatch):
        _, judging, set_up, hook, _ = blocks("other-languages.md", "http")
        sandbox, _ = follow(set_up)
        monkeypatch.setattr("time.sleep", lambda seconds: follow(hook.replace("60", str(seconds))))
        with HostTracker(base_url=sandbox.url, token=sandbox.token) as client:
            client.monitors.list_monitor()
        assert [(it["at"], it["status"]) for it in sandbox.requests()] == [
            ("2030-01-01T00:00:00Z", 429),
            ("2030-01-01T00:01:00Z", 200),
        ]
        assert follow(judging.partition("DELETE")[0])[1]["passed"]

    def test_a_client_really_sleeps_through_a_short_window(self, follow):
        making, judging, _, _, set_up = blocks("other-languages.md", "http")
        follow(making)
        sandbox, _ = follow(set_up)
        with HostTracker(base_url=sandbox.url, token=sandbox.token) as client:
            client.monitor_types.list_monitor_type()
        assert [(it["status"], it["retry_after"]) for it in sandbox.requests()] == [(429, "1"), (200, None)]
        assert follow(judging.partition("DELETE")[0])[1]["passed"]
        follow(judging)
