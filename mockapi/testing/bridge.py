"""The time bridge: this process's clock becomes a sandbox's, and sleeping moves both."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import urlsplit

from mockapi.control.client import Sandbox
from mockapi.core.time import EPOCH, MICROSECOND, parse_instant
from mockapi.testing.callers import Callers
from mockapi.testing.internals import FAKE_CALENDARS, FAKE_CLOCKS, frozen, ignored_by_the_user
from mockapi.testing.loops import Loops
from mockapi.testing.patching import replaced
from mockapi.testing.rebinding import Rebinder
from mockapi.testing.threads import Threads
from mockapi.testing.timekeeper import Sleep, Timekeeper
from mockapi.testing.traffic import Traffic

ON_REAL_TIME = (
    *("threading", "queue", "subprocess", "selectors", "socket", "multiprocessing.", "concurrent.futures._base"),
    *("asyncio.", "trio.", "_pytest.", "mockapi."),
)
"""Prefixes of the modules that wait for real things, or time the tests. freezegun's own list would give real time to
whatever a pool's worker calls, and to every module whose name starts with `gi`."""
FROZEN = "The clock is frozen while sleeps move it. For a running one, give the marker real_time=True."


class BridgedSleep:
    """One object stands in for `time.sleep` in every test, so a client that keeps it works in the next, and after."""

    def __init__(self) -> None:
        self.real = time.sleep
        self.__name__ = "sleep"
        self.bridge: tuple[Timekeeper, Threads] | None = None

    def __call__(self, seconds: float, /) -> None:
        __tracebackhide__ = True
        bridge = self.bridge
        if not (bridge and bridge[1].is_worker() and 0 < seconds <= threading.TIMEOUT_MAX):
            return self.real(seconds)  # which raises for a wait that overflows, as it would in production
        if sys._getframe(1).f_globals.get("__name__") == "subprocess":  # it polls for a child, which runs in real time
            return self.real(seconds)
        sleep = Sleep()
        bridge[0].add(sleep, seconds)
        return sleep.wait()

    def __reduce__(self) -> str:
        return "SLEEP"


SLEEP = BridgedSleep()
REBINDER = Rebinder({SLEEP.real: SLEEP} | FAKE_CLOCKS, FAKE_CALENDARS)


@contextmanager
def bridged(sandbox: Sandbox, *, frozen_at: str | None = None) -> Iterator[Sandbox]:
    """For the length of a block, freeze the sandbox, read the time from it, and let sleeps advance it.

    `frozen_at` saves a call, where the sandbox is known to be frozen already.
    """
    if SLEEP.bridge:
        raise RuntimeError("A process has one clock, and it already follows a sandbox.")
    start, real_call = parse_instant(frozen_at or sandbox.clock.freeze().isoformat()), sandbox.call
    address = urlsplit(sandbox.url)
    threads, traffic = Threads(), Traffic(address.port or (443 if address.scheme == "https" else 80))
    loops = Loops(threads.is_worker)

    def moved(now: int, skipped: float) -> None:
        move_to(EPOCH + now * MICROSECOND)
        loops.skip(skipped)

    def call(method: str, path: str, body: Any = None) -> Any:
        if path not in ("/clock", "/reset"):
            return real_call(method, path, body)
        if body and body.get("speed"):
            raise ValueError(FROZEN)
        if path == "/reset":
            traffic.callers = Callers()
        with timekeeper.lock:
            answer = real_call(method, path, body)
            if answer["speed"]:  # a reset has set it going again
                answer |= real_call("POST", "/clock", {"speed": 0})
            timekeeper.follow(parse_instant(answer["now"]))
        return answer

    def workers() -> dict[str, int]:
        """No upper bound is known if some calls went unseen, as a child process's do."""
        least, journalled, callers = timekeeper.most_sleepers, sandbox.describe()["calls"], traffic.callers
        if not 0 < journalled <= len(callers.calls):
            return {"workers": least}
        # Those who had finished before anything went wrong made no retry.
        failures = sandbox.requests(failed=True) if callers.most() > 1 else []
        return {"workers": least, "max_workers": max(least, callers.most(failures[0]["id"] if failures else 1))}

    timekeeper = Timekeeper(
        start,
        advance=lambda seconds: parse_instant(real_call("POST", "/clock", {"advance": seconds})["now"]),
        moved=moved,
        at_rest=lambda asleep: threads.at_rest(asleep, lambda: traffic.expecting(asleep)),
    )
    ignored = (*ON_REAL_TIME, *ignored_by_the_user())
    with (
        frozen(EPOCH + start * MICROSECOND, ignored) as move_to,
        REBINDER.rebound((*ignored, "freezegun.")),
        traffic.watching(),
        loops.kept_by(timekeeper),
        replaced(sandbox, call=call, workers=workers),
        replaced(SLEEP, bridge=(timekeeper, threads)),
        closing(timekeeper),
    ):
        yield sandbox
