import pytest

from tests.outbound.listener import Listener


@pytest.fixture
def listener():
    with Listener() as it:
        yield it


@pytest.fixture
def other():
    with Listener() as it:
        yield it
