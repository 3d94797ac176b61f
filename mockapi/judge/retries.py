"""Rules on when, and how often, a client comes back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mockapi.core.finding import Finding
from mockapi.core.time import SECOND
from mockapi.judge.finding import MAX_CITED, finding, finding_of_repeats, name, refused, span
from mockapi.judge.history import TIMER_SLACK, Attempts, History, Repeat
from mockapi.judge.refusal import SAME_MOMENT, Refusal, oauth_of

SHORTEST_CAP = 60 * SECOND
"""A client that caps its waits at this, or at more, is only warned."""
MAX_ATTEMPTS = 25
AT_ONCE = 30_000
SAME_DELAY = 10_000


def early_retry(history: History) -> Iterator[Finding]:
    def excusable(it: Repeat) -> bool:
        return not (it.certain and it.refusal.binding and it.gap < SHORTEST_CAP - TIMER_SLACK)

    for run in history.runs:
        if early := sorted((it for it in run.repeats if _is_early(it, "retryable")), key=excusable):
            first, refusal = early[0], early[0].refusal
            message = (
                f"{refused(refusal.entry)} {refusal.told}, and the client came back after {span(first.gap)}. "
                f"It should wait {span(refusal.due - refusal.sent)}, or give up."
            )
            yield finding_of_repeats("early-retry", not excusable(first), message, early)


def other_calls_during_a_wait(history: History) -> Iterator[Finding]:
    """Only a warning: a client that never retries is right to pass its caller's next call on."""
    waits: dict[object, tuple[Refusal, list[Repeat]]] = {}
    found = []
    for entry, refusal in history.calls:
        cause = entry.limit or (entry.fault and ("the same fault", entry.fault["id"]))
        if not (cause and refusal and refusal.told) or entry.id in history.repeats:
            continue
        earlier, others = waits.get(cause) or (None, [])
        if earlier is None or entry.at >= earlier.due - TIMER_SLACK or entry.changes != earlier.entry.changes:
            waits[cause] = refusal, []
        elif (repeat := history.follows(earlier, entry)) and repeat.certain:
            found += [] if others else [(cause[0], others)]
            others.append(repeat)
    for limit, others in found:
        message = (
            f"{refused(others[0].refusal.entry)} {others[0].refusal.told}, and the client sent other calls to "
            f"{limit} during the wait. It could hold them back, since they are refused too."
        )
        yield finding_of_repeats("early-retry", False, message, others)


def retried_spent_quota(history: History) -> Iterator[Finding]:
    for run in history.runs:
        if early := _surest_first([it for it in run.repeats if _is_early(it, "spent")]):
            entry = early[0].refusal.entry
            lasts = "" if entry.wait is None else f", which lasts {span(entry.wait)}"
            message = (
                f"{refused(entry)}{lasts}, and the client tried again after {span(early[0].gap)}. "
                "It should report the error: this refusal is not to be retried."
            )
            yield finding_of_repeats("retried-spent-quota", True, message, early)


def retried_permanent_error(history: History) -> Iterator[Finding]:
    for run in history.runs:
        # Another answer to a real error shows that the client mended something that the journal lacks, like a header.
        repeats = [
            it
            for it in run.repeats
            if it.refusal.kind == "permanent"
            and not it.has_fresh_token
            and (it.certain or not oauth_of(it.entry) or len(run.refusals) > (history.context.most_workers or 0))
            and oauth_of(it.refusal.entry).get("state") != "spent"
            and (it.refusal.entry.fault or it.entry.error == it.refusal.entry.error)
        ]
        if repeats := _surest_first(repeats):
            entry = repeats[0].refusal.entry
            # `mockapi check` gives out one token, so a client that refreshes its token ends up with the same one.
            refreshed = entry.status == 401 and not oauth_of(entry) and len(repeats) <= (history.context.callers or 0)
            advice = "That is right only with a fresh credential." if refreshed else "It should report the error."
            if entry.status == 401 and oauth_of(entry).keys() == {"token"}:
                advice = "It should get a new access token first."
            message = f"{refused(entry)}, and the client sent the same call again. {advice}"
            yield finding_of_repeats("retried-permanent-error", not refreshed, message, repeats)


