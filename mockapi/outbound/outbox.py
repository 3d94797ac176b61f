"""A sandbox's webhook deliveries: the queue, the retries and the log."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Protocol

from mockapi.core.settings import Settings
from mockapi.core.transaction import Transaction, on_commit
from mockapi.outbound.events import Attempt, Event, Subscriber, WebhookDelivery
from mockapi.sandbox.sandbox import Sandbox
lazy from mockapi.outbound import client, guard

MAX_PENDING = 1000
"""For one URL, so that a dead receiver leaves room for the others."""
MAX_LOGGED = 2000
MAX_BYTES = 32 * 2**20
"""Of pending deliveries, and again of logged ones."""
MAX_CONNECTIONS = 20
FULL = f"The queue is full: it holds {MAX_PENDING} deliveries for one URL, and {MAX_BYTES // 2**20} MiB in all."


class Rules(Protocol):
    """What the queue asks of a `Publisher`."""

    timeout: float

    def retries(self, event: Event) -> Sequence[int]: ...

    def current(self, sandbox: Sandbox, subscriber: Subscriber, at: int) -> Subscriber | None: ...

    def attempted(self, sandbox: Sandbox, delivery: WebhookDelivery) -> None: ...

    def signed(self, event: Event, subscriber: Subscriber, at: int) -> tuple[dict[str, str], bytes]: ...


class Outbox:
    """Each URL gets one attempt at a time, in the order of the sandbox's clock."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.log: deque[WebhookDelivery] = deque()
        self.pending: dict[WebhookDelivery, str] = {}
        """Each with the URL under which it was queued."""
        self._counts = Counter[str]()
        self._pending_bytes = self._logged_bytes = 0
        self._due: dict[str, list[tuple[int, int, WebhookDelivery, Rules]]] = {}
        self._numbers = count()
        self._tasks: set[asyncio.Task[None]] = set()
        self._connections = asyncio.Semaphore(MAX_CONNECTIONS)

    def add(self, sandbox: Sandbox, rules: Rules, delivery: WebhookDelivery) -> None:
        self._keep(delivery)
        url = delivery.subscriber.url
        if self._counts[url] >= MAX_PENDING or self._pending_bytes + _size(delivery) > MAX_BYTES:
            delivery.state, delivery.reason = "dropped", FULL
        elif self._is_allowed(delivery):
            self.pending[delivery] = url
            self._counts[url] += 1
            self._pending_bytes += _size(delivery)
            delivery.next_at = delivery.event.at
            self._line_up(sandbox, rules, delivery, delivery.event.at)

    async def send_now(self, rules: Rules, delivery: WebhookDelivery, at: int) -> WebhookDelivery:
        if self._is_allowed(delivery):
            delivery.state = "delivered" if await self._attempt(rules, delivery, at) else "failed"
        self._keep(delivery)
        return delivery

    def drop(self, deliveries: Iterable[WebhookDelivery]) -> None:
        for delivery in deliveries:
            if delivery in self.pending:
                delivery.state, delivery.reason = "dropped", "Its subscription was removed or disabled."
                self._release(delivery)

    def spare(self, delivery: WebhookDelivery) -> None:
        """It has arrived in another way, and needs no more retries."""
        if delivery in self.pending:
            delivery.state = "delivered"
            self._release(delivery)

    def _keep(self, delivery: WebhookDelivery) -> None:
        self.log.append(delivery)
        self._logged_bytes += _size(delivery)
        while len(self.log) > MAX_LOGGED or self._logged_bytes > MAX_BYTES:
            self._logged_bytes -= _size(self.log.popleft())

    def _is_allowed(self, delivery: WebhookDelivery) -> bool:
        if reason := guard.refusal(delivery.subscriber.url, self.settings, foreign=delivery.subscriber.foreign):
            delivery.state, delivery.reason = "not_sent", reason
        return reason is None

    def _release(self, delivery: WebhookDelivery) -> None:
        delivery.next_at = None
        if (url := self.pending.pop(delivery, None)) is not None:
            self._pending_bytes -= _size(delivery)
            self._counts[url] -= 1
            if not self._counts[url]:
                del self._counts[url]

    def _line_up(self, sandbox: Sandbox, rules: Rules, delivery: WebhookDelivery, at: int) -> None:
        if (url := self.pending.get(delivery)) is None:
            return
        if url not in self._due:
            task = asyncio.get_running_loop().create_task(self._work_off(sandbox, url))
            self._due[url] = []
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        heappush(self._due[url], (at, next(self._numbers), delivery, rules))

    async def _work_off(self, sandbox: Sandbox, url: str) -> None:
        try:
            while self._due[url] and self._belongs_to(sandbox):
                async with self._connections:
                    at, _, delivery, rules = heappop(self._due[url])
                    if delivery in self.pending and self._belongs_to(sandbox):
                        await self._take_turn(sandbox, rules, delivery, at)
        finally:
            del self._due[url]

    def _belongs_to(self, sandbox: Sandbox) -> bool:
        """Not once the sandbox has been reset or deleted."""
        return sandbox.scratch.get("outbox") is self

    async def _take_turn(self, sandbox: Sandbox, rules: Rules, delivery: WebhookDelivery, at: int) -> None:
        if (subscriber := rules.current(sandbox, delivery.subscriber, at)) is None:
            return self.drop([delivery])
        delivery.subscriber = subscriber
        if not self._is_allowed(delivery):
            return self._release(delivery)
        succeeded = await self._attempt(rules, delivery, at)
        if not self._belongs_to(sandbox) or delivery not in self.pending:
            return None
        waits = rules.retries(delivery.event)[len(delivery.attempts) - 1 :]
        if succeeded or not waits or delivery.attempts[-1].status == 410:
            delivery.state = "delivered" if succeeded else "failed"
            self._release(delivery)
        else:
            delivery.next_at = at + waits[0]
            sandbox.scheduler.at(at + waits[0], lambda due: on_commit(self._line_up, sandbox, rules, delivery, due))
        with Transaction():
            rules.attempted(sandbox, delivery)
        sandbox.now()  # the clock may be past the retry already
        return None

    async def _attempt(self, rules: Rules, delivery: WebhookDelivery, at: int) -> bool:
        headers, body = rules.signed(delivery.event, delivery.subscriber, at)
        attempt = Attempt(at, headers)
        await client.deliver(
            attempt, delivery.event.method, delivery.subscriber.url, body, rules.timeout, self.settings.port
        )
        delivery.attempts.append(attempt)
        return attempt.succeeded


def outbox_of(sandbox: Sandbox) -> Outbox:
    if "outbox" not in sandbox.scratch:
        sandbox.scratch["outbox"] = Outbox(sandbox.scratch.get("settings") or Settings())  # none once it is deleted
    outbox: Outbox = sandbox.scratch["outbox"]
    return outbox


def _size(delivery: WebhookDelivery) -> int:
    """With an allowance for its attempts."""
    return len(delivery.event.body) + 4096
