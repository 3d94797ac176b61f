import pytest

from mockapi.control.client import ControlError
from mockapi.sandbox import journal
from tests.support import in_process

SITE = {"type": "http", "url": "https://a.example.com", "interval": 300}


@pytest.fixture
def api():
    api = in_process("hosttracker").api()
    api.get("/monitor?limit=2", headers={"X-Trace": "t1"})
    api.post("/monitor", SITE)
    api.post("/monitor", SITE | {"url": "https://b.example.com", "interval": 600})
    return api


def failure(api, *match, **conditions):
    with pytest.raises(AssertionError) as failed:
        api.sandbox.assert_called(*match, **conditions)
    return str(failed.value).splitlines()


def test_calls_are_found_by_any_part_of_a_match(api):
    def found(*match, **conditions):
        return [it["id"] for it in api.sandbox.assert_called(*match, **conditions)]

    assert found() == [1, 2, 3]
    assert found("createMonitor", times=2) == found({"method": "post", "path": "/mon*"}) == [2, 3]
    assert found(query={"limit": 2}) == found(query={"limit": "2"}) == found(headers={"x-TRACE": "t1"}) == [1]
    assert found("deleteMonitor", times=0) == []
    [call] = api.sandbox.assert_called("createMonitor", body={"interval": 300}, times=1)
    assert call["request"]["json"] == SITE


def test_a_failure_shows_the_nearest_calls_and_how_each_differs(api):
    assert failure(api, "createMonitor", body={"url": "https://a.example.com", "interval": 60}) == [
        'Expected a call matching {"operation": "createMonitor", '
        '"body": {"url": "https://a.example.com", "interval": 60}}, and found none.',
        "The nearest calls:",
        "  #2 2030-03-01T09:00:00Z POST /monitor 201",
        "      body.interval is 300, not 60",
        "  #3 2030-03-01T09:00:00Z POST /monitor 201",
        '      body.url is "https://b.example.com", not "https://a.example.com"',
        "      body.interval is 600, not 60",
        "  #1 2030-03-01T09:00:00Z GET /monitor?limit=2 200",
        '      operation is "listMonitor", not "createMonitor"',
        '      body.url is absent, not "https://a.example.com"',
        "      body.interval is absent, not 60",
    ]


def test_too_many_calls_are_listed(api):
    assert failure(api, "createMonitor", times=1) == [
        'Expected 1 call matching {"operation": "createMonitor"}, and found 2.',
        "  #2 2030-03-01T09:00:00Z POST /monitor 201",
        "  #3 2030-03-01T09:00:00Z POST /monitor 201",
    ]


def test_a_call_that_was_refused_or_had_no_operation_was_still_made(api):
    api.post("/monitor", {"type": "pigeon"})
    api.post("/nowhere", data={"a": "1"})
    assert [it["id"] for it in api.sandbox.assert_called("createMonitor", body={"type": "pigeon"})] == [4]
    assert [it["id"] for it in api.sandbox.assert_called(path="/nowhere", body={"a": "1"})] == [5]
    assert '      body.a is "1", not "2"' in failure(api, path="/nowhere", body={"a": "2"})


def test_a_near_miss_shows_no_credential(api):
    api.post("/monitor?api_key=hunter2hunter2", {"password": "hunter2hunter2"}, headers={"X-Secret": "hunter2hunter2"})
    lines = failure(api, query={"api_key": "a"}, headers={"X-Secret": "b"}, body={"password": "c"})
    assert "hunter2" not in "".join(lines)
    assert [it.split()[0] for it in lines if 'is "***"' in it] == ["query.api_key", "headers.X-Secret", "body.password"]


def test_a_count_is_not_vouched_for_once_bodies_are_forgotten(api, monkeypatch):
    monkeypatch.setattr(journal, "MAX_DETAILED", 1)
    api.get("/monitor")
    assert "has not kept enough of 2 other calls" in failure(api, "createMonitor", body={"interval": 300}, times=0)[1]
    api.sandbox.assert_called("createMonitor", times=2)


def test_an_empty_journal_and_a_misspelt_operation_are_named():
    api = in_process("hosttracker").api()
    assert failure(api, "listMonitor")[1:] == ["No call reached the sandbox."]
    with pytest.raises(ControlError, match='Did you mean "listMonitor"'):
        api.sandbox.assert_called("listMonitors", times=0)


def test_no_drift_is_not_vouched_for_without_an_upstream(api):
    with pytest.raises(AssertionError, match="No answer came from an upstream"):
        api.sandbox.assert_no_drift()
