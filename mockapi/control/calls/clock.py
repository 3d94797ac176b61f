"""Reading and moving a sandbox's clock."""

from typing import Any

from mockapi.control.asked import Asked
from mockapi.control.problem import bad_field
from mockapi.core.time import END_OF_TIME, format_instant, microseconds


def get_clock(asked: Asked) -> Any:
    return {"now": format_instant(asked.sandbox.clock.now()), "speed": asked.sandbox.clock.speed}


def set_clock(asked: Asked) -> Any:
    clock, body = asked.sandbox.clock, asked.body
    now = clock.now()
    target = asked.instant("now") if "now" in body else now
    if target < now:
        detail = f"The clock is at {format_instant(now)}, and never goes back. Reset the sandbox to start over."
        raise bad_field("now", detail)
    target += microseconds(body.get("advance", 0))
    if target > END_OF_TIME:
        raise bad_field("advance", "The clock cannot go past the year 9999.")
    clock.set(target, body.get("speed", clock.speed))
    asked.sandbox.scheduler.run(target)
    return {"now": format_instant(target), "speed": clock.speed}
