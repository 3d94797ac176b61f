"""Registering webhooks, reading their deliveries, and sending one on demand."""

from hashlib import sha256

import msgspec

from mockapi.answers.behaviour import Handler
from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.outbound.events import Event, WebhookDelivery
from mockapi.outbound.outbox import outbox_of
from mockapi.outbound.signing import new_secret
from mockapi.profiles.hosttracker import deliveries, listing, reference, store
from mockapi.profiles.hosttracker.deliveries import SENDER
from mockapi.profiles.hosttracker.plain import Resource
from mockapi.profiles.hosttracker.problems import invalid, not_found, problem
from mockapi.resources import filters
from mockapi.resources.forms import Form
from mockapi.sandbox.records import Record, member
lazy from mockapi.profiles.hosttracker import events

GRACE_SECONDS = store.DAY
WRITABLE = ("url", "events", "name", "enabled", "headers")
RESERVED_HEADERS = ("ht-", "webhook-")
DELIVERY_FILTERS = {"event": filters.one_of("event"), "outcome": filters.one_of("outcome")} | listing.between(
    "occurredAt"
)


def _rules(call: Call, hook: Record, before: Record | None) -> Record:
    body, hooks = call.body, call.sandbox.records["webhook"]
    if before is None:
        call.check_cap("webhooks", len(hooks))
    if "url" in body:
        reference.check_address(body["url"], reference.URL, "/url", "invalid_url")
        if same := [it for it in hooks.find(member("url"), body["url"]) if it["id"] != hook["id"]]:
            entry = {"existingId": same[0]["id"], "key": {"url": body["url"]}}
            raise problem("duplicate_resource", "This url has a webhook already.", "/url", **entry)
        hook["foreign"] = SENDER.is_foreign(call.sandbox, call.request)
    for place, header in enumerate(body.get("headers", ())):
        if header["header"].lower().startswith(RESERVED_HEADERS):
            raise invalid(f"/headers/{place}/header", "Names that start with HT- or webhook- are reserved.", "reserved")
    if scope := body.get("scope"):
        named = store.find_all(call, "monitor", scope.get("monitorIds", ()), "/scope/monitorIds")
        hook |= {"all": "all" in scope, "monitorIds": [it["id"] for it in named], "tags": scope.get("tags", [])}
    if before and hook["enabled"] and not before["enabled"]:
        hook["consecutiveFailures"] = 0
        hook.pop("disabledReason", None)
    if before and not hook["enabled"]:
        SENDER.drop(call.sandbox, hook["id"])
    hook["headers"] = [{"value": ""} | it for it in hook["headers"]]
    hook["events"] = list(dict.fromkeys(hook["events"]))
    return hook | _secrets(call, before) if before is None or "secret" in body else hook


def _secrets(call: Call, before: Record | None) -> Record:
    sent, now = call.body.get("secret"), store.seconds(call)
    if not isinstance(sent, dict):
        return {"secrets": [sent or new_secret(call.sandbox.random)], "secretSetAt": now, "previousValidUntil": 0}
    if before is None:
        raise invalid("/secret", "A new webhook has no secret to rotate.")
    secrets = [new_secret(call.sandbox.random), before["secrets"][0]]
    return {"secrets": secrets, "secretSetAt": now, "previousValidUntil": now + GRACE_SECONDS}


def _covered(call: Call, hook: Record) -> list[str]:
    if not hook["tags"]:
        return list(hook["monitorIds"])
    tagged = filters.walker(call.sandbox.records["monitor"], [filters.overlaps("tags")(hook["tags"])])
    return [it["id"] for _, it in tagged(None)]


def _derived(call: Call, hook: Record) -> Record:
    ids = _covered(call, hook)
    scope: Record = {"tags": hook["tags"], "resolvedMonitorIds": ids} if hook["tags"] else {"monitorIds": ids}
    scope["monitorCount"] = len(ids)
    secret = {"set": True, "updatedAt": hook["secretSetAt"]}
    if call.operation.id == "createWebhook" or (call.operation.id == "updateWebhook" and "secret" in call.body):
        secret["value"] = hook["secrets"][0]
    if store.seconds(call) < hook["previousValidUntil"]:
        secret["previousValidUntil"] = hook["previousValidUntil"]
    everything = {"all": True, "monitorCount": len(call.sandbox.records["monitor"])}
    return {"scope": everything if hook["all"] else scope, "secret": secret}


