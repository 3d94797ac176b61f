"""The plugin's work, loaded when a test first asks for the fixture."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext, suppress

import pytest

from mockapi.control.client import ControlError, Sandbox
from mockapi.control.launch import LaunchError
from mockapi.testing.bridge import bridged
from mockapi.testing.marker import MarkerError, read_markers
from mockapi.testing.servers import Servers

SANDBOX = pytest.StashKey[Sandbox]()


class Session:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers

    @contextmanager
    def sandbox(self, test: pytest.Item) -> Iterator[Sandbox]:
        try:
            wanted = read_markers(test)
            sandbox = self._servers.get(wanted.target, wanted.serve).sandbox(**wanted.sandbox)
        except (MarkerError, LaunchError, ControlError) as problem:
            raise pytest.fail.Exception(f"mockapi: {problem}", pytrace=False) from None
        test.stash[SANDBOX] = sandbox
        try:
            with nullcontext() if wanted.real_time else bridged(sandbox, frozen_at=sandbox.opened_at):
                yield sandbox
        finally:
            del test.stash[SANDBOX]
            with suppress(ControlError):  # the test has deleted it
                sandbox.delete()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed and SANDBOX in item.stash:
            try:
                timeline = item.stash[SANDBOX].timeline() or "No call reached the sandbox."
            except (ControlError, OSError) as problem:
                timeline = f"It cannot be read: {problem}"
            report.sections.append(("mockapi timeline", timeline))
        return report
