"""The vendor's page "Rate limits and quotas": plans, windows, headroom, headers and the two kinds of 429."""

import pytest

from mockapi.control.client import ControlError
from tests.hosttracker.client import MONTH, NOBODY, Account, email, entry, extended, refusal, site
from tests.support import START_SECONDS, in_process

TIERS = {
    "trial": (10, 10_000, 5, 500),
    "business": (60, 100_000, 30, 20_000),
    "enterprise": (120, 1_000_000, 60, 100_000),
}
CHECK = {"url": "https://example.com"}


def limit_headers(response):
    return [response.headers.get(f"RateLimit-{name}") for name in ("Limit", "Remaining", "Reset", "Policy")]


def windows(account, pool, scope, **options):
    rows = account.get("/account/quota", **options).json["pools"][pool]["quotas"]
    return {row["quota"]: row for row in rows if row["scope"] == scope}


@pytest.mark.parametrize("plan", TIERS)
def test_the_three_tiers_include_the_api(plan):
    account = Account(plan=plan)
    token = account.sandbox.mint_token()
    assert account.get("/account", token=token).json["flags"]["apiEnabled"] is True
    assert account.get("/account/quota", token=token).json["apiEnabled"] is True


def test_a_plan_without_the_api_mints_no_token_and_never_blocks_a_read():
    account = Account(plan="no-api")
    with pytest.raises(ControlError) as refused:
        account.sandbox.mint_token()
    assert refused.value.status == 403
    flags = account.get("/account").json["flags"]
    assert (flags["apiEnabled"], flags["active"]) == (False, True)
    assert account.get("/account/quota").json["apiEnabled"] is False
    assert account.get("/monitor").status_code == 200


def test_a_pool_without_windows_is_not_metered():
    account = Account(plan="no-api")
    nothing = {"limit": None, "used": None, "remaining": None, "resetAt": None, "quotas": []}
    assert account.get("/account/quota").json["pools"] == {"account": nothing, "ic": nothing}
    assert set(account.statuses(130, "/monitor")) == {200}
    assert limit_headers(account.get("/monitor")) == [None, None, None, "none"]


@pytest.mark.parametrize("plan", TIERS)
def test_a_minute_allows_the_tiers_reads_and_writes_and_ends_to_the_second(plan):
    account, (reads, _, writes, _) = Account(plan=plan), TIERS[plan]
    path = f"/monitor/{account.rows('/monitor', 'id')[0]}"
    assert account.statuses(reads, "/monitor") == [200] * (reads - 1) + [429]
    assert [account.patch(path, {}).status_code for _ in range(writes + 1)] == [200] * writes + [429]

    account.clock.advance(59)
    assert account.get("/monitor").headers["Retry-After"] == "1"
    assert refusal(account.patch(path, {})) == (429, "quota_exceeded")

    account.clock.advance(1)
    assert (account.get("/monitor").status_code, account.patch(path, {}).status_code) == (200, 200)


@pytest.mark.parametrize("plan", TIERS)
@pytest.mark.parametrize("kind", ["read", "write"])
def test_a_month_allows_the_tiers_calls_and_ends_after_thirty_days(plan, kind):
    account, allowed = Account(plan=plan), TIERS[plan][1 if kind == "read" else 3]

    def call():
        return account.get("/monitor") if kind == "read" else account.post("/monitor", site())

    account.sandbox.set_usage(f"{kind}_per_month", scope=f"monitor:{kind}", remaining=1)
    assert limit_headers(call()) == [str(allowed), "0", str(MONTH), f"{kind}_per_month;q={allowed};w={MONTH}"]
    assert entry(call()) == {"limit": allowed, "remaining": 0, "resetAt": START_SECONDS + MONTH}

    account.clock.advance(MONTH - 1)
    assert call().headers["Retry-After"] == "1"
    account.clock.advance(1)
    assert call().status_code < 300


def test_a_call_counts_against_its_family_and_its_leaf(trial):
    trial.statuses(2, "/monitor")
    trial.post("/monitor", site())
    for period in ("minute", "month"):
        assert trial.used(f"read_per_{period}", "monitor:read") == 2
        assert trial.used(f"write_per_{period}", "monitor:write") == 1
        assert trial.used(f"family_per_{period}", "monitor") == 3
        assert trial.used(f"family_per_{period}", "contact") == 0


