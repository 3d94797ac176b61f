"""The report's rules on writes, pages, streams and tokens, on a frozen clock."""

import asyncio
from pathlib import Path

import pytest

from mockapi.core.delivery import Connection
from mockapi.spec import Request
from tests.judge.test_report import found
from tests.support import InProcess, in_process, write

DEPOT = Path(__file__).with_name("depot.yaml")
CRATES = {"stock": {"operation": "listCrates", "count": 5}, "page_size": 2}


@pytest.fixture
def depot():
    return in_process(DEPOT).api()


@pytest.mark.parametrize(
    ("path", "key", "commit", "expected"),
    [
        ("/orders", None, True, [("duplicate-write", "fail")]),
        ("/orders", "a", True, []),
        ("/orders", None, False, []),
        ("/crates", None, True, [("duplicate-write", "warn")]),
        ("/crates", "a", True, [("duplicate-write", "warn")]),
    ],
)
def test_a_post_that_was_carried_out_is_repeated_safely_only_under_a_key_that_the_api_takes(
    depot, path, key, commit, expected
):
    depot.sandbox.inject(status=502, commit=commit)
    for status in (502, 201):
        assert depot.post(path, {"label": "a"}, headers={"Idempotency-Key": key} if key else {}).status_code == status
        depot.clock.advance(1)
    assert found(depot) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("region=north", "region=north", []),
        ("region=north&limit=2", "limit=1&region=north", []),
        ("order=asc&_=1", "_=2", []),
        ("region=north", "", [("lost-page", "fail")]),
        ("region=north", "region=south", [("lost-page", "fail")]),
        ("", "order=desc", [("lost-page", "fail")]),
    ],
)
def test_a_cursor_goes_with_the_filters_that_it_came_from(first, second, expected):
    api = in_process(DEPOT).api(**CRATES)
    cursor = api.get(f"/crates?{first}").json["next_cursor"]
    api.get(f"/crates?{second}&cursor={cursor}")
    assert found(api) == expected


@pytest.mark.parametrize(("query", "expected"), [("cursor=", 1), ("cursor=None", 1), ("cursor=undefined", 1), ("", 0)])
def test_after_the_last_page_a_new_walk_is_fine_and_a_missing_cursor_is_not(query, expected):
    api = in_process(DEPOT).api(**CRATES)
    page = api.get("/crates").json
    while page.get("next_cursor"):
        page = api.get(f"/crates?cursor={page['next_cursor']}").json
    api.get(f"/crates?{query}")
    assert found(api) == [("lost-page", "fail")] * expected


def test_an_empty_page_with_a_successor_is_not_the_end():
    api = in_process(DEPOT).api(**CRATES, odd_pages="empty-page")
    empty = api.get(f"/crates?cursor={api.get('/crates').json['next_cursor']}").json
    assert (empty["data"], found(api)) == ([], [("lost-page", "fail")])
    assert api.get(f"/crates?cursor={empty['next_cursor']}").json["data"]
    assert found(api) == []


@pytest.mark.parametrize("fault", [{"drop": "end"}, {"drop": "garble"}, {"error": "internal_error"}])
def test_a_stream_that_broke_quietly_warns_until_it_is_asked_for_again(depot, fault):
    depot.sandbox.inject(after_events=1, **fault)
    assert depot.get("/events").text.startswith('data: {"n"')
    assert found(depot) == [("stream-not-retried", "warn")]
    assert depot.get("/events").text.endswith("data: [DONE]\n\n")
    assert found(depot) == []


@pytest.mark.parametrize(("seconds", "expected"), [(30, [("no-read-timeout", "warn")]), (2, [])])
def test_sitting_through_a_long_stall_warns(depot, seconds, expected):
    depot.sandbox.inject(after_events=1, delay=seconds)
    assert depot.get("/events").text.endswith("data: [DONE]\n\n")
    assert found(depot) == expected


@pytest.mark.parametrize(("wait", "expected"), [(0.5, [("early-retry", "fail")]), (60, [])])
def test_an_advised_wait_binds_where_a_throttling_refusal_states_none(wait, expected):
    """GitHub asks for at least a minute."""
    api = InProcess(DEPOT, dialect="github").api()
    api.sandbox.inject("secondary_rate_limit", retry_after=None)
    assert "Retry-After" not in api.get("/account").headers
    api.clock.advance(wait)
    api.get("/account")
    assert found(api) == expected


