"""What a client wrote is what it reads back, and what it did to a record has happened."""

import pytest
from click.testing import CliRunner

from mockapi.cli.commands import main
from mockapi.profiles.generic import expanding
from mockapi.sandbox import records
from tests.generic.parts import FLAG, NUMBER, TEXT, TIME, collection, enum, last_entry, many, operation, thing
from tests.spec.documents import content, ref
from tests.support import START

MAYBE_TIME = TIME | {"type": ["string", "null"]}
BINARY = {"type": "string", "format": "binary"}
NAMED = thing(name=TEXT)


def test_a_record_is_complete_when_it_is_made(serve):
    members = {"title": TEXT, "status": enum("done", "open"), "owner": TEXT}
    api = serve(collection("/tasks", thing("id", *members, id=TEXT, **members), thing(**members)))

    made = api.post("/tasks", {"title": "a"}).json
    assert (made.keys(), made["status"]) == ({"id", *members}, "open")
    assert [api.get(f"/tasks/{made['id']}").json] == api.get("/tasks").json["data"] == [made]
    assert api.patch(f"/tasks/{made['id']}", {"title": "b"}).json == made | {"title": "b"}


def test_a_contradiction_keeps_the_client_s_value_and_is_reported(serve, tmp_path):
    api = serve(collection("/people", thing("id", "name", id=TEXT, name=TEXT | {"maxLength": 5}), NAMED))

    made = api.post("/people", {"name": "Alexander"}).json
    assert "contradicts itself: it accepts this name" in last_entry(api)["warning"]
    assert made["name"] == api.get(f"/people/{made['id']}").json["name"] == "Alexander"
    said = CliRunner().invoke(main, ["validate", str(tmp_path / "mock.json")]).output
    assert "POST /people: the document contradicts itself: name has a stricter `maxLength`" in said


def test_a_new_record_looks_new(serve):
    own = {"archived": FLAG, "deleted_at": MAYBE_TIME, "closedAt": TIME, "createdAt": TIME, "updatedAt": TIME}
    own |= {"state": enum("cancelled", "pending"), "comment_count": NUMBER, "enabled": FLAG}
    api = serve(collection("/things", thing(id=TEXT, name=TEXT, **own), NAMED))

    made = api.post("/things", {"name": "A"}).json
    assert made == {"id": made["id"], "name": "A", "archived": False, "deleted_at": None, "enabled": True} | {
        "createdAt": START,
        "updatedAt": START,
        "state": "pending",
        "comment_count": 0,
    }


def test_a_fixture_gives_a_new_record_its_first_values(serve):
    paths = collection("/things", thing(id=TEXT, name=TEXT, state=enum("pending", "live")), NAMED)

    assert (
        serve(paths, collections={"things": {"initial": {"state": "live"}}}).post("/things", {}).json["state"] == "live"
    )


def test_a_count_of_records_varies_and_is_consistent_in_time(serve):
    order = thing(id=TEXT, name=TEXT, status=enum("new", "paid", "sent"), price=NUMBER, created=TIME, updated=TIME)
    rows = serve(collection("/orders", order), records={"orders": 25}).sandbox.records("orders")

    distinct = {name: len({it[name] for it in rows}) for name in order["properties"]}
    assert (distinct["id"], distinct["status"], distinct["created"]) == (25, 3, 25)
    assert min(distinct["name"], distinct["price"]) > 10
    assert all(it["created"] <= it["updated"] <= START for it in rows)


def test_a_refused_batch_makes_no_record_and_uses_no_id(serve):
    item = thing(id=NUMBER | {"readOnly": True}, name=TEXT)
    paths = collection("/things", item) | {
        "/things": {"post": operation(many(item), many(item)), "get": operation(many(item))}
    }
    tried, fresh = (serve(paths, plans={"free": {"caps": {"things": 2}}}, records={"things": []}) for _ in "ab")

    assert tried.post("/things", [{}, {}, {}]).status_code == 403
    assert tried.get("/things").json == []
    assert tried.post("/things", [{}]).json == fresh.post("/things", [{}]).json


