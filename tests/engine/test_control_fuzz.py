import pytest

from mockapi.control.launch import launch
from tests.support import schemathesis

pytestmark = pytest.mark.external


def test_schemathesis_finds_nothing_in_the_control_api(tmp_path):
    with launch("hosttracker") as server:
        config = "examples/schemathesis/control.toml"
        schemathesis(server, config, tmp_path, "--max-examples", "15", document="/_mock/control.json")
