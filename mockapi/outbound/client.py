"""The HTTP client. It takes no proxy, login or cookie from anywhere, and verifies TLS."""

import errno
import os
import socket
from functools import partial
from time import perf_counter

import aiohttp

from mockapi.outbound.events import Attempt
from mockapi.outbound.guard import OWN_PORT

FAILURES = (aiohttp.ClientError, OSError, ValueError)
"""`TimeoutError` is an `OSError`. A header that cannot be sent is a `ValueError`."""
MAX_EXCERPT = 1024
MAX_HEADER = 64 * 1024


def new_session(own_port: int, timeout: aiohttp.ClientTimeout) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, socket_factory=partial(_new_socket, own_port)),
        timeout=timeout,
        cookie_jar=aiohttp.DummyCookieJar(),
        skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
        max_field_size=MAX_HEADER,
        middlewares=[_only_once],
    )


async def _only_once(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """After these two errors aiohttp would send a PUT or a DELETE again, unasked."""
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        if request.method in ("GET", "HEAD") or isinstance(error, aiohttp.ClientConnectorError):
            raise
        raise aiohttp.ClientPayloadError from error


def _new_socket(own_port: int, address: aiohttp.AddrInfoType) -> socket.socket:
    """An allowed name may turn out to be this machine, which is so if its address can be bound."""
    family, kind, protocol, _, (host, port, *rest) = address
    if port == own_port:
        with socket.socket(family, kind, protocol) as probe:
            try:
                probe.bind((host, 0, *rest))
            except OSError:
                pass
            else:
                raise OSError(errno.EACCES, OWN_PORT)
    return socket.socket(family, kind, protocol)


def cause(error: Exception) -> str:
    """Without the URL, whose query may hold a credential."""
    match error:
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", error.certificate_error)
            return f"its TLS certificate was refused: {reason}"
        case aiohttp.ClientSSLError():
            return f"the TLS handshake failed: {error.strerror}"
        case aiohttp.ClientConnectorDNSError():
            return f"the name {error.host} was not found"
        case aiohttp.ServerDisconnectedError() | aiohttp.ClientPayloadError():
            return "the connection was closed before the answer was whole, or its body could not be decoded"
        case aiohttp.ClientResponseError():
            return "its answer is not valid HTTP"
        case OSError(errno=int(number)) if error.strerror != OWN_PORT:
            return os.strerror(number).lower()
    return str(getattr(error, "strerror", None) or error)[:200]


async def deliver(attempt: Attempt, method: str, url: str, body: bytes, seconds: float, own_port: int) -> None:
    """Make an attempt on a connection of its own, and write the outcome into it."""
    started, excerpt = perf_counter(), b""
    try:
        async with (
            new_session(own_port, aiohttp.ClientTimeout(seconds, ceil_threshold=seconds + 1)) as session,
            session.request(method, url, data=body, headers=attempt.headers, allow_redirects=False) as answer,
        ):
            attempt.status = answer.status
            while piece := await answer.content.read(MAX_EXCERPT - len(excerpt)):
                excerpt += piece
    except FAILURES as error:
        if attempt.status is None:
            timed_out = isinstance(error, TimeoutError)
            attempt.error = f"Timed out after {seconds:g} s." if timed_out else f"No answer: {cause(error)}."
    attempt.excerpt, attempt.milliseconds = excerpt.decode(errors="ignore"), round((perf_counter() - started) * 1000)
