"""The conduct report, on timelines. The clock is frozen unless a test runs it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.support import InProcess, in_process, write

STORIES, BRIEF = "/api/v1/stories", "/api/v1/brief"
MONITOR = {"type": "http", "url": "https://new.example.org"}


@pytest.fixture
def news():
    return in_process("newsfeed").api()


@pytest.fixture
def host():
    return in_process("hosttracker").api()


def found(api, **query):
    asked = "".join(f"?{name}={value}" for name, value in query.items())
    return [(it["rule"], it["severity"]) for it in api.sandbox.call("GET", f"/report{asked}")["findings"]]


def calls(api, path, *waits):
    """One call, and another after each wait."""
    statuses = [api.get(path).status_code]
    for wait in waits:
        api.clock.advance(wait)
        statuses.append(api.get(path).status_code)
    return statuses


def get_brief(sandbox):
    return requests.get(sandbox.url + BRIEF, headers={"Authorization": f"Bearer {sandbox.token}"}).status_code


def create(api, key=None, body=MONITOR):
    return api.post("/monitor", body, headers={"Idempotency-Key": key} if key else {}).status_code


@pytest.mark.parametrize(
    ("wait", "expected"),
    [
        (0, [("early-retry", "warn")]),
        (0.001, [("early-retry", "fail")]),
        (59, [("early-retry", "fail")]),
        (60, [("early-retry", "warn")]),
        (299.97, [("early-retry", "warn")]),
        (299.98, []),
        (300, []),
    ],
)
def test_a_retry_is_judged_by_how_long_it_waited(news, wait, expected):
    news.sandbox.inject("rate_limited", retry_after=300)
    calls(news, BRIEF, wait)
    assert found(news) == expected


def test_a_finding_cites_its_calls_and_says_what_was_done_and_what_was_due(news):
    news.get(STORIES)
    news.sandbox.set_usage("per_minute", remaining=0, resets_in=30)
    assert calls(news, BRIEF, 5, 5, 20) == [429, 429, 429, 200]
    [finding] = news.sandbox.report()
    assert finding["requests"] == [2, 3, 4]
    assert finding["message"] == (
        "getBrief got 429 rate_limited with Retry-After: 30, and the client came back after 5 s. "
        "It should wait 30 s, or give up."
    )


def test_a_date_binds_as_it_was_sent(news):
    news.clock.advance(0.25)
    news.sandbox.inject("rate_limited", retry_after=2, retry_after_date=True)
    calls(news, BRIEF, 2.5)
    assert found(news) == [("early-retry", "fail")]


def test_a_client_that_knows_the_exact_wait_need_not_round_it_up(news):
    news.sandbox.set_usage("per_minute", remaining=0, resets_in=1.2)
    assert calls(news, BRIEF, 1.2) == [429, 200]
    assert found(news) == []


@pytest.mark.parametrize("spelling", ["soon", "1m0s", "", "-5", None, 0, "Mon, 01 Jan 2001 00:00:00 GMT"])
def test_a_wait_that_is_unreadable_or_over_does_not_bind(news, spelling):
    news.sandbox.inject("rate_limited", retry_after=spelling)
    calls(news, BRIEF, 0.001)
    assert found(news) == []


def test_a_raw_status_follows_plain_http(news):
    for status, wait in [(503, 5), (404, None), (422, None)]:
        news.sandbox.inject(status=status, retry_after=wait)
        calls(news, BRIEF, 1)
        news.sandbox.clear_faults()
    assert found(news) == [("early-retry", "fail"), ("retried-permanent-error", "fail")]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("$reset", [("early-retry", "fail")]),
        ("$reset_in", [("early-retry", "fail")]),
        ("{value: $reset, of: per_month}", []),
        ("null", []),
    ],
)
def test_without_retry_after_only_the_spent_limits_reset_header_binds(tmp_path, header, expected):
    fixture = f"extends: newsfeed\nheaders: {{X-Reset: {header}}}\n"
    fixture += "errors: {rate_limited: {headers: {Retry-After: null}}}\n"
    api = InProcess(write(tmp_path, "mock.yaml", fixture)).api()
    api.sandbox.set_usage("per_minute", remaining=0, resets_in=30)
    assert "Retry-After" not in api.get(BRIEF).headers
    api.clock.advance(10)
    api.get(BRIEF)
    assert found(api) == expected


def test_a_call_to_another_bucket_is_no_retry_and_one_to_the_same_bucket_only_warns(news):
    other = news.sandbox.mint_token()
    news.sandbox.set_usage("per_minute", remaining=0)
    news.get(BRIEF)
    news.clock.advance(1)
    assert news.get(BRIEF, token=other).status_code == 200
    assert found(news) == []
    news.get(STORIES)
    assert found(news) == [("early-retry", "warn")]


def test_a_call_made_while_the_refusal_was_held_is_no_retry(live):
    with live("newsfeed").sandbox(now="2030-01-01T00:00:00Z") as sandbox, ThreadPoolExecutor() as pool:
        sandbox.inject("rate_limited", retry_after=30, hold=True)
        held = pool.submit(get_brief, sandbox)
        while not sandbox.requests():
            pass
        sandbox.clock.advance(1)
        assert get_brief(sandbox) == 429
        sandbox.release()
        assert held.result() == 429
        assert sandbox.report() == []


def test_a_worker_whose_call_was_in_flight_during_a_refusal_may_make_its_next(live):
    with live("newsfeed").sandbox(now="2030-01-01T00:00:00Z") as sandbox, ThreadPoolExecutor() as pool:
        sandbox.inject(hold=True)
        slow = pool.submit(get_brief, sandbox)
        while not sandbox.requests():
            pass
        sandbox.inject("rate_limited", retry_after=30)
        assert get_brief(sandbox) == 429
        sandbox.clock.advance(1)
        sandbox.release()
        assert (slow.result(), get_brief(sandbox)) == (200, 429)
        assert [it["severity"] for it in sandbox.report()] == ["warn"]


def test_workers_that_each_keep_their_own_wait_never_fail(news):
    news.sandbox.inject("rate_limited", retry_after=10, times=2)
    assert news.statuses(3, BRIEF) == [429] * 3
    news.clock.advance(10.1)
    assert calls(news, BRIEF, 0.4, 0.4, 9.7, 0.4, 0.4) == [429] * 3 + [200] * 3
    assert found(news) == [("early-retry", "warn")]


@pytest.mark.parametrize(("later_calls", "severity"), [(3, "warn"), (4, "fail")])
def test_a_worker_that_came_back_may_be_the_next_to_call_until_all_are_waiting(news, later_calls, severity):
    news.sandbox.set_usage("per_minute", remaining=0, resets_in=1)
    assert news.statuses(3, BRIEF) == [429] * 3
    news.clock.advance(1)
    assert news.statuses(3, BRIEF) == [200] * 3
    news.sandbox.inject("rate_limited", retry_after=30)
    assert calls(news, BRIEF, *[1] * (later_calls - 1)) == [429] * later_calls
    assert found(news)[0] == ("early-retry", severity)


def test_a_scheduled_jobs_next_run_is_no_retry():
    api = in_process("hosttracker").api(page_size=2)
    api.sandbox.inject("internal_error", times=None, match={"method": "POST"})
    for hour in range(26):
        cursor = api.get("/monitor").json["nextCursor"]
        api.sandbox.inject("internal_error")
        assert (api.get(f"/monitor?cursor={cursor}").status_code, create(api, f"key-{hour}")) == (500, 500)
        api.clock.advance(hours=1)
    for _ in range(26):
        create(api)
        api.clock.advance(hours=1)
    assert found(api) == []


@pytest.mark.parametrize(("wait", "severity"), [(0.25, "warn"), (0.251, "fail")])
def test_on_a_running_clock_the_refusals_instant_lasts_a_quarter_of_a_second(news, monkeypatch, wait, severity):
    monkeypatch.setattr("mockapi.sandbox.clock.real_time", lambda: 0)
    news.clock.run()
    news.sandbox.inject("rate_limited", retry_after=30)
    calls(news, BRIEF, wait)
    assert found(news) == [("early-retry", severity)]


def test_a_known_number_of_callers_settles_the_doubt(news):
    news.sandbox.inject("rate_limited", retry_after=30)
    calls(news, BRIEF, 0)
    assert found(news, callers=1) == [("early-retry", "fail")]
    calls(news, BRIEF)
    assert found(news, callers=3) == []


def test_a_spent_quota_is_not_to_be_retried_before_its_reset(news):
    news.sandbox.set_usage("per_month", remaining=0, resets_in=1000)
    assert calls(news, BRIEF, 1000) == [429, 200]
    assert found(news) == []
    news.sandbox.set_usage("per_month", remaining=0, resets_in=1000)
    calls(news, BRIEF, 100)
    assert found(news) == [("retried-spent-quota", "fail")]


@pytest.mark.parametrize("lift", [lambda it: it.set_plan("team"), lambda it: it.set_usage("per_month", remaining=5)])
def test_a_change_of_plan_or_usage_clears_a_refusal(news, lift):
    news.sandbox.set_usage("per_month", remaining=0)
    news.get(BRIEF)
    lift(news.sandbox)
    news.clock.advance(1)
    assert news.get(BRIEF).status_code == 200
    assert found(news) == []


def test_a_call_that_can_never_work_is_not_to_be_repeated(news):
    assert calls(news, f"{STORIES}?limit=-1", 1) == [400, 400]
    assert found(news) == [("retried-permanent-error", "fail")]


def test_a_fresh_token_after_a_401_and_polling_a_404_are_fine(host):
    assert host.get("/account", token=host.sandbox.mint_token(revoked=True)).status_code == 401
    host.clock.advance(1)
    assert host.get("/account").status_code == 200
    assert calls(host, "/monitor/00000000-0000-4000-8000-000000000000", *[1] * 30) == [404] * 31
    assert found(host) == []


def test_a_successful_write_clears_a_refused_one_but_not_a_wait(host):
    host.sandbox.inject("package_limit", match={"method": "POST"})
    host.sandbox.inject("rate_limited", retry_after=30, match={"path": "/account"})
    victim = host.get("/monitor").json["data"][0]["id"]
    assert (create(host), host.get("/account").status_code) == (403, 429)
    assert host.delete(f"/monitor/{victim}").status_code < 300
    host.clock.advance(1)
    assert (create(host), host.get("/account").status_code) == (201, 429)
    assert found(host) == [("early-retry", "fail")]


@pytest.mark.parametrize(("attempts", "expected"), [(25, []), (26, [("unbounded-retries", "fail")])])
def test_twenty_five_attempts_are_the_most(news, attempts, expected):
    news.sandbox.inject("rate_limited", retry_after=1, times=None)
    calls(news, BRIEF, *[1] * (attempts - 1))
    assert found(news) == expected


@pytest.mark.parametrize(
    ("error", "rule"), [("quota_exceeded", "retried-spent-quota"), ("forbidden", "retried-permanent-error")]
)
def test_spinning_on_what_must_not_be_retried_is_one_bug(news, error, rule):
    news.sandbox.inject(error, times=None)
    calls(news, BRIEF, *[1] * 30)
    assert found(news) == [(rule, "fail")]


@pytest.mark.parametrize(("repeats", "severity"), [(1, "warn"), (2, "fail")])
def test_a_lone_caller_may_refresh_its_only_token_once(news, repeats, severity):
    news.sandbox.inject("unauthorized", times=None)
    calls(news, BRIEF, *[1] * repeats)
    assert found(news, callers=1) == [("retried-permanent-error", severity)]


def test_many_workers_with_few_attempts_each_are_not_unbounded(news):
    news.sandbox.inject("rate_limited", retry_after=1, times=None)
    for _ in range(3):
        for worker in range(20):
            news.get(BRIEF, port=worker + 1)
        news.clock.advance(1)
    assert {severity for _, severity in found(news)} == {"warn"}


def test_one_instant_retry_is_fine_and_more_are_no_backoff(news):
    news.sandbox.inject("rate_limited", retry_after=0, times=None)
    calls(news, BRIEF, 0.001)
    assert found(news) == []
    calls(news, BRIEF)
    assert found(news) == [("no-backoff", "warn")]


@pytest.mark.parametrize(("spread", "expected"), [(0, [("no-jitter", "warn")]), (0.1, [])])
def test_workers_should_not_return_in_lockstep(news, spread, expected):
    news.sandbox.inject("unavailable", times=4)
    for worker in range(4):
        news.get(BRIEF, port=worker + 1)
    news.clock.advance(1)
    calls(news, BRIEF, *[spread] * 3)
    assert found(news) == expected


def test_a_refusal_for_calls_in_flight_is_too_concurrent():
    api = in_process("zactonz").api()
    api.sandbox.set_usage("in_flight", remaining=0)
    assert api.get("/domain/dns/?name=example.com").status_code == 429
    assert found(api) == [("too-concurrent", "warn")]


@pytest.mark.parametrize(
    ("key", "body", "expected"),
    [
        ("a", dict(reversed(MONITOR.items())), []),
        ("b", MONITOR, [("idempotency-key-changed", "fail")]),
        (None, MONITOR, [("idempotency-key-changed", "fail")]),
        ("a", MONITOR | {"name": "Changed"}, [("body-changed", "fail")]),
        ("a", None, [("body-changed", "fail")]),
        ("b", MONITOR | {"name": "The next write"}, []),
    ],
)
def test_a_retried_write_keeps_its_key_and_its_body(host, key, body, expected):
    host.sandbox.inject("rate_limited", retry_after=1)
    assert create(host, "a") == 429
    host.clock.advance(1)
    create(host, key, body)
    assert found(host) == expected


def test_a_new_key_is_a_new_write_once_the_old_key_has_been_retried(host):
    host.sandbox.inject("rate_limited", retry_after=1, times=2)
    for key in "aab":
        create(host, key)
        host.clock.advance(1)
    assert found(host) == []


def test_repeating_a_lost_write_with_no_key_is_a_duplicate(host):
    host.sandbox.inject(status=502, commit=True)
    assert create(host) == 502
    host.clock.advance(1)
    create(host)
    assert found(host) == [("duplicate-write", "fail")]


@pytest.mark.parametrize(
    ("pages", "expected"),
    [([1, 2], []), ([], []), ([2, 1], []), ([0, 1, 2], [("lost-page", "fail")]), ([2], [("lost-page", "fail")])],
)
def test_after_a_refusal_a_list_goes_on_from_the_refused_page(pages, expected):
    api, scout = (in_process("newsfeed").api(page_size=2) for _ in range(2))
    paths = [STORIES]
    for _ in range(2):
        paths.append(f"{STORIES}?cursor={scout.get(paths[-1]).json['next_cursor']}")
    api.sandbox.inject("rate_limited", retry_after=1, nth=2)
    assert [api.get(path).status_code for path in paths[:2]] == [200, 429]
    api.clock.advance(1)
    assert all(api.get(paths[page]).status_code == 200 for page in pages)
    assert found(api) == expected


def test_of_pages_fetched_side_by_side_one_may_fail_and_another_succeed():
    api, scout = (in_process("newsfeed").api(page_size=2) for _ in range(2))
    second = f"{STORIES}?cursor={scout.get(STORIES).json['next_cursor']}"
    third = f"{STORIES}?cursor={scout.get(second).json['next_cursor']}"
    api.sandbox.inject("rate_limited", retry_after=1, nth=2)
    assert [api.get(path).status_code for path in (STORIES, second, third)] == [200, 429, 429]
    api.clock.advance(1)
    assert api.get(third).status_code == 200
    assert found(api) == [("lost-page", "warn")]


def test_starting_over_a_list_whose_cursor_is_in_the_body_is_no_changed_write():
    api = in_process("hosttracker").api(page_size=2)
    api.sandbox.inject("rate_limited", retry_after=1, nth=2)
    assert api.post("/monitor/q", {"cursor": api.post("/monitor/q", {}).json["nextCursor"]}).status_code == 429
    api.clock.advance(1)
    api.post("/monitor/q", {})
    assert (found(api, callers=1), found(api)) == ([("lost-page", "fail")], [])


def test_a_report_is_bounded_and_puts_failures_first(news):
    news.sandbox.inject("invalid_request", times=None)
    for number in range(120):
        news.statuses(2, f"{STORIES}?n={number}")
    calls(news, BRIEF, 1)
    assert found(news) == [("retried-permanent-error", "fail")] + [("retried-permanent-error", "warn")] * 99
