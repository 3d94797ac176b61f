"""The conduct report, and the verdict that a test asks for."""

from collections.abc import Callable
from typing import Any

from mockapi.control.asked import Asked, Slow
from mockapi.control.calls.journal import QUICK
from mockapi.core.finding import Finding
from mockapi.judge.context import Context
from mockapi.judge.misses import missed_marks
from mockapi.judge.report import report
from mockapi.judge.verdict import MAX_FINDINGS, verdict


def get_report(asked: Asked) -> Any:
    return _judged(asked, lambda findings: {"findings": findings[:MAX_FINDINGS]})


def get_verdict(asked: Asked) -> Any:
    missed = missed_marks(asked.engine, asked.sandbox, asked.origin)
    expect, strict = asked.params.get("expect", ()), asked.params.get("strict", False)
    return _judged(asked, lambda findings: verdict(missed + findings, expect, strict=strict))


def _judged(asked: Asked, present: Callable[[list[Finding]], Any]) -> Any:
    known = {name: asked.params[name] for name in ("callers", "workers", "max_workers") if name in asked.params}
    entries, context = list(asked.sandbox.journal.entries), Context(asked.engine.profile, **known)

    def answer() -> Any:
        return present(report(entries, context))

    return answer() if len(entries) <= QUICK else Slow(answer)
