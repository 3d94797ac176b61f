"""Talking to a real server, down to the socket."""

import socket
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlsplit

PROJECTS = Path(__file__).with_name("projects.yaml")


def connect(server):
    return closing(HTTPConnection(urlsplit(server.url).netloc, timeout=20))


def raw(server):
    address = urlsplit(server.url)
    return socket.create_connection((address.hostname, address.port), timeout=20)


def send(connection, sandbox, path="/ping", method="GET", body=None, **headers):
    sent = {"Authorization": f"Bearer {sandbox.token}", "Content-Type": "application/json"}
    connection.request(method, path, body, sent | {name.replace("_", "-"): value for name, value in headers.items()})


def answer(connection):
    response = connection.getresponse()
    response.data = response.read()
    return response


def fetch(sandbox, *arguments, **headers):
    with connect(sandbox) as connection:
        send(connection, sandbox, *arguments, **headers)
        return answer(connection)


def exchange(server, message, *, half_close=False):
    with raw(server) as connection:
        connection.sendall(message)
        if half_close:
            connection.shutdown(socket.SHUT_WR)
        with HTTPResponse(connection) as response:
            response.begin()
            return response.status, response.read()


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)
