"""What the pytest fixture adds to a test, and what a wait costs: `python benchmarks/plugin.py`.

One pytest run interleaves the kinds of test, so that all meet the same load and the same modules. A second has large
SDKs imported as well. A test's time is its set-up, call and teardown, less those of an empty test.
"""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from importlib import import_module
from statistics import median

import freezegun
import pytest
import tenacity
from hosttracker import AsyncHostTracker, HostTracker

ROUNDS = 40
FORTNIGHT = 14 * 86400
pytestmark = pytest.mark.mockapi("hosttracker")


@pytest.fixture(scope="module", params=range(ROUNDS), autouse=True)
def each_round():
    """pytest runs every test for one value of a module's fixture before it goes on to the next."""


def test_empty():
    pass


def test_freezegun_alone():
    with freezegun.freeze_time("2030-01-01"):
        pass


def test_the_fixture(mockapi):
    pass


def test_the_fixture_and_10_sleeps(mockapi):
    for _ in range(10):
        time.sleep(60)


def test_an_sdk_waits_60_s(mockapi):
    mockapi.inject("rate_limited", retry_after=60)
    with HostTracker(base_url=mockapi.url, token=mockapi.token, verify=False) as client:
        client.monitors.list_monitor()


def test_an_async_sdk_waits_60_s(mockapi):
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
        self.milliseconds = defaultdict(lambda: defaultdict(float))

    def pytest_runtest_logreport(self, report):
        self.milliseconds[report.head_line.partition("[")[0]][report.nodeid] += report.duration * 1000


def measure(size):
    """Prints each test's median, and how many modules were loaded."""
    if size == "large":
        import_module("openai.resources")
        stripe = import_module("stripe")
        for name in stripe._import_map:  # it loads its classes on first use
            getattr(stripe, name)
    timings, options = Timings(), ["-qq", "-p", "mockapi", "-p", "no:cacheprovider", "-o", "filterwarnings=ignore"]
    status = pytest.main([__file__, *options], [timings])
    medians = {name: median(it.values()) for name, it in timings.milliseconds.items()}
    print("\n" + json.dumps([len(sys.modules), medians]))
    return status


def main():
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    outputs = [subprocess.check_output([sys.executable, __file__, it], env=environment) for it in ("small", "large")]
    (few, small), (many, large) = (json.loads(it.splitlines()[-1]) for it in outputs)
    rows = [
        [name.removeprefix("test_").replace("_", " "), *(f"{it[name] - it['test_empty']:.1f}" for it in (small, large))]
        for name in small
        if name != "test_empty"
    ]
    head = ["Milliseconds added", f"HostTracker's SDK ({few} modules)", f"With openai and stripe ({many} modules)"]
    import_module("harness").table(head, rows)


if __name__ == "__main__":
    raise SystemExit(measure(sys.argv[1]) if sys.argv[1:] else main())
