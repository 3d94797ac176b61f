"""The `webhooks` and `callbacks` of a user's document."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from random import Random, SystemRandom
from typing import Any
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.time import SECOND
from mockapi.core.wording import not_one_of, plain
from mockapi.fixture.webhooks import Trigger, Webhooks
from mockapi.handlers import Call
from mockapi.outbound import signing
from mockapi.outbound.events import Event, Subscriber, WebhookDelivery
from mockapi.outbound.expressions import Outcome, malformed
from mockapi.outbound.payloads import Payload, enveloped
from mockapi.outbound.publisher import Publisher
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Callback, Document, Operation

MAX_SUBSCRIPTIONS = 100
HOUR = 3600
MEMBERS = ("event", "data", "tamper", "secret", "unchecked")


class Style(Struct, frozen=True):
    sign: signing.Signature
    id_prefix: str
    retries: tuple[int, ...]
    """In seconds."""


STYLES = {
    "standard": Style(signing.standard, "msg_", (5, 300, 1800, *(it * HOUR for it in (2, 5, 10, 14, 20, 24)))),
    "stripe": Style(signing.stripe, "evt_", (HOUR, HOUR, 2 * HOUR)),
    "github": Style(signing.github, "", ()),
}


class Subscription(Struct):
    id: str
    url: str
    events: Sequence[str] | None
    secret: str
    enabled: bool = True


class DocumentPublisher(Publisher):
    def __init__(self, document: Document, rules: Webhooks) -> None:
        self._document, self._rules, self._style = document, rules, STYLES[rules.signature]
        self._payload = cache(Payload)
        self.timeout, self.event_names = rules.timeout / SECOND, list(document.webhooks)

    def mistakes(self) -> Iterator[str]:
        """In the fixture's `webhooks`."""
        rules = self._rules
        triggers = [(f"fire.{name}", it) for name, each in rules.fire.items() for it in each]
        checks = [("secret", partial(self._check_secret, rules.secret))]
        for where, check in checks + [(where, partial(self._check_name, it.event)) for where, it in triggers]:
            try:
                check()
            except ApiError as error:
                yield f"webhooks.{where}: {error}"
        for name, trigger in rules.callbacks.items():
            triggers.append((f"callbacks.{name}", trigger))
            known = {it.name: None for operation in self._document.operations.values() for it in operation.callbacks}
            if name not in known:
                yield f"webhooks.callbacks: {not_one_of(name, 'a callback', known)}"
        for where, trigger in triggers:
            for text in malformed(trigger.data):
                yield f'webhooks.{where}.data: "{text}" is not an expression. Write it like {{$response.body#/id}}.'

    def subscriptions(self, sandbox: Sandbox) -> dict[str, Subscription]:
        found: dict[str, Subscription] = sandbox.scratch.setdefault("subscriptions", {})
        return found

    def secret(self, sandbox: Sandbox) -> str:
        """The sandbox's own, for callbacks."""
        return self._rules.secret or str(sandbox.scratch.setdefault("secret", signing.new_secret(SystemRandom())))

    def subscribe(self, sandbox: Sandbox, url: str, events: Sequence[str] | None, secret: str | None) -> Subscription:
        subscriptions = self.subscriptions(sandbox)
        if len(subscriptions) >= MAX_SUBSCRIPTIONS:
            raise ApiError("mock_full", f"A sandbox holds at most {MAX_SUBSCRIPTIONS} subscriptions. Clear them first.")
        for name in events or ():
            self._check_name(name, "events")
        self._check_secret(secret)
        secret = secret or self._rules.secret or signing.new_secret(SystemRandom())
        subscription = Subscription(f"wh_{sandbox.counts.add(Subscription)}", url, events, secret)
        subscriptions[subscription.id] = subscription
        return subscription

    def fire(self, sandbox: Sandbox, asked: Mapping[str, Any]) -> tuple[Event, Subscriber]:
        for name in asked.keys() - MEMBERS:
            raise _refused(name, not_one_of(name, "a known name", MEMBERS))
        self._check_name(asked["event"])
        self._check_secret(asked.get("secret"))
        if asked.get("tamper") == "timestamp" and self._rules.signature == "github":
            raise _refused("tamper", "GitHub's signature covers no timestamp. Choose signature or body.")
        event = replace(self._new(sandbox, asked["event"], sandbox.clock.now()), tamper=asked.get("tamper"))
        data = asked.get("data", ABSENT)
        if operation := self._document.webhooks.get(event.name):
            payload = self._payload(operation)
            value = payload.made(event, data)
            if data is not ABSENT and not asked.get("unchecked") and (mistake := payload.mistake(value)):
                raise _refused("data", f"It would break the document. {mistake} To send it, add unchecked: true.")
            event = payload.written(event, value)
        else:
            event = enveloped(event, self._rules.signature, {} if data is ABSENT else data)
        secrets = [self.secret(sandbox), *(it.secret for it in self.subscriptions(sandbox).values())]
        secrets += [it.secrets[0] for it in self._publish(sandbox, event)]
        return event, Subscriber("", [secrets[-1]])

    def follow_up(self, call: Call, reply: Reply, *, with_callbacks: bool) -> None:
        """Send what an operation's success calls for."""
        sandbox, outcome = call.sandbox, Outcome(call, reply)
        for trigger in self._rules.fire.get(call.operation.id, ()):
            event = self._telling(outcome, trigger.event, trigger, self._document.webhooks.get(trigger.event))
            _at(call, event, partial(self._publish, sandbox, event))
        for callback in call.operation.callbacks if with_callbacks else ():
            trigger = self._rules.callbacks.get(callback.name, Trigger())
            if trigger.send and (subscriber := self._called_back(outcome, callback)):
                event = self._telling(outcome, callback.name, trigger, callback.operation)
                _at(call, event, partial(self.send, sandbox, event, subscriber))

    def sign(self, event: Event, secrets: Sequence[str], seconds: int) -> dict[str, str]:
        return self._style.sign(event, secrets, seconds)

    def retries(self, event: Event) -> Sequence[int]:
        return [it * SECOND for it in self._style.retries] if self._rules.retries is None else self._rules.retries

    def attempted(self, sandbox: Sandbox, delivery: WebhookDelivery) -> None:
        subscription = self.subscriptions(sandbox).get(delivery.subscriber.id or "")
        if subscription and delivery.attempts[-1].status == 410 and self._rules.signature == "standard":
            subscription.enabled = False
            self.drop(sandbox, subscription.id)

    def _new(self, sandbox: Sandbox, name: str, at: int) -> Event:
        random = Random(f"{sandbox.tag} {sandbox.setup.seed} {sandbox.counts.add(Event)}")
        unique, prefix = UUID(int=random.getrandbits(128), version=4), self._style.id_prefix
        return Event(prefix + unique.hex if prefix else str(unique), name, b"", at)

    def _telling(self, outcome: Outcome, name: str, trigger: Trigger, operation: Operation | None) -> Event:
        call, data, record = outcome.call, outcome.filled(trigger.data), _record(outcome)
        event = self._new(call.sandbox, name, call.now + trigger.after)
        facts = _facts(call, record)
        if operation is None:
            record = record or {it: call.params[it] for it in call.operation.placeholders if it in call.params}
            return enveloped(event, self._rules.signature, record if data is ABSENT else data)
        payload = self._payload(operation)
        value = payload.made(event, data, record, facts)
        if data is not ABSENT and (mistake := payload.mistake(value)):
            detail = f"The fixture's `webhooks` gives {name} data that breaks the document. {mistake}"
            raise ApiError("internal_error", detail, crashed=True)
        return payload.written(event, value)

    def _called_back(self, outcome: Outcome, callback: Callback) -> Subscriber | None:
        """None if the call gave no URL. One in an answer may have been stored by an earlier call, from anywhere."""
        sandbox, written = outcome.call.sandbox, callback.expression
        url = outcome.filled(f"{{{written}}}" if written.startswith("$") else written)
        if not url or not isinstance(url, str):
            return None
        is_stored = "$response" in written and "foreign write" in sandbox.scratch
        foreign = is_stored or self.is_foreign(sandbox, outcome.call.request)
        return Subscriber(url[:8192], [self.secret(sandbox)], foreign=foreign)

    def _publish(self, sandbox: Sandbox, event: Event) -> list[Subscriber]:
        wanting = (it for it in self.subscriptions(sandbox).values() if event.name in (it.events or [event.name]))
        subscribers = [Subscriber(it.url, [it.secret], it.id) for it in wanting if it.enabled]
        for subscriber in subscribers:
            self.send(sandbox, event, subscriber)
        return subscribers

    def _check_name(self, name: str, field: str = "event") -> None:
        """A document that describes no webhooks leaves the names open."""
        if self._document.webhooks and name not in self._document.webhooks:
            raise _refused(field, not_one_of(name, "a webhook of the document", self._document.webhooks))
        if not (name.isprintable() and 0 < len(name) <= 200):
            raise _refused(field, "An event's name is 1 to 200 printable characters.")

    def _check_secret(self, secret: str | None) -> None:
        if secret and self._rules.signature == "standard" and not signing.standard_key(secret):
            example = signing.new_secret(Random(0))
            raise _refused("secret", f"A Standard Webhooks secret is base64 after whsec_, as in {example}.")


