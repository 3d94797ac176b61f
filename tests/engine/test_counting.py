"""Which calls a limit covers, whose they are, what they cost, and which limit answers."""

import pytest


def left(response):
    return int(response.headers["X-RateLimit-Remaining"])


@pytest.mark.parametrize(("counts", "used"), [("successes", 1), ("admitted", 2), ("attempts", 3)])
def test_a_success_a_bad_request_and_a_refusal_count_as_the_limit_says(mock, counts, used):
    api = mock(f"limits: {{gate: {{allow: 2, per: minute}}, it: {{allow: 9, per: day, counts: {counts}}}}}").api()
    assert [api.get(path).status_code for path in ("/ping", "/ping?n=x", "/ping")] == [200, 400, 429]
    assert api.sandbox.usage("it")[0]["used"] == used


def test_a_free_error_is_not_counted(mock):
    api = mock("limits: {it: {allow: 5, per: day}}\nerrors: {invalid_request: {free: true}}").api()
    assert left(api.get("/ping?n=x")) == 5


def test_failed_authentications_are_counted_apart_from_good_calls(mock):
    api = mock("limits: {it: {allow: 2, per: minute, by: address, counts: failed-auth}}", strict_auth=True).api()
    assert api.statuses(3, "/ping", token="wrong") == [401, 401, 429]
    assert api.get("/ping").status_code == 200
    assert api.get("/ping", token="wrong", address="127.0.0.2").status_code == 401


@pytest.mark.parametrize(
    ("by", "separate"),
    [
        ("account", set()),
        ("token", {"token"}),
        ("address", {"address"}),
        ("connection", {"address", "port"}),
        ("endpoint", {"path", "operation"}),
        ("operation", {"operation"}),
    ],
)
def test_each_value_of_by_has_its_own_counter(limited, by, separate):
    api = limited(f"{{allow: 1, per: minute, by: {by}}}")
    api.get("/projects/1")
    others = {
        "query": api.get("/projects/1?x=1"),
        "token": api.get("/projects/1", token=api.sandbox.mint_token()),
        "address": api.get("/projects/1", address="127.0.0.2"),
        "port": api.get("/projects/1", port=2),
        "path": api.get("/projects/2"),
        "operation": api.get("/ping"),
    }
    assert {name for name, response in others.items() if response.status_code == 200} == separate


def test_scopes_are_counted_apart_and_their_family_together(mock):
    api = mock("limits: {leaf: {allow: 1, per: day, by: scope}, whole: {allow: unlimited, per: day, by: family}}").api()
    assert api.statuses(2, "/projects") == [200, 429]
    assert api.post("/projects", {"name": "a"}).status_code == 201
    assert [(it["scope"], it["used"], it["allow"]) for it in api.sandbox.usage("whole")] == [("projects", 2, None)]


@pytest.mark.parametrize(
    ("covers", "refused"),
    [
        ("{operations: ping}", {"/ping"}),
        ("{tags: projects}", {"/projects"}),
        ("{scopes: '*:read'}", {"/projects"}),
        ("{paths: '/projects*'}", {"/projects", "/projects/1"}),
        ("{methods: get, except: [{tags: projects}, {operations: 'p*'}]}", {"/projects/1", "/status"}),
        ("{authenticated: false}", {"/status"}),
    ],
)
def test_a_limit_refuses_only_the_calls_that_it_covers(limited, covers, refused):
    api = limited(f"{{allow: 0, per: minute, covers: {covers}}}")
    answers = {path: api.get(path) for path in ("/ping", "/projects", "/projects/1")}
    answers["/status"] = api.get("/status", token=None)
    assert {path for path, response in answers.items() if response.status_code == 429} == refused


COSTS = """
limits:
  it:
    allow: 100
    per: day
    costs:
      - {operations: exportProject, when: {format: pdf}, cost: 10}
      - {operations: exportProject, cost: 3}
      - {operations: listProjects, cost: 1, plus: limit}
      - {methods: POST, per_bytes: 4}
      - {operations: status, cost: 0}
"""


def test_a_cost_follows_the_operation_a_parameter_or_the_body(mock):
    api = mock(COSTS).api()
    assert left(api.get("/ping")) == 99
    assert left(api.get("/projects/1/export")) == 96
    assert left(api.get("/projects/1/export?format=pdf")) == 86
    assert left(api.get("/projects?limit=20")) == 65
    assert left(api.post("/projects", data='{"name":"ab"}', content_type="application/json")) == 61


