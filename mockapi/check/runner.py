"""Running scenarios side by side, each in its own sandbox."""

import os
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from threading import Event, Semaphore
from typing import Any

from mockapi.check.process import Process
from mockapi.check.scenarios import Scenario, plan_scenarios
from mockapi.check.verdict import Result, compare, conclude
from mockapi.control.client import Sandbox, Server
from mockapi.engine.profile import Profile
from mockapi.engine.route import Route
from mockapi.fixture.model import UNLIMITED, Plan
from mockapi.judge.retries import MAX_ATTEMPTS
from mockapi.spec import Operation

RECORDS, PAGE_SIZE = 5, 2
START_UP = 3
"""How many deadlines a command may take to make its first call."""
MAX_REQUESTS = 1000
CPUS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Runner:
    server: Server
    profile: Profile
    plan: Plan
    operations: Mapping[str, Operation]
    command: Sequence[str]
    deadline: float
    waived: Collection[str]
    on_result: Callable[[Result], None]
    environment: Mapping[str, str] = field(default_factory=dict)
    _callers: dict[str, int] = field(default_factory=dict)
    _stop: Event = field(default_factory=Event)

    def check(self, chosen: Sequence[Scenario]) -> list[Result]:
        """The plain scenarios go first. If one fails, the others would say nothing more."""
        results = self._side_by_side([it for it in chosen if it.plain])
        working = {it.scenario.action: it for it in results if it.verdict in ("pass", "warn")}
        if not working or any(it.verdict == "fail" for it in results):
            return results
        self._callers = {action: it.callers for action, it in working.items()}
        # Planned again, so that a command which cannot read meets the general faults on another action.
        replanned = plan_scenarios(self.profile, self.plan, {it: self.operations[it] for it in working})
        possible = {it.name: it for it in replanned}
        others = [it for it in chosen if not it.plain]
        ran = self._side_by_side([possible[it.name] for it in others if it.name in possible])
        compare(ran)
        by_name = {it.scenario.name: it for it in ran}
        return results + [
            by_name.get(it.name) or Result(it, self.operations[it.action], skipped=f"The command cannot {it.action}.")
            for it in others
        ]

    def _side_by_side(self, scenarios: Sequence[Scenario]) -> list[Result]:
        """Start-up is what costs CPU. A command keeps its slot until its first call, and then mostly sleeps."""
        slots, futures = Semaphore(CPUS), {}
        with ThreadPoolExecutor(len(scenarios) or 1) as pool:
            try:
                for scenario in sorted(scenarios, key=lambda it: (not it.slow, it.quick)):
                    slots.acquire()
                    futures[scenario.name] = pool.submit(self._run, scenario, slots.release)
                return [futures[it.name].result() for it in scenarios]
            except BaseException:
                self._stop.set()
                raise

    def _run(self, scenario: Scenario, free_slot: Callable[[], None]) -> Result:
        result = Result(scenario, self.operations[scenario.action], waived=scenario.name in self.waived)
        with ExitStack() as starting:
            starting.callback(free_slot)
            sandbox, token = self._prepare(scenario, result.operation)
            given = {"URL": sandbox.url, "TOKEN": token, "ACTION": scenario.action, "SANDBOX": sandbox.id}
            variables = {f"MOCKAPI_{name}": it for name, it in given.items()}
            began = time.monotonic()
            with Process(self.command, {**self.environment, **variables}) as process:
                self._watch(process, sandbox, result, starting.close)
        result.output, result.seconds = process.output, time.monotonic() - began
        if not self._stop.is_set():
            reported = sandbox.call("GET", f"/report?callers={self._callers.get(scenario.action, 1)}")["findings"]
            conclude(result, reported, self.profile.fixture, self.deadline)
            self.on_result(result)
        return result

    def _prepare(self, scenario: Scenario, operation: Operation) -> tuple[Sandbox, str]:
        """A fault is met on the unlimited plan, so that no real limit gets in its way."""
        options: dict[str, Any] = {"plan": self.plan.name if scenario.usage else UNLIMITED, "latency": 0}
        if scenario.action == "list":
            options |= {"stock": {"operation": operation.id, "count": RECORDS}, "page_size": PAGE_SIZE}
        if scenario.skew:
            options |= {"now": datetime.now(UTC) + timedelta(seconds=scenario.skew), "speed": 1}
        sandbox = self.server.sandbox(**options)
        needed, named = set(Route(self.profile, operation).subject.scopes), self.profile.fixture.auth.tokens
        token = next((sandbox.tokens[name] for name, scopes in named.items() if needed <= set(scopes)), sandbox.token)
        if scenario.fault:
            sandbox.inject(**scenario.fault, match={"operation": operation.id})
        if scenario.usage:
            sandbox.set_usage(**scenario.usage, token=token, on_next_call=True)
        return sandbox, token

    def _watch(self, process: Process, sandbox: Sandbox, result: Result, started: Callable[[], None]) -> None:
        """Until the command ends, runs away or runs out of time. Its first call and first refusal restart the time."""
        end, progress = time.monotonic() + START_UP * self.deadline, (False, False)
        most_refusals = MAX_ATTEMPTS * self._callers.get(result.scenario.action, 1)
        while True:
            result.status = process.wait(min(0.5 if result.requests else 0.05, end - time.monotonic()))
            result.requests += sandbox.requests(after=result.requests[-1]["id"] if result.requests else 0)
            refusals = len(result.refusals)
            if progress != (progress := (bool(result.requests), bool(refusals))):
                end = time.monotonic() + self.deadline
                started()
            result.ran_away = refusals > most_refusals or len(result.requests) > MAX_REQUESTS
            if result.status is not None or result.ran_away or time.monotonic() > end or self._stop.is_set():
                return