def test_a_family_that_is_given_a_figure_bounds_its_leaves_together(tmp_path):
    account = Account(extended(tmp_path, plans={"business": {"limits": {"family_per_minute": 2}}}))
    assert [account.get("/monitor").status_code, account.post("/monitor", site()).status_code] == [200, 201]
    assert refusal(account.get("/monitor")) == (429, "quota_exceeded")
    assert windows(account, "account", "monitor")["family_per_minute"]["remaining"] == 0


def test_a_monitor_poller_and_a_contact_sync_have_an_allowance_each(trial):
    assert trial.statuses(11, "/monitor")[-1] == 429
    assert trial.statuses(10, "/contact") == [200] * 10


def test_tokens_of_one_account_share_its_counters(trial):
    trial.statuses(10, "/monitor")
    assert trial.get("/monitor", token=trial.sandbox.mint_token()).status_code == 429


def test_the_minute_counts_refusals_and_the_month_does_not(trial):
    assert trial.get("/monitor").status_code == 200
    assert trial.get("/monitor?limit=0").status_code == 422
    assert trial.get("/monitor", token=trial.sandbox.mint_token(scopes=["contact"])).status_code == 403
    assert trial.statuses(8, f"/monitor/{NOBODY}") == [404] * 7 + [429]

    rows = windows(trial, "account", "monitor:read")
    assert (rows["read_per_minute"]["used"], rows["read_per_minute"]["remaining"]) == (11, 0)
    assert (rows["read_per_month"]["used"], rows["read_per_month"]["successOnly"]) == (1, True)


def test_the_scope_decides_what_is_a_read_and_a_call_with_two_scopes_charges_both(trial):
    trial.post("/monitor/q", {})
    trial.post("/report/bulk", {})
    assert trial.used("read_per_minute", "monitor:read") == 1
    assert [trial.used("write_per_minute", f"{it}:write") for it in ("monitor", "contact")] == [1, 1]


def test_instant_checks_have_a_pool_of_their_own(trial):
    trial.sandbox.set_usage("write_per_month", remaining=0)
    trial.sandbox.set_usage("checks_per_month", remaining=1)
    assert trial.post("/check", CHECK).status_code == 202
    assert entry(trial.post("/check", CHECK))["limit"] == 100
    assert windows(trial, "ic", "check:write")["checks_per_month"]["remaining"] == 0
    assert windows(trial, "account", "check:write") == {}


def test_the_quota_document_has_the_tightest_window_on_top_and_in_each_pool(business):
    business.statuses(42, "/monitor")
    business.clock.advance(10)
    quota = business.get("/account/quota").json
    figures = {"limit": 60, "used": 42, "remaining": 18, "resetAt": START_SECONDS + 60}
    assert figures.items() <= quota.items()
    assert figures.items() <= quota["pools"]["account"].items()
    row = {"scope": "monitor:read", "quota": "read_per_minute", **figures, "windowSec": 60, "successOnly": False}
    assert row in quota["pools"]["account"]["quotas"]
    assert quota["pools"]["ic"]["used"] == 0
    assert "monitor:read" in [it["scope"] for it in quota["scopes"] if it["description"]]
    assert "tokenCap" not in quota
    assert business.get("/account?expand=quota").json["quota"]["remaining"] == 18


def test_reading_the_quota_spends_nothing_and_works_when_all_is_spent(trial):
    assert set(trial.statuses(20, "/account/quota")) == {200}
    assert [it["used"] for it in trial.sandbox.usage() if it["used"]] == []
    assert trial.statuses(11, "/account")[-1] == 429
    assert trial.get("/account/quota").json["remaining"] == 0


def test_reading_the_quota_needs_account_read(trial):
    response = trial.get("/account/quota", token=trial.sandbox.mint_token(scopes=["monitor", "account:write"]))
    assert refusal(response) == (403, "missing_scope")
    assert entry(response) == {"required": "account:read", "granted": ["monitor", "account:write"]}


