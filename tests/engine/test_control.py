"""Sandboxes, clocks and usage through the control API."""

from datetime import UTC, datetime

import pytest

from mockapi.control.client import ControlError
from mockapi.core.time import real_time
from mockapi.sandbox import registry

FIXTURE = """
limits:
  burst: {per: minute, by: [token, scope]}
  daily: {allow: 100, per: day, window: sliding}
plans:
  free: {limits: {burst: 10}}
  pro: {limits: {burst: 50}}
  closed: {api: false}
sandboxes:
  default: {token: test-token}
  spent: {plan: pro, token: spent-token, remaining: {daily: 0}}
"""


@pytest.fixture
def server(mock):
    return mock(FIXTURE)


def test_a_sandbox_with_a_start_is_frozen_and_one_without_runs(server):
    frozen = server.call("POST", "/sandboxes", {"now": "2030-01-01T02:00:00+02:00"})
    assert (frozen["now"], frozen["speed"], frozen["plan"]) == ("2030-01-01T00:00:00Z", 0, "free")
    before = datetime.now(UTC)
    assert before <= server.sandbox().clock.now() <= datetime.now(UTC)


def test_a_clock_runs_at_its_speed_and_stops_where_it_is_frozen(server, monkeypatch):
    monkeypatch.setattr("mockapi.sandbox.clock.real_time", lambda: real)
    real = 0
    clock = server.sandbox(now="2030-01-01T00:00:00Z", speed=60).clock
    real = 2_000_000
    assert clock.freeze() == datetime(2030, 1, 1, 0, 2, tzinfo=UTC)
    real = 9_000_000
    assert clock.advance(days=1) == datetime(2030, 1, 2, 0, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    "change",
    [{"now": "2030-03-01T08:59:59Z"}, {"advance": -1}, {"advance": 2.6e11}, {"speed": -1}, {"now": "soon"}, {}],
)
def test_a_clock_never_goes_back_or_past_the_year_9999(server, change):
    clock = server.api().clock
    with pytest.raises(ControlError) as refusal:
        clock.change(**change)
    assert refusal.value.status == 422
    assert clock.now() == datetime(2030, 3, 1, 9, tzinfo=UTC)


def test_counters_start_empty_unless_copied_from_a_ready_made_sandbox(server):
    assert server.http.get("/ping", headers={"Authorization": "Bearer spent-token"}).status_code == 429
    assert server.api(plan="pro").get("/ping").status_code == 200
    copy = server.api(from_="spent")
    assert copy.sandbox.token != "spent-token"
    assert copy.get("/ping").status_code == 429


def test_reset_starts_over_with_the_same_tokens(server):
    api = server.api()
    minted = api.sandbox.mint_token()
    api.post("/projects", {"name": "gone"})
    api.sandbox.set_plan("pro")
    api.sandbox.inject("unavailable")
    api.clock.advance(days=1)
    api.sandbox.reset()
    assert api.sandbox.requests() == []
    listed = api.get("/projects", token=minted)
    assert (listed.headers["X-RateLimit-Remaining"], listed.headers["Date"]) == ("9", "Fri, 01 Mar 2030 09:00:00 GMT")
    assert "gone" not in listed.text


def test_usage_is_set_for_one_scope_and_one_token(server):
    api = server.api()
    api.sandbox.set_usage("burst", scope="projects:read", remaining=1)
    assert api.statuses(2, "/projects") == [200, 429]
    assert api.get("/projects", token=api.sandbox.mint_token()).status_code == 200
    assert api.post("/projects", {"name": "a"}).status_code == 201


@pytest.mark.parametrize("window", ["aligned", "first-call", "sliding", "bucket", "in-flight", "run"])
def test_resets_in_shortens_just_one_window_of_any_kind(limited, window):
    api = limited(f"{{allow: 2, per: hour, window: {window}}}")
    api.sandbox.set_usage("it", remaining=0, resets_in=1.5)
    assert api.get("/ping").headers["Retry-After"] == "2"
    api.clock.advance(1.499)
    assert api.get("/ping").status_code == 429
    api.clock.advance(0.001)
    assert api.statuses(2, "/ping") == [200, 200]
    if window != "in-flight":
        assert int(api.get("/ping").headers["Retry-After"]) >= 1800


