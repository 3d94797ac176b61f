"""Who may use the control API, and what browsers may do with the mocked one."""

import pytest


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("mockapi", 200),
        ("my_service:8000", 200),
        ("127.0.0.1:49152", 200),
        ("[::1]:8000", 200),
        ("Mock.Example:8000", 200),
        ("rebound.example", 403),
        ("127.0.0.1.rebound.example:8000", 403),
    ],
)
def test_the_control_api_answers_only_to_hosts_that_cannot_be_rebound(mock, host, status):
    server = mock(allow_host=["mock.example"])
    assert server.http.get("/_mock/sandboxes/default", headers={"Host": host}).status_code == status
    assert server.http.get("/status", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost"}, 201),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_another_web_page_cannot_drive_the_control_api(mock, headers, status):
    answer = mock().http.post("/_mock/sandboxes", headers=headers, data="{}", content_type="text/plain")
    assert answer.status_code == status
    assert "Access-Control-Allow-Origin" not in answer.headers


def test_a_control_token_guards_everything_but_health(mock):
    http = mock(control_token="s3cret").http
    sent = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer s3cret"}]
    assert [http.get("/_mock/sandboxes/default", headers=it).status_code for it in sent] == [401, 401, 200]
    assert [http.get(path).status_code for path in ("/_mock/health", "/status")] == [200, 200]


def test_the_dashboards_route_serves_no_other_file(mock):
    assert mock().http.get("/_mock/dashboard/..%2Fapi.py").status_code == 404


def test_a_preflight_is_free_and_a_browser_may_read_the_limit_headers(limited):
    api, origin = limited("{allow: 0, per: minute}"), {"Origin": "http://localhost:3000"}
    asking = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
    preflight = api.request("OPTIONS", "/ping", token=None, headers=origin | asking)
    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Headers"]) == (204, "authorization")
    assert api.sandbox.requests() == []

    headers = api.get("/ping", headers=origin).headers
    assert headers["Access-Control-Allow-Origin"] == "http://localhost:3000"
    assert {"Retry-After", "X-RateLimit-Remaining"} <= set(headers["Access-Control-Expose-Headers"].split(", "))


def test_a_server_with_several_workers_is_told_why_it_cannot_serve(mock):
    answer = mock().http.get("/status", multiprocess=True)
    assert answer.status_code == 503
    assert "multiply every quota" in answer.text
