import gc
import resource
import signal
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from mockapi.control.launch import launch


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The vendors' SDKs are millions of objects, which the garbage collector would go through again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def live():
    """`live(target, *options)` is a real server under gunicorn, shared by the tests that ask for the same one."""
    with ExitStack() as servers:
        yield cache(lambda *arguments: servers.enter_context(launch(*arguments)))


@pytest.fixture
def capped():
    """Allows the test, and a server that it starts, 30 s of processor time and, on Linux, 1 GiB more memory."""
    memory = resource.getrlimit(resource.RLIMIT_DATA)
    if sys.platform == "linux":
        used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + 2**30, memory[1]))
    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail("The test ran past its cap on time."))
    signal.setitimer(signal.ITIMER_PROF, 30)
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.signal(signal.SIGPROF, handler)
    resource.setrlimit(resource.RLIMIT_DATA, memory)
