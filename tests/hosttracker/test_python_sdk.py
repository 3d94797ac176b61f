"""The vendor's unmodified Python SDK, sync and async, against a real server."""

import inspect
import os
import subprocess
import sys
import tarfile
import time
from types import SimpleNamespace

import anyio
import pytest
from hosttracker import AsyncHostTracker, HostTracker, HostTrackerError, _transport, checks, jobs
from hosttracker._generated.models.list_monitor_expand_item import LIST_MONITOR_EXPAND_ITEM_VALUES

from tests.hosttracker.client import document, email, site
from tests.support import START, START_SECONDS

GROUPS = (
    *("account", "monitors", "monitor_types", "contacts", "alerts", "reports", "maintenance", "status_pages"),
    *("instant_checks", "jobs", "monitoring_locations"),
)
pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def done(result):
    """Lets one test drive both clients."""
    return await result if inspect.isawaitable(result) else result


@pytest.fixture(params=[HostTracker, AsyncHostTracker])
async def connect(request, live):
    clients = []

    def connect(**options):
        sandbox = live("hosttracker").sandbox(**{"now": START} | options)
        clients.append(request.param(base_url=sandbox.url, token=sandbox.token))
        return clients[-1], sandbox

    yield connect
    for client in clients:
        await done(client.close() if isinstance(client, HostTracker) else client.aclose())


@pytest.fixture
def sleeps(monkeypatch):
    """The SDK's sleeps are noted, passed to `sleeps.then`, and not slept."""
    noted = SimpleNamespace(seconds=[], then=lambda seconds: None)

    def sleep(seconds):
        noted.seconds.append(seconds)
        noted.then(seconds)

    async def async_sleep(seconds):
        sleep(seconds)

    for module in (_transport, checks, jobs):
        monkeypatch.setattr(module, "time", SimpleNamespace(**vars(time) | {"sleep": sleep}))
        monkeypatch.setattr(module, "anyio", SimpleNamespace(**vars(anyio) | {"sleep": async_sleep}))
    return noted


