"""Each kind of window as a timeline. The clock starts at 09:00:00 on 1 March 2030."""

import pytest

from tests.support import START_SECONDS


def test_an_aligned_window_ends_with_the_clock_minute(limited):
    api = limited("{allow: 2, per: minute}", now="2030-03-01T09:00:45Z")
    assert api.statuses(2, "/ping") == [200, 200]
    refusal = api.get("/ping")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "15")
    assert refusal.headers["X-RateLimit-Reset"] == str(START_SECONDS + 60)
    assert refusal.headers["Date"] == "Fri, 01 Mar 2030 09:00:45 GMT"

    api.clock.advance(14.999)
    assert api.get("/ping").headers["Retry-After"] == "1"
    api.clock.advance(0.001)
    assert api.get("/ping").headers["X-RateLimit-Remaining"] == "1"


@pytest.mark.parametrize(
    ("now", "seconds"),
    [
        ("2031-02-28T00:00:00Z", 86_400),
        ("2032-02-28T00:00:00Z", 2 * 86_400),
        ("2030-12-31T23:59:59Z", 1),
        ("2030-01-01T00:00:00Z", 31 * 86_400),
        ("2030-04-30T23:00:00-02:00", 31 * 86_400 - 3600),
    ],
)
def test_a_calendar_month_ends_at_midnight_utc_on_the_first(limited, now, seconds):
    api = limited("{allow: 1, per: calendar-month}", now=now)
    api.get("/ping")
    assert api.get("/ping").headers["Retry-After"] == str(seconds)
    api.clock.advance(seconds - 1)
    assert api.get("/ping").status_code == 429
    api.clock.advance(1)
    assert api.get("/ping").status_code == 200


def test_the_last_month_of_time_still_has_an_end(limited):
    api = limited("{allow: 1, per: month}", now="9999-12-31T23:59:50Z")
    api.get("/ping")
    assert api.get("/ping").headers["Retry-After"] == "10"
    assert api.sandbox.usage("it")[0]["resets_in"] == 10


def test_a_first_call_window_opens_when_it_is_first_used(limited):
    api = limited("{allow: 1, per: minute, window: first-call, counts: attempts}")
    api.clock.advance(50)
    api.get("/ping")
    api.clock.advance(59)
    assert api.get("/ping").headers["Retry-After"] == "1"
    api.clock.advance(1)
    assert api.get("/ping").status_code == 200


def test_a_sliding_window_frees_each_call_a_period_after_it(limited):
    api = limited("{allow: 2, per: minute, window: sliding}")
    api.get("/ping")
    api.clock.advance(40)
    api.get("/ping")
    assert api.get("/ping").headers["Retry-After"] == "20"
    api.clock.advance(20)
    assert api.get("/ping").status_code == 200
    assert api.get("/ping").headers["Retry-After"] == "40"


def test_a_refused_attempt_lengthens_the_wait_that_it_is_told(limited):
    api = limited("{allow: 1, per: minute, window: sliding, counts: attempts}")
    api.get("/ping")
    api.clock.advance(40)
    assert api.get("/ping").headers["Retry-After"] == "60"
    api.clock.advance(60)
    assert api.get("/ping").status_code == 200


def test_a_bucket_refills_evenly_and_never_overflows(limited):
    api = limited("{allow: 4, refill: 1, per: 10s, window: bucket}")
    assert api.statuses(5, "/ping") == [200] * 4 + [429]
    api.clock.advance(9)
    assert api.get("/ping").headers["Retry-After"] == "1"
    api.clock.advance(1)
    assert api.statuses(2, "/ping") == [200, 429]
    api.clock.advance(days=1)
    assert api.statuses(5, "/ping") == [200] * 4 + [429]


FLOOD = "{allow: 2, per: 2s, window: run, by: [connection, endpoint], block: {for: 10s, by: connection}}"


def test_a_run_grows_while_calls_are_close_and_a_gap_ends_it(limited):
    api = limited(FLOOD)
    for gap, status in [(0, 200), (1.9, 200), (2, 200), (1.9, 200), (1.9, 429)]:
        api.clock.advance(gap)
        assert api.get("/ping").status_code == status


def test_a_block_reaches_wider_than_its_count_and_is_not_prolonged(limited):
    api = limited(FLOOD)
    assert api.statuses(3, "/ping") == [200, 200, 429]
    assert api.get("/ping", port=2).status_code == 200
    api.clock.advance(9)
    blocked = api.get("/projects")
    assert (blocked.status_code, blocked.headers["Retry-After"]) == (429, "1")
    api.clock.advance(1)
    assert api.statuses(3, "/ping") == [200, 200, 429]
