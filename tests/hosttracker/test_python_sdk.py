"""The vendor's unmodified Python SDK, sync and async, against a real server."""

import asyncio
import inspect
import os
import subprocess
import sys
import tarfile

import pytest
from hosttracker import AsyncHostTracker, HostTracker, HostTrackerError

from tests.hosttracker.client import site
from tests.support import START


@pytest.fixture
def done():
    """Lets one test drive both clients."""
    with asyncio.Runner() as runner:
        yield lambda result: runner.run(result) if inspect.isawaitable(result) else result


@pytest.fixture(params=[HostTracker, AsyncHostTracker])
def connect(request, live, done):
    clients = []

    def connect(**options):
        sandbox = live("hosttracker").sandbox(**{"now": START} | options)
        clients.append(request.param(base_url=sandbox.url, token=sandbox.token))
        return clients[-1], sandbox

    yield connect
    for client in clients:
        done(client.close() if isinstance(client, HostTracker) else client.aclose())


@pytest.mark.parametrize("speed", [0, 1], ids=["frozen", "running"])
def test_the_sdks_loops_finish_within_a_trial_minute(connect, done, sleeps, speed):
    ht, _ = connect(plan="trial", speed=speed)
    accepted = done(ht.monitors.bulk_create_monitor(body={"items": [site(), site()]}))
    job = done(ht.wait_for_job(accepted.job_id))
    assert (job.state, job.summary.created) == ("succeeded", 2)

    walk = ht.paginate(ht.monitors.list_monitor, limit=2)

    async def gather():
        return [it async for it in walk]

    monitors = list(walk) if isinstance(ht, HostTracker) else done(gather())
    assert len(monitors) == len({it.id for it in monitors}) == 5

    check = done(ht.run_check({"url": "https://example.com"}))
    assert (check.state, len(check.events)) == ("done", 6)


def test_the_sdk_waits_out_rate_limited(connect, done, sleeps):
    ht, sandbox = connect()
    sleeps.then = sandbox.clock.advance
    sandbox.set_usage("agent_ip_per_account", remaining=0)
    sandbox.clock.advance(270)
    assert (done(ht.monitoring_locations.list_agent_ip())).data
    assert ([it["status"] for it in sandbox.requests()], sleeps.seconds) == ([429, 200], [30])


def test_the_sdk_retries_a_503_and_writes_once(connect, done, sleeps):
    ht, sandbox = connect()
    sleeps.then = sandbox.clock.advance
    sandbox.inject("service_unavailable", times=2)
    done(ht.monitors.create_monitor(body=site()))
    assert ([it["status"] for it in sandbox.requests()], sleeps.seconds) == ([503, 503, 201], [1, 1])


def test_the_sdk_does_not_retry_quota_exceeded(connect, done, sleeps):
    ht, sandbox = connect(plan="trial")
    for _ in range(10):
        done(ht.monitors.list_monitor())
    with pytest.raises(HostTrackerError) as raised:
        done(ht.monitors.list_monitor())
    assert (raised.value.code, raised.value.retry_after, raised.value.rate_limit.remaining) == ("quota_exceeded", 60, 0)
    assert (len(sandbox.requests()), sleeps.seconds) == (11, [])


@pytest.mark.external
def test_the_sdks_own_live_smoke_suite_passes(live, tmp_path):
    fetch = ["pip", "download", "-q", "--no-deps", "--no-binary", "hosttracker", "hosttracker==0.2.0"]
    subprocess.run([sys.executable, "-m", *fetch], cwd=tmp_path, check=True)
    with tarfile.open(tmp_path / "hosttracker-0.2.0.tar.gz") as archive:
        suite = archive.extractfile("hosttracker-0.2.0/tests/test_live_smoke.py").read()
    (tmp_path / "test_live_smoke.py").write_bytes(suite)

    sandbox = live("hosttracker").sandbox(plan="trial")
    environment = os.environ | {
        "HT_BASE_URL": sandbox.url,
        "HT_TOKEN": sandbox.token,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.stdout.splitlines()[-1].startswith("7 passed in"), run.stdout
    assert sandbox.requests()[-1]["operation"] == "getInstantCheck"
