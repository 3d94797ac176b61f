import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import httpx
import pytest
import requests

HOUR = 3600
EVENTS = ["data: 1", "data: 2", "data: 3"]


@pytest.fixture
def ticks(address):
    """Its events are 20 real milliseconds apart."""
    return address | {"url": address["url"].replace("/ping", "/ticks")}


async def read_with_httpx(ticks):
    async with httpx.AsyncClient(verify=False, timeout=30) as client, client.stream("GET", **ticks) as answer:
        return [line async for line in answer.aiter_lines() if line]


async def read_with_aiohttp(ticks):
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(30)) as session, session.get(**ticks) as answer:
        return [line.decode().strip() async for line in answer.content if line.strip()]


def test_the_clock_waits_for_a_streams_last_event(ticks, elapsed):
    def read():
        with requests.get(**ticks, stream=True) as answer:
            return [(line.decode(), elapsed()) for line in answer.iter_lines() if line]

    with ThreadPoolExecutor(1) as pool:
        events = pool.submit(read)
        time.sleep(HOUR)
    assert (events.result(), elapsed()) == ([(it, 0) for it in EVENTS], HOUR)


@pytest.mark.asyncio
@pytest.mark.parametrize("read", [read_with_httpx, read_with_aiohttp])
async def test_a_stream_is_not_timed_out_by_another_tasks_sleep(ticks, elapsed, read):
    sleeper = asyncio.create_task(asyncio.sleep(HOUR))
    assert (await read(ticks), elapsed()) == (EVENTS, 0)
    await sleeper
    assert elapsed() == HOUR


def test_a_reader_can_sleep_between_events(ticks, elapsed):
    with httpx.stream("GET", **ticks, verify=False) as answer:
        for _ in filter(None, answer.iter_lines()):
            time.sleep(HOUR)
    assert elapsed() == 3 * HOUR


def test_a_thread_can_sleep_on_a_stalled_stream(mockapi, ticks, elapsed):
    mockapi.inject(hold=True, after_events=1)
    with httpx.stream("GET", **ticks, verify=False) as answer:
        lines = filter(None, answer.iter_lines())
        first = next(lines)
        time.sleep(HOUR)
        mockapi.release()
        assert ([first, *lines], elapsed()) == (EVENTS, HOUR)


@pytest.mark.asyncio
async def test_a_task_can_sleep_on_a_stalled_stream(mockapi, ticks, elapsed):
    mockapi.inject(hold=True, after_events=1)
    async with aiohttp.ClientSession() as session, session.get(**ticks) as answer:
        await answer.content.readline()
        await asyncio.sleep(HOUR)
    assert elapsed() == HOUR


@pytest.mark.asyncio
async def test_a_cut_stream_is_retried_after_a_wait(mockapi, ticks, elapsed):
    mockapi.inject(drop="truncate", after_events=1)
    with pytest.raises(httpx.RemoteProtocolError):
        await read_with_httpx(ticks)
    await asyncio.sleep(HOUR)
    assert (await read_with_httpx(ticks), elapsed()) == (EVENTS, HOUR)
