"""A sandbox, and the state that `reset` swaps for fresh."""

from collections.abc import Callable
from random import Random
from typing import Any

from msgspec.structs import replace

from mockapi.core.time import real_time
from mockapi.fixture.model import DEFAULT, Fixture, Grant, Plan, Setup
from mockapi.limits.meter import ANY, Meter
from mockapi.sandbox.clock import Clock
from mockapi.sandbox.dice import Dice
from mockapi.sandbox.faults import Faults
from mockapi.sandbox.idempotency import IdempotencyKeys
from mockapi.sandbox.journal import Journal
from mockapi.sandbox.records import Counts, Records
from mockapi.sandbox.scheduler import Scheduler
from mockapi.sandbox.stubs import Stub
from mockapi.sandbox.tokens import Token, new_secret, spell


class Sandbox:
    def __init__(self, sandbox_id: str, tag: str, fixture: Fixture, setup: Setup) -> None:
        self.id = sandbox_id
        self.tag = tag
        """Twelve hex digits that find the sandbox from inside a token or a link."""
        self.fixture = fixture
        self.setup = setup
        self.tokens: dict[str, Token] = {}
        secret = setup.secret or new_secret(tag)
        grants = {name: Grant(scopes) for name, scopes in fixture.auth.tokens.items()} or {DEFAULT: Grant()}
        for name, grant in grants.items():
            fixed = None if self.tokens else setup.token
            self.tokens[name] = Token(name, fixed or spell(fixture.auth, secret, grant), grant)
        self.tokens |= {name: Token(name, value, grant) for name, (value, grant) in setup.tokens.items()}
        self.token = next(iter(self.tokens.values()))
        self.request_ids = Random(f"{tag} {setup.seed}")
        """A reset leaves it be, so that no id comes twice."""
        self.last_used = 0
        """Real time."""
        self.start()

    def start(self) -> None:
        setup = self.setup
        self.started_at = real_time()
        self.clock = Clock(setup.now, setup.speed)
        self.scheduler = Scheduler()
        self.counts = Counts()
        self.random = Dice(setup.seed, self.counts)
        """For handlers. Latency and faults draw from their own, so that they never change a body."""
        self.noise = Random(setup.seed + 1)
        self.faults = Faults(Random(setup.seed + 2))
        self.records = Records()
        self.stubs: list[Stub] = []
        self.scratch: dict[str, Any] = {}
        """For what is derived or never changes, and for logs. It is not rolled back."""
        self.idempotency_keys = IdempotencyKeys()
        self.journal = Journal()
        self.meter = Meter()
        self.soft_overage = setup.soft_overage
        self.suspended = setup.suspended
        self.latency = setup.latency
        self.changes = 0
        self.before_next_call: list[Callable[[int], None]] = []
        now = self.clock.now()
        self.change_plan(self.fixture.plans[setup.plan], now)
        for name, remaining in setup.remaining.items():
            limit = self.plan.limits.get(name)
            if limit and limit.allow is not None:
                self.meter.tables[limit].prime((ANY,) * len(limit.by), now, max(0, limit.allow - remaining), None)

    def now(self) -> int:
        """Read the clock, and do the work that has fallen due."""
        now = self.clock.now()
        if self.scheduler.tasks:
            self.scheduler.run(now)
        return now

    def end(self) -> None:
        """Let go of held answers, and of all that could lead back here and so keep the memory."""
        self.faults.clear()
        self.scheduler.tasks.clear()
        self.records.clear()
        self.scratch.clear()

    def follow(self, fixture: Fixture) -> None:
        """Take an edited fixture's figures. A plan that it no longer has gives way to its default."""
        self.fixture = fixture
        if self.setup.plan not in fixture.plans:
            self.setup = replace(self.setup, plan=fixture.default_plan)
        self.change_plan(fixture.plans.get(self.plan.name) or fixture.plans[self.setup.plan], self.clock.now())

    def change_plan(self, plan: Plan, now: int) -> None:
        self.plan = plan
        self.meter.follow(plan.limits.values(), now)
