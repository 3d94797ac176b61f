"""Deliveries, judged by the vendor's own verifier and models."""

import json

import pytest
from hosttracker import parse_webhook_event, verify_webhook_signature
from hosttracker.webhooks import WEBHOOK_EVENT_MODELS

from tests.hosttracker.client import NOBODY, email, refusal, site
from tests.outbound.listener import eventually
from tests.support import START_SECONDS as T

SUBSCRIBABLE = [it for it in WEBHOOK_EVENT_MODELS if not it.startswith("job.")]
SCHEMES = ("ht", "standard")


@pytest.fixture
def shop(api):
    return api.rows("/monitor?q=shop", "id")[0]


@pytest.fixture
def hook(api, listener):
    def register(*events, **members):
        return api.create("/webhook", {"url": listener.url, "events": events, "scope": {"all": True}} | members)

    return register


def verdicts(headers, body, secret, now=T):
    return [verify_webhook_signature(headers, body, secret, now=now, scheme=it) for it in SCHEMES]


def settled(api, hook, attempts):
    """The deliveries, once the log has this many attempts."""
    path = f"/webhook/{hook['id']}/delivery"
    eventually(lambda: sum(map(len, api.rows(path, "attempts"))) == attempts)
    return api.rows(path)


def test_each_of_the_15_events_comes_from_what_happens_and_fits_the_vendors_model(api, hook, listener):
    own = hook(*SUBSCRIBABLE, headers=[{"header": "X-Tenant", "value": "acme"}])
    monitor, contact = api.create("/monitor", site())["id"], api.create("/contact", email())["id"]
    api.patch(f"/monitor/{monitor}", {"name": "New"})
    api.post(f"/contact/{contact}/confirmation/verify", {"code": "123456"})
    api.patch(f"/contact/{contact}", {"name": "New"})
    api.outage(monitor, 3600)
    api.fire("certificate.expiring", monitor)
    api.fire("domain.expiring", monitor)
    api.create("/maintenance", {"name": "Work", "from": T + 3600, "durationSec": 1, "monitorIds": [monitor]})
    callback = {"webhookId": own["id"], "on": "progress"}
    api.job("/monitor/bulk-delete", {"filter": {"monitorIds": [monitor]}, "expectedCount": 1, "callback": callback})

    calls = listener.heard(15)
    events = [parse_webhook_event(it.body) for it in calls]
    assert sorted(it.event for it in events if it.typed) == sorted(WEBHOOK_EVENT_MODELS)
    for call, event in zip(calls, events, strict=True):
        assert verdicts(call.headers, call.body, own["secret"]["value"], event.occurred_at) == [True, True]
        assert (call.headers["ht-delivery"], call.headers["x-tenant"]) == (event.id, "acme")


@pytest.mark.parametrize("event", WEBHOOK_EVENT_MODELS)
def test_an_event_that_names_nothing_is_made_up_and_changes_nothing(api, event):
    before = api.sandbox.records("monitors"), api.sandbox.records("contacts")
    delivery = api.sandbox.send_event(event)
    assert parse_webhook_event(delivery["body"]).typed
    assert verdicts(delivery["headers"], delivery["body"], delivery["secret"]) == [True, True]
    assert (api.sandbox.records("monitors"), api.sandbox.records("contacts")) == before


@pytest.mark.parametrize("tamper", [None, "signature", "timestamp", "body"])
@pytest.mark.parametrize("secret", [{}, {"secret": "not base64".replace(" ", "-")}])
def test_the_verifier_refuses_each_tamper_and_only_those(api, shop, hook, listener, tamper, secret):
    value = hook("monitor.down", **secret)["secret"]["value"]
    delivery = api.fire("monitor.down", shop, **({"tamper": tamper} if tamper else {}))
    (heard,) = listener.heard()
    assert heard.body.decode() == delivery["body"]
    assert verdicts(delivery["headers"], delivery["body"], value) == [not tamper] * 2
    assert verdicts(heard.headers, heard.body, value) == [not tamper] * 2


