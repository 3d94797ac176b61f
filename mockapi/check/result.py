"""What happened in one scenario."""

import re
from collections import Counter
from typing import Any

from msgspec import Struct

from mockapi.check.scenario import Scenario
from mockapi.core.finding import Finding
from mockapi.spec import Operation

END_MARKER = re.compile(
    r"""\[DONE\]|"(?:done|finished|is_?final|is_?finished)"\s*:\s*true|"finish_?reason"\s*:\s*"|"""
    r"""(?:^event:\s*|"(?:type|event)"\s*:\s*")(?:[\w.-]*[._-])?(?:done|stop|end|completed?|finish(?:ed)?)\b""",
    re.IGNORECASE | re.MULTILINE,
)

type Request = dict[str, Any]
"""A journal entry, as the control API gives it."""


class Result(Struct):
    scenario: Scenario
    operation: Operation
    requests: list[Request] = []
    status: int | None = None
    """The command's exit status. None if it had to be ended."""
    ran_away: bool = False
    """It was ended early, for making too many calls."""
    first_answer: dict[str, Any] = {}
    """In a plain run: the `response` of the operation's first success."""
    has_body: bool = True
    """Whether the operation's answer has a body that can be cut off."""
    workers: int = 1
    """The `callers` of its action's plain run."""
    output: str = ""
    seconds: float = 0
    findings: list[Finding] = []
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
        served = [it for it in self.attempts if it["succeeded"]]
        calls = Counter((it["path"], it["query"], it["page"] and it["page"]["start"]) for it in served)
        return max(calls.values(), default=1)

    def arrived_whole(self, request: Request) -> bool:
        """A client that hangs up on a healthy stream may just have seen its last event."""
        fault = request["fault"] or {}
        if stream := request["stream"]:
            return bool(stream["ended"] == "complete" if fault else stream["ended"] != "broken")
        is_cut = fault.get("drop") == "truncate" and self.has_body
        return bool(request["succeeded"] and request["status"] and request["status"] < 400 and not is_cut)

    def lacks(self, need: str | None) -> str | None:
        """Why a scenario with this need would not be fair, if this is the plain run of its action."""
        events = self.first_answer.get("events") or [""]
        issued = [name for it in self.requests for name in it.get("oauth", {}).get("issued", ())]
        if need in ("oauth", "refresh-token") and not issued:
            return "The command does not get its token by OAuth."
        if need == "refresh-token" and not any(it.startswith("refresh") for it in issued):
            return "The command's grant gives no refresh token."
        if need == "json-events" and not any("{" in it for it in events[1:2] or events):
            return "The events are not JSON."
        if need == "end-marker" and (not END_MARKER.search(events[-1]) or END_MARKER.search(events[0])):
            return "No last event marks the end of this stream, so no client could tell."
        return None


def is_refusal(request: Request) -> bool:
    return bool(request["fault"] or request["limit"])
