"""The flood rule, over real keep-alive connections."""

import pytest

from tests.engine.wire import answer, connect, fetch, send
from tests.support import START, InProcess, write
from tests.zactonz.client import DNS, Client

WHOIS = "/domain/whois/?domain=example.com"


@pytest.fixture
def sandbox(live):
    return live("zactonz").sandbox(plan="business", now=START)


@pytest.fixture
def get(sandbox):
    """Calls on one connection."""

    def get(path=DNS):
        send(connection, sandbox, path)
        return answer(connection)

    with connect(sandbox) as connection:
        yield get


def statuses(get, count, path=DNS):
    return [get(path).status for _ in range(count)]


def test_the_21st_call_gets_an_html_403_and_another_connection_does_not(sandbox, get):
    assert statuses(get, 20) == [200] * 20
    refusal = get()
    assert (refusal.status, refusal.headers["Content-Type"]) == (403, "text/html; charset=iso-8859-1")
    assert b"<html>" in refusal.data
    assert {name.lower() for name in refusal.headers} == {"date", "content-type", "content-length"}
    assert fetch(sandbox, DNS).headers["X-RateLimit-Remaining"] == str(600 - 21)


def test_the_block_covers_every_path_for_ten_seconds_and_knocking_does_not_prolong_it(sandbox, get):
    statuses(get, 21)
    sandbox.clock.advance(9.999)
    assert [get().status, get(WHOIS).status, get("/auth/me/").status] == [403] * 3
    sandbox.clock.advance(0.001)
    assert statuses(get, 21) == [200] * 20 + [403]


def test_resting_two_seconds_after_every_20_calls_avoids_it(sandbox, get):
    for _ in range(5):
        assert statuses(get, 20) == [200] * 20
        sandbox.clock.advance(2)


def test_calls_just_under_two_seconds_apart_are_still_a_run(sandbox, get):
    for number in range(20):
        assert get(f"/domain/dns/?name=host{number}.example.com").status == 200
        sandbox.clock.advance(1.9)
    assert get().status == 403


def test_each_endpoint_has_its_own_run(get):
    assert statuses(get, 10) + statuses(get, 20, WHOIS) + statuses(get, 11) == [200] * 40 + [403]


def test_a_client_that_reconnects_for_each_call_meets_the_rate_limit_instead(sandbox):
    sandbox.set_plan("free")
    assert [fetch(sandbox, DNS).status for _ in range(31)] == [200] * 30 + [429]


def test_a_fixture_can_count_by_address_instead(tmp_path):
    fixture = "extends: zactonz\nlimits:\n  flood: {by: [address, endpoint], block: {by: address}}\n"
    server = InProcess(write(tmp_path, "mock.yaml", fixture))
    api = Client(server, server.sandbox(now=START))
    assert api.repeat(21, "dns") == [200] * 20 + [403]
    assert api.call("whois").status_code == 403
    assert api.call("dns", address="192.0.2.7").status_code == 200
