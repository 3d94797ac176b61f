import pytest

from tests.support import START, in_process
from tests.zactonz.client import Client


@pytest.fixture
def account():
    """`account(**options)` is a client for a fresh sandbox, frozen at `now`."""
    server = in_process("zactonz")
    return lambda now=START, **options: Client(server, server.sandbox(now=now, **options))


@pytest.fixture
def api(account):
    return account()
