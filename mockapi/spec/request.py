"""A request as it came over the wire, before anything is known about its operation."""

from collections.abc import Mapping

from msgspec import Struct


class Request(Struct):
    method: str
    path: str
    """Still percent-encoded, so that an encoded slash stays inside its segment."""
    query: str
    """The text after `?`, still percent-encoded."""
    headers: Mapping[str, str]
    """By lower-case name. The values of a repeated header are joined with commas."""
    body: bytes = b""


def header_key(name: str) -> str:
    """A header's name in `Request.headers`. WSGI cannot tell an underscore from a hyphen."""
    return name.lower().replace("_", "-")
