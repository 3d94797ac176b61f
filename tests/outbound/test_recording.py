"""`--record`, and replay."""

import json
from base64 import b64encode

import pytest
import yaml

from mockapi.spec import FileError
from tests.outbound.library import library, serving
from tests.outbound.support import LIBRARY, control, served
from tests.support import InProcess, write


@pytest.fixture
def tape(tmp_path):
    return tmp_path / "calls.yaml"


def clients_test(api):
    assert api.get("/v1/books").json == []
    added = api.post("/v1/books", {"title": "Emma", "pages": 474})
    assert added.headers["Location"] == "http://localhost/v1/books/1"
    api.post("/v1/books", {"title": "Persuasion"})
    assert [it["title"] for it in api.get("/v1/books").json] == ["Emma", "Persuasion"]
    assert api.get("/v1/books?q=Pers").json == [{"id": 2, "title": "Persuasion"}]
    assert api.get("/v1/books/1").json == added.json == {"id": 1, "title": "Emma", "pages": 474}
    assert api.delete("/v1/books/1").status_code == 204
    assert api.statuses(3, "/v1/books/1") == [404, 404, 429]


@pytest.mark.parametrize("name", ["calls.yaml", "calls.json"])
def test_a_clients_test_passes_against_the_upstream_and_against_its_recording(proxy, tmp_path, name):
    with serving(library()) as url:
        clients_test(proxy(upstream=url, record=str(tmp_path / name), limit=["9/minute"]))
    replay = InProcess(tmp_path / name)
    for api in (replay.api(), replay.api()):
        clients_test(api)
        assert all(it["recorded"] for it in api.sandbox.requests()[:-1])


def test_the_last_answer_repeats_and_an_unrecorded_call_is_the_documents_and_marked(proxy, listener, tape):
    listener.act = lambda it: it.answer(200, [{"id": len(listener.calls), "title": "Emma"}])
    proxy(record=str(tape)).statuses(2, "/v1/books?q=Em&x=1")
    api = InProcess(tape).api()
    assert [api.get("/books?x=1&q=%45m").json[0]["id"] for _ in range(3)] == [1, 2, 2]
    for path in ("/v1/books", "/v1/books?q=Em", "/v1/books?q=Em&x=1&y=2"):
        assert api.get(path).status_code == 200
    entries = api.sandbox.requests()
    assert [it.get("unrecorded", False) for it in entries] == [False] * 3 + [True] * 3
    assert "(unrecorded)" in entries[-1]["line"]
    control(api, "POST", "stubs", {"match": {"operation": "listBooks"}, "body": []})
    assert api.get("/books?x=1&q=Em").json == []


def test_each_tests_sandbox_replays_its_own_calls(proxy, tape):
    def reads(api):
        assert api.get("/v1/books").json == []

    def writes(api):
        api.post("/v1/books", {"title": "Emma"})
        assert len(api.get("/v1/books").json) == 1

    with serving(library()) as url:
        reads(api := proxy(upstream=url, record=str(tape)))
        api.sandbox.reset()
        writes(api)
    replay = InProcess(tape)
    writes(replay.api())
    reads(replay.api())


AWKWARD = [
    "1e3",
    "0o7",
    "0x1F",
    "007",
    "null",
    "",
    "no",
    " a ",
    "a\nb\n\n",
    "\n x",
    "a\r\nb",
    "\0\x85\u2028é😀",
    "a: b #",
]


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        (json.dumps({it: it for it in [*AWKWARD, "<<"]} | {"n": [1.5, 1e-7, 1e22, -0.0, None]}), "application/json"),
        ('{"id": 123456789012345678901234567890}', "application/json"),
        ("[" * 100 + "]" * 100, "application/json"),
        ("null", "application/json"),
        ("{broken", "application/json"),
        ("a,b\r\n1,2\n\n", "text/csv"),
        ("data: 1\n\ndata: 2\n\n", "text/event-stream"),
        (bytes(range(256)), "application/octet-stream"),
    ],
    ids=lambda it: repr(it)[:20],
)
def test_any_body_is_replayed_as_it_was(proxy, listener, tape, body, media_type):
    body = body.encode() if isinstance(body, str) else body
    listener.act = lambda it: it.answer(200, body, ("Vary", "A"), ("Vary", "B"), content_type=media_type)
    recording = proxy(record=str(tape))
    assert [recording.put("/v1/files/a b", data=body, content_type="x/y").data for _ in "12"] == [body] * 2
    answer = InProcess(tape).api().put("/v1/files/a b", data=body, content_type="x/y")
    assert (answer.content_type, answer.headers.getlist("Vary")) == (media_type, ["A", "B"])
    assert answer.data == body or json.loads(answer.data) == json.loads(body)


