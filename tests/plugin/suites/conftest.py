"""The suites in this folder are run by the tests beside it, each in a pytest of its own."""

import os
import time
from datetime import UTC, datetime

import pytest

START = datetime(2030, 3, 1, 9, tzinfo=UTC)


def pytest_generate_tests(metafunc):
    """`ROUNDS=300` repeats every case, to look for a race."""
    if rounds := int(os.environ.get("ROUNDS", 0)):
        metafunc.fixturenames.append("round")
        metafunc.parametrize("round", range(rounds))


def pytest_itemcollected(item):
    item.session.own_markers[:] = [pytest.mark.mockapi("mock.yaml", now=START).mark]


@pytest.fixture
def elapsed(mockapi):
    """Seconds on the sandbox's clock, which must be this process's clock too."""

    def read():
        here = time.time()
        assert mockapi.clock.now().timestamp() == here
        return round(here - START.timestamp(), 6)

    return read


@pytest.fixture
def address(mockapi):
    return {"url": f"{mockapi.url}/ping", "headers": {"Authorization": f"Bearer {mockapi.token}"}}


@pytest.fixture
def statuses(mockapi):
    return lambda: [it["status"] for it in mockapi.requests()]
