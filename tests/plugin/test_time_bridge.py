import json
import shutil
from pathlib import Path

pytest_plugins = ["pytester"]
SUITES = Path(__file__).parent / "suites"


def test_sleeps_move_the_clock(project, run):
    shutil.copytree(SUITES, project.path, dirs_exist_ok=True)
    suites = ["sleeping.py", "workers.py", "tasks.py", "streams.py", "callers.py", "tokens.py"]
    result = run(*suites, "-p", "anyio.pytest_plugin", "-p", "pytest_asyncio.plugin", "-W", "error")
    result.assert_outcomes(passed=23 + 15 + 17 + 7 + 12 + 1)


def test_pytest_reports_true_durations(project, run):
    project.makeconftest("""
        import json, pathlib
        durations = []
        def pytest_runtest_logreport(report):
            durations.extend([report.duration, report.stop - report.start])
            pathlib.Path("durations.json").write_text(json.dumps(durations))
    """)
    project.makepyfile("""
        import time, pytest
        @pytest.mark.mockapi("mock.yaml", now="2090-01-01T00:00:00Z")
        def test_long_sleep(mockapi):
            time.sleep(86400)
    """)
    run().assert_outcomes(passed=1)
    durations = json.loads((project.path / "durations.json").read_text())
    assert [0 < it < 86400 for it in durations] == [True] * 6


def test_everything_is_put_back_even_after_a_failure(project, run):
    project.makepyfile(
        late="""
        import time
        from time import monotonic, sleep
        class Client:
            pause = time.sleep
            def __init__(self, sleep=time.sleep): ...
        """,
        test_it="""
        import asyncio, datetime, socket, threading, time, pytest, freezegun.api
        from time import monotonic, sleep

        def wait(sleep=sleep, *, clock=monotonic): ...

        def state():
            owners = (time, datetime, socket, socket.socket, asyncio.BaseEventLoop)
            own = sleep, monotonic, wait.__defaults__, wait.__kwdefaults__, threading.enumerate()
            return [dict(vars(it)) for it in owners], own, freezegun.api.call_stack_inspection_limit

        BEFORE = state()

        @pytest.mark.mockapi("mock.yaml")
        def test_that_fails(mockapi):
            import late
            late.Client().pause(3600)
            assert state() != BEFORE
            pytest.fail("on purpose")

        def test_afterwards():
            import late
            assert state() == BEFORE
            assert (late.sleep, late.monotonic, late.Client.pause) == (sleep, monotonic, sleep)
            assert late.Client.__init__.__defaults__ == (sleep,)
        """,
    )
    result = run("-rA")
    result.stdout.fnmatch_lines(["PASSED *test_afterwards", "FAILED *test_that_fails - Failed: on purpose"])


def test_lazy_imports_stay_lazy_and_a_failed_set_up_restores_the_clock(project, run):
    project.makepyfile(
        broken="raise RuntimeError('A lazy import was set off.')",
        sdk="""
        lazy import broken
        lazy from broken import anything
        lazy from datetime import datetime
        lazy from time import sleep
        def __getattr__(name): raise RuntimeError('An attribute was asked for.')
        def __dir__(): return ['on_demand']
        def nap():
            sleep(3600)
            return datetime.now()
        """,
        test_it="""
        import datetime, sys, time, pytest, sdk
        pytestmark = pytest.mark.mockapi("mock.yaml", now="2090-01-01T00:00:00Z")
        REAL = datetime.datetime, time.sleep, time.time

        @pytest.mark.parametrize("use", ["sets it off", "finds it loaded"])
        def test_a_lazy_clock_is_the_sandboxs(mockapi, use):
            assert sdk.nap().isoformat() == "2090-01-01T01:00:00"
            assert "broken" not in sys.modules

        @pytest.fixture
        def sabotage(monkeypatch):
            monkeypatch.setattr("mockapi.testing.loops.Loops.kept_by", lambda *_: 1 / 0)

        def test_failed_set_up(sabotage, mockapi): ...

        def test_afterwards():
            assert (datetime.datetime, time.sleep, time.time) == (sdk.datetime, sdk.sleep, time.time) == REAL

        def test_the_fixture_still_works(mockapi):
            assert time.gmtime().tm_year == 2090
        """,
    )
    run().assert_outcomes(passed=4, errors=1)
