"""Idempotency keys, conditional requests, and the same bytes for the same calls."""

from types import SimpleNamespace

from mockapi.engine.inputs import body_digest
from mockapi.spec import Request

KEYS = "idempotency: {}\nlimits: {it: {allow: 9, per: month, counts: successes}}"
KEY = {"Idempotency-Key": "k"}


def test_a_repeated_write_is_replayed_for_24_hours_and_charged_once(mock):
    api = mock(KEYS).api()
    first = api.post("/projects", {"name": "a", "notes": "b"}, headers=KEY)
    api.clock.advance(86_399)
    again = api.post("/projects", data='{ "notes":"b", "name":"a" }', content_type="application/json", headers=KEY)
    assert (again.status_code, again.data, again.headers["Idempotency-Replayed"]) == (201, first.data, "true")
    assert again.headers["X-RateLimit-Remaining"] == "8"

    api.clock.advance(1)
    assert api.post("/projects", {"name": "a", "notes": "b"}, headers=KEY).json["id"] != first.json["id"]


def test_another_request_under_the_same_key_is_a_conflict(mock):
    api = mock(KEYS).api()
    made = api.post("/projects", {"name": "a"}, headers=KEY).json
    assert api.post("/projects", {"name": "b"}, headers=KEY).json["code"] == "idempotency_key_conflict"
    assert api.delete(f"/projects/{made['id']}", headers=KEY).status_code == 409


def test_a_form_is_the_same_under_another_boundary_and_in_another_order():
    def digest(boundary, *parts):
        body = "".join(f"--{boundary}\r\n{part}\r\n" for part in parts) + f"--{boundary}--\r\n"
        request = Request("POST", "/", "", {"content-type": f"multipart/form-data; boundary={boundary}"}, body.encode())
        return body_digest(SimpleNamespace(request=request, digest=None))

    assert digest("x+1", "a", "b") == digest("y", "b", "a") != digest("y", "a", "c")


def test_a_failure_is_not_remembered(mock):
    api = mock(KEYS).api()
    assert api.post("/projects", {"name": 1}, headers=KEY).status_code == 400
    assert api.post("/projects", {"name": "a"}, headers=KEY).status_code == 201


def test_a_matching_tag_gets_a_304_that_costs_a_request(mock):
    api = mock("etags: {methods: GET}\nlimits: {it: {allow: 4, per: day}}").api()
    tag = api.get("/ping").headers["ETag"]
    unchanged = api.get("/ping", headers={"If-None-Match": f'"other", W/{tag}'})
    assert (unchanged.status_code, unchanged.data, unchanged.headers["ETag"]) == (304, b"", tag)
    assert api.get("/ping", headers={"If-None-Match": '"other"'}).status_code == 200
    assert api.statuses(2, "/ping", headers={"If-None-Match": "*"}) == [304, 429]


def test_the_same_seed_clock_and_calls_give_the_same_bytes(mock):
    server = mock()

    def run(seed):
        api = server.api(seed=seed)
        return [(it.data, list(it.headers)) for it in (api.post("/projects", {"name": "a"}), api.get("/projects"))]

    assert run(1) == run(1) != run(2)


def test_no_request_id_comes_twice_across_sandboxes_and_resets(mock):
    server = mock("request_id: X-Request-Id")
    one, other = server.api(), server.api()
    ids = [it.get("/ping").headers["X-Request-Id"] for it in (one, other)]
    one.sandbox.reset()
    assert len({*ids, one.get("/ping").headers["X-Request-Id"]}) == 3


def test_an_idempotency_key_belongs_to_its_account(mock):
    api = mock("idempotency: {}").api()
    first, second, again = (
        api.post("/projects", {"name": "a"}, token=it, headers={"Idempotency-Key": "k"}) for it in ("ann", "bo", "ann")
    )
    assert (first.json["id"] != second.json["id"], again.json) == (True, first.json)
