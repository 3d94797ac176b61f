"""All that the time bridge needs of asyncio and freezegun beyond their public interfaces.

`tests/plugin/test_internals.py` names each of these, so that a release which drops one says so.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from types import SimpleNamespace
from typing import Any

import freezegun
from freezegun import api, config

from mockapi.testing.patching import replaced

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

    freezegun would also read every attribute of every other module, which is slow and sets off lazy imports. It is
    shown no modules, which leaves them to `rebinding`.
    """
    freezer = freezegun.freeze_time(start)
    freezer.ignore = on_real_time
    try:
        with (
            replaced(api, call_stack_inspection_limit=1, sys=SimpleNamespace(modules={})),
            _known_to_pydantic(api.FakeDate, "date"),
            _known_to_pydantic(api.FakeDatetime, "datetime"),
            freezer as clock,
        ):
            yield clock.move_to
    finally:
        vars(time).pop("clock", None)  # freezegun leaves `time.clock = None` behind


def _known_to_pydantic(fake: type, kind: str) -> AbstractContextManager[None]:
    """Generated SDKs import their models late, and pydantic refuses a field whose type is freezegun's stand-in."""
    return replaced(fake, __get_pydantic_core_schema__=staticmethod(lambda source, handler: {"type": kind}))
