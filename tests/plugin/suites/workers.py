import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool

import pytest
import requests

from mockapi.testing import threads

HOUR = 3600


def get_patiently(address):
    while (answer := requests.get(**address)).status_code == 429:
        time.sleep(int(answer.headers["Retry-After"]))
    return answer.status_code


def test_a_pool_waits_out_one_retry_after_together(mockapi, address, elapsed, statuses):
    mockapi.set_usage("burst", remaining=0)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(get_patiently, [address] * 8)) == [200] * 8
    assert (elapsed(), statuses()) == (60, [429] * 8 + [200] * 8)


def test_a_pool_with_queued_work_uses_each_window_fully(address, elapsed, statuses):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(get_patiently, [address] * 25)) == [200] * 25
    assert (elapsed(), statuses()) == (120, ([200] * 10 + [429] * 4) * 2 + [200] * 5)


@pytest.mark.parametrize(("share_of_the_wait", "severities"), [(1, {"warn"}), (0.5, {"fail"})])
def test_workers_that_start_one_by_one_are_told_from_early_retries(mockapi, address, share_of_the_wait, severities):
    def work(start):
        time.sleep(start)
        while (answer := requests.get(**address)).status_code == 429:
            time.sleep(share_of_the_wait * int(answer.headers["Retry-After"]))

    mockapi.set_usage("burst", remaining=0)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [1, 2, 3]))
    assert {it["severity"] for it in mockapi.report()} == severities


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ThreadPool])
def test_a_pools_sleeps_overlap(elapsed, kind):
    with kind(8) as pool:
        list(pool.map(time.sleep, [HOUR] * 24))
    assert elapsed() == 3 * HOUR


def test_a_worker_reads_the_sandboxs_time(mockapi):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(lambda: time.time()).result() == pool.submit(time.time).result() == 1_898_586_000


def test_the_thread_that_joins_runs_before_the_next_jump(elapsed):
    short, long = (threading.Thread(target=time.sleep, args=(hours * HOUR,)) for hours in (1, 2))
    long.start()
    short.start()
    short.join()
    assert elapsed() == HOUR
    long.join()
    assert elapsed() == 2 * HOUR


def test_workers_queue_behind_a_lock_whose_holder_sleeps(elapsed):
    turn = threading.Lock()

    def paced(_):
        with turn:
            time.sleep(HOUR)
        time.sleep(10 * HOUR)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(paced, range(6)))
    assert elapsed() == 16 * HOUR


def test_a_consumer_takes_each_item_at_the_time_it_was_put(mockapi):
    items = queue.SimpleQueue()
    with ThreadPoolExecutor(1) as pool:
        lags = pool.submit(lambda: [-items.get() + time.time() for _ in range(10)])
        for _ in range(10):
            items.put(time.time())
            time.sleep(HOUR)
    assert lags.result() == [0] * 10


def test_the_clock_waits_for_a_slow_answer(mockapi, address, elapsed):
    mockapi.inject(delay=0.03)
    with ThreadPoolExecutor(1) as pool:
        answered = pool.submit(lambda: (requests.get(**address).status_code, elapsed()))
        time.sleep(HOUR)
    assert answered.result() == (200, 0)


def test_advancing_the_clock_ends_a_sleep(mockapi, elapsed):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(time.sleep, HOUR)
        mockapi.set_usage("burst", remaining=0)
        time.sleep(1)
        mockapi.clock.advance(hours=2)
    assert elapsed() == 2 * HOUR + 1


def test_a_daemon_sleeps_for_real(elapsed):
    beats, done = threading.Semaphore(0), threading.Event()

    def heartbeat():
        while not done.is_set():
            time.sleep(0.001)
            beats.release()

    threading.Thread(target=heartbeat, daemon=True).start()
    assert all(beats.acquire(timeout=30) for _ in range(5))
    time.sleep(HOUR)
    done.set()
    assert elapsed() == HOUR


def test_a_sleep_ends_in_real_time_beside_a_held_answer(mockapi, address, elapsed, monkeypatch):
    monkeypatch.setattr("mockapi.testing.timekeeper.PATIENCE", 0.01)
    mockapi.inject(hold=True)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(requests.get, **address)
        while not mockapi.requests():
            pass
        time.sleep(0.01)
        mockapi.release()
    assert (answer.result().status_code, elapsed()) == (200, 0.01)


@pytest.fixture
def no_proc(monkeypatch, tmp_path):
    monkeypatch.setattr(threads, "TASKS", tmp_path)


def test_a_system_without_proc_waits_out_a_retry_after(no_proc, mockapi, address, elapsed):
    mockapi.set_usage("burst", remaining=0)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(get_patiently, address).result() == 200
    time.sleep(HOUR)
    assert elapsed() == 60 + HOUR
