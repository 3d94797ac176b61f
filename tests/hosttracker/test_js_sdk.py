"""The vendor's unmodified JavaScript SDK against a real server."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import with_packages


@pytest.mark.external
def test_the_js_sdk_passes_its_run(live, tmp_path):
    with_packages(Path(__file__).parent / "js", tmp_path)
    environment = os.environ | {"MOCKAPI_URL": live("hosttracker").url}
    command = ["node", "--test", "--test-reporter=tap", "sdk.test.js"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "# pass 6" in run.stdout
