import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import pytest

from tests.support import ROOT


@dataclass
class Checked:
    status: int
    output: str
    scenarios: dict
    junit: Path

    def rules(self, severity):
        """By scenario, for those that have any."""
        found = {name: it["findings"] for name, it in self.scenarios.items()}
        rules = {name: {it["rule"] for it in its if it["severity"] == severity} for name, its in found.items()}
        return {name: it for name, it in rules.items() if it}


@pytest.fixture(scope="session")
def check(tmp_path_factory):
    """Runs the real command. Bytecode is cached even where the environment says not to, since it saves most CPU."""
    folder = tmp_path_factory.mktemp("check")
    cached = {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}

    def run(*arguments, **variables):
        reports = Path(mkdtemp(dir=folder))
        files = ["--json", reports / "new/report.json", "--junit", reports / "report.xml"]
        command = [sys.executable, "-m", "mockapi", "check", *files, *arguments]
        ran = subprocess.run(command, env=os.environ | cached | variables, cwd=ROOT, capture_output=True, text=True)
        assert "Traceback" not in ran.stderr, ran.stderr
        scenarios = json.loads(files[1].read_text())["scenarios"] if files[1].exists() else []
        return Checked(ran.returncode, ran.stdout + ran.stderr, {it["name"]: it for it in scenarios}, files[3])

    return run
