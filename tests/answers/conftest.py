import pytest

from tests.spec.documents import source
from tests.support import InProcess, write


@pytest.fixture
def serve(tmp_path):
    """`serve(paths, schemas, **keys)` is a client for that document, under a fixture with those keys."""

    def served(paths, schemas=None, version="3.2.0", **keys):
        document = write(tmp_path, "api.json", source(paths, schemas, version))
        return InProcess(write(tmp_path, "mock.json", {"spec": str(document)} | keys)).api()

    return served
