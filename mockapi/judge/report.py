"""The conduct report: every rule that needs only the journal."""

from mockapi.core.finding import Finding
from mockapi.judge import resumption, retries
from mockapi.judge.history import read_history
from mockapi.judge.refusal import Terms
from mockapi.sandbox.sandbox import Sandbox

MAX_FINDINGS = 100
RULES = (
    retries.early_retry,
    retries.other_calls_during_a_wait,
    retries.retried_spent_quota,
    retries.retried_permanent_error,
    retries.unbounded_retries,
    resumption.changed_writes,
    resumption.lost_page,
    retries.no_backoff,
    retries.no_jitter,
    retries.too_concurrent,
)


def report(sandbox: Sandbox, *, callers: int | None = None, workers: int = 1) -> list[Finding]:
    """Failures first, and then in the journal's order."""
    history = read_history(sandbox.journal.entries, Terms.of(sandbox.fixture, callers=callers), workers)
    findings = [it for rule in RULES for it in rule(history)]
    return sorted(findings, key=lambda it: (it["severity"] != "fail", it["requests"]))[:MAX_FINDINGS]
