"""An answer does not contradict its request."""

import pytest

from tests.answers.shapes import COUNT, TEXT, array, get, post, record

TICKET = record("id", id=TEXT | {"readOnly": True}, kind={"enum": ["general", "event"]}, day=TEXT, note=TEXT)


@pytest.fixture
def serve(serve):
    return lambda paths: serve(paths, stateless=True, collections={"*": False})


def test_the_members_that_were_given_come_back_and_the_rest_are_the_example_s(serve):
    example = {"id": "t1", "kind": "general", "day": "2020-01-01", "note": "Enjoy"}
    api = serve({"/buy": post(TICKET | {"example": example})})

    given = {"kind": "event", "day": "2031-05-05"}
    assert api.post("/buy", given | {"id": "mine", "card": "4242"}).json == example | given
    assert api.post("/buy", given | {"kind": "other"}).json == example | {"day": "2031-05-05"}
    assert api.post("/buy", {}).json == example


@pytest.mark.parametrize("body", [{"Note": "mine"}, {"data": {"note": "mine"}}, {"ticket": {"note": "mine"}}])
def test_envelopes_and_spellings_do_not_matter(serve, body):
    api = serve({"/buy": post(record("data", data=TICKET))})

    assert api.post("/buy", body).json["data"]["note"] == "mine"


def test_a_secret_does_not_come_back(serve):
    api = serve({"/join": post(record(name=TEXT, password=TEXT | {"writeOnly": True}))})

    assert api.post("/join", {"name": "a", "password": "b"}).json == {"name": "a"}


def test_rows_keep_what_only_the_server_adds(serve):
    api = serve({"/quote": post(record(lines=array(record("sku", "price", sku=TEXT, price={"const": 5}))))})

    lines = api.post("/quote", {"lines": [{"sku": it} for it in "abc"]}).json["lines"]
    assert lines == [{"sku": it, "price": 5} for it in "abc"]


def test_the_request_picks_the_alternative(serve):
    kinds = [record("by", it, by={"const": it}, **{it: TEXT}) for it in ("card", "bank")]
    answer = serve({"/pay": post({"oneOf": kinds})}).post("/pay", {"by": "bank"}).json

    assert (answer["by"], answer.keys()) == ("bank", {"by", "bank"})


@pytest.mark.parametrize(
    ("path", "members", "expected"),
    [
        ("/projects/{id}/archive", ["id"], {"id": 7}),
        ("/projects/{projectId}", ["id"], {"id": 7}),
        ("/projects/{id}/summary", ["id", "project_id"], {"id": 1, "project_id": 7}),
        ("/addresses/{id}/summary", ["address_id"], {"address_id": 7}),
        ("/companies/{id}/summary", ["companyId"], {"companyId": 7}),
        ("/issues/{id}/summary", ["issue_id"], {"issue_id": 7}),
        ("/projects/{id}/reports", ["id"], {"id": 1}),
    ],
)
def test_a_path_s_id_goes_to_the_member_that_means_it(serve, path, members, expected):
    schema = record(**dict.fromkeys(members, COUNT | {"example": 1}))
    api = serve({path: get({"application/json": {"schema": schema}})})

    assert api.get(path.replace("{id}", "7").replace("{projectId}", "7")).json == expected


def test_a_very_wide_body_comes_back_at_once(serve, capped):
    body = {f"k{it}": it for it in range(50_000)}

    assert serve({"/keep": post({"type": "object"})}).post("/keep", body).json == body
