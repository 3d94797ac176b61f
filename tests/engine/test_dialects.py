"""Each dialect against its vendor's published samples, and real clients against its refusals."""

import json
import time

import github
import openai
import pytest
import stripe
import urllib3

from tests.support import START, START_SECONDS, write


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


def _listing(example):
    return {"get": {"responses": {"200": {"description": "", "content": {"application/json": {"example": example}}}}}}


@pytest.fixture(scope="module")
def vendor_document(tmp_path_factory):
    paths = {
        "/models": _listing({"object": "list", "data": []}),
        "/v1/balance": _listing({"object": "balance", "livemode": False}),
        "/user": _listing({"login": "octocat"}),
    }
    document = {"openapi": "3.1.0", "info": {"title": "Vendors", "version": "1"}, "paths": paths}
    return write(tmp_path_factory.mktemp("vendors"), "openapi.json", document)


@pytest.fixture
def speaking(vendor_document, live, monkeypatch):
    """A sandbox in a dialect, and the list of the client's sleeps, which move its clock."""

    def start(dialect, now=START):
        sandbox, slept = live(vendor_document, "--dialect", dialect, "--limit", "5/hour").sandbox(now=now), []
        monkeypatch.setattr(time, "sleep", lambda seconds: (slept.append(seconds), sandbox.clock.advance(seconds)))
        return sandbox, slept

    return start


def statuses(sandbox):
    return [it["status"] for it in sandbox.requests()]


def test_the_openai_client_waits_a_short_retry_after_and_gives_up_on_a_long_one(speaking):
    sandbox, slept = speaking("openai")
    with openai.OpenAI(base_url=sandbox.url, api_key=sandbox.token) as client:
        sandbox.set_usage("per_hour", remaining=0, resets_in=1)
        assert client.models.list().data == []
        assert (statuses(sandbox), slept) == ([429, 200], [1])

        sandbox.set_usage("per_hour", remaining=0, resets_in=121)
        with pytest.raises(openai.RateLimitError) as error:
            client.models.list()
    assert (error.value.code, error.value.type, slept) == ("rate_limit_exceeded", "requests", [1])


@pytest.mark.parametrize(("headers", "attempts"), [({}, 3), ({"x-should-retry": "false"}, 1)])
def test_the_openai_client_retries_a_spent_quota_unless_told_not_to(speaking, headers, attempts):
    sandbox, _ = speaking("openai")
    sandbox.inject("insufficient_quota", times=None, headers=headers)
    with openai.OpenAI(base_url=sandbox.url, api_key=sandbox.token) as client, pytest.raises(openai.RateLimitError):
        client.models.list()
    assert statuses(sandbox) == [429] * attempts


def test_the_stripe_client_retries_a_lock_timeout_and_not_a_rate_limit(speaking):
    sandbox, _ = speaking("stripe")
    http = stripe.RequestsClient()
    client = stripe.StripeClient(
        sandbox.token, base_addresses={"api": sandbox.url}, max_network_retries=2, http_client=http
    )
    sandbox.inject("lock_timeout")
    assert client.v1.balance.retrieve().livemode is False
    sandbox.set_usage("per_hour", remaining=0)
    with pytest.raises(stripe.RateLimitError) as error:
        client.v1.balance.retrieve()
    http.close()
    assert (error.value.error.code, statuses(sandbox)) == ("rate_limit", [429, 200, 429])


def octocat(sandbox):
    with github.Github(
        base_url=sandbox.url, auth=github.Auth.Token(sandbox.token), seconds_between_requests=0
    ) as client:
        return client.get_user().login


def test_pygithub_waits_for_a_primary_403s_reset_and_a_secondarys_retry_after(speaking):
    sandbox, slept = speaking("github", now=None)
    sandbox.set_usage("per_hour", remaining=0, resets_in=600)
    assert octocat(sandbox) == "octocat"
    sandbox.inject("secondary_rate_limit", retry_after=30)
    assert octocat(sandbox) == "octocat"
    assert statuses(sandbox) == [403, 200, 403, 200]
    assert slept == [pytest.approx(601, abs=20), 30]


def test_pygithub_does_not_retry_a_primary_429(speaking):
    sandbox, _ = speaking("github")
    sandbox.inject("rate_limited_429")
    with pytest.raises(github.GithubException):
        octocat(sandbox)
    assert statuses(sandbox) == [429]


def test_urllib3_waits_a_whole_retry_after_and_chokes_on_shopifys(speaking):
    def get(sandbox):
        sandbox.set_usage("per_hour", remaining=0, resets_in=2)
        with urllib3.PoolManager(retries=urllib3.Retry(total=2)) as pool:
            return pool.request("GET", f"{sandbox.url}/user", headers={"Authorization": f"Bearer {sandbox.token}"})

    sandbox, slept = speaking("x-ratelimit")
    assert (json.loads(get(sandbox).data), slept) == ({"login": "octocat"}, [2])
    with pytest.raises(urllib3.exceptions.InvalidHeader):
        get(speaking("shopify")[0])
