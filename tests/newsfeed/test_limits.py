"""The statements of the vendor's limits page. Figures and bodies are the page's."""

import re

import pytest

from tests.support import Api

BRIEF = "/api/v1/brief"
RATE_LIMITED = b'{"error":{"code":"rate_limited","message":"Rate limit exceeded. Slow down and retry."}}'
QUOTA_EXCEEDED = b'{"error":{"code":"quota_exceeded","message":"Monthly quota exceeded."}}'


def limit_headers(response):
    return {name: value for name, value in response.headers if re.match("X-RateLimit|X-Quota|Retry-After", name)}


def month_used(api):
    return api.sandbox.usage("per_month")[0]["used"]


@pytest.mark.parametrize(
    ("plan", "rate", "quota"), [("starter", 60, 10_000), ("team", 300, 100_000), ("enterprise", 1_000, 1_000_000)]
)
def test_each_plan_allows_its_rate_and_its_quota(server, plan, rate, quota):
    api = server.api(plan=plan)
    assert api.statuses(rate + 1, BRIEF) == [200] * rate + [429]
    assert api.sandbox.usage("per_month")[0]["remaining"] == quota - rate


def test_starter_spends_its_month_on_the_ten_thousandth_request(api):
    api.sandbox.set_usage("per_month", remaining=2)
    assert month_used(api) == 9_998
    assert api.statuses(3, BRIEF) == [200, 200, 429]


def test_the_headers_count_the_minute_down_and_show_neither_a_reset_nor_the_month(api):
    assert limit_headers(api.get(BRIEF)) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": "59"}
    assert limit_headers(api.get(BRIEF)) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": "58"}


def test_the_rate_429_is_the_pages_sample(api):
    api.statuses(60, BRIEF)
    refusal = api.get(BRIEF)
    assert (refusal.status, refusal.data) == ("429 Too Many Requests", RATE_LIMITED)
    assert limit_headers(refusal) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": "0", "Retry-After": "60"}


def test_the_quota_429_is_the_pages_sample_even_in_an_unused_minute(server):
    api = server.api(now="2030-03-18T00:00:00Z", from_="spent")
    refusal = api.get(BRIEF)
    assert (refusal.status, refusal.data) == ("429 Too Many Requests", QUOTA_EXCEEDED)
    assert limit_headers(refusal) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": "0", "Retry-After": "1209600"}


@pytest.mark.parametrize(
    ("error", "body", "wait"), [("rate_limited", RATE_LIMITED, "60"), ("quota_exceeded", QUOTA_EXCEEDED, "1209600")]
)
def test_an_injected_429_is_the_pages_sample_too(api, error, body, wait):
    api.sandbox.inject(error)
    refusal = api.get(BRIEF)
    assert refusal.data == body
    assert limit_headers(refusal) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": "0", "Retry-After": wait}


def test_sleeping_for_retry_after_and_retrying_once_works(server):
    api = server.api(now="2030-03-01T09:00:44.5Z")
    api.statuses(60, BRIEF)
    assert api.get(BRIEF).headers["Retry-After"] == "16"
    api.clock.advance(15)
    assert api.get(BRIEF).headers["Retry-After"] == "1"
    api.clock.advance(1)
    assert api.get(BRIEF).headers["X-RateLimit-Remaining"] == "59"
    assert month_used(api) == 61


@pytest.mark.parametrize(
    ("now", "wait"),
    [
        ("2030-01-01T00:00:00Z", 31 * 86_400),
        ("2030-04-30T12:00:00Z", 43_200),
        ("2030-02-28T23:59:00Z", 60),
        ("2032-02-28T23:59:00Z", 86_460),
        ("2032-02-29T23:59:59Z", 1),
        ("2100-02-28T23:00:00Z", 3_600),
        ("2030-12-31T23:59:58Z", 2),
        ("2031-01-01T01:00:00+02:00", 3_600),
    ],
)
def test_the_quota_clears_when_the_utc_month_rolls_over(server, now, wait):
    api = server.api(now=now, from_="spent")
    assert api.get(BRIEF).headers["Retry-After"] == str(wait)
    api.clock.advance(wait - 1)
    assert api.get(BRIEF).data == QUOTA_EXCEEDED
    api.clock.advance(1)
    assert api.get(BRIEF).status_code == 200
    assert month_used(api) == 1


def test_with_both_spent_the_quota_answers_even_in_the_months_last_minute(server):
    api = server.api(now="2030-03-31T23:59:30Z")
    api.sandbox.set_usage("per_month", remaining=60)
    api.statuses(60, BRIEF)
    assert api.get(BRIEF).data == QUOTA_EXCEEDED


