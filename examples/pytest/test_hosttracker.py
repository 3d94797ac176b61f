"""The official HostTracker SDK under the plugin: `pip install hosttracker tenacity`, then `pytest examples/pytest`."""

import asyncio
import time
from datetime import UTC, datetime

import pytest
import tenacity
from hosttracker import AsyncHostTracker, HostTracker, HostTrackerError


@pytest.mark.mockapi("hosttracker", plan="trial", now="2030-01-01T00:00:00Z")
def test_a_spent_month_is_not_retried(mockapi):
    client = HostTracker(base_url=mockapi.url, token=mockapi.token)
    mockapi.set_usage("read_per_month", scope="monitor:read", remaining=0)

    with pytest.raises(HostTrackerError) as refusal:
        client.monitors.list_monitor()
    assert refusal.value.code == "quota_exceeded"

    mockapi.clock.advance(days=30)
    assert client.monitors.list_monitor().data
    mockapi.assert_well_behaved()


def test_the_sdk_waits_out_a_minute(mockapi):
    mockapi.inject("rate_limited", retry_after=60)
    started = time.monotonic()

    with HostTracker(base_url=mockapi.url, token=mockapi.token) as client:
        assert client.monitors.list_monitor().data

    assert time.monotonic() - started == 60
    assert [(it["status"], it["retry_after"]) for it in mockapi.requests()] == [(429, "60"), (200, None)]
    mockapi.assert_well_behaved()


def test_the_async_sdks_tasks_wait_out_the_same_minute(mockapi):
    mockapi.inject("rate_limited", retry_after=60)
    started = time.monotonic()

    async def read_thrice():
        async with AsyncHostTracker(base_url=mockapi.url, token=mockapi.token) as client:
            return await asyncio.gather(*(client.monitors.list_monitor() for _ in range(3)))

    assert all(page.data for page in asyncio.run(read_thrice()))
    assert time.monotonic() - started == 60
    mockapi.assert_well_behaved()


@pytest.mark.mockapi(now="2030-01-01T00:00:00Z")
def test_a_batch_job_waits_out_a_fortnight(mockapi):
    mockapi.set_usage("read_per_month", remaining=0, resets_in=14 * 86400)

    @tenacity.retry(wait=lambda state: state.outcome.exception().retry_after, stop=tenacity.stop_after_attempt(2))
    def export(client):
        return client.monitors.list_monitor().data

    with HostTracker(base_url=mockapi.url, token=mockapi.token) as client:
        assert export(client)

    assert datetime.now(UTC) == datetime(2030, 1, 15, tzinfo=UTC)
    mockapi.assert_well_behaved()


@pytest.mark.mockapi(records={"monitors": 5})
def test_a_page_holds_what_was_asked_for(mockapi):
    with HostTracker(base_url=mockapi.url, token=mockapi.token) as client:
        assert len(client.monitors.list_monitor(limit=2).data) == 2

    mockapi.assert_called("listMonitor", query={"limit": 2}, times=1)


def test_a_stub_gives_one_test_its_own_answer(mockapi):
    mockapi.stub("listMonitor", body={"data": []}, times=1)

    with HostTracker(base_url=mockapi.url, token=mockapi.token) as client:
        assert client.monitors.list_monitor().data == []
        assert client.monitors.list_monitor().data != []


def test_a_bad_page_size_is_reported(mockapi):
    with HostTracker(base_url=mockapi.url, token=mockapi.token) as client, pytest.raises(HostTrackerError):
        client.monitors.list_monitor(limit=-1)

    mockapi.assert_well_behaved(expect="invalid-request")
