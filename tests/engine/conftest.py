import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from mockapi.control.launch import launch
from tests.support import InProcess, write


@pytest.fixture
def fixture_file(tmp_path):
    """Writes a fixture beside a copy of the Projects document, which it serves."""
    shutil.copy(Path(__file__).with_name("projects.yaml"), tmp_path / "openapi.yaml")
    return lambda text="": write(tmp_path, "mock.yaml", f"spec: openapi.yaml\n{text}")


@pytest.fixture
def mock(fixture_file):
    return lambda text="", **options: InProcess(fixture_file(text), **options)


@pytest.fixture
def limited(mock):
    """A frozen sandbox with one limit, named `it`."""
    return lambda limit, **options: mock(f"limits: {{it: {limit}}}").api(**options)


@pytest.fixture
def served(fixture_file):
    with ExitStack() as servers:
        yield lambda text="", *options: servers.enter_context(launch(fixture_file(text), *options))
