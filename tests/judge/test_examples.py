"""The commands in examples/check, with real clients.

Each failure that a check claims is then reproduced against a server that shares no code with mockapi.
"""

import os
import runpy
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import requests

from tests.support import ROOT, with_packages

pytestmark = pytest.mark.external

EXAMPLES = ROOT / "examples/check"


@pytest.fixture(scope="module")
def js_folder(tmp_path_factory):
    return with_packages(EXAMPLES, tmp_path_factory.mktemp("js"))


@pytest.fixture(scope="module")
def checks(check, js_folder):
    """The two clients that take a second of CPU to start meet a choice of the scenarios."""
    hosttracker = "limit-read_per_month,error-rate_limited,retry-after-date,html-429,write-then-error,page-refused"
    openai = "limit-*,retry-after-date,retry-after-huge,error-invalid_api_key,stream-ends-early,stream-error-event"
    runs = {
        "requests": ["newsfeed", "--deadline", "5", "--", sys.executable, EXAMPLES / "requests_retry.py"],
        "js": [
            "hosttracker",
            "--waive",
            "retry-after-date",
            "--deadline",
            "4",
            "--",
            "node",
            js_folder / "hosttracker_sdk.mjs",
        ],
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
            self.send_response(answer["status"])
            for name, value in answer["headers"].items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer["body"])

        do_POST = do_GET

    def refuse(headers, body=b"{}", status=429):
        answer.update(headers=headers | {"Content-Type": "application/json"}, body=body, status=status)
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


def test_the_hosttracker_js_sdk_passes_all_but_the_date(checks):
    ran = checks["js"].result()
    assert ran.status == 0, ran.output
    assert ran.scenarios["write-then-reset"]["requests"][-1]["replayed"]


@pytest.mark.parametrize(("second", "rules"), [("00.6", ["early-retry"]), ("00.2", [])])
def test_the_js_sdk_is_early_for_a_date_just_when_it_rounds_down(live, js_folder, second, rules):
    """The date is at 03, so the SDK has 2.4 s or 2.8 s to wait. It runs on the sandbox's clock here."""
    with live("hosttracker").sandbox(now=f"2030-01-01T00:00:{second}Z") as sandbox:
        sandbox.inject("rate_limited", retry_after=2, retry_after_date=True)
        hooks = f"""
            Date.now = () => Date.parse("2030-01-01T00:00:{second}Z");
            const later = setTimeout, clock = "{sandbox.url}/_mock/sandboxes/{sandbox.id}/clock";
            const skip = (ms) => fetch(clock, {{method: "POST", body: JSON.stringify({{advance: ms / 1000}})}});
            globalThis.setTimeout = (run, ms) => [2000, 3000].includes(ms) ? skip(ms).then(run) : later(run, ms);
            await import('./hosttracker_sdk.mjs');
        """
        given = {"MOCKAPI_URL": sandbox.url, "MOCKAPI_TOKEN": sandbox.token, "MOCKAPI_ACTION": "read"}
        subprocess.run(["node", "--input-type=module", "-e", hooks], cwd=js_folder, env=os.environ | given, check=True)
        assert [it["rule"] for it in sandbox.report()] == rules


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


def test_openai_retries_a_spent_quota_and_misses_an_early_end(checks):
    ran = checks["openai"].result()
    expected = {"limit-budget": {"retried-spent-quota"}, "stream-ends-early": {"false-success"}}
    assert (ran.rules("fail"), ran.scenarios["stream-error-event"]["verdict"]) == (expected, "pass"), ran.output


def test_openai_really_takes_half_a_stream_as_whole(refuser, monkeypatch):
    monkeypatch.setenv("MOCKAPI_ACTION", "stream")
    refuser({}, b'data: {"choices": [{"delta": {"content": "Hel"}, "finish_reason": null}]}\n\n', status=200)
    ran = subprocess.run([sys.executable, EXAMPLES / "openai_sdk.py"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "Hel\n")


@pytest.mark.parametrize("code", [b"insufficient_quota", b"credit_balance_exhausted"])
def test_openai_really_retries_a_spent_quota(refuser, code):
    calls = refuser({}, b'{"error": {"type": "insufficient_quota", "code": "%s"}}' % code)
    assert subprocess.run([sys.executable, EXAMPLES / "openai_sdk.py"]).returncode == 3
    assert len(calls) == 3


def test_requests_is_named_for_just_what_it_really_does(checks):
    """The next two tests show both against a bare server."""
    ran = checks["requests"].result()
    assert ran.rules("fail") == {"limit-per_month": {"hung"}}, ran.output
    crashes = {name for name, rules in ran.rules("warn").items() if "crashed" in rules}
    assert crashes == {"retry-after-fraction", "retry-after-duration", "retry-after-nonsense"}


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
