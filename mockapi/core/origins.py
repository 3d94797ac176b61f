"""Telling a call that a stranger's web page may have made from one that the user's own program did."""

from collections.abc import Collection, Mapping
lazy from ipaddress import ip_address

Headers = Mapping[str, str]
"""By lower-case name."""


def host_name(authority: str) -> str:
    authority = authority.lower()
    return authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]


def has_foreign_host(headers: Headers, allowed: Collection[str]) -> bool:
    """DNS rebinding needs a name that a stranger can register, and such a name has a dot."""
    name = host_name(headers.get("host", ""))
    if "." not in name or name == "127.0.0.1" or name in map(str.lower, allowed):
        return False
    try:
        ip_address(name)
    except ValueError:
        return True
    return False


def has_foreign_origin(headers: Headers) -> bool:
    """Browsers say where a call comes from. Only our own pages, and the address bar, are not foreign."""
    origin = headers.get("origin")
    foreign = origin is not None and origin.lower().partition("://")[2] != headers.get("host", "").lower()
    return foreign or headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
