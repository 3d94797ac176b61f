import time
from types import SimpleNamespace

import anyio
import pytest
from hosttracker import _transport, checks, jobs

from tests.hosttracker.client import Account
from tests.outbound.listener import Listener


@pytest.fixture
def trial():
    return Account(plan="trial")


@pytest.fixture
def business():
    return Account(plan="business")


@pytest.fixture
def api():
    return Account(plan="unlimited")


@pytest.fixture
def listener():
    with Listener() as it:
        yield it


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
