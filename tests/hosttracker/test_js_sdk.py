"""The vendor's unmodified JavaScript SDK against a real server."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.external
def test_the_js_sdk_passes_its_run(live, tmp_path):
    shutil.copytree(Path(__file__).parent / "js", tmp_path, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=tmp_path, check=True)
    environment = os.environ | {"MOCKAPI_URL": live("hosttracker").url}
    command = ["node", "--test", "--test-reporter=tap", "sdk.test.js"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "# pass 6" in run.stdout
