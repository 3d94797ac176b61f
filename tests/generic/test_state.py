import pytest

from mockapi.profiles.generic import state
from mockapi.sandbox import records
from mockapi.spec import FileError
from tests.spec.documents import content, source
from tests.support import START, START_SECONDS, InProcess, in_process, write


@pytest.fixture
def empty(notes):
    return in_process(notes).api(records={"books": []})


def add(api, title="A", **more):
    return api.post("/books", {"data": {"title": title, **more}})


def titles(api, query=""):
    return [each["title"] for each in api.get(f"/books{query}").json["data"]]


def test_a_record_s_life_is_the_same_from_every_operation(empty):
    api = empty
    created = add(api, pin="1234", id="bk_ignored0", shelf={"row": 1, "bay": 2})
    book = created.json["data"]
    path = f"/books/{book['id']}"
    stamps = {"id": book["id"], "created_at": START, "updated_at": START_SECONDS}
    assert book == {"title": "A", "lang": "en", "shelf": {"row": 1, "bay": 2}} | stamps
    assert (created.status_code, created.headers["Location"]) == (201, f"http://localhost{path}")
    assert book["id"] != "bk_ignored0"
    assert api.get(path).json == {"data": book}
    assert api.get("/books").json == {"data": [book], "meta": {"next_cursor": None, "has_more": False, "total": 1}}

    api.clock.advance(seconds=60)
    stamps["updated_at"] += 60
    api.patch(path, {"data": {"shelf": {"row": 5}}})
    assert api.get(path).json["data"] == book | stamps | {"shelf": {"row": 5, "bay": 2}}

    assert api.patch(path, {"data": {"shelf": None}}).json["data"]["shelf"] is None

    api.put(path, {"data": {"title": "B"}})
    assert api.get(path).json["data"] == {"title": "B", "lang": "en"} | stamps

    assert api.delete(path).status_code == 204
    after = [api.get(path), api.delete(path), api.patch(path, {}), api.get(f"{path}/notes"), api.get(f"{path}/cover")]
    assert [each.status_code for each in after] == [404] * 5
    assert titles(api) == []


def test_the_example_s_rows_are_the_first_records(api):
    assert api.get("/books").json["meta"] == {"next_cursor": None, "has_more": False, "total": 1}
    assert api.get("/books?cursor=abc").json["meta"]["has_more"] is False
    assert api.get("/books/bk_00000001").json["data"]["title"] == "Fjords"
    assert api.get("/books/bk_whatever").json["data"]["id"] == "bk_whatever"

    add(api)
    api.patch("/books/bk_00000001", {"data": {"title": "Sounds"}})
    assert (titles(api), titles(api, "?limit=1")) == (["Sounds", "A"], ["Sounds"])
    api.delete("/books/bk_00000001")
    assert titles(api) == ["A"]


def test_sandboxes_share_no_records_and_reset_forgets_them(api, notes):
    add(api)

    assert titles(in_process(notes).api()) == ["Fjords"]
    api.sandbox.reset()
    assert titles(api) == ["Fjords"]


def test_a_nested_collection_keeps_each_parent_s_records_apart(api):
    first = api.post("/books/bk_0000000a/notes", {"text": "a"}).json
    api.post("/books/bk_0000000b/notes", data="<note id='7'><text>b</text></note>", content_type="application/xml")

    assert first == {"id": 101, "book_id": "bk_0000000a", "text": "a"}
    assert api.get("/books/bk_0000000a/notes").json == [first]
    assert api.get("/books/bk_0000000b/notes/7").json == {"id": 7, "book_id": "bk_0000000b", "text": "b"}
    assert api.post("/books/bk_0000000b/notes", {"id": 7}).status_code == 409


def test_a_cursor_survives_the_deletion_of_its_record(empty):
    api = empty
    books = [add(api, title).json["data"] for title in "ABCDE"]
    cursor = api.get("/books?limit=2").json["meta"]["next_cursor"]
    api.delete(f"/books/{books[1]['id']}")

    assert titles(api, f"?limit=2&cursor={cursor}") == ["C", "D"]
    assert api.get("/books?cursor=nonsense").status_code == 400


