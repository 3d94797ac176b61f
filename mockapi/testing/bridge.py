"""The time bridge: this process's clock becomes a sandbox's, and sleeping moves both."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import freezegun
from freezegun import api, config

from mockapi.control.client import Sandbox
from mockapi.testing.conductor import Conductor, Sleep
from mockapi.testing.loops import Loops
from mockapi.testing.rebinding import rebound
from mockapi.testing.threads import Threads
from mockapi.testing.traffic import Traffic

EPOCH, MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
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
        self.bridge: tuple[Conductor, Threads] | None = None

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
CLOCKS = ("time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns")
REPLACEMENTS = {SLEEP.real: SLEEP} | {getattr(api, f"real_{name}"): getattr(api, f"fake_{name}") for name in CLOCKS}


@contextmanager
def bridged(sandbox: Sandbox) -> Iterator[Sandbox]:
    """For the length of a block, freeze the sandbox, read the time from it, and let sleeps advance it."""
    if SLEEP.bridge:
        raise RuntimeError("A process has one clock, and it already follows a sandbox.")
    start, real_call = sandbox.clock.freeze(), sandbox.call
    address = urlsplit(sandbox.url)
    threads, traffic = Threads(), Traffic(address.port or (443 if address.scheme == "https" else 80))
    loops = Loops(threads.is_worker)

    def moved(now: int, skipped: float) -> None:
        move_to(EPOCH + now * MICROSECOND)
        loops.skip(skipped)

    def call(method: str, path: str, body: Any = None) -> Any:
        if path == "/report":  # the journal cannot tell a new worker's call from another's early retry
            path += f"?workers={conductor.most_sleepers}"
        if path not in ("/clock", "/reset"):
            return real_call(method, path, body)
        if body and body.get("speed"):
            raise ValueError(FROZEN)
        with conductor.lock:
            answer = real_call(method, path, body)
            if answer["speed"]:  # a reset has set it going again
                answer |= real_call("POST", "/clock", {"speed": 0})
            conductor.follow(_instant(answer))
        return answer

    conductor = Conductor(
        (start - EPOCH) // MICROSECOND,
        advance=lambda seconds: _instant(real_call("POST", "/clock", {"advance": seconds})),
        moved=moved,
        at_rest=lambda parked: threads.at_rest(parked, traffic.expecting),
    )
    # What the user added to freezegun's list stays on it.
    ignored = (*ON_REAL_TIME, *set(config.settings.default_ignore_list).difference(config.DEFAULT_IGNORE_LIST))
    with ExitStack() as patches:
        move_to = patches.enter_context(_frozen(start, ignored))
        patches.enter_context(rebound(REPLACEMENTS, (*ignored, "freezegun.")))
        patches.enter_context(traffic.watching())
        patches.enter_context(loops.conducted(conductor))
        patches.enter_context(patch.object(sandbox, "call", call))
        patches.enter_context(patch.object(SLEEP, "bridge", (conductor, threads)))
        patches.callback(conductor.close)
        yield sandbox


@contextmanager
def _frozen(start: datetime, ignored: tuple[str, ...]) -> Iterator[Callable[[datetime], None]]:
    freezer = freezegun.freeze_time(start)
    freezer.ignore = ignored
    with ExitStack() as patches:
        patches.callback(vars(time).pop, "clock", None)  # freezegun leaves `time.clock = None` behind
        patches.enter_context(patch.object(api, "call_stack_inspection_limit", 1))
        # Generated SDKs import their models late, and pydantic refuses a field whose type is freezegun's stand-in.
        for fake, kind in ((api.FakeDate, "date"), (api.FakeDatetime, "datetime")):
            schema = staticmethod(lambda source, handler, kind=kind: {"type": kind})
            patches.enter_context(patch.object(fake, "__get_pydantic_core_schema__", schema, create=True))
        yield patches.enter_context(freezer).move_to


def _instant(answer: dict[str, Any]) -> int:
    return (datetime.fromisoformat(answer["now"]) - EPOCH) // MICROSECOND
