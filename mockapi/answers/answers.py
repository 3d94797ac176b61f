"""An operation's declared responses, and which of them a call gets."""

import re
from collections.abc import Awaitable, Callable
from functools import cached_property, lru_cache
from types import CoroutineType
from typing import Any

from mockapi.answers.accept import SSE, choose, is_stream
from mockapi.answers.answer import Answer as Answer
from mockapi.answers.links import Servers
from mockapi.core.errors import ApiError
from mockapi.core.reply import BODILESS, Reply
from mockapi.core.wording import not_one_of
from mockapi.fixture.pinned import Streams
from mockapi.handlers.call import Call
from mockapi.spec import Operation
from mockapi.spec.media import JSON, acceptable, parse_query
lazy from mockapi.answers.chat import Chat, chat_of

MAX_ANSWERS = 64
"""Past it, a range such as `image/*` is no longer answered in each type that a client names."""
_PREFERENCE = r'(?i)(?:^|[,;\s])(code|example|dynamic)\s*=\s*(?:"([^"]*)"|([^,;]*))'


class Answers:
    """All of an operation's answers, each made when it is first needed."""

    def __init__(self, operation: Operation, servers: Servers = (), streams: Streams | None = None) -> None:
        self.operation, self._servers = operation, servers
        self._streams = (streams or Streams()).of(operation.id)
        self._made: dict[tuple[int, tuple[str, str] | None], Answer] = {}
        self.negotiate = lru_cache(maxsize=64)(self._negotiate)

    @cached_property
    def status(self) -> int:
        """Of a success, even if the operation declares none."""
        return self.operation.success_status if self.operation.success_status < 400 else 200

    @cached_property
    def usual(self) -> Answer:
        return self.chat.whole if self.chat and self.chat.is_derived else self.negotiate(self.status, "")

    @cached_property
    def stream_types(self) -> list[str]:
        return list(filter(is_stream, self._content(self.status)))

    @cached_property
    def chat(self) -> Chat | None:
        """If the operation is a language model's, in a vendor's style."""
        style = self._streams.style
        if self.operation.method != "POST" or style == "plain" or not (style or SSE in self.stream_types):
            return None
        content = self._content(self.status)
        has_whole = content.keys() - self.stream_types
        whole = self.negotiate(self.status, "") if has_whole else self.undeclared(JSON, self.status)
        return chat_of(whole, self.stream(SSE), self._streams)

    def accepted(self, call: Call) -> Answer:
        accept = call.request.headers.get("accept", "*/*")
        if (self.stream_types or self.chat) and self.wants_stream(call):
            return self.usual if self.chat and self.chat.is_derived else self.stream(accept[:1000])
        return self.usual if accept == "*/*" else self.negotiate(self.status, accept[:1000])

    def wants_stream(self, call: Call) -> bool:
        """`stream: true` beats `Accept`, which vendors' clients leave at JSON."""
        said = call.body.get("stream") if type(call.body) is dict else None
        if said is None and "stream" in call.request.query:
            said = parse_query(call.request.query).get("stream", [None])[-1]
        if str(said).lower() in ("true", "1"):
            return True
        offered = [*(it for it in self._content(self.status) if not is_stream(it)), *(self.stream_types or [SSE])]
        return any(map(is_stream, acceptable(call.request.headers.get("accept", "")[:1000], offered)[:1]))

    def stream(self, accept: str = "") -> Answer:
        """Server-sent events, if the operation declares no stream."""
        if not self.stream_types:
            return self._undeclared_stream
        return self.negotiate(self.status, (acceptable(accept, self.stream_types) or self.stream_types)[0])

    def around(self, handler: Callable[[Call], Any]) -> Callable[[Call], Any]:
        """A handler whose whole answers are streamed on request, if the operation is a language model's."""
        if not self.chat:
            return handler

        async def later(pending: Awaitable[Any], call: Call) -> Any:
            return self.as_asked(await pending, call)

        def handle(call: Call) -> Any:
            result = handler(call)
            return later(result, call) if type(result) is CoroutineType else self.as_asked(result, call)

        return handle

    def as_asked(self, result: Any, call: Call) -> Any:
        return self.chat.as_asked(result, call, self.wants_stream(call)) if self.chat else result

    def preferred(self, call: Call) -> Reply | None:
        """What a `Prefer` header or Prism's query switches ask for, if that is not the usual answer."""
        headers, query = call.request.headers, call.request.query
        if "prefer" not in headers and "__" not in query:
            return None
        found = re.findall(_PREFERENCE, headers.get("prefer", "")[:1000])
        asked = {name.lower(): quoted or bare.strip() for name, quoted, bare in found}
        switches = {name[2:]: it[-1] for name, it in parse_query(query).items() if name.startswith("__")}
        asked = switches | asked
        dynamic = asked.get("dynamic", "").lower() == "true"
        if asked.get("code", str(self.status)) == str(self.status) and not dynamic and "example" not in asked:
            return None
        try:
            status = self.declared(asked["code"]) if "code" in asked else None
            answer = self.find(status, asked.get("example"), call)
            if "example" in asked:
                return answer.example(asked["example"], call)
        except ValueError as problem:
            key = "example" if "an example of" in str(problem) else "code"
            field = f"__{key}" if switches.get(key) == asked[key] else "Prefer"
            raise ApiError("invalid_request", f"{field}: {problem}", field=field) from None
        return answer.dynamic(call.sandbox.random) if dynamic else answer.static(call.sandbox.setup.seed)

    def declared(self, code: str) -> int:
        """Raises ValueError unless it is one of the operation's statuses."""
        if not re.fullmatch("[2-5][0-9][0-9]", code) or (
            int(code) != self.status and self.operation.response(int(code)) is None
        ):
            raise ValueError(not_one_of(code, "a status of this operation", self.operation.raw["responses"]))
        return int(code)

    def find(self, status: int | None, example: str | None, call: Call | None = None) -> Answer:
        """An example's name is enough to find it, under whichever status and media type it is."""
        if status in (None, self.status):
            first = self.accepted(call) if call else self.usual
        else:
            first = self.negotiate(status, call.request.headers.get("accept", "")[:1000] if call else "")
        if example is None or example in first.example_names:
            return first
        others = (answer for answer in self.every() if status in (None, answer.status))
        return next((it for it in others if example in it.example_names), first)

    def every(self) -> list[Answer]:
        """One for each declared status and media type."""
        codes = [it.replace("XX", "00").replace("default", "500") for it in self.operation.raw["responses"]]
        statuses = dict.fromkeys([self.status, *(int(it) for it in codes if re.fullmatch("[2-5][0-9][0-9]", it))])
        return [self.negotiate(status, it) for status in statuses for it in self._content(status) or [""]]

    def _content(self, status: int) -> dict[str, Any]:
        return {} if status in BODILESS else (self.operation.response(status) or {}).get("content", {})

    def _negotiate(self, status: int, accept: str) -> Answer:
        content, schemas = self._content(status), self.operation.schemas
        chosen = choose(accept, content, schemas)
        if content and not chosen and status < 400:
            raise ApiError("not_acceptable", f"This operation answers in {', '.join(content)}.", supported=[*content])
        if not chosen or (len(self._made) >= MAX_ANSWERS and (status, chosen) not in self._made):
            chosen = choose(chosen[0] if chosen else "", content, schemas)
        if (status, chosen) not in self._made:
            answer = self._answer(chosen[1], content[chosen[0]], status) if chosen else self._answer(None, {}, status)
            if status == self.status != self.operation.success_status:
                answer.instead = self.negotiate(self.operation.success_status, "")
            self._made[status, chosen] = answer
        return self._made[status, chosen]

    @cached_property
    def _undeclared_stream(self) -> Answer:
        return self.undeclared(SSE, self.status)

    def undeclared(self, media_type: str, status: int) -> Answer:
        return self._answer(media_type, {}, status)

    def _answer(self, media_type: str | None, content: dict[str, Any], status: int) -> Answer:
        return Answer(self.operation, status, media_type, content, self._servers, self._streams)
