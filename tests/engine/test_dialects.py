"""Each dialect against its vendor's published samples."""

import jsonschema
import pytest

from mockapi.core import bundled
from tests.support import START_SECONDS, write


def refusal(mock, dialect, limit="{allow: 60, per: minute}", **usage):
    api = mock(f"dialect: {dialect}\nlimits: {{it: {limit}}}").api()
    api.sandbox.set_usage("it", remaining=0, **usage)
    return api.get("/ping")


def headers_of(response, prefix):
    return {name.lower(): value for name, value in response.headers if name.lower().startswith(prefix)}


def test_the_three_header_draft(mock):
    api = mock("dialect: ratelimit\nlimits: {a: {allow: 10, per: second}, b: {allow: 50, per: minute}}").api()
    assert headers_of(api.get("/ping"), "ratelimit") == {
        "ratelimit-limit": "10",
        "ratelimit-remaining": "9",
        "ratelimit-reset": "1",
        "ratelimit-policy": "10;w=1,50;w=60",
    }


def test_the_ietf_structured_fields_and_problem(mock):
    api = mock("dialect: ietf\nlimits: {burst: {allow: 100, per: minute}, daily: {allow: 1000, per: day}}").api()
    api.clock.advance(30)
    api.sandbox.set_usage("burst", remaining=51)
    assert headers_of(api.get("/ping"), "ratelimit") == {
        "ratelimit-policy": '"burst";q=100;w=60,"daily";q=1000;w=86400',
        "ratelimit": '"burst";r=50;t=30,"daily";r=999;t=53970',
    }
    api.sandbox.set_usage("burst", remaining=0)
    refused = api.get("/ping")
    assert (refused.status_code, refused.mimetype, refused.headers["Retry-After"]) == (
        429,
        "application/problem+json",
        "30",
    )
    assert refused.json["type"] == "https://iana.org/assignments/http-problem-types#quota-exceeded"
    assert refused.json["violated-policies"] == ["burst"]


def test_githubs_primary_limit(mock):
    refused = refusal(mock, "github", "{allow: 5000, per: hour}")
    assert (refused.status_code, refused.headers.get("Retry-After")) == (403, None)
    assert refused.json["message"].startswith("API rate limit exceeded")
    assert headers_of(refused, "x-ratelimit") == {
        "x-ratelimit-limit": "5000",
        "x-ratelimit-remaining": "0",
        "x-ratelimit-used": "5000",
        "x-ratelimit-reset": str(START_SECONDS + 3600),
        "x-ratelimit-resource": "core",
    }


def test_githubs_secondary_limit_shows_no_counter(mock):
    refused = refusal(mock, "github", "{allow: 900, per: minute, error: secondary_rate_limit, report: false}")
    assert (refused.status_code, refused.headers["Retry-After"], headers_of(refused, "x-ratelimit")) == (403, "60", {})
    assert refused.json["message"].startswith("You have exceeded a secondary rate limit")
    assert refused.json["documentation_url"]


@pytest.mark.parametrize(("seconds", "reset"), [(0.012, "12ms"), (1, "1s"), (360, "6m0s"), (3601.5, "1h0m1.5s")])
def test_openai_reports_requests_and_tokens_with_go_durations(mock, seconds, reset):
    limits = "{rpm: {allow: 60, per: minute}, tpm: {allow: 150000, per: minute, unit: tokens, cost: 16}}"
    api = mock(f"dialect: openai\nlimits: {limits}").api()
    api.sandbox.set_usage("tpm", remaining=15, resets_in=seconds)
    refused = api.get("/ping")
    assert headers_of(refused, "x-ratelimit") == {
        "x-ratelimit-limit-requests": "60",
        "x-ratelimit-remaining-requests": "60",
        "x-ratelimit-reset-requests": "1m0s",
        "x-ratelimit-limit-tokens": "150000",
        "x-ratelimit-remaining-tokens": "15",
        "x-ratelimit-reset-tokens": reset,
    }
    assert refused.json["error"] | {"message": ""} == {
        "message": "",
        "type": "tokens",
        "param": None,
        "code": "rate_limit_exceeded",
    }


def test_stripe_gives_a_reason_and_no_figures(mock):
    refused = refusal(mock, "stripe")
    assert (refused.status_code, refused.headers["Stripe-Rate-Limited-Reason"]) == (429, "global-rate")
    assert headers_of(refused, ("retry-after", "x-ratelimit")) == {}
    error = refused.json["error"]
    assert (error["type"], error["code"], error.keys()) == (
        "invalid_request_error",
        "rate_limit",
        {"type", "code", "message", "doc_url"},
    )


def test_discord_has_fractions_and_rounds_retry_after_up(mock):
    refused = refusal(mock, "discord", resets_in=64.57)
    assert (refused.json["retry_after"], refused.json["global"], refused.headers["Retry-After"]) == (64.57, False, "65")
    assert refused.headers["Via"]
    headers = headers_of(refused, "x-ratelimit")
    assert headers.pop("x-ratelimit-bucket")
    assert headers == {
        "x-ratelimit-limit": "60",
        "x-ratelimit-remaining": "0",
        "x-ratelimit-reset": f"{START_SECONDS + 64}.57",
        "x-ratelimit-reset-after": "64.57",
        "x-ratelimit-scope": "user",
    }


def test_discords_global_refusal_has_no_bucket_headers(mock):
    refused = refusal(mock, "discord", "{allow: 50, per: second, error: global_rate_limited}")
    assert headers_of(refused, "x-ratelimit") == {"x-ratelimit-global": "true", "x-ratelimit-scope": "global"}
    assert refused.json["global"] is True


