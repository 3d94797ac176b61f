"""Reading fixtures: mistakes, inheritance, and files as people save them."""

import json
from contextlib import suppress
from copy import deepcopy
from random import Random

import jsonschema
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from mockapi.cli.commands import main
from mockapi.core import bundled
from mockapi.fixture.editor import fixture_json_schema
from mockapi.fixture.fields import parse_period
from mockapi.spec import FileError, read_data
from tests.support import ROOT, InProcess, write

MISTAKES = """
dialect: itef
plans:
  free:
    limits:
      burst: {allow: ten, per: minuet}
      monthly: {allow: 5, per: month, window: sliding, eror: quota_exceeded}
      bare: 7
    without: [exportProjects]
headers:
  X-Left: $remainig
sandboxes:
  default: {plan: fre, token: same, remaining: {brust: 0}}
  other: {token: same, now: 01/02/2030}
"""


def test_every_mistake_is_reported_at_once_with_its_file_key_and_a_way_forward(fixture_file):
    path = fixture_file(MISTAKES)
    result = CliRunner().invoke(main, ["validate", str(path)])
    assert result.exit_code == 1
    reported = dict(line.removeprefix(f"{path}: ").split(": ", 1) for line in result.output.splitlines())
    expected = {
        "dialect": 'Did you mean "ietf"?',
        "plans.free.limits.burst.allow": "'ten' is not a whole number",
        "plans.free.limits.burst.per": 'Did you mean "minute"?',
        "plans.free.limits.monthly": "write `per: 30d`",
        "plans.free.limits.monthly.eror": 'Did you mean "error"?',
        "plans.free.limits.bare": "as in `per: minute`",
        "plans.free.without[0]": 'Did you mean "exportProject"?',
        "headers.X-Left.value": 'Did you mean "$remaining"?',
        "sandboxes.default.plan": 'Did you mean "free"?',
        "sandboxes.default.remaining.brust": 'Did you mean "burst"?',
        "sandboxes.other.token": 'The sandbox "default" has this token too',
        "sandboxes.other.now": "Write it like 2030-01-31T09:00:00Z",
    }
    assert reported.keys() == expected.keys()
    assert {key: words for key, words in expected.items() if words not in reported[key]} == {}


def test_mistakes_that_only_the_handlers_can_see_are_in_the_same_message(mock):
    with pytest.raises(FileError) as mistakes:
        mock("plans: {free: {limits: {it: {allow: 1, per: minuet}}, caps: {projcts: 3}}}\nsandbox: {}")
    keys = [line.split(": ")[1] for line in str(mistakes.value).splitlines()]
    assert sorted(keys) == ["plans.free.caps.projcts", "plans.free.limits.it.per", "sandbox"]


def test_a_mistake_is_blamed_on_the_file_that_holds_it(fixture_file, tmp_path):
    parent = fixture_file("limits: {it: {allow: 1, per: fortnight}}")
    with pytest.raises(FileError) as mistake:
        InProcess(write(tmp_path, "child.yaml", "extends: mock.yaml\nlimits: {it: 5}"))
    assert str(mistake.value).startswith(f"{parent}: limits.it.per:")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("extends: mock.yaml", "in a circle"),
        ("plans: {a: {like: b}, b: {like: a}}", "in a circle"),
        ("extends: hostracker", 'Did you mean "hosttracker"'),
        ("plans: {free: {}}\nplans: {pro: {}}", "plans"),
        ("plans: [free]", "is not a mapping"),
        ("plans: {unlimited: {caps: {projects: 1}}}", "never refuses"),
        ("limits: {burst: {allow: 5, per: day}}\nplans: {free: {limits: {brust: 3}}}", 'Did you mean "burst"'),
        ("version: 2", "version"),
        ("limits: {it: {per: day}}\nsandboxes: {default: {remaining: {it: 0}}}", "plan has no limit"),
        ("limits: {it: {allow: 5, per: day}}\nsandboxes: {default: {remaining: {it: 6}}}", "allows only 5"),
    ],
)
def test_a_fixture_that_cannot_mean_anything_says_why(mock, text, words):
    with pytest.raises(FileError, match=words):
        mock(text)


def test_an_empty_file_is_called_so(tmp_path):
    with pytest.raises(FileError, match="the file is empty"):
        InProcess(write(tmp_path, "mock.yaml", "# to do\n"))


