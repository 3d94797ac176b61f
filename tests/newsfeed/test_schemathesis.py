import pytest

from mockapi.control.launch import launch
from tests.support import START, schemathesis

pytestmark = pytest.mark.external

CONFIG = "examples/schemathesis/newsfeed.toml"


def test_every_default_check_passes_on_unlimited(tmp_path):
    with launch("newsfeed", "--plan", "unlimited") as server:
        schemathesis(server, CONFIG, tmp_path, "--max-examples", "10")
        assert len({it["operation"] for it in server.existing().requests(status=200)}) == 5


def test_the_refusals_on_starter_match_the_document(tmp_path):
    with launch("newsfeed", "--now", START) as server:
        sandbox = server.existing()
        sandbox.set_usage("per_month", remaining=20)
        sandbox.inject("rate_limited", retry_after=1, match={"operation": "listStories"})
        sandbox.inject("forbidden", times=None, match={"operation": "listTopics"})
        schemathesis(server, CONFIG, tmp_path, "--max-examples", "15", "--phases", "fuzzing")
        assert {it["error"] for it in sandbox.requests()} >= {"rate_limited", "quota_exceeded", "forbidden"}
