"""Published documents against a plain dict: what is written reads back, and a walk gives each match once."""

from collections.abc import Callable
from random import Random

import pytest
from msgspec import Struct

from tests.generic.parts import client

pytestmark = pytest.mark.external

NAMES = ["Ada", "Adam", "Bo", "Cleo", "Dana", "Edda"]
DAYS = [f"2030-05-0{day}" for day in range(1, 8)]
STATUSES = ["placed", "preparing", "completed", "canceled"]
ADDRESSES = f"/2010-04-01/Accounts/AC{'0' * 32}/Addresses"


class Subject(Struct):
    """How a client speaks to one collection. The expected values come from these, and never from the mock."""

    document: str
    collection: str
    path: str
    id: str
    new: Callable
    change: Callable
    query: Callable
    """Gives the parameters, a test of a record, and a sort key with whether it is reversed."""
    page: Callable
    """Gives a page's records, and the parameters that lead to the next."""
    update: str = "PATCH"
    suffix: str = ""
    wrap: Callable = lambda members: {"json": members}
    unwrap: Callable = lambda body: body


def museum_query(random):
    low, high = sorted(random.choices(DAYS, k=2))
    asked = {"startDate": low, "endDate": high, "limit": 3, "page": 1}
    return asked, lambda it: any(low <= day <= high for day in it["dates"]), None


def cafe_query(random):
    statuses, text, sign = random.sample(STATUSES, 2), random.choice(["A", "d", "LEO"]), random.choice(["", "-"])
    asked = {"filter": "status:" + ",".join(statuses), "search": text, "sort": sign + "customerName", "limit": 2}

    def test(it):
        return it["status"] in statuses and text.lower() in f"{it['customerName']} {it['id']}".lower()

    return asked, test, (lambda it: it["customerName"], bool(sign))


def asana_query(random):
    archived = random.random() < 0.5
    return {"archived": str(archived).lower(), "limit": 3}, lambda it: it["archived"] is archived, None


def twilio_query(random):
    name = random.choice(NAMES[:3])
    return {"CustomerName": name, "PageSize": 2}, lambda it: it["customer_name"] == name, None


def twilio_form(members):
    return {"data": {name.title().replace("_", ""): it for name, it in members.items()}}


SUBJECTS = {
    "museum": Subject(
        *("museum.yaml", "special-events", "/special-events", "eventId"),
        new=lambda it: {
            "name": it.choice(NAMES),
            "location": "Hall",
            "eventDescription": "Talk",
            "dates": it.sample(DAYS, 2),
            "price": it.randrange(50),
        },
        change=lambda it: {"dates": it.sample(DAYS, 1)},
        query=museum_query,
        page=lambda body, asked: (body, body and {"page": asked["page"] + 1}),
    ),
    "cafe": Subject(
        *("redocly-cafe/openapi.yaml", "orders", "/orders", "id"),
        new=lambda it: {"customerName": it.choice(NAMES), "orderItems": [{"menuItemId": "prd_1", "quantity": 2}]},
        change=lambda it: {"status": it.choice(STATUSES)},
        query=cafe_query,
        page=lambda body, _: (body["items"], body["page"]["hasNextPage"] and {"after": body["page"]["endCursor"]}),
    ),
    "asana": Subject(
        *("asana.yaml", "projects", "/projects", "gid"),
        new=lambda it: {"name": it.choice(NAMES), "archived": it.random() < 0.5},
        change=lambda it: {"archived": it.random() < 0.5, "notes": it.choice(NAMES)},
        query=asana_query,
        page=lambda body, _: (body["data"], body["next_page"] and {"offset": body["next_page"]["offset"]}),
        update="PUT",
        wrap=lambda members: {"json": {"data": members}},
        unwrap=lambda body: body["data"],
    ),
    "twilio": Subject(
        *("twilio-api-v2010.yaml", "Addresses", ADDRESSES, "sid"),
        new=lambda it: {
            "customer_name": it.choice(NAMES[:3]),
            "street": "Quay 1",
            "city": "Oslo",
            "region": "Oslo",
            "postal_code": "0150",
            "iso_country": "NO",
        },
        change=lambda it: {"customer_name": it.choice(NAMES[:3])},
        query=twilio_query,
        page=lambda body, _: (body["addresses"], (it := body["next_page_uri"]) and {"PageToken": it.split("=")[-1]}),
        update="POST",
        suffix=".json",
        wrap=twilio_form,
    ),
}


def walked(api, subject, asked):
    found, onward = [], {}
    for _ in range(100):
        response = api.get(subject.path + subject.suffix, query_string=asked | onward)
        rows, onward = subject.page(response.json, asked | onward)
        found += rows
        if not onward:
            return found
    raise AssertionError("The pages never end.")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", SUBJECTS)
def test_records_and_walks_agree_with_a_dict(name, seed):
    subject, random, model, seen = SUBJECTS[name], Random(seed), {}, 0
    api = client(subject.document, records={subject.collection: []})
    for _ in range(150):
        step, key = random.random(), random.choice([*model] or [None])
        path = f"{subject.path}/{key}{subject.suffix}"
        if step < 0.35 or not model:
            sent = subject.new(random)
            made = subject.unwrap(api.request("POST", subject.path + subject.suffix, **subject.wrap(sent)).json)
            assert made[subject.id] not in model
            model[made[subject.id]] = made | sent
        elif step < 0.6:
            sent = subject.change(random)
            assert api.request(subject.update, path, **subject.wrap(sent)).status_code == 200
            model[key] |= sent
        elif step < 0.7:
            assert (api.delete(path).status_code in (200, 204), api.get(path).status_code) == (True, 404)
            del model[key]
        elif step < 0.8:
            assert subject.unwrap(api.get(path).json) == model[key]
        else:
            asked, test, order = subject.query(random)
            expected, rows = [it for it in model.values() if test(it)], walked(api, subject, asked)
            if order:
                expected = sorted(expected, key=order[0])[:: -1 if order[1] else 1]
            assert [it[subject.id] for it in rows] == [it[subject.id] for it in expected]
            assert all(it.items() <= model[it[subject.id]].items() for it in rows)
            seen += len(rows)
    assert seen > 30
