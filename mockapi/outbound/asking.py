"""A call as it is sent to the upstream: under its path, and without what is only the mock's business."""

import re
from collections.abc import Container, Mapping, Sequence
from functools import lru_cache
from urllib.parse import unquote, unquote_plus

from mockapi.core.errors import ApiError
from mockapi.fixture.model import Fixture
from mockapi.handlers import Call
from mockapi.outbound.guard import climbs
from mockapi.sandbox.masking import MASK, Masker
from mockapi.sandbox.tokens import MINTED
from mockapi.spec import Document, Request
from mockapi.spec.media import FORM, essence

HOP_BY_HOP = frozenset(
    {"connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "http2-settings", "content-length"}
    | {"proxy-authenticate", "proxy-authorization", "proxy-connection"}
)
NOT_ASKED = HOP_BY_HOP | {"host", "expect", "accept-encoding", "content-encoding", "x-mock-sandbox"}
REROUTING = ("forwarded", "x-forwarded-", "x-original-", "x-rewrite-")
"""Some servers take their host or their path from these."""
SHORTEST_TRACED = 12
"""A shorter token could be ordinary text, so it is looked for only where credentials go."""


class Asker:
    def __init__(
        self, document: Document, fixture: Fixture, base_path: str, added: Mapping[str, str], issued: Container[str]
    ) -> None:
        self._places = {it.rpartition(" ")[2].lower() for it in fixture.auth.accepts}
        self._base_path, self._added, self._issued = base_path, {"accept-encoding": "identity", **added}, issued
        self._is_secret = Masker(document.schemes.values()).is_secret

    def request(self, call: Call, own_base: str, tokens: Sequence[str]) -> Request:
        """`tokens` are those of the mock's that the call is known to have come with."""
        request = call.request
        path = self._base_path + request.path[len(own_base) :] if self._base_path else request.path
        if ("." in path or "%" in path) and climbs(path):
            raise ApiError("invalid_request", "The path has a .. segment, which could lead out of the upstream's.")
        traced = [it for it in (*tokens, call.sandbox.token.value) if len(it) >= SHORTEST_TRACED]

        def is_ours(name: str, value: str) -> bool:
            if any(it in value for it in traced) or MINTED.search(value):
                return True
            return value.rpartition(" ")[2] in self._issued and (self._is_secret(name) or name.lower() in self._places)

        def without_ours(pairs: str) -> str:
            return "&".join(it for it in pairs.split("&") if not is_ours(*map(unquote_plus, it.partition("=")[::2])))

        sent = request.headers
        unwanted = named_by_connection(sent.get("connection", ""))
        headers = {name: it for name, it in sent.items() if _is_asked(name) and name not in unwanted}
        if tokens and headers.get("authorization", "")[:6].lower() == "basic ":
            del headers["authorization"]
        if cookies := headers.pop("cookie", None):
            kept = [it for it in cookies.split(";") if not is_ours(*map(unquote, it.strip().partition("=")[::2]))]
            headers |= {"cookie": ";".join(kept).strip()} if kept else {}
        headers = {name: _as_sent(it) for name, it in headers.items() if not is_ours(name, it)}
        query, body = request.query and without_ours(request.query), request.body
        if body and essence(sent.get("content-type", "")) == FORM:
            body = without_ours(body.decode("latin-1")).encode("latin-1")
        for token in traced:
            path, body = path.replace(token, MASK), body.replace(token.encode(), MASK.encode())
        return Request(request.method, path, query, headers | self._added, body)


@lru_cache(maxsize=64)
def named_by_connection(value: str) -> frozenset[str]:
    return frozenset(re.split(r"\s*,\s*", value.lower()))


@lru_cache(maxsize=512)
def _is_asked(name: str) -> bool:
    return name not in NOT_ASKED and not name.startswith(REROUTING)


def _as_sent(value: str) -> str:
    """Headers are read as Latin-1, and the client writes UTF-8."""
    if value.isascii():
        return value
    try:
        return value.encode("latin-1").decode()
    except UnicodeError:
        return value
