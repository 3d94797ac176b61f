"""Faults that change the answer. Those that need a socket are in test_delivery.py."""

import pytest

from mockapi.control.client import ControlError
from tests.support import START_SECONDS


@pytest.fixture
def real(monkeypatch):
    """Real time, in microseconds, which stands still unless a test moves it."""
    now = [0]
    monkeypatch.setattr("mockapi.sandbox.faults.real_time", lambda: now[0])
    return now


@pytest.fixture
def api(limited, real):
    return limited("{allow: 1000, per: minute}")


def test_an_error_strikes_the_next_calls_and_spends_nothing(api):
    api.sandbox.inject("unavailable", times=2)
    assert api.statuses(3, "/ping") == [503, 503, 200]
    assert api.sandbox.usage("it")[0]["used"] == 1


def test_an_injected_refusal_has_the_headers_of_a_real_one(api):
    api.sandbox.inject("rate_limited", retry_after=7)
    headers = api.get("/ping").headers
    assert (headers["Retry-After"], headers["X-RateLimit-Remaining"]) == ("7", "0")
    assert headers["X-RateLimit-Reset"] == str(START_SECONDS + 7)


def test_a_client_that_comes_back_early_is_refused_again(api):
    api.sandbox.inject("unavailable", retry_after=30)
    api.get("/ping")
    api.clock.advance(29)
    assert api.get("/ping").headers["Retry-After"] == "1"
    api.clock.advance(1)
    assert api.get("/ping").status_code == 200


def test_a_client_that_really_sleeps_gets_through_on_a_frozen_clock(api, real):
    api.sandbox.inject("unavailable", retry_after=1)
    assert api.statuses(2, "/ping") == [503, 503]
    real[0] += 1_000_000
    assert api.get("/ping").status_code == 200


@pytest.mark.parametrize(
    ("options", "header", "next_status"),
    [
        ({"retry_after": 5, "retry_after_date": True}, "Fri, 01 Mar 2030 09:00:05 GMT", 429),
        ({"retry_after": 0.2, "retry_after_date": True}, "Fri, 01 Mar 2030 09:00:01 GMT", 429),
        ({"retry_after": -60, "retry_after_date": True}, "Fri, 01 Mar 2030 08:59:00 GMT", 200),
        ({"retry_after": 0.503}, "0.503", 429),
        ({"retry_after": 0}, "0", 200),
        ({"retry_after": 9_999_999_999}, "9999999999", 429),
        ({"retry_after": "1m0s"}, "1m0s", 200),
        ({"retry_after": None}, None, 200),
    ],
)
def test_each_spelling_of_retry_after(api, options, header, next_status):
    api.sandbox.inject("rate_limited", **options)
    assert api.get("/ping").headers.get("Retry-After") == header
    assert api.get("/ping").status_code == next_status


def test_a_raw_answer_has_none_of_the_apis_headers(api):
    api.sandbox.inject(status=502, body="<h1>Bad Gateway</h1>", headers={"Server": "proxy"})
    answer = api.get("/ping")
    assert (answer.status_code, answer.text, answer.mimetype) == (502, "<h1>Bad Gateway</h1>", "text/html")
    assert answer.headers["Server"] == "proxy"
    assert "X-RateLimit-Limit" not in answer.headers


def test_a_header_value_cannot_start_another_header(api):
    api.sandbox.inject(status=500, headers={"X-Note": "é\r\nSet-Cookie: a=b"})
    assert api.get("/ping").headers["X-Note"] == "%C3%A9%0D%0ASet-Cookie: a=b"


@pytest.mark.parametrize(
    ("match", "struck"),
    [
        ({"method": "delete"}, ["DELETE /projects/1"]),
        ({"path": "/projects/2"}, ["GET /projects/2"]),
        ({"path": "/projects/{id}", "method": "GET"}, ["GET /projects/2"]),
        ({"path": "/projects/*"}, ["DELETE /projects/1", "GET /projects/2"]),
        ({"operation": "ping"}, ["GET /ping"]),
    ],
)
def test_a_fault_strikes_only_the_calls_that_it_matches(api, match, struck):
    api.sandbox.inject("unavailable", match=match, times=None)
    calls = ["GET /ping", "DELETE /projects/1", "GET /projects/2"]
    assert [it for it in calls if api.request(*it.split()).status_code == 503] == struck


def test_a_fault_can_wait_for_the_nth_call(api):
    api.sandbox.inject("unavailable", nth=3)
    assert api.statuses(4, "/ping") == [200, 200, 503, 200]


def test_a_share_is_seeded(api):
    def run():
        api.sandbox.reset()
        api.sandbox.inject("unavailable", share=0.25)
        return api.statuses(200, "/ping")

    first = run()
    assert first == run()
    assert 30 <= first.count(503) <= 70


def test_a_committed_write_stays_although_its_answer_is_an_error(api):
    api.sandbox.inject("internal_error", commit=True)
    assert api.post("/projects", {"name": "kept"}).status_code == 500
    assert [it["name"] for it in api.get("/projects").json] == ["kept"]
    assert api.sandbox.requests()[0]["succeeded"]


def test_clearing_faults_also_ends_their_waits(api):
    api.sandbox.inject("rate_limited", retry_after=3600)
    api.get("/ping")
    api.sandbox.clear_faults()
    assert api.get("/ping").status_code == 200


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"error": "rate_limitd"}, 'Did you mean "rate_limited"'),
        ({}, "needs one of error, status, delay, hold and drop"),
        ({"error": "unavailable", "status": 500}, "one of error and status"),
        ({"delay": 1, "retry_after": 1}, "retry_after"),
        ({"status": 500, "headers": {"Content-Length": "1"}}, "drop: truncate"),
        ({"error": "unavailable", "tiems": 2}, 'Did you mean "times"'),
    ],
)
def test_a_bad_fault_is_refused_and_changes_nothing(api, fault, words):
    with pytest.raises(ControlError, match=words):
        api.sandbox.inject(**fault)
    assert api.get("/ping").status_code == 200
