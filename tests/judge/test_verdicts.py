"""Clients with one bug each, and correct clients of several styles, on the real clock.

They share a server and run at once, since they mostly sleep.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from mockapi.check.runner import Runner
from mockapi.check.scenarios import plan_scenarios
from mockapi.engine.profile import load_profile

CLIENT = [sys.executable, "-IS", str(Path(__file__).with_name("client.py"))]

BUGS = {
    "reads-dates-as-zero": ("retry-after-date", "early-retry", "fail"),
    "overflows": ("retry-after-huge", "early-retry", "fail"),
    "retries-quota": ("limit-read_per_month", "retried-spent-quota", "fail"),
    "retries-anything": ("error-missing_scope", "retried-permanent-error", "fail"),
    "never-gives-up": ("always-refused", "unbounded-retries", "fail"),
    "new-key": ("write-then-reset", "idempotency-key-changed", "fail"),
    "consumes-body": ("write-refused", "body-changed", "fail"),
    "starts-over": ("page-refused", "lost-page", "fail"),
    "keeps-partial-list": ("page-keeps-failing", "lost-page", "fail"),
    "sleeps-on-quota": ("limit-read_per_month", "hung", "fail"),
    "parses-before-status": ("html-429", "crashed", "fail"),
    "swallows-errors": ("error-invalid_token", "false-success", "fail"),
    "lets-resets-through": ("connection-reset", "gave-up", "warn"),
    "never-retries": ("error-rate_limited", "gave-up", "warn"),
    "caps-waits": ("retry-after-hour", "long-wait", "warn"),
}
STYLES = {
    "": "*",
    "never-retries": "*-refused",
    "instant-first-retry refreshes-token": "retry-after-zero error-invalid_token",
    "lets-resets-through": "write-then-reset cut-off-body",
    "integers-only": "retry-after-fraction retry-after-nonsense",
    "pre-flight": "error-rate_limited write-refused page-spends-limit",
    "workers": "limit-read_per_month error-missing_scope *-refused",
    "slow-start": "limit-read_per_minute",
}


@pytest.fixture(scope="module")
def results(live):
    server, profile = live("hosttracker"), load_profile("hosttracker")
    operations = {action: profile.document.operations[name] for action, name in profile.fixture.check.items()}
    plan = profile.fixture.plans["business"]
    scenarios = plan_scenarios(profile, plan, operations)

    def run(habits, patterns):
        chosen = [it for it in scenarios if any(fnmatchcase(it.name, pattern) for pattern in patterns.split())]
        plain = [it for it in scenarios if it.plain and it not in chosen and it.action in {a.action for a in chosen}]
        runner = Runner(server, profile, plan, operations, [*CLIENT, *habits.split()], 10, (), lambda result: None)
        return {it.scenario.name: it for it in runner.check(plain + chosen)}

    runs = [*((habit, it[0]) for habit, it in BUGS.items()), *STYLES.items()]
    with ThreadPoolExecutor(len(runs)) as pool:
        yield {it: pool.submit(run, *it) for it in runs}


@pytest.mark.parametrize("habit", BUGS)
def test_one_bug_earns_its_own_rule(results, habit):
    scenario, rule, severity = BUGS[habit]
    findings = [it for result in results[habit, scenario].result().values() for it in result.findings]
    assert [(it["rule"], it["severity"]) for it in findings] == [(rule, severity)]
    assert findings[0]["requests"]


@pytest.mark.parametrize("habits", STYLES)
def test_a_correct_client_is_never_accused(results, habits):
    ran = results[habits, STYLES[habits]].result()
    assert {name: it.findings for name, it in ran.items() if it.verdict not in ("pass", "warn")} == {}
    assert any(it.refusals for it in ran.values())
