"""A stream's events on the wire, and what the document allows of them.

An event is a JSON value or, once written, bytes. A server-sent one is held as `{event?, data, id?, retry?}`.
"""

import re
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json

from mockapi.answers.accept import SSE
from mockapi.spec.keywords import as_text
from mockapi.spec.media import essence
from mockapi.spec.schemas import Schemas
from mockapi.spec.violations import explain

FIELDS = ("event", "id", "retry", "data")
DONE = b"data: [DONE]\n\n"
_BREAK = r"\r\n|\r|\n"


class Events:
    """Those of one media type of one response."""

    def __init__(self, schemas: Schemas, media_type: str, content: dict[str, Any]) -> None:
        self.schemas = schemas
        self.is_sse = essence(media_type) == SSE
        self._start = b"\x1e" if essence(media_type).endswith("json-seq") else b""
        whole = content.get("schema")
        types = schemas.types(whole) - {"null"}
        item = schemas.items(whole) if types == {"array"} else None if types == {"string"} else whole
        self.schema = content.get("itemSchema", item)
        """Of one event. For server-sent ones, authors describe either all their fields or just their data."""
        members = schemas.members(self.schema).keys()
        self.has_fields = self.is_sse and members <= set(FIELDS) and not members.isdisjoint(("data", "event"))

    def of(self, value: Any) -> Any:
        """The event that someone means by a value."""
        if not self.is_sse or type(value) is bytes:
            return value
        is_fields = (
            type(value) is dict and value.keys() <= set(FIELDS) and not value.keys().isdisjoint(("data", "event"))
        )
        return value if is_fields and "data" not in self._own_members else {"data": value}

    @property
    def _own_members(self) -> dict[str, Any]:
        return {} if self.has_fields else self.schemas.members(self.schema)

    def write(self, event: Any) -> bytes:
        if type(event) is bytes:
            return event
        if not self.is_sse:
            return self._start + json.encode(event) + b"\n"
        lines = [f"{it}: {re.sub(_BREAK, ' ', as_text(event[it]))}\n" for it in FIELDS[:3] if event.get(it) is not None]
        lines += [f"data: {it}\n" for it in re.split(_BREAK, as_text(event["data"]))] if "data" in event else []
        return f"{''.join(lines)}\n".encode(errors="replace")

    def split(self, text: str) -> list[Any]:
        """The events of a stream that is written out, each as it stands."""
        if not self.is_sse:
            parts = text.split("\x1e") if "\x1e" in text else re.split(_BREAK, text)
            with suppress(DecodeError):
                return [json.decode(text.strip())]
            return [self._start + it.strip().encode() + b"\n" for it in parts if it.strip()]
        if not re.search(r"(?m)^(data|event|id|retry|):", text):
            return [{"data": text}]
        events = [b""]  # a comment or a `retry:` is no event, and leaves with the next one
        for block in filter(str.strip, re.sub(_BREAK, "\n", text).split("\n\n")):
            events[-1] += block.strip("\n").encode() + b"\n\n"
            events += [b""] if re.search("(?m)^(data|event)\\b", block) else []
        *whole, rest = events
        return [*whole[:-1], whole[-1] + rest] if whole else [rest]

    def read(self, event: Any) -> Any:
        if type(event) is not bytes:
            return event
        text = event.decode(errors="replace")
        if not self.is_sse:
            return parsed(text.strip())
        fields = re.findall(r"(?m)^(event|id|retry|data): ?(.*)$", text)
        data = [it for name, it in fields if name == "data"]
        found = {name: int(it) if name == "retry" and re.fullmatch("[0-9]{1,9}", it) else it for name, it in fields}
        return found | ({"data": "\n".join(data)} if data else {})

    def problem(self, event: Any) -> str | None:
        """Why the document does not allow an event."""
        event = self.read(event)
        if not self.is_sse:
            return problem(self.schemas, self.schema, event)
        if "data" not in event or event["data"] == "[DONE]":
            return None
        data = event["data"]
        tries: list[Any] = [parsed(data), as_text(data)]
        if self.has_fields:
            ids = [{"id": it} for it in (as_text(event["id"]), parsed(event["id"]))] if "id" in event else [{}]
            tries = [event | own | {"data": it} for it in tries for own in ids]
        problems = [problem(self.schemas, self.schema, it) for it in tries]
        if all(problems):
            return problems[0]
        return problem(self.schemas, self.data_schema(event), parsed(data)) if self.has_fields else None

    def data_schema(self, event: dict[str, Any]) -> Any:
        """The schema of the JSON in a server-sent event's data."""
        if not self.has_fields:
            return self.schema
        schemas, named = self.schemas, event.get("event", "message")
        kinds: list[Any] = [it for _, it in schemas.branches(self.schema)] or [self.schema]
        found = [
            schemas.member(it, "data") for it in kinds if schemas.fits(named, schemas.member(it, "event"), "response")
        ]
        if len(found) != 1:
            return None
        return schemas.keyword(found[0], "contentSchema") if "string" in schemas.types(found[0]) else found[0]


def parsed(value: Any) -> Any:
    """Text as the JSON that it spells, if it spells any."""
    with suppress(DecodeError, RecursionError, UnicodeError):
        return json.decode(value) if type(value) is str else value
    return value


def problem(schemas: Schemas, schema: Any, value: Any, *, is_sample: bool = False) -> str | None:
    faults = explain(schemas, schema, value, "body", direction="response")
    if faults and not is_sample and schemas.fits(value, schema, "given"):
        return None
    return f"At {faults[0].pointer[-200:] or '/'}, the value {faults[0].message}." if faults else None
