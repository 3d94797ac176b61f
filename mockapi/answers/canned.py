"""An answer that a user has laid down: a stub, or one of a fixture's `answers`."""

from base64 import b64decode
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from mockapi.answers.accept import BYTES, is_stream
from mockapi.answers.answers import Answer, Answers
from mockapi.answers.events import parsed, problem
from mockapi.answers.links import with_origin
from mockapi.answers.merging import last_page, merged
from mockapi.answers.streams import Script
from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.reply import BODILESS, Reply
from mockapi.core.wording import not_one_of
from mockapi.fixture.pinned import Pinned
from mockapi.handlers.call import Call
from mockapi.spec import Parameter
from mockapi.spec.media import JSON, closest, is_json, is_xml
from mockapi.spec.writing import write_body

_FRAMING = ("content-length", "transfer-encoding", "connection")


class Mistake(ValueError):
    """An answer that cannot be sent at all."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class Canned:
    """A handler. It is built once for each media type, and again only to repeat what a request said."""

    def __init__(self, answers: Answers, pin: Pinned, seed: int = 0, *, merges: bool = True) -> None:
        """Without `merges`, a body is the whole body. Raises `Mistake`."""
        self._answers, self._pin, self._seed, self._merges = answers, pin, seed, merges
        self._schemas = answers.operation.schemas
        given = {name.lower(): it for name, it in pin.headers.items()}
        self._type = pin.content_type or given.get("content-type")
        self._body = self._read_body()
        for name in given.keys() & _FRAMING:
            raise Mistake("headers", f"The server sets {name} itself. A fault can cut an answer short.")
        self._fixed = self._only_answer()
        self._first = self._fixed or answers.find(pin.status, pin.example)
        if pin.example is not None and pin.example not in self._first.example_names:
            raise Mistake(
                "example",
                not_one_of(pin.example, f"an example of this {self._first.status}", self._first.example_names),
            )
        if self._first.status in BODILESS and (self._body is not ABSENT or pin.events is not None):
            raise Mistake("body", f"A {self._first.status} has no body.")
        self._built = lru_cache(maxsize=8)(self._build)
        self._is_an_event = lru_cache(maxsize=8)(self._can_stream)

    def __call__(self, call: Call) -> Reply:
        answer = self._fixed or self._answers.find(self._pin.status, self._pin.example, call)
        if answer.is_stream and answer is not self._first and not self._is_an_event(answer):
            answer = self._first
        value, reply = self._built(answer)
        if isinstance(value, Script):
            is_usual = self._pin.events is None and self._body is ABSENT and self._pin.example is None
            reply = self._dressed(answer.streamed(answer.streamer.echoed(value, call) if is_usual else value, call))
        elif value is not ABSENT and self._pin.example is None and (call.body or call.operation.placeholders):
            sample = self._sample(answer)
            if (echoed := answer.echoed(sample, call)) is not sample:
                told = self._over(echoed, answer)
                if not problem(self._schemas, answer.schema, told) or problem(self._schemas, answer.schema, value):
                    reply = self._dressed(answer.reply(told))
        streamed: Reply = self._answers.as_asked(with_origin(reply, call), call)
        return streamed

    def problems(self) -> Iterator[tuple[str, str]]:
        """Each way in which it breaks the document, with the key that is at fault."""
        pin, answer, response = self._pin, self._first, self._first.response
        try:
            self._answers.declared(str(answer.status))
        except ValueError as error:
            yield "status", str(error)
        content = response.get("content", {})
        if self._type and content and not closest(self._type, content):
            yield "content_type", not_one_of(self._type, f"a media type of this {answer.status}", content)
        if pin.events is not None and not (self._answers.stream_types or self._answers.chat):
            yield "events", "The operation declares no stream."
        value, reply = self._built(answer)
        if isinstance(value, Script):
            found = answer.streamer.problem(value)
        elif is_json(answer.media_type or JSON) or type(self._body) in (dict, list):
            is_raw = value is ABSENT and type(self._body) in (str, bytes)
            value = parsed(reply.body.decode(errors="replace")) if is_raw else self._body if value is ABSENT else value
            found = None if self._body is ABSENT else problem(self._schemas, answer.schema, value)
        else:
            is_text = type(self._body) is str and self._schemas.types(answer.schema) == {"string"}
            found = problem(self._schemas, answer.schema, self._body) if is_text else None
        if found:
            yield "body" if pin.events is None else "events", found
        given = {name.lower(): it for name, it in pin.headers.items()}
        for name, header in response.get("headers", {}).items():
            schema, text = Parameter.of(header | {"name": name, "in": "header"}).schema, given.get(name.lower(), ABSENT)
            if text is None and header.get("required"):
                yield "headers", f"The header {name} is required."
            elif type(text) is str:
                parts = [it.strip() for it in text.split(",")]
                readings = (text, parsed(text), parts, list(map(parsed, parts)))
                if "object" not in self._schemas.types(schema) and all(
                    problem(self._schemas, schema, it) for it in readings
                ):
                    yield "headers", f"{name}: {str(problem(self._schemas, schema, text)).removeprefix('At /, ')}"

    def _can_stream(self, answer: Answer) -> bool:
        """Whether a whole answer that was given will do as a stream's one event. A model's is cut up instead."""
        return self._body is ABSENT or not (self._answers.chat or answer.streamer.problem(self._built(answer)[0]))

    def _read_body(self) -> Any:
        pin = self._pin
        if (pin.body is not ABSENT) + (pin.body_base64 is not None) + (pin.events is not None) > 1:
            raise Mistake("body", "Give only one of body, body_base64 and events.")
        try:
            return pin.body if pin.body_base64 is None else b64decode("".join(pin.body_base64.split()), validate=True)
        except ValueError:
            raise Mistake("body_base64", "It is not base64.") from None

    def _only_answer(self) -> Answer | None:
        """Where what was given settles the media type, whatever a call accepts."""
        answers, pin, body = self._answers, self._pin, self._body
        first = answers.find(pin.status, pin.example)
        content, media_type = first.response.get("content", {}), self._type
        is_listed = type(body) is list and answers.stream_types and self._schemas.types(first.schema) == {"object"}
        if pin.events is not None or (is_listed and not media_type and first.status == answers.status):
            media_type = media_type or answers.stream().media_type
            if not is_stream(media_type or ""):
                raise Mistake("content_type", f"Events cannot be sent as {media_type}.")
        elif type(body) in (str, bytes) and not media_type:
            is_own = type(body) is str and "string" in self._schemas.types(first.schema)
            media_type = first.media_type if is_own else next((it for it in content if not is_json(it)), None)
        if not media_type and not first.media_type and body is not ABSENT:
            media_type = BYTES if type(body) is bytes else JSON
        if not media_type:
            return first if type(body) is bytes else None
        try:
            answer = answers.negotiate(first.status, media_type)
        except ApiError:
            answer = None
        if answer and answer.media_type and closest(media_type, [answer.media_type]):
            return answer
        return answers.undeclared(media_type, first.status)

    def _build(self, answer: Answer) -> tuple[Any, Reply]:
        """The reply, and its events or its value. The value is absent if a request can change nothing in it."""
        pin, body, chat = self._pin, self._body, self._answers.chat
        if pin.example is not None and body is ABSENT and not answer.is_stream:
            return ABSENT, self._dressed(answer.example(pin.example))
        if answer.is_stream:
            given = body if pin.events is None else list(pin.events)
            given = answer.examples.get(pin.example, ABSENT) if given is ABSENT and pin.example else given
            script = answer.streamer.usual(self._seed) if given is ABSENT else answer.streamer.given(given)
            if self._merges and type(given) in (list, dict):
                script = answer.streamer.changed(script, lambda it, schema: merged(self._schemas, schema, None, it))
            return chat.ended(script) if chat and type(given) is list and answer is chat.stream else script, Reply()
        media_type = answer.media_type or JSON
        is_written = self._merges and (self._type or "string" not in (self._schemas.types(answer.schema) or {"string"}))
        if type(body) is bytes or (type(body) is str and (is_written or not is_json(media_type))):
            return ABSENT, self._dressed(answer.reply(body.encode() if isinstance(body, str) else body))
        if body is not ABSENT and not self._merges:
            return ABSENT, self._dressed(answer.reply(body))
        if body is ABSENT and not (is_json(media_type) or is_xml(media_type)):
            return ABSENT, self._dressed(answer.static(self._seed))
        value = self._over(self._sample(answer), answer)
        reply = answer.example(pin.example) if pin.example is not None else answer.static(self._seed).copy()
        reply.body = (answer.media_type and write_body(value, media_type, answer.schema, self._schemas)) or b""
        return value, self._dressed(reply)

    def _sample(self, answer: Answer) -> Any:
        return answer.examples.get(self._pin.example or "\0", answer.value(self._seed))

    def _over(self, sample: Any, answer: Answer) -> Any:
        body = self._body
        sample = last_page(self._schemas, answer.schema, sample, body)
        return sample if body is ABSENT else merged(self._schemas, answer.schema, sample, body)

    def _dressed(self, reply: Reply) -> Reply:
        reply = reply.copy()
        reply.content_type = self._type or reply.content_type
        for name, text in self._pin.headers.items():
            reply.set_header(name, text)
        return reply


def pinned(answers: Answers, pin: Pinned, warnings: list[str], mistakes: list[str]) -> Any:
    """The handler for one of a fixture's `answers`. One that breaks the document is sent, with a warning."""
    where = f"answers.{answers.operation.id}"
    try:
        canned = Canned(answers, pin, merges=False)
    except Mistake as mistake:
        mistakes.append(f"{where}.{mistake.key}: {mistake}")
        return None
    for key, found in canned.problems():
        warnings.append(f"{where}.{key}: it does not fit the document, and is sent all the same. {found}")
    return lambda call: answers.preferred(call) or canned(call)
