"""The options of `mockapi serve` that let it call out. A bad one stops the start."""

import re

from yarl import URL

from mockapi.core.settings import Settings
from mockapi.outbound.guard import OWN_PORT, parse_host, parse_url, refusal
from mockapi.spec import FileError

HEADER = r"([\w!#$%&'*+.^`|~-]+) *:[ \t]*([ -~]*[!-~])\s*"


def check_options(settings: Settings) -> None:
    for host in settings.allow_outbound:
        if parse_host(host) is None:
            raise FileError(f"--allow-outbound: {host[:80]!r} is not a host. Write it like receiver or receiver:9000.")
    for option, given in (("--record", settings.record), ("--upstream-header", settings.upstream_header)):
        if given and not settings.upstream:
            raise FileError(f"{option} needs --upstream.")


def upstream_url(settings: Settings) -> URL:
    """No message shows the URL, which may hold a password."""
    text = (settings.upstream or "").strip()
    if (url := parse_url(text)) is None:
        raise FileError("--upstream: This is not an http or https URL. Write it like https://staging.example.com/v1.")
    if url.user or url.password or url.query_string or url.fragment:
        raise FileError(
            "--upstream: The URL has a login, a query or a fragment. Give credentials by --upstream-header."
        )
    if refusal(text, settings) == OWN_PORT:
        raise FileError(f"--upstream: Port {url.port} is mockapi's own. Choose another --port.")
    return url


def upstream_headers(settings: Settings) -> dict[str, str]:
    headers: dict[str, str] = {}
    for number, line in enumerate(settings.upstream_header, 1):
        if not (found := re.fullmatch(HEADER, line.lstrip(), re.ASCII)):
            raise FileError(f"--upstream-header: Number {number} is not 'Name: value', with a value in plain ASCII.")
        if (name := found[1].lower()) in ("content-length", "transfer-encoding"):
            raise FileError(f"--upstream-header: {found[1]} depends on each call's body, and cannot be set.")
        headers[name] = f"{headers[name]}{';' if name == 'cookie' else ','} {found[2]}" if name in headers else found[2]
    return headers