def test_usage_can_be_set_as_of_the_next_call(server):
    api = server.api()
    api.sandbox.set_usage("daily", remaining=0, resets_in=2, on_next_call=True)
    api.clock.advance(minutes=5)
    assert api.get("/ping").headers["Retry-After"] == "2"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "/sandboxes", {"plan": "por"}, 422, "Choose from: free, pro, closed, unlimited"),
        ("POST", "/sandboxes", {"from": "spnt"}, 422, 'Did you mean "spent"'),
        ("POST", "/sandboxes", {"now": "1969-12-31T00:00:00Z"}, 422, "1970 to 9999"),
        ("POST", "/sandboxes/default/usage", {"limit": "brust", "remaining": 0}, 422, 'Did you mean "burst"'),
        ("POST", "/sandboxes/default/usage", {"limit": "burst", "remaining": 11}, 422, "burst allows 10"),
        ("POST", "/sandboxes/default/usage", {"limit": "burst", "remaining": 0, "token": "spent-token"}, 422, "token"),
        ("POST", "/sandboxes/default/tokens", {"scopes": ["projects:reed"]}, 422, "projects:read"),
        ("GET", "/sandboxes/nope", None, 404, "default, spent"),
        ("DELETE", "/sandboxes/default", None, 409, "Reset it"),
        ("PUT", "/sandboxes", None, 405, "POST"),
        ("GET", "/nothing", None, 404, "control.json"),
    ],
)
def test_an_error_is_a_problem_that_names_the_field_and_the_choices(server, method, path, body, status, words):
    answer = server.http.open(f"/_mock{path}", method=method, json=body)
    assert (answer.status_code, answer.mimetype, answer.json["status"]) == (status, "application/problem+json", status)
    assert words in answer.json["detail"]


def test_no_token_is_minted_on_a_plan_without_api_access(server):
    with pytest.raises(ControlError) as refusal:
        server.sandbox(plan="closed").mint_token()
    assert refusal.value.status == 403


def test_the_served_document_points_here_and_declares_the_mocks_refusals(server):
    document = server.http.get("/_mock/openapi.json", headers={"Host": "mock:9000"}).json
    assert document["servers"] == [{"url": "http://mock:9000"}]
    assert {"200", "401", "429"} <= document["paths"]["/ping"]["get"]["responses"].keys()
    assert "401" not in document["paths"]["/status"]["get"]["responses"]


def test_an_idle_sandbox_expires_on_real_time_and_a_ready_made_one_does_not(server, monkeypatch):
    idle, busy = server.api(), server.api()
    start = real_time()

    def after(seconds):
        for module in ("sandbox.registry", "engine.engine", "control.dispatch"):
            monkeypatch.setattr(f"mockapi.{module}.real_time", lambda: start + seconds * 1_000_000)
        return {it["id"] for it in server.call("GET", "/sandboxes")["sandboxes"]}

    assert idle.sandbox.id in after(registry.IDLE_SECONDS - 60)
    busy.get("/ping")
    assert after(registry.IDLE_SECONDS + 60) == {"default", "spent", busy.sandbox.id}


def test_usage_can_be_set_for_a_credential_of_the_clients_own_or_for_its_name(mock):
    api = mock(limit=["5/day"]).api()
    api.sandbox.set_usage("per_day", remaining=1, token="theirs")
    assert api.statuses(2, "/ping", token="theirs") == [200, 429]
    api.sandbox.set_usage("per_day", remaining=1, token=api.sandbox.requests()[0]["token"])
    assert api.statuses(2, "/ping", token="theirs") == [200, 429]


def test_a_body_may_start_with_a_byte_order_mark(server):
    assert server.http.post("/_mock/sandboxes", data='{"seed": 7}'.encode("utf-8-sig")).json["seed"] == 7


def test_a_call_that_takes_no_body_does_not_ignore_one(server):
    with pytest.raises(ControlError, match="takes no body"):
        server.sandbox().call("POST", "/reset", {"plan": "pro"})
