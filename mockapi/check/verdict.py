"""The rules that need to know how the command ended."""

from collections.abc import Sequence
from math import inf

from mockapi.check.result import Request, Result, is_refusal
from mockapi.check.scenario import ONE_DAY
from mockapi.core.finding import Finding
from mockapi.core.time import SECOND, microseconds, parse_instant
from mockapi.engine.profile import Profile
from mockapi.fixture.model import Fixture
from mockapi.judge.context import advised_wait, takes_keys
from mockapi.judge.finding import finding, span
from mockapi.judge.refusal import THROTTLING, kind_of
from mockapi.judge.retries import lockstep

SUCCEEDED, REPORTED_ERROR, UNSUPPORTED = 0, 3, 4
CONSEQUENCES = ("hung", "lost-page", "unbounded-retries", "plain-call-failed", "token-not-renewed")
"""Endings that only follow from a failure in the journal, if there is one."""
BREAKS = {
    "truncate": "was cut inside an event",
    "close": "was cut between events",
    "end": "ended before its last event",
    "error": "ended in an error event",
    "garble": "had a broken event",
}


def conclude(result: Result, reported: Sequence[Finding], profile: Profile, deadline: float) -> None:
    """Add how the command ended to what the journal shows. One bug earns one rule, so a failure hides the rest."""
    scenario = result.scenario
    if result.status == UNSUPPORTED:
        result.skipped = f"The command does not support {scenario.action}."
        return
    needs_no_refusal = scenario.setup or (scenario.usage and scenario.usage["remaining"])
    if not (scenario.plain or result.refusals or (needs_no_refusal and result.attempts)):
        result.skipped = "The command never reached the fault."
        return
    pages = [it["page"] for it in result.attempts if it["page"]] if scenario.action == "list" else []
    if result.status == SUCCEEDED and pages and not any(it["next"] for it in pages):
        result.skipped = "The command's search or range left only one page. Filter by a member's value, or not at all."
        return
    if scenario.plain or (scenario.setup and not scenario.faults):
        has_calls = result.requests and not any(it["rule"] == "no-calls" for it in reported)
        ending = _healthy_ending(result) if has_calls else _no_calls(result, reported)
    elif result.status is None:
        ending = _still_running(result, profile.fixture, deadline)
    elif result.status == REPORTED_ERROR:
        ending = _reported_error(result, profile)
    else:
        ending = _success(result) if result.status == SUCCEEDED else _crash(result)
    # The ending settles what became of a stream. And a POST that only reads may be repeated.
    moot = ("no-calls", "stream-not-retried", *(() if scenario.action == "write" else ("duplicate-write",)))
    findings = [it for it in reported if it["rule"] not in moot] + ([ending] if ending else [])
    for it in findings:
        if it["rule"] in scenario.only_warns_for:
            it["severity"] = "warn"
    failures = [it for it in findings if it["severity"] == "fail"]
    if len(failures) > 1 and ending and ending in failures and ending["rule"] in CONSEQUENCES:
        failures.remove(ending)
    result.findings = failures or findings


def _no_calls(result: Result, reported: Sequence[Finding]) -> Finding:
    rule = {SUCCEEDED: "false-success", REPORTED_ERROR: "plain-call-failed", None: "plain-call-failed"}
    message = f"{_how_it_ended(result)}, and made no call with MOCKAPI_TOKEN to MOCKAPI_URL."
    return finding(rule.get(result.status, "crashed"), True, " ".join([message, *(it["message"] for it in reported)]))


def _healthy_ending(result: Result) -> Finding | None:
    """Nothing was refused or broken."""
    ended, cited, operation = _how_it_ended(result), _ids(result.requests), result.operation.id
    if result.status is None and any(it["page"] for it in result.attempts[:-1] if not (it["page"] or {}).get("next")):
        return finding(
            "lost-page", True, f"The client went on past the last page of {operation}. It should stop.", cited
        )
    if result.status in (None, REPORTED_ERROR):
        return finding("plain-call-failed", True, f"{ended}, although nothing was set to go wrong.", cited)
    if result.status != SUCCEEDED:
        return _crash(result)
    if result.scenario.action == "stream" and result.attempts and not any(it["stream"] for it in result.attempts):
        message = f"{operation} sent no stream. Ask for one, with Accept or with `stream: true`."
        return finding("plain-call-failed", True, message, cited)
    return _success(result)


def _reported_error(result: Result, profile: Profile) -> Finding | None:
    attempts, operation = result.attempts, result.operation
    last = result.requests[-1]
    if result.scenario.must_renew_token and last["status"] == 401 and last in attempts:
        message = f"{_got(last)}, since its token had run out. The client should get a new one, and go on."
        return finding("token-not-renewed", True, message, [last["id"]])
    if not (result.scenario.retry_advised and result.refusals[:1] == attempts[-1:] != []):
        return None
    if operation.method in ("POST", "PATCH") and not takes_keys(profile, operation):
        return None  # with no key to make a repeat safe, never to repeat is a sound policy
    remedy = "get a new token" if attempts[-1]["status"] == 401 else "wait"
    message = f"{_got(attempts[-1])}, and the client reported the error at once. It could {remedy} and retry."
    return finding("gave-up", False, message, _ids(attempts[-1:]))


def _crash(result: Result) -> Finding:
    last = result.requests[-1]
    fault, what = last["fault"] or {}, f"{_how_it_ended(result)} after {_got(last)}."
    if (fault.get("drop") or fault.get("hold")) and result.status and result.status > 0:
        # There was no answer to die on, and no API error to report: many clients pass on their HTTP library's.
        return finding("gave-up", False, f"{what} It could report an error of its own.", [last["id"]])
    return finding("crashed", True, f"{what} It should recover, or report an API error and exit 3.", [last["id"]])


