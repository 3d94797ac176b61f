"""Which webhooks hear of an event, and how a delivery is signed, retried and counted."""

from base64 import b64decode
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from mockapi.core.time import SECOND
from mockapi.outbound import signing
from mockapi.outbound.events import Event, Subscriber, WebhookDelivery
from mockapi.outbound.publisher import Publisher
from mockapi.profiles.hosttracker import store
from mockapi.profiles.hosttracker.store import At, Moment
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox

WAITS = tuple(it * SECOND for it in (10, 60, 300, 1800, 7200))
SENT_ONCE = ("monitor.created", "monitor.updated", "monitor.deleted", "contact.", "job.")
MAX_FAILURES = 20


def _key(secret: str) -> bytes:
    """A secret of the user's own need not be base64, and the vendor's verifier then takes it as it is."""
    text = secret.removeprefix(signing.PREFIX)
    try:
        return b64decode(text, validate=True)
    except ValueError:
        return text.encode()


class Sender(Publisher):
    def sign(self, event: Event, secrets: Sequence[str], seconds: int) -> dict[str, str]:
        own = {"HT-Delivery": event.id, "HT-Signature": signing.timestamped(event, secrets, seconds)}
        return own | signing.standard(event, secrets, seconds, _key)

    def retries(self, event: Event) -> Sequence[int]:
        return () if event.name.startswith(SENT_ONCE) else WAITS

    def current(self, sandbox: Sandbox, subscriber: Subscriber, at: int) -> Subscriber | None:
        hook = sandbox.records["webhook"].get(subscriber.id or "")
        return subscriber_of(hook, at) if hook and hook["enabled"] else None

    def attempted(self, sandbox: Sandbox, delivery: WebhookDelivery) -> None:
        hook, attempt = sandbox.records["webhook"].get(delivery.subscriber.id or ""), delivery.attempts[-1]
        if hook is None:
            return
        failures, at = 0 if attempt.succeeded else hook["consecutiveFailures"] + 1, attempt.at // SECOND
        hook = hook | {"consecutiveFailures": failures, "lastDeliveryAt": at}
        if attempt.status == 410 or failures >= MAX_FAILURES:
            reason = "gone" if attempt.status == 410 else "deliveryFailure"
            hook |= {"enabled": False, "disabledReason": reason, "updated": at}
            self.drop(sandbox, hook["id"])
        sandbox.records["webhook"].put(hook["id"], hook)


SENDER = Sender()


def subscriber_of(hook: Record, at: int) -> Subscriber:
    secrets = hook["secrets"] if at // SECOND < hook["previousValidUntil"] else hook["secrets"][:1]
    headers = {it["header"]: it["value"] for it in hook["headers"]}
    return Subscriber(hook["url"], secrets, hook["id"], headers, hook["foreign"])


def covers(hook: Record, monitor: Record) -> bool:
    return bool(hook["all"] or monitor["id"] in hook["monitorIds"] or set(hook["tags"]) & set(monitor["tags"]))


def listeners(moment: Moment, name: str, monitor: Record | None = None) -> list[Record]:
    if not (hooks := moment.sandbox.records["webhook"]) or (isinstance(moment, At) and moment.withheld == name):
        return []
    return [it for it in hooks if it["enabled"] and name in it["events"] and (not monitor or covers(it, monitor))]


def new_event(moment: Moment, name: str, data: Any, about: str | None, tamper: str | None = None) -> Event:
    """The id ends with a serial number, which orders the deliveries of one instant."""
    sandbox = moment.sandbox
    own = f"d_{sandbox.random.getrandbits(96):024x}{sandbox.counts.add('deliveries'):08x}"
    body = {"id": own, "event": name, "occurredAt": store.seconds(moment), "apiVersion": "v2", "data": data}
    return Event(own, name, msgspec.json.encode(body), moment.now, tamper, about)


def send(moment: Moment, hook: Record, name: str, data: Any, about: str | None, tamper: str | None = None) -> Event:
    event = new_event(moment, name, data, about, tamper)
    SENDER.send(moment.sandbox, event, subscriber_of(hook, moment.now))
    return event


def announce(moment: Moment, name: str, subject: Record, data: Callable[[], Record]) -> None:
    """`subject` is a monitor or a contact. Most accounts have no webhook, so the data is made only when it is sent."""
    for hook in listeners(moment, name, None if name.startswith("contact.") else subject):
        send(moment, hook, name, data(), subject["id"])
