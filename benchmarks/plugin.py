"""What the pytest plugin adds to a test beyond freezegun, and what a sleep costs: `python benchmarks/plugin.py`.

One pytest run interleaves the kinds of test, with the HostTracker SDK imported, so that all meet the same load and the
same modules. A test's time is its set-up, call and teardown.
"""

import asyncio
import time
from collections import defaultdict
from statistics import median

import freezegun
import pytest
import tenacity
from hosttracker import AsyncHostTracker, HostTracker

ROUNDS = 100
FORTNIGHT = 14 * 86400
pytestmark = pytest.mark.mockapi("hosttracker")


@pytest.fixture(scope="module", params=range(ROUNDS), autouse=True)
def each_round():
    """pytest runs every test for one value of a module's fixture before it goes on to the next."""


def test_empty():
    pass


def test_freezegun():
    with freezegun.freeze_time("2030-01-01"):
        pass


def test_fixture(mockapi):
    pass


def test_100_sleeps(mockapi):
    for _ in range(100):
        time.sleep(60)


def test_sdk_waits_60_s(mockapi):
    mockapi.inject("rate_limited", retry_after=60)
    with HostTracker(base_url=mockapi.url, token=mockapi.token, verify=False) as client:
        client.monitors.list_monitor()


def test_async_sdk_waits_60_s(mockapi):
    async def read():
        async with AsyncHostTracker(base_url=mockapi.url, token=mockapi.token, verify=False) as client:
            await client.monitors.list_monitor()

    mockapi.inject("rate_limited", retry_after=60)
    asyncio.run(read())


def test_tenacity_waits_a_fortnight(mockapi):
    mockapi.set_usage("read_per_month", remaining=0, resets_in=FORTNIGHT)
    with HostTracker(base_url=mockapi.url, token=mockapi.token, verify=False) as client:
        tenacity.Retrying(wait=tenacity.wait_fixed(FORTNIGHT), stop=tenacity.stop_after_attempt(2))(
            client.monitors.list_monitor
        )


class Timings:
    def __init__(self):
        self.phases = defaultdict(lambda: defaultdict(list))

    def pytest_runtest_logreport(self, report):
        self.phases[report.head_line.partition("[")[0]][report.when].append(report.duration * 1000)

    def pytest_terminal_summary(self, terminalreporter):
        totals = {name: median(map(sum, zip(*it.values(), strict=True))) for name, it in self.phases.items()}
        terminalreporter.line(f"\n{'Median milliseconds':36}{'whole test':>12}{'its body':>12}")
        for name, total in totals.items():
            terminalreporter.line(f"{name:36}{total:12.1f}{median(self.phases[name]['call']):12.1f}")
        added = totals["test_fixture"] - totals["test_freezegun"]
        terminalreporter.line(f"The plugin adds {added:.1f} ms to a test, beyond freezegun's own cost.")


if __name__ == "__main__":
    options = ["-qq", "-p", "no:cacheprovider", "-o", "filterwarnings=ignore"]
    raise SystemExit(pytest.main([__file__, *options], [Timings()]))
