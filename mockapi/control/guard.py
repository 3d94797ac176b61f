"""Keeps web pages, and on shared hosts other people, away from the control API."""

from collections.abc import Collection
from hmac import compare_digest
from ipaddress import ip_address

from flask import Request

from mockapi.control.problem import Problem


def check_host(request: Request, allowed: Collection[str]) -> None:
    """DNS rebinding needs a name that a stranger can register, and such a name has a dot."""
    host = request.headers.get("Host", "").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    if "." in name and name not in allowed and not _is_address(name):
        raise Problem(403, f"The control API does not answer to the host {name[:255]}. Allow it with --allow-host.")


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def check_origin(request: Request) -> None:
    """Browsers say where a call comes from. Only the dashboard, and the address bar, may make one."""
    origin, host = request.headers.get("Origin"), request.headers.get("Host", "")
    foreign = origin is not None and origin.lower().partition("://")[2] != host.lower()
    if foreign or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        raise Problem(403, "The control API does not answer calls from other web pages.")


def check_token(request: Request, secret: str | None) -> None:
    word, _, sent = request.headers.get("Authorization", "").partition(" ")
    if secret and not (word.lower() == "bearer" and compare_digest(sent.encode("latin-1"), secret.encode())):
        detail = "The control API needs its --control-token, as Authorization: Bearer SECRET."
        raise Problem(401, detail, headers={"WWW-Authenticate": "Bearer"})
