import json
from base64 import b64encode

import pytest

from tests.support import InProcess, write

REAL, NUMBER = "sk_live_51Habcdef", 90817263
NAMES = (
    "password_confirmation",
    "secret_key",
    "private_key",
    "newPassword",
    "session-token",
    "passWord",
    "passcode",
    "preview_token",
    "access_tokens",
    "token_value",
    "JSESSIONID",
    "PHPSESSID",
)
PART = f"--b\r\nContent-Disposition: form-data; name=password\r\nContent-Type: text/plain\r\n\r\n{REAL}\r\n--b--\r\n"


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
        *({"path": f"/ping?{it}={REAL}"} for it in ("id_token", "access_key", "pass%77ord", "user[password]")),
        *({"path": "/projects", "json": {"name": "a", it: REAL}} for it in NAMES),
        {"path": "/projects", "json": {"name": "a", "password": NUMBER}},
        {"path": "/projects", "json": {"name": "a", "credentials": {"any": [REAL]}, "notes": "x" * 20_000}},
        {"path": "/projects", "json": {"name": f"https://example.com/?api_key={REAL}"}},
        {"path": "/projects", "data": '{"pass\\u0077ord": "' + REAL, "content_type": "application/json"},
        {"path": "/projects", "data": {"user[password]": REAL}},
        {"path": "/projects", "data": {"user[pass]": REAL}},
        {"path": "/projects", "data": f"A preamble.\r\n{PART}", "content_type": "multipart/form-data; boundary=b"},
        *({"path": "/ping", "headers": {it: REAL}} for it in ("X-Jwt", "X-OTP", "X-Passphrase", "X-Api-Token-V2")),
        {"path": "/projects", "data": {"user": json.dumps({"password": REAL})}},
        {
            "path": "/projects",
            "data": f"<u><a:Password><![CDATA[{REAL}]]></a:Password></u>",
            "content_type": "text/xml",
        },
        {"path": "/projects", "data": f"<?xml version='1.0'?><user apiKey='{REAL}'/>", "content_type": "text/xml"},
        {"path": "/projects", "data": PART, "content_type": "multipart/form-data; boundary=b"},
        {"path": "/projects", "data": {"key": REAL}, "content_type": "multipart/form-data"},
    ],
)
@pytest.mark.parametrize("ours_too", [False, True])
def test_a_credential_that_we_did_not_issue_is_masked(limited, call, ours_too):
    api = limited("{allow: 0, per: day, by: token}")
    api.request("POST" if call["path"] == "/projects" else "GET", **call, **({} if ours_too else {"token": None}))
    shown = json.dumps([api.sandbox.call("GET", "/requests/1"), api.sandbox.usage(), api.sandbox.report()])
    assert REAL not in shown
    assert str(NUMBER) not in shown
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


def test_an_entry_has_the_typed_parameters_and_the_json_of_its_request(mock):
    api, sent = mock().api(), {"name": "a", "notes": "x" * 20_000, "page_token": "p", "max_tokens": 5, "sort_key": "k"}
    api.get("/ping?n=7"), api.post("/projects", sent)
    assert api.sandbox.request(1)["request"]["params"] == {"n": 7}
    assert api.sandbox.request(2)["request"]["json"] == sent


def test_no_number_of_successes_drives_a_failure_out(mock, monkeypatch):
    monkeypatch.setattr("mockapi.sandbox.journal.MAX_ENTRIES", 20)
    monkeypatch.setattr("mockapi.sandbox.journal.MAX_DETAILED", 5)
    api = mock().api()
    api.get("/ping?n=many"), api.statuses(30, "/ping")
    assert [it["id"] for it in api.sandbox.requests(failed="true")] == [1]
    assert [it["id"] for it in api.sandbox.requests(search="MANY 400")] == [1]
    assert "invalid_request" in api.sandbox.request(1)["response"]["body"]


def test_a_credential_in_a_path_is_masked(tmp_path):
    paths = {"/reset/{token}/{step}": {"get": {"responses": {"204": {"description": ""}}}}}
    api = InProcess(write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": paths})).api()
    api.get(f"/reset/{REAL}/1")
    entry = api.sandbox.request(1)
    assert (entry["path"], REAL in json.dumps(entry)) == ("/reset/***/1", False)
