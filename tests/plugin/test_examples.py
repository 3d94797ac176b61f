import os
import re
import shutil
import subprocess
import textwrap

import pytest

from tests.support import ROOT

pytest_plugins = ["pytester"]
EXAMPLES = ROOT / "examples"


def test_the_python_examples_pass(project, run):
    shutil.copytree(EXAMPLES / "pytest", project.path, dirs_exist_ok=True)
    run().assert_outcomes(passed=5)


@pytest.mark.external
def test_the_javascript_example_passes(live):
    command = ["node", "--test", "--test-reporter=tap", EXAMPLES / "javascript" / "retry.test.mjs"]
    environment = os.environ | {"MOCKAPI_URL": live("hosttracker").url}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (result.returncode, "\n# pass 4\n" in result.stdout) == (0, True), result.stdout


@pytest.mark.parametrize(("page", "language"), [("pytest.md", "python"), ("other-languages.md", "js")])
def test_the_docs_quote_the_examples(page, language):
    files = [*EXAMPLES.glob("pytest/*.py"), *EXAMPLES.glob("javascript/*.mjs")]
    examples = "\n".join(it.read_text() for it in files)
    quotes = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert quotes
    assert [it for it in quotes if it not in examples and textwrap.indent(it, "  ") not in examples] == []
