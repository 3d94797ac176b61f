"""Subscribing to webhooks, making events happen, and reading how their deliveries went."""

from typing import Any

from msgspec.structs import replace

from mockapi.control.asked import Asked
from mockapi.control.problem import Problem, bad_field
from mockapi.core.time import format_instant
from mockapi.outbound.events import Subscriber, WebhookDelivery
from mockapi.outbound.guard import NOT_A_URL, parse_url
from mockapi.outbound.signing import UNSUBSCRIBED_SECRET
from mockapi.outbound.webhooks import DocumentPublisher


def create_webhook(asked: Asked) -> Any:
    publisher, body = _publisher(asked), asked.body
    if parse_url(body["url"]) is None:
        raise bad_field("url", NOT_A_URL)
    return publisher.subscribe(asked.sandbox, body["url"], body.get("events"), body.get("secret"))


def list_webhooks(asked: Asked) -> Any:
    publisher = _publisher(asked)
    return {
        "webhooks": list(publisher.subscriptions(asked.sandbox).values()),
        "events": publisher.event_names,
        "secret": publisher.secret(asked.sandbox),
    }


def clear_webhooks(asked: Asked) -> None:
    publisher = _publisher(asked)
    subscriptions = publisher.subscriptions(asked.sandbox)
    while subscriptions:
        publisher.drop(asked.sandbox, subscriptions.popitem()[0])


def create_event(asked: Asked) -> Any:
    publisher = asked.engine.responders.publisher
    event, subscriber = publisher.fire(asked.sandbox, asked.body)
    subscriber = subscriber or Subscriber("", [UNSUBSCRIBED_SECRET])
    if "secret" in asked.body:
        subscriber = replace(subscriber, secrets=[asked.body["secret"]])
    headers, body = publisher.signed(event, subscriber, event.at)
    return {"id": event.id, "headers": headers, "body": body.decode(errors="replace"), "secret": subscriber.secrets[0]}


def list_deliveries(asked: Asked) -> Any:
    return {"deliveries": [_describe(it) for it in asked.engine.responders.publisher.deliveries(asked.sandbox)]}


def _describe(delivery: WebhookDelivery) -> dict[str, Any]:
    return {
        "id": delivery.event.id,
        "event": delivery.event.name,
        "url": delivery.subscriber.url,
        "state": delivery.state,
        "reason": delivery.reason,
        "next_at": None if delivery.next_at is None else format_instant(delivery.next_at),
        "attempts": [{"at": format_instant(it.at), "status": it.status, "error": it.error} for it in delivery.attempts],
    }


def _publisher(asked: Asked) -> DocumentPublisher:
    publisher = asked.engine.responders.publisher
    if not isinstance(publisher, DocumentPublisher):
        raise Problem(409, f"This API has subscriptions of its own. {publisher.how_to_subscribe}".strip())
    return publisher
