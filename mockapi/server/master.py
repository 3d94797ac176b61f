"""gunicorn, with exactly one worker, which is never replaced."""

import gc
import os
import resource
import signal
import socket
import ssl
import sys
from typing import Any, ClassVar

from gunicorn.app.base import BaseApplication
from gunicorn.errors import AppImportError, HaltServer
from uvicorn_worker import UvicornWorker

from mockapi.core.settings import ONE_WORKER, Settings

KEEP_ALIVE = 120
"""Seconds. Longer than clients' pools keep an idle connection, and than any block on a connection lasts."""
OPEN_FILES = 10_240
"""Each connection takes one. macOS starts a process with 256, and gives no more than this."""


class StartError(Exception):
    pass


class Worker(UvicornWorker):  # type: ignore[misc]
    CONFIG_KWARGS: ClassVar[dict[str, Any]] = {
        "loop": "uvloop",
        "http": "mockapi.server.asgi:Protocol",
        "ws": "none",
        "lifespan": "off",
        "interface": "asgi3",
        "access_log": False,
        "proxy_headers": False,
        "date_header": False,  # Date comes from the sandbox's clock
        "server_header": False,
    }

    async def callback_notify(self) -> None:
        """Runs every second. A worker that has lost its master, or whoever launched it, must not keep the port."""
        try:
            os.kill(self.app.settings.exit_with or self.ppid, 0)
        except ProcessLookupError:
            os.kill(os.getppid() if os.getppid() == self.ppid else self.pid, signal.SIGTERM)
        if os.getppid() != self.ppid:
            os.kill(self.pid, signal.SIGTERM)

    def handle_exit(self, sig: int, frame: object) -> None:
        """The master passes an interrupt on as SIGQUIT, which uvicorn would not notice."""
        os.kill(self.pid, signal.SIGTERM)


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.settings = settings
        host, port = listener.getsockname()[:2]
        host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.url = f"{'https' if settings.certfile else 'http'}://{host}:{port}"
        self.descriptor = listener.detach()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "workers": 1,
            "worker_class": Worker,
            "keepalive": KEEP_ALIVE,
            "timeout": 0,  # a suspended laptop or a debugger is no reason to kill the worker
            "graceful_timeout": 1,
            "loglevel": "critical",
            "control_socket_disable": True,
            "certfile": self.settings.certfile,
            "keyfile": self.settings.keyfile,
            "pre_fork": _only_one_worker,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in the worker, so the master stays small. The port is already open, and early calls queue there."""
        from mockapi.app import MockApp
        from mockapi.server.asgi import Adapter
        from mockapi.server.console import announce, log_calls
        from mockapi.spec import FileError

        try:
            app = MockApp(self.settings)
        except FileError as problem:
            raise AppImportError(str(problem)) from None
        announce(app.engine, self.url)
        if not self.settings.quiet:
            log_calls(app.engine)
        gc.freeze()
        gc.set_threshold(20_000)  # calls leave almost no cycles, and each collection walks the journal
        gc.enable()
        return Adapter(app)

    def reload(self) -> None:
        raise HaltServer("Hung up.", 0)


def _only_one_worker(arbiter: Any, worker: Any) -> None:
    if worker.age > 1:
        died = "The worker died and took the counters with it, so the server is stopping."
        print(ONE_WORKER if arbiter.WORKERS else died, file=sys.stderr)
        raise HaltServer(died, 1)


def serve(settings: Settings) -> None:
    _check_certificate(settings)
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
    Gunicorn(settings, listener).run()


def _check_certificate(settings: Settings) -> None:
    if settings.keyfile and not settings.certfile:
        raise StartError("--keyfile needs --certfile.")
    if settings.certfile:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.certfile, settings.keyfile, password="")
        except OSError as problem:
            files = " and ".join(filter(None, (settings.certfile, settings.keyfile)))
            raise StartError(
                f"Cannot read a PEM certificate and its unencrypted key from {files}: {problem.strerror}"
            ) from None
