"""Injecting, listing and clearing a sandbox's faults."""

from typing import Any

from msgspec import convert

from mockapi.control.asked import Asked
from mockapi.control.problem import Problem, bad_field
from mockapi.core.time import SECOND, microseconds
from mockapi.sandbox.faults import MAX_FAULTS, Effect, Fault
from mockapi.sandbox.matching import Match
from mockapi.sandbox.sandbox import Sandbox

FRAMING = {"content-length", "transfer-encoding"}


def list_faults(asked: Asked) -> Any:
    return {"faults": [_describe(it) for it in asked.sandbox.faults.pending(asked.sandbox.clock.now())]}


def inject_fault(asked: Asked) -> Any:
    return _describe(_inject(asked.sandbox, asked.body))


def clear_faults(asked: Asked) -> None:
    asked.sandbox.faults.clear()
    asked.sandbox.changes += 1


def release_holds(asked: Asked) -> None:
    asked.sandbox.faults.release()


def _inject(sandbox: Sandbox, asked: dict[str, Any]) -> Fault:
    faults = sandbox.faults
    usual_wait = (
        sandbox.fixture.errors[asked["error"]].retry_after if "error" in asked and "after_events" not in asked else None
    )
    stated = asked.get("retry_after", usual_wait)
    if isinstance(stated, str) and stated.isascii() and stated.isdigit() and len(stated) < 12:
        stated = asked["retry_after"] = int(stated)
    wait = microseconds(stated) if isinstance(stated, int | float) else None
    if FRAMING & {name.lower() for name in asked.get("headers", {})}:
        raise bad_field("headers", "The server sets the body's length itself. To cut a body off, use drop: truncate.")
    if len(faults.pending(sandbox.clock.now())) >= MAX_FAULTS:
        raise Problem(409, f"A sandbox holds at most {MAX_FAULTS} faults. Clear them first.")
    faults.last_id += 1
    times = asked.get("times", None if "share" in asked else 1)
    faults.active.append(
        Fault(faults.last_id, asked, convert(asked, Effect), Match.of(asked.get("match", {})), times, wait)
    )
    return faults.active[-1]


def _describe(fault: Fault) -> dict[str, Any]:
    held = sum(it.wake is not None for it in fault.holds)
    return {
        **fault.asked,
        "id": fault.id,
        "times": fault.times,
        "wait": fault.wait and fault.wait / SECOND,
        "struck": fault.struck,
        "held": held,
    }
