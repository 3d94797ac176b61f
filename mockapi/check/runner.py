"""Running scenarios side by side, each in its own sandbox."""

import os
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from threading import Event, Semaphore
from typing import Any

from msgspec import Struct, field

from mockapi.check.action_scenarios import token_path
from mockapi.check.process import Process
from mockapi.check.result import Result
from mockapi.check.scenario import Scenario
from mockapi.check.scenarios import plan_scenarios
from mockapi.check.verdict import compare, conclude
from mockapi.control.client import Sandbox, Server
from mockapi.engine.profile import Profile
from mockapi.engine.route import Route
from mockapi.fixture.model import UNLIMITED, Plan
from mockapi.judge.retries import MAX_ATTEMPTS
from mockapi.spec import Operation

RECORDS, PAGE_SIZE = 5, 2
DEADLINES_TO_START = 3
MAX_REQUESTS = 1000
STARTING_ORDER = ("long", "usual", "short")


class Runner(Struct):
    server: Server
    profile: Profile
    plan: Plan
    operations: Mapping[str, Operation]
    command: Sequence[str]
    deadline: float
    waived: Collection[str] = ()
    on_result: Callable[[Result], None] | None = None
    environment: Mapping[str, str] = {}
    plain_runs: dict[str, Result] = {}
    """By action, once they have worked."""
    stop: Event = field(default_factory=Event)

    def check(self, chosen: Sequence[Scenario]) -> list[Result]:
        """The plain scenarios go first. If one fails, the others would say nothing more."""
        results = self._side_by_side([it for it in chosen if it.plain])
        self.plain_runs = {it.scenario.action: it for it in results if it.verdict in ("pass", "warn")}
        if not self.plain_runs or any(it.verdict == "fail" for it in results):
            return results
        # Planned again, so that a command which cannot read meets the general faults on another action.
        replanned = plan_scenarios(self.profile, self.plan, {it: self.operations[it] for it in self.plain_runs})
        possible = {it.name: it for it in replanned}
        others = [possible.get(it.name, it) for it in chosen if not it.plain]
        reasons = {it.name: self._reason_to_skip(it) for it in others}
        ran = self._side_by_side([it for it in others if not reasons[it.name]])
        compare(ran)
        by_name = {it.scenario.name: it for it in ran}
        return results + [
            by_name.get(it.name) or Result(it, self.operations[it.action], skipped=reasons[it.name]) for it in others
        ]

    def _reason_to_skip(self, scenario: Scenario) -> str | None:
        if scenario.action not in self.plain_runs:
            return f"The command cannot {scenario.action}."
        return self.plain_runs[scenario.action].lacks(scenario.needs)

    def _side_by_side(self, scenarios: Sequence[Scenario]) -> list[Result]:
        """Start-up is what costs CPU. A command keeps its slot until its first call, and then mostly sleeps."""
        slots, futures = Semaphore(os.process_cpu_count() or 1), {}
        with ThreadPoolExecutor(len(scenarios) or 1) as pool:
            try:
                for scenario in sorted(scenarios, key=lambda it: STARTING_ORDER.index(it.length)):
                    slots.acquire()
                    futures[scenario.name] = pool.submit(self._run, scenario, slots.release)
                return [futures[it.name].result() for it in scenarios]
            except BaseException:
                self.stop.set()
                raise

    def _run(self, scenario: Scenario, free_slot: Callable[[], None]) -> Result:
        result = Result(scenario, self.operations[scenario.action], waived=scenario.name in self.waived)
        plain = self.plain_runs.get(scenario.action)
        result.workers = plain.callers if plain else 1
        with ExitStack() as starting:
            starting.callback(free_slot)
            sandbox, token = self._prepare(scenario, result.operation, result.workers)
            given = {"URL": sandbox.url, "TOKEN": token, "ACTION": scenario.action, "SANDBOX": sandbox.id}
            if path := token_path(self.profile):
                given["TOKEN_URL"] = sandbox.url + path
            variables = {f"MOCKAPI_{name}": it for name, it in given.items()}
            began = time.monotonic()
            with Process(self.command, {**self.environment, **variables}) as process:
                self._watch(process, sandbox, result, starting.close)
        result.output, result.seconds = process.output, time.monotonic() - began
        if self.stop.is_set():
            return result
        result.requests = sandbox.requests()  # again, since an entry learns only later how its stream ended
        if plain:
            result.has_body = plain.first_answer.get("size") != 0
        elif success := next((it for it in result.attempts if it["succeeded"]), None):
            result.first_answer = sandbox.request(success["id"]).get("response", {})
        reported = sandbox.call("GET", f"/report?callers={result.workers}" if plain else "/report")["findings"]
        if not result.requests:
            reported = sandbox.call("GET", "/verdict")["findings"]
        conclude(result, reported, self.profile, self.deadline)
        if self.on_result:
            self.on_result(result)
        return result

    def _prepare(self, scenario: Scenario, operation: Operation, workers: int) -> tuple[Sandbox, str]:
        """A fault is met on the unlimited plan, so that no real limit gets in its way."""
        options: dict[str, Any] = {"plan": self.plan.name if scenario.usage else UNLIMITED, "latency": 0}
        if scenario.action == "list" and not self.profile.fixture.stateless:
            options |= {"stock": {"operation": operation.id, "count": RECORDS}, "page_size": PAGE_SIZE}
        if scenario.clock_ahead_by:
            options |= {"now": datetime.now(UTC) + timedelta(seconds=scenario.clock_ahead_by), "speed": 1}
        sandbox = self.server.sandbox(**options, **scenario.setup)
        needed, named = set(Route(self.profile, operation).subject.scopes), self.profile.fixture.auth.tokens
        token = next((sandbox.tokens[name] for name, scopes in named.items() if needed <= set(scopes)), sandbox.token)
        for fault in scenario.faults:
            for_each_worker = {"times": fault.get("times", 1) * workers} if "delay" in fault else {}
            sandbox.call("POST", "/faults", {"match": {"operation": operation.id}} | fault | for_each_worker)
        if scenario.usage:
            sandbox.set_usage(**scenario.usage, token=token, on_next_call=True)
        return sandbox, token

    def _watch(self, process: Process, sandbox: Sandbox, result: Result, started: Callable[[], None]) -> None:
        """Until the command ends, runs away or runs out of time. Its first call and first refusal restart the time."""
        end, progress = time.monotonic() + DEADLINES_TO_START * self.deadline, (False, False)
        while not (result.ran_away or self.stop.is_set()):
            left = end - time.monotonic()  # read first, so that a slow look at the journal is not held against it
            result.status = process.wait(min(0.5 if result.requests else 0.05, left))
            if result.status is not None or left <= 0:
                return
            result.requests += sandbox.requests(after=result.requests[-1]["id"] if result.requests else 0)
            refusals = len(result.refusals)
            if progress != (progress := (bool(result.requests), bool(refusals))):
                end = time.monotonic() + self.deadline
                started()
            result.ran_away = refusals > MAX_ATTEMPTS * result.workers or len(result.requests) > MAX_REQUESTS
