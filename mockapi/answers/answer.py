"""One status of an operation, in one media type."""

import re
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from mockapi.answers.accept import is_stream
from mockapi.answers.links import Servers, with_stand_ins
from mockapi.core.reply import Reply
from mockapi.core.wording import not_one_of
from mockapi.fixture.pinned import Streams
from mockapi.handlers.call import Call
from mockapi.spec import Operation, Parameter
from mockapi.spec.media import JSON, is_json, is_xml
from mockapi.spec.samples import Sampler, examples_of
from mockapi.spec.styles import DELIMITERS
from mockapi.spec.writing import whole_schema, write_body, write_parameter
lazy from mockapi.answers.echo import Echo
lazy from mockapi.answers.events import parsed
lazy from mockapi.answers.meanings import truthful
lazy from mockapi.answers.streams import Script, Streamer

KEPT_PATHS = 16
# An invented value for any of these would break the exchange, or lead a client to a page that is not there.
_NEVER_SAMPLED = {"content-type", "content-length", "content-encoding", "transfer-encoding", "connection", "link"}
_WELL_FORMED: dict[str, Any] = {
    **dict.fromkeys(("last-modified", "date"), "Mon, 01 Jan 2024 09:00:00 GMT"),
    **dict.fromkeys(("expires", "sunset"), "Mon, 01 Jan 2035 09:00:00 GMT"),
    "retry-after": "1",
    "etag": '"1"',
    "set-cookie": "session=1; Path=/",
    "cache-control": "no-cache",
    "content-range": "bytes 0-0/1",
    "accept-ranges": "none",
    "content-disposition": 'attachment; filename="example"',
    "content-language": "en",
    "vary": "Accept",
    "link": '<https://example.com/>; rel="help"',
    "content-encoding": "identity",
}
"""For HTTP's own headers, where a document says only that they are text."""


