"""An operation's declared responses, and which of them a call gets."""

import re
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from mockapi.answers.links import Servers, with_stand_ins
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.wording import not_one_of
from mockapi.fixture.answers import Pinned
from mockapi.handlers.call import Call
from mockapi.spec import MalformedBody, Operation, Parameter, parse_json
from mockapi.spec.media import JSON, covering, essence, is_json
from mockapi.spec.samples import Sampler, examples_of
from mockapi.spec.writing import concrete, write_body, write_parameter

# An invented value for any of these would break the exchange, or lead a client to a page that is not there.
_NEVER_SAMPLED = {"content-type", "content-length", "content-encoding", "transfer-encoding", "connection", "link"}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PREFERENCE = re.compile(r'(?:^|[,;\s])(code|example|dynamic)\s*=\s*(?:"([^"]*)"|([^,;]*))', re.IGNORECASE)


class Answer:
    """One status of an operation, in one media type."""

    def __init__(self, operation: Operation, status: int, declared_type: str | None, servers: Servers) -> None:
        self._servers = servers
        self.operation, self.status, self.schemas = operation, status, operation.schemas
        self.response = operation.response(status) or {}
        self.content: dict[str, Any] = self.response["content"][declared_type] if declared_type else {}
        self.schema = self.content.get("schema")
        self.media_type = declared_type and concrete(declared_type)
        if declared_type and "*" in declared_type and self.schemas.is_binary(self.schema) and self.media_type == JSON:
            self.media_type = "application/octet-stream"
        self.value = lru_cache(maxsize=16)(self._value)
        self.static = lru_cache(maxsize=16)(self._static)
        """The reply for a seed. It is shared, so it is never changed."""

    def reply(self, value: Any, headers: dict[str, str] | None = None) -> Reply:
        body = write_body(value, self.media_type, self.schema, self.schemas) if self.media_type else b""
        reply = Reply(body, self.status, self.media_type, dict(self.headers) if headers else self.headers)
        for name, text in (headers or {}).items():
            reply.set_header(name, text)
        return reply

    def example(self, name: str) -> Reply:
        """Raises ValueError if there is none of that name."""
        examples = examples_of(self.content)
        if name not in examples:
            raise ValueError(not_one_of(name, f"an example of this {self.status}", filter(None, examples)))
        return self.reply(self._local(examples[name]) if is_json(self.media_type or "") else examples[name])

    def dynamic(self, random: Random) -> Reply:
        if self.schema is None:
            return self.static(0)
        sampler = Sampler(self.schemas, "response", random, examples=False, ok=self.status < 400)
        return self.reply(sampler.sample(self.schema))

    def declares(self, header: str) -> bool:
        return any(name.lower() == header for name in self.response.get("headers", ()))

    @cached_property
    def headers(self) -> dict[str, str]:
        sampler, headers = Sampler(self.schemas, "response", Random(self.operation.id)), {}
        for name, header in self.response.get("headers", {}).items():
            if name.lower() not in _NEVER_SAMPLED and _HEADER_NAME.fullmatch(name):
                parameter = Parameter.of(header | {"name": name, "in": "header", "style": "simple"})
                value = sampler.described(header | {"schema": parameter.schema}, "url" if name == "Location" else name)
                headers[name] = write_parameter(parameter, value)[0][1].strip()
        return headers

    def _value(self, seed: int) -> Any:
        random = Random(f"{seed} {self.operation.id} {self.status}")
        sampler = Sampler(self.schemas, "response", random, ok=self.status < 400)
        examples = examples_of(self.content)
        if not is_json(self.media_type or JSON):
            texts = (each for each in examples.values() if type(each) is str)
            return next(texts, None) or sampler.described(self.content, "text")
        if "string" not in self.schemas.types(self.schema):  # authors often write an example as a string of JSON
            examples = {name: _parsed(each) for name, each in examples.items()}
        offered = {name: {"value": each} for name, each in examples.items()}
        return self._local(sampler.described({"schema": self.schema, "examples": offered}))

    def _local(self, value: Any) -> Any:
        local = with_stand_ins(value, self._servers)
        return local if local is value or self.schemas.fits(local, self.schema, "response") else value

    def _static(self, seed: int) -> Reply:
        return self.reply(self.value(seed))


