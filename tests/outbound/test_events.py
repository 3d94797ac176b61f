"""What makes an event, and what it says."""

import json

import pytest
from standardwebhooks import Webhook

from mockapi.spec import FileError
from tests.outbound.support import SHOP, control, deliveries, fire, served, settled, subscribe
from tests.support import START, in_process, write

FIRE = {"createOrder": "order.created", "deleteOrder": "order.deleted"}


def test_an_operations_success_fires_an_event_about_its_record(tmp_path, listener):
    api = served(tmp_path, webhooks={"fire": FIRE}).api()
    subscribe(api, listener.url)
    api.post("/v1/orders", {"item": "cup"})
    order = api.post("/v1/orders", {"item": "tea"}).json
    api.delete(f"/v1/orders/{order['id']}")
    _, created, deleted = listener.heard(3)
    envelope = {"id": created.headers["webhook-id"], "type": "order.created", "timestamp": START}
    assert created.json == envelope | {"data": order}
    assert deleted.json["order_id"] == order["id"]


def test_a_record_that_is_itself_called_an_event_keeps_its_own_id_and_time(tmp_path, listener):
    members = {"eventId": {"type": "string", "readOnly": True}, "timestamp": {"type": "integer"}}
    body = {"description": "", "content": {"application/json": {"schema": {"properties": members}}}}
    document = {
        "openapi": "3.1.0",
        "paths": {"/events": {"post": {"operationId": "add", "requestBody": body, "responses": {"201": body}}}},
        "webhooks": {"added": {"post": {"requestBody": body}}},
    }
    api = served(tmp_path, write(tmp_path, "api.json", document), webhooks={"fire": {"add": "added"}}).api()
    subscribe(api, listener.url)
    record = api.post("/events", {"timestamp": 7}).json
    assert listener.heard()[0].json == record


def test_nothing_is_fired_by_a_refusal_a_stub_or_a_replay(tmp_path, listener):
    api = served(tmp_path, webhooks={"fire": FIRE}, idempotency="Idempotency-Key").api()
    subscribe(api, listener.url)
    assert api.post("/v1/orders", {}).status_code == 400
    control(api, "POST", "stubs", {"match": {"operation": "createOrder"}, "times": 1})
    assert api.post("/v1/orders", {"item": "tea"}).status_code == 201
    assert deliveries(api) == []
    for _ in range(2):
        api.post("/v1/orders", {"item": "tea"}, headers={"Idempotency-Key": "one"})
    assert len(settled(api)) == 1


def test_an_event_can_come_later_and_take_data_from_the_call(tmp_path, listener):
    data = {"order_id": "{$response.body#/id}", "reason": "expired", "note": "{$method} of {$request.body#/item}"}
    api = served(tmp_path, webhooks={"fire": {"createOrder": {"event": "order.deleted", "after": "1h", "data": data}}})
    api = api.api()
    order = api.post("/v1/orders", {"item": "tea"}).json
    subscribe(api, listener.url)
    api.clock.advance(3599)
    assert deliveries(api) == []
    api.clock.advance(500)
    assert settled(api)[0]["attempts"][0]["at"] == "2030-03-01T10:00:00Z"
    assert listener.calls[0].json == {"order_id": order["id"], "reason": "expired", "note": "POST of tea"}


def test_a_callback_goes_to_the_url_in_the_call_with_no_subscription(listener):
    api = in_process(SHOP).api(now=None)
    export = api.post("/v1/exports?job=7", {"url": f"{listener.url}/hooks"}).json
    [heard] = listener.heard()
    assert (heard.method, heard.path, heard.headers["x-export-format"]) == ("PUT", "/hooks/done?job=7", "csv")
    verifier = Webhook(control(api, "GET", "webhooks")["secret"])
    assert verifier.verify(heard.body, heard.headers)["exportId"] == export["id"]


def test_a_call_that_gives_no_url_has_no_callback():
    api = in_process(SHOP).api()
    assert api.post("/v1/exports?job=7", {}).status_code == 202
    assert deliveries(api) == []


def test_the_fixture_can_turn_a_callback_off(tmp_path, listener):
    api = served(tmp_path, webhooks={"callbacks": {"exported": False}}).api()
    assert api.post("/v1/exports?job=7", {"url": listener.url}).status_code == 202
    assert deliveries(api) == []


def test_a_handler_sends_an_event_which_leaves_only_if_its_call_succeeds(tmp_path, listener):
    source = """
from mockapi.handlers import ApiError

def create_order(call):
    call.send_event("order.created", {"data": {"item": call.body["item"]}})
    if call.body["item"] == "sold out":
        raise ApiError("conflict")
"""
    api = served(tmp_path, handlers=str(write(tmp_path, "handlers.py", source))).api()
    subscribe(api, listener.url)
    assert [api.post("/v1/orders", {"item": it}).status_code for it in ("sold out", "tea")] == [409, 201]
    settled(api)
    assert [it.json["data"]["item"] for it in listener.calls] == ["tea"]


@pytest.mark.parametrize(
    ("what", "body", "named"),
    [
        ("events", {"event": "order.creatd"}, 'Did you mean "order.created"?'),
        ("events", {"event": "order.deleted", "data": {"reason": "boredom"}}, "At /reason"),
        ("events", {"event": "order.created", "tampr": "body"}, 'Did you mean "tamper"?'),
        ("events", {"event": "order.created", "tamper": "all"}, "signature, timestamp, body"),
        ("webhooks", {"url": "localhost:9000"}, "absolute http or https URL"),
        ("webhooks", {"url": "http://localhost:9000", "events": ["nope"]}, "order.created, order.deleted"),
        ("webhooks", {"url": "http://localhost:9000", "secret": "whsec_short"}, "base64"),
    ],
)
def test_a_bad_control_call_names_its_cause_and_changes_nothing(what, body, named):
    api = in_process(SHOP).api()
    assert named in control(api, "POST", what, body, 422)["detail"]
    assert control(api, "GET", "webhooks")["webhooks"] == []


def test_unchecked_data_is_sent_as_it_is():
    event = fire(in_process(SHOP).api(), "order.deleted", data={"reason": 7}, unchecked=True)
    assert json.loads(event["body"])["reason"] == 7


@pytest.mark.parametrize(
    ("webhooks", "named"),
    [
        ({"fire": {"createOrdr": "order.created"}}, 'Did you mean "createOrder"?'),
        ({"fire": {"createOrder": "order.made"}}, 'webhooks.fire.createOrder: "order.made" is not a webhook'),
        ({"fire": {"createOrder": {"event": "order.created", "data": "{$reply.id}"}}}, "is not an expression"),
        ({"callbacks": {"exportd": False}}, 'Did you mean "exported"?'),
        ({"signature": "svix"}, "standard, stripe, github"),
        ({"secret": "whsec_short"}, "webhooks.secret"),
    ],
)
def test_a_mistake_in_the_fixture_stops_the_start(tmp_path, webhooks, named):
    with pytest.raises(FileError) as raised:
        served(tmp_path, webhooks=webhooks)
    assert named in str(raised.value)
