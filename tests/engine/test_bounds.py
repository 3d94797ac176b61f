"""Each stated limit on what the server takes and keeps, just under and just over."""

from itertools import repeat

import pytest

from mockapi.control.client import ControlError
from mockapi.core.delivery import Connection
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.sandbox.idempotency import IdempotencyKeys, Remembered
from mockapi.sandbox.records import Records
from mockapi.spec import FileError, Request
from tests.engine.wire import exchange, fetch

pytestmark = pytest.mark.usefixtures("capped")


def call(server, address="127.0.0.1"):
    return server.app.site.engine.answer(Request("GET", "/status", "", {}), Connection("one", address)).status


def test_the_journal_keeps_10000_entries_and_says_what_it_dropped(mock):
    server = mock()
    sandbox = server.existing()
    for _ in range(10_000):
        call(server)
    assert sandbox.call("GET", "/requests?last=1")["dropped"] == 0
    call(server)
    journal = sandbox.call("GET", "/requests")
    assert (journal["dropped"], journal["requests"][0]["id"], len(journal["requests"])) == (1, 2, 10_000)
    assert ["request" in sandbox.call("GET", f"/requests/{it}") for it in (9_501, 9_502)] == [False, True]


def test_a_limit_keeps_the_10000_counters_that_were_used_last(mock):
    server = mock("limits: {it: {allow: 1, per: 30d, window: first-call, by: address}}")
    for number in range(10_000):
        call(server, f"client-{number}")
    assert call(server, "client-0") == 429
    call(server, "one-more")
    assert [call(server, f"client-{number}") for number in (0, 2, 1)] == [429, 429, 200]


def test_a_server_holds_5000_sandboxes(mock):
    server = mock()
    sandboxes = server.app.site.engine.sandboxes
    for _ in range(4_999):
        sandboxes.create(sandboxes.default.setup)
    last = server.sandbox()
    with pytest.raises(ControlError, match="at most 5000 sandboxes"):
        server.sandbox()
    last.delete()
    assert server.sandbox().id


def test_a_sandbox_holds_100_faults(mock):
    sandbox = mock().sandbox()
    for _ in range(100):
        sandbox.inject("unavailable")
    with pytest.raises(ControlError, match="at most 100 faults"):
        sandbox.inject("unavailable")


def test_a_sandbox_holds_10000_tokens(mock):
    server = mock()
    sandboxes = server.app.site.engine.sandboxes
    for _ in range(9_998):
        sandboxes.mint(sandboxes.default, sandboxes.default.token.grant)
    server.existing().mint_token()
    with pytest.raises(ControlError, match="at most 10000 tokens"):
        server.existing().mint_token()


def test_a_sandbox_holds_200_000_records_and_no_more():
    records, record = Records(), {}
    for number in range(200_000):
        records["even" if number % 2 else "odd"].put(str(number), record)

    with pytest.raises(ApiError, match="at most 200000 records") as refusal:
        records["other"].put("one more", record)
    assert (refusal.value.code, records.room.records) == ("mock_full", 200_000)
    assert records["odd"].put("0", {"replaced": True})


@pytest.mark.parametrize(("count", "size"), [(10_000, 0), (31, 2**20)])
def test_the_oldest_idempotency_key_is_forgotten_past_10000_keys_or_32_mib(count, size):
    keys, answer = IdempotencyKeys(), Remembered("", 1, Reply(bytes(size)))
    for number in range(count):
        keys.remember(str(number), answer)
    assert keys.recall("0", 0)
    keys.remember("one more", answer)
    assert (keys.recall("0", 0), keys.recall("1", 0)) == (None, answer)


@pytest.mark.parametrize(("size", "status"), [(2**20, 201), (2**20 + 1, 413)])
def test_a_control_call_is_at_most_a_mebibyte(mock, size, status):
    assert mock().http.post("/_mock/sandboxes", data=b"{}".ljust(size)).status_code == status


def test_a_body_is_at_most_10_mib_and_2_gib_in_chunks_are_not_kept(served):
    sandbox, largest = served().sandbox(), b'{"name": "a"}'.ljust(10 * 2**20)
    bodies = [largest, largest + b" ", repeat(bytes(2**20), 2048), largest]
    assert [fetch(sandbox, "/projects", "POST", it).status for it in bodies] == [201, 413, 413, 201]


def test_a_request_line_and_headers_are_at_most_64_kib(served):
    server, head = served(), b"GET /status HTTP/1.1\r\nX-Filler: "
    assert [exchange(server, head.ljust(it, b"x") + b"\r\n\r\n")[0] for it in (2**16, 2**16 + 1)] == [200, 400]


def test_a_collection_starts_with_at_most_100000_records(mock):
    assert mock("records: {projects: 100000}").api().get("/projects/100000").status_code == 200
    with pytest.raises(FileError, match="at most 100000"):
        mock("records: {projects: 100001}")
