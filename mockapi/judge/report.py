"""The conduct report: every rule that needs only the journal."""

from collections.abc import Iterable

from mockapi.core.finding import Finding
from mockapi.judge import cursors, pages, retries, streams, tokens, writes
from mockapi.judge.context import Context
from mockapi.judge.history import read_history
from mockapi.sandbox.journal import Entry

RULES = (
    retries.early_retry,
    retries.other_calls_during_a_wait,
    retries.retried_spent_quota,
    retries.retried_permanent_error,
    retries.unbounded_retries,
    writes.repeated_writes,
    pages.refused_pages,
    cursors.carried_cursors,
    tokens.stale_refresh_tokens,
    tokens.stampedes,
    retries.no_backoff,
    retries.no_jitter,
    retries.too_concurrent,
    streams.unrepaired_streams,
    streams.endured_stalls,
)


def report(entries: Iterable[Entry], context: Context) -> list[Finding]:
    """Failures first, and then in the journal's order."""
    history = read_history(entries, context)
    findings = [it for rule in RULES for it in rule(history)]
    return sorted(findings, key=lambda it: (it["severity"] != "fail", it["requests"]))
