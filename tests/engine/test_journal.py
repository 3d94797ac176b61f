import json
from base64 import b64encode

import pytest

REAL = "sk_live_51Habcdef"


def test_an_entry_says_which_limit_decided_and_when(limited):
    api = limited("{allow: 1, per: minute, by: scope}")
    api.get("/projects")
    api.clock.advance(15)
    api.get("/projects?limit=5")
    refused = api.sandbox.requests()[1]
    assert (refused["at"], refused["status"], refused["limit"], refused["wait"]) == (
        "2030-03-01T09:00:15Z",
        429,
        "it",
        45,
    )
    assert refused["line"] == "2030-03-01T09:00:15Z GET /projects?limit=5 429 rate_limited by it projects:read wait 45s"


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({}, [1, 2, 3, 4]),
        ({"method": "post"}, [2]),
        ({"path": "/projects*"}, [2, 3]),
        ({"operation": "ping"}, [1, 4]),
        ({"status": 429, "path": "/ping"}, [4]),
        ({"error": "rate_limited"}, [3, 4]),
        ({"limit": "it"}, [3, 4]),
        ({"after": 2}, [3, 4]),
        ({"last": 1, "method": "GET"}, [4]),
    ],
)
def test_the_journal_can_be_filtered(limited, filters, ids):
    api = limited("{allow: 2, per: minute}")
    api.get("/ping"), api.post("/projects", {"name": "a"}), api.get("/projects"), api.get("/ping")
    assert [it["id"] for it in api.sandbox.requests(**filters)] == ids


@pytest.mark.parametrize(
    "call",
    [
        {"path": "/ping", "headers": {"Authorization": f"Bearer {REAL}"}},
        {"path": "/ping", "headers": {"Authorization": REAL}},
        {"path": "/ping", "headers": {"X-Api-Key": REAL}},
        {"path": "/keyed", "headers": {"X-Pass": REAL}},
        {"path": "/keyed", "headers": {"Cookie": f"session={REAL}"}},
        {"path": f"/keyed?pass={REAL}"},
        {"path": f"/ping?n=1&access_token={REAL}"},
        {"path": f"/nowhere/{REAL}", "headers": {"Authorization": f"Bearer {REAL}"}},
        {"path": "/projects", "json": {"name": "a", "client_secret": REAL}},
        {"path": "/projects", "data": {"key": REAL}},
        {"path": "/projects", "data": {"key": REAL}, "content_type": "multipart/form-data"},
    ],
)
@pytest.mark.parametrize("ours_too", [False, True])
def test_a_credential_that_we_did_not_issue_is_masked(limited, call, ours_too):
    api = limited("{allow: 0, per: day, by: token}")
    api.request("POST" if call["path"] == "/projects" else "GET", **call, **({} if ours_too else {"token": None}))
    shown = json.dumps([api.sandbox.call("GET", "/requests/1"), api.sandbox.usage(), api.sandbox.report()])
    assert REAL not in shown
    assert "***" in shown


def test_a_basic_credential_is_masked_and_our_own_token_is_not(mock):
    api = mock().api()
    api.get("/keyed", headers={"Authorization": "Basic " + b64encode(b"me:hunter2").decode()})
    api.get("/ping")
    sent = [api.sandbox.call("GET", f"/requests/{it}")["request"]["headers"]["authorization"] for it in (1, 2)]
    assert sent == ["Basic ***", f"Bearer {api.sandbox.token}"]


def test_control_characters_stay_text_in_a_log_line(mock):
    api = mock().api()
    api.get("/ping", environ_overrides={"QUERY_STRING": "a=\x1b[2J\nforged"})
    assert api.sandbox.requests()[0]["line"].endswith(r"GET /ping?a=\x1b[2J\nforged 200")
