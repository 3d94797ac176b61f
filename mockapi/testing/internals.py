"""All that the time bridge needs of asyncio and freezegun beyond their public interfaces.

`tests/plugin/test_internals.py` names each of these, so that a release which drops one says so.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import Any
from unittest.mock import patch

import freezegun
from freezegun import api, config

END_OF_SLEEP = asyncio.futures._set_result_unless_cancelled  # type: ignore[attr-defined]
"""The callback that `asyncio.sleep` gives to `call_later`."""

_CLOCKS = ("time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns")
FAKE_CLOCKS = {getattr(api, f"real_{name}"): getattr(api, f"fake_{name}") for name in _CLOCKS}
FAKE_CALENDARS: dict[Any, Any] = {api.real_date: api.FakeDate, api.real_datetime: api.FakeDatetime} | {
    getattr(api, f"real_{name}"): getattr(api, f"fake_{name}") for name in ("gmtime", "localtime", "strftime")
}


def is_scheduled(handle: asyncio.TimerHandle) -> bool:
    return bool(handle._scheduled)  # type: ignore[attr-defined]


def bring_timers_forward(loop: asyncio.BaseEventLoop, seconds: float) -> None:
    for handle in loop._scheduled:  # type: ignore[attr-defined]
        handle._when -= seconds


def ignored_by_the_user() -> list[str]:
    """What they have added to freezegun's list of modules that stay on real time."""
    return sorted(set(config.settings.default_ignore_list).difference(config.DEFAULT_IGNORE_LIST))


@contextmanager
def frozen(start: datetime, on_real_time: tuple[str, ...]) -> Iterator[Callable[[datetime], None]]:
    """Freezes the modules `time` and `datetime`, and gives what moves them.

    freezegun would also read every attribute of every other module, which is slow and sets off lazy imports. Ignoring
    them all while it starts and stops leaves those to `rebinding`.
    """
    freezer = freezegun.freeze_time(start)
    freezer.ignore = ("",)
    with ExitStack() as patches:
        patches.callback(vars(time).pop, "clock", None)  # freezegun leaves `time.clock = None` behind
        patches.enter_context(patch.object(api, "call_stack_inspection_limit", 1))
        # Generated SDKs import their models late, and pydantic refuses a field whose type is freezegun's stand-in.
        for fake, kind in ((api.FakeDate, "date"), (api.FakeDatetime, "datetime")):
            schema = staticmethod(lambda source, handler, kind=kind: {"type": kind})
            patches.enter_context(patch.object(fake, "__get_pydantic_core_schema__", schema, create=True))
        move_to = patches.enter_context(freezer).move_to
        api.ignore_lists[-1] = on_real_time
        yield move_to