def test_an_id_that_a_request_gives_becomes_the_record_that_an_answer_shows(serve):
    team = thing("id", "name", id=TEXT, name=TEXT)
    paths = collection("/teams", team) | collection("/goals", thing(id=TEXT, team=team), thing(team=TEXT, team_id=TEXT))
    api = serve(paths, records={"teams": [{"id": "t1", "name": "Red"}]})

    assert [api.post("/goals", {it: "t1"}).json["team"] for it in ("team", "team_id")] == [
        {"id": "t1", "name": "Red"}
    ] * 2


def test_a_link_joins_collections_and_a_fixture_says_what_deletion_does(serve):
    paths = collection("/people", thing(id=TEXT, name=TEXT)) | collection(
        "/cars", thing(id=TEXT, driver=TEXT, spare=many(TEXT))
    )
    link = {"operationId": "getPeopleById", "parameters": {"id": "$response.body#/driver"}}
    paths["/cars/{id}"]["get"]["responses"]["200"]["links"] = {"driver": link}
    setups = {"people": {"samples": False}, "cars": {"references": {"spare": {"to": "people", "on_delete": "detach"}}}}
    api = serve(paths, collections=setups, records={"people": [{"id": "a"}, {"id": "b"}]})

    assert api.post("/cars", {"driver": "z"}).json["message"] == "driver: there is no people z"
    api.post("/cars", {"id": "c", "driver": "a", "spare": ["a", "b"]})
    api.delete("/people/b")
    assert api.get("/cars/c").json == {"id": "c", "driver": "a", "spare": ["a"]}


def test_a_record_shows_under_its_parent_even_without_a_member_for_it(serve):
    note = thing(id=TEXT, name=TEXT)
    api = serve(collection("/notes", note) | collection("/books", note) | collection("/books/{book}/notes", note))

    made = api.post("/books/a/notes", {"name": "A"}).json
    assert api.get("/notes").json["data"] == api.get("/books/a/notes").json["data"] == [made]
    assert api.get("/books/b/notes").json["data"] == []
    assert api.get(f"/books/b/notes/{made['id']}").status_code == 404


def test_an_id_expands_in_place(serve):
    customer = thing(id=TEXT, name=TEXT)
    charge = thing(id=TEXT, customer={"anyOf": [TEXT, customer]})
    paths = collection("/customers", customer) | collection("/charges", charge, query={"expand[]": many(TEXT)})
    api = serve(paths, records={"customers": [{"id": "c1", "name": "Ann"}], "charges": [{"id": "1", "customer": "c1"}]})

    assert api.get("/charges").json["data"][0]["customer"] == "c1"
    assert api.get("/charges?expand[]=data.customer").json["data"][0]["customer"] == {"id": "c1", "name": "Ann"}


@pytest.mark.parametrize(
    ("action", "change"),
    [
        ("/cancel", {"status": "canceled", "canceled_at": START}),
        (":close", {"status": "CLOSED"}),
        ("/mark_as_paid", {"is_paid": True}),
        ("/escalate", {"level": 2, "canceled_at": START}),
        ("/ping", {}),
    ],
)
def test_an_action_sets_what_it_names_in_its_own_record(serve, action, change):
    order = thing(
        id=TEXT, status=enum("open", "canceled", "CLOSED"), canceled_at=MAYBE_TIME, is_paid=FLAG, level=NUMBER
    )
    paths = collection("/orders", order, thing(level=NUMBER))
    paths["/orders/{id}" + action] = {"post": operation(order, operationId="act")}
    own = {"actions": {"act": change | {"canceled_at": "$now"}}} if "level" in change else {}
    api = serve(paths, collections={"orders": own})
    made, other = api.post("/orders", {}).json, api.post("/orders", {}).json

    assert api.post(f"/orders/{made['id']}{action}").json == made | change
    assert api.get("/orders").json["data"] == [made | change, other]


def test_settings_read_back(serve):
    settings = thing("theme", theme=enum("dark", "light"), size=NUMBER)
    api = serve({"/settings": {"get": operation(settings), "patch": operation(settings, settings | {"required": []})}})
    before = api.get("/settings").json

    api.patch("/settings", {"size": 3})
    assert api.get("/settings").json == before | {"size": 3}


