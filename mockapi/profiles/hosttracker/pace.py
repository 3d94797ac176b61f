"""Work that a client polls for. It ends after a few seconds or a few polls, whichever comes first."""

from collections.abc import Callable
from functools import partial

from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker.plan import feature
from mockapi.sandbox.sandbox import Sandbox

RETRY_AFTER = 1
WAIT = {"Retry-After": str(RETRY_AFTER)}


def begin(call: Call, name: str, finish: Callable[[int], object]) -> None:
    sandbox = call.sandbox
    due = call.now + feature(sandbox, "work_seconds") * SECOND
    task = sandbox.scheduler.at(due, partial(_end, sandbox, name))
    work = {"polls": feature(sandbox, "work_polls"), "finish": finish, "cancel": task.cancel}
    sandbox.records["work"].put(name, work)


def poll(call: Call, name: str) -> None:
    if work := call.sandbox.records["work"].get(name):
        call.sandbox.records["work"].put(name, work | {"polls": work["polls"] - 1})
        if work["polls"] <= 1:
            _end(call.sandbox, name, call.now)


def cancel(sandbox: Sandbox, name: str) -> None:
    if work := sandbox.records["work"].get(name):
        sandbox.records["work"].remove(name)
        work["cancel"]()


def _end(sandbox: Sandbox, name: str, now: int) -> None:
    finish = sandbox.records["work"][name]["finish"]
    cancel(sandbox, name)
    finish(now)
