"""Results for people and for CI. What the client sent or printed always stays text."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import click
from msgspec import json

from mockapi.check.result import Request, Result
from mockapi.core.time import SECOND, parse_instant
from mockapi.core.wording import printable

COLOURS = {"pass": "green", "warn": "yellow", "fail": "red", "waived": "cyan", "skipped": None}
MARKS = {"pass": ".", "warn": "w", "fail": "F", "waived": "x", "skipped": "s"}
TIMELINE = 8
OUTPUT_LINES = 6
WIDTH = 116


def mark(result: Result) -> str:
    return click.style(MARKS[result.verdict], fg=COLOURS[result.verdict])


def table(results: Sequence[Result]) -> Iterator[str]:
    width = max(len(printable(it.scenario.name)) for it in results)
    for result in results:
        rules = ", ".join(dict.fromkeys(it["rule"] for it in result.findings))
        about = result.skipped or result.scenario.about + (f" -> {rules}" if rules else "")
        verdict = click.style(result.verdict.ljust(7), fg=COLOURS[result.verdict])
        yield f"{verdict}  {printable(result.scenario.name).ljust(width)}  {printable(about)}"
    warned = [f"{it.scenario.name}: {line}" for it in results if it.verdict == "warn" for line in _findings(it)]
    if warned:
        yield click.style("\nWarnings", bold=True)
        yield from map(_wrapped, warned)
    for result in results:
        if result.verdict == "fail":
            yield click.style(f"\nFailed: {printable(result.scenario.name)}", fg="red", bold=True)
            yield from map(_wrapped, _findings(result))
            yield from (f"    {line}" for line in _evidence(result))


def summary(results: Sequence[Result]) -> str:
    counts = Counter(it.verdict for it in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in COLOURS if counts[verdict])


def as_json(results: Sequence[Result]) -> bytes:
    scenarios = [
        {
            "name": it.scenario.name,
            "verdict": it.verdict,
            "findings": it.findings,
            "description": it.scenario.about,
            "action": it.scenario.action,
            "skipped": it.skipped,
            "exit_status": it.status,
            "seconds": round(it.seconds, 3),
            "output": it.output,
            "requests": it.requests[:100],
        }
        for it in results
    ]
    return json.format(json.encode({"scenarios": scenarios})) + b"\n"


def as_junit(results: Sequence[Result], target: str, seconds: float) -> bytes:
    """JUnit has no warnings, so they pass, with their text as output. A waived failure is skipped."""
    counts = Counter(it.verdict for it in results)
    totals = {"tests": len(results), "failures": counts["fail"], "errors": 0, "time": f"{seconds:.3f}"}
    root = Element("testsuites", {name: str(it) for name, it in totals.items()})
    skipped = str(counts["skipped"] + counts["waived"])
    suite = SubElement(root, "testsuite", root.attrib, name=printable(f"mockapi check {target}"), skipped=skipped)
    for result in results:
        name, lines = printable(result.scenario.name), [printable(it) for it in _findings(result)]
        case = SubElement(suite, "testcase", classname="mockapi.check", name=name, time=f"{result.seconds:.3f}")
        text = "\n".join([*lines, *_evidence(result)])
        if result.verdict == "fail":
            SubElement(case, "failure", type=result.findings[0]["rule"], message=lines[0]).text = text
        elif result.verdict in ("skipped", "waived"):
            SubElement(case, "skipped", message=result.skipped or f"Waived. {lines[0]}")
        elif lines:
            SubElement(case, "system-out").text = text
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _findings(result: Result) -> list[str]:
    return [f"{it['rule']}: {it['message']}" for it in result.findings]


def _wrapped(text: str) -> str:
    return textwrap.fill(printable(text), WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)


def _evidence(result: Result) -> list[str]:
    """The timeline, how the command ended, and the end of what it printed."""
    requests = result.requests
    lines = [_event(it, parse_instant(requests[0]["at"])) for it in requests[:TIMELINE]]
    lines += [f"and {len(requests) - TIMELINE} more calls"] if len(requests) > TIMELINE else []
    lines.append("ended by mockapi" if result.status is None else f"exit status {result.status}")
    lines += [f"| {line}" for line in result.output.strip().splitlines()[-OUTPUT_LINES:]]
    return [printable(it) for it in lines]


def _event(request: Request, start: int) -> str:
    target = request["path"] + (f"?{request['query']}" if request["query"] else "")
    words = [f"#{request['id']} {(parse_instant(request['at']) - start) / SECOND:7.3f} s ", request["method"]]
    words += [target if len(target) <= 60 else f"{target[:57]}...", "->", str(request["status"] or "reset")]
    words += [request["error"], request["retry_after"] and f"(Retry-After: {request['retry_after']})"]
    words += [request["stream"] and "({events} events, {ended})".format_map(request["stream"])]
    words += [request["idempotency_key"] and f"key {request['idempotency_key'][:40]}"]
    return " ".join(filter(None, words))
