"""Read a body of a sequential media type as the array that OpenAPI takes it for."""

import re
from typing import Any

from mockapi.spec.errors import MalformedBody
from mockapi.spec.media import MAX_BODY_VALUES, decode_json, refuse_excess

EVENTS = "text/event-stream"


def is_sequence(essence: str) -> bool:
    return essence == EVENTS or essence.endswith(("ndjson", "jsonl", "jsonlines", "json-seq"))


def read_sequence(body: bytes, essence: str) -> list[Any]:
    separator = b"\x1e" if essence.endswith("json-seq") else b"\n"
    count = body.count(separator) + (body.count(b"\r") - body.count(b"\r\n") if essence == EVENTS else 0)
    if count > MAX_BODY_VALUES:
        raise MalformedBody(f"the body has more than {MAX_BODY_VALUES:,} lines")
    if essence == EVENTS:
        return _events(body.decode("utf-8-sig", errors="replace"))
    if separator != b"\n" and body[:1] not in (b"", separator):
        raise MalformedBody("each record of a JSON text sequence must begin with the character U+001E")
    refuse_excess(body, count)
    word, first = ("line", 1) if separator == b"\n" else ("record", 0)
    texts = enumerate(body.split(separator), first)
    return [decode_json(text, f"{word} {number} of the body") for number, text in texts if text.strip()]


def _events(text: str) -> list[dict[str, Any]]:
    """By the HTML standard, except that an event that the body ends in is refused, where a browser would drop it."""
    events = []
    event: dict[str, Any] = {}
    for line in re.split(r"\r\n|\r|\n", text.removesuffix("\n").removesuffix("\r")):
        name, _, value = line.partition(":")
        value = value.removeprefix(" ")
        if not line and event:
            events.append(event | {"data": "\n".join(event["data"])} if "data" in event else event)
            event = {}
        elif name == "data":
            event.setdefault("data", []).append(value)
        elif name in ("event", "id"):
            event[name] = value
        elif name == "retry" and re.fullmatch(r"[0-9]{1,18}", value):
            event[name] = int(value)
    if event:
        raise MalformedBody("the last event of the body does not end with an empty line")
    return events