def test_a_larger_plan_lifts_a_spent_quota_and_keeps_the_usage(server):
    api = server.api(from_="spent")
    assert api.get(BRIEF).data == QUOTA_EXCEEDED
    api.sandbox.set_plan("team")
    assert limit_headers(api.get(BRIEF)) == {"X-RateLimit-Limit": "300", "X-RateLimit-Remaining": "299"}
    assert month_used(api) == 10_001


def test_keys_have_their_own_minute_and_share_the_month(api):
    api.statuses(60, BRIEF)
    assert api.get(BRIEF, token=api.sandbox.mint_token()).headers["X-RateLimit-Remaining"] == "59"
    assert month_used(api) == 61


def test_every_request_has_its_own_id(api):
    answers = [api.get(BRIEF), api.get(BRIEF), api.get("/nowhere"), api.get(BRIEF, token=None)]
    ids = {it.headers["X-Request-Id"] for it in answers}
    assert len(ids) == 4
    assert all(re.fullmatch("req_[0-9a-f]{24}", it) for it in ids)


@pytest.mark.parametrize(
    ("method", "path", "status", "code", "cost"),
    [
        ("GET", "/api/v1/stories?limit=0", 400, "invalid_request", 1),
        ("GET", "/api/v1/stories?cursor=x", 400, "invalid_request", 1),
        ("GET", "/api/v1/stories/st_999999", 404, "not_found", 1),
        ("GET", "/api/v2/brief", 404, "not_found", 0),
        ("POST", BRIEF, 405, "method_not_allowed", 0),
    ],
)
def test_an_unchanged_bad_request_gets_the_same_answer_with_the_headers(api, method, path, status, code, cost):
    first, second = api.request(method, path), api.request(method, path)
    assert (first.status_code, first.json["error"]["code"]) == (status, code)
    assert second.data == first.data
    assert limit_headers(second) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": str(60 - 2 * cost)}


def test_a_missing_or_bad_key_is_401_without_limit_headers(api):
    mint = api.sandbox.mint_token
    for token in (None, "nf_unknown", mint(revoked=True), mint(expires_at="2030-01-01T00:00:00Z")):
        refusal = api.get(BRIEF, token=token)
        assert (refusal.status_code, limit_headers(refusal)) == (401, {})
        assert refusal.json == {"error": {"code": "unauthorized", "message": "Missing or invalid API key."}}
    assert month_used(api) == 0


def test_a_suspended_account_is_403_and_pays_nothing(server):
    refusal = server.api(from_="suspended").get(BRIEF)
    assert (refusal.status_code, refusal.json["error"]["code"]) == (403, "forbidden")
    assert limit_headers(refusal) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": "60"}


def test_a_503_states_no_wait_costs_nothing_and_can_be_retried(api):
    api.sandbox.inject("unavailable")
    refusal = api.get(BRIEF)
    assert (refusal.status_code, refusal.json["error"]["code"]) == (503, "unavailable")
    assert limit_headers(refusal) == {"X-RateLimit-Limit": "60", "X-RateLimit-Remaining": "60"}
    assert api.get(BRIEF).status_code == 200


@pytest.mark.parametrize("path", [BRIEF, "/api/v1/stories/st_000001"])
@pytest.mark.parametrize("spelling", ["{}", "W/{}", '"other", {}', "*"])
def test_a_304_has_no_body_and_costs_a_request(api, path, spelling):
    tag = api.get(path).headers["ETag"]
    answer = api.get(path, headers={"If-None-Match": spelling.format(tag)})
    assert (answer.status_code, answer.data, answer.headers["ETag"]) == (304, b"", tag)
    assert answer.headers["X-RateLimit-Remaining"] == "58"
    assert month_used(api) == 2


def test_a_matching_tag_does_not_get_past_a_429(api):
    tag = api.get(BRIEF).headers["ETag"]
    api.sandbox.set_usage("per_minute", remaining=0)
    assert api.get(BRIEF, headers={"If-None-Match": tag}).data == RATE_LIMITED


@pytest.mark.parametrize(
    ("name", "status", "rate"),
    [
        ("default", 200, 60),
        ("team", 200, 300),
        ("enterprise", 200, 1000),
        ("unlimited", 200, 10**9),
        ("nearly-spent", 200, 60),
        ("spent", 429, 60),
        ("suspended", 403, 60),
    ],
)
def test_the_ready_made_sandboxes_answer_to_their_documented_keys(server, name, status, rate):
    sandbox = server.existing(name)
    sandbox.reset()
    answer = Api(server, sandbox).get(BRIEF, token=f"nf_{name}")
    assert (answer.status_code, answer.headers["X-RateLimit-Limit"]) == (status, str(rate))
