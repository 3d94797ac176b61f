"""`/_mock/openapi.json` against the refusals that the mock really sends."""

import pytest
from jsonschema import Draft202012Validator

from mockapi.core import bundled
from tests.spec.documents import content, source
from tests.support import InProcess, write

PROBLEM = content(
    {"required": ["why"], "properties": {"why": {"type": "string"}}, "additionalProperties": False},
    "application/problem+json",
) | {"headers": {"X-Trace": {"required": True, "schema": {"type": "string"}}}}
DECLARED = {
    "/nothing": {},
    "/default": {"default": PROBLEM},
    "/range#label": {"4XX": PROBLEM},
    "/named": {"422": PROBLEM, "429": content({"required": ["wait"]}), "401": {}, "403": content({}, "text/html")},
}


@pytest.mark.parametrize("dialect", bundled.dialects())
def test_each_refusal_is_declared_with_its_media_type_body_and_headers(dialect, tmp_path):
    thing = content({"type": "object"})
    paths = {
        path: {"post": {"operationId": path, "requestBody": thing, "responses": {"200": thing} | responses}}
        for path, responses in DECLARED.items()
    }
    document = source(paths, security=[{"key": []}])
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    plans = {
        "open": {},
        "fast": {"limits": {"burst": {"allow": 0, "per": "minute"}}},
        "spent": {"limits": {"month": {"allow": 0, "per": "month", "error": "quota_exceeded"}}},
        "gated": {"without": list(DECLARED)},
    }
    fixture = {"spec": str(write(tmp_path, "api.json", document)), "dialect": dialect, "plans": plans}
    server = InProcess(write(tmp_path, "mock.json", fixture))
    served, apis = server.http.get("/_mock/openapi.json").json, [server.api(plan=plan) for plan in plans]

    for key in DECLARED:
        path, responses = key.partition("#")[0], served["paths"][key]["post"]["responses"]
        refusals = [
            apis[0].post(path, []),
            apis[0].post(path, {}, token=None),
            apis[0].post(path, {}, headers={"Accept": "text/csv"}),
            apis[0].post(path, data="{", content_type="application/json"),
            apis[0].post(path, data="a", content_type="text/plain"),
            *(api.post(path, {}) for api in apis[1:]),
        ]
        for refusal in refusals:
            assert 400 <= refusal.status_code < 500 or (dialect, refusal.json["ok"]) == ("slack", False)
            declared = next(responses[it] for it in (str(refusal.status_code), "4XX", "default") if it in responses)
            validator = Draft202012Validator(declared["content"][refusal.mimetype]["schema"])
            validator.validate(refusal.json)
            # Slack's errors share the 200 with any object, and the one member of Shopify's is a variable.
            assert not validator.is_valid({}) or (dialect, refusal.status_code) in (("slack", 200), ("shopify", 422))
            assert all(name in refusal.headers for name, it in declared.get("headers", {}).items() if it["required"])


def test_what_tags_streams_and_an_upstream_can_answer_is_declared_only_where_it_can_happen(tmp_path):
    thing = {"responses": {"200": content({"type": "object"})}}
    paths = {
        "/things/{id}": {"get": thing, "put": thing | {"requestBody": content({})}},
        "/events": {"get": {"responses": {"200": content({}, "text/event-stream")}}},
        "/odd": {"get": {"responses": {"405": {"description": ""}}}},
    }
    spec = str(write(tmp_path, "api.json", source(paths)))

    def statuses(keys, **options):
        served = InProcess(write(tmp_path, "mock.json", {"spec": spec} | keys), **options).http.get(
            "/_mock/openapi.json"
        )
        found = [it["responses"].keys() for item in served.json["paths"].values() for it in item.values()]
        return [sorted(it & {"200", "204", "304", "412", "415", "502", "504"}) for it in found]

    assert statuses({}) == [["200"], ["200", "415"], ["200", "204"], ["200"]]
    assert statuses({"etags": {"paths": "/things/*"}})[:2] == [["200", "304", "412"], ["200", "412", "415"]]
    assert statuses({}, upstream="http://127.0.0.1:9")[0] == ["200", "502", "504"]