def test_the_file_holds_no_credential_and_replays_with_other_ones(proxy, listener, tape):
    def echo(visit):
        body = {"seen": dict(visit.headers), "url": visit.path, "said": visit.body.decode(), "key": "colour"}
        body |= {"tokens": ["SECRET-0f-a-list-1"]}
        issued = {"access_token": "SECRET-issued", "link": "https://files.example/a?sig=1&api_key=SECRET-link"}
        visit.answer(200, body | issued, ("Set-Cookie", "id=SECRET-session; Path=/"), ("X-Auth-Token", "SECRET-header"))

    def calls(api, word):
        basic = b64encode(f"me:{word}-basic".encode()).decode()
        return [
            api.put("/v1/files/a", {"user": "me", "password": f"{word}-json"}, token=f"{word}-bearer"),
            api.put(f"/v1/files/b?card={word}-query", data={"client_secret": f"{word}-form", "a": "1"}, token=None),
            api.get("/v1/files/c", token=None, headers={"Authorization": f"Basic {basic}"}),
            api.get("/v1/files/d", headers={"Cookie": f"visit={word}-cookie; other={word}-too"}),
        ]

    listener.act = echo
    recording = proxy(record=str(tape), upstream_header=["X-Gate: SECRET-gate", "X-Api-Key: SECRET-option"])
    assert calls(recording, "SECRET")[0].json["access_token"] == "SECRET-issued"
    text = tape.read_text()
    assert not any(it in text for it in ("SECRET", recording.sandbox.token, b64encode(b"me:SECRET").decode()))
    api = InProcess(tape).api()
    assert [(it.json["access_token"], it.json["key"]) for it in calls(api, "OTHER")] == [("***", "colour")] * 4