async def test_every_implemented_operation_parses(connect, sleeps):
    ht, sandbox = connect(plan="unlimited")

    async def call(name, *ids, **options):
        group = next(it for it in map(ht.__getattr__, GROUPS) if name in dir(it))
        parsed = await done(getattr(group, name)(*ids, **options))
        assert type(parsed).__module__.startswith("hosttracker._generated.models"), name
        return parsed

    async def lists(name, *ids, **options):
        page = await call(f"list_{name}", *ids, **options)
        assert page.data, name
        assert (await call(f"query_{name}", *ids, body=options)).to_dict() == page.to_dict()
        return page.data

    await call("get_account", expand=["quota"])
    await call("get_account_quota")
    assert len((await call("query_monitor")).data) == 3  # the SDK sends no body at all
    await call("get_account_usage")
    for name in ("monitor_type", "contact_type", "alert_type", "report_type", "instant_check_type"):
        await lists(name)
    for name in ("instant_check_device", "agent", "agent_pool", "agent_ip"):
        await lists(name)

    wired = {"contacts": [email(ref="a")], "alertSubscriptions": [{"contactRefs": ["a"]}], "attached": {"sslExp": True}}
    monitor = (await call("create_monitor", body=site(**wired))).id
    contact = (
        await call(
            "create_contact", body=email(activePeriod={"days": ["Monday"]}, defaultSubscriptions={"alerts": True})
        )
    ).id
    window = (
        await call(
            "create_maintenance",
            body={"name": "Upgrade", "from": START_SECONDS - 5, "durationSec": 60, "monitorIds": [str(monitor)]},
        )
    ).id
    components = [{"monitorId": str(monitor)}, {"thirdParty": True, "name": "CDN", "manualState": "down"}]
    page = (await call("create_status_page", body={"slug": "s", "title": "S", "components": components})).id
    subscriber = await call("add_status_page_subscriber", page, body={"kind": "slack", "url": "https://example.com"})
    await lists("status_page_subscriber", page)
    await call("delete_status_page_subscriber", page, subscriber.id)

    weekly = {"frequencies": ["weekly"]}
    for side, pair in (("monitor", (monitor, contact)), ("contact", (contact, monitor))):
        await call(f"set_{side}_report", *pair, body=weekly)
        await call(f"get_{side}_report", *pair)
        await lists(f"{side}_report", pair[0])
        await call("get_report_subscription", (await lists("report_subscription"))[0].id)
        await call(f"delete_{side}_report", *pair)
        await call(f"delete_{side}_reports", pair[0])
    await call(
        "bulk_write_report_subscription",
        body={"allMonitors": True, "create": [weekly | {"contactIds": [str(contact)]}]},
    )

    check = await call("create_instant_check", body={"url": "https://example.com"})
    await call("get_instant_check", check.db_id, check.id)
    await lists("instant_check")

    await lists("monitor_maintenance", monitor)
    for name, record_id, patch, options in (
        (
            "monitor",
            monitor,
            {"name": "New"},
            {"expand": sorted(LIST_MONITOR_EXPAND_ITEM_VALUES)},
        ),
        ("contact", contact, {"name": "New"}, {"expand": ["subscription", "template", "group", "count", "summary"]}),
        (
            "maintenance",
            window,
            {"name": "New"},
            {"expand": ["monitor.settings", "monitor.subscription", "monitor.maintenance"]},
        ),
        ("status_page", page, {"title": "New"}, {}),
    ):
        await lists(name, **options)
        await call(f"get_{name}", record_id, **options)
        await call(f"update_{name}", record_id, body=patch)
    for name, record_id in (("status_page", page), ("maintenance", window), ("contact", contact), ("monitor", monitor)):
        await call(f"delete_{name}", record_id)

    started = [
        await call("bulk_create_monitor", body={"items": [site(), site(interval=5)]}),
        await call("bulk_update_monitor", body={"filter": {"enabled": True}, "patch": {"fullLog": True}}),
        await call("bulk_write_contact", body={"create": [email()]}),
    ]
    for name in ("monitor", "contact"):
        selection = {"filter": {"q": "example.org"}}
        matched = (await call(f"bulk_delete_validate_{name}", body=selection)).matched
        started.append(await call(f"bulk_delete_{name}", body=selection | {"expectedCount": matched}))
    await call("cancel_job", started[1].job_id)
    sandbox.clock.advance(2)
    for accepted in started:
        await call("get_job", accepted.job_id)
    await lists("job")

    implemented = {it.id for it in document().operations.values() if not it.unimplemented}
    assert {it["operation"] for it in sandbox.requests()} == implemented - {"mcp"}


@pytest.mark.parametrize("speed", [0, 1], ids=["frozen", "running"])
async def test_the_sdks_loops_finish_within_a_trial_minute(connect, sleeps, speed):
    ht, _ = connect(plan="trial", speed=speed)
    accepted = await done(ht.monitors.bulk_create_monitor(body={"items": [site(), site()]}))
    job = await done(ht.wait_for_job(accepted.job_id))
    assert (job.state, job.summary.created) == ("succeeded", 2)

    walk = ht.paginate(ht.monitors.list_monitor, limit=2)
    monitors = list(walk) if isinstance(ht, HostTracker) else [it async for it in walk]
    assert len(monitors) == len({it.id for it in monitors}) == 5

    check = await done(ht.run_check({"url": "https://example.com"}))
    assert (check.state, len(check.events)) == ("done", 6)


async def test_the_sdk_waits_out_rate_limited(connect, sleeps):
    ht, sandbox = connect()
    sleeps.then = sandbox.clock.advance
    sandbox.set_usage("agent_ip_per_account", remaining=0)
    sandbox.clock.advance(270)
    assert (await done(ht.monitoring_locations.list_agent_ip())).data
    assert ([it["status"] for it in sandbox.requests()], sleeps.seconds) == ([429, 200], [30])


async def test_the_sdk_retries_a_503_and_writes_once(connect, sleeps):
    ht, sandbox = connect()
    sleeps.then = sandbox.clock.advance
    sandbox.inject("service_unavailable", times=2)
    await done(ht.monitors.create_monitor(body=site()))
    assert ([it["status"] for it in sandbox.requests()], sleeps.seconds) == ([503, 503, 201], [1, 1])


async def test_the_sdk_does_not_retry_quota_exceeded(connect, sleeps):
    ht, sandbox = connect(plan="trial")
    for _ in range(10):
        await done(ht.monitors.list_monitor())
    with pytest.raises(HostTrackerError) as raised:
        await done(ht.monitors.list_monitor())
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
