"""Installed as users install it, the package serves from any folder."""

import json
import re
import subprocess
import sys
import sysconfig
from urllib.request import Request, urlopen

import pytest

from tests.support import ROOT


@pytest.mark.external
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_has_its_profiles_dialects_and_dashboard(source, tmp_path):
    pip, site = [sys.executable, "-m", "pip", "--quiet"], tmp_path / "site"
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        requirement = next(tmp_path.glob("*.whl"))
    subprocess.run([*pip, "install", "--no-deps", "--target", site, requirement], check=True)

    # Without `site`, the checkout's own editable install cannot be found. The dependencies still can.
    command = [sys.executable, "-S", "-m", "mockapi"]
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": f"{site}:{sysconfig.get_path('purelib')}"}, "text": True}
    assert (site / "mockapi/fixtures/dialects/ietf.yaml").exists()
    for profile in ("newsfeed", "zactonz"):
        assert "is valid" in subprocess.check_output([*command, "validate", profile], **options)
    with subprocess.Popen([*command, "serve", "--port", "0", "--quiet"], stdout=subprocess.PIPE, **options) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            with urlopen(f"{url}/_mock/sandboxes/default") as sandbox, urlopen(f"{url}/_mock/") as page:
                token = json.load(sandbox)["token"]
                assert b"<html" in page.read()
            with urlopen(Request(f"{url}/monitor", headers={"Authorization": f"Bearer {token}"})) as monitors:
                assert len(json.load(monitors)["data"]) == 3
        finally:
            server.terminate()
