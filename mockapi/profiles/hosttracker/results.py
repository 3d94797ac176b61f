"""Check results. None is stored: a page is worked out from the timelines of the monitors that it covers."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from heapq import merge
from io import BytesIO
from typing import Any

from msgspec import Struct, structs
lazy from PIL import Image

from mockapi.answers.behaviour import Handler
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import history, listing, monitor_reads, store, timeline
from mockapi.profiles.hosttracker.problems import not_found
from mockapi.profiles.hosttracker.timeline import Phase
from mockapi.sandbox.records import Record

FEED_SECONDS = 30 * store.DAY
PICTURES = ("png", "jpeg", "webp")
Check = tuple[Record, Phase, int]


class Selection(Struct, frozen=True):
    now: int
    start: int
    end: int
    states: Iterable[str] = ("up", "down")
    agents: set[str] | None = None
    numbers: range = range(2**62)

    def parts(self, monitor: Record) -> Iterator[tuple[Phase, range]]:
        """A monitor's selected checks, newest phase first."""
        for stretch in reversed(timeline.stretches(monitor, self.now)):
            phase, turns = stretch.phase, len(stretch.phase.agents)
            found = stretch.numbers(self.start, self.end + 1) if phase.state in self.states else range(0)
            found = range(max(found.start, self.numbers.start), min(found.stop, self.numbers.stop))
            if found and self.agents is None:
                yield phase, found
            elif found and self.agents:
                places = (n for n, it in enumerate(found[:turns]) if phase.agent(it)["id"] in self.agents)
                yield from ((phase, found[it::turns]) for it in places)

    def count(self, monitors: Iterable[Record]) -> int:
        return sum(len(numbers) for it in monitors for _, numbers in self.parts(it))

    def checks(self, monitor: Record, after: Any) -> Iterator[tuple[tuple[int, str, int], Check]]:
        """Newest first, from just past a position: an instant, a monitor's id and a number."""
        own, selection = monitor["id"], self
        if after:
            at, other, number = after
            numbers = range(self.numbers.start, number) if own == other else self.numbers
            selection = structs.replace(self, end=min(self.end, at - (own > other)), numbers=numbers)
        runs = [_backwards(monitor, *it) for it in selection.parts(monitor)]
        return runs[0] if len(runs) == 1 else iter(merge(*runs, reverse=True))


def _backwards(monitor: Record, phase: Phase, numbers: range) -> Iterator[tuple[tuple[int, str, int], Check]]:
    return (((phase.at(it), monitor["id"], it), (monitor, phase, it)) for it in reversed(numbers))


def _view(call: Call, check: Check, expand: Iterable[str]) -> Record:
    return history.result(call, *check, list(expand)) | monitor_reads.expanded(call, check[0], expand)


def serve(call: Call, monitors: list[Record], selection: Selection, expand: Iterable[str]) -> Record:
    walk = partial(listing.feed, call, monitors, selection.checks)
    page = listing.envelope(call, walk, lambda check: _view(call, check, expand))
    if "count" in expand:
        everyone = monitors if "monitorId" in call.params else call.sandbox.records["monitor"]
        total = Selection(selection.now, 0, selection.now).count(everyone)
        page["count"] = {"total": total, "matched": selection.count(monitors)}
    return page


def list_results(call: Call) -> Record:
    params, monitors = call.params, monitor_reads.chosen(call)
    if params.keys() & {"monitorId", "monitor", "url"} or params.get("q"):
        start, end = listing.window(call)
    else:
        start, end = listing.window(call, FEED_SECONDS, most=FEED_SECONDS, hint="Name monitors to read further back.")
    agents = {it.lower() for it in params["location"]} if "location" in params else None
    selection = Selection(store.seconds(call), start, end, params.get("state", ("up", "down")), agents)
    return serve(call, monitors, selection, params.get("expand", ()))


def _named(call: Call) -> Check:
    monitor, named = store.in_path(call, "monitor"), call.params["id"]
    number = int(found[1]) if (found := re.match(r"r(\d{1,15})_", named)) else 0
    for stretch in timeline.stretches(monitor, store.seconds(call)):
        if stretch.phase.first <= number < stretch.stop and named == history.result_id(monitor, number):
            return monitor, stretch.phase, number
    raise not_found("result", named)


def get_result(call: Call) -> Record:
    return listing.masked(call, _view(call, _named(call), ["recheck", *call.params.get("expand", ())]))


def get_snapshot(call: Call) -> Reply:
    result, accepted = history.result(call, *_named(call)), call.request.headers.get("accept", "")
    if not result["hasSnapshot"]:
        raise not_found("snapshot", result["id"])
    kind = call.params.get("as") or next((it for it in PICTURES if f"image/{it}" in accepted), PICTURES[0])
    kind, picture = kind.replace("jpg", "jpeg"), BytesIO()
    headers = {"ETag": f'"{result["id"]}.{kind}"', "Cache-Control": "private, max-age=31536000, immutable"}
    if (held := call.params.get("If-None-Match", "")) == "*" or headers["ETag"] in held:
        return Reply(status=304, content_type=None, headers=headers)
    Image.new("L", (320, 200), 204).save(picture, kind)
    return Reply(picture.getvalue(), 200, f"image/{kind}", headers)


def list_spans(call: Call) -> Record:
    spans = history.span_rows(call, store.in_path(call, "monitor"), *listing.window(call))
    return listing.envelope(call, listing.ascending([(it["firstCheckNumber"], it) for it in spans]))


HANDLERS: dict[str, Handler] = {
    "listResult": list_results,
    "listMonitorResult": list_results,
    "getMonitorResult": get_result,
    "getMonitorResultSnapshot": get_snapshot,
    "listMonitorSpan": list_spans,
}