def test_a_bare_array_is_paged_by_a_link_header(notes):
    api = in_process(notes).api(page_size=2, stock={"operation": "listNotes", "count": 5})

    pages = [api.get(f"/books/bk_0000000a/notes?per_page=50&page={number}") for number in (1, 2, 3)]
    assert [[note["id"] for note in page.json] for page in pages] == [[101, 102], [103, 104], [105]]
    assert pages[0].headers["Link"] == '<http://localhost/books/bk_0000000a/notes?per_page=50&page=2>; rel="next"'
    assert "Link" not in pages[2].headers


@pytest.mark.parametrize(("style", "start"), [("offset", "2"), ("after", "bk_0000000B"), ("page", "2")])
def test_a_fixture_declares_paging(serving, style, start):
    paging = {"style": style, "param": "from", "size": 2, "next": "meta.next_cursor"}
    seeds = [{"id": f"bk_0000000{title}", "title": title} for title in "ABC"]
    api = serving(records={"books": seeds}, collections={"books": {"paging": paging}})

    assert (titles(api), titles(api, f"?from={start}")) == (["A", "B"], ["C"])
    assert api.get("/books").json["meta"] == {"next_cursor": start, "has_more": True, "total": 3}


def test_a_cap_refuses_one_more_until_one_is_deleted(serving):
    api = serving(plans={"free": {"caps": {"books": 2, "notes": 1}}}, records={"books": [{"title": "A"}]})
    second = add(api).json["data"]["id"]

    refused = add(api)
    assert (refused.status_code, refused.json["type"]) == (403, "package_limit")
    api.delete(f"/books/{second}")
    assert add(api).status_code == 201
    assert [api.post(f"/books/bk_0000000{it}/notes", {}).status_code for it in "aab"] == [201, 403, 201]


def test_a_fixture_seeds_by_parent_and_turns_samples_or_state_off(serving):
    seeds = {"notes": {"bk_0000000a": [{"id": 1, "text": "a"}]}}
    api = serving(records=seeds, collections={"notes": {"samples": False}, "*": False})

    assert api.get("/books/bk_0000000a/notes").json == [{"id": 1, "book_id": "bk_0000000a", "text": "a"}]
    assert api.get("/books/bk_0000000b/notes/1").status_code == 404
    assert add(api).status_code == 201
    assert titles(api) == ["Fjords"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"plans": {"free": {"caps": {"book": 1}}}}, 'plans.free.caps.book: .*Did you mean "books"'),
        ({"collections": {"boks": False}}, 'collections.boks: .*Did you mean "books"'),
        ({"records": {"books": [{"titel": "A"}]}}, r'records.books\[0\].titel: .*Did you mean "title"'),
        ({"records": {"books": [{"title": 1}]}}, r"records.books\[0\].title: .*string"),
        ({"records": {"books": [{"id": "a"}, {"id": "a"}]}}, r"records.books\[1\]: Another record"),
        ({"records": {"books": 100_001}}, "records.books: .*at most 100000"),
        ({"records": {"books": "many"}}, "records.books: This must be a list"),
    ],
)
def test_a_mistake_in_the_fixture_is_named(serving, keys, message):
    with pytest.raises(FileError, match=message):
        serving(**keys)


def test_every_mistake_comes_in_one_message(serving):
    with pytest.raises(FileError) as refusal:
        serving(
            plans={"free": {"caps": {"book": 3}}},
            collections={"boks": False, "notes": {"item": "/weather"}},
            records={"books": [{"title": 5}, {"titel": "A"}], "nope": []},
            sandboxes={"other": {"records": {"notes": "many"}}},
            answers={"getWeather": {"example": "colt"}},
        )

    assert sorted(line.split(": ")[1] for line in str(refusal.value).splitlines()) == [
        "answers.getWeather.example",
        "collections.boks",
        "collections.notes.item",
        "plans.free.caps.book",
        "records.books[0].title",
        "records.books[1].titel",
        "records.nope",
        "sandboxes.other.records.notes",
    ]


