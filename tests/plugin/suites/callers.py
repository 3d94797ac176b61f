"""On a frozen clock, only the count of who calls tells a hot retry loop from workers that start together."""

import asyncio
import subprocess
import sys
import threading
import time

import aiohttp
import httpx
import pytest
import requests
import tenacity


@pytest.fixture(autouse=True)
def refusing(mockapi):
    mockapi.inject("rate_limited", retry_after=30)


def is_blamed(mockapi):
    with pytest.raises(AssertionError, match="early-retry"):
        mockapi.assert_well_behaved()
    mockapi.assert_well_behaved(expect="early-retry")


def test_ten_instant_retries_from_one_thread_fail(mockapi, address):
    for _ in range(10):
        requests.get(**address)
    is_blamed(mockapi)


def test_tenacity_with_no_wait_fails(mockapi, address):
    with pytest.raises(tenacity.RetryError):
        tenacity.Retrying(stop=tenacity.stop_after_attempt(2))(lambda: httpx.get(**address).raise_for_status())
    is_blamed(mockapi)


@pytest.mark.asyncio
@pytest.mark.parametrize("options", [{"method": "GET"}, {"method": "POST", "json": {}}])
class TestTasks:
    async def test_a_loop_that_makes_a_task_for_each_attempt_fails(self, mockapi, address, options):
        async with aiohttp.ClientSession() as session:
            for _ in range(3):
                await (await asyncio.create_task(session.request(**address, **options))).read()
        is_blamed(mockapi)

    async def test_those_that_call_once_each_pass(self, mockapi, address, options):
        async with aiohttp.ClientSession() as session:
            for answer in await asyncio.gather(*(session.request(**address, **options) for _ in range(8))):
                await answer.read()
        mockapi.assert_well_behaved()


def test_threads_that_call_once_each_pass(mockapi, address):
    for _ in range(4):
        thread = threading.Thread(target=requests.get, kwargs=address)
        thread.start()
        thread.join()
    mockapi.assert_well_behaved()


def test_callers_in_another_process_are_given_the_benefit_of_the_doubt(mockapi, address):
    requests.get(**address)
    call = f"import urllib.request as it; it.urlopen(it.Request(**{address}))"
    subprocess.run([sys.executable, "-S", "-c", call], capture_output=True)
    mockapi.assert_called("ping", times=2)
    mockapi.assert_well_behaved()


def test_a_reset_forgets_the_callers(mockapi, address):
    test_threads_that_call_once_each_pass(mockapi, address)
    mockapi.reset()
    mockapi.inject("rate_limited", retry_after=30)
    test_ten_instant_retries_from_one_thread_fail(mockapi, address)


def test_threads_that_had_finished_before_the_refusal_are_no_excuse(mockapi, address):
    mockapi.reset()
    test_threads_that_call_once_each_pass(mockapi, address)
    mockapi.inject("rate_limited", retry_after=30)
    for _ in range(3):
        requests.get(**address)
    is_blamed(mockapi)


def test_a_test_whose_calls_never_arrived_fails(mockapi):
    with pytest.raises(AssertionError, match="no-calls"):
        mockapi.assert_well_behaved()


def test_a_client_that_waits_passes_even_strictly(mockapi, address):
    time.sleep(int(requests.get(**address).headers["Retry-After"]))
    assert requests.get(**address).ok
    mockapi.assert_well_behaved(strict=True)
