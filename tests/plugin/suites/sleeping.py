import subprocess
import sys
import time
import types
import urllib.error
import urllib.request
from dataclasses import dataclass
from datetime import UTC, date, datetime
from time import monotonic, sleep
from time import sleep as nap

import freezegun
import httpx
import pydantic
import pytest
import requests
import tenacity
from urllib3 import Retry

from mockapi.control.client import ControlError

HOUR, FORTNIGHT = 3600, 14 * 86400


class Throttle:
    pause, clock = time.sleep, time.monotonic

    def __init__(self, sleep=time.sleep, *, clock=time.monotonic):
        self.kept = sleep, clock


@dataclass
class Backoff:
    wait: object = time.sleep


def test_the_clocks_read_the_sandboxs_time(mockapi):
    assert datetime.now(UTC) == mockapi.clock.now() == datetime(2030, 3, 1, 9, tzinfo=UTC)
    assert time.time() == 1_898_586_000


def test_a_sleep_advances_by_exactly_its_length(elapsed):
    time.sleep(HOUR)
    time.sleep(1.1)
    time.sleep(0)
    assert elapsed() == 3601.1


def test_a_sleep_is_never_short(elapsed):
    time.sleep(1e-9)
    assert elapsed() == 0.000001


def test_a_bad_length_is_refused_as_usual(mockapi):
    with pytest.raises(ValueError, match="non-negative"):
        time.sleep(-1)
    with pytest.raises(OverflowError):
        time.sleep(9_999_999_999)


@pytest.mark.mockapi(now="9999-12-31T00:00:00Z")
def test_a_sleep_past_the_end_of_time_raises_and_moves_nothing(mockapi):
    with pytest.raises(ControlError, match="9999"):
        time.sleep(FORTNIGHT)
    time.sleep(HOUR)
    assert datetime.now(UTC) == mockapi.clock.now() == datetime(9999, 12, 31, 1, tzinfo=UTC)


def test_imported_names_are_rebound(elapsed):
    sleep(HOUR)
    nap(HOUR)
    assert elapsed() == 2 * HOUR


def test_default_arguments_and_class_attributes_are_rebound(elapsed):
    throttle = Throttle()
    for pause, clock in (throttle.kept, (throttle.pause, throttle.clock), (Backoff().wait, monotonic)):
        before = clock()
        pause(HOUR)
        assert clock() - before == HOUR
    assert elapsed() == 3 * HOUR


def test_a_module_whose_name_starts_with_gi_gets_the_sandboxs_time(mockapi):
    github = types.ModuleType("github")
    exec("import time\nnow = time.time()", vars(github))
    assert github.now == 1_898_586_000


def test_moving_the_sandboxs_clock_moves_the_tests(mockapi):
    before = monotonic()
    mockapi.clock.advance(days=30)
    assert (datetime.now(UTC), monotonic() - before) == (datetime(2030, 3, 31, 9, tzinfo=UTC), 30 * 86400)
    mockapi.clock.set("2031-01-01T00:00:00Z")
    assert datetime.now(UTC) == datetime(2031, 1, 1, tzinfo=UTC)
    mockapi.reset()
    assert datetime.now(UTC) == datetime(2030, 3, 1, 9, tzinfo=UTC)


@pytest.mark.mockapi(now="2030-03-01")
def test_an_instant_without_a_zone_is_in_utc(mockapi):
    assert datetime.now(UTC) == datetime(2030, 3, 1, tzinfo=UTC)
    assert mockapi.clock.set(date(2030, 3, 2)) == datetime(2030, 3, 2, tzinfo=UTC)
    assert mockapi.clock.set(datetime(2030, 3, 2, 9)) == datetime(2030, 3, 2, 9, tzinfo=UTC)


def test_a_pydantic_model_can_be_defined_while_the_clock_is_frozen(mockapi):
    class Invoice(pydantic.BaseModel):
        sent: datetime
        due: date

    invoice = Invoice(sent="2030-03-01T09:00:00Z", due="2030-04-01")
    assert (invoice.sent, invoice.due) == (datetime.now(UTC), date(2030, 4, 1))