def test_a_fixture_can_extend_another_to_change_a_figure_or_add_a_plan(fixture_file, tmp_path):
    fixture_file("plans: {free: {limits: {a: {allow: 1, per: hour}, b: {allow: 2, per: day}}}}")
    (tmp_path / "team").mkdir()
    child = "extends: ../mock.yaml\nplans: {free: {limits: {a: 3}}, pro: {like: free, limits: {b: null}}}"
    server = InProcess(write(tmp_path / "team", "child.yaml", child))
    figures = {plan: [(it["allow"], it["per"]) for it in server.sandbox(plan=plan).usage()] for plan in ("free", "pro")}
    assert figures == {"free": [(3, 3600), (2, 86_400)], "pro": [(3, 3600)]}


CLEAN = """\
spec: openapi.yaml
plans:
  no: {limits: {it: {allow: 1000, per: calendar-month, window: aligned, report: true}}}
sandboxes:
  default: {plan: no, token: "12:30", now: "2030-01-01T00:00:00Z", description: Café}
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('"', ""),
        CLEAN.replace('"2030-01-01T00:00:00Z"', "2030-01-01"),
        CLEAN.replace('"2030-01-01T00:00:00Z"', "2030-01-01 01:00:00+01:00"),
        CLEAN.replace("calendar-month", "Month").replace("aligned", "ALIGNED").replace("true", "Yes"),
        CLEAN.replace("1000", "1_000"),
        CLEAN.replace("description:", 'speed: "0.0", description:'),
        CLEAN.replace("1000", '"1000"'),
        CLEAN.replace("openapi.yaml", ".\\openapi.yaml"),
    ],
)
def test_a_fixture_as_people_save_it_means_the_same(fixture_file, saved):
    path = fixture_file()
    path.write_bytes(saved.encode())
    server = InProcess(path)
    headers = server.http.get("/ping", headers={"Authorization": "Bearer 12:30"}).headers
    assert (headers["X-RateLimit-Remaining"], headers["X-RateLimit-Reset"]) == ("999", "1896134400")
    described = server.call("GET", "/sandboxes/default")
    assert (described["plan"], described["description"]) == ("no", "Café")


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("500ms", 0.5), ("90", 90), ("1.5 s", 1.5), ("5 minutes", 300), ("24H", 86_400), ("30d", 2_592_000)],
)
def test_durations(text, seconds):
    assert parse_period(text) == seconds * 1_000_000


@settings(derandomize=True, database=None, deadline=None)
@given(st.text() | st.from_regex(r"[0-9.]{0,20} ?[a-z]{0,3}", fullmatch=True))
def test_any_text_is_a_usable_period_or_a_clear_error(text):
    with suppress(ValueError):
        assert parse_period(text) >= 1000


EVERYTHING = {
    "spec": "openapi.yaml",
    "dialect": "ietf",
    "default_plan": "free",
    "limits": {"a": {"allow": 2, "per": "1s", "window": "bucket", "refill": 1, "by": ["token"], "block": {"for": 5}}},
    "plans": {
        "free": {"limits": {"a": {"costs": [{"methods": ["GET"], "when": {"n": 1}, "cost": 2}]}}},
        "pro": {"like": "free"},
    },
    "sandboxes": {
        "default": {"token": "t", "remaining": {"a": 1}, "tokens": {"b": {"token": "u", "cap": 1}}, "speed": 0}
    },
    "headers": {"X-A": {"value": "$limit", "of": ["a"]}},
    "errors": {"slow": {"status": 429, "replaces": ["rate_limited"], "vars": {"v": "$limit"}, "body": {"v": "$v"}}},
    "error_format": {
        "content_type": "text/html",
        "headers": {"X-B": "$code"},
        "each_error": {"$by": "kind", "else": "$field"},
    },
    "oauth": {"token_url": "/token", "expires_in": 60, "grants": ["password"]},
    "auth": {"tokens": {"main": ["projects:read"]}, "accepts": ["header X-Key"]},
    "idempotency": {"ttl": "1h"},
    "request_id": {"format": "r-xx"},
    "latency": [{"seconds": [0, 1]}],
}
JUNK = [None, True, -1, 0, 1.5, 10**30, "", "x", "$", "\n", [], [None], [[]], ["x"], {}, {"x": None}, {"allow": []}]


def places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


@pytest.mark.parametrize("seed", range(2))
def test_a_damaged_fixture_is_refused_clearly_or_else_serves(fixture_file, seed):
    random, path, served = Random(seed), fixture_file(), 0
    for _ in range(100):
        damaged = deepcopy(EVERYTHING)
        for holder, key in random.sample(list(places(damaged)), random.choice([1, 1, 3])):
            holder[key] = random.choice(JUNK)
        path.write_text(json.dumps(damaged))
        with suppress(FileError):
            api = InProcess(path).api()
            assert 500 not in api.statuses(4, "/ping?n=1"), damaged
            assert api.post("/token", data={"grant_type": "password"}).status_code != 500, damaged
            served += 1
    assert 0 < served < 100


def test_the_published_json_schema_is_current_and_agrees_with_the_loader():
    schema = json.loads((ROOT / "docs/fixture.schema.json").read_text())
    assert schema == fixture_json_schema(), "Run `make schema`."
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    for path in [bundled.BASE_FIXTURE, *bundled.profiles().values(), *bundled.dialects().values()]:
        validator.validate(read_data(path))
    validator.validate(EVERYTHING)
    assert not validator.is_valid({"plans": {"free": {"limits": {"it": {"per": "minuet"}}}}})


def test_a_fixture_of_format_version_1_still_means_what_it_did():
    http = InProcess(ROOT / "tests/engine/formats/version-1.yaml").http
    ours = {"Authorization": "Bearer v1_one"}
    assert http.get("/projects", headers=ours).json == [{"id": "p1", "name": "First"}]
    export = http.get("/projects/p1/export?format=pdf", headers=ours)
    assert (export.headers["X-Month"], export.headers["X-Tier"]) == ("100 of 100", "own")
    spent = http.get("/ping", headers=ours)
    assert (spent.status_code, spent.json, spent.headers["Retry-After"]) == (402, {"error": "spent"}, "60")
    assert http.get("/ping", headers={"Authorization": "Bearer old-token"}).json == {"error": "token_expired"}
    assert http.delete("/projects/p1", headers=ours).json == {"error": "package_limit"}


EMPTY = """
dialect: github
limits:
  it: {allow: 5, per: day, covers: , by: , window: }
