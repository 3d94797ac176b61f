"""Finding the events in a stream's bytes."""

import re
from functools import lru_cache
from itertools import pairwise

from mockapi.spec.media import essence

LINE = rb"\n"
BLANK_LINE = rb"(?>\r\n|\n|\r(?!\Z)){2,}+"


@lru_cache(maxsize=256)
def event_end(media_type: str) -> bytes | None:
    """The pattern of an event's end, for a type that has events."""
    kind = essence(media_type)
    if kind == "text/event-stream":
        return BLANK_LINE
    return LINE if kind.endswith(("ndjson", "jsonl", "jsonlines", "json-lines", "json-seq")) else None


def split_events(data: bytes, ending: bytes) -> tuple[list[bytes], bytes]:
    """The whole events, and what is left."""
    ends = [0, *(it.end() for it in re.finditer(ending, data))]
    return [data[start:end] for start, end in pairwise(ends)], data[ends[-1] :]