def test_the_clock_cannot_be_set_running(mockapi):
    with pytest.raises(ValueError, match="real_time=True"):
        mockapi.clock.run()


def test_a_polling_deadline_on_monotonic_is_reached(address, elapsed, statuses):
    deadline = monotonic() + 100
    while (left := deadline - monotonic()) > 0:
        requests.get(**address)
        time.sleep(min(30.1, left))
    assert elapsed() in (100, 100.000001)  # `left` carries a float's noise, and a sleep is rounded up
    assert statuses() == [200] * 4


def test_urllib3s_retry_waits_out_the_window(mockapi, address, elapsed, statuses):
    mockapi.set_usage("burst", remaining=0)
    with requests.Session() as session:
        session.mount("http://", requests.adapters.HTTPAdapter(max_retries=Retry(1)))
        assert session.get(**address).status_code == 200
    assert (elapsed(), statuses()) == (60, [429, 200])


def test_a_refusal_whose_body_is_never_read_does_not_hold_the_clock(mockapi, address, elapsed):
    mockapi.set_usage("fortnightly", remaining=0)
    request = urllib.request.Request(**address)
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.urlopen(request)
    with refusal.value:
        time.sleep(int(refusal.value.headers["Retry-After"]))
    with urllib.request.urlopen(request) as answer:
        assert (answer.status, elapsed()) == (200, FORTNIGHT)


def test_an_answer_to_head_owes_no_body(address, elapsed):
    with requests.Session() as session:
        session.head(**address)
        time.sleep(HOUR)
    assert elapsed() == HOUR


def test_a_socket_times_out_for_real(mockapi, address, elapsed):
    mockapi.inject(hold=True)
    with httpx.Client(verify=False) as client, pytest.raises(httpx.ReadTimeout):
        client.get(**address, timeout=0.05)
    assert elapsed() == 0
    time.sleep(HOUR)
    assert elapsed() == HOUR


def test_tenacity_waits_out_a_fortnight(mockapi, address, elapsed, statuses):
    mockapi.set_usage("fortnightly", remaining=0)
    for attempt in tenacity.Retrying(wait=tenacity.wait_fixed(86400), stop=tenacity.stop_after_attempt(20)):
        with attempt:
            requests.get(**address).raise_for_status()
    assert (elapsed(), statuses()) == (FORTNIGHT, [429] * 14 + [200])


def test_tenacity_stops_after_its_delay(mockapi, address, elapsed, statuses):
    mockapi.set_usage("fortnightly", remaining=0)

    @tenacity.retry(wait=tenacity.wait_fixed(HOUR), stop=tenacity.stop_after_delay(3 * HOUR))
    def ping():
        requests.get(**address).raise_for_status()

    with pytest.raises(tenacity.RetryError):
        ping()
    assert (elapsed(), statuses()) == (3 * HOUR, [429] * 4)


def test_waiting_for_a_subprocess_takes_real_time(elapsed):
    with subprocess.Popen([sys.executable, "-c", "import time; time.sleep(0.05)"]) as child:
        assert child.wait(timeout=30) == 0
    assert elapsed() == 0


@pytest.fixture
def frozen_before():
    with freezegun.freeze_time("2001-01-01"):
        yield
        assert datetime.now(UTC).year == 2001


def test_a_freeze_from_before_the_fixture_outlives_it(frozen_before, mockapi):
    assert datetime.now(UTC).year == 2030


@pytest.fixture
def naps(monkeypatch):
    naps = []
    monkeypatch.setattr(time, "sleep", naps.append)
    return naps


def test_a_sleep_that_is_mocked_stays_mocked(naps, elapsed):
    time.sleep(HOUR)
    assert (naps, elapsed()) == ([HOUR], 0)


def test_and_is_bridged_in_the_next_test(elapsed):
    time.sleep(HOUR)
    assert elapsed() == HOUR
