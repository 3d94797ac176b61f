"""The commands in examples/check, with real clients.

Each failure that a check claims is then reproduced against a server that shares no code with mockapi.
"""

import runpy
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import requests

from tests.support import ROOT

pytestmark = pytest.mark.external

EXAMPLES = ROOT / "examples/check"


@pytest.fixture(scope="module")
def js_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("js")
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def checks(check, js_folder):
    """The two clients that take a second of CPU to start meet a choice of the scenarios."""
    hosttracker = "limit-read_per_month,error-rate_limited,retry-after-date,html-429,write-then-error,page-refused"
    openai = "limit-*,retry-after-date,retry-after-huge,error-invalid_api_key"
    runs = {
        "requests": ["newsfeed", "--", sys.executable, EXAMPLES / "requests_retry.py"],
        "js": ["hosttracker", "--", "node", js_folder / "hosttracker_sdk.mjs"],
        "python": ["hosttracker", "--only", hosttracker, "--", sys.executable, EXAMPLES / "hosttracker_sdk.py"],
        "openai": [EXAMPLES / "chat.yaml", "--only", openai, "--", sys.executable, EXAMPLES / "openai_sdk.py"],
    }
    with ThreadPoolExecutor(len(runs)) as pool:
        yield {name: pool.submit(check, *arguments) for name, arguments in runs.items()}


@pytest.fixture
def refuser(monkeypatch):
    """Points the examples at a server that answers 429, and returns the instants of the calls that it gets."""
    calls, answer = [], {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            calls.append(time.time())
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(429)
            for name, value in answer["headers"].items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer["body"])

        do_POST = do_GET

    def refuse(headers, body=b"{}"):
        answer.update(headers=headers | {"Content-Type": "application/json"}, body=body)
        return calls

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        for name, value in {"URL": f"http://127.0.0.1:{server.server_port}", "TOKEN": "x", "ACTION": "read"}.items():
            monkeypatch.setenv(f"MOCKAPI_{name}", value)
        yield refuse
        server.shutdown()


def test_the_hosttracker_python_sdk_passes(checks):
    ran = checks["python"].result()
    assert ran.status == 0, ran.output
    assert [it["verdict"] for it in ran.scenarios.values()] == ["pass"] * 9


def test_the_hosttracker_js_sdk_fails_at_most_on_a_date(checks):
    """It rounds the time left to the nearest second, so it is early about every other time."""
    ran = checks["js"].result()
    assert ran.rules("fail") in ({}, {"retry-after-date": {"early-retry"}}), ran.output
    assert ran.scenarios["write-then-reset"]["requests"][-1]["replayed"]


def test_the_js_sdk_really_rounds_a_date_down(refuser, js_folder):
    date = int(time.time()) + 3600
    calls = refuser({"Retry-After": formatdate(date, usegmt=True)})
    hooks = f"""
        Date.now = () => {date * 1000 - 1400};
        const later = setTimeout;
        globalThis.setTimeout = (run, ms) => (console.log(`timer ${{ms}}`), later(run, ms === 1000 ? 0 : ms));
        await import('./hosttracker_sdk.mjs');
    """
    ran = subprocess.run(["node", "--input-type=module", "-e", hooks], cwd=js_folder, capture_output=True, text=True)
    assert (ran.returncode, len(calls), ran.stdout.splitlines().count("timer 1000")) == (3, 3, 2)


def test_openai_retries_a_spent_quota(checks):
    ran = checks["openai"].result()
    assert ran.rules("fail") == {"limit-budget": {"retried-spent-quota"}}, ran.output


@pytest.mark.parametrize("code", [b"insufficient_quota", b"credit_balance_exhausted"])
def test_openai_really_retries_a_spent_quota(refuser, code):
    calls = refuser({}, b'{"error": {"type": "insufficient_quota", "code": "%s"}}' % code)
    assert subprocess.run([sys.executable, EXAMPLES / "openai_sdk.py"]).returncode == 3
    assert len(calls) == 3


def test_requests_fails_as_the_docs_show(checks):
    ran = checks["requests"].result()
    crashes = {f"retry-after-{it}": {"crashed"} for it in ("fraction", "duration", "nonsense")}
    assert ran.rules("fail") == crashes | {"limit-per_month": {"hung"}}, ran.output
    docs = (ROOT / "docs/check.md").read_text()
    assert ran.output.split("\n\n")[1] in docs


@pytest.mark.parametrize("spelling", ["0.503", "1m0s", "soon"])
def test_urllib3_really_raises_on_an_odd_retry_after(refuser, spelling):
    refuser({"Retry-After": spelling})
    with pytest.raises(requests.exceptions.InvalidHeader):
        runpy.run_path(EXAMPLES / "requests_retry.py")


def test_urllib3_really_sleeps_for_hours_on_a_spent_quota(refuser, monkeypatch):
    refuser({"Retry-After": "86400"}, b'{"error": {"code": "quota_exceeded"}}')
    sleeps = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", sleeps.append)
    with pytest.raises(SystemExit):
        runpy.run_path(EXAMPLES / "requests_retry.py")
    assert sleeps == [6 * 3600] * 3
