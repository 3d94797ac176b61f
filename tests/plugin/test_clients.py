"""The control clients keep up with the control API, and the Python one with its connections."""

import os
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec import structs

from mockapi.control.launch import launch
from mockapi.core.settings import Settings
from mockapi.testing import marker
from tests.support import ROOT, in_process

NODE = ROOT / "clients" / "node"
SOURCES = {
    "Python": (ROOT / "mockapi/control/client.py").read_text(),
    "Node": (NODE / "lib/server.js").read_text() + (NODE / "lib/sandbox.js").read_text(),
}


def shape(path):
    return re.sub(r"\$?\{.*", "*", re.sub(r"^/_mock(/sandboxes/\{id\})?", "", path))


@pytest.fixture(scope="module")
def document():
    return in_process("hosttracker").control_document()


@pytest.mark.parametrize("client", SOURCES)
def test_each_control_call_has_a_method_and_each_method_a_call(document, client):
    served = {
        (it.upper(), shape(path)) for path, item in document["paths"].items() for it in item if it != "parameters"
    }
    made = re.findall(r"""\.call\(\s*"([A-Z]+)",\s+f?["`]([^"`?]*)""", SOURCES[client])
    assert {(method, shape(path)) for method, path in made} - {("GET", "/sandboxes/*")} == served


def test_the_marker_and_node_take_each_option_of_a_sandbox_and_of_serve(document):
    body = document["paths"]["/_mock/sandboxes"]["post"]["requestBody"]["content"]["application/json"]
    of_a_sandbox = set(body["schema"]["properties"])
    ours_to_set = {"target", "quiet", "exit_with", "control_token"}
    of_serve = {it.name for it in structs.fields(Settings)} - of_a_sandbox - ours_to_set
    assert {it.rstrip("_") for it in marker.SANDBOX_OPTIONS} == of_a_sandbox - {"description"}
    assert set(marker.SERVE_OPTIONS) == of_serve
    in_node = re.search(r"SERVE_OPTIONS = \[(.*?)\];", (NODE / "lib/launch.js").read_text(), re.DOTALL)[1]
    assert set(re.findall(r"\w+", in_node)) == of_serve


def test_nodes_types_have_each_member_of_each_body(document):
    typed = set(re.findall(r"(\w+)\??:", (NODE / "index.d.ts").read_text()))
    members, schemas = set(), document["components"]["schemas"]
    for item in document["paths"].values():
        for operation in (it for name, it in item.items() if name != "parameters"):
            schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            members |= schemas.get(schema.get("$ref", "").rpartition("/")[2], schema).get("properties", {}).keys()
    assert members - typed == set()


def test_calls_share_one_connection_which_threads_and_forked_children_leave_alone(live, monkeypatch):
    opened, connect = [], socket.create_connection
    server = type(live("hosttracker"))(live("hosttracker").url)
    monkeypatch.setattr(socket, "create_connection", lambda *it: opened.append(it) or connect(*it))
    with server.sandbox() as sandbox:
        assert [sandbox.describe()["id"] for _ in range(5)] == [sandbox.id] * 5
    assert len(opened) == 1

    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda it: server.existing(it).id, ["default", "at-cap"] * 10)) == ["default", "at-cap"] * 10
        )

    before = len(opened)
    monkeypatch.setattr(os, "getpid", lambda: -1)
    server.health()
    assert len(opened) == before + 1


def test_a_connection_that_the_server_closed_is_not_used_again():
    with launch("newsfeed") as server:
        server.health()
    with launch("newsfeed", "--port", server.url.rpartition(":")[2]):
        assert server.health() == {"status": "ok"}
