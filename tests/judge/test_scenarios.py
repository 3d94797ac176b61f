"""Which scenarios a profile gets, and the verdicts that no single run shows."""

import pytest

from mockapi.check.result import Result
from mockapi.check.scenario import Scenario
from mockapi.check.scenarios import plan_scenarios
from mockapi.check.verdict import compare, conclude
from mockapi.core.settings import Settings
from mockapi.engine.profile import load_profile
from tests.support import ROOT, InProcess, write


def planned(target, read, **settings):
    profile = load_profile(str(target), Settings(**settings))
    plan = profile.fixture.plans[profile.fixture.default_plan]
    return plan_scenarios(profile, plan, {"read": profile.document.operations[read]})


def names(target, read, **settings):
    return {it.name for it in planned(target, read, **settings)}


def test_every_refusal_of_a_profile_has_a_scenario():
    limits = {"limit-flood", "limit-per_minute", "limit-units_per_day", "limit-units_per_month"}
    errors = {"error-too_many_concurrent", "error-too_many_failed_lookups", "error-unauthorized", "error-unavailable"}
    found = names("zactonz", "dns")
    assert limits | errors <= found
    assert not [it for it in found if it.startswith(("error-qr_", "error-render_", "write", "page"))]


@pytest.mark.parametrize(
    ("dialect", "has", "lacks"),
    [
        ("x-ratelimit", {"limit-per_minute", "reset-in-the-past", "retry-after-date"}, {"error-quota_exceeded"}),
        ("openai", {"error-insufficient_quota", "error-slow_down"}, {"reset-in-the-past", "reworded-403"}),
        ("github", {"error-secondary_rate_limit", "error-missing_scope", "reworded-403"}, {"error-quota_exceeded"}),
        ("stripe", {"error-lock_timeout", "always-refused"}, {"retry-after-date", "clock-skew"}),
    ],
)
def test_a_client_meets_only_what_its_api_sends(dialect, has, lacks):
    document = ROOT / "examples/check/chat.openapi.yaml"
    found = names(document, "createChatCompletion", dialect=dialect, limit=["60/minute"])
    assert has <= found
    assert not lacks & found


@pytest.mark.parametrize(
    ("fixture", "strict"),
    [
        ({}, set()),
        ({"dialect": "shopify"}, {"retry-after-fraction"}),
        ({"check": {"retry_after_spellings": "duration"}}, {"retry-after-duration"}),
    ],
)
def test_an_odd_spelling_can_fail_a_client_only_where_the_api_has_it(tmp_path, fixture, strict):
    target = write(tmp_path, "mock.yaml", {"spec": str(ROOT / "tests/judge/depot.yaml")} | fixture)
    odd = [it for it in planned(target, "getAccount") if it.name.endswith(("fraction", "duration", "nonsense"))]
    assert (len(odd), {it.name for it in odd if "crashed" not in it.only_warns_for}) == (3, strict)


def test_a_503_carries_no_reset_that_depends_on_the_time_of_day():
    depot = ROOT / "tests/judge/depot.yaml"
    [fault] = next(
        it for it in planned(depot, "getAccount", limit=["60/minute"]) if it.name == "error-unavailable"
    ).faults
    api = InProcess(depot, limit=["60/minute"]).api()
    api.sandbox.inject(**fault)
    answer = api.get("/account")
    assert (answer.status_code, [it for it in answer.headers.keys(lower=True) if "reset" in it]) == (503, [])


def result(*instants, status=3, **options):
    operation = load_profile("newsfeed").document.operations["getBrief"]
    refusal = {"operation": "getBrief", "status": 503, "error": "unavailable", "fault": {"id": 1}, "limit": None}
    requests = [
        refusal | {"id": number, "at": f"2030-01-01T00:00:{it:06.3f}Z", "wait": None, "stream": None}
        for number, it in enumerate(instants, 1)
    ]
    return Result(Scenario("it", "", "read", ({"error": "unavailable"},), **options), operation, requests, status)


@pytest.mark.parametrize(("pauses", "rules"), [((1, 1.004, 1.002), ["no-jitter"]), ((1, 1.2, 0.9), [])])
def test_the_same_pause_in_every_run_is_no_jitter(pauses, rules):
    results = [result(0, pause, states_no_wait=True) for pause in pauses]
    compare(results)
    assert [it["rule"] for ran in results for it in ran.findings] == rules


def test_still_retrying_at_the_deadline_only_warns():
    ran = result(0, 1, 3, 7, status=None)
    conclude(ran, [], load_profile("newsfeed"), 10)
    assert [(it["rule"], it["severity"]) for it in ran.findings] == [("unbounded-retries", "warn")]


@pytest.mark.parametrize(("starts", "callers"), [((None, "b", "c"), 1), ((None, None, "b"), 2)])
def test_pages_that_are_asked_for_in_the_body_are_not_workers(starts, callers):
    ran = result(0, 1, 2)
    for request, start in zip(ran.requests, starts, strict=True):
        request.update(path="/search", query="", succeeded=True, page={"start": start})
    assert ran.callers == callers


def test_a_fault_that_was_never_reached_is_skipped():
    ran = result(status=0)
    conclude(ran, [], load_profile("newsfeed"), 10)
    assert ran.verdict == "skipped"
