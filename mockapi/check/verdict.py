"""A scenario's result, and the rules that need to know how the command ended."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mockapi.check.scenarios import FAR, Scenario
from mockapi.core.finding import Finding
from mockapi.core.time import parse_instant
from mockapi.fixture.model import Fixture
from mockapi.judge.finding import finding, span
from mockapi.judge.refusal import kind_of
from mockapi.judge.retries import lockstep
from mockapi.spec import Operation

SUCCEEDED, REPORTED_ERROR, UNSUPPORTED = 0, 3, 4
CONSEQUENCES = ("hung", "lost-page", "unbounded-retries")
"""Endings that only follow from a failure in the journal, if there is one."""

Request = dict[str, Any]
"""A journal entry, as the control API gives it."""


@dataclass(slots=True)
class Result:
    scenario: Scenario
    operation: Operation
    requests: list[Request] = field(default_factory=list)
    status: int | None = None
    """The command's exit status. None if it had to be ended."""
    ran_away: bool = False
    """It was ended early, for making too many calls."""
    output: str = ""
    seconds: float = 0
    findings: list[Finding] = field(default_factory=list)
    skipped: str | None = None
    """Why it says nothing about the client."""
    waived: bool = False

    @property
    def verdict(self) -> str:
        if any(it["severity"] == "fail" for it in self.findings):
            return "waived" if self.waived else "fail"
        return "warn" if self.findings else "skipped" if self.skipped else "pass"

    @property
    def attempts(self) -> list[Request]:
        return [it for it in self.requests if it["operation"] == self.operation.id]

    @property
    def refusals(self) -> list[Request]:
        return [it for it in self.requests if is_refusal(it)]

    @property
    def callers(self) -> int:
        """How often the command makes the same call. In a plain run, more than once means workers or a pre-flight."""
        calls = Counter((it["path"], it["query"], it["page"] and it["page"]["start"]) for it in self.attempts)
        return max(calls.values(), default=1)


def is_refusal(request: Request) -> bool:
    return bool(request["fault"] or request["limit"])


def conclude(result: Result, reported: Sequence[Finding], fixture: Fixture, deadline: float) -> None:
    """Add how the command ended to what the journal shows. One bug earns one rule, so a failure hides the rest."""
    scenario = result.scenario
    if result.status == UNSUPPORTED:
        result.skipped = f"The command does not support {scenario.action}."
        return
    paced = scenario.usage and scenario.usage["remaining"] and result.attempts
    if not (scenario.plain or result.refusals or paced):
        result.skipped = "The command never reached the fault."
        return
    if scenario.plain:
        ending = _plain_ending(result)
    elif result.status is None:
        ending = _still_running(result, fixture, deadline)
    else:
        ending = _exit(result)
    findings = [*reported, *([ending] if ending else [])]
    for it in findings:
        if it["rule"] == "early-retry" and not scenario.readable:
            it["severity"] = "warn"
    failures = [it for it in findings if it["severity"] == "fail"]
    if len(failures) > 1 and ending in failures and ending["rule"] in CONSEQUENCES:
        failures.remove(ending)
    result.findings = failures or findings


def _plain_ending(result: Result) -> Finding | None:
    if not result.requests:
        message = f"{_how_it_ended(result)}, and made no call with MOCKAPI_TOKEN to MOCKAPI_URL."
    elif result.status in (None, REPORTED_ERROR):
        message = f"{_how_it_ended(result)}, although nothing was set to go wrong."
    else:
        return _exit(result)
    rule = {SUCCEEDED: "false-success", REPORTED_ERROR: "plain-call-failed", None: "plain-call-failed"}
    return finding(rule.get(result.status, "crashed"), True, message, _ids(result.requests))


