"""Finding recorded calls by a stub's kind of match, so that every client's assertion means and says the same."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json

from mockapi.control.asked import Asked, Slow
from mockapi.control.calls.journal import QUICK
from mockapi.core.absent import ABSENT
from mockapi.engine.engine import Engine
from mockapi.limits.coverage import Subject
from mockapi.sandbox.journal import Entry
from mockapi.sandbox.matching import Match
from mockapi.spec import Invalid, MalformedBody, Request, UnsupportedMedia
from mockapi.spec.media import parse_query
from mockapi.spec.request import header_key

type Place = tuple[str, ...]
ROUTE = ("operation", "method", "path")
SHOWN_CALLS, SHOWN_TEXT = 5, 200


class Recorded:
    """A journal entry as a candidate for a match."""

    def __init__(self, engine: Engine, entry: Entry) -> None:
        self._engine, self.entry, detail = engine, entry, entry.detail
        self.request = detail.request if detail else Request(entry.method, entry.path, entry.query, {})
        self.is_whole = detail is not None and len(detail.request.body) >= detail.request_size
        self._operation = engine.profile.document.operations.get(entry.operation or "")
        self._inputs: tuple[dict[str, Any], Any] | None = None

    @property
    def subject(self) -> Subject:
        if self._operation:
            return self._engine.routes[self._operation].subject
        return Subject(self.entry.operation or "", self.entry.method, self.entry.path)

    def inputs(self) -> tuple[dict[str, Any], Any]:
        self._inputs = self._inputs or self._decode()
        return self._inputs

    def _decode(self) -> tuple[dict[str, Any], Any]:
        """A call that broke the document was still made, so its body is read as well as can be."""
        _, path_params, miss = self._engine.routes.find(self.request)
        if self._operation and not miss:
            with suppress(Invalid, MalformedBody, UnsupportedMedia):
                inputs = self._operation.decode(self.request, path_params, strict=False)
                if inputs.body is not None or not self.request.body:
                    return inputs.params, inputs.body
        if "urlencoded" in self.request.headers.get("content-type", ""):
            form = parse_query(self.request.body.decode(errors="replace"))
            return {}, {name: values[0] if len(values) == 1 else values for name, values in form.items()}
        with suppress(DecodeError, RecursionError, UnicodeError):
            return {}, json.decode(self.request.body)
        return {}, self.request.body


def find_matches(asked: Asked) -> Any:
    engine, written, times = asked.engine, asked.body["match"], asked.body.get("times")
    entries, total = asked.sandbox.journal.kept(), asked.sandbox.journal.total

    def answer() -> Any:
        calls, match = [Recorded(engine, it) for it in entries], Match.of(written)
        needs_whole = "headers" in written or "body" in written
        found = [it for it in calls if (it.is_whole or not needs_whole) and match.picks(it)]
        route = Match.of({name: written[name] for name in (*ROUTE, "query") if name in written})
        unknown = total - len(calls) + sum(needs_whole and not it.is_whole and route.picks(it) for it in calls)
        holds = bool(found) if times is None else len(found) == times and not unknown
        return {
            "requests": [engine.transcript.describe(it.entry, exchange=True) for it in found],
            "failure": None if holds else "\n".join(_failure(engine, written, times, calls, found, unknown)),
        }

    return answer() if len(entries) <= QUICK else Slow(answer)


def _failure(
    engine: Engine, written: dict[str, Any], times: int | None, calls: list[Recorded], found: list[Recorded], lost: int
) -> Iterator[str]:
    wanted = "a call" if times is None else f"{times} call{'s' * (times != 1)}"
    yield f"Expected {wanted} matching {_spelled(written, 10 * SHOWN_TEXT)}, and found {len(found) or 'none'}."
    yield from (f"  #{it.entry.id} {engine.transcript.line(it.entry)}" for it in found[-SHOWN_CALLS:])
    if lost:
        yield f"The journal has not kept enough of {lost} other call{'s' * (lost != 1)} to tell whether they match."
    if not calls:
        yield "No call reached the sandbox."
    if len(found) >= (1 if times is None else times):
        return
    conditions = [(place, value, Match.of(_nested(place, value))) for place, value in _leaves(written, ())]
    others = list({it for it in calls if it.is_whole}.difference(found))
    unmet = {it: [(place, value) for place, value, match in conditions if not match.picks(it)] for it in others}
    others.sort(key=lambda it: (sum(place[0] in ROUTE for place, _ in unmet[it]), len(unmet[it]), -it.entry.id))
    if others:
        yield "The nearest calls:"
    for call in others[:SHOWN_CALLS]:
        described = engine.transcript.describe(call.entry, exchange=True)
        yield f"  #{call.entry.id} {described['line']}"
        for place, value in unmet[call]:
            yield f"      {'.'.join(place)} is {_spelled(_sent(described, call, place))}, not {_spelled(value)}"


def _leaves(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    """Each condition of a match by itself."""
    if place and not (isinstance(value, Mapping) and value):
        yield place, value
    else:
        for name, member in value.items():
            yield from _leaves(member, (*place, name))


def _nested(place: Place, value: Any) -> Any:
    for name in reversed(place):
        value = {name: value}
    return value


def _sent(described: dict[str, Any], call: Recorded, place: Place) -> Any:
    """Read from the journal's description of the call, in which credentials are masked."""
    request = described.get("request") or {"headers": {}, "params": None, "json": None, "body": ""}
    query = {name: it[0] if len(it) == 1 else it for name, it in parse_query(described["query"]).items()}
    form = "urlencoded" in call.request.headers.get("content-type", "") and parse_query(request["body"])
    if place[0] == "body" and request["json"] is None:
        fields = form and form.get(place[1] + "".join(f"[{it}]" for it in place[2:]) if place[1:] else "")
        return fields[0] if fields else request["body"] or ABSENT
    value: Any = described | {
        "query": (request["params"] or {}) | query,
        "headers": request["headers"],
        "body": request["json"],
    }
    for name in place:
        if not isinstance(value, Mapping):
            return ABSENT
        value = value.get(header_key(name) if place[0] == "headers" else name, ABSENT)
    return value


def _spelled(value: Any, longest: int = SHOWN_TEXT) -> str:
    text = "absent" if value is ABSENT else json.format(json.encode(value), indent=0).decode()
    return text if len(text) <= longest else text[:longest] + "..."