@pytest.fixture
def jobs(serve):
    job = thing("id", "status", id=TEXT, status=enum("failed", "running", "pending", "done", "cancelled"))
    accepted = operation(thing(job_id=TEXT, status=job["properties"]["status"], status_url=TEXT), status=202)
    accepted["responses"]["202"]["headers"] = {"Location": {"schema": TEXT}}
    paths = {"/reindex": {"post": accepted}, "/jobs/{id}": {"get": operation(ref("Job"))}}
    paths["/jobs/{id}/cancel"] = {"post": operation(ref("Job"))}
    return lambda **keys: serve(paths, {"Job": job}, **keys)


def test_a_202_starts_a_job_that_lives_at_the_mock_and_ends_after_three_polls(jobs):
    api = jobs()

    accepted = api.post("/reindex")
    url = f"http://localhost/jobs/{accepted.json['job_id']}"
    assert (accepted.json["status"], accepted.json["status_url"], accepted.headers["Location"]) == ("pending", url, url)
    assert [api.get(url).json["status"] for _ in range(4)] == ["pending", "running", "done", "done"]
    assert api.get("/jobs/never-started").json["status"] == "done"


def test_a_job_follows_the_clock_as_the_fixture_says_unless_it_is_cancelled(jobs):
    api = jobs(collections={"jobs": {"job": {"takes": "1m", "polls": 0, "states": ["running", "failed"]}}})
    urls = [api.post("/reindex").headers["Location"] for _ in "ab"]
    api.post(urls[1] + "/cancel")

    api.clock.advance(seconds=59)
    assert [api.get(urls[0]).json["status"] for _ in range(5)] == ["running"] * 5
    api.clock.advance(seconds=1)
    assert [api.get(it).json["status"] for it in urls] == ["failed", "cancelled"]


@pytest.fixture
def files(serve):
    file = thing(id=TEXT, name=TEXT, bytes=NUMBER, mimeType=TEXT, sha1=TEXT)
    raw = {"requestBody": content(BINARY, "*/*")}
    paths = collection("/files", file)
    paths["/files"]["post"] = operation(file, query={"name": TEXT}, status=201) | raw
    sends = {"responses": {"200": content(BINARY, "application/octet-stream")}}
    paths |= {
        "/files/{id}/download": {"get": sends},
        "/files/{id}/preview": {"get": sends, "put": operation(status=204) | raw},
    }
    return serve(paths | {"/scan": {"post": operation(thing(size=NUMBER)) | raw}})


def test_an_upload_is_described_and_comes_back(files):
    made = files.post("/files?name=h.txt", data=b"hello", content_type="text/plain").json
    path = f"/files/{made['id']}"
    files.put(f"{path}/preview", data=b"\x89PNG", content_type="image/png")

    sha1 = "aaf4c61ddcc5e8a2dabede0f3b482cd9aea9434d"
    assert made == {"id": made["id"], "name": "h.txt", "bytes": 5, "mimeType": "text/plain", "sha1": sha1}
    assert files.get(path).json == made
    got = [files.get(f"{path}/{it}") for it in ("download", "preview")]
    assert [(it.data, it.mimetype) for it in got] == [(b"hello", "text/plain"), (b"\x89PNG", "image/png")]
    assert files.post("/scan", data=b"abc", content_type="text/plain").json == {"size": 3}


def test_uploaded_bytes_count_towards_the_sandbox_s_bound_until_they_are_deleted(files, monkeypatch):
    monkeypatch.setattr(records, "MAX_BYTES", 15_000)

    def upload():
        return files.post("/files", data=b"x" * 10_000, content_type="text/plain")

    first = upload().json
    assert (upload().json["code"], len(files.sandbox.records("files"))) == ("mock_full", 1)
    files.delete(f"/files/{first['id']}")
    assert upload().status_code == 201


def test_stateless_keeps_nothing_and_a_deleted_record_mentions_it(serve):
    paths = collection("/things", thing(id=TEXT, name=TEXT), query={"cursor": TEXT, "sort": TEXT})
    api = serve(paths, stateless=True)
    listed = api.get("/things").json

    assert api.post("/things", {"name": "A"}).json["name"] == "A"
    assert [api.delete("/things/7").status_code for _ in "ab"] == [204, 204]
    assert (api.get("/things/7").json["id"], api.get("/things?sort=sort").json) == ("7", listed)

    api = serve(paths)
    api.delete("/things/7")
    assert "--stateless" in api.get("/things/7").json["message"]


