"""A streamed answer: its events, from an example or a schema, their ids, and where a client takes it up again."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any

from msgspec import Struct

from mockapi.answers.echo import Echo
from mockapi.answers.events import Events, parsed
from mockapi.answers.variety import Variety, samples_by_kind
from mockapi.core.reply import Stream
from mockapi.core.wording import plain
from mockapi.fixture.pinned import Streams
from mockapi.handlers.call import Call
from mockapi.spec import Operation
from mockapi.spec.keywords import as_text
from mockapi.spec.moments import NOW
from mockapi.spec.samples import Sampler, examples_of
from mockapi.spec.texts import believable

USUAL_COUNT = 5
MOST_DISTINCT = 100
_LAST = "done|end(ed)?|stop(ped)?|completed?|finish(ed)?|closed?"
_FIRST = "start(ed)?|begin|created|open(ed)?|connected"
_END_FLAG = "(is)?(done|finished|final|last|completed?)"


class Script(Struct, frozen=True):
    """The events of a stream. Where it is longer, those between the first and the last come round again."""

    events: Sequence[Any]
    count: int
    numbered: bool = False

    def __getitem__(self, index: int) -> Any:
        size = len(self.events)
        if index == self.count - 1 and index:
            return self.events[-1]
        return self.events[index if index < size - 1 else 1 + (index - 1) % (size - 2) if size > 2 else 0]


class _Pieces(Struct):
    """They can be read again, as an idempotent replay does."""

    write: Callable[[int], bytes]
    indexes: range

    def __iter__(self) -> Iterator[bytes]:
        return map(self.write, self.indexes)


class Streamer:
    def __init__(self, operation: Operation, media_type: str, content: dict[str, Any], setup: Streams) -> None:
        self._operation, self._schemas, self._content, self._setup = operation, operation.schemas, content, setup
        self.events = Events(operation.schemas, media_type, content)
        self.usual = lru_cache(maxsize=16)(self._usual)
        self._echoes: dict[int, Echo] = {}

    def fix(self, script: Script) -> None:
        """Send this, whatever the seed."""
        self.usual = lru_cache(maxsize=16)(lambda seed: script)

    def given(self, value: Any) -> Script:
        """From a list of events, a stream that is written out, or one event."""
        values = self.events.split(value) if type(value) is str else value if type(value) is list else [value]
        return Script([self.events.of(it) for it in values], len(values), bool(self._setup.ids and self.events.is_sse))

    def problem(self, script: Script) -> str | None:
        found = ((n, self.events.problem(it)) for n, it in enumerate(script.events, 1))
        return next((f"Event {number}: {problem}" for number, problem in found if problem), None)

    def can_carry(self, records: list[Any]) -> bool:
        """Whether a list's records are this stream's events, and not only what its JSON answer holds."""
        is_its_own = self.events.is_sse and self.example() is not None and not self.events.schema
        return not (is_its_own or self.problem(self.given(records)))

    def example(self) -> Script | None:
        """The first that fits."""
        whole = self._schemas.flat(self._content.get("schema"))
        of_schema = [whole.get("example"), *whole.get("examples", ())]
        written = examples_of(self._content) | examples_of(self._content, "serializedValue")
        scripts = map(self.given, [*written.values(), *(it for it in of_schema if type(it) in (str, list))])
        return next((it for it in scripts if it.count and not self.problem(it)), None)

    def _usual(self, seed: int) -> Script:
        script = self.example()
        if script is None:
            return self.made(Random(f"{seed} {self._operation.id}"))
        if self._setup.events is None:
            return script
        has_ids = self.events.is_sse and "id" in self.events.read(script.events[0])
        return Script(script.events, self._setup.events, script.numbered or has_ids)

    def made(self, random: Random, *, examples: bool = True) -> Script:
        events, whole = self.events, self._schemas.flat(self._content.get("schema"))
        sampler = Sampler(self._schemas, "response", random, examples=examples, ok=True)
        item = self._schemas.flat(events.schema)
        shown = [it for it in (item.get("example"), *item.get("examples", ())) if it is not None and examples]
        shown = [it for it in shown if self._schemas.fits(it, events.schema, "response")]
        kinds = self._kinds(sampler)
        count = max(
            len(shown) if len(shown) > 1 else USUAL_COUNT, len(kinds), min(int(whole.get("minItems", 0)), 10_000)
        )
        count = self._setup.events or min(count, int(whole.get("maxItems", count)))
        size = min(count, MOST_DISTINCT)
        if len(shown) > 1:
            values = shown
        elif len(kinds) > 1:
            sampler.use_examples = False
            more = (it for _ in range(size) for it in self._kinds(sampler) if not _place(it))
            values = sorted([*kinds, *islice(more, max(0, size - len(kinds)))], key=_place)
        elif not events.schema:
            texts = [believable("text", "", random) for _ in range(size)]
            values = [it if events.is_sse else {"text": it} for it in texts]
        elif type(first := sampler.sample(events.schema, "text")) is dict:
            variety = Variety(self._schemas, events.schema, str(random.random()), first)
            values = [*shown, *variety.many(size - len(shown), NOW)]
        else:
            sampler.use_examples = False
            values = [first, *(sampler.sample(events.schema, "text") for _ in range(size - 1))]
        values = [self._flagged(it, number == len(values)) for number, it in enumerate(values, 1)]
        if not events.is_sse:
            return Script(values, count)
        values = [self._plain(it) if events.has_fields and type(it) is dict else {"data": it} for it in values]
        numbered = self._setup.ids is not False and not any(events.problem(it | {"id": "1"}) for it in values[:20])
        return Script(values, count, numbered)

    def _flagged(self, event: Any, is_last: bool) -> Any:
        """A flag such as `done` is true on the last event only."""
        if type(event) is not dict:
            return event
        flagged = event | {
            name: is_last for name, it in event.items() if type(it) is bool and re.fullmatch(_END_FLAG, plain(name))
        }
        return flagged if self._schemas.fits(flagged, self.events.schema, "response") else event

    def _kinds(self, sampler: Sampler) -> list[Any]:
        """An event of each alternative. Errors are for faults to send."""
        kinds = [it for _, it in samples_by_kind(sampler, self.events.schema, MOST_DISTINCT)]
        return [it for it in kinds if not re.search("(?i)error|fail", _label(it))] or kinds

    def _plain(self, event: dict[str, Any]) -> dict[str, Any]:
        """A made-up name would hide an event from `onmessage`, and a made-up `retry` would change the client."""
        says = self._schemas.forms(self._schemas.member(self.events.schema, "event"))
        is_named = any(not it.keys().isdisjoint(("enum", "const", "example", "examples", "default")) for it in says)
        for name, usual in (("retry", 1000), ("id", "1"), *([] if is_named else [("event", "message")])):
            without = {key: it for key, it in event.items() if key != name}
            tries = [without] if name == "id" else [without, event | {name: usual}]
            event = next((it for it in tries if self._schemas.fits(it, self.events.schema, "response")), event)
        return event

    def echoed(self, script: Script, call: Call) -> Script:
        if not (call.body or call.operation.placeholders):
            return script

        def echo(value: Any, schema: Any) -> Any:
            if id(schema) not in self._echoes:
                self._echoes[id(schema)] = Echo(self._operation, schema)
            return self._echoes[id(schema)](value, call, owns_id=False)

        return self.changed(script, echo)

    def changed(self, script: Script, change: Callable[[Any, Any], Any]) -> Script:
        """`change` is given each object that an event carries, and its schema."""

        def one(event: Any) -> Any:
            is_sse = self.events.is_sse and type(event) is dict
            if type(value := parsed(event.get("data")) if is_sse else event) is not dict:
                return event
            new = change(value, self.events.data_schema(event) if is_sse else self.events.schema)
            return event if new == value else event | {"data": new} if is_sse else new

        return Script(list(map(one, script.events)), script.count, script.numbered)

    def stream(self, script: Script, last_id: str = "") -> Stream | None:
        """From the event after the one with `last_id`. None if that was the last."""
        start = self._after(script, last_id.strip()) if last_id and self.events.is_sse else 0
        if start and start >= script.count:
            return None

        def write(index: int) -> bytes:
            piece = self.events.write(script[index])
            return b"id: %d\n" % (index + 1) + re.sub(rb"(?m)^id:.*\n", b"", piece) if script.numbered else piece

        return Stream(_Pieces(write, range(start, script.count)), self._setup.pace or 0)

    def _after(self, script: Script, last_id: str) -> int:
        """An id that the stream does not have starts it again. Events without ids count from 1."""
        events = [] if script.numbered else map(self.events.read, islice(script.events, script.count))
        ids = [as_text(it["id"]) if "id" in it else None for it in events]
        if any(ids):
            return max((number for number, it in enumerate(ids, 1) if it == last_id), default=0)
        return int(last_id) if re.fullmatch("[0-9]{1,10}", last_id) and int(last_id) <= script.count else 0


def _label(value: Any) -> str:
    """What an event calls its kind."""
    if type(value) is not dict:
        return str(value)
    names = (it for it in ("event", "type", "kind", "object", "data") if type(value.get(it)) is str)
    return str(value.get(next(names, ""), ""))[:60]


def _place(event: Any) -> int:
    """-1 for one that opens a stream, 1 for one that closes it, and 0 for the rest."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", " ", _label(event)).lower()
    is_first, is_last = (bool(re.search(rf"(?<![a-z])({it})(?![a-z])", words)) for it in (_FIRST, _LAST))
    return is_last - is_first
