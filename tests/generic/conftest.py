from pathlib import Path

import pytest

from tests.spec.documents import source
from tests.support import InProcess, in_process, write


@pytest.fixture
def notes():
    return Path(__file__).with_name("notes.yaml")


@pytest.fixture
def api(notes):
    return in_process(notes).api()


@pytest.fixture
def serving(notes, tmp_path):
    """`serving(**keys)` is a client for the notes document under a fixture with those keys."""
    return lambda **keys: InProcess(write(tmp_path, "mock.json", {"spec": str(notes)} | keys)).api()


@pytest.fixture
def serve(tmp_path):
    """`serve(paths, **keys)` is a client for a document with those paths, under a fixture with those keys."""

    def serve(paths, schemas=None, **keys):
        write(tmp_path, "api.json", source(paths, schemas))
        return InProcess(write(tmp_path, "mock.json", {"spec": "api.json"} | keys)).api()

    return serve