def _at(call: Call, event: Event, send: partial[Any]) -> None:
    if event.at > call.now:
        call.sandbox.scheduler.at(event.at, lambda _: send())
    else:
        send()


def _record(outcome: Outcome) -> dict[str, Any]:
    """What a call was about: its answer without an envelope, or else what it sent."""
    answer = outcome.answer if isinstance(outcome.answer, dict) else outcome.call.body
    inner = answer.get("data") if isinstance(answer, dict) and "id" not in answer else None
    found = inner if isinstance(inner, dict) else answer if isinstance(answer, dict) else {}
    return {name: it for name, it in found.items() if isinstance(it, dict | list | str | int | float | None)}


def _facts(call: Call, record: Mapping[str, Any]) -> dict[str, Any]:
    """Ids that an event may name otherwise: `orderId` for the `id` of something under `/orders`."""
    operation = call.operation
    facts = {plain(it): call.params[it] for it in operation.placeholders if it in call.params and it != "id"}
    own = record.get("id", call.params.get("id"))
    segments = [*operation.path.split("/"), ""]
    noun = plain(segments[segments.index("{id}") - 1]) if "{id}" in segments else plain(segments[-2])
    spellings = (noun, noun.removesuffix("s"), noun.removesuffix("es"), noun.removesuffix("ies") + "y")
    ids = {plain(name): it for name, it in record.items() if name != "id" and plain(name).endswith("id")}
    return ({f"{it}id": own for it in spellings} if own is not None and noun else {}) | ids | facts


def _refused(field: str, detail: str) -> ApiError:
    return ApiError("invalid_request", detail, field=field)
