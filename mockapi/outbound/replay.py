"""A fixture's `exact` stubs, which `--record` writes: a call gets the answers that the same call got, in order."""

from base64 import b64decode
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct, json

from mockapi.answers.links import STAND_IN, own_origin
from mockapi.core.reply import JSON, Reply, Stream
from mockapi.handlers import Call
from mockapi.outbound.paths import own_base
from mockapi.outbound.redaction import Redactor
from mockapi.outbound.splitting import event_end, split_events
from mockapi.sandbox.masking import MASK
from mockapi.spec import Document
from mockapi.spec.request import header_key

Written = Mapping[str, Any]


class Progress(Struct):
    """Of one sandbox."""

    runs: set[int]
    """Those of the recording's sandboxes that made every call which this one has."""
    calls: Counter[bytes]


class Replay:
    def __init__(self, document: Document, stubs: Iterable[Written]) -> None:
        self._document = document
        self._stubs: dict[tuple[str, str], list[Written]] = defaultdict(list)
        for stub in stubs:
            self._stubs[stub["match"]["operation"], stub["match"].get("path", MASK)].append(stub)

    def answer(self, call: Call, credentials: Sequence[str]) -> Reply | None:
        redactor = Redactor(self._document, call, credentials, {})
        asked = redactor.finished(redactor.match(own_base(call, self._document)))
        near = (
            it for path in dict.fromkeys([asked["path"], MASK]) for it in self._stubs.get((call.operation.id, path), ())
        )
        if not (found := [it for it in near if _matches(it["match"], asked)]):
            return None
        runs = {it.get("run", 1) for it in found}
        progress = call.sandbox.scratch.setdefault("replay", Progress(runs, Counter()))
        progress.runs = progress.runs & runs or progress.runs
        run, key = min(progress.runs & runs or runs), json.encode(found[0]["match"], order="sorted")
        progress.calls[key] += 1
        left = progress.calls[key]
        for stub in (it for it in found if it.get("run", 1) == run):
            if (left := left - stub.get("times", 1)) <= 0:
                break
        return _reply(stub, call)


def _matches(written: Written, asked: Written) -> bool:
    headers = {header_key(name): it for name, it in written.get("headers", {}).items()}
    return (
        written.get("method", asked["method"]) == asked["method"]
        and _equal(written.get("query", {}), asked.get("query", {}))
        and _equal(headers, asked.get("headers", {}))
        and _equal(written.get("body"), asked.get("body"))
    )


def _equal(written: Any, asked: Any) -> bool:
    """A mask stands for any value. Someone who edits a query may write 5 for the text that spells it."""
    if isinstance(written, dict) and isinstance(asked, dict):
        return written.keys() == asked.keys() and all(_equal(it, asked[name]) for name, it in written.items())
    if isinstance(written, list) and isinstance(asked, list):
        return len(written) == len(asked) and all(map(_equal, written, asked, strict=True))
    if isinstance(asked, str) and isinstance(written, int | float):
        return asked == json.encode(written).decode()
    return bool(written == MASK or (written == asked and isinstance(written, bool) == isinstance(asked, bool)))


def _reply(stub: Written, call: Call) -> Reply:
    origin = own_origin(call)
    body = json.encode(stub["body"]) if "body" in stub else stub.get("text", "").encode()
    body = b64decode(stub["body_base64"]) if "body_base64" in stub else body.replace(STAND_IN, origin.encode())
    reply = Reply(body, stub.get("status", call.operation.success_status), JSON if "body" in stub else None)
    for name, values in stub.get("headers", {}).items():
        for value in values:
            reply.add_header(name, value.replace(STAND_IN.decode(), origin))
    if ending := event_end(reply.content_type or ""):
        events, rest = split_events(body, ending)
        reply.body, reply.stream = b"", Stream([*events, rest] if rest else events)
    return reply
