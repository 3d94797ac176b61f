"""An operation that answers as a language model does: whole, or streamed in a vendor's style."""

from functools import cached_property
from random import Random
from typing import Any

from msgspec import json
from msgspec.structs import replace

from mockapi.answers.answer import Answer
from mockapi.answers.events import DONE, parsed
from mockapi.answers.models import Model, cutter, models
from mockapi.answers.streams import Script
from mockapi.core.reply import Reply
from mockapi.fixture.pinned import Streams
from mockapi.handlers.call import Call
from mockapi.spec.media import is_json
from mockapi.spec.schemas import Schemas

MAX_CHOICES = 128


class Chat:
    def __init__(self, model: Model, whole: Answer, stream: Answer, setup: Streams) -> None:
        self.model, self.whole, self.stream, self._cut = model, whole, stream, cutter(setup.events)
        example = stream.streamer.example()
        self.is_derived = not (example and example.count > 1)
        """Whether its usual stream is made from its whole answer. One that the document writes out comes first."""
        self.value = self._value()
        self._is_trimmed = False
        usual = self.script(self.value, {})
        if stream.streamer.problem(usual):  # a closed schema may only lack members that the SDKs can do without
            self._is_trimmed = True
            trimmed = self.script(self.value, {})
            self._is_trimmed = not stream.streamer.problem(trimmed) and _deltas(trimmed) == _deltas(usual)
        self.fits = self._is_trimmed or not stream.streamer.problem(usual)
        """Whether the document's own schema allows the vendor's events."""

    def _value(self) -> Any:
        """A sample of a vendor's schema has a refusal, a text and a tool call at once, so it is replaced."""
        whole, sample = self.whole, self.whole.value(0)
        sample = sample if type(sample) is dict else {}
        if sample and (whole.examples or _has_example(whole.schemas, whole.schema)):
            return sample
        plain = dict([self.model.marker]) | self.model.whole
        tries = (_filled(whole.schemas, whole.schema, plain, sample, examples=True), sample | plain)
        return next((it for it in tries if whole.schemas.fits(it, whole.schema, "response")), sample)

    def script(self, value: Any, request: Any) -> Script:
        events = self.model.events(value, request if type(request) is dict else {}, self._cut)
        script, schemas = self.stream.streamer.given(list(events)), self.whole.schemas
        if not self._is_trimmed:
            return script
        return self.stream.streamer.changed(script, lambda it, schema: _filled(schemas, schema, it, self._chunk))

    @cached_property
    def _chunk(self) -> Any:
        return parsed(self.stream.streamer.made(Random(0)).events[0].get("data"))

    def ended(self, script: Script) -> Script:
        """Events that someone gave, with the names and the ending that the vendor's clients look for."""
        ending = self.ending(script.events[-1] if script.events else None)
        return Script([*map(self.named, script.events), *ending], script.count + len(ending), script.numbered)

    def named(self, event: Any) -> Any:
        is_typed = type(event) is dict and type(event.get("data")) is dict and "type" in event["data"]
        return {"event": event["data"]["type"]} | event if is_typed else event

    def ending(self, last: Any) -> list[bytes]:
        is_done = last and self.stream.streamer.events.read(last).get("data") == "[DONE]"
        return [DONE] if self.model.path.endswith("/completions") and not is_done else []

    def as_asked(self, result: Any, call: Call, as_stream: bool) -> Any:
        """A whole answer, with as many choices as were asked for, and as a stream if that was. Others are left."""
        count = call.body.get("n") if type(call.body) is dict else None
        count = min(count, MAX_CHOICES) if type(count) is int else 1
        if not as_stream and count <= 1:
            return result
        reply = result if isinstance(result, Reply) else Reply(json.encode(result), self.whole.status)
        if reply.stream or reply.status != self.whole.status or not is_json(reply.content_type or ""):
            return reply
        if type(value := parsed(reply.body.decode(errors="replace"))) is not dict:
            return reply
        if count > 1 and type(choices := value.get("choices")) is list and list(map(type, choices)) == [dict]:
            value["choices"] = [choices[0] | {"index": it} for it in range(count)]
        if not as_stream:
            return replace(reply, body=json.encode(value))
        streamed = self.stream.streamed(self.script(value, call.body), call)
        streamed.headers |= reply.headers
        return streamed


def chat_of(whole: Answer, stream: Answer, setup: Streams) -> Chat | None:
    """A style goes by the path or the answer. With none, the document must show that it is the vendor's."""
    if not is_json(whole.media_type or "") or not stream.streamer.events.is_sse:
        return None
    sample = whole.value(0) if type(whole.value(0)) is dict else {}
    has_choices = "choices" in (*sample, *whole.schemas.members(stream.streamer.events.data_schema({})))
    placed = [it for it in models() if whole.operation.path.rstrip("/").endswith(it.path)]
    marked = [it for it in models() if sample.get(it.marker[0]) == it.marker[1]]
    found = [it for it in (*marked, *placed, *models()[:has_choices]) if it.style == setup.style]
    if not (found := found if setup.style else [it for it in marked if it in placed]):
        return None
    chat = Chat(found[0], whole, stream, setup)
    if not (setup.style or chat.fits):
        return None
    whole.fix(chat.value)
    if not chat.is_derived:
        stream.streamer.fix(chat.ended(stream.streamer.usual(0)))
    return chat


def _deltas(script: Script) -> int:
    return json.encode([it for it in script.events if type(it) is dict]).count(b'"delta"')


def _has_example(schemas: Schemas, schema: Any) -> bool:
    return not schemas.flat(schema).keys().isdisjoint(("example", "examples"))


def _filled(schemas: Schemas, schema: Any, plain: Any, sample: Any, *, examples: bool = False) -> Any:
    """The plain value, with what else the schema requires and without what it refuses. A text may have an example."""
    members, required = schemas.members(schema), schemas.flat(schema).get("required", ())
    if type(plain) is list:
        first = sample[0] if type(sample) is list and sample else None
        return [_filled(schemas, schemas.items(schema), it, first, examples=examples) for it in plain]
    if type(plain) is not dict:
        is_given = examples and type(plain) is type(sample) is str and _has_example(schemas, schema)
        return plain if not is_given and schemas.fits(plain, schema, "response") else sample
    if schemas.branches(schema) and schemas.fits(plain, schema, "response"):
        return plain
    sample = sample if type(sample) is dict else {}
    filled = {name: it for name, it in sample.items() if name in required}
    for name, it in plain.items():
        if name in members and (it is not None or name in required or schemas.fits(it, members[name], "response")):
            filled[name] = _filled(schemas, members[name], it, sample.get(name), examples=examples)
    fuller = {name: it for name, it in plain.items() if name not in members} | filled
    return fuller if schemas.fits(fuller, schema, "response") else filled
