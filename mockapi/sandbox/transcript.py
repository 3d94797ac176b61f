"""Journal entries as people and the control API read them, with credentials that we did not issue masked."""

from collections.abc import Container, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any
from urllib.parse import quote, quote_plus

from msgspec import DecodeError, json

from mockapi.core.time import SECOND, format_instant
from mockapi.sandbox.journal import MAX_BODY, Detail, Entry
from mockapi.spec import Document
from mockapi.spec.media import is_json
lazy from mockapi.sandbox.masking import MASK, Masker

MARKS = ("stub", "unrecorded", "drift")
"""The notes that show in an entry's line."""
SHORTEST_TRACED = 8
"""A shorter credential is masked where it was sent, but not hunted elsewhere, where it would match ordinary text."""


class Transcript:
    def __init__(self, document: Document, issued: Container[str]) -> None:
        self._document, self._issued = document, issued
        self._secret_segments = cache(self._find_secret_segments)

    @cached_property
    def _masker(self) -> Masker:
        return Masker(self._document.schemes.values(), self._issued)

    def _find_secret_segments(self, operation_id: str | None) -> list[int]:
        """Counted from the end, since a base path may come first. In a path, `{key}` is an id."""
        operation = self._document.operations.get(operation_id or "")
        segments = operation.path.rstrip("/").split("/") if operation else []
        names = ((place, it.strip("{}")) for place, it in enumerate(segments, -len(segments)) if it.startswith("{"))
        return [place for place, name in names if name.lower() != "key" and self._masker.is_secret(name)]

    def _path(self, entry: Entry) -> str:
        if not (places := self._secret_segments(entry.operation)):
            return entry.path
        segments = entry.path.rstrip("/").split("/")
        hidden = (
            MASK if at in places and it not in self._issued else it for at, it in enumerate(segments, -len(segments))
        )
        return "/".join(hidden)

    def line(self, entry: Entry) -> str:
        """One line of the log or of a timeline. Control characters are escaped, so that they stay text."""
        target = self._path(entry) + (entry.query and f"?{self._masker.query(entry.query)}")
        line = f"{format_instant(entry.at)[:23].rstrip('Z')}Z {entry.method} {target} {entry.status or 'reset'}"
        if entry.error or entry.fault or entry.replayed or entry.notes:
            cause = _counter(entry) or (entry.figures or {}).get("feature")
            words = [entry.error, cause and f"by {cause}", entry.fault and "(injected)"]
            words += [entry.wait is not None and f"wait {round(entry.wait / SECOND, 3):.15g}s"]
            words += [entry.replayed and "(replayed)", *(f"({it})" for it in MARKS if it in (entry.notes or ()))]
            line = " ".join([line, *(str(it) for it in words if it)])
        return _traced(line, entry).encode("unicode_escape").decode()

    def describe(self, entry: Entry, *, exchange: bool = False) -> dict[str, Any]:
        described = {
            "id": entry.id,
            "at": format_instant(entry.at),
            "answered_at": None if entry.answered_at is None else format_instant(entry.answered_at),
            "method": entry.method,
            "path": _traced(self._path(entry), entry),
            "query": entry.query and _traced(self._masker.query(entry.query), entry),
            "status": entry.status,
            "operation": entry.operation,
            "token": entry.token,
            "connection": entry.connection,
            "succeeded": entry.succeeded,
            "failed": entry.failed,
            "error": entry.error,
            "limit": entry.limit and entry.limit[0],
            "counter": entry.limit and _traced(_counter(entry), entry),
            "figures": entry.figures,
            "wait": None if entry.wait is None else entry.wait / SECOND,
            "retry_after": entry.retry_after,
            "fault": entry.fault,
            "idempotency_key": entry.idempotency_key,
            "replayed": entry.replayed,
            "page": entry.page and {"start": entry.page[0], "next": entry.page[1]},
            "abandoned": entry.abandoned,
            "stream": entry.stream and {"events": entry.stream.events, "ended": entry.stream.ended},
            "line": self.line(entry),
            **(entry.notes or {}),
        }
        if exchange and (detail := entry.detail):
            described |= {"request": self._request(detail, entry), "response": self._response(detail, entry)}
        return described

    def _request(self, detail: Detail, entry: Entry) -> dict[str, Any]:
        request = detail.request
        body = self._body(
            request.body if is_json(request.headers.get("content-type", "")) else request.body[:MAX_BODY], entry
        )
        traced = {name: _traced(it, entry) if type(it) is str else it for name, it in (detail.params or {}).items()}
        params = None if detail.params is None else self._masker.value(traced)
        shown = self._message(request.headers, body, detail.request_size, entry) | {"params": params, "json": None}
        with suppress(DecodeError, RecursionError):
            shown["json"] = json.decode(body)
        return shown

    def _response(self, detail: Detail, entry: Entry) -> dict[str, Any]:
        reply, headers = detail.reply, dict(detail.reply.headers)
        for name, value in reply.repeated:
            headers[name] = f"{headers[name]}, {value}" if name in headers else value
        headers |= {"Content-Type": reply.content_type} if reply.content_type else {}
        if detail.events is None:
            return self._message(headers, self._body(reply.body, entry), detail.reply_size, entry)
        events = [self._body(it, entry) for it in detail.events]
        return self._message(headers, "".join(events), detail.reply_size, entry) | {"events": events}

    def _message(self, headers: Mapping[str, str], body: str, size: int, entry: Entry) -> dict[str, Any]:
        shown = {name: _traced(self._masker.header(name, value), entry) for name, value in headers.items()}
        return {"headers": shown, "body": body[:MAX_BODY], "size": size}

    def _body(self, body: bytes, entry: Entry) -> str:
        return _traced(self._masker.body(body.decode(errors="replace")), entry)


def _counter(entry: Entry) -> str:
    return " ".join(filter(None, (entry.limit[0], *entry.limit[1]))) if entry.limit else ""


def _traced(text: str, entry: Entry) -> str:
    """With the call's own credentials masked wherever else they turn up."""
    for secret in entry.secrets:
        if len(secret) >= SHORTEST_TRACED:
            for spelling in {secret, quote(secret, safe=""), quote_plus(secret)}:
                text = text.replace(spelling, MASK)
    return text
