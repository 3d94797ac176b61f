import pytest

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
    return lambda target=LIBRARY, **options: InProcess(target, **{"upstream": listener.url} | options).api()
