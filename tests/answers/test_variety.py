from email.utils import parsedate_to_datetime

import pytest
from jsonschema import Draft202012Validator

from mockapi.answers.variety import Variety
from tests.answers.shapes import COUNT, FLAG, TEXT, TIME, array, record
from tests.spec.documents import load
from tests.support import START, START_SECONDS

NOW = START_SECONDS * 10**6
TASK = record(
    "id",
    "status",
    id=TEXT | {"example": "task_8f2a9c1d"},
    object=TEXT | {"example": "task"},
    title=TEXT,
    code=TEXT | {"pattern": "^[A-Z]{3}-\\d{4}$"},
    status={"enum": ["done", "doing", "todo"]},
    price={"type": "number", "minimum": 1, "maximum": 20},
    comment_count=COUNT,
    archived=FLAG,
    tags=array(TEXT),
    owner=record(first_name=TEXT, last_name=TEXT, email=TEXT, created_at=TIME),
    created_at=TIME,
    updatedAt=TIME,
    due_date=TEXT | {"format": "date"},
    completed_at=TIME | {"type": ["string", "null"]},
    deleted_at=TIME,
)


def variety(schema, seed="a"):
    schemas = load({}, {"It": schema}, "3.1.0").schemas
    return Variety(schemas, schemas.named["It"], seed)


@pytest.fixture(scope="module")
def tasks():
    return list(variety(TASK).many(300, NOW))


def test_each_record_fits_and_they_differ_in_all_but_their_kind(tasks):
    validator = Draft202012Validator(TASK, format_checker=Draft202012Validator.FORMAT_CHECKER)
    for task in tasks:
        validator.validate(task)

    assert {it["status"] for it in tasks[:3]} == {"done", "doing", "todo"}
    assert [len({it[name] for it in tasks}) for name in ("id", "title", "created_at", "object")] == [300, 300, 300, 1]
    assert all(len({str(it[name]) for it in tasks}) > 20 for name in ("code", "price", "owner", "tags"))
    assert all(it["id"].startswith("task_") for it in tasks)


def test_times_come_in_order_and_agree_with_the_status(tasks):
    assert sorted(tasks, key=lambda it: it["created_at"]) == tasks
    for task in tasks:
        assert task["created_at"] <= (task["completed_at"] or task["updatedAt"]) <= task["updatedAt"] <= START
        assert task["owner"]["created_at"] <= START < task["due_date"]
        assert (task["completed_at"] is not None) == (task["status"] == "done")
        assert "deleted_at" not in task


def test_a_person_s_members_are_of_one_person(tasks):
    for owner in (it["owner"] for it in tasks):
        assert owner["email"].startswith(f"{owner['first_name']}.{owner['last_name']}".lower())


def test_a_record_depends_on_its_seed_and_number_alone():
    one, other = variety(TASK), variety(TASK)
    other.record(99, NOW)

    assert one.record(40, NOW) == other.record(40, NOW) != variety(TASK, "b").record(40, NOW)


def test_times_keep_the_spelling_of_the_example():
    schema = record(
        created=COUNT | {"example": 1_600_000_000_000}, date_updated=TEXT | {"format": "date-time-rfc-2822"}
    )

    made = variety(schema).record(0, NOW)

    created, updated = made["created"] / 1000, parsedate_to_datetime(made["date_updated"]).timestamp()
    assert START_SECONDS - 366 * 86_400 < created < updated <= START_SECONDS


def test_every_alternative_appears_and_rules_between_members_hold():
    drink = record("kind", "ml", kind={"const": "drink"}, ml=COUNT)
    cake = record("kind", "size", kind={"const": "cake"}, size={"enum": ["s", "l"]}, slices=COUNT)
    cake |= {"if": {"properties": {"size": {"const": "s"}}}, "then": {"properties": {"slices": {"maximum": 50}}}}
    records = list(variety({"oneOf": [drink, cake]}).many(60, NOW))

    assert {it["kind"] for it in records} == {"drink", "cake"}
    assert all(map(Draft202012Validator({"oneOf": [drink, cake]}).is_valid, records))