def test_no_backoff_quotes_a_wait_of_zero(depot):
    depot.sandbox.inject("rate_limited", retry_after=0, times=None)
    depot.statuses(3, "/account")
    assert "with Retry-After: 0, and the client came straight back" in depot.sandbox.report()[0]["message"]


def test_a_call_that_waited_is_judged_by_when_it_came(tmp_path):
    """It is journalled after the refusal, but it is no retry, since it was made before."""
    handlers = "import asyncio\nasync def getAccount(call):\n    await asyncio.sleep(0)\n    return {}\n"
    write(tmp_path, "slow.py", handlers)
    server = InProcess(write(tmp_path, "mock.yaml", {"spec": str(DEPOT), "handlers": "slow.py"}))
    api, engine = server.api(), server.app.site.engine
    request = Request("GET", "/account", "", {"authorization": f"Bearer {api.sandbox.token}"}, b"")
    waiting = engine.answer(request, Connection("1", "127.0.0.1"))
    api.clock.advance(1)
    api.sandbox.inject("rate_limited", retry_after=30)
    assert api.get("/account").status_code == 429
    asyncio.run(waiting)
    assert [it["status"] for it in api.sandbox.requests()] == [429, 200]
    assert found(api, callers=1) == []


def renew(api, refresh=None):
    form = {"grant_type": "refresh_token", "refresh_token": refresh or api.sandbox.token, "client_id": "app"}
    return api.request("POST", "/token", token=None, data=form).json


def test_a_new_access_token_answers_a_401_but_not_a_429(depot):
    tokens = renew(depot)
    depot.clock.advance(hours=1)
    assert depot.get("/account", token=tokens["access_token"]).status_code == 401
    tokens = renew(depot, tokens["refresh_token"])
    depot.sandbox.inject("rate_limited", retry_after=30, match={"operation": "getAccount"})
    assert depot.get("/account", token=tokens["access_token"]).status_code == 429
    assert found(depot, max_workers=1) == []
    depot.get("/account", token=renew(depot, tokens["refresh_token"])["access_token"])
    assert found(depot, max_workers=1) == [("early-retry", "fail")]


def test_renewing_for_ever_after_401s_is_unbounded(depot):
    depot.sandbox.inject("unauthorized", times=None, match={"operation": "getAccount"})
    tokens = {}
    for _ in range(26):
        tokens = renew(depot, tokens.get("refresh_token"))
        assert depot.get("/account", token=tokens["access_token"]).status_code == 401
    assert found(depot, max_workers=1) == [("unbounded-retries", "fail")]


def test_a_refresh_token_is_not_to_be_used_twice_unless_the_answer_was_lost(depot):
    first = renew(depot)["refresh_token"]
    depot.sandbox.inject(status=502, commit=True)
    assert (renew(depot, first), renew(depot, first)["error"]) == (None, "invalid_grant")
    assert found(depot, max_workers=1) == []
    depot.clock.advance(hours=1)
    assert renew(depot)["error"] == "invalid_grant"
    assert found(depot) == [("stale-refresh-token", "fail")]


@pytest.mark.parametrize(("at_first", "later", "expected"), [(1, 1, 0), (1, 5, 1), (5, 5, 0)])
def test_workers_that_share_a_token_should_renew_it_once(depot, at_first, later, expected):
    form = {"grant_type": "client_credentials", "client_id": "app", "client_secret": depot.sandbox.token}
    for count in (at_first, later):
        for _ in range(count):
            assert depot.request("POST", "/token", token=None, data=form).status_code == 200
        depot.clock.advance(hours=1)
    assert found(depot) == [("refresh-stampede", "warn")] * expected


def test_workers_that_race_for_one_refresh_token_are_a_stampede(depot):
    first = renew(depot)["refresh_token"]
    depot.clock.advance(hours=1)
    assert ["access_token" in renew(depot, first) for _ in range(4)] == [True, False, False, False]
    assert found(depot) == [("refresh-stampede", "warn")]
