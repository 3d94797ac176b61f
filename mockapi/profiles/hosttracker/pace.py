"""How long the work that a client polls for takes: a few seconds or a few polls, whichever comes first."""

from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker.plan import feature
from mockapi.sandbox.records import Record

RETRY_AFTER = 1
WAIT = {"Retry-After": str(RETRY_AFTER)}


def begin(call: Call) -> Record:
    """The members that a record needs for `polled`. `due` is in microseconds."""
    due = call.now + feature(call.sandbox, "work_seconds") * SECOND
    return {"due": due, "pollsLeft": feature(call.sandbox, "work_polls")}


def polled(call: Call, work: Record) -> Record:
    """The last poll brings the end forward to now."""
    left = work["pollsLeft"] - 1
    return work | {"pollsLeft": left, "due": work["due"] if left > 0 else min(work["due"], call.now)}
