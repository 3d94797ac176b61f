"""How one API sends its webhooks. A profile with webhooks of its own gives its behaviour a `publisher`."""

from collections.abc import Mapping, Sequence
from typing import Any

from mockapi.core.time import SECOND, real_time
from mockapi.core.transaction import on_commit
from mockapi.outbound import paths, signing
from mockapi.outbound.events import Event, Subscriber, WebhookDelivery
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Request
lazy from mockapi.outbound.outbox import outbox_of

STALE_SECONDS = 3600


class Publisher:
    """A subclass overrides the first group of methods, and calls the second."""

    timeout: float = 10
    """Real seconds that a receiver has to answer."""
    event_names: Sequence[str] = ()
    """Those that `fire` takes. With none, it takes any."""
    how_to_subscribe = ""
    """A sentence for the test that tries `POST S/webhooks`."""

    def fire(self, sandbox: Sandbox, asked: Mapping[str, Any]) -> tuple[Event, Subscriber | None]:
        """Make the event of a `POST S/events` happen, and `send` it, with its `tamper`.

        Gives the event, and the subscriber as whose delivery the test is to see it.
        Raises `ApiError("invalid_request", detail, field=...)`, also for a member that it does not know.
        """
        raise NotImplementedError

    def sign(self, event: Event, secrets: Sequence[str], seconds: int) -> dict[str, str]:
        return signing.standard(event, secrets, seconds)

    def retries(self, event: Event) -> Sequence[int]:
        """The microseconds from each failed attempt to the next."""
        return ()

    def current(self, sandbox: Sandbox, subscriber: Subscriber, at: int) -> Subscriber | None:
        """Asked before each attempt, since a URL or a secret may have changed. None drops the delivery."""
        return subscriber

    def attempted(self, sandbox: Sandbox, delivery: WebhookDelivery) -> None:
        """An attempt of the queue has ended, and `delivery.state` says what follows."""

    def send(self, sandbox: Sandbox, event: Event, subscriber: Subscriber) -> None:
        """Queue a delivery, once the transaction stands. Its first attempt is at `event.at`."""
        on_commit(outbox_of(sandbox).add, sandbox, self, WebhookDelivery(event, subscriber))

    async def send_now(self, sandbox: Sandbox, event: Event, subscriber: Subscriber, at: int) -> WebhookDelivery:
        """One attempt outside the queue, with no retry, for a handler that reports how it went."""
        return await outbox_of(sandbox).send_now(self, WebhookDelivery(event, subscriber), at)

    def drop(self, sandbox: Sandbox, subscriber_id: str) -> int:
        """Give up a subscriber's pending deliveries, once the transaction stands. Gives how many they are."""
        outbox = outbox_of(sandbox)
        pending = [it for it in outbox.pending if it.subscriber.id == subscriber_id]
        on_commit(outbox.drop, pending)
        return len(pending)

    def deliveries(self, sandbox: Sandbox) -> Sequence[WebhookDelivery]:
        """The latest, oldest first."""
        return outbox_of(sandbox).log

    def is_foreign(self, sandbox: Sandbox, request: Request) -> bool:
        """Keep this beside any URL that a call gives, as `Subscriber.foreign`."""
        return paths.is_foreign(request.headers, outbox_of(sandbox).settings)

    def signed(self, event: Event, subscriber: Subscriber, at: int) -> tuple[dict[str, str], bytes]:
        """The headers and the body of an attempt."""
        secrets, seconds, body = subscriber.secrets, at // SECOND, event.body
        if event.tamper == "signature":
            secrets = [signing.FORGED_SECRET]
        elif event.tamper == "timestamp":  # well signed, but old by whichever clock the verifier reads
            seconds = max(0, min(at, real_time()) // SECOND - STALE_SECONDS)
        elif event.tamper == "body":
            body = _altered(body)
        ours = self.sign(event, secrets, seconds)
        usual = {"Content-Type": event.content_type} if event.content_type else {}
        layers = ({"User-Agent": "mockapi"}, event.headers, subscriber.headers, usual, ours)
        by_name = {name.lower(): (name, value) for layer in layers for name, value in layer.items()}
        return dict(it for name, it in by_name.items() if name not in ("content-length", "transfer-encoding")), body


def _altered(body: bytes) -> bytes:
    """Still JSON, so that only the signature can give it away."""
    if body.startswith(b"{") and body.endswith(b"}"):
        return body[:-1] + (b'"tampered":true}' if body == b"{}" else b',"tampered":true}')
    return body + b" "
