"""Injected faults, and which calls they strike."""

from collections.abc import Mapping
from functools import partial
from random import Random
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from mockapi.core.delivery import Delivery, Hold
from mockapi.core.time import SECOND, real_time
from mockapi.sandbox.matching import Candidate, Match

MAX_FAULTS = 100


class Effect(Struct, frozen=True):
    """What a fault does. `openapi/control/faults.yaml` describes each member."""

    error: str | None = None
    status: int | None = None
    body: Any = ""
    headers: Mapping[str, str | None] = {}
    retry_after: int | float | str | UnsetType | None = UNSET
    retry_after_date: bool = False
    delay: float = 0
    hold: bool = False
    drop: str | None = None
    commit: bool = False
    after_events: int | None = None
    nth: int = 1
    share: float | None = None

    @property
    def replaces_answer(self) -> bool:
        return self.after_events is None and bool(self.error or self.status or self.drop == "reset")


class Fault(Struct, eq=False):
    id: int
    asked: Mapping[str, Any]
    """The control call's body, to be shown again."""
    effect: Effect
    match: Match
    times: int | None
    """How many more calls it will strike. None is for ever."""
    wait: int | None
    """The wait that it states, where that is a number."""
    holds: set[Hold] = set()
    seen: int = 0
    struck: int = 0
    until: int = 0
    """A call before this instant has come back early, and is refused again."""
    until_real: int = 0
    """Unless it has really slept that long, which is all that a client can do while the clock is frozen."""

    def hold(self, delivery: Delivery) -> Hold | None:
        """If it holds answers, a hold for this one, which it keeps until the answer is finished."""
        if not self.effect.hold:
            return None
        self.holds.add(hold := Hold())
        delivery.cleanups.append(partial(self.holds.discard, hold))
        return hold

    def binds(self, now: int) -> bool:
        return self.until > now and self.until_real > real_time()


class Strike(Struct):
    fault: Fault
    wait: int | None
    again: bool = False

    @property
    def replaces_answer(self) -> bool:
        return self.fault.effect.replaces_answer


class Faults(Struct):
    random: Random
    active: list[Fault] = []
    last_id: int = 0

    def pending(self, now: int) -> list[Fault]:
        self.active = [it for it in self.active if it.times != 0 or it.binds(now) or it.holds]
        return self.active

    def strike(self, call: Candidate, now: int, *, in_stream: bool = False) -> Strike | None:
        """The first fault that picks this call. One with `after_events` waits for a call that gets a stream."""
        matching = [
            it for it in self.pending(now) if (it.effect.after_events is not None) == in_stream and it.match.picks(call)
        ]
        for fault in matching:
            if fault.binds(now):
                return Strike(fault, fault.until - now, again=True)
        for fault in matching:
            fault.seen += 1
        for fault in matching:
            if fault.times == 0 or fault.seen < fault.effect.nth:
                continue
            if fault.effect.share is not None and self.random.random() >= fault.effect.share:
                continue
            fault.struck += 1
            if fault.times is not None:
                fault.times -= 1
            if fault.wait and fault.wait > 0:
                fault.until = now + fault.wait
                if fault.effect.retry_after_date:  # a date has whole seconds, and is rounded up
                    fault.until += -fault.until % SECOND
                fault.until_real = real_time() + fault.until - now
                return Strike(fault, fault.until - now)
            return Strike(fault, fault.wait)
        return None

    def release(self) -> None:
        for fault in self.active:
            while fault.holds:
                fault.holds.pop().release()

    def clear(self) -> None:
        self.release()
        self.active = []