def test_an_alert_is_retried_at_the_documented_times_under_one_id(api, shop, hook, listener):
    own, listener.act = hook("monitor.down"), lambda visit: 500
    api.fire("monitor.down", shop)
    assert [(it["outcome"], it["nextRetryAt"]) for it in settled(api, own, 1)] == [("pending", T + 10)]
    api.clock.advance(3 * 3600)
    (delivery,) = settled(api, own, 6)
    assert ([it["at"] - T for it in delivery["attempts"]], delivery["outcome"]) == (
        [0, 10, 70, 370, 2170, 9370],
        "failed",
    )
    assert {it.headers["ht-delivery"] for it in listener.calls} == {delivery["id"]}

    listener.answers()
    again = api.post(f"/webhook/{own['id']}/delivery/{delivery['id']}/redeliver").json
    assert (again["outcome"], listener.calls[-1].body) == ("delivered", listener.calls[0].body)
    assert verdicts(listener.calls[-1].headers, listener.calls[-1].body, own["secret"]["value"], T + 10_800) == [
        True,
        True,
    ]
    assert [it["outcome"] for it in settled(api, own, 7)] == ["delivered"]


def test_twenty_failures_in_a_row_disable_a_webhook_and_changes_are_not_retried(api, hook, listener):
    own, listener.act = hook("monitor.created"), lambda visit: 500
    api.job("/monitor/bulk", {"items": [site() for _ in range(21)]})
    assert [it["outcome"] for it in settled(api, own, 20)] == ["dropped"] + ["failed"] * 20
    state = api.get(f"/webhook/{own['id']}").json
    assert (state["enabled"], state["disabledReason"], state["consecutiveFailures"]) == (False, "deliveryFailure", 20)
    state = api.patch(f"/webhook/{own['id']}", {"enabled": True}).json
    assert (state["consecutiveFailures"], "disabledReason" in state) == (0, False)


def test_a_410_disables_at_once_and_a_delete_drops_what_waits(api, shop, hook, listener):
    own = hook("monitor.down")
    listener.answers(410, 500)
    api.fire("monitor.down", shop)
    settled(api, own, 1)
    assert api.get(f"/webhook/{own['id']}").json["disabledReason"] == "gone"
    api.patch(f"/webhook/{own['id']}", {"enabled": True})
    api.fire("monitor.down", shop)
    settled(api, own, 2)
    assert api.delete(f"/webhook/{own['id']}").json["cascaded"]["pendingDeliveries"] == 1
    assert len(api.rows("/monitor/incident")) == 1


def test_both_secrets_sign_for_a_day_after_a_rotation(api, hook):
    own = hook("monitor.down")
    rotated = api.patch(f"/webhook/{own['id']}", {"secret": {"rotate": True}}).json["secret"]
    assert api.get(f"/webhook/{own['id']}").json["secret"] == {
        "set": True,
        "updatedAt": T,
        "previousValidUntil": T + 86_400,
    }
    for wait, now, old_is_good in ((86_399, T + 86_399, True), (1, T + 86_400, False)):
        api.clock.advance(wait)
        delivery = api.sandbox.send_event("monitor.up")
        assert verdicts(delivery["headers"], delivery["body"], rotated["value"], now) == [True, True]
        assert verdicts(delivery["headers"], delivery["body"], own["secret"]["value"], now) == [old_is_good] * 2


def test_scope_maintenance_and_dry_runs_keep_an_event_from_a_webhook(api, shop, hook):
    own = hook("monitor.down", "monitor.created", "incident.opened", scope={"tags": ["production"]})
    mail, orders, _ = api.rows("/monitor", "id")
    api.post("/monitor?dryRun=true", site(tags=["production"]))
    api.create("/maintenance", {"name": "Work", "from": T, "durationSec": 60, "monitorIds": [orders]})
    for monitor in (mail, orders, shop):
        api.fire("monitor.down", monitor)
    heard = [(it["event"], it["resourceId"]) for it in settled(api, own, 3)]
    assert heard == [("monitor.down", shop), ("incident.opened", shop), ("incident.opened", orders)]