class Answer:
    instead: Answer | None = None
    """Of an operation that declares no success: what it answers where no collection needs it to succeed."""

    def __init__(
        self,
        operation: Operation,
        status: int,
        media_type: str | None,
        content: dict[str, Any],
        servers: Servers = (),
        streams: Streams = Streams(),  # noqa: B008
    ) -> None:
        self._servers, self._streams = servers, streams
        self.operation, self.status, self.schemas = operation, status, operation.schemas
        self.response = operation.response(status) or {}
        self.media_type, self.content = media_type, content
        self.is_stream = is_stream(media_type or "")
        self.schema = content.get("schema") if self.is_stream else whole_schema(content)
        self._by_path: dict[tuple[int, str], Reply] = {}
        self.value = lru_cache(maxsize=16)(self._value)
        self.static = lru_cache(maxsize=16)(self._static)
        """The reply for a seed. It is shared, so it is never changed."""

    def respond(self, call: Call) -> Reply:
        """The document's answer, repeating what the request said."""
        seed = call.sandbox.setup.seed
        if self.instead:
            return self.instead.static(seed)
        if self.is_stream:
            return self.streamed(self.streamer.echoed(self.streamer.usual(seed), call), call)
        if call.body is not None:
            return self._repeating(seed, call)
        if not self.operation.placeholders:
            return self.static(seed)
        if (key := (seed, call.request.path)) not in self._by_path:
            if len(self._by_path) >= KEPT_PATHS:
                self._by_path.clear()
            self._by_path[key] = self._repeating(seed, call)
        return self._by_path[key]

    def _repeating(self, seed: int, call: Call) -> Reply:
        value = self.value(seed)
        echoed = self.echoed(value, call)
        return self.static(seed) if echoed is value else self.reply(echoed)

    def echoed(self, value: Any, call: Call) -> Any:
        return self._echo(value, call) if self.media_type and self.status < 400 else value

    def reply(self, value: Any, headers: dict[str, str] | None = None) -> Reply:
        """For a stream, the value is its events."""
        if self.is_stream:
            reply = self.streamed(self.streamer.given(value))
        else:
            body = (
                write_body(value, self.media_type, self.schema, self.schemas, self.content.get("encoding"))
                if self.media_type
                else b""
            )
            reply = Reply(body, self.status, self.media_type, dict(self.headers) if headers else self.headers)
        for name, text in (headers or {}).items():
            reply.set_header(name, text)
        return reply

    def streamed(self, script: Script, call: Call | None = None) -> Reply:
        """A client that has had the last event gets 204, which tells an `EventSource` not to come back."""
        stream = self.streamer.stream(script, call.request.headers.get("last-event-id", "") if call else "")
        headers = self.headers | ({} if self.declares("cache-control") else {"Cache-Control": "no-cache"})
        return Reply(b"", self.status, self.media_type, headers, stream=stream) if stream else Reply(b"", 204, None)

    def example(self, name: str, call: Call | None = None) -> Reply:
        """Each header takes its own example of that name. Raises ValueError if nothing has one."""
        if name not in self.example_names:
            raise ValueError(not_one_of(name, f"an example of this {self.status}", self.example_names))
        value = self._written.get(name, self.examples.get(name, self.value(0)))
        if self.is_stream and name not in self.examples:
            reply = self.static(0).copy()
        else:
            reply = self.streamed(self.streamer.given(value), call) if self.is_stream else self.reply(value).copy()
        reply.headers |= self._headers(name)
        return reply

    def dynamic(self, random: Random) -> Reply:
        if self.is_stream:
            return self.streamed(self.streamer.made(random, examples=False))
        if self.schema is None:
            return self.static(0)
        sampler = Sampler(self.schemas, "response", random, examples=False, ok=self.status < 400)
        return self.reply(self._truthful(sampler.sample(self.schema)))

    def fix(self, value: Any) -> None:
        """Answer with this, whatever the seed."""
        self.value = lru_cache(maxsize=16)(lambda seed: value)
        self.static.cache_clear()

    def declares(self, header: str) -> bool:
        return any(name.lower() == header for name in self.response.get("headers", ()))

    @cached_property
    def streamer(self) -> Streamer:
        return Streamer(self.operation, self.media_type or "", self.content, self._streams)

    @cached_property
    def examples(self) -> dict[str, Any]:
        """As data, by name."""
        examples = examples_of(self.content)
        if self.is_stream or not is_json(self.media_type or JSON):
            return examples
        # Authors often write an example as a string of JSON.
        written = examples_of(self.content, "serializedValue")
        is_text = "string" in self.schemas.types(self.schema)
        return {
            name: self._local(it if is_text and written.get(name) != it else parsed(it) if type(it) is str else it)
            for name, it in examples.items()
        }

    @cached_property
    def example_names(self) -> list[str]:
        holders = [self.content, *map(_holder, self.response.get("headers", {}).values())]
        return list(dict.fromkeys(name for it in holders for name in examples_of(it) if name))

    @cached_property
    def headers(self) -> dict[str, str]:
        """Where the body is a named example, a header's example of that name goes with it."""
        return self._headers(next(iter(examples_of(self.content)), ""))

    def _headers(self, example: str) -> dict[str, str]:
        sampler, headers = Sampler(self.schemas, "response", Random(self.operation.id)), dict[str, str]()
        for name, header in self.response.get("headers", {}).items():
            if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
                continue
            style = header["style"] if header.get("style") in DELIMITERS else "simple"
            parameter = Parameter.of(header | {"name": name, "in": "header", "style": style})
            holder, usual = _holder(header) | {"schema": parameter.schema}, _WELL_FORMED.get(name.lower())
            usual = usual if usual and self.schemas.fits(usual, parameter.schema, "response") else None
            if name.lower() in _NEVER_SAMPLED:
                headers |= {name: usual} if usual and parameter.required else {}
                continue
            if usual and self.schemas.flat(parameter.schema).keys().isdisjoint(("example", "examples", "default")):
                holder = holder if examples_of(holder) else holder | {"example": usual}
            examples, written = examples_of(holder), examples_of(holder, "serializedValue")
            if (text := written.get(example if example in examples else next(iter(examples), ""))) is None:
                is_named = example and example in examples
                value = examples[example] if is_named else sampler.described(holder, name.replace("Location", "url"))
                value = value[:1] if name.lower() == "set-cookie" and type(value) is list else value
                text = write_parameter(parameter, value)[0][1]
            headers[name] = str(text).strip()
        return headers

    @cached_property
    def _written(self) -> dict[str, Any]:
        """The examples that the document gives in the very form in which they are sent."""
        written = {name: it for name, it in examples_of(self.content, "serializedValue").items() if type(it) is str}
        if self.is_stream:
            return written
        is_text = not is_json(self.media_type or JSON)  # a link inside JSON may have been led back to the mock
        return {name: it.encode() for name, it in written.items() if is_text or parsed(it) == self.examples.get(name)}

    @cached_property
    def _echo(self) -> Echo:
        return Echo(self.operation, self.schema)

    def _value(self, seed: int) -> Any:
        random = Random(f"{seed} {self.operation.id} {self.status}")
        sampler = Sampler(self.schemas, "response", random, ok=self.status < 400)
        if not is_json(self.media_type or JSON):
            is_markup = is_xml(self.media_type or "") and "string" not in self.schemas.types(self.schema)
            texts = (it for it in self.examples.values() if type(it) is str and (not is_markup or "<" in it))
            return next(texts, None) or self._truthful(
                sampler.described(self.content | {"schema": self.schema}, "text")
            )
        offered = {name: {"value": each} for name, each in self.examples.items()}
        return self._truthful(self._local(sampler.described({"schema": self.schema, "examples": offered})))

    def _truthful(self, value: Any) -> Any:
        if self.status < 400:
            return value
        return self._if_fitting(truthful(self.schemas, self.schema, value, self.status, not self.examples), value)

    def _local(self, value: Any) -> Any:
        return self._if_fitting(with_stand_ins(value, self._servers), value)

    def _if_fitting(self, better: Any, value: Any) -> Any:
        return better if better is value or self.schemas.fits(better, self.schema, "response") else value

    def _static(self, seed: int) -> Reply:
        if self.is_stream:
            return self.streamed(self.streamer.usual(seed))
        value = self.value(seed)
        return self.reply(next((it for name, it in self._written.items() if self.examples[name] == value), value))


def _holder(header: dict[str, Any]) -> dict[str, Any]:
    """A header's examples may sit beside its schema, or under its one media type."""
    inside: dict[str, Any] = next(iter((header.get("content") or {}).values()), {})
    return inside | header
