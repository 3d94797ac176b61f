"""What `mockapi serve` prints."""

import sys
from contextlib import suppress

from mockapi.control.curl import Curl
from mockapi.core.wording import printable
from mockapi.engine.engine import Engine
from mockapi.sandbox.journal import Entry
from mockapi.sandbox.sandbox import Sandbox


def warn(engine: Engine) -> None:
    for warning in engine.profile.document.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def announce(engine: Engine, url: str) -> None:
    """The first line ends with the URL, for programs that started us on port 0."""
    sandboxes = engine.sandboxes
    rows = [("Sandbox", "Plan", "Token", "")]
    rows += [(it.id, it.plan.name, it.token.value, it.setup.description) for it in sandboxes.by_id.values()]
    widths = [max(len(row[column]) for row in rows) for column in range(4)]
    lines = [f"mockapi serves {engine.profile.document.title} at {url}", f"Dashboard: {url}/_mock/", ""]
    lines += ["  " + "  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows]
    if len(sandboxes.default.tokens) > 1:
        lines += ["", "The default sandbox's tokens:"]
        lines += [f"  {name}: {token.value}" for name, token in sandboxes.default.tokens.items()]
    if engine.accepts_any_credential:
        lines += ["", "Any other credential works too, with counters of its own."]
    lines += ["", f"Try: {Curl(engine).line(url, sandboxes.default)}", ""]
    warn(engine)
    print("\n".join(map(printable, lines)), flush=True)


def log_calls(engine: Engine) -> None:
    def log(sandbox: Sandbox, entry: Entry) -> None:
        with suppress(OSError):  # whoever read the log has gone, as after `| head`
            print(f"[{sandbox.id}] {engine.transcript.describe(entry)['line']}", flush=True)

    engine.log = log
