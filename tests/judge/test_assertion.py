"""The verdict that `assert_well_behaved()` asks for."""

from urllib.parse import urlencode

import pytest

from mockapi.control.client import ControlError
from tests.support import InProcess, in_process, write

BRIEF = "/api/v1/brief"


@pytest.fixture
def news():
    return in_process("newsfeed").api()


def verdict(api, **query):
    return api.sandbox.call("GET", f"/verdict?{urlencode(query, doseq=True)}")


def failures(api, **query):
    return [it["rule"] for it in verdict(api, **query)["findings"] if it["severity"] == "fail"]


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        ({"Authorization": "Bearer from-production"}, "1 call went to the sandbox default, with an unknown token"),
        ({}, "1 call went to the sandbox default, with no token"),
        (None, "No call went to the default sandbox either. Give the client the base URL http://localhost"),
    ],
)
def test_an_empty_journal_fails_and_says_where_the_calls_went(headers, words):
    server = InProcess("newsfeed")
    server.http.get("/an/earlier/test")
    api = server.api()
    if headers is not None:
        server.http.get(BRIEF, headers=headers)
    answer = verdict(api)
    assert (answer["passed"], failures(api), api.sandbox.report()) == (False, ["no-calls"], [])
    assert words in answer["message"]
    assert "from-production" not in answer["message"]


def test_a_fault_that_never_struck_fails_even_once_it_is_cleared(news):
    news.sandbox.inject("unavailable", times=5)
    news.sandbox.inject("rate_limited", match={"operation": "listStories"})
    news.get(BRIEF)
    assert failures(news) == ["unused-fault"]
    assert '"operation":"listStories"' in verdict(news)["message"]
    news.sandbox.clear_faults()
    assert "1 of 2 faults were cleared before they struck" in verdict(news)["message"]


@pytest.mark.parametrize(
    ("method", "path", "rule"),
    [
        ("GET", "/api/v2/brief", "unknown-operation"),
        ("DELETE", BRIEF, "unknown-operation"),
        ("GET", "/api/v1/stories?limit=-1", "invalid-request"),
    ],
)
def test_a_call_outside_the_document_fails_unless_it_is_expected(news, method, path, rule):
    news.request(method, path)
    assert (verdict(news)["passed"], failures(news)) == (False, [rule])
    assert f"{method} {path}" in verdict(news)["message"]
    assert verdict(news, expect=rule)["passed"]


def test_a_missing_record_and_an_injected_400_are_not_the_clients_mistakes(news):
    assert news.get("/api/v1/stories/99999999").status_code == 404
    news.sandbox.inject("invalid_request")
    assert news.get(BRIEF).status_code == 400
    assert verdict(news) == {"passed": True, "message": "The client behaved well.", "findings": []}


def test_what_is_expected_must_happen_and_must_be_a_rule(news):
    news.get(BRIEF)
    assert verdict(news, expect="early-retry")["message"] == "The test expected early-retry, which was not found."
    with pytest.raises(ControlError, match='Did you mean "early-retry"'):
        verdict(news, expect="early_retry")


@pytest.mark.parametrize(
    ("calls", "max_workers", "passed"), [(2, 1, False), (10, 1, False), (4, 4, True), (5, 4, False), (10, 10, True)]
)
def test_more_calls_into_a_wait_than_there_are_workers_is_a_hot_loop(news, calls, max_workers, passed):
    news.sandbox.inject("rate_limited", retry_after=30)
    news.statuses(calls, BRIEF)
    assert verdict(news, max_workers=max_workers)["passed"] is passed
    assert (verdict(news)["passed"], verdict(news, strict="true")["passed"]) == (True, False)


def test_one_threads_next_write_after_a_refused_one_is_no_retry():
    api = in_process("hosttracker").api()
    api.sandbox.inject("internal_error")
    assert [api.post("/monitor", {"type": "http", "url": f"https://{it}.example.org"}).status_code for it in "ab"] == [
        500,
        201,
    ]
    assert verdict(api, max_workers=1)["findings"] == []


def test_a_long_journal_is_judged_whole(news):
    news.sandbox.inject("rate_limited", retry_after=30)
    news.statuses(250, BRIEF)
    assert failures(news, max_workers=1) == ["early-retry", "unbounded-retries"]


def test_a_hot_loop_is_no_less_one_for_its_cache_buster(news):
    news.sandbox.inject("rate_limited", retry_after=30)
    for attempt in range(5):
        news.get(f"{BRIEF}?_={attempt}&timestamp={attempt}")
    assert failures(news, max_workers=1) == ["early-retry"]


def test_a_client_that_gets_a_token_and_calls_with_another_fails(tmp_path):
    scheme = {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token", "scopes": {}}}}
    paths = {"/it": {"get": {"security": [{"oauth": []}], "responses": {"204": {"description": ""}}}}}
    server = InProcess(
        write(
            tmp_path,
            "api.json",
            {"openapi": "3.1.0", "paths": paths, "components": {"securitySchemes": {"oauth": scheme}}},
        )
    )
    api = server.api()
    server.http.post("/token", data={"grant_type": "client_credentials"}, auth=("me", api.sandbox.token))
    assert failures(api) == []
    server.http.get("/it", headers={"Authorization": "Bearer None"})
    assert failures(api) == ["no-calls"]


def test_walks_that_each_open_with_a_blank_cursor_do_not_go_past_the_last_page():
    api = in_process("hosttracker").api()
    api.get("/monitor?limit=1")
    for _ in range(2):
        cursor = ""
        while cursor is not None:
            cursor = api.get(f"/monitor?limit=2&cursor={cursor}").json["nextCursor"]
    assert failures(api) == []
