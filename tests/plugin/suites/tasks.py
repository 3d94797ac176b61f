import asyncio
import time
from contextlib import asynccontextmanager

import aiohttp
import anyio
import httpx
import pytest
import pytest_asyncio

HOUR = 3600


@asynccontextmanager
async def with_httpx(address):
    async with httpx.AsyncClient(verify=False) as client:

        async def get():
            answer = await client.get(**address)
            return answer.status_code, answer.headers.get("Retry-After")

        yield get


@asynccontextmanager
async def with_aiohttp(address):
    async with aiohttp.ClientSession() as session:

        async def get():
            async with session.get(**address) as answer:
                await answer.read()
                return answer.status, answer.headers.get("Retry-After")

        yield get


@pytest.fixture(params=[with_httpx, with_aiohttp])
def client(request, address):
    return request.param(address)


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def get_patiently(get):
    while (answer := await get())[0] == 429:
        await asyncio.sleep(int(answer[1]))
    return answer[0]


async def sleep_together():
    await asyncio.gather(asyncio.sleep(HOUR), anyio.sleep(2 * HOUR), asyncio.sleep(3 * HOUR))


def test_sleeps_overlap_under_asyncio_run(elapsed):
    asyncio.run(sleep_together(), debug=True)
    assert elapsed() == 3 * HOUR


@pytest.mark.anyio
async def test_sleeps_overlap_under_anyios_plugin(elapsed):
    await sleep_together()
    assert elapsed() == 3 * HOUR


@pytest.mark.asyncio
async def test_sleepers_wake_in_order_each_at_its_own_time(elapsed):
    woken = []

    async def sleeper(seconds):
        woken.append((await asyncio.sleep(seconds, result=seconds), elapsed()))

    await asyncio.gather(*map(sleeper, (HOUR, 0.002, 60, 0.001)))
    assert woken == [(0.001, 0.001), (0.002, 0.002), (60, 60), (HOUR, HOUR)]


@pytest.mark.asyncio
async def test_tasks_wait_out_one_retry_after_together(mockapi, client, elapsed, statuses):
    mockapi.set_usage("burst", remaining=0)
    async with client as get:
        assert await asyncio.gather(*(get_patiently(get) for _ in range(8))) == [200] * 8
    assert (elapsed(), statuses()) == (60, [429] * 8 + [200] * 8)


@pytest.mark.asyncio
async def test_a_request_is_not_timed_out_by_another_tasks_sleep(mockapi, client, elapsed):
    mockapi.inject(delay=0.03)
    sleeper = asyncio.create_task(asyncio.sleep(HOUR))
    async with client as get:
        for _ in range(3):
            assert await asyncio.wait_for(get(), 30) == (200, None)
        assert elapsed() == 0
    await sleeper
    assert elapsed() == HOUR


@pytest.mark.asyncio
async def test_a_time_out_cuts_a_retrys_sleep_short(mockapi, client, elapsed, statuses):
    mockapi.set_usage("burst", remaining=0)
    async with client as get:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(get_patiently(get), 30)
    assert (elapsed(), statuses()) == (pytest.approx(30, abs=0.5), [429])


@pytest.mark.asyncio
async def test_a_held_answer_times_out_for_real(mockapi, client, elapsed):
    mockapi.inject(hold=True)
    async with client as get:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(get(), 0.05)
        assert elapsed() == 0
        await asyncio.sleep(HOUR)
    assert elapsed() == HOUR


@pytest.mark.anyio
async def test_a_cancel_scope_ends_a_longer_sleep_and_spares_a_shorter(elapsed):
    with anyio.move_on_after(2 * HOUR) as scope:
        await anyio.sleep(HOUR)
        assert elapsed() == HOUR
        await anyio.sleep(5 * HOUR)
    assert scope.cancelled_caught
    assert elapsed() == pytest.approx(2 * HOUR, abs=0.5)


@pytest.mark.anyio
async def test_threads_and_tasks_sleep_side_by_side(elapsed):
    async with anyio.create_task_group() as group:
        group.start_soon(anyio.to_thread.run_sync, time.sleep, HOUR)
        group.start_soon(asyncio.to_thread, time.sleep, HOUR)
        group.start_soon(anyio.sleep, HOUR)
    assert elapsed() == HOUR


@pytest.mark.asyncio
async def test_a_blocking_sleep_passes_the_timers_of_the_loop_that_it_blocks(elapsed):
    fired = asyncio.Event()
    asyncio.get_running_loop().call_later(60, fired.set)
    time.sleep(HOUR)
    await fired.wait()
    assert elapsed() == HOUR


@pytest.mark.asyncio
async def test_sleeping_for_ever_moves_nothing(elapsed):
    with anyio.move_on_after(0.01):
        await anyio.sleep_forever()
    assert elapsed() == 0


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def left_behind():
    return []


@pytest.mark.asyncio(loop_scope="module")
class TestALoopThatIsOlderThanTheFixture:
    async def test_its_sleeps_overlap(self, left_behind, elapsed):
        await sleep_together()
        assert elapsed() == 3 * HOUR
        left_behind += [asyncio.Event(), asyncio.create_task(asyncio.sleep(HOUR))]
        asyncio.get_running_loop().call_later(0.01, left_behind[-2].set)
        await asyncio.sleep(0)

    async def test_its_timers_and_sleeps_still_end_afterwards(self, left_behind):
        await asyncio.wait_for(asyncio.gather(left_behind[-2].wait(), left_behind[-1]), 30)
        assert left_behind[-2].is_set()
