import pytest

from mockapi.control.launch import launch
from tests.support import START, schemathesis
from tests.zactonz.client import CALLS

pytestmark = pytest.mark.external

CONFIG = "examples/schemathesis/zactonz.toml"
CONFORMANCE = (
    "status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance"
)
PLAIN_HTTP = {"Date", "Content-Type", "Content-Length"}


def test_every_default_check_passes_on_unlimited(tmp_path):
    with launch("zactonz", "--plan", "unlimited") as server:
        schemathesis(server, CONFIG, tmp_path, "--max-examples", "5")
        assert {it["operation"] for it in server.existing().requests() if it["succeeded"]} >= CALLS.keys()


def test_the_refusals_on_free_match_the_document(tmp_path):
    with launch("zactonz", "--now", START) as server:
        sandbox = server.existing()
        sandbox.set_usage("per_minute", remaining=0)
        sandbox.set_usage("units_per_day", remaining=12)
        sandbox.inject("too_many_concurrent", match={"operation": "barcode"})
        sandbox.inject("too_many_failed_lookups", match={"operation": "emailDomain"})
        sandbox.inject("flood", match={"operation": "unfurl"})
        sandbox.inject("missing_scope", match={"operation": "driveLink"})
        schemathesis(server, CONFIG, tmp_path, "--phases", "examples", "--checks", CONFORMANCE)
        refusals = {"rate_limited", "quota_exceeded", "too_many_concurrent", "too_many_failed_lookups"}
        assert {it["error"] for it in sandbox.requests()} >= refusals | {"flood", "missing_scope"}


@pytest.mark.parametrize("operation", CALLS)
def test_every_header_that_is_sent_is_declared(account, operation):
    """schemathesis checks only the other direction."""
    api = account(from_="soft")
    document = api.sandbox.server.app.site.engine.profile.document
    answers = [api.call(operation), api.call(operation, resp="image", download=1), api.call(operation, token=None)]
    api.sandbox.inject("rate_limited")
    for answer in [*answers, api.call(operation)]:
        declared = document.operations[operation].response(answer.status_code)["headers"]
        assert set(answer.headers.keys()) - PLAIN_HTTP <= declared.keys()
