"""Clients that do awkward things with their connections."""

import gzip
import json
import socket
import zlib
from compression import zstd
from unittest.mock import Mock

import pytest

from mockapi.server.protocol import Protocol
from tests.engine.wire import eventually, exchange, fetch, raw

TWO_IN_FLIGHT = "limits: {it: {allow: 2, window: in-flight}}"
PROJECT = b'{"name":"mine"}'


def head(sandbox, line="GET /ping", *lines):
    return "\r\n".join([f"{line} HTTP/1.1", f"Authorization: Bearer {sandbox.token}", *lines, "", ""]).encode()


def upgrading(sandbox, *lines):
    offer = ["Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "Content-Type: application/json"]
    return head(sandbox, "POST /projects", *offer, f"Content-Length: {len(PROJECT)}", *lines) + PROJECT


def test_an_offer_to_upgrade_loses_no_body_wherever_the_bytes_are_split(served):
    sandbox = served().sandbox()
    calls = upgrading(sandbox) + upgrading(sandbox) + head(sandbox, "GET /ping", "Connection: close")
    for split in range(1, len(calls), 7):
        with raw(sandbox) as connection, connection.makefile("rb") as answers:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.sendall(calls[:split])
            sandbox.clock.now()
            connection.sendall(calls[split:])
            sent = answers.read()
        assert (sent.count(b"201 Created"), sent.count(b'"mine"'), sent.count(b"200 OK")) == (2, 2, 1)


def test_a_thousand_offers_to_upgrade_in_one_write_are_all_declined(served):
    sandbox = served().sandbox()
    with raw(sandbox) as connection, connection.makefile("rb") as answers:
        connection.sendall(upgrading(sandbox) * 999 + upgrading(sandbox, "Connection: close"))
        assert answers.read().count(b"201 Created") == 1000


def test_calls_that_are_pipelined_behind_a_hold_are_freed_by_a_hang_up(served):
    sandbox = served(TWO_IN_FLIGHT).sandbox()
    sandbox.inject(hold=True, times=3)
    with raw(sandbox) as connection:
        connection.sendall(head(sandbox) * 3)
        eventually(lambda: sandbox.faults()[0]["held"])
    eventually(lambda: sandbox.usage()[0]["used"] == 0)
    assert (sandbox.faults()[0]["held"], sandbox.requests()[0]["abandoned"]) == (0, True)


def test_a_client_that_has_half_closed_gets_a_delayed_answer(served):
    sandbox = served().sandbox()
    sandbox.inject(delay=0.3)
    assert exchange(sandbox, head(sandbox), half_close=True) == (200, b'{"ok":true}')
    assert not sandbox.requests()[0]["abandoned"]


def test_a_thousand_pipelined_calls_are_all_answered(served):
    sandbox = served().sandbox()
    sandbox.inject(delay=0.01)
    with raw(sandbox) as connection, connection.makefile("rb") as answers:
        connection.sendall(head(sandbox) * 1000)
        connection.shutdown(socket.SHUT_WR)
        assert answers.read().count(b"HTTP/1.1 200 OK") == 1000


def test_a_client_that_asks_first_is_told_to_continue(served):
    sandbox = served().sandbox()
    with raw(sandbox) as connection, connection.makefile("rb") as answers:
        asking = ["Expect: 100-continue", "Content-Type: application/json", f"Content-Length: {len(PROJECT)}"]
        connection.sendall(head(sandbox, "POST /projects", *asking))
        assert answers.readline() + answers.readline() == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(PROJECT)
        assert answers.readline() == b"HTTP/1.1 201 Created\r\n"


@pytest.mark.parametrize("sent", [b"", b"GET /pi", b"POST /projects HTTP/1.1\r\nContent-Length: 100\r\n\r\n{"])
def test_a_connection_is_closed_after_120_silent_seconds(sent):
    protocol, transport = Protocol(Mock(), 1000, set()), Mock(get_extra_info=lambda name: None)
    protocol.connection_made(transport)
    protocol.tick(100)
    protocol.data_received(sent)
    protocol.tick(120)
    assert not transport.abort.called
    protocol.tick(1)
    assert transport.abort.called


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(PROJECT)),
        ("GZIP", gzip.compress(PROJECT[:5]) + gzip.compress(PROJECT[5:])),
        ("deflate", zlib.compress(PROJECT)),
        ("zstd", zstd.compress(PROJECT)),
        ("deflate, gzip", gzip.compress(zlib.compress(PROJECT))),
        ("identity", PROJECT),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_compressed_body_is_read(mock, coding, body):
    api = mock().api()
    made = api.post("/projects", data=body, content_type="application/json", headers={"Content-Encoding": coding})
    assert (made.status_code, made.json["name"]) == (201, "mine")
    assert api.sandbox.request(1)["request"]["json"] == {"name": "mine"}


@pytest.mark.parametrize(
    ("coding", "body", "status", "words"),
    [
        ("compress", PROJECT, 415, "compress"),
        ("gzip", PROJECT, 400, "not valid gzip"),
        ("gzip", gzip.compress(PROJECT)[:-9], 400, "cut short"),
    ],
    ids=["unknown", "plain", "cut"],
)
def test_a_body_that_cannot_be_expanded_is_told_why(mock, coding, body, status, words):
    api = mock().api()
    refusal = api.post("/projects", data=body, content_type="application/json", headers={"Content-Encoding": coding})
    assert (refusal.status_code, words in refusal.json["message"]) == (status, True)
    assert refusal.headers.get("Accept-Encoding") == ("gzip, deflate, zstd" if status == 415 else None)


@pytest.mark.parametrize("coding", ["gzip", "zstd"])
def test_a_body_that_expands_to_2_gib_is_refused(capped, served, coding):
    member = (gzip if coding == "gzip" else zstd).compress(bytes(2**24))
    refusal = fetch(served().sandbox(), "/projects", "POST", member * 128, Content_Encoding=coding)
    assert (refusal.status, json.loads(refusal.data)["code"]) == (413, "payload_too_large")


def test_a_method_that_the_parser_does_not_know_reaches_the_router(served):
    sandbox = served().sandbox()
    status, body = exchange(sandbox, head(sandbox, "FROB /ping", "Content-Length: 2") + b"{}")
    assert (status, json.loads(body)["code"], sandbox.requests()[0]["method"]) == (405, "method_not_allowed", "FROB")
