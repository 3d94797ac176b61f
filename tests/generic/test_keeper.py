"""Records as a test, a handler and the command line reach them."""

import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from mockapi.cli.commands import main
from mockapi.cli.starter import starter
from mockapi.control.client import ControlError
from mockapi.engine.engine import Engine
from mockapi.engine.profile import load_profile
from mockapi.spec import FileError
from tests.support import ROOT, START, InProcess, in_process, write

SAAS = ROOT / "examples/saas"
MANUAL = (ROOT / "docs/records.md").read_text(encoding="utf-8")


def test_a_test_replaces_a_collection_and_reads_it(api):
    made = api.post("/books", {"data": {"title": "Old"}}).json["data"]

    stored = api.sandbox.set_records("books", [{"id": "bk_0000000a", "title": "A"}, {"title": "B"}])
    assert stored == api.sandbox.records("books") == api.get("/books").json["data"]
    assert (stored[0], stored[1]["title"]) == ({"id": "bk_0000000a", "title": "A"}, "B")
    assert [api.get(f"/books/{it}").status_code for it in ("bk_00000001", made["id"])] == [404, 404]
    assert api.sandbox.call("GET", "/records/books?last=1") == {"records": stored[1:]}
    assert len(api.sandbox.set_records("books", 3)) == api.get("/books").json["meta"]["total"] == 3


def test_nested_records_go_under_the_parent_that_they_name(api):
    notes = [{"id": 1, "book_id": "bk_0000000a", "text": "a"}, {"id": 1, "book_id": "bk_0000000b", "text": "b"}]

    assert api.sandbox.set_records("notes", notes) == notes
    assert [api.get(f"/books/bk_0000000{it}/notes").json for it in "abc"] == [notes[:1], notes[1:], []]


@pytest.mark.parametrize(
    ("name", "written", "status", "message"),
    [
        ("books", [{"titel": "A"}], 422, r'books\[0\].titel: .*Did you mean "title"'),
        ("books", [{"title": 1}], 422, r"books\[0\].title: It does not fit"),
        ("books", {"a": 1}, 422, "must be a list of records or a count"),
        ("boks", [], 404, 'Did you mean "books"'),
    ],
)
def test_records_that_will_not_do_are_refused_and_change_nothing(api, notes, name, written, status, message):
    before = api.get("/books").json

    with pytest.raises(ControlError, match=message) as refusal:
        api.sandbox.set_records(name, written)
    assert (refusal.value.status, api.get("/books").json) == (status, before)
    with pytest.raises(ControlError, match=message) as refusal:
        in_process(notes).api(records={name: written})
    assert refusal.value.status == 422


def test_a_reset_returns_to_the_records_that_the_sandbox_was_made_with(notes):
    api = in_process(notes).api(records={"books": [{"title": "A"}]})
    api.sandbox.set_records("books", 4)

    api.sandbox.reset()
    assert [it["title"] for it in api.sandbox.records("books")] == ["A"]


def test_records_outlive_the_behaviour_that_stored_them(notes):
    server = InProcess(notes)
    api = server.api()
    api.post("/books", {"data": {"title": "A"}})
    before = api.get("/books?limit=1").json

    site = server.app.site
    site.engine = Engine(load_profile(str(notes)), site.settings, site.engine.sandboxes)
    api.post("/books", {"data": {"title": "B"}})
    assert api.get("/books?limit=1").json["data"] == before["data"]
    assert [it["title"] for it in api.get(f"/books?cursor={before['meta']['next_cursor']}").json["data"]] == ["A", "B"]


HANDLERS = """
def get_weather(call):
    books = call.records("books")
    added = books.add({"title": "New"})
    added["title"] = "changed only in a copy"
    books["bk_00000001"] = books["bk_00000001"] | {"lang": "sv"}
    call.records("notes").add({"text": "n"}, added["id"])
    if call.request.query:
        books["bk_00000001"] = {"title": 5}
"""


def test_a_handler_writes_records_and_its_mistake_undoes_them(serving, tmp_path):
    api = serving(handlers=write(tmp_path, "rules.py", HANDLERS).name)

    assert "line 9: ValueError: books.title: It does not fit" in api.get("/weather?fail").json["message"]
    assert api.get("/weather").status_code == 200
    old, new = api.get("/books").json["data"]
    assert (old["lang"], new["title"], new["lang"], new["created_at"]) == ("sv", "New", "en", START)
    assert [it["text"] for it in api.get(f"/books/{new['id']}/notes").json] == ["n"]


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"filters": {"by": "titel"}}, 'books.filters.by: .*Did you mean "title"'),
        ({"references": {"lang": "note"}}, 'books.references.lang: .*Did you mean "notes"'),
        ({"actions": {"getCover": {"title": 5}}}, "books.actions.getCover: 5 is no value for title"),
        ({"same_as": "books"}, "books.same_as: .*circle"),
        ({"job": True}, "books.job: Give the `member`"),
    ],
)
def test_a_mistaken_correction_is_named(serving, setup, message):
    with pytest.raises(FileError, match=message):
        serving(collections={"books": setup})


def test_validate_and_init_say_what_was_inferred(tmp_path):
    document = write(tmp_path, "api.yaml", (SAAS / "openapi.yaml").read_text().replace("name: label", "name: mood"))

    for said in (CliRunner().invoke(main, ["validate", str(document)]).output, starter(document)):
        assert "min_points (points gte)" in said
        assert "project_id to projects (cascade)" in said
        assert "not understood: mood" in said
        assert "25 of 26 list parameters are understood." in said


def test_the_manual_s_examples_work(tmp_path):
    blocks = {kind: re.findall(rf"```{kind}\n(.*?)```", MANUAL, re.DOTALL) for kind in ("yaml", "python")}
    write(tmp_path, "openapi.yaml", (SAAS / "openapi.yaml").read_text())
    examples = "".join(it.read_text() for it in SAAS.glob("*.py"))

    assert [it for it in blocks["python"] if it not in examples] == []
    for text in blocks["yaml"]:
        assert (
            InProcess(write(tmp_path, "mock.yaml", "spec: openapi.yaml\n" + text)).api().get("/tasks").status_code
            == 200
        )


@pytest.mark.external
def test_the_saas_example_passes_with_a_generated_client():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    run = subprocess.run(command, cwd=SAAS, capture_output=True, text=True, timeout=300)

    assert (run.returncode, "39 passed" in run.stdout) == (0, True), run.stdout