class Answers:
    """All of an operation's answers, each made when it is first needed."""

    def __init__(self, operation: Operation, servers: Servers = ()) -> None:
        self.operation, self._servers = operation, servers
        self._made: dict[tuple[int, str | None], Answer] = {}
        self.negotiate = lru_cache(maxsize=64)(self._negotiate)

    @cached_property
    def usual(self) -> Answer:
        return self.negotiate(self.operation.success_status, "")

    def accepted(self, call: Call) -> Answer:
        accept = call.request.headers.get("accept", "*/*")
        return self.usual if accept == "*/*" else self.negotiate(self.operation.success_status, accept[:1000])

    def preferred(self, call: Call) -> Reply | None:
        """What a `Prefer` header asks for, if it asks for anything but the usual answer."""
        found = _PREFERENCE.findall(call.request.headers.get("prefer", "")[:1000])
        asked = {name.lower(): quoted or bare.strip() for name, quoted, bare in found}
        code, dynamic = (
            asked.get("code", str(self.operation.success_status)),
            asked.get("dynamic", "").lower() == "true",
        )
        if code == str(self.operation.success_status) and not dynamic and "example" not in asked:
            return None
        try:
            declared = re.fullmatch("[2-5][0-9][0-9]", code) and self.operation.response(int(code)) is not None
            if not declared and code != str(self.operation.success_status):
                raise ValueError(not_one_of(code, "a status of this operation", self.operation.raw["responses"]))
            answer = self.negotiate(int(code), call.request.headers.get("accept", "")[:1000])
            if "example" in asked:
                return answer.example(asked["example"])
        except ValueError as problem:
            raise ApiError("invalid_request", f"Prefer: {problem}", field="Prefer") from None
        return answer.dynamic(call.sandbox.random) if dynamic else answer.static(call.sandbox.setup.seed)

    def pinned(self, pin: Pinned, warnings: list[str], mistakes: list[str]) -> Reply:
        answer = self.negotiate(pin.status or self.operation.success_status, "")
        where = f"answers.{self.operation.id}"
        if pin.body is not ...:
            media_type = pin.content_type or answer.media_type or JSON
            as_is = type(pin.body) is str and not is_json(media_type)
            body = pin.body.encode() if as_is else write_body(pin.body, media_type, answer.schema, answer.schemas)
            reply = Reply(body, answer.status, media_type, dict(answer.headers))
            if is_json(media_type) and not answer.schemas.fits(pin.body, answer.schema, "response"):
                warnings.append(f"{where}.body: it does not fit the document's schema, and is sent all the same")
        else:
            try:
                reply = (answer.example(pin.example) if pin.example else answer.static(0)).copy()
            except ValueError as problem:
                mistakes.append(f"{where}.example: {problem}")
                return answer.static(0)
        for name, value in pin.headers.items():
            reply.set_header(name, value)
        return reply

    def _negotiate(self, status: int, accept: str) -> Answer:
        content = {} if status in (204, 304) else (self.operation.response(status) or {}).get("content", {})
        offered = sorted(content, key=lambda each: not is_json(concrete(each)))
        weights = _weights(accept)
        chosen = max(offered, key=lambda each: _weight(essence(each), weights), default=None)
        if chosen and not _weight(essence(chosen), weights) and status < 400:
            raise ApiError("not_acceptable", f"This operation answers in {', '.join(offered)}.", supported=offered)
        if (status, chosen) not in self._made:
            self._made[status, chosen] = Answer(self.operation, status, chosen, self._servers)
        return self._made[status, chosen]


def _weights(accept: str) -> dict[str, float]:
    weights = {}
    for choice in filter(str.strip, accept.split(",")):
        quality = re.search(r";\s*q=([01]?\.?\d+)", choice)
        weights[essence(choice)] = float(quality[1]) if quality else 1.0
    return weights or {"*/*": 1.0}


def _weight(offered: str, weights: dict[str, float]) -> float:
    if found := covering(offered, weights):
        return weights[found]
    # A declared range covers what is asked for, and one kind of JSON will do for another, as a last resort.
    fitting = (
        it for asked, it in weights.items() if covering(asked, [offered]) or (is_json(asked) and is_json(offered))
    )
    return max(fitting, default=0) / 1000


def _parsed(example: Any) -> Any:
    try:
        return parse_json(example.encode()) if type(example) is str else example
    except MalformedBody:
        return example
