"""The Node package, installed from its packed tarball outside the checkout. One install serves the whole file."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import ROOT, write

pytestmark = pytest.mark.external
PACKAGE, EXAMPLE = ROOT / "clients" / "node", ROOT / "examples" / "javascript"
ENVIRONMENT = {name: it for name, it in os.environ.items() if not name.startswith("MOCKAPI_")} | {
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "NO_COLOR": "1",
}
INSTALL = ("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", "--prefer-offline")

PATIENT = "--testTimeout=40000"  # the first test starts a server, which on a busy machine can outlast the usual 5 s
RUNNERS = {
    "node:test": (["node", "--test"], "mjs", 'import { test } from "node:test";'),
    "Vitest": (["npx", "vitest", "run", "--maxWorkers=2", PATIENT], "ts", 'import { test } from "vitest";'),
    "Vitest in threads": (["npx", "vitest", "run", "--pool=threads", PATIENT], "ts", 'import { test } from "vitest";'),
    "Jest": (["npx", "jest", "--maxWorkers=2", PATIENT], "js", ""),
}
IMPORTS = """
import assert from "node:assert";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { HostTracker } from "@hosttracker/sdk";
import { sandbox } from "mockapi-testing";
"""
WAITING = """
test("waits out a minute", async () => {
  await using api = await sandbox("hosttracker", { plan: "trial", now: "2030-01-01T00:00:00Z" });
  appendFileSync("servers.txt", `${api.url}\\n`);
  const started = performance.now();
  await api.inject("rate_limited", { retry_after: 60 });
  await new HostTracker({ baseUrl: api.url, token: api.token }).monitors.listMonitor();
  await sleep(3_600_000);
  assert.equal(new Date().toISOString(), "2030-01-01T01:01:00.000Z");
  assert.equal(performance.now() - started, 3_660_000);
  await api.assertWellBehaved();
});
"""
FAILING = """
test("fails on purpose", async () => {
  await using api = await sandbox("hosttracker", { now: "2031-01-01T00:00:00Z" });
  await fetch(`${api.url}/monitor`, { headers: { Authorization: `Bearer ${api.token}` } });
  assert.equal("one", "another");
});
"""


def run(folder, *command, status=0):
    done = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=180
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def stops_listening(url):
    host, port = url.removeprefix("http://").split(":")
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((host, int(port))):
                return True
        time.sleep(0.02)
    return False


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    shutil.copytree(Path(__file__).parent / "project", folder, dirs_exist_ok=True)
    for document in (*ROOT.glob("tests/plugin/suites/*.yaml"), *ROOT.glob("examples/check/chat*.yaml")):
        shutil.copy(document, folder)
    run(folder, *INSTALL, "./" + run(folder, "npm", "pack", "--silent", PACKAGE).strip())
    return folder


@pytest.mark.parametrize("suite", ["bridge", "clients", "control"])
def test_the_suite_passes(project, suite):
    options = ("--expose-gc", "--test", "--test-reporter=tap", "--test-timeout=30000")
    output = run(project, "node", *options, f"{suite}.test.mjs")
    assert re.search(r"\n# pass [1-9]\d*\n# fail 0\n# cancelled 0\n# skipped 0\n", output), output


@pytest.mark.parametrize("runner", RUNNERS)
def test_each_runner_waits_in_parallel_workers_prints_a_failures_timeline_and_leaves_no_server(project, runner):
    command, extension, prelude = RUNNERS[runner]
    folder = project / re.sub(r"\W", "-", runner)
    folder.mkdir()
    write(folder, "package.json", {})
    imports = re.sub(r"import (.*) from (.*);", r"const \1 = require(\2);", IMPORTS).replace(" as ", ": ")
    for name, tests in (("one", WAITING), ("two", FAILING + WAITING)):
        write(folder, f"{name}.test.{extension}", (prelude + IMPORTS if prelude else imports) + tests)

    output = run(folder, *command, status=1)

    assert re.search(r"pass 2\n. fail 1\n|1 failed[ ,|]+2 passed", output), output
    assert output.count("mockapi timeline") == 1, output
    assert "#1 2031-01-01T00:00:00Z GET /monitor 200" in output
    assert [stops_listening(it) for it in (folder / "servers.txt").read_text().split()] == [True, True]


def test_a_sandbox_that_a_jest_file_left_open_does_not_reach_the_next(project):
    folder = project / "left-open"
    folder.mkdir()
    write(folder, "package.json", {})
    for name in ("one", "two"):
        body = """
            const { sandbox } = require("mockapi-testing");
            test("finds the real clock, and leaves a sandbox open", async () => {
              expect(Object.hasOwn(require("node:perf_hooks").performance, "now")).toBe(false);
              await sandbox();
            });
        """
        write(folder, f"{name}.test.js", body)
    assert "2 passed" in run(folder, "npx", "jest", "--runInBand", "--transform={}", PATIENT)


def test_vitests_fake_timers_are_refused_rather_than_left_to_hang(project):
    body = """
        import { expect, test, vi } from "vitest";
        import { sandbox } from "mockapi-testing";
        test("says why", async () => {
          vi.useFakeTimers();
          await expect(sandbox()).rejects.toThrow("Fake timers are on");
        });
    """
    assert "1 passed" in run(project, "npx", "vitest", "run", write(project, "faked.test.ts", body))


def test_a_killed_process_leaves_no_server(project):
    script = 'require("mockapi-testing").launch().then((it) => console.log(it.url)); process.stdin.resume()'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", "-e", script], cwd=project, env=ENVIRONMENT, **pipes) as node:
        url = node.stdout.readline().strip()
        node.send_signal(signal.SIGKILL)
    assert stops_listening(url)


def test_the_example_passes_with_the_package_installed_by_path(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "clients" / "node")
    folder = shutil.copytree(EXAMPLE, tmp_path / "examples" / "javascript", ignore=lambda *_: ["node_modules"])
    run(folder, *INSTALL)
    assert re.search(r"pass 5\n. fail 0\n", run(folder, "npm", "test"))


def test_the_docs_first_example_is_short_and_passes_as_it_stands(project):
    first = re.search(r"```js\n(.*?)```", (ROOT / "docs" / "node.md").read_text(), re.DOTALL)[1]
    assert len(first.splitlines()) <= 10
    shutil.copy(EXAMPLE / "client.mjs", project)
    assert re.search(r"pass 1\n. fail 0\n", run(project, "node", "--test", write(project, "first.mjs", first)))


def test_the_package_is_clean_and_well_typed(project):
    source = shutil.copytree(PACKAGE, project / "source")
    run(source, "npx", "biome", "ci", "--error-on-warnings")
    run(project, "npx", "tsc", "--project", source)
    run(project, "npx", "tsc")


def test_an_unread_answer_does_not_keep_the_process_alive(project):
    script = """
    import http from "node:http";
    import { sandbox } from "mockapi-testing";
    await using api = await sandbox("hosttracker");
    console.log((await new Promise((resolve) => http.get(`${api.url}/monitor`, resolve))).statusCode);
    """
    assert run(project, "timeout", "30", "node", "--input-type=module", "--eval", script) == "401\n"
