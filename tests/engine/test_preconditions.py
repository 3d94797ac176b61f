"""RFC 9110, section 13.1, for writes."""

import pytest

from tests.support import InProcess, write

NOTE = {
    "content": {
        "application/json": {
            "schema": {"type": "object", "properties": {"id": {"type": "string"}, "text": {"type": "string"}}}
        }
    }
}
ANSWERS = {"responses": {"200": {"description": "The note.", **NOTE}}}
ITEM = {
    "get": ANSWERS,
    "put": {"requestBody": NOTE, **ANSWERS},
    "delete": {"responses": {"204": {"description": "Gone."}}},
}


@pytest.fixture
def api(tmp_path):
    paths = {"/notes": {"post": {"requestBody": NOTE, **ANSWERS}}, "/notes/{id}": ITEM}
    write(tmp_path, "api.json", {"openapi": "3.1.0", "info": {}, "paths": paths})
    fixture = {"spec": "api.json", "etags": {}, "records": {"notes": [{"id": "a", "text": "first"}]}}
    return InProcess(write(tmp_path, "mock.json", fixture)).api()


def test_a_write_with_a_stale_tag_is_refused_and_changes_nothing(api):
    tag = api.get("/notes/a").headers["ETag"]
    written = api.put("/notes/a", {"text": "second"}, headers={"If-Match": f'"other", {tag}'})
    assert (written.status_code, written.headers["ETag"]) == (200, api.get("/notes/a").headers["ETag"])
    for stale in (tag, f"W/{written.headers['ETag']}"):
        assert api.put("/notes/a", {"text": "third"}, headers={"If-Match": stale}).status_code == 412
        assert api.delete("/notes/a", headers={"If-Match": stale}).status_code == 412
    assert api.get("/notes/a").json["text"] == "second"


def test_a_star_asks_whether_the_record_exists(api):
    assert api.put("/notes/a", {"text": "x"}, headers={"If-None-Match": "*"}).status_code == 412
    assert api.delete("/notes/a", headers={"If-Match": "*"}).status_code == 204
    assert api.put("/notes/a", {"text": "x"}, headers={"If-Match": "*"}).status_code == 412
    assert [api.put("/notes/new", {"text": "x"}, headers={"If-None-Match": "*"}).status_code for _ in range(2)] == [
        200,
        412,
    ]