def test_shopify_counts_what_is_used_of_its_bucket(mock):
    limit = "{allow: 40, refill: 2, per: second, window: bucket}"
    assert (
        mock(f"dialect: shopify\nlimits: {{it: {limit}}}").api().get("/ping").headers["X-Shopify-Shop-Api-Call-Limit"]
        == "1/40"
    )
    refused = refusal(mock, "shopify", limit, resets_in=2)
    assert (refused.headers["Retry-After"], refused.headers["X-Shopify-Shop-Api-Call-Limit"]) == ("2.0", "40/40")
    assert refused.json == {
        "errors": "Exceeded 2 calls per second for api client. Reduce request rates to resume uninterrupted service."
    }


def test_a_user_can_write_a_dialect(mock, tmp_path):
    dialect = {
        "headers": {"X-Credit": "$$${remaining}.00"},
        "error_format": {"content_type": "text/html", "body": "<p>$detail</p>"},
    }
    write(tmp_path, "ours.json", dialect)
    api = mock("dialect: ours.json\nlimits: {it: {allow: 5, per: day}}").api()
    assert headers_of(api.get("/ping"), "x-") == {"x-credit": "$4.00"}
    missed = api.get("/<b>", environ_overrides={"RAW_URI": "/<b>"})
    assert "&lt;b&gt;" in missed.text
    assert "<b>" not in missed.text


def test_the_three_header_draft_lists_no_quota_twice(mock):
    api = mock("dialect: ratelimit\nlimits: {a: {allow: 10, per: second}, b: {allow: 10, per: minute}}").api()
    assert api.get("/ping").headers["RateLimit-Policy"] == "10;w=60"


def test_the_ietf_policy_names_any_unit_but_requests(mock):
    limits = "{a: {allow: 4, window: in-flight, report: true}, b: {allow: 900, per: minute, unit: bytes}}"
    policy = mock(f"dialect: ietf\nlimits: {limits}").api().get("/ping").headers["RateLimit-Policy"]
    assert policy == '"a";q=4;qu="concurrent-requests","b";q=900;qu="content-bytes";w=60'


@pytest.mark.parametrize(("dialect", "status"), [("ietf", 422), ("ratelimit", 422), ("stripe", 400)])
def test_a_changed_body_under_one_idempotency_key(mock, dialect, status):
    api, key = mock(f"dialect: {dialect}\nidempotency: {{}}").api(), {"Idempotency-Key": "k"}
    assert [api.post("/projects", {"name": it}, headers=key).status_code for it in "ab"] == [201, status]


@pytest.mark.parametrize("limits", ["{it: {allow: 5000, per: hour}}", "{}"])
@pytest.mark.parametrize("error", ["rate_limited", "rate_limited_429", "quota_exceeded"])
def test_githubs_injected_primary_limit_shows_nothing_left_and_when_to_return(mock, error, limits):
    api = mock(f"dialect: github\nlimits: {limits}").api()
    api.sandbox.inject(error)
    headers = api.get("/ping").headers
    assert (headers["X-RateLimit-Remaining"], headers["X-RateLimit-Reset"]) == ("0", str(START_SECONDS + 1))
    assert headers.get("X-RateLimit-Used") == headers.get("X-RateLimit-Limit")


def test_a_fixed_message_leaves_the_cause_in_a_header(mock):
    missed = mock("dialect: github").api().get("/pign")
    assert missed.json["message"] == "Not Found"
    assert "GET /ping" in missed.headers["X-Mock-Detail"]


@pytest.mark.parametrize(
    ("dialect", "header", "value"),
    [
        ("openai", "x-ratelimit-reset-tokens", "59.818s"),
        ("anthropic", "anthropic-ratelimit-tokens-reset", "2030-03-01T09:01:00Z"),
    ],
)
def test_a_buckets_reset_is_when_it_is_full(mock, dialect, header, value):
    limit = "{allow: 30000, per: minute, window: bucket, unit: tokens, cost: 29909}"
    assert mock(f"dialect: {dialect}\nlimits: {{it: {limit}}}").api().get("/ping").headers[header] == value


def test_an_error_needs_only_a_status_and_takes_the_dialects_shape(mock):
    api = mock("dialect: anthropic\nerrors: {out_of_stock: 409, not_found: 410}").api()
    api.sandbox.inject("out_of_stock")
    api.sandbox.inject("not_found")
    assert api.get("/ping").json["error"] == {"type": "conflict_error", "message": "out_of_stock"}
    gone = api.get("/ping")
    assert (gone.status_code, gone.json["error"]["message"]) == (410, "Not found.")


def test_githubs_304_is_free_for_a_caller_with_a_token(mock):
    api = mock("dialect: github\nlimits: {it: {allow: 60, per: hour}}").api()
    known = {"If-None-Match": api.get("/status").headers["ETag"]}
    answers = [api.get("/status", headers=known), api.get("/status", headers=known, token=None)]
    assert [(it.status_code, it.headers["X-RateLimit-Remaining"]) for it in answers] == [(304, "59"), (304, "58")]


@pytest.mark.parametrize("dialect", bundled.dialects())
def test_a_dialects_refusals_fit_the_served_document(mock, dialect):
    server = mock(f"dialect: {dialect}\nlimits: {{it: {{allow: 2, per: day}}}}")
    api, document = server.api(), server.document()
    tokens = [api.sandbox.token, api.sandbox.mint_token(scopes=[]), None, api.sandbox.token]
    for answer in [api.post("/projects", {}, token=it) for it in tokens]:
        declared = document["paths"]["/projects"]["post"]["responses"][str(answer.status_code)]
        jsonschema.validate(
            answer.json, declared["content"][answer.mimetype]["schema"] | {"components": document["components"]}
        )
    assert [it["succeeded"] for it in api.sandbox.requests()] == [False] * 4
