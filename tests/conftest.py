from contextlib import ExitStack
from functools import cache

import pytest

from mockapi.control.launch import launch


@pytest.fixture(scope="session")
def live():
    """`live(target, *options)` is a real server under gunicorn, shared by the tests that ask for the same one."""
    with ExitStack() as servers:
        yield cache(lambda *arguments: servers.enter_context(launch(*arguments)))
