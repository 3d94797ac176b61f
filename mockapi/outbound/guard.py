"""Which URLs the server may call. Nothing here looks a name up or opens a connection."""

import re
from ipaddress import ip_address
from urllib.parse import unquote

from yarl import URL

from mockapi.core.settings import Settings

OWN_PORT = "mockapi never calls its own port."
NOT_A_URL = "It is not an absolute http or https URL."


def refusal(text: str, settings: Settings, *, foreign: bool = False) -> str | None:
    """Why a URL is not to be called, or None if it may be."""
    if foreign:
        return "The URL came from another web page: its call had a foreign Origin or Host. No option allows that."
    if (url := parse_url(text)) is None:
        return NOT_A_URL
    host = _host(url)
    if _is_loopback(host):
        return OWN_PORT if url.port == settings.port else None
    if {(host, None), (host, url.port)} & set(map(parse_host, settings.allow_outbound)):
        return None
    if settings.upstream and _is_under(url, URL(settings.upstream)):
        return None
    return f"{host} is not a loopback address. To call it, start the server with --allow-outbound {host}."


def parse_url(text: str) -> URL | None:
    """By the HTTP client's own parser, so that the host which is judged is the host which is called."""
    try:
        url = URL(text)
        is_usable = url.scheme in ("http", "https") and url.host and url.explicit_port != 0
    except ValueError, IndexError:
        return None
    return url if is_usable and text.isprintable() and " " not in str(url.raw_host) else None


def parse_host(text: str) -> tuple[str, int | None] | None:
    """`HOST` or `HOST:PORT`, as `--allow-outbound` takes it."""
    bracketed = f"[{text}]" if text.count(":") > 1 and not text.startswith("[") else text
    url = parse_url(f"http://{bracketed}") if re.fullmatch(r"[\w.:\[\]-]+", text) else None
    return None if url is None else (_host(url), url.explicit_port)


def climbs(path: str) -> bool:
    """Whether some server could read a `..` segment in this path, after decoding it any number of times."""
    for _ in range(4):
        path = unquote(path)
    return bool(re.search(r"(^|[/\\])\.\.[\0- ]*($|[/\\;?#\0])|%(25|2e|2f|5c)", path, re.IGNORECASE))


def _host(url: URL) -> str:
    return str(url.raw_host).lower()


def _is_loopback(host: str) -> bool:
    """Only plain spellings count. What `0x7f.1` or `app.localhost` means is up to a resolver."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_under(url: URL, base: URL) -> bool:
    same_origin = (url.scheme, _host(url), url.port) == (base.scheme, _host(base), base.port)
    return same_origin and f"{url.raw_path}/".startswith(base.raw_path.rstrip("/") + "/") and not climbs(url.raw_path)
