"""Calls in flight, on a real server, and the response times that let calls overlap."""

from contextlib import ExitStack
from urllib.parse import urlencode

import pytest

from mockapi.control.launch import launch
from mockapi.core.delivery import Connection
from mockapi.spec import Request
from mockapi.spec.media import FORM
from tests.engine.wire import answer, connect, eventually, fetch, send
from tests.support import START, write
from tests.zactonz.client import CALLS, DNS

REFUSAL = b'{"status":429,"message":"Too many concurrent requests for this key"}'


def in_flight(sandbox):
    return sum(it["used"] for it in sandbox.usage("in_flight"))


def test_2000_back_to_back_calls_on_free_are_never_refused_for_concurrency(tmp_path):
    lifted = {"flood": None} | dict.fromkeys(("per_minute", "units_per_day", "units_per_month"), "unlimited")
    fixture = write(tmp_path, "mock.json", {"extends": "zactonz", "plans": {"free": {"limits": lifted}}})
    with launch(fixture, "--latency", "0.001") as server, connect(server) as one, connect(server) as other:
        sandbox = server.existing()
        assert sandbox.usage("in_flight")[0]["allow"] == 1
        for connection in (one, other) * 1000:  # two connections, so that only the freed slot lets a call in
            send(connection, sandbox, DNS)
            assert answer(connection).status == 200


@pytest.mark.parametrize(("plan", "slots"), [("free", 1), ("starter", 2), ("pro", 4), ("business", 8)])
def test_of_one_call_more_than_the_plan_has_slots_exactly_one_is_refused(live, plan, slots):
    sandbox = live("zactonz").sandbox(plan=plan, now=START)
    sandbox.inject(hold=True, times=slots)
    with ExitStack() as stack:
        held = [stack.enter_context(connect(sandbox)) for _ in range(slots)]
        for connection in held:
            send(connection, sandbox, DNS)
        eventually(lambda: in_flight(sandbox) == slots)

        refusal = fetch(sandbox, DNS)
        assert (refusal.status, refusal.data, refusal.headers["Retry-After"]) == (429, REFUSAL, "1")
        assert fetch(sandbox, "/auth/me/").status == 200
        assert fetch(sandbox, DNS, Authorization=f"Bearer {sandbox.mint_token()}").status == 200

        sandbox.release()
        assert [answer(it).status for it in held] == [200] * slots
    assert fetch(sandbox, DNS).status == 200


def test_latency_makes_calls_overlap_and_a_client_that_hangs_up_frees_its_slot(live):
    sandbox = live("zactonz").sandbox(now=START, latency=100)
    card = {"path": "/og/?title=Hello", "Authorization": f"Bearer {sandbox.tokens['og']}"}
    with connect(sandbox) as slow:
        send(slow, sandbox, **card)
        eventually(lambda: in_flight(sandbox) == 1)
        assert fetch(sandbox, **card).data == REFUSAL
        sandbox.update_account(latency=0)
    eventually(lambda: in_flight(sandbox) == 0)
    assert fetch(sandbox, **card).status == 200


@pytest.mark.parametrize("scale", [1, 0.25])
@pytest.mark.parametrize(
    ("operation", "extra", "shortest", "longest"),
    [
        ("screenshotUrl", {}, 3, 20),
        ("screenshotHtml", {"format": "pdf"}, 3, 20),
        ("ogImage", {}, 3, 20),
        ("unfurl", {"render": 1}, 3, 20),
        ("markdown", {"render": 1}, 3, 20),
        ("verifyMail", {}, 0, 40),
        ("emailDomain", {"probe": 1}, 0, 40),
        ("whois", {}, 0, 3),
        ("unfurl", {}, 0, 1),
        ("emailDomain", {}, 0, 1),
    ],
)
def test_the_delays_handed_to_the_server_are_the_pages(account, scale, operation, extra, shortest, longest):
    api = account(plan="unlimited", latency=scale)
    product, method, path, fields = CALLS[operation]
    form = urlencode(fields | extra)
    headers = {"authorization": f"Bearer {api.sandbox.tokens[product]}", "content-type": FORM}
    request = Request(method, path, form, headers, form.encode())
    answers = [api.sandbox.server.app.site.engine.answer(request, Connection("one", "127.0.0.1")) for _ in range(10)]
    delays = [it.delivery.delay / scale for it in answers]
    assert shortest < min(delays) < max(delays) < longest < 4 * max(delays)
