"""The statements of the vendor's limits page on plans, units, headers and the 429s. Figures are the page's."""

import pytest

from tests.support import START_SECONDS
from tests.zactonz.client import CALLS, figures

QUOTA = {"status": 429, "message": "Quota exceeded for this plan"}
UNITS = {
    1: ["encodeQr", "decodeQr", "decodeQrPost", "driveLink", "barcode", "ssl", "dns", "whois", "unfurl"],
    2: ["translate", "verifyMail", "emailDomain", "markdown", "markdownPost"],
    3: ["convertImage"],
    5: ["screenshotUrl", "screenshotHtml", "ogImage"],
    0: ["getMe"],
}


@pytest.mark.parametrize(
    ("plan", "rate", "day", "month"),
    [
        ("free", 30, 500, 10_000),
        ("starter", 120, 5_000, 100_000),
        ("pro", 300, 25_000, 500_000),
        ("business", 600, 100_000, 2_000_000),
    ],
)
def test_each_plan_allows_its_rate_and_reports_all_seven_headers(account, plan, rate, day, month):
    api = account(plan=plan)
    assert api.repeat(rate, "dns") == [200] * rate
    refusal = api.call("dns")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "60")
    assert refusal.json == {"status": 429, "message": f"Rate limit exceeded: {rate} requests per minute"}
    assert figures(refusal) == {
        "X-RateLimit-Limit": rate,
        "X-RateLimit-Remaining": 0,
        "X-RateLimit-Reset": START_SECONDS + 60,
        "X-Quota-Day-Limit": day,
        "X-Quota-Day-Remaining": day - rate,
        "X-Quota-Month-Limit": month,
        "X-Quota-Month-Remaining": month - rate,
    }


def test_the_pages_sample_headers_can_be_reproduced(account):
    api = account(plan="pro", now="2026-09-20T07:59:30Z")
    for limit, remaining in {"per_minute": 288, "units_per_day": 24_311, "units_per_month": 498_212}.items():
        api.sandbox.set_usage(limit, remaining=remaining)
    assert list(figures(api.call("dns")).values()) == [300, 287, 1789891200, 25000, 24310, 500000, 498211]


def test_the_minute_rolls_over_at_the_reset(account):
    api = account(now="2030-03-01T09:00:45Z")
    api.repeat(30, "dns")
    assert api.call("dns").headers["Retry-After"] == "15"
    api.clock.advance(14.999)
    assert api.call("dns").headers["Retry-After"] == "1"
    api.clock.advance(0.001)
    assert figures(api.call("dns"))["X-RateLimit-Remaining"] == 29


def test_the_minute_is_per_key_and_units_are_per_account(api):
    assert api.repeat(31, "dns")[-1] == 429
    assert api.call("dns", token=api.sandbox.mint_token(scopes=["domain"])).status_code == 200
    after = figures(api.call("ogImage"))
    assert (after["X-RateLimit-Remaining"], after["X-Quota-Day-Remaining"]) == (29, 500 - 31 - 5)


@pytest.mark.parametrize("operation", CALLS)
def test_each_endpoint_costs_its_units_and_a_cached_answer_costs_the_same(api, operation):
    [cost] = [units for units, operations in UNITS.items() if operation in operations]
    first, second = figures(api.call(operation)), figures(api.call(operation))
    assert (first["X-Quota-Day-Remaining"], first["X-Quota-Month-Remaining"]) == (500 - cost, 10_000 - cost)
    assert second["X-Quota-Day-Remaining"] == 500 - 2 * cost
    assert second["X-RateLimit-Remaining"] == (28 if cost else 30)


@pytest.mark.parametrize(
    ("operation", "fields", "cost"),
    [
        ("unfurl", {"render": 1}, 5),
        ("unfurl", {"render": "true"}, 5),
        ("unfurl", {"render": 0}, 1),
        ("markdown", {"render": 1}, 5),
        ("markdownPost", {"render": 1}, 5),
        ("markdownPost", {"render": 0}, 2),
        ("screenshotUrl", {"format": "pdf"}, 5),
        ("dns", {"render": 1}, 1),
    ],
)
def test_a_browser_costs_five(api, operation, fields, cost):
    api.call(operation, **fields)
    assert api.units_used() == cost


@pytest.mark.parametrize("operation", [name for name, (*_, fields) in CALLS.items() if fields])
def test_a_failure_costs_a_request_but_no_units_even_inside_http_200(api, operation):
    left = figures(api.call(operation, **dict.fromkeys(CALLS[operation][3])))
    assert (left["X-RateLimit-Remaining"], left["X-Quota-Day-Remaining"]) == (29, 500)


