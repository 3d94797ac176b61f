"""Findings as a test's pass or fail, with the words of its assertion."""

from collections.abc import Collection, Sequence
from typing import Any

from mockapi.core.finding import Finding

MAX_FINDINGS = 100
MAX_LINES = 10


def verdict(findings: Sequence[Finding], expect: Collection[str], *, strict: bool) -> dict[str, Any]:
    """A rule that the test expects must be found, or the test would go on passing once it no longer provoked that."""
    unexpected = [it for it in findings if it["rule"] not in expect and (strict or it["severity"] == "fail")]
    lines = [_line(it) for it in unexpected[:MAX_LINES]]
    lines += [f"And {len(unexpected) - MAX_LINES} more."] if unexpected[MAX_LINES:] else []
    if unexpected:
        rules = ", ".join(dict.fromkeys(f'"{it["rule"]}"' for it in unexpected))
        lines = ["The client misbehaved.", *lines, f"If the test does that on purpose, expect it: [{rules}]."]
    found = {it["rule"] for it in findings}
    lines += [f"The test expected {rule}, which was not found." for rule in expect if rule not in found]
    message = "\n".join(lines) or "The client behaved well."
    return {"passed": not lines, "message": message, "findings": findings[:MAX_FINDINGS]}


def _line(it: Finding) -> str:
    cited = f" (requests {', '.join(map(str, it['requests']))})" if it["requests"] else ""
    return f"{it['rule']}: {it['message']}{cited}"
