"""Generates the client from the document, as an SDK's maintainer would, into a folder that lasts for the run."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


def pytest_configure(config):
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    settings = Path(folder.name, "settings.yaml")
    settings.write_text("post_hooks: []")
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--meta", "none", "--config", settings]
    command += ["--path", Path(__file__).with_name("openapi.yaml"), "--output-path", Path(folder.name, "taskboard")]
    subprocess.run(command, check=True, capture_output=True)
    sys.path.append(folder.name)


@pytest.fixture
def client(mockapi):
    from taskboard import AuthenticatedClient

    with AuthenticatedClient(base_url=mockapi.url, token=mockapi.token) as client:
        yield client