def test_a_server_error_costs_no_units(api):
    assert api.call("screenshotUrl", url="gone.invalid").status_code == 502
    assert api.units_used() == 0


def test_a_hundred_cards_spend_frees_day_and_the_month_remembers_them(api):
    for _ in range(4):
        assert api.repeat(25, "ogImage") == [200] * 25
        api.clock.advance(minutes=1)
    assert api.call("dns").json == QUOTA
    for _ in range(19):
        api.clock.advance(days=1)
        assert api.call("dns").status_code == 200
    assert figures(api.call("getMe"))["X-Quota-Month-Remaining"] == 10_000 - 500 - 19


def test_a_cheap_call_passes_where_a_dear_one_is_refused(api):
    api.sandbox.set_usage("units_per_day", remaining=4)
    refusal = api.call("ogImage")
    assert (refusal.json, figures(refusal)["X-Quota-Day-Remaining"]) == (QUOTA, 4)
    assert api.repeat(5, "dns") == [200, 200, 200, 200, 429]


@pytest.mark.parametrize(
    ("spent", "now", "wait"),
    [
        (["units_per_day"], "2030-03-01T09:00:00Z", 15 * 3600),
        (["units_per_day"], "2032-02-28T23:59:00Z", 60),
        (["units_per_day"], "2030-12-31T23:59:59Z", 1),
        (["units_per_month"], "2030-04-30T23:00:00Z", 3600),
        (["units_per_month"], "2030-02-28T23:59:00Z", 60),
        (["units_per_month"], "2032-02-28T23:59:00Z", 86_460),
        (["units_per_month"], "2032-02-29T23:59:00Z", 60),
        (["units_per_month"], "2030-12-31T23:59:58Z", 2),
        (["units_per_day", "units_per_month"], "2030-03-30T00:00:00Z", 2 * 86_400),
    ],
)
def test_a_spent_quota_ends_with_its_utc_day_or_month(account, spent, now, wait):
    api = account(now=now)
    for limit in spent:
        api.sandbox.set_usage(limit, remaining=0)
    refusal = api.call("dns")
    assert (refusal.status_code, refusal.json, refusal.headers["Retry-After"]) == (429, QUOTA, str(wait))
    api.clock.advance(wait - 1)
    assert api.call("encodeQr").json == QUOTA
    api.clock.advance(1)
    assert figures(api.call("dns"))["X-Quota-Day-Remaining"] == 499


def test_a_larger_plan_lifts_a_spent_quota(account):
    api = account(from_="month-spent")
    assert api.call("dns").json == QUOTA
    api.sandbox.set_plan("starter")
    assert figures(api.call("dns"))["X-Quota-Month-Remaining"] == 100_000 - 10_001


def test_soft_overage_replaces_the_quota_429_and_no_other(api):
    api.sandbox.update_account(soft_overage=True)
    api.sandbox.set_usage("units_per_day", remaining=1)
    assert "X-Quota-Exceeded" not in api.call("dns").headers

    over = api.call("ogImage")
    assert (over.status_code, over.headers["X-Quota-Exceeded"]) == (200, "soft")
    assert figures(over)["X-Quota-Day-Remaining"] == 0
    assert api.sandbox.usage("units_per_day")[0]["used"] == 505
    assert api.repeat(30, "dns") == [200] * 29 + [429]


def test_auth_me_gives_the_headers_figures_for_free_even_when_they_are_spent(api):
    key = api.sandbox.tokens["og"]
    api.call("ogImage")
    api.sandbox.set_usage("per_minute", remaining=0, token=key)
    api.sandbox.set_usage("units_per_day", remaining=0)
    api.call("getMe", token=key)
    answer = api.call("getMe", token=key)
    assert list(figures(answer).values()) == [30, 0, START_SECONDS + 60, 500, 0, 10_000, 9_995]
    assert answer.json["data"] == {
        "key": {"product": "og", "state": "active"},
        "plan": {"slug": "free"},
        "rate": {"limit": 30, "remaining": 0, "reset": START_SECONDS + 60},
        "quota": {"day": {"limit": 500, "remaining": 0}, "month": {"limit": 10_000, "remaining": 9_995}},
    }


@pytest.mark.parametrize(
    ("error", "message", "wait"),
    [
        ("rate_limited", "Rate limit exceeded: 30 requests per minute", "1"),
        ("too_many_concurrent", "Too many concurrent requests for this key", "1"),
        ("quota_exceeded", "Quota exceeded for this plan", "3600"),
        ("too_many_failed_lookups", "Too many requests", "60"),
    ],
)
def test_each_429_can_be_injected(api, error, message, wait):
    api.sandbox.inject(error)
    refusal = api.call("dns")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, wait)
    assert refusal.json == {"status": 429, "message": message}