def test_a_fixture_corrects_paths_ids_and_envelopes(tmp_path):
    job = {"properties": {"ref": {"type": "string"}, "name": {"type": "string"}}}
    answer = {"responses": {"200": content({"properties": {"id": {"const": "request"}, "got": job}})}}
    paths = {"/job/new": {"post": answer | {"requestBody": content(job)}}, "/job/show/{x}": {"get": answer}}
    write(tmp_path, "api.json", source(paths))
    jobs = {"path": "/job/new", "item": "/job/show/{x}", "id": "ref", "envelope": "got"}
    api = InProcess(write(tmp_path, "mock.json", {"spec": "api.json", "collections": {"jobs": jobs}})).api()

    made = api.post("/job/new", {"name": "A"}).json["got"]
    assert api.get(f"/job/show/{made['ref']}").json == {"id": "request", "got": made | {"name": "A"}}


def test_a_full_sandbox_refuses_and_forgets_no_record_or_deletion(empty, monkeypatch):
    api = empty
    monkeypatch.setattr(records, "MAX_RECORDS", 3)
    first, *_ = [add(api, title).json["data"]["id"] for title in "ABC"]

    refused = add(api, "D")
    assert (refused.status_code, refused.json["code"], titles(api)) == (409, "mock_full", ["A", "B", "C"])
    assert api.patch(f"/books/{first}", {"data": {"title": "Z"}}).status_code == 200
    assert api.delete(f"/books/{first}").status_code == 204
    assert (add(api).status_code, api.delete("/books/bk_never000").status_code) == (409, 409)
    assert (api.get(f"/books/{first}").status_code, titles(api)) == (404, ["B", "C"])


@pytest.mark.parametrize(("largest", "statuses"), [({"maximum": 2}, [202] * 5), ({}, [202] * 3 + [409] * 2)])
def test_records_that_no_call_could_show_are_only_counted(tmp_path, monkeypatch, largest, statuses):
    monkeypatch.setattr(records, "MAX_RECORDS", 3)
    monkeypatch.setattr(state, "ALWAYS_KEPT", 0)
    limit = {"name": "limit", "in": "query", "schema": {"type": "integer"} | largest}
    page = content({"type": "object"}, example={"data": [{"id": 1, "n": 0}], "total": 1})
    create = {"requestBody": content({"properties": {"n": {"type": "integer"}}}), "responses": {"202": {}}}
    paths = {"/events": {"get": {"parameters": [limit], "responses": {"200": page}}, "post": create}}
    api = InProcess(write(tmp_path, "api.json", source(paths))).api(records={"events": []})

    for n, status in enumerate(statuses):
        assert api.post("/events", {"n": n}).status_code == status
        assert api.get("/events?limit=2").json["total"] == statuses[: n + 1].count(202)
    assert [each["n"] for each in api.get("/events?limit=2").json["data"]] == [0, 1]


def test_starting_records_must_fit_in_a_sandbox(serving, monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORDS", 3)

    assert len(titles(serving(records={"books": 2, "notes": {"bk_0000000a": 1}}))) == 2
    with pytest.raises(FileError, match="records: A sandbox holds at most 3"):
        serving(records={"books": 2, "notes": {"bk_0000000a": 2}})


def test_a_write_to_an_id_never_seen_needs_room_under_the_cap(serving):
    api, body = serving(plans={"free": {"caps": {"books": 1}}}), {"data": {"title": "A"}}

    assert [api.patch(f"/books/bk_0000000{it}", body).status_code for it in "aab"] == [200, 200, 403]
    assert [api.put(f"/books/bk_0000000{it}", body).status_code for it in "ab"] == [200, 403]