def test_a_job_may_have_only_a_path_for_its_status(serve):
    report = thing("id", "state", id=TEXT, state=enum("FAILED", "QUEUED", "COMPLETE"))
    api = serve(
        {"/reports": {"post": operation(report, NAMED, status=202)}, "/reports/{id}/status": {"get": operation(report)}}
    )

    accepted = api.post("/reports", {})
    assert accepted.headers["Location"] == f"http://localhost/reports/{accepted.json['id']}/status"
    assert [api.get(accepted.headers["Location"]).json["state"] for _ in range(3)] == ["QUEUED", "QUEUED", "COMPLETE"]


def test_a_202_with_nowhere_to_poll_has_not_failed_already(serve):
    api = serve({"/ping": {"post": operation(thing(status=enum("failed", "done", "error", "queued")), status=202)}})

    assert api.post("/ping").json == {"status": "queued"}


def test_what_is_posted_under_a_record_is_not_taken_for_it(serve):
    task = thing(id=TEXT, name=TEXT)
    paths = collection("/tasks", task) | {"/tasks/{id}/notes": {"post": operation(task, NAMED, status=201)}}
    api = serve(
        paths | {"/tasks/{id}/duplicate": {"post": operation(task)}}, records={"tasks": [{"id": "t", "name": "A"}]}
    )

    assert api.post("/tasks/t/notes", {"name": "B"}).json["name"] == "B"
    copy = api.post("/tasks/t/duplicate").json
    assert api.get("/tasks").json["data"] == [{"id": "t", "name": "A"}, {"id": copy["id"], "name": "A"}]


def test_a_batch_path_creates_in_its_collection(serve):
    paths = collection("/tasks", thing(id=TEXT, name=TEXT)) | {"/tasks/batch": {"post": operation(body=many(NAMED))}}
    api = serve(paths)

    api.post("/tasks/batch", [{"name": "A"}, {"name": "B"}])
    assert [it["name"] for it in api.get("/tasks").json["data"]] == ["A", "B"]


def test_an_expansion_that_multiplies_is_refused(serve, monkeypatch):
    monkeypatch.setattr(expanding, "MAX_IN_ANSWER", 100)
    node = thing(id=TEXT, node_ids=many(TEXT), nodes=many(ref("Node")))
    paths = collection("/nodes", ref("Node"), thing(id=TEXT, node_ids=many(TEXT)), query={"expand": TEXT})
    api = serve(paths, {"Node": node}, records={"nodes": [{"id": "a", "node_ids": ["a"] * 9}]})

    assert [api.get(f"/nodes?expand=nodes.nodes{it}").status_code for it in ("", ".nodes")] == [200, 400]


def test_no_time_of_a_new_record_is_from_before_it_was_made(serve):
    old = TIME | {"example": "2019-05-24T17:18:28Z"}
    made = serve(collection("/keys", thing(id=TEXT, name=TEXT, date_sent=old, expires_at=old), NAMED)).post("/keys", {})

    assert (made.json["date_sent"], made.json["expires_at"]) == (START, "2030-03-31T09:00:00Z")


def test_included_holds_the_records_that_relationships_name(serve):
    user = thing(id=TEXT, type=TEXT, attributes=NAMED)
    post = thing(id=TEXT, relationships=thing(author=thing(data=thing(type=TEXT, id=TEXT))))
    paths = collection("/users", user) | collection(
        "/posts", post, query={"include": TEXT}, page={"included": many(user)}
    )
    ann = {"id": "u1", "type": "users", "attributes": {"name": "Ann"}}
    by_ann = {"relationships": {"author": {"data": {"type": "users", "id": "u1"}}}}
    api = serve(paths, records={"users": [ann, {"id": "u2"}], "posts": [by_ann, by_ann]})

    assert [api.get(f"/posts{it}").json["included"] for it in ("?include=author", "")] == [[ann], []]
