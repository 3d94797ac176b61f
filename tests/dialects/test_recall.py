"""A fixture that was validated before starts without marshmallow, and is never stale."""

import subprocess
import sys

import pytest

from mockapi.core import bundled
from mockapi.core.settings import Settings
from mockapi.fixture import load, recall
from mockapi.spec import FileError
from tests.dialects.conftest import VENDORS
from tests.support import InProcess, write


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@pytest.mark.parametrize("target", [VENDORS, "hosttracker"])
def test_only_the_first_start_imports_marshmallow(target):
    start = f"Site(Settings({str(target)!r}, limit=['5/minute']))"
    imports = "import sys; from mockapi.control.site import Site, Settings"
    command = [sys.executable, "-c", f"{imports}; {start}; print('marshmallow' in sys.modules)"]
    assert [subprocess.check_output(command, text=True).strip() for _ in range(2)] == ["True", "False"]


@pytest.mark.parametrize("name", bundled.profiles())
def test_what_is_recalled_is_what_marshmallow_loaded(name, monkeypatch):
    def both(inputs, validate):
        recalled = recall.recall(inputs, validate)
        assert repr(recalled) == repr(validate()[0])
        return recalled

    monkeypatch.setattr(load, "recall", both)
    load.load_target(name, Settings())


def test_an_edit_to_any_layer_or_to_the_document_is_seen(tmp_path):
    def allowed():
        return InProcess(child).sandbox().usage()[0]["allow"]

    def document(name):
        operation = {"operationId": name, "responses": {"200": {"description": "Done."}}}
        write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": {"/ping": {"get": operation}}})

    document("ping")
    child = write(tmp_path, "child.yaml", "extends: parent.yaml")
    for allow in (1, 2):
        limit = {"allow": allow, "per": "day", "covers": {"operations": "ping"}}
        write(tmp_path, "parent.yaml", {"spec": "api.json", "limits": {"it": limit}})
        assert [allowed(), allowed()] == [allow, allow]
    document("pong")
    for _ in range(2):
        with pytest.raises(FileError, match='Did you mean "pong"'):
            allowed()
