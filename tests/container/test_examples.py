"""What needs a CI service or a Docker engine to run is checked against its format's published schema."""

import re
import subprocess
import sys

import pytest

from mockapi.cli.commands import serve
from tests.support import ROOT

EXAMPLES = sorted(it for it in (ROOT / "examples/ci").iterdir() if it.is_file())


@pytest.mark.external
@pytest.mark.parametrize(
    ("schema", "patterns"),
    [
        ("github-workflows", [".github/workflows/*.yml", "examples/ci/github-*.yml"]),
        ("gitlab-ci", ["examples/ci/gitlab-ci.yml"]),
        ("compose-spec", ["examples/ci/compose.yaml"]),
    ],
)
def test_workflows_and_examples_fit_their_schemas(schema, patterns):
    files = [path for pattern in patterns for path in ROOT.glob(pattern)]
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", f"vendor.{schema}", *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda it: it.name)
def test_the_docs_show_each_example_and_it_sets_only_real_variables(example):
    text = example.read_text()
    assert text in (ROOT / "docs/container.md").read_text()
    assert set(re.findall(r"MOCKAPI_\w+", text)) <= {"MOCKAPI_URL", *(it.envvar for it in serve.params)}
