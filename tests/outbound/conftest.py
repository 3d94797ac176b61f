import asyncio

import pytest

from mockapi import app
from tests.outbound.listener import Listener
from tests.outbound.support import LIBRARY
from tests.support import InProcess


@pytest.fixture
def listener():
    with Listener() as it:
        yield it


@pytest.fixture
def other():
    with Listener() as it:
        yield it


@pytest.fixture
def proxy(listener):
    """`proxy(target, **options)` is a sandbox's client, with the listener as the upstream unless another is named."""
    servers = []

    def start(target=LIBRARY, **options):
        servers.append(InProcess(target, **{"upstream": listener.url} | options))
        return servers[-1].api()

    yield start
    for server in servers:
        asyncio.run_coroutine_threadsafe(server.app.site.engine.responders.close(), app._loop()).result()
