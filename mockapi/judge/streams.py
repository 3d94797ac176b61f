"""Rules on streams. The journal cannot show what the client told its caller, so they only warn."""

from collections.abc import Hashable, Iterator

from mockapi.core.finding import Finding
from mockapi.judge.finding import finding, name
from mockapi.judge.history import History, target
from mockapi.sandbox.journal import Entry

QUIET_BREAKS = {"end": "ended early", "garble": "had a broken event", "error": "ended in an error event"}
"""Those of which an HTTP library says nothing."""
LONG_STALL = 10


def unrepaired_streams(history: History) -> Iterator[Finding]:
    latest: dict[Hashable, Entry] = {(target(it), it.digest): it for it, _ in history.calls if it.stream}
    for entry in latest.values():
        if entry.stream and (how := QUIET_BREAKS.get(entry.stream.ended or "")):
            message = (
                f"The stream of {name(entry)} {how}, and the client did not ask for it again. "
                "Make sure that it reported an error, and not part of an answer."
            )
            yield finding("stream-not-retried", False, message, [entry.id])


def endured_stalls(history: History) -> Iterator[Finding]:
    for entry, _ in history.calls:
        fault = entry.fault or {}
        if entry.stream and entry.stream.ended == "complete" and fault.get("delay", 0) >= LONG_STALL:
            message = (
                f"The stream of {name(entry)} was silent for {fault['delay']:g} s, and the client sat through that. "
                "It should have a read timeout."
            )
            yield finding("no-read-timeout", False, message, [entry.id])
