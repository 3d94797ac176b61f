"""Which of a response's media types an `Accept` header gets."""

from typing import Any

from mockapi.spec.media import JSON, acceptable, closeness, essence, is_json, is_xml
from mockapi.spec.schemas import Schemas
from mockapi.spec.writing import concrete

BYTES = "application/octet-stream"
SSE = "text/event-stream"
_LINES = ("ndjson", "jsonl", "jsonlines", "json-lines", "ldjson", "json-seq", "stream+json")


def is_stream(media_type: str) -> bool:
    return essence(media_type).endswith((SSE, *_LINES))


def choose(accept: str, content: dict[str, Any], schemas: Schemas) -> tuple[str, str] | None:
    """A key of `content`, and the type to send for it. Of equals, JSON comes first and a stream last."""
    sent = {key: _usual_type(key, each.get("schema"), schemas) for key, each in content.items()}
    if accept in sent:
        return accept, sent[accept]
    offered = sorted(sent, key=lambda it: (is_stream(it), not is_json(sent[it])))
    if offered and not accept:
        return offered[0], sent[offered[0]]
    asked = [it.strip() for it in accept.split(",") if "*" not in it and acceptable(accept, [it])]
    for key in acceptable(accept, offered):
        within = (essence(it) for it in asked if "*" in key and "/" in it and closeness(it, key))
        return key, sent[key] if acceptable(accept, [sent[key]]) else next(within, sent[key])
    # One kind of JSON will do for another, and any file for plain bytes, unless the header has ruled it out.
    for key in (it for it in offered if not acceptable(accept.replace("q=0", "q=1"), [it])):
        for each in (it for it in asked if essence(it) != essence(key)):
            is_file = schemas.is_binary(content[key].get("schema")) or not _is_text(sent[key])
            if (is_file and essence(each) in (BYTES, "application/binary")) or _are_akin(each, key):
                return key, sent[key]
    return None


def _usual_type(declared: str, schema: Any, schemas: Schemas) -> str:
    return BYTES if "*" in declared and concrete(declared) == JSON and schemas.is_binary(schema) else concrete(declared)


def _is_text(media_type: str) -> bool:
    return is_json(media_type) or is_xml(media_type) or is_stream(media_type) or media_type.startswith("text/")


def _are_akin(asked: str, offered: str) -> bool:
    """Two vendors' types, such as `vnd.a.v1+json` and `vnd.a.v2+json`, are not."""
    if is_stream(asked) or is_stream(offered):
        return all(is_stream(it) and essence(it) != SSE and "seq" not in it for it in (asked, offered))
    if not closeness(essence(offered) + asked[len(asked.partition(";")[0]) :], offered):  # its parameters still count
        return False
    return is_json(asked) and is_json(offered) and JSON in (essence(asked), essence(offered))