def test_a_cheap_call_passes_where_a_dear_one_is_refused_and_a_free_one_always_does(mock):
    api = mock(COSTS).api()
    api.sandbox.set_usage("it", remaining=1)
    assert api.get("/projects/1/export").status_code == 429
    assert api.statuses(2, "/ping") == [200, 429]
    free = api.get("/status")
    assert (free.status_code, left(free)) == (200, 0)


TWO = "limits: {minute: {allow: 1, per: minute}, day: {allow: 1, per: day, error: quota_exceeded}}\n"


@pytest.mark.parametrize(
    ("order", "code", "wait"), [("first", "rate_limited", "60"), ("resets-last", "quota_exceeded", "54000")]
)
def test_the_fixture_says_which_of_several_spent_limits_answers(mock, order, code, wait):
    api = mock(f"{TWO}several_spent: {order}").api()
    api.get("/ping")
    refusal = api.get("/ping")
    assert (refusal.json["code"], refusal.headers["Retry-After"]) == (code, wait)


def test_soft_overage_lets_calls_past_the_quota_through_with_a_header(limited):
    api = limited("{allow: 1, per: day, soft: {X-Over: soft}}")
    api.sandbox.update_account(soft_overage=True)
    assert "X-Over" not in api.get("/ping").headers
    over = api.get("/ping")
    assert (over.status_code, over.headers["X-Over"], left(over)) == (200, "soft", 0)
    api.sandbox.update_account(soft_overage=False)
    assert api.get("/ping").status_code == 429


def test_a_tokens_own_cap_lowers_the_limit_for_it_alone(limited):
    api = limited("{allow: 5, per: minute}")
    assert api.statuses(3, "/ping", token=api.sandbox.mint_token(cap=2)) == [200, 200, 429]
    assert left(api.get("/ping")) == 2


PLANS = """
plans:
  free: {limits: {it: {allow: 2, per: day}}, without: exportProject}
  pro: {like: free, limits: {it: 5}, without: []}
"""


def test_a_change_of_plan_keeps_the_usage_so_far(mock):
    api = mock(PLANS).api()
    assert api.statuses(3, "/ping") == [200, 200, 429]
    api.sandbox.set_plan("pro")
    assert left(api.get("/ping")) == 2
    api.sandbox.set_plan("free")
    assert api.get("/ping").status_code == 429


def test_a_feature_outside_the_plan_is_a_package_limit(mock):
    api = mock(PLANS).api()
    refusal = api.get("/projects/1/export")
    assert (refusal.status_code, refusal.json["code"], refusal.json["feature"]) == (
        403,
        "package_limit",
        "exportProject",
    )
    api.sandbox.set_plan("pro")
    assert api.get("/projects/1/export").status_code == 200


def test_the_unlimited_plan_sends_the_headers_and_never_refuses(mock):
    api = mock(PLANS).api(plan="unlimited")
    assert api.statuses(5, "/projects/1/export", token=api.sandbox.mint_token(cap=1)) == [200] * 5
    assert left(api.get("/ping")) == 1_000_000_000 - 6


def test_an_authenticated_call_has_its_headers_whichever_step_refuses_it(limited):
    api = limited("{allow: 9, per: day}")
    narrow = api.sandbox.mint_token(scopes=["projects:write"])
    api.sandbox.inject("unavailable")
    answers = [api.get("/ping"), api.get("/nowhere"), api.put("/ping"), api.get("/projects", token=narrow)]
    assert [(it.status_code, left(it)) for it in answers] == [(503, 9), (404, 9), (405, 9), (403, 8)]
    assert "X-RateLimit-Remaining" not in api.get("/ping", token=None).headers


def test_the_limit_option_is_counted_by_token_for_any_credential(mock):
    api = mock(limit=["2/minute", "100 / Day"]).api()
    assert api.statuses(3, "/ping", token="alice") == [200, 200, 429]
    assert api.statuses(3, "/ping", token="bob") == [200, 200, 429]
    assert {it["limit"] for it in api.sandbox.usage()} == {"per_minute", "per_day"}
