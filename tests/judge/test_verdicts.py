"""Clients with one bug each, and correct clients of several styles, on the real clock.

They share a server for each API and run several at once, since they mostly sleep.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import pytest

from mockapi.check.runner import Runner
from mockapi.check.scenarios import plan_scenarios
from mockapi.core.settings import Settings
from mockapi.engine.profile import load_profile

CLIENT = [sys.executable, "-IS", str(Path(__file__).with_name("client.py"))]
DEPOT = str(Path(__file__).with_name("depot.yaml"))
APIS = {
    "hosttracker": ("hosttracker", {"read": "/account", "write": "/monitor", "list": "/monitor"}),
    "depot": (DEPOT, {"read": "/account", "write": "/orders", "list": "/crates", "stream": "/events"}),
    "bare depot": (DEPOT, {"write": "/crates", "list": "/crates/search", "stream": "/log"}),
    "one read": (DEPOT, {"read": "/account"}),
    "by offset": (DEPOT, {"list": "/shelves"}),
    "github": (DEPOT, {"read": "/account"}),
    "bodiless": (DEPOT, {"write": "/ping"}),
}
"""A target, and each action's path. The bare depot takes no keys, pages in a POST body and marks no stream's end."""
SERVED_WITH = {"github": ("--dialect=github", "--limit=5/hour")}

BUGS = [
    ("github", "ignores-reset", "limit-per_hour", "early-retry", "fail"),
    ("github", "sleeps-backwards", "clock-skew", "crashed", "fail"),
    ("github", "", "always-refused", "early-retry", "fail"),
    ("by offset", "by-offset skips-page", "page-refused", "lost-page", "fail"),
    ("hosttracker", "reads-dates-as-zero", "retry-after-date", "early-retry", "fail"),
    ("hosttracker", "overflows", "retry-after-huge", "early-retry", "fail"),
    ("hosttracker", "retries-quota", "limit-read_per_month", "retried-spent-quota", "fail"),
    ("hosttracker", "retries-anything", "error-missing_scope", "retried-permanent-error", "fail"),
    ("hosttracker", "never-gives-up", "always-refused", "unbounded-retries", "fail"),
    ("hosttracker", "new-key", "write-then-reset", "idempotency-key-changed", "fail"),
    ("hosttracker", "consumes-body", "write-refused", "body-changed", "fail"),
    ("hosttracker", "starts-over", "page-refused", "lost-page", "fail"),
    ("hosttracker", "keeps-partial-list", "page-keeps-failing", "lost-page", "fail"),
    ("hosttracker", "sleeps-on-quota", "limit-read_per_month", "hung", "fail"),
    ("hosttracker", "parses-before-status", "html-429", "crashed", "fail"),
    ("hosttracker", "swallows-errors", "error-invalid_token", "false-success", "fail"),
    ("hosttracker", "lets-resets-through", "connection-reset", "gave-up", "warn"),
    ("hosttracker", "never-retries", "error-rate_limited", "gave-up", "warn"),
    ("hosttracker", "caps-waits", "retry-after-hour", "long-wait", "warn"),
    ("hosttracker", "dies-on-odd-waits", "retry-after-nonsense", "crashed", "warn"),
    ("depot", "no-key", "write-then-reset", "duplicate-write", "fail"),
    ("bare depot", "no-key", "write-then-error", "duplicate-write", "warn"),
    ("depot", "never-repeats-a-post", "write-refused", "gave-up", "warn"),
    ("depot", "swallows-errors never-retries", "write-then-error", "false-success", "fail"),
    ("depot", "takes-half-a-body", "cut-off-body", "false-success", "fail"),
    ("depot", "takes-half-a-body", "page-cut-off", "lost-page", "fail"),
    ("depot", "stops-at-empty", "page-empty", "lost-page", "fail"),
    ("depot", "needs-records", "page-last-empty", "crashed", "fail"),
    ("depot", "needs-a-cursor follows-a-blank", "page-last-blank", "lost-page", "fail"),
    ("depot", "needs-a-cursor", "page-last-absent", "crashed", "fail"),
    ("depot", "takes-any-cursor-for-text", "plain-list", "crashed", "fail"),
    ("depot", "drops-filter", "plain-list", "lost-page", "fail"),
    ("bare depot", "cursor-in-body drops-filter", "plain-list", "lost-page", "fail"),
    ("depot", "takes-half-a-body", "stream-cut-between-events", "false-success", "fail"),
    ("bare depot", "takes-half-a-body", "stream-cut-inside-event", "false-success", "fail"),
    ("depot", "needs-no-end", "stream-ends-early", "false-success", "fail"),
    ("depot", "ignores-error-events", "stream-error-event", "false-success", "fail"),
    ("depot", "skips-bad-events", "stream-broken-event", "skipped-event", "warn"),
    ("depot", "no-read-timeout", "stream-stalls", "no-read-timeout", "warn"),
    ("depot", "oauth ignores-lifetime never-renews", "token-expires", "token-not-renewed", "fail"),
    ("one read", "oauth ignores-lifetime never-renews", "token-expires", "token-not-renewed", "fail"),
    ("depot", "oauth never-renews", "token-revoked", "gave-up", "warn"),
    ("depot", "oauth resends-dead-token", "token-revoked", "retried-permanent-error", "fail"),
    ("depot", "oauth keeps-refresh-token", "token-rotates", "stale-refresh-token", "fail"),
    ("one read", "oauth keeps-refresh-token", "token-rotates", "stale-refresh-token", "fail"),
    ("depot", "oauth hurries-for-tokens", "token-throttled", "early-retry", "fail"),
    (
        "depot",
        "oauth client-credentials workers renews-in-every-worker",
        "token-expires",
        "refresh-stampede",
        "warn",
    ),
]
STYLES = [
    ("hosttracker", "", "*"),
    ("hosttracker", "never-retries", "*-refused"),
    ("hosttracker", "instant-first-retry refreshes-token", "retry-after-zero error-invalid_token"),
    ("hosttracker", "lets-resets-through", "write-then-reset cut-off-body"),
    ("hosttracker", "integers-only", "retry-after-fraction retry-after-nonsense"),
    ("hosttracker", "pre-flight", "error-rate_limited write-refused page-spends-limit"),
    ("hosttracker", "workers", "limit-read_per_month error-missing_scope *-refused"),
    ("hosttracker", "slow-start", "limit-read_per_minute"),
]
SPOTLESS = [
    ("github", "", "limit-per_hour"),
    ("by offset", "by-offset probes-first", "page-refused"),
    ("depot", "filters", "write-* page-* stream-* cut-off-body"),
    ("bare depot", "never-repeats-a-post cursor-in-body filters", "write-* page-refused page-cut-off stream-cut-*"),
    ("depot", "oauth", "token-* error-unauthorized write-then-reset"),
    ("one read", "oauth ignores-lifetime", "token-*"),
    ("depot", "oauth client-credentials workers", "token-expires token-revoked"),
    ("bodiless", "never-repeats-a-post", "cut-off-body"),
]
SHORT_DEADLINE = {"hung", "long-wait", "no-read-timeout"}


@cache
def planned(api):
    target, paths = APIS[api]
    profile = load_profile(target, Settings(dialect="github", limit=["5/hour"]) if api in SERVED_WITH else None)
    methods = {action: "POST" if action == "write" or "search" in path else "GET" for action, path in paths.items()}
    known = {(it.method, it.path): it for it in profile.document.operations.values()}
    operations = {action: known[methods[action], path] for action, path in paths.items()}
    plan = profile.fixture.plans.get("business") or profile.fixture.plans[profile.fixture.default_plan]
    return profile, plan, operations, plan_scenarios(profile, plan, operations)


def run(server, api, habits, patterns, deadline=10):
    profile, plan, operations, scenarios = planned(api)
    chosen = [it for it in scenarios if any(fnmatchcase(it.name, pattern) for pattern in patterns.split())]
    plain = [it for it in scenarios if it.plain and it not in chosen and it.action in {a.action for a in chosen}]
    command, environment = [*CLIENT, *habits.split()], {"PATHS": json.dumps(APIS[api][1])}
    runner = Runner(server, profile, plan, operations, command, deadline, environment=environment)
    return {it.scenario.name: it for it in runner.check(plain + chosen)}


@pytest.fixture(scope="module")
def results(live):
    servers = {api: live(target, *SERVED_WITH.get(api, ())) for api, (target, _) in APIS.items()}
    runs = {it[:3]: 3 if SHORT_DEADLINE.intersection(it[3:]) else 10 for it in BUGS + STYLES + SPOTLESS}
    with ThreadPoolExecutor(8) as pool:
        yield {it: pool.submit(run, servers[it[0]], *it, deadline) for it, deadline in runs.items()}


@pytest.mark.parametrize(("api", "habits", "scenario", "rule", "severity"), BUGS)
def test_one_bug_earns_its_own_rule(results, api, habits, scenario, rule, severity):
    ran = results[api, habits, scenario].result()
    found = [(name, it["rule"], it["severity"]) for name, result in ran.items() for it in result.findings]
    assert found == [(scenario, rule, severity)]
    assert ran[scenario].findings[0]["requests"]


@pytest.mark.parametrize("style", STYLES, ids=str)
def test_a_correct_client_is_never_accused(results, style):
    ran = results[style].result()
    assert {name: it.findings for name, it in ran.items() if it.verdict not in ("pass", "warn")} == {}
    assert any(it.refusals for it in ran.values())


@pytest.mark.parametrize("style", SPOTLESS, ids=str)
def test_a_careful_client_is_not_even_warned(results, style):
    ran = results[style].result()
    assert {name: it.findings or it.skipped for name, it in ran.items() if it.verdict != "pass"} == {}


def test_an_early_end_is_not_tried_where_nothing_marks_the_end(live):
    ran = run(live(DEPOT), "bare depot", "", "stream-ends-early")
    assert (ran["plain-stream"].verdict, ran["stream-ends-early"].verdict) == ("pass", "skipped")
