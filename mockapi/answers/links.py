"""Examples link to the real API, and a client would follow them there with its credentials. They are led back to us.

Samples and records outlive a call and its `Host`, so they hold a stand-in, and what a client sent is never changed.
"""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from mockapi.core.reply import Reply
from mockapi.handlers.call import Call

STAND_IN = b"http://mockapi.invalid"
Servers = Iterable[tuple[str, str]]


def with_stand_ins(value: Any, servers: Servers) -> Any:
    hosts = "|".join(f'{re.escape(host)}(?={re.escape(path)}[/?{{"])' for host, path in servers if host)
    if not hosts:
        return value
    text, count = re.subn(f'(?<=[^\\\\]")https?://(?:{hosts})'.encode(), STAND_IN, msgspec.json.encode(value))
    return msgspec.json.decode(text) if count else value


def with_origin(reply: Reply, call: Call) -> Reply:
    if reply.body.find(STAND_IN) < 0:  # on bytes, quicker than `in`
        return reply
    return replace(reply, body=reply.body.replace(STAND_IN, own_origin(call).encode()))


def own_origin(call: Call) -> str:
    """Without whatever in a `Host` header could end a string."""
    return re.sub(r"[^\w.:/\[\]-]", "", call.origin, flags=re.ASCII)