def _success(result: Result) -> Finding | None:
    attempts, operation = result.attempts, result.operation.id
    if not any(it["succeeded"] for it in attempts):
        message = f"The command exited 0, but {operation} {'never succeeded' if attempts else 'was never called'}."
        return finding("false-success", True, message, _ids(attempts or result.requests))
    if not (any(map(result.arrived_whole, attempts)) or _confirmed_the_write(result)):
        last = attempts[-1]
        if (last["stream"] or {}).get("ended") == "garble":
            message = f"{_got(last)}, and the command exited 0. It should report the event that it lost."
            return finding("skipped-event", False, message, [last["id"]])
        message = f"{_got(last)}, and the command exited 0. It should retry, or report an error."
        return finding("false-success", True, message, _ids(attempts))
    if result.scenario.action == "list" and not _has_every_page(result):
        advice = "It should fetch them all, even if they are shorter than it asked for, or fail."
        message = f"The command exited 0 without every page of {operation}. {advice}"
        return finding("lost-page", True, message, _ids(attempts))
    return None


def _confirmed_the_write(result: Result) -> bool:
    """A client that lost a write's answer may look the record up, or learn from a conflict that it is there."""
    made = next(it["id"] for it in result.attempts if it["succeeded"])
    later = [it for it in result.requests if it["id"] > made and "endpoint" not in it.get("oauth", ())]
    return result.scenario.action == "write" and any(it["status"] == 409 or result.arrived_whole(it) for it in later)


def _has_every_page(result: Result) -> bool:
    """Whether some pages lead from the first to the last. Others, such as a probe for the total, do no harm."""
    pages = [it["page"] for it in result.attempts if it["page"] and result.arrived_whole(it)]
    reached = {it["next"] for it in pages if it["start"] is None}
    while further := {it["next"] for it in pages if it["start"] in reached} - reached:
        reached |= further
    return None in reached or not pages


def _still_running(result: Result, fixture: Fixture, deadline: float) -> Finding | None:
    refusals, last = result.refusals, result.requests[-1]
    if result.ran_away:
        message = f"The client had made {len(result.requests)} calls, and was still going. It should give up."
        return finding("unbounded-retries", True, message, _ids(refusals))
    if (last["fault"] or {}).get("hold") and _seconds_open(last) >= deadline:
        message = f"{_got(last)}, and the client was still reading {deadline:g} s later. It should have a read timeout."
        return finding("no-read-timeout", False, message, [last["id"]])
    kind = kind_of(fixture.errors[last["error"]]) if last["error"] and is_refusal(last) else None
    if kind == "permanent" or (kind == "spent" and (refusals[0]["wait"] or 0) >= ONE_DAY):
        message = f"{_got(last)}, and the client was still running {deadline:g} s later. It should report the error."
        return finding("hung", True, message, _ids(refusals))
    if len(refusals) > 2 and is_refusal(last):
        message = f"{_got(last)}, and the client was still retrying after {len(refusals)} attempts and {deadline:g} s."
        return finding("unbounded-retries", False, f"{message} Make sure that it gives up in the end.", _ids(refusals))
    stated_a_wait = last["limit"] or (last["wait"] and last["retry_after"] and not result.scenario.states_no_wait)
    if last["status"] in THROTTLING and not stated_a_wait and advised_wait(fixture):
        return None
    stated = f" for {span(microseconds(last['wait']))}" if (last["wait"] or 0) > deadline else ""
    advice = "It could report the error rather than wait so long."
    message = f"{_got(last)}{stated}, and the client was still waiting after {deadline:g} s. {advice}"
    return finding("long-wait", False, message, [last["id"]])


def _seconds_open(request: Request) -> float:
    ended = request["answered_at"]
    return (parse_instant(ended) - parse_instant(request["at"])) / SECOND if ended else inf


def compare(results: Sequence[Result]) -> None:
    """What only several scenarios together can show."""
    if any(it["rule"] == "false-success" for result in results for it in result.findings):
        for result in results:  # a client that swallows every error loses pages by that one bug
            for it in result.findings:
                if it["rule"] == "lost-page" and result.status == SUCCEEDED and is_refusal(result.requests[-1]):
                    it["rule"] = "false-success"
    retried = [it for it in results if it.scenario.states_no_wait and len(it.attempts) > 1]
    delays = [parse_instant(it.attempts[1]["at"]) - parse_instant(it.attempts[0]["at"]) for it in retried]
    if retried and not retried[0].findings and (found := lockstep(delays, _ids(retried[0].attempts[:2]))):
        retried[0].findings.append(found)


def _how_it_ended(result: Result) -> str:
    if result.status is None:
        return f"The command was still running after {result.seconds:.0f} s"
    return f"The command exited {result.status}" if result.status >= 0 else f"Signal {-result.status} ended the command"


def _got(request: Request) -> str:
    name, fault = request["operation"] or "a call", request["fault"] or {}
    if request["stream"] and fault:
        return f"{name} got a stream that {BREAKS.get(request['stream']['ended'], 'stalled')}"
    answer = f"{request['status'] or 'a reset connection'} {request['error'] or ''}".rstrip()
    return f"{name} got {answer}{' with half a body' if fault.get('drop') == 'truncate' else ''}"


def _ids(requests: Sequence[Request]) -> list[int]:
    return [it["id"] for it in requests]
