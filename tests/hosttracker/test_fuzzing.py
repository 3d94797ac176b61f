"""schemathesis, with its default checks and our configuration. Its other two phases take minutes, and are left out."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, START

pytestmark = pytest.mark.external


def fuzz(sandbox, folder, *options):
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "--config-file", ROOT / "schemathesis.toml"),
        *("run", f"{sandbox.url}/_mock/openapi.json", "--header", f"Authorization: Bearer {sandbox.token}"),
        *("--seed", "1", "--no-shrink", "--suppress-health-check", "too_slow", *options),
    ]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_every_answer_on_the_unlimited_plan_matches_the_document(live, tmp_path):
    sandbox = live("hosttracker").sandbox(plan="unlimited", now=START)
    fuzz(sandbox, tmp_path, "--max-examples", "2", "--phases", "examples,fuzzing")
    assert not {403, 429} & {it["status"] for it in sandbox.requests()}


def test_the_refusals_of_a_full_trial_account_match_the_document(live, tmp_path):
    sandbox = live("hosttracker").sandbox(plan="trial", now=START, from_="at-cap")
    fuzz(
        sandbox,
        tmp_path,
        "--max-examples",
        "5",
        "--phases",
        "examples,fuzzing",
        "--include-path-regex",
        "^/monitor(/q)?$",
    )
    assert {200, 403, 429} <= {it["status"] for it in sandbox.requests()}