def _cascaded(call: Call, hook: Record, _: store.Removed) -> Record:
    pending = SENDER.drop(call.sandbox, hook["id"])
    return {"alertSubscriptions": len(_covered(call, hook)), "reportSubscriptions": 0, "pendingDeliveries": pending}


def _log(call: Call, hook: Record) -> dict[str, list[WebhookDelivery]]:
    """Each delivery, followed by its redeliveries."""
    log: dict[str, list[WebhookDelivery]] = {}
    for delivery in SENDER.deliveries(call.sandbox):
        if delivery.subscriber.id == hook["id"]:
            log.setdefault(delivery.event.id, []).append(delivery)
    return log


def _attempts(delivery: WebhookDelivery) -> list[Record]:
    if delivery.state == "not_sent" and not delivery.attempts:
        return [{"at": delivery.event.at // SECOND, "statusCode": None, "latencyMs": 0, "error": delivery.reason}]
    return [
        {"at": it.at // SECOND, "statusCode": it.status, "latencyMs": it.milliseconds, "error": it.error}
        for it in delivery.attempts
    ]


def _delivery(sends: list[WebhookDelivery]) -> Record:
    first, event = sends[0], sends[0].event
    outcome = "delivered" if any(it.state == "delivered" for it in sends) else first.state.replace("not_sent", "failed")
    return {
        "id": event.id,
        "event": event.name,
        "occurredAt": event.at // SECOND,
        "attempts": sorted((attempt for it in sends for attempt in _attempts(it)), key=member("at")),
        "outcome": outcome,
        "nextRetryAt": first.next_at // SECOND if first.next_at and outcome == "pending" else None,
        "payloadDigest": sha256(event.body).hexdigest(),
        "resourceId": event.about,
    }


def list_deliveries(call: Call) -> Record:
    log, conditions = _log(call, WEBHOOK.find(call)), listing.conditions_of(DELIVERY_FILTERS, call.params)
    serials = sorted(((name[-8:], name) for name in log), reverse=True)

    def walk(after: str | None) -> list[filters.Row]:
        rows = ((serial, _delivery(log[name])) for serial, name in serials if after is None or serial < after)
        return [row for row in rows if all(it.holds(row[1]) for it in conditions)]

    return listing.envelope(call, walk)


async def _send_now(call: Call, hook: Record, event: Event) -> WebhookDelivery:
    return await SENDER.send_now(call.sandbox, event, deliveries.subscriber_of(hook, call.now), call.now)


def _receipt(call: Call, delivery: WebhookDelivery) -> Record:
    event, subscriber = delivery.event, delivery.subscriber
    return store.pick(_attempts(delivery)[0], ("statusCode", "latencyMs", "error")) | {
        "deliveryId": event.id,
        "event": event.name,
        "outcome": "delivered" if delivery.state == "delivered" else "failed",
        "responseExcerpt": delivery.attempts[0].excerpt if delivery.attempts else None,
        "signatureSent": SENDER.signed(event, subscriber, call.now)[0]["HT-Signature"],
        "payload": msgspec.json.decode(event.body),
    }


async def send_trial(call: Call) -> Record:
    hook, name = WEBHOOK.find(call), (call.body or {}).get("event", "monitor.down")
    event = deliveries.new_event(call, name, events.made_up(call, name), None)
    return _receipt(call, await _send_now(call, hook, event))


async def redeliver(call: Call) -> Record:
    hook, named = WEBHOOK.find(call), call.params["deliveryId"]
    if not (sends := _log(call, hook).get(named)):
        raise not_found("delivery", named)
    delivery = await _send_now(call, hook, sends[0].event)
    if delivery.state == "delivered":
        outbox_of(call.sandbox).spare(sends[0])
        SENDER.attempted(call.sandbox, delivery)
    return _receipt(call, delivery)


WEBHOOK = Resource(
    "webhook",
    Form(
        writable=WRITABLE,
        defaults={"name": None, "enabled": True, "headers": [], "consecutiveFailures": 0, "lastDeliveryAt": None},
        updated=("updated",),
    ),
    shown=(*WRITABLE, "disabledReason", "consecutiveFailures", "lastDeliveryAt", "updated"),
    rules=_rules,
    derived=_derived,
    echoed=("url",),
    cascaded=_cascaded,
    filters={"updatedSince": listing.updated_since},
)
HANDLERS: dict[str, Handler] = WEBHOOK.handlers("Webhook") | {
    "listWebhookDelivery": list_deliveries,
    "testWebhook": send_trial,
    "redeliverWebhookDelivery": redeliver,
}
