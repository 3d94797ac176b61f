import os
import shutil
from pathlib import Path

import pytest

SUITES = Path(__file__).parent / "suites"


@pytest.fixture
def project(pytester, monkeypatch):
    """A user's project with a small API of its own, and no setting of ours in its environment."""
    for name in [name for name in os.environ if name.startswith("MOCKAPI_")]:
        monkeypatch.delenv(name)
    for document in SUITES.glob("*.yaml"):
        shutil.copy(document, pytester.path)
    pytester.makeini("[pytest]\nasyncio_default_fixture_loop_scope = function")
    return pytester


@pytest.fixture
def run(project, monkeypatch):
    """pytest in a subprocess. It finds our plugin by its entry point, and is spared the others that are installed."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return lambda *arguments: project.runpytest_subprocess("-p", "mockapi", "--strict-markers", *arguments, timeout=120)
