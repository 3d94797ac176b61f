"""The queue: retries on the sandbox's clock, and receivers that are slow, dead or talkative."""

import gc
import weakref

import httpx
import pytest

from mockapi.outbound import outbox
from tests.outbound.listener import eventually, free_port
from tests.outbound.support import SHOP, attempts, control, deliveries, fire, served, settled, subscribe
from tests.support import START_SECONDS, in_process


@pytest.fixture
def api():
    return in_process(SHOP).api()


def test_a_receiver_that_fails_twice_is_retried_after_5_seconds_and_5_minutes(api, listener):
    listener.answers(500, 503)
    subscribe(api, listener.url)
    fire(api)
    attempts(api, 1)
    api.clock.advance(4.999)
    assert deliveries(api)[0]["next_at"] == "2030-03-01T09:00:05Z"
    assert len(listener.calls) == 1
    api.clock.advance(0.001)
    attempts(api, 2)
    api.clock.advance(300)
    assert [(it["at"][11:], it["status"]) for it in attempts(api, 3)] == [
        ("09:00:00Z", 500),
        ("09:00:05Z", 503),
        ("09:05:05Z", 200),
    ]
    assert deliveries(api)[0]["state"] == "delivered"
    assert len({(it.headers["webhook-id"], it.body) for it in listener.calls}) == 1


def test_one_jump_of_the_clock_plays_the_whole_schedule_at_its_own_times(api, listener):
    listener.act = lambda visit: 500
    subscribe(api, listener.url)
    fire(api)
    api.clock.advance(30 * 86400)
    assert settled(api)[0]["state"] == "failed"
    since_start = [int(it.headers["webhook-timestamp"]) - START_SECONDS for it in listener.calls]
    # The example schedule of the Standard Webhooks specification, which ends at 75:35:05.
    assert since_start == [0, 5, 305, 2105, 9305, 27305, 63305, 113705, 185705, 75 * 3600 + 35 * 60 + 5]


def test_410_ends_the_retries_and_the_subscription(api, listener):
    listener.answers(410)
    subscribe(api, listener.url)
    fire(api)
    assert settled(api)[0]["state"] == "failed"
    fire(api)
    assert len(deliveries(api)) == 1
    assert control(api, "GET", "webhooks")["webhooks"][0]["enabled"] is False


def test_a_subscriber_gets_only_its_events_and_in_order(api, listener):
    subscribe(api, listener.url, events=["order.deleted"])
    fire(api)
    for number in range(10):
        fire(api, "order.deleted", data={"order_id": number})
    settled(api)
    assert [it.json["order_id"] for it in listener.calls] == list(range(10))


def test_a_receiver_that_hangs_delays_neither_a_call_nor_another_receiver(api, listener, other):
    listener.hangs()
    subscribe(api, listener.url)
    subscribe(api, other.url)
    fire(api)
    listener.heard()
    assert api.post("/v1/orders", {"item": "tea"}).status_code == 201
    attempts(api, 1, place=1)
    assert [it["state"] for it in deliveries(api)] == ["pending", "delivered"]


def test_a_slow_receiver_times_out_and_a_dead_one_is_named(tmp_path, listener):
    api = served(tmp_path, webhooks={"timeout": "200ms", "retries": []}).api()
    listener.hangs()
    subscribe(api, listener.url)
    fire(api)
    assert settled(api)[0]["attempts"][0]["error"] == "Timed out after 0.2 s."
    api = in_process(SHOP).api()
    subscribe(api, f"http://127.0.0.1:{free_port()}")
    fire(api)
    assert attempts(api, 1) == [
        {"at": "2030-03-01T09:00:00Z", "status": None, "error": "No answer: connection refused."}
    ]


def test_the_queue_and_the_log_are_bounded(api, listener, other, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_PENDING", 3)
    monkeypatch.setattr(outbox, "MAX_LOGGED", 6)
    listener.hangs()
    subscribe(api, listener.url)
    for _ in range(7):
        fire(api)
    assert [it["state"] for it in deliveries(api)] == ["pending"] * 2 + ["dropped"] * 4
    assert "queue is full" in deliveries(api)[-1]["reason"]
    subscribe(api, other.url)
    fire(api)
    assert other.heard()


def test_unsubscribing_drops_the_retries(api, listener):
    listener.answers(500)
    subscribe(api, listener.url)
    fire(api)
    attempts(api, 1)
    control(api, "DELETE", "webhooks")
    api.clock.advance(60)
    assert (deliveries(api)[0]["state"], len(listener.calls)) == ("dropped", 1)


def test_a_deleted_sandbox_sends_no_more_and_is_freed(api, listener):
    listener.hangs()
    subscribe(api, listener.url)
    fire(api)
    fire(api)
    listener.heard()
    sandbox = weakref.ref(in_process(SHOP).app.site.engine.sandboxes.by_id[api.sandbox.id])
    gc.disable()
    try:
        api.sandbox.delete()
        listener.released.set()
        eventually(lambda: sandbox() is None)
    finally:
        gc.enable()
    assert len(listener.calls) == 1


def test_over_http_a_receiver_calls_the_mock_and_a_running_clock_retries_unasked(live, listener):
    server = live(str(SHOP))
    with httpx.Client(base_url=server.url) as http:
        sandbox = server.sandbox(speed=1000)
        own, token = f"/_mock/sandboxes/{sandbox.id}", {"Authorization": f"Bearer {sandbox.token}"}
        statuses = iter([500, 200])
        listener.act = lambda _: http.post("/v1/orders", json={"item": "tea"}, headers=token) and next(statuses)
        http.post(f"{own}/webhooks", json={"url": listener.url})
        http.post(f"{own}/events", json={"event": "order.created"})
        listener.heard(2)
        eventually(lambda: http.get(f"{own}/deliveries").json()["deliveries"][0]["state"] == "delivered")
    assert [it["status"] for it in sandbox.requests()] == [201, 201]
