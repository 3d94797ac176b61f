"""gunicorn, with exactly one worker, which is never replaced."""

import os
import resource
import signal
import socket
import ssl
import sys
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.errors import AppImportError, HaltServer
from gunicorn.workers.base import Worker
from msgspec.structs import replace

from mockapi.core.settings import ONE_WORKER, Settings
lazy from mockapi.control.site import Site
lazy from mockapi.server import serving
lazy from mockapi.spec import FileError

OPEN_FILES = 10_240
"""Each connection takes one. macOS starts a process with 256, and gives no more than this."""


class StartError(Exception):
    pass


class LoopWorker(Worker):  # type: ignore[misc]
    def run(self) -> None:
        listener = socket.socket(fileno=os.dup(self.sockets[0].fileno()))
        serving.run(self.wsgi, self.app.url, listener, self.app.tls, self._is_wanted)

    def _is_wanted(self) -> bool:
        """A worker that has lost its master, or whoever launched that, must not keep the port."""
        if os.getppid() != self.ppid:
            return False
        try:
            os.kill(self.app.settings.exit_with or self.ppid, 0)
        except ProcessLookupError:
            os.kill(self.ppid, signal.SIGTERM)
        return True


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: socket.socket, tls: ssl.SSLContext | None) -> None:
        host, port = listener.getsockname()[:2]
        self.settings, self.tls = replace(settings, port=port), tls
        host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"{'https' if settings.certfile else 'http'}://{host}:{port}"
        self.descriptor = listener.detach()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "workers": 1,
            "worker_class": LoopWorker,
            "timeout": 0,  # a suspended laptop or a debugger is no reason to kill the worker
            "graceful_timeout": 1,
            "loglevel": "critical",
            "control_socket_disable": True,
            "pre_fork": _only_one_worker,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in the worker, so the master stays small. The port is already open, and early calls queue there."""
        try:
            return Site(self.settings)
        except FileError as problem:
            raise AppImportError(str(problem)) from None

    def reload(self) -> None:
        raise HaltServer("Hung up.", 0)


def _only_one_worker(arbiter: Any, worker: Any) -> None:
    if worker.age > 1:
        died = "The worker died and took the counters with it, so the server is stopping."
        print(ONE_WORKER if arbiter.WORKERS else died, file=sys.stderr)
        raise HaltServer(died, 1)


def serve(settings: Settings) -> None:
    tls = _tls(settings)
    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, min(OPEN_FILES, most)), most))
    try:
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.create_server(
            (settings.host, settings.port), family=family, dualstack_ipv6=settings.host == "::"
        )
    except OSError as problem:
        reason = (problem.strerror or str(problem)).partition(" (while")[0]
        raise StartError(
            f"Cannot listen on {settings.host}:{settings.port}: {reason}. Try another --port or --host."
        ) from None
    Gunicorn(settings, listener, tls).run()


def _tls(settings: Settings) -> ssl.SSLContext | None:
    if not settings.certfile:
        if settings.keyfile:
            raise StartError("--keyfile needs --certfile.")
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(settings.certfile, settings.keyfile, password="")
    except OSError as problem:
        files = " and ".join(filter(None, (settings.certfile, settings.keyfile)))
        raise StartError(
            f"Cannot read a PEM certificate and its unencrypted key from {files}: {problem.strerror}"
        ) from None
    return context
