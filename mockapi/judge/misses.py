"""Rules on the test itself: a pass means nothing if the calls or the faults missed their mark."""

from collections.abc import Iterator
from itertools import islice, takewhile

from msgspec import json

from mockapi.core.finding import Finding
from mockapi.core.time import real_time
from mockapi.core.wording import printable
from mockapi.engine.engine import Engine
from mockapi.judge.finding import MAX_CITED, finding
from mockapi.judge.refusal import oauth_of
from mockapi.sandbox.journal import Entry
from mockapi.sandbox.sandbox import Sandbox

MAX_QUOTED = 300
MOST_STRAYS = 100


def missed_marks(engine: Engine, sandbox: Sandbox, origin: str) -> list[Finding]:
    if not sandbox.journal.total:
        advice = f"No call went to the default sandbox either. Give the client the base URL {origin} and"
        where = _strays(engine, sandbox) or f"{advice} this sandbox's token."
        return [finding("no-calls", True, f"The journal is empty. {where}")]
    if all("endpoint" in oauth_of(it) for it in sandbox.journal.entries) and (strays := _strays(engine, sandbox)):
        return [finding("no-calls", True, f"The client got a token, and made no call with it. {strays}")]
    return [*_unused_faults(sandbox), *_bad_calls(engine, sandbox)]


def _strays(engine: Engine, sandbox: Sandbox) -> str | None:
    """A call that names no sandbox goes to a ready-made one, whose clock says how much of its journal is recent."""
    age = real_time() - sandbox.started_at
    for name in engine.profile.fixture.sandboxes:
        other = engine.sandboxes.by_id[name]
        if other is sandbox or other.last_used < sandbox.started_at:
            continue
        if strays := _since(other, other.clock.now() - round(age * other.clock.speed)):
            count = f"{len(strays)} call{'s' * (len(strays) > 1)}"
            return (
                f"Meanwhile {count} went to the sandbox {name}, {_credential(strays[0])}: "
                f"{engine.transcript.line(strays[0])}. Give the client this sandbox's token."
            )
    return None


def _since(sandbox: Sandbox, instant: int) -> list[Entry]:
    return list(islice(takewhile(lambda it: it.at >= instant, reversed(sandbox.journal.entries)), MOST_STRAYS))


def _credential(entry: Entry) -> str:
    if entry.secrets:
        return "with an unknown token"
    return "with that sandbox's token" if entry.token else "with no token"


def _unused_faults(sandbox: Sandbox) -> Iterator[Finding]:
    faults, journal = sandbox.faults, sandbox.journal
    for fault in faults.active:
        if not fault.struck:
            asked = printable(json.encode(fault.asked).decode())[:MAX_QUOTED]
            why = f"Of the calls since, {fault.seen} matched it." if fault.seen else "No call since has matched it."
            yield finding("unused-fault", True, f"The fault {asked} never struck. {why}")
    known = {it.id for it in faults.active} | {it.fault["id"] for it in journal.entries if it.fault}
    if not journal.dropped and (cleared := faults.last_id - len(known)) > 0:
        yield finding("unused-fault", True, f"{cleared} of {faults.last_id} faults were cleared before they struck.")


def _bad_calls(engine: Engine, sandbox: Sandbox) -> Iterator[Finding]:
    failed = [it for it in sandbox.journal.kept() if not it.succeeded]
    unknown = [it for it in failed if it.operation is None and it.status in (404, 405) and not it.fault]
    invalid = [it for it in failed if it.invalid]
    for rule, what, entries in (
        ("unknown-operation", "matched no operation", unknown),
        ("invalid-request", "broke the document", invalid),
    ):
        if entries:
            described = engine.transcript.describe(entries[0], exchange=True)
            answer = printable(described.get("response", {}).get("body", ""))[:MAX_QUOTED]
            count = f"{len(entries)} calls {what}, the first being" if entries[1:] else f"A call {what}:"
            yield finding(
                rule, True, f"{count} {described['line']} {answer}".strip(), [it.id for it in entries[:MAX_CITED]]
            )
