import pytest

from tests.support import in_process


@pytest.fixture
def server():
    return in_process("newsfeed")


@pytest.fixture
def api(server):
    return server.api()