def _exit(result: Result) -> Finding | None:
    attempts, operation = result.attempts, result.operation.id
    if result.status == REPORTED_ERROR:
        if result.scenario.retry_advised and attempts and result.refusals[:1] == attempts[-1:]:
            message = f"{_got(attempts[-1])}, and the client reported the error at once. It could wait and retry."
            return finding("gave-up", False, message, _ids(attempts[-1:]))
        return None
    if result.status != SUCCEEDED:
        last = result.requests[-1]
        if (last["fault"] or {}).get("drop") and result.status and result.status > 0:
            # There was no answer to die on, and no API error to report: many clients pass on their HTTP library's.
            message = f"{_how_it_ended(result)} after {_got(last)}. It could retry, or report an error of its own."
            return finding("gave-up", False, message, [last["id"]])
        message = f"{_how_it_ended(result)} after {_got(last)}. It should recover, or report an API error and exit 3."
        return finding("crashed", True, message, [last["id"]])
    if not any(it["succeeded"] for it in attempts):
        message = f"The command exited 0, but {operation} {'never succeeded' if attempts else 'was never called'}."
        return finding("false-success", True, message, _ids(attempts or result.requests))
    if result.scenario.action == "list" and not _has_every_page(attempts):
        advice = "It should fetch them all, even if they are shorter than it asked for, or fail."
        message = f"The command exited 0 without every page of {operation}. {advice}"
        return finding("lost-page", True, message, _ids(attempts))
    return None


def _has_every_page(attempts: Sequence[Request]) -> bool:
    """Whether some pages lead from the first to the last. Others, such as a probe for the total, do no harm."""
    pages = [it["page"] for it in attempts if it["page"] and it["succeeded"]]
    reached = {it["next"] for it in pages if it["start"] is None}
    while further := {it["next"] for it in pages if it["start"] in reached} - reached:
        reached |= further
    return None in reached or not pages


def _still_running(result: Result, fixture: Fixture, deadline: float) -> Finding | None:
    refusals, last = result.refusals, result.requests[-1]
    if result.ran_away:
        message = f"The client had made {len(result.requests)} calls, and was still going. It should give up."
        return finding("unbounded-retries", True, message, _ids(refusals))
    kind = kind_of(fixture.errors[last["error"]]) if last["error"] and is_refusal(last) else None
    if kind == "permanent" or (kind == "spent" and (refusals[0]["wait"] or 0) >= FAR):
        message = f"{_got(last)}, and the client was still running {deadline:g} s later. It should report the error."
        return finding("hung", True, message, _ids(refusals))
    if len(refusals) > 2 and is_refusal(last):
        message = f"{_got(last)}, and the client was still retrying after {len(refusals)} attempts and {deadline:g} s."
        return finding("unbounded-retries", False, f"{message} Make sure that it gives up in the end.", _ids(refusals))
    stated = f" for {span(round(last['wait'] * 1e6))}" if (last["wait"] or 0) > deadline else ""
    advice = "It could report the error rather than wait so long."
    message = f"{_got(last)}{stated}, and the client was still waiting after {deadline:g} s. {advice}"
    return finding("long-wait", False, message, [last["id"]])


def compare(results: Sequence[Result]) -> None:
    """What only several scenarios together can show."""
    if any(it["rule"] == "false-success" for result in results for it in result.findings):
        for result in results:  # a client that swallows every error loses pages by that one bug
            for it in result.findings:
                if it["rule"] == "lost-page" and result.status == SUCCEEDED and is_refusal(result.requests[-1]):
                    it["rule"] = "false-success"
    retried = [it for it in results if it.scenario.unguided and len(it.attempts) > 1]
    delays = [parse_instant(it.attempts[1]["at"]) - parse_instant(it.attempts[0]["at"]) for it in retried]
    if retried and not retried[0].findings and (found := lockstep(delays, _ids(retried[0].attempts[:2]))):
        retried[0].findings.append(found)


def _how_it_ended(result: Result) -> str:
    if result.status is None:
        return f"The command was still running after {result.seconds:.0f} s"
    return f"The command exited {result.status}" if result.status >= 0 else f"Signal {-result.status} ended the command"


def _got(request: Request) -> str:
    answer = f"{request['status'] or 'a reset connection'} {request['error'] or ''}".rstrip()
    cut = " with half a body" if (request["fault"] or {}).get("drop") == "truncate" else ""
    return f"{request['operation'] or 'a call'} got {answer}{cut}"


def _ids(requests: Sequence[Request]) -> list[int]:
    return [it["id"] for it in requests]
