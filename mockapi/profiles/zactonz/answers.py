"""What the handlers share: the envelope, seeded values, the vendor's cache, and how a target is judged."""

import re
from collections import OrderedDict
from hashlib import blake2b
from ipaddress import ip_address
from random import Random
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.time import SECOND, to_datetime
from mockapi.handlers.call import Call

Fields = dict[str, Any]

MEGABYTE = 2**20
MAX_KEPT = 10_000
"""Cached answers, and hosted files, in one sandbox. Past it the oldest is forgotten."""
PRIVATE_SUFFIXES = (".localhost", ".local", ".internal")


def ok(**data: Any) -> dict[str, Any]:
    return {"status": 200, "data": data}


def bad_input(call: Call, reason: str) -> ApiError:
    """In the shape that this endpoint uses, which for some is inside HTTP 200."""
    return ApiError(call.sandbox.fixture.data["bad_input"].get(call.operation.id, "invalid_request"), reason)


def seeded(call: Call, *subject: object) -> Random:
    """The same subject gets the same values, whatever was called before."""
    return Random(repr((call.sandbox.setup.seed, subject)))


def timestamp(instant: int, zone: str = "+00:00") -> str:
    return f"{to_datetime(instant):%Y-%m-%dT%H:%M:%S}{zone}"


def kept(call: Call, shelf: str) -> OrderedDict[Any, Any]:
    table: OrderedDict[Any, Any] = call.sandbox.scratch.setdefault(shelf, OrderedDict())
    return table


def keep(call: Call, shelf: str, key: object, value: object) -> None:
    table = kept(call, shelf)
    table[key] = value
    table.move_to_end(key)
    if len(table) > MAX_KEPT:
        table.popitem(last=False)


def cached(call: Call, cache: str, *subject: object, fresh: bool = False) -> tuple[int, bool]:
    """When the answer about a subject was made, and whether by an earlier call. Only that instant needs keeping."""
    key = blake2b(repr((cache, subject)).encode(), digest_size=16).digest()
    made_at = None if fresh else kept(call, "cache").get(key)
    if made_at is not None and call.now < made_at + call.sandbox.fixture.data["cache_seconds"][cache] * SECOND:
        return made_at, True
    keep(call, "cache", key, call.now)
    return call.now, False


def check_html(call: Call, html: str) -> None:
    limit = call.sandbox.fixture.data["max_html_mb"]
    if len(html.encode()) > limit * MEGABYTE:
        raise ApiError("payload_too_large", f"The HTML is larger than {limit} MB")


def host_of(target: str) -> str:
    """Of a URL, a host name or a mail address."""
    authority = re.split("[/?#]", re.sub("^https?://", "", target), maxsplit=1)[0]
    return authority.rpartition("@")[2].partition(":")[0].rstrip(".").lower()


def does_not_exist(host: str) -> bool:
    """RFC 6761 reserves `.invalid` for names that never resolve. Every other name exists here."""
    return host.endswith(".invalid")


def reach(call: Call, target: str, unreachable: str = "unprocessable", private: str | None = None) -> str:
    """The host of a target that the vendor would fetch, or else the error with one of these codes."""
    host = host_of(target)
    if _is_private(host) and not target.startswith(f"{call.origin}/"):  # our own links stand for the vendor's
        reason = "The address is not public"
        raise ApiError(private, reason) if private else bad_input(call, reason)
    if does_not_exist(host):
        raise ApiError(unreachable, "The host could not be reached")
    return host


def _is_private(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(PRIVATE_SUFFIXES)