def test_a_credential_in_a_path_is_masked_and_a_date_beside_one_is_not(proxy, listener, tape, tmp_path):
    paths = {"/hooks/{hook_token}": {"get": {"responses": {"200": {"description": ""}}}}}
    dates = {"created": "2030-01-01", "passwordChangedAt": "2030-01-01"}
    listener.act = lambda it: it.answer(200, dates, ("X-Odd", "\xff"))
    proxy(write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": paths}), record=str(tape)).get("/hooks/SECRET-path")
    assert "SECRET" not in tape.read_text()
    assert InProcess(tape).api().get("/hooks/another-one").json == dates


def test_a_person_can_edit_a_recording(proxy, listener, tape):
    listener.act = lambda it: it.answer(201, {"id": 1, "title": "Emma"})
    proxy(record=str(tape)).post("/v1/books", {"title": "Emma"})
    assert yaml.safe_load(tape.read_text())["stubs"] == [
        {
            "match": {"operation": "addBook", "method": "POST", "path": "/books", "body": {"title": "Emma"}},
            "exact": True,
            "status": 201,
            "headers": {"Content-Type": "application/json"},
            "body": {"id": 1, "title": "Emma"},
        }
    ]
    edited = tape.read_text().replace("title: Emma", 'title: "***"', 1).replace("id: 1", "id: 42")
    tape.write_bytes(("\ufeff" + edited).replace("\n", "\r\n").encode())
    assert InProcess(tape).api().post("/v1/books", {"title": "Any"}).json == {"id": 42, "title": "Emma"}
    proxy(record=str(tape))  # it is still known as a recording, and stays until there is a call
    assert "id: 42" in tape.read_text()


def test_a_file_that_mockapi_did_not_record_is_never_overwritten(proxy, listener, tmp_path, tape):
    own = write(tmp_path, "own.yaml", "spec: api.yaml\n# x-recorded-by: mockapi\n")
    (tmp_path / "link.yaml").symlink_to(own)
    for path in (own, tmp_path / "link.yaml", tmp_path):
        with pytest.raises(FileError, match=r"^--record: .*mockapi did not record it"):
            proxy(record=str(path))
    with pytest.raises(FileError, match=r"^--record: .*No such file or directory\.$"):
        proxy(record=str(tmp_path / "missing/calls.yaml"))
    api = proxy(record=str(tape))
    with pytest.raises(FileError, match="It is being served"):
        proxy(tape, record=str(tape))
    tape.write_text("mine now")
    assert api.get("/v1/files/a").status_code == 200
    assert (own.read_text()[:4], tape.read_text()) == ("spec", "mine now")


def test_a_fixtures_ordinary_stubs_start_every_sandbox(tmp_path):
    stub = {"match": {"operation": "getBook", "path": "/v1/books/7"}, "body": {"title": "Seven"}, "times": 1}
    api = served(tmp_path, LIBRARY, stubs=[stub]).api()
    assert api.get("/v1/books/7").json["title"] == "Seven"
    assert control(api, "GET", "stubs")["stubs"][0]["hits"] == 1
    api.sandbox.reset()
    assert api.get("/v1/books/7").json["title"] == "Seven"


@pytest.mark.parametrize(
    ("stub", "named"),
    [
        ({"match": "getBok"}, 'Did you mean "getBook"?'),
        ({"match": "getBook", "body": {"title": 7}}, "/title"),
        ({"match": "getBook", "text": "a"}, "only with exact"),
        ({"match": "getBook", "exact": True, "body_base64": "a"}, "not base64"),
        ({"match": "getBook", "exact": True, "body": 1, "text": "a"}, "Keep one"),
    ],
)
def test_a_mistake_in_a_stub_stops_the_start(tmp_path, stub, named):
    with pytest.raises(FileError, match=r"stubs\[0\]") as raised:
        served(tmp_path, LIBRARY, stubs=[stub])
    assert named in str(raised.value)


def test_ordinary_data_replays_unchanged_and_each_key_gets_its_own_answer(proxy, listener, tape, tmp_path):
    def body(key):
        payment = {"authorization": {"state": "approved", "amount": 1250}, "status": "approved"}
        return payment | {"secretary": "Jane Doe", "key": f"photos/{key}", "language": "english", "tokens": ["a"]}

    keys = ["new-checkout-flow.json", "legacy-billing-page.json"]
    paths = {"/flags/{key}": {"get": {"responses": {"200": {"description": ""}}}}}
    listener.act = lambda it: it.answer(200, body(it.path.rpartition("/")[2]), ("Set-Cookie", "lang=english"))
    recording = proxy(write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": paths}), record=str(tape))
    assert [recording.get(f"/flags/{it}").status_code for it in keys] == [200, 200]
    api = InProcess(tape).api()
    assert [api.get(f"/flags/{it}").json for it in keys[::-1]] == [body(it) for it in keys[::-1]]


def test_secrets_in_urls_and_in_a_long_list_are_left_out(capped, proxy, listener, tape):
    rows = [{"pagerduty_token": f"SECRET-{it}", "note": f"use SECRET-{it}"} for it in range(6000)]
    urls = {"db": "postgres://app:SECRET-db@db/app", "file": "https://files.example/a?X-Amz-Signature=SECRET-signed"}
    listener.act = lambda it: it.answer(200, [urls, *rows])
    proxy(record=str(tape)).get("/v1/books")
    assert ("SECRET" in tape.read_text(), tape.read_text().count("note:")) == (False, 6000)


@pytest.mark.parametrize(("other", "is_kept"), [("/users/{id}", False), ("/checkout/sessions/{id}", True)])
@pytest.mark.parametrize("name", ["session_id", "sessionId"])
def test_a_sessions_id_is_a_credential_unless_sessions_are_records(
    proxy, listener, tape, tmp_path, name, other, is_kept
):
    paths = {it: {"get": {"responses": {"200": {"description": ""}}}} for it in ("/login", other)}
    listener.act = lambda it: it.answer(200, {name: "8f14e45fceea167a5a36"})
    recording = proxy(write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": paths}), record=str(tape))
    recording.get(f"/login?{name}=c9f0f895fb98ab9159f5")
    assert [it in tape.read_text() for it in ("8f14e45fceea167a5a36", "c9f0f895fb98ab9159f5")] == [is_kept] * 2
