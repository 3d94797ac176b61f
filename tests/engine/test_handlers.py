"""A user's own Python handlers, and reloading them with `--watch`."""

import json
import re

import pytest

from mockapi.spec import FileError
from tests.engine.test_serve import serving
from tests.engine.wire import eventually, fetch
from tests.generic.parts import NUMBER, collection, thing
from tests.spec.documents import source
from tests.support import ROOT, InProcess, write


@pytest.fixture
def handled(mock, tmp_path):
    def start(source, fixture=""):
        write(tmp_path, "rules.py", source)
        return mock(f"handlers: rules.py\n{fixture}")

    return start


def test_the_example_in_the_docs_does_what_they_say(handled):
    fixture, source = re.findall(r"```(?:yaml|python)\n(.*?)```", (ROOT / "docs/handlers.md").read_text(), re.S)[:2]
    assert len(source.splitlines()) < 20
    api = handled(source, fixture.partition("handlers: rules.py\n")[2]).api(records={"projects": []})
    first, second = (api.post("/projects", {"name": "Apollo"}) for _ in range(2))
    assert (first.status_code, second.status_code, second.json["code"]) == (201, 409, "name_taken")
    assert api.get(f"/projects/{first.json['id']}/export").json == {"name": "Apollo", "at": "2030-03-01T09:00:00Z"}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "rules.py: line 4: ZeroDivisionError"),
        ("raise SystemExit(1)", "rules.py: line 4: SystemExit"),
        ("return {'name': 5, 'id': 'a'}", "rules.py: line 2: ValueError: Its answer breaks the document at /name"),
        ("call.records('project')", 'Did you mean "projects"?'),
        ("return __import__('mockapi.handlers').handlers.Reply({})", "For a value, use Reply.json"),
        ("raise __import__('asyncio').CancelledError", "CancelledError"),
        ("raise ApiError('conflit')", 'raised the code "conflit"'),
    ],
)
def test_a_broken_handler_gets_a_journalled_500_that_names_the_cause_and_changes_nothing(handled, body, words):
    source = (
        f"from mockapi.handlers import ApiError\ndef create_project(call):\n call.records('projects').clear()\n {body}"
    )
    api = handled(source).api(records={"projects": 2})
    refusal = api.post("/projects", {"name": "a"})
    assert (refusal.status_code, words in refusal.json["message"]) == (500, True), refusal.json
    assert ([it["status"] for it in api.sandbox.requests()], len(api.sandbox.records("projects"))) == ([500], 2)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("\ndef ping(call:", "rules.py: line 2: SyntaxError"),
        ("\n\nimport nothing_of_the_kind", "rules.py: line 3: ModuleNotFoundError"),
        ("def ping(): pass", "line 1: ping must take one argument"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_its_line(handled, source, words):
    with pytest.raises(FileError, match=words):
        handled(source)


def test_a_file_saved_on_windows_loads_and_a_misnamed_function_is_pointed_out(handled):
    server = handled("\ufeffdef ping(call):\r\n    return {'é': 1}\r\ndef pign(call): pass\r\n")
    assert server.api().get("/ping").json == {"é": 1}
    assert 'pign is named for no operation. Did you mean "ping"?' in server.app.site.engine.profile.document.warnings[0]


def test_a_replys_text_and_numbers_are_sent_and_a_generator_can_refuse(handled):
    api = handled("""
from mockapi.handlers import ApiError, Reply
def ping(call): return Reply("é", 200, "text/plain", {"X-Total": 3})
def status(call):
    call.records("projects").clear()
    raise ApiError("not_found", {"why": 1})
    yield
""").api(records={"projects": 1})
    assert (api.get("/ping").text, api.get("/ping").headers["X-Total"]) == ("é", "3")
    assert (api.get("/status").status_code, len(api.sandbox.records("projects"))) == (404, 1)


def test_an_invoked_call_can_be_awaited_though_refused_and_frees_its_slot_though_cancelled(handled):
    source = """
import asyncio
async def status(call): await asyncio.sleep(3600)
async def ping(call):
    refused = await call.invoke("GET", "/nowhere")
    try:
        async with asyncio.timeout(0):
            await call.invoke("GET", "/status")
    except TimeoutError:
        return {"refused": refused.status}
"""
    api = handled(source, "limits: {it: {allow: 2, window: in-flight}}").api()
    assert (api.get("/ping").json, api.sandbox.usage()[0]["used"]) == ({"refused": 404}, 0)
    assert [it["status"] for it in api.sandbox.requests()] == [404, 500, 200]


def test_a_refused_call_that_waited_does_not_undo_a_later_write(handled):
    source = """
import asyncio, contextvars
from mockapi.handlers import ApiError
async def ping(call):
    projects = call.records("projects")
    projects["a"] = projects["a"] | {"name": "mine"}
    contextvars.Context().run(call.invoke, "DELETE", "/projects/a")  # as another client would
    raise ApiError("conflict")
"""
    api = handled(source).api(records={"projects": [{"id": "a", "name": "first"}]})
    assert (api.get("/ping").status_code, api.sandbox.records("projects")) == (409, [])


def test_handlers_add_to_a_built_in_profile(tmp_path):
    write(
        tmp_path,
        "rules.py",
        "from mockapi.handlers import ApiError\ndef get_account(call): raise ApiError('unavailable')",
    )
    api = InProcess(write(tmp_path, "mock.yaml", "extends: hosttracker\nhandlers: rules.py")).api()
    assert (api.get("/account").status_code, api.get("/monitor").status_code) == (503, 200)


def test_watching_serves_each_good_edit_and_keeps_the_sandboxes(fixture_file, tmp_path):
    def limited(allow):
        return fixture_file(f"handlers: rules.py\nlimits: {{it: {{allow: {allow}, per: day}}}}")

    def saved(edit, words):
        edit()
        while words not in (line := process.stderr.readline()):
            assert line
        return line

    write(tmp_path, "rules.py", "def ping(call): return {'version': 1}")
    with serving(limited(5), "--watch", "--quiet") as process:
        sandbox = process.server.sandbox(now="2030-01-01", records={"projects": []})
        fetch(sandbox, "/projects", "POST", '{"name": "kept"}')
        assert "line 1: SyntaxError" in saved(lambda: write(tmp_path, "rules.py", "def ping(call"), "rules.py")
        assert fetch(sandbox).data == b'{"version":1}'
        saved(lambda: write(tmp_path, "rules.py", "def ping(call): return {'version': 2}"), "Reloaded")
        assert fetch(sandbox).data == b'{"version":2}'
        limited(9)
        eventually(lambda: sandbox.usage()[0]["allow"] == 9)
        document = tmp_path / "openapi.yaml"
        write(tmp_path, "new", document.read_text().replace("/ping:", "/pong:")).replace(document)
        eventually(lambda: "/pong" in [it["path"] for it in process.server.profile()["operations"]])
        assert fetch(sandbox, "/pong").headers["X-RateLimit-Remaining"] == "5"
        assert (sandbox.clock.now().year, [it["name"] for it in sandbox.records("projects")]) == (2030, ["kept"])


def test_a_member_that_a_watched_document_gains_is_the_same_in_every_answer(tmp_path):
    def save(**more):
        record = thing("id", *more, id=NUMBER, **more)
        return write(tmp_path, "new", json.dumps(source(collection("/teams", record)))).replace(tmp_path / "api.json")

    with serving(save(), "--watch", "--quiet") as process:
        sandbox = process.server.sandbox(records={"teams": [{"id": 1}]})
        eventually(lambda: save(size=NUMBER) and b"size" in fetch(sandbox, "/teams/1").data)
        assert json.loads(fetch(sandbox, "/teams").data)["data"] == [json.loads(fetch(sandbox, "/teams/1").data)]
