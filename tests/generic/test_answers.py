import re
import zlib
from xml.etree import ElementTree

import pytest

from mockapi.cli.starter import starter
from mockapi.spec import FileError
from tests.support import InProcess, in_process, write


def test_the_first_example_that_fits_is_sent_with_the_declared_headers(api):
    response = api.get("/v1/weather")

    assert (response.json, response.headers["X-Station"]) == ({"degrees": 18}, "7")
    assert "Content-Encoding" not in response.headers


def test_prefer_picks_a_status_an_example_or_fresh_values(api):
    def prefer(text):
        return api.get("/weather", headers={"Prefer": text})

    assert (prefer("code=503").status_code, prefer("code=503").json) == (503, {"down": True})
    assert prefer('code=200, example="cold"').json == {"degrees": -5}
    assert len({prefer("dynamic=true").data for _ in range(5)}) == 5
    assert prefer("return=minimal").json == {"degrees": 18}
    assert "Choose from: 200, 503" in prefer("code=418").json["message"]
    assert 'Did you mean "cold"' in prefer("example=colt").json["message"]


def test_a_preferred_answer_changes_no_record(api):
    assert api.post("/books", {"data": {"title": "A"}}, headers={"Prefer": "code=422"}).status_code == 422
    assert api.get("/books").json["meta"]["total"] == 1


def test_the_same_seed_gives_the_same_bytes(notes):
    def run(server, seed):
        api = server.api(seed=seed)
        return api.post("/books", {"data": {"title": "A"}}).data, api.get(
            "/weather", headers={"Prefer": "dynamic=true"}
        ).data

    assert run(in_process(notes), 1) == run(InProcess(notes), 1) != run(in_process(notes), 2)


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("*/*", "application/json"),
        ("application/json;q=0.5, application/*", "application/xml"),
        ("text/html, *; q=.2, */*; q=.2", "application/json"),
        ("application/vnd.notes+json", "application/json"),
    ],
)
def test_accept_picks_the_media_type(api, accept, expected):
    assert api.get("/books/bk_00000001/notes/1", headers={"Accept": accept}).content_type == expected


def test_a_media_type_that_is_not_offered_is_406(api):
    assert api.get("/weather", headers={"Accept": "text/csv"}).status_code == 406


def test_a_user_s_text_stays_text_in_xml(api):
    response = api.post("/books/bk_00000001/notes", {"id": 5, "text": "<b>&\0"}, headers={"Accept": "application/xml"})

    note = ElementTree.fromstring(response.data)
    assert (note.tag, note.attrib, note.findtext("text")) == ("note", {"id": "5"}, "<b>&\ufffd")


def test_an_image_is_a_real_one(api):
    data = api.get("/books/bk_00000001/cover").data

    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    assert len(zlib.decompress(data[data.index(b"IDAT") + 4 : data.index(b"IEND") - 8])) == 2


def test_bad_input_is_refused_under_the_document_s_status_and_in_its_shape(api):
    response = api.post("/books", {"data": {"lang": 1}})

    assert (response.status_code, response.content_type) == (422, "application/problem+json")
    assert sorted(each["field"] for each in response.json["errors"]) == ["data.lang", "data.title"]
    assert response.json.keys() == {"type", "title", "status", "detail", "errors"}
    assert (response.json["type"], response.json["status"]) == ("invalid_request", 422)
    assert api.get("/books?limit=0").status_code == 400


def test_a_fixture_s_own_error_shape_beats_the_document_s(serving):
    api = serving(error_format={"body": {"oops": "$code"}})

    assert api.post("/books", {}).json == {"oops": "invalid_request"}


def test_a_fixture_pins_answers(serving):
    pinned = {"status": 202, "body": "a,b", "content_type": "text/csv", "headers": {"X-Job": 1}}
    api = serving(answers={"getWeather": {"example": "cold"}, "getBook": 404, "createBook": pinned})

    assert api.get("/weather").json == {"degrees": -5}
    assert api.get("/books/bk_00000001").status_code == 404
    response = api.post("/books", {"data": {"title": "A"}})
    assert (response.status_code, response.text, response.headers["X-Job"]) == (202, "a,b", "1")
    assert api.post("/books", {}).status_code == 422
    with pytest.raises(FileError, match=r"answers\.getWeather\.example: .*Did you mean \"cold\""):
        serving(answers={"getWeather": {"example": "colt"}})


def test_a_document_saved_on_windows_answers_alike(api, notes, tmp_path):
    saved = tmp_path / "Notes (copy).YML"
    saved.write_bytes(b"\xef\xbb\xbf" + notes.read_bytes().replace(b"\n", b"\r\n"))

    [book] = InProcess(saved).api().get("/books").json["data"]
    assert book == {"id": "bk_00000001", "title": "Fjords", "lang": "no", "created_at": "2020-01-01T12:30:00Z"}


def test_the_starter_serves_as_it_is_and_with_its_suggestions_switched_on(notes, tmp_path):
    text = starter(notes)
    client = InProcess(write(tmp_path, "mock.yaml", text)).http
    codes = [
        client.get("/books", headers={"Authorization": f"Bearer {it}-token"}).status_code for it in ("test", "spent")
    ]
    assert codes == [200, 429]

    api = InProcess(
        write(tmp_path, "on.yaml", re.sub(r"# (?=caps:|without:|collections:|records:|answers:|  )", "", text))
    ).api()
    assert api.post("/books", {"data": {"title": "A"}}).status_code == 403
    assert api.get("/books").status_code == 503


@pytest.mark.parametrize("swagger", [False, True])
def test_an_examples_links_to_the_api_lead_to_the_mock_and_a_clients_own_are_kept(tmp_path, swagger):
    real = "https://api.example.org/v2/pets/1"
    pet = {"id": 1, "url": real, "home": "https://api.example.org/v22", "hook": "none"}
    strict = {"type": "string", "pattern": "^https://"}

    def get(example, schema):
        content = {"schema": schema | {"example": example}}
        return {"get": {"responses": {"200": content if swagger else {"content": {"application/json": content}}}}}

    item = get(pet, {"type": "object"})
    paths = {"/pets/{id}": item, "/strict": get(real, strict)}
    if swagger:
        item["patch"] = item["get"] | {"parameters": [{"in": "body", "name": "pet", "schema": {"type": "object"}}]}
        document = {"swagger": "2.0", "host": "api.example.org", "basePath": "/v2"}
    else:
        item["patch"] = item["get"] | {"requestBody": {"content": {"application/json": {"schema": {"type": "object"}}}}}
        document = {"openapi": "3.1.0", "servers": [{"url": "https://api.example.org/v2"}]}
    api = InProcess(write(tmp_path, "pets.json", document | {"paths": paths})).api()

    assert api.get("/pets/1", headers={"Host": "mock:81"}).json == pet | {"url": "http://mock:81/v2/pets/1"}
    assert api.patch("/pets/1", {"hook": real}).json == pet | {"url": "http://localhost/v2/pets/1", "hook": real}
    assert api.get("/strict").json == real
