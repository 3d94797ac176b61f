"""The upstream's answer as the client gets it: without hop-by-hop and limit headers, and with links that lead to us."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache

from yarl import URL

from mockapi.core.reply import Reply
from mockapi.core.time import SECOND, http_date, real_time
from mockapi.outbound.asking import HOP_BY_HOP, named_by_connection
from mockapi.spec import Document

NOT_ANSWERED = HOP_BY_HOP | {"date", "content-type", "alt-svc", "strict-transport-security"}
DECODED = ("gzip", "deflate", "br", "zstd", "identity")
"""The codings that the HTTP client undoes."""
LIMIT_HEADER = r"(^|-)rate-?limit"
PAGING_LINK = rb'(?i)("[\w@.-]{0,20}?(?:next|prev|first|last)\w{0,20}"\s*:\s*(?:\{\s*"(?:href|url)"\s*:\s*)?")([^"]+)'


class Links:
    """Leads a URL under the upstream's path, or under one of the document's servers, back to the mock."""

    def __init__(self, upstream: URL, document: Document) -> None:
        self._base_path = upstream.raw_path.rstrip("/")
        self._authority = str(upstream.host_port_subcomponent).encode()
        host = re.escape(str(upstream.host_subcomponent))
        port = f"(?::{upstream.port})" + "?" * upstream.is_default_port()
        self._upstream = rf"(?:(?i:(?:https?:)?//{host}){port}|(?=/(?!/))){re.escape(self._base_path)}(?=[/?#]|$)"
        servers = (f"{re.escape(host)}(?={re.escape(path)}(?:[/?#]|$))" for host, path in document.servers if host)
        self._servers = f"https?://(?:{'|'.join(servers) or '(?!)'})"

    def local(self, url: str, origin: str, own_base: str) -> str:
        if found := re.match(self._upstream, url):
            start = ("" if re.match("/(?!/)", url) else origin) + (own_base if self._base_path else "")
        elif found := re.match(self._servers, url):
            start = origin
        else:
            return url
        return start + url[found.end() :]

    def paging(self, body: bytes, origin: str, own_base: str) -> bytes:
        """A client follows the `next` of a JSON page with its token, which must not take it past the mock."""
        if self._authority not in body:
            return body

        def lead_back(found: re.Match[bytes]) -> bytes:
            url = found[2].replace(b"\\/", b"/").decode("latin-1")
            local = self.local(url, origin, own_base) if url.startswith("http") else url
            return found[0] if local == url else found[1] + local.encode("latin-1")

        return re.sub(PAGING_LINK, lead_back, body)


class Answerer:
    def __init__(self, links: Links, limit_headers: Iterable[str]) -> None:
        self._links, self._limit_headers = links, {it.lower() for it in limit_headers} - {"retry-after"}
        self._role = lru_cache(maxsize=512)(self._role_of)

    def copy_headers(
        self, sent: Mapping[str, str], reply: Reply, *, origin: str, own_base: str, now: int, metered: bool
    ) -> None:
        """The upstream's limit headers pass only where the mock has no limit of its own to report."""
        seen, hops = set(), ""
        for name, value in sent.items():
            match self._role(name):
                case "plain":
                    pass
                case "connection":
                    hops = value
                    continue
                case "dropped":
                    continue
                case "limit" if metered:
                    continue
                case "content-encoding" if value.lower() in DECODED:
                    continue
                case "location" | "content-location":
                    value = self._links.local(value, origin, own_base)
                case "link":
                    value = re.sub("(?<=<)[^<>]*(?=>)", lambda it: self._links.local(it[0], origin, own_base), value)
                case "retry-after":
                    name, value = "Retry-After", _on_our_clock(value, sent.get("Date"), now)
            if name in seen:
                reply.repeated += ((name, value),)
            else:
                reply.headers[name] = value
                seen.add(name)
        for name in named_by_connection(hops) - {"", "keep-alive", "close"}:
            reply.set_header(name, None)

    def _role_of(self, name: str) -> str:
        name = name.lower()
        if name in ("connection", "content-encoding", "location", "content-location", "link", "retry-after"):
            return name
        if name in NOT_ANSWERED:
            return "dropped"
        return "limit" if name in self._limit_headers or re.search(LIMIT_HEADER, name) else "plain"


def _on_our_clock(retry_after: str, date: str | None, now: int) -> str:
    """A date keeps its distance from `Date`, which is the sandbox's."""
    with suppress(ValueError, OverflowError):
        theirs = parsedate_to_datetime(date).timestamp() if date else real_time() // SECOND
        return http_date(now // SECOND + int(parsedate_to_datetime(retry_after).timestamp() - theirs))
    return retry_after