def unbounded_retries(history: History) -> Iterator[Finding]:
    """Refusals that must not be retried have rules of their own, unless each attempt has a fresh token."""
    for run in history.runs:
        if len(run.refusals) < MAX_ATTEMPTS:
            continue
        if run.refusals[0].kind != "retryable" and not all(it.has_fresh_token for it in run.repeats):
            continue
        attempts = {it.entry.id for it in run.refusals} | {it.entry.id for it in run.repeats}
        workers = _most_workers(run, history)
        certain = len(attempts) > MAX_ATTEMPTS * workers
        if certain or (len(attempts) > MAX_ATTEMPTS and run.repeats):
            message = (
                f"{refused(run.refusals[0].entry)}, and the client made {len(attempts)} attempts at it. "
                f"It should give up within {MAX_ATTEMPTS}."
            )
            doubt = "" if certain else f" They may be the calls of {workers} workers."
            yield finding("unbounded-retries", certain, message + doubt, attempts)


def no_backoff(history: History) -> Iterator[Finding]:
    """One instant retry is fine."""
    for run in history.runs:
        instant = [
            it
            for it in run.repeats
            if _states_no_wait(it.refusal)
            and it.gap < AT_ONCE
            and (it.certain or it.entry.connection == it.refusal.entry.connection)
        ]
        if len(instant) > 1:
            refusal = instant[0].refusal
            message = (
                f"{refused(refusal.entry)} {refusal.told or 'with no wait to follow'}, and the client came "
                f"straight back {len(instant)} times. It should pause, for longer each time."
            )
            yield finding_of_repeats("no-backoff", False, message, instant)


def no_jitter(history: History) -> Iterator[Finding]:
    crowds: dict[int, list[Repeat]] = defaultdict(list)
    for repeat in history.repeats.values():
        if _states_no_wait(repeat.refusal) and not repeat.refusal.is_simultaneous_with(repeat.entry):
            crowds[repeat.refusal.sent // max(1, int(SAME_MOMENT * repeat.entry.speed))].append(repeat)
    for crowd in crowds.values():
        if found := lockstep([it.gap for it in crowd], [it.entry.id for it in crowd]):
            yield found


def lockstep(delays: Sequence[int], requests: Sequence[int]) -> Finding | None:
    """`delays` are the pauses that separate workers chose after refusals that stated no wait."""
    if len(delays) < 3 or min(delays) < AT_ONCE or max(delays) - min(delays) > SAME_DELAY:
        return None
    message = (
        f"{len(delays)} calls were refused with no time to wait, and each came back after {span(min(delays))}. "
        "The client should add a random part to its pauses, or its workers will return in lockstep."
    )
    return finding("no-jitter", False, message, requests)


def too_concurrent(history: History) -> Iterator[Finding]:
    plans = history.context.fixture.plans.values()
    limits = {it.name for plan in plans for it in plan.limits.values() if it.window.kind == "in-flight"}
    crowded = defaultdict(list)
    for entry, _ in history.calls if limits else ():
        if entry.limit and entry.limit[0] in limits:
            crowded[entry.limit[0]].append(entry)
    for limit, entries in crowded.items():
        message = f"{name(entries[0])} was refused by {limit}. The client should keep fewer calls in flight at once."
        yield finding("too-concurrent", False, message, (it.id for it in entries[:MAX_CITED]))


def _is_early(repeat: Repeat, kind: str) -> bool:
    return repeat.refusal.kind == kind and repeat.entry.at < repeat.refusal.due - TIMER_SLACK


def _states_no_wait(refusal: Refusal) -> bool:
    return refusal.kind == "retryable" and refusal.due == refusal.entry.at


def _surest_first(repeats: list[Repeat]) -> list[Repeat]:
    return sorted(repeats, key=lambda it: not it.certain)


def _most_workers(run: Attempts, history: History) -> int:
    """Each attempt that is not certainly a repeat may be a worker of its own, unless one connection kept on and on."""
    repeats = {it.entry.id for it in run.repeats if it.certain}
    kept_on = repeats and len({it.entry.connection for it in run.refusals}) == 1
    possible = 1 if kept_on else sum(it.entry.id not in repeats for it in run.refusals)
    return history.context.callers or min(possible, history.context.max_workers or possible)
