"""The worker's life: one event loop, which serves every connection until it is told to stop."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Callable
from ssl import SSLContext

import uvloop

from mockapi.control.site import Site
from mockapi.server import console
from mockapi.server.gateway import Gateway
from mockapi.server.protocol import Protocol
lazy from mockapi.server.watching import watch

TICK = 0.25
"""Seconds between looks at running clocks, at silent connections, and at whether the server is still wanted."""
BACKLOG = 2048


def run(site: Site, url: str, listener: socket.socket, tls: SSLContext | None, is_wanted: Callable[[], bool]) -> None:
    console.announce(site.engine, url)
    with console.attached(site):
        gc.freeze()
        gc.set_threshold(20_000)  # calls leave almost no cycles, and each collection walks the journal
        gc.enable()
        sys.setswitchinterval(0.001)  # slow work in a thread soon gives way to the loop
        uvloop.run(_serve(site, listener, tls, is_wanted))


async def _serve(site: Site, listener: socket.socket, tls: SSLContext | None, is_wanted: Callable[[], bool]) -> None:
    loop, stop, answer = asyncio.get_running_loop(), asyncio.Event(), Gateway(site).answer
    connections: set[Protocol] = set()

    def tick() -> None:
        loop.call_later(TICK, tick)
        if not is_wanted():
            stop.set()
        for connection in list(connections):
            connection.tick(TICK)
        site.engine.sandboxes.tick()

    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
        loop.add_signal_handler(number, stop.set)
    server = await loop.create_server(
        lambda: Protocol(answer, site.largest_body, connections), sock=listener, ssl=tls, backlog=BACKLOG
    )
    tick()
    await (watch(site, stop) if site.settings.watch else stop.wait())
    server.close()
    for connection in list(connections):
        connection.abort()
    await site.engine.responders.close()
