"""Each private name that `mockapi/testing/internals.py` relies on, and what it has to do."""

import asyncio
import time
from types import SimpleNamespace

import freezegun
from freezegun import api, config

from tests.support import ROOT


def test_asyncio_ends_a_sleep_with_a_known_callback_and_keeps_its_timers_in_a_list():
    async def look():
        sleeper = asyncio.create_task(asyncio.sleep(60))
        await asyncio.sleep(0)
        loop = asyncio.get_running_loop()
        [handle] = loop._scheduled
        assert (handle._scheduled, handle._callback) == (True, asyncio.futures._set_result_unless_cancelled)
        handle._when -= 60
        await sleeper

    asyncio.run(asyncio.wait_for(look(), None))


def test_freezegun_searches_the_modules_of_its_own_sys_and_asks_a_limited_stack(monkeypatch):
    monkeypatch.setattr(api, "sys", SimpleNamespace(modules={}))
    monkeypatch.setattr(api, "call_stack_inspection_limit", 1)
    monkeypatch.setitem(globals(), "clock", time.time)
    for ignore, is_frozen in ((("elsewhere",), True), ((__name__,), False)):
        freezer = freezegun.freeze_time("1970-01-02")
        freezer.ignore = ignore
        with freezer:
            assert (globals()["clock"], time.time, time.time() == 86400) == (api.real_time, api.fake_time, is_frozen)


def test_freezegun_names_its_stand_ins_and_its_list_of_ignored_modules():
    clocks = ["gmtime", "localtime", "strftime", "time", "monotonic", "perf_counter"]
    for name in (*clocks, "time_ns", "monotonic_ns", "perf_counter_ns"):
        assert (getattr(api, f"real_{name}"), callable(getattr(api, f"fake_{name}"))) == (getattr(time, name), True)
    assert (api.FakeDate.__base__, api.FakeDatetime.__base__) == (api.real_date, api.real_datetime)
    assert config.settings.default_ignore_list == config.DEFAULT_IGNORE_LIST


def test_no_other_module_imports_freezegun():
    users = [
        it.name
        for it in (ROOT / "mockapi").rglob("*.py")
        if "import freezegun" in (text := it.read_text()) or "from freezegun" in text
    ]
    assert users == ["internals.py"]