def test_a_tokens_own_cap_binds_that_token_and_is_echoed(business):
    capped = business.sandbox.mint_token(cap=3)
    assert business.statuses(4, "/monitor", token=capped) == [200, 200, 200, 429]
    assert business.get("/account/quota", token=capped).json["tokenCap"] == 3
    assert windows(business, "account", "monitor:read", token=capped)["read_per_minute"]["limit"] == 3
    assert business.get("/monitor").status_code == 200


def test_a_metered_call_has_the_four_headers_and_a_429_adds_retry_after(business):
    first = business.get("/monitor")
    assert limit_headers(first) == ["60", "59", "60", "read_per_minute;q=60;w=60"]
    assert "Retry-After" not in first.headers

    business.clock.advance(45)
    business.statuses(59, "/monitor")
    refused = business.get("/monitor")
    assert limit_headers(refused) == ["60", "0", "15", "read_per_minute;q=60;w=60"]
    assert (refusal(refused), refused.headers["Retry-After"]) == ((429, "quota_exceeded"), "15")
    assert entry(refused) == {"limit": 60, "remaining": 0, "resetAt": START_SECONDS + 60}
    assert refused.json["type"] == "https://api2.host-tracker.com/problems/quota-exceeded"


def test_when_both_windows_are_spent_the_month_answers(trial):
    trial.statuses(10, "/monitor")
    trial.sandbox.set_usage("read_per_month", scope="monitor:read", remaining=0)
    assert trial.get("/monitor").headers["Retry-After"] == str(MONTH)


def test_an_upgrade_lifts_a_spent_window_and_keeps_its_usage(trial):
    assert trial.statuses(11, "/monitor")[-1] == 429
    trial.sandbox.set_plan("business")
    assert limit_headers(trial.get("/monitor"))[:2] == ["60", "48"]


def test_a_bad_token_is_told_why(trial):
    expiring = trial.sandbox.mint_token(expires_at="2030-03-01T09:00:10Z")
    assert entry(trial.get("/monitor", token=None)) == {"reason": "missing"}
    trial.clock.advance(9)
    assert trial.get("/monitor", token=expiring).status_code == 200
    trial.clock.advance(1)
    refused = trial.get("/monitor", token=expiring)
    assert refusal(refused) == (401, "invalid_token")
    assert entry(refused) == {"reason": "expired", "expiredAt": START_SECONDS + 10}


def test_a_family_grants_its_leaves_and_writing_does_not_grant_reading(api):
    writer, family = (api.sandbox.mint_token(scopes=[it]) for it in ("monitor:write", "monitor"))
    assert [api.get("/monitor", token=it).status_code for it in (writer, family)] == [403, 200]
    assert entry(api.post("/report/bulk", {}, token=family))["required"] == "contact:write"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("rate_limited", 429),
        ("quota_exceeded", 429),
        ("internal_error", 500),
        ("upstream_error", 502),
        ("service_unavailable", 503),
    ],
)
def test_each_wait_and_retry_error_can_be_injected_and_the_retry_runs_once(trial, code, status):
    trial.sandbox.inject(code)
    body = email()
    assert refusal(trial.keyed("/contact", body, "same")) == (status, code)
    trial.clock.advance(1)
    assert trial.keyed("/contact", body, "same").status_code == 201


def test_the_ready_made_sandboxes_are_where_they_say():
    def call(token, method="GET", **options):
        return in_process("hosttracker").http.open(
            "/monitor", method=method, headers={"Authorization": f"Bearer {token}"}, **options
        )

    assert {plan: call(f"ht_{plan}").headers["RateLimit-Limit"] for plan in TIERS} == {
        "trial": "10",
        "business": "60",
        "enterprise": "120",
    }
    assert call("ht_no_api").headers["RateLimit-Policy"] == "none"
    assert entry(call("ht_at_cap", "POST", json=site())) == {"feature": "monitors", "used": 25, "allowed": 25}
    assert entry(call("ht_spent"))["limit"] == 100_000
    assert entry(call("ht_spent", "POST", json=site()))["limit"] == 20_000
