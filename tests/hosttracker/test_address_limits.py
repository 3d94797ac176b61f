"""The per-address limits of the page "Rate limits and quotas"."""

from tests.hosttracker.client import entry, refusal

LISTS = [
    "/monitor/type",
    "/contact/type",
    "/alert/type",
    "/report/type",
    "/check/type",
    "/check/device",
    "/agent",
    "/agent/pool",
]


def rpc(account, method, token=..., address="127.0.0.1", **params):
    return account.post(
        "/mcp", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, token=token, address=address
    )


def test_the_reference_lists_share_120_calls_in_five_minutes(trial):
    assert {status for path in LISTS for status in trial.statuses(15, path, token=None)} == {200}

    trial.clock.advance(100)
    refused = trial.post("/agent/q", {}, token=None)
    assert (refusal(refused), refused.headers["Retry-After"]) == ((429, "rate_limited"), "200")
    assert entry(refused) == {"limit": 120, "window": 300, "retryAfter": 200}

    trial.clock.advance(199)
    assert trial.get("/agent", token=None).status_code == 429
    trial.clock.advance(1)
    assert trial.get("/agent", token=None).status_code == 200


def test_each_address_has_its_own_bucket(trial):
    assert trial.statuses(121, "/agent", token=None, address="192.0.2.1")[-2:] == [200, 429]
    assert trial.get("/agent", token=None, address="192.0.2.2").status_code == 200


def test_agent_ip_has_its_own_bucket_of_60(trial):
    assert trial.statuses(60, "/agent/ip", token=None) == [200] * 60
    assert entry(trial.get("/agent/ip", token=None)) == {"limit": 60, "window": 300, "retryAfter": 300}
    assert trial.get("/agent", token=None).headers["RateLimit-Remaining"] == "119"
    trial.clock.advance(299)
    assert trial.get("/agent/ip", token=None).status_code == 429
    trial.clock.advance(1)
    assert trial.get("/agent/ip", token=None).status_code == 200


def test_a_token_moves_the_caller_to_the_accounts_bucket(trial):
    for path, allowed in (("/agent", 120), ("/agent/ip", 60)):
        assert trial.statuses(allowed + 1, path, token=None)[-1] == 429
        assert trial.statuses(allowed, path) == [200] * allowed
        assert refusal(trial.get(path, address="192.0.2.9")) == (429, "rate_limited")
    assert trial.get("/monitor").status_code == 200


def test_a_bad_token_is_anonymous_there_and_a_good_one_adds_the_plans_floors(trial):
    assert "accountLimits" not in trial.get("/monitor/type", token="wrong").json["data"][0]
    assert trial.rows("/monitor/type")[0]["accountLimits"] == {"minInterval": 300, "available": True}


def test_mcp_allows_an_address_60_requests_a_minute(trial):
    assert {rpc(trial, "ping").status_code for _ in range(60)} == {200}
    trial.clock.advance(59)
    refused = rpc(trial, "ping")
    assert (refused.status_code, refused.data, refused.headers["Retry-After"]) == (429, b"", "1")
    assert rpc(trial, "ping", address="192.0.2.2").status_code == 200
    trial.clock.advance(1)
    assert rpc(trial, "ping").status_code == 200


def test_mcp_tools_spend_the_tokens_quota_as_well(trial):
    answers = [rpc(trial, "tools/call", name="get_account").text for _ in range(11)]
    assert ['"isError":true' in it for it in answers] == [False] * 10 + [True]
    assert "HTTP 429 quota_exceeded" in answers[-1]
    assert "Retry-After: 60" in answers[-1]
    assert trial.get("/account").status_code == 429


def test_mcp_answers_bad_messages_in_json_rpc(trial):
    for data in (b"{", b"[]"):
        response = trial.post("/mcp", data=data, content_type="application/json")
        assert (response.status_code, response.mimetype) == (200, "text/event-stream")
        assert '"code":-32700' in response.text
    assert '"code":-32601' in rpc(trial, "resources/list").text
    assert '"code":-32602' in rpc(trial, "tools/call", name="list_monitors").text
    assert "HTTP 401 invalid_token" in rpc(trial, "tools/call", token=None, name="get_account").text
