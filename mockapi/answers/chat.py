"""An operation that answers as a language model does: whole, or streamed in a vendor's style."""

from typing import Any

from msgspec import json

from mockapi.answers.answer import Answer
from mockapi.answers.events import DONE, parsed
from mockapi.answers.models import Model, cutter, models
from mockapi.answers.streams import Script
from mockapi.core.reply import Reply
from mockapi.fixture.pinned import Streams
from mockapi.handlers.call import Call
from mockapi.spec.media import is_json


class Chat:
    def __init__(self, model: Model, whole: Answer, stream: Answer, setup: Streams) -> None:
        self.model, self.whole, self.stream, self._cut = model, whole, stream, cutter(setup.events)
        example = stream.streamer.example()
        self.is_derived = not (example and example.count > 1)
        """Whether its usual stream is made from its whole answer. One that the document writes out comes first."""
        self.value = self._value()
        self.fits = not stream.streamer.problem(self.script(self.value, {}), lenient=True)
        """Whether the document's own schema allows the vendor's events."""

    def _value(self) -> Any:
        """A sample of a vendor's schema has a refusal, a text and a tool call at once, so it is replaced."""
        whole, sample = self.whole, self.whole.value(0)
        sample = sample if type(sample) is dict else {}
        if sample and (whole.examples or whole.schemas.keyword(whole.schema, "example")):
            return sample
        plain = dict([self.model.marker]) | self.model.whole
        tries = (_filled(plain, sample, whole, whole.schema), sample | plain)
        return next((it for it in tries if whole.schemas.fits(it, whole.schema, "response")), sample)

    def script(self, value: Any, request: Any) -> Script:
        events = self.model.events(value, request if type(request) is dict else {}, self._cut)
        return self.stream.streamer.given(list(events))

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

    def streamed(self, result: Any, call: Call) -> Any:
        """A whole answer as a stream. Anything else is left as it is."""
        reply = result if isinstance(result, Reply) else Reply(json.encode(result), self.whole.status)
        if reply.stream or reply.status != self.whole.status or not is_json(reply.content_type or ""):
            return reply
        if type(value := parsed(reply.body.decode(errors="replace"))) is not dict:
            return reply
        streamed = self.stream.streamed(self.script(value, call.body), call)
        streamed.headers |= reply.headers
        return streamed


def chat_of(whole: Answer, stream: Answer, setup: Streams) -> Chat | None:
    """A style goes by the path or the answer. With none, the document must show that it is the vendor's."""
    if not is_json(whole.media_type or "") or not stream.streamer.events.is_sse:
        return None
    sample = whole.value(0)
    for model in models():
        is_marked = type(sample) is dict and sample.get(model.marker[0]) == model.marker[1]
        is_placed = whole.operation.path.rstrip("/").endswith(model.path)
        if (setup.style == model.style and (is_marked or is_placed)) or (not setup.style and is_marked and is_placed):
            chat = Chat(model, whole, stream, setup)
            if not (setup.style or chat.fits):
                return None
            whole.fix(chat.value)
            if not chat.is_derived:
                stream.streamer.fix(chat.ended(stream.streamer.usual(0)))
            return chat
    return None


def _filled(plain: Any, sample: Any, answer: Answer, schema: Any) -> Any:
    """The plain answer, with what else the schema requires, and without what it refuses."""
    schemas = answer.schemas
    if schemas.fits(plain, schema, "response"):
        return plain
    if type(plain) is list:
        first = sample[0] if type(sample) is list and sample else None
        return [_filled(it, first, answer, schemas.items(schema)) for it in plain]
    if type(plain) is not dict or type(sample) is not dict:
        return sample
    required, members = schemas.flat(schema).get("required", ()), schemas.members(schema)
    kept = {name: it for name, it in plain.items() if name in members and (it is not None or name in required)}
    filled = {name: _filled(it, sample.get(name), answer, members[name]) for name, it in kept.items()}
    return {name: it for name, it in sample.items() if name in required} | filled
