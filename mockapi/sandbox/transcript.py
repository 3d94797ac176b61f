"""Journal entries as people and the control API read them, with credentials that we did not issue masked."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from mockapi.core.time import SECOND, format_instant
from mockapi.limits.meter import Key
from mockapi.sandbox.journal import Entry
from mockapi.spec import Scheme
from mockapi.spec.request import header_key

MASK = "***"
SECRET_HEADER = re.compile(r"auth|cookie|secret|passw|credential|signature|session|token$|(?<!idempotency-)key$", re.I)
SECRET_NAME = (
    r"(?:key|token|auth|[\w-]*(?:secret|passw(?:or)?d|api[-_]?key|(?:access|refresh|auth|api|private)[-_]?token))"
)
SECRET_VALUE = re.compile(
    rf"""((?:^|[&?]){SECRET_NAME}=)([^&]+)"""  # in a query or a form
    rf"""|("{SECRET_NAME}"\s*:\s*")((?:[^"\\]|\\.)+)"""  # in JSON
    rf"""|(name="{SECRET_NAME}"\r\n\r\n)([^\r]+)""",  # in multipart
    re.I,
)
SHORTEST_TRACED = 8
"""A shorter credential is masked where it was sent, but not hunted elsewhere, where it would match ordinary text."""


class Transcript:
    def __init__(self, schemes: Iterable[Scheme], issued: Container[str]) -> None:
        self._issued = issued
        self._key_names = {it.name for it in schemes if it.kind in ("header", "query", "cookie")}
        self._key_headers = set(map(header_key, self._key_names))

    def describe(self, entry: Entry, *, exchange: bool = False) -> dict[str, Any]:
        described = {
            "id": entry.id,
            "at": format_instant(entry.at),
            "answered_at": None if entry.answered_at is None else format_instant(entry.answered_at),
            "method": entry.method,
            "path": self._mask(entry.path, entry),
            "query": self._mask(entry.query, entry),
            "status": entry.status,
            "operation": entry.operation,
            "token": entry.token,
            "connection": entry.connection,
            "succeeded": entry.succeeded,
            "error": entry.error,
            "limit": entry.limit and entry.limit[0],
            "counter": entry.limit and self._mask(_counter(entry.limit), entry),
            "figures": entry.figures,
            "wait": None if entry.wait is None else entry.wait / SECOND,
            "retry_after": entry.retry_after,
            "fault": entry.fault,
            "idempotency_key": entry.idempotency_key,
            "replayed": entry.replayed,
            "page": entry.page and {"start": entry.page[0], "next": entry.page[1]},
            "abandoned": entry.abandoned,
            "stream": entry.stream and {"events": entry.stream.events, "ended": entry.stream.ended},
            **(entry.notes or {}),
        }
        described["line"] = _line(described)
        if exchange and (kept := entry.detail):
            sent = kept.reply.headers | ({"Content-Type": kept.reply.content_type} if kept.reply.content_type else {})
            described["request"] = self._message(kept.request.headers, kept.request.body, kept.request_size, entry)
            described["response"] = self._message(sent, kept.reply.body, kept.reply_size, entry)
            described["request"]["params"] = kept.params
            if kept.events is not None:
                described["response"]["events"] = [self._mask(it.decode(errors="replace"), entry) for it in kept.events]
        return described

    def line(self, entry: Entry) -> str:
        return str(self.describe(entry)["line"])

    def _message(self, headers: Mapping[str, str], body: bytes, size: int, entry: Entry) -> dict[str, Any]:
        shown = {name: self._header(name, value, entry) for name, value in headers.items()}
        return {"headers": shown, "body": self._mask(body.decode(errors="replace"), entry), "size": size}

    def _header(self, name: str, value: str, entry: Entry) -> str:
        secret = name in self._key_headers or (SECRET_HEADER.search(name) and name.lower() != "www-authenticate")
        if not secret or value.rpartition(" ")[2] in self._issued:
            return self._mask(value, entry)
        word = re.match(r"(?i)(bearer|basic|token|bot|digest) ", value)
        return (word[0] if word else "") + MASK

    def _mask(self, text: str, entry: Entry) -> str:
        for secret in entry.secrets:
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(spelling, MASK) if len(secret) >= SHORTEST_TRACED else text
        for name in self._key_names:
            text = re.sub(rf"(?i)((?:^|&){re.escape(name)}=)([^&]+)", self._masked, text)
        return SECRET_VALUE.sub(self._masked, text)

    def _masked(self, found: re.Match[str]) -> str:
        lead, value = (group for group in found.groups() if group is not None)
        return lead + (value if value in self._issued else MASK)


def _counter(counter: tuple[str, Key]) -> str:
    return " ".join(filter(None, (counter[0], *counter[1])))


def _line(it: Mapping[str, Any]) -> str:
    """One line of the log or of a timeline. Control characters are escaped, so that they stay text."""
    words = [it["at"][:23].rstrip("Z") + "Z", it["method"], it["path"] + ("?" + it["query"] if it["query"] else "")]
    words += [str(it["status"] or "reset"), it["error"], it["counter"] and f"by {it['counter']}"]
    words += [it["figures"] and it["figures"].get("feature") and f"by {it['figures']['feature']}"]
    words += [it["fault"] and "(injected)", it["wait"] is not None and f"wait {round(it['wait'], 3):.15g}s"]
    words += [it["replayed"] and "(replayed)"]
    return " ".join(filter(None, words)).encode("unicode_escape").decode()