def test_a_test_is_sent_once_and_reports_the_answer(api, hook, listener):
    own, listener.act = hook("monitor.down"), lambda visit: visit.answer(503, b"busy")
    sent = api.post(f"/webhook/{own['id']}/test", {"event": "incident.closed"}).json
    assert (sent["outcome"], sent["statusCode"], sent["responseExcerpt"]) == ("failed", 503, "busy")
    assert (sent["signatureSent"], sent["payload"]) == (
        listener.calls[0].headers["ht-signature"],
        json.loads(listener.calls[0].body),
    )
    assert settled(api, own, 1)[0]["nextRetryAt"] is None


def test_a_url_that_a_foreign_page_gave_is_never_called(api, listener):
    body = {"url": listener.url, "events": ["monitor.down"], "scope": {"all": True}}
    own = api.http.post(
        "/webhook", json=body, headers={"Authorization": f"Bearer {api.sandbox.token}", "Origin": "https://example.com"}
    ).json
    assert "another web page" in api.post(f"/webhook/{own['id']}/test").json["error"]
    assert listener.calls == []


@pytest.mark.parametrize(
    ("members", "code"),
    [
        ({"url": "example.com"}, "invalid_url"),
        ({"events": ["job.completed"]}, "unknown_event_type"),
        ({"events": []}, "validation_failed"),
        ({"scope": {"all": True, "tags": ["a"]}}, "validation_failed"),
        ({"scope": {"monitorIds": [NOBODY]}}, "validation_failed"),
        ({"headers": [{"header": "Webhook-Id"}]}, "validation_failed"),
        ({"secret": {"rotate": True}}, "validation_failed"),
        ({}, "duplicate_resource"),
    ],
)
def test_a_bad_webhook_is_refused(api, hook, listener, members, code):
    hook("monitor.up")
    url = listener.url + ("/other" if members else "")
    assert (
        refusal(api.post("/webhook", {"url": url, "events": ["monitor.up"], "scope": {"all": True}} | members))[1]
        == code
    )


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"event": "monitor.dwon"}, 'Did you mean "monitor.down"'),
        ({"event": "monitor.down", "monitor": NOBODY}, "no monitor with the id"),
        ({"event": "monitor.down", "monitorId": NOBODY}, 'Did you mean "monitor"'),
        ({"event": "job.progress", "monitor": NOBODY}, "not about one monitor"),
    ],
)
def test_a_bad_event_is_refused_by_its_cause(api, members, words):
    response = api.http.post(f"/_mock/sandboxes/{api.sandbox.id}/events", json=members)
    assert response.status_code == 422
    assert words in response.json["detail"]


def test_a_redelivery_that_arrives_ends_the_retries(api, hook, listener, shop):
    own = hook("monitor.down")
    listener.answers(500)
    api.fire("monitor.down", shop)
    (delivery,) = settled(api, own, 1)
    api.post(f"/webhook/{own['id']}/delivery/{delivery['id']}/redeliver")
    assert [it["state"] for it in api.sandbox.deliveries()] == ["delivered", "delivered"]
    assert api.get(f"/webhook/{own['id']}").json["consecutiveFailures"] == 0


def test_an_incident_closes_under_its_own_id_after_a_reset_of_statistics(api, hook, listener, shop):
    hook("incident.opened", "incident.closed")
    api.fire("monitor.down", shop)
    api.clock.advance(1000)
    api.job(f"/monitor/{shop}/reset-stats", None)
    api.fire("monitor.up", shop)
    eventually(lambda: len(listener.calls) == 2)
    opened, closed = (it.json["data"] for it in listener.calls)
    assert (closed["incidentId"], closed["durationSec"]) == (opened["incidentId"], 1002)


def test_a_downgrade_closes_the_incident_of_a_monitor_that_it_suspends(api, hook, listener):
    api.sandbox.set_records("monitors", 6)
    hook("incident.closed")
    api.fire("monitor.down", newest := api.rows("/monitor", "id")[0])
    api.sandbox.set_plan("no-api")
    eventually(lambda: listener.calls)
    assert [it.json["data"]["monitorId"] for it in listener.calls] == [newest]
