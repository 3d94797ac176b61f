import pytest

from mockapi.answers.canned import Canned
from tests.answers.shapes import COUNT, FLAG, TEXT, array, get, post, record
from tests.spec.documents import content
from tests.support import InProcess, in_process, write

USER = record(
    "id",
    "name",
    "role",
    id=COUNT,
    name=TEXT,
    role={"enum": ["admin", "guest"]},
    home=record("city", city=TEXT, zip=TEXT),
)
PAGE = record("data", data=array(USER), has_more=FLAG, next_cursor={"type": ["string", "null"]}, total=COUNT)
FILE = {"application/pdf": {"schema": TEXT | {"format": "binary"}}, "text/csv": {"schema": TEXT}}


@pytest.fixture
def api(serve):
    one = get(
        {"application/json": {"schema": USER}, "application/xml": {"schema": USER}},
        headers={"X-Age": {"schema": COUNT}},
    )
    one["get"]["responses"]["404"] = content(record("code", code={"enum": ["conflict", "not_found"]}))
    listing = {"get": {"operationId": "list", "responses": {"200": content(PAGE)}}}
    download = {"get": {"operationId": "file", "responses": {"200": {"content": FILE}}}}
    return serve({"/users/{id}": one, "/users": listing | post(USER, "create"), "/file": download})


def refusal(api, match, **answer):
    sent = api.http.post(f"/_mock/sandboxes/{api.sandbox.id}/stubs", json={"match": {"operation": match}} | answer)
    assert sent.status_code == 422, sent.text
    return sent.text


def test_a_stub_names_only_what_it_cares_about_and_keeps_the_path_s_id(api):
    api.sandbox.stub("it", body={"name": "Ada", "home": {"zip": "1"}}, headers={"X-Age": "3"})

    for number in (7, 8):
        user = api.get(f"/users/{number}")
        assert (user.json["id"], user.json["name"], user.json["home"]["zip"]) == (number, "Ada", "1")
        assert (user.json["home"].keys(), user.headers["X-Age"]) == ({"city", "zip"}, "3")
    assert "<name>Ada</name>" in api.get("/users/7", headers={"Accept": "application/xml"}).text


def test_a_stubbed_write_repeats_its_request_and_stores_nothing(api):
    before = api.get("/users").json
    api.sandbox.stub("create", body={"role": "guest"}, times=1)

    user = api.post("/users", {"name": "Mine", "role": "admin"}).json
    assert (user["name"], user["role"], api.get("/users").json) == ("Mine", "guest", before)
    assert api.post("/users", {"name": "Mine", "role": "admin"}).json["role"] == "admin"
    assert [it["hits"] for it in api.sandbox.stubs()] == [1]


def test_a_stubbed_list_has_rows_of_its_own_and_ends(api):
    api.sandbox.stub("list", body={"data": [{"name": it} for it in "abc"]})

    page = api.get("/users").json
    assert ([it["name"] for it in page["data"]], len({it["id"] for it in page["data"]})) == (list("abc"), 3)
    assert (page["has_more"], page["next_cursor"], page["total"]) == (False, None, 3)


def test_the_newest_stub_that_matches_the_query_headers_or_body_wins(api):
    api.sandbox.stub({"path": "/users/*"}, body={"name": "any"})
    api.sandbox.stub({"path": "/users/5"}, status=404)
    api.sandbox.stub({"operation": "it", "query": {"v": 2}, "headers": {"X-Team": "a"}}, body={"name": "team"})
    api.sandbox.stub({"operation": "create", "body": {"name": "x"}}, body={"id": 99})

    assert api.get("/users/5").json == {"code": "not_found"}
    assert api.get("/users/5?v=2", headers={"x-team": "a"}).json["name"] == "team"
    assert api.get("/users/6?v=2").json["name"] == "any"
    assert [api.post("/users", {"name": it}).json["id"] == 99 for it in "xy"] == [True, False]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"body": {"role": "owner"}}, "At /role"),
        ({"status": 418}, "is not a status of this operation"),
        ({"headers": {"X-Age": "old"}}, "X-Age"),
        ({"body": "<p>", "content_type": "text/html"}, "is not a media type of this 200"),
        ({"events": [1]}, "declares no stream"),
    ],
)
def test_one_that_breaks_the_document_is_refused_unless_it_is_unchecked(api, answer, cause):
    assert cause in refusal(api, "it", **answer)
    assert api.sandbox.stubs() == []

    api.sandbox.stub("it", unchecked=True, **answer)
    assert api.get("/users/1").status_code == answer.get("status", 200)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"headers": {"Content-Length": "1"}}, "sets content-length itself"),
        ({"headers": {"transfer-encoding": "chunked"}}, "sets transfer-encoding itself"),
        ({"example": "none"}, "is not an example"),
        ({"body_base64": "!"}, "not base64"),
        ({"body": 1, "events": []}, "only one of"),
        ({"status": 204, "body": {}}, "has no body"),
    ],
)
def test_one_that_cannot_be_sent_is_refused_even_unchecked(api, answer, cause):
    assert cause in refusal(api, "it", unchecked=True, **answer)


@pytest.mark.parametrize(
    ("answer", "media_type", "body"),
    [
        ({"body": "a,b\n", "headers": {"content-type": "text/csv"}}, "text/csv", b"a,b\n"),
        ({"body_base64": "JVBERv8="}, "application/pdf", b"%PDF\xff"),
        ({"body": "{broken", "content_type": "application/json", "unchecked": True}, "application/json", b"{broken"),
    ],
)
def test_any_media_type_can_be_stubbed(api, answer, media_type, body):
    api.sandbox.stub("file", **answer)

    assert (api.get("/file").content_type, api.get("/file").data) == (media_type, body)


def test_a_stub_is_built_once(api, monkeypatch):
    api.sandbox.stub("list", body={"total": 9})
    monkeypatch.setattr(Canned, "_over", None)

    assert [api.get("/users").json["total"] for _ in range(2)] == [9, 9]


@pytest.mark.parametrize("profile", ["hosttracker", "newsfeed", "zactonz"])
def test_every_operation_of_a_built_in_profile_takes_a_stub(profile):
    server = in_process(profile)
    sandbox, operations = server.api().sandbox, server.app.site.engine.profile.document.operations

    assert len([sandbox.stub(name, headers={"X-Stubbed": "1"}) for name in operations]) == len(operations)


def test_a_built_in_profile_s_own_handler_gives_way_to_a_stub_or_a_fixture_s_answer(tmp_path):
    fixture = {"extends": "hosttracker", "answers": {"getAccount": {"body": {"a": 2}}}}
    api = InProcess(write(tmp_path, "mock.json", fixture)).api()
    assert api.get("/account").json == {"a": 2}

    api.sandbox.stub("getAccount", body={"a": 1}, unchecked=True)
    assert api.get("/account").json["a"] == 1
    assert api.get("/account", token="wrong").status_code == 401