plans:
errors:
  not_found: {message: }
headers:
error_format: {content_type: }
sandboxes:
  default:
    description:
    plan:
    now:
    tokens:
    remaining:
"""


def test_a_key_that_is_left_empty_is_as_if_it_were_left_out(mock):
    api = mock(EMPTY).api()
    assert api.get("/ping").headers["X-RateLimit-Remaining"] == "4"
    assert api.get("/nothing").json["message"] == "Not Found"
    with pytest.raises(FileError, match="has no `per`"):
        mock("limits: {it: {allow: 5, per: }}")


def test_a_fixtures_own_variable_wins_over_a_derived_one(mock):
    api = mock("vars: {kind: ours}\nerror_format: {body: [$kind, $operation]}").api()
    assert api.post("/projects", {}).json == ["ours", "createProject"]


def test_a_copy_of_a_profile_has_the_errors_and_the_data_that_its_handlers_need(tmp_path):
    copy = read_data(ROOT / "fixtures" / "hosttracker.yaml")
    del copy["spec"], copy["errors"]["job_not_resumable"], copy["data"]["features"]["job_interruptions"]
    api = InProcess(write(tmp_path, "copy.json", copy)).api(plan="unlimited")

    monitor = api.get("/monitor").json["data"][0]["id"]
    job = api.post(f"/monitor/{monitor}/reset-stats", headers={"Idempotency-Key": "a"}).headers["Location"]
    api.clock.advance(2)
    assert api.post(f"{job}/resume", headers={"Idempotency-Key": "b"}).json["code"] == "job_not_resumable"


@pytest.mark.parametrize("name", ["hosttracker", "newsfeed", "zactonz"])
def test_a_profiles_handlers_refuse_another_document(tmp_path, name):
    write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": {"/ping": {"get": {"responses": {"204": {}}}}}})
    with pytest.raises(FileError, match=f"spec: The {name} handlers serve only their own document"):
        InProcess(write(tmp_path, "mock.json", {"extends": name, "spec": "api.json"}))
