"""The pytest entry point. Every run loads it, so it imports nothing of ours and hooks nothing until it is used."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from mockapi.control.client import Sandbox
    from mockapi.testing.session import Session


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("mockapi_target", "What the mockapi fixture serves when no marker names a target.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "mockapi(target, *, plan, now, seed, from_, records, limit, dialect, stateless, real_time, ...): "
        "what the mockapi fixture serves, and how its sandbox starts.",
    )


@pytest.fixture(scope="session")
def _mockapi_session(pytestconfig: pytest.Config) -> Iterator[Session]:
    # Not `lazy from`: pytest reads every name of a plugin in its search for fixtures, which would load these.
    from mockapi.testing.servers import Servers
    from mockapi.testing.session import Session

    with Servers() as servers:
        session = Session(servers)
        pytestconfig.pluginmanager.register(session)
        yield session
        pytestconfig.pluginmanager.unregister(session)


@pytest.fixture
def mockapi(request: pytest.FixtureRequest, _mockapi_session: Session) -> Iterator[Sandbox]:
    """A fresh, frozen sandbox. The test's clock is the sandbox's, and a sleep advances it instead of waiting."""
    with _mockapi_session.sandbox(request.node) as sandbox:
        yield sandbox
