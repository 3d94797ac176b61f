"""A loopback server of the test's own, which keeps what it is sent."""

import json
import socket
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


def eventually(condition):
    """The condition's value, once it has one."""
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.003)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Visit(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.calls.append(Heard(self, body))
        self.body = body
        if (status := self.server.act(self)) is not None:
            self.answer(status)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def answer(self, status=200, body=b"", *headers, content_type="application/json"):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.begin(status, ("Content-Length", len(body)), *headers, content_type=content_type if body else None)
        self.wfile.write(body if self.command != "HEAD" else b"")

    def begin(self, status, *headers, content_type=None):
        self.send_response(status)
        for name, value in [*headers, *([("Content-Type", content_type)] if content_type else [])]:
            self.send_header(name, value)
        self.end_headers()

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *arguments):
        pass


class Heard:
    def __init__(self, visit, body):
        self.method, self.path, self.body, self.peer = visit.command, visit.path, body, visit.client_address
        self.headers = {name.lower(): value for name, value in visit.headers.items()}

    @property
    def json(self):
        return json.loads(self.body)


class Listener(ThreadingHTTPServer):
    """`act` is given each `Visit`. It returns a status, or answers by itself."""

    request_queue_size = 512

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Visit)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.calls, self.act, self.released = [], lambda visit: 200, Event()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def answers(self, *statuses):
        """These, and then 200."""
        left = iter(statuses)
        self.act = lambda visit: next(left, 200)

    def hangs(self):
        self.act = lambda visit: self.released.wait(60) and 200

    def heard(self, count=1):
        return eventually(lambda: len(self.calls) >= count and self.calls)

    def __exit__(self, *failure):
        self.released.set()
        self.shutdown()
        self.server_close()
