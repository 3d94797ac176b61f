"""Records in published documents, as their authors describe them."""

from io import BytesIO

import pytest

from tests.generic.parts import client

pytestmark = pytest.mark.external
CAFE = "redocly-cafe/openapi.yaml"


def test_the_museum_s_example_events_page_change_and_go():
    api = client("museum.yaml")
    events = api.get("/special-events").json
    assert (len(events), api.get("/special-events?limit=2&page=2").json) == (10, events[2:4])

    api.patch(f"/special-events/{events[0]['eventId']}", {"price": 1})
    api.delete(f"/special-events/{events[1]['eventId']}")
    assert api.get("/special-events").json == [events[0] | {"price": 1}, *events[2:]]


def test_a_museum_ticket_is_the_one_that_was_bought():
    api, order = client("museum.yaml"), {"ticketType": "event", "ticketDate": "2030-05-01"}

    tickets = [api.post("/tickets", order).json for _ in "ab"]
    assert all(it.items() >= order.items() for it in tickets)
    assert tickets[0]["ticketId"] != tickets[1]["ticketId"]


def test_the_cafe_s_menu_pages_back_to_its_start():
    api = client(CAFE, records={"menu": 5})

    first = api.get("/menu?limit=2").json
    second = api.get(f"/menu?limit=2&after={first['page']['endCursor']}").json
    assert [it["page"]["hasPrevPage"] for it in (first, second)] == [False, True]
    assert api.get(f"/menu?limit=2&before={second['page']['startCursor']}").json == first


def test_the_cafe_s_orders_vary_and_sort_by_id():
    api = client(CAFE, records={"orders": 25})

    orders = api.get("/orders?limit=100&sort=-id").json["items"]
    assert [it["id"] for it in orders] == sorted({it["id"] for it in orders}, reverse=True)
    distinct = [len({it[name] for it in orders}) for name in ("status", "customerName", "totalPrice", "createdAt")]
    assert (len(orders), distinct[0], min(distinct[1:]) > 10) == (25, 4, True)


def test_a_cafe_photo_comes_back_from_its_own_path():
    api = client(CAFE)
    form = {"category": "dessert", "name": "Tart", "price": 450, "calories": 300}

    made = api.post("/menu", data=form | {"photo": (BytesIO(b"\x89PNG!"), "tart.png")}).json
    assert made.items() >= form.items()
    assert api.get(made["photoUrl"]).data == api.get(f"/menu-item-images/{made['id']}").data == b"\x89PNG!"


def test_a_pet_is_found_by_its_status_and_its_tags():
    api = client("petstore-3.0.yaml", records={"pet": []})

    pet = api.post("/pet", {"name": "Rex", "photoUrls": [], "status": "sold", "tags": [{"name": "big"}]}).json
    assert api.get("/pet/findByStatus?status=sold").json == api.get("/pet/findByTags?tags=big").json == [pet]
    assert api.get("/pet/findByStatus?status=pending").json == []


def test_an_asana_task_shows_in_the_project_that_it_names():
    api = client("asana.yaml")
    project = api.post("/projects", {"data": {"name": "Harbour"}}).json["data"]

    task = api.post("/tasks", {"data": {"name": "Dredge", "projects": [project["gid"]]}}).json["data"]
    assert [(it["gid"], it["name"]) for it in task["projects"]] == [(project["gid"], "Harbour")]
    listed = api.get(f"/projects/{project['gid']}/tasks?opt_fields=name,completed").json["data"]
    assert listed == [{"gid": task["gid"], "name": "Dredge", "completed": False}]


def test_a_discord_channel_s_messages_are_listed_after_an_id():
    api = client("discord.json")
    headers = {"Authorization": f"Bot {api.sandbox.token}"}

    ids = [api.post("/channels/1/messages", {"content": it}, headers=headers).json["id"] for it in "abc"]
    pages = [api.get(f"/channels/1/messages?after={it}&limit=2", headers=headers).json for it in (0, ids[1])]
    assert [[it["content"] for it in page] for page in pages] == [["a", "b"], ["c"]]
