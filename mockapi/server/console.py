"""What `mockapi serve` prints."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mockapi.control.curl import Curl
from mockapi.control.site import Site
from mockapi.core.wording import printable
from mockapi.engine.engine import Engine
from mockapi.sandbox.journal import Entry
from mockapi.sandbox.sandbox import Sandbox
from mockapi.server.outlet import Outlet


def warnings(engine: Engine) -> list[str]:
    return [f"Warning: {printable(it)}" for it in engine.profile.document.warnings]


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
    if engine.identifier.accepts_any_credential:
        lines += ["", "Any other credential works too, with counters of its own."]
    lines += ["", f"Try: {Curl(engine).line(url, sandboxes.default)}", ""]
    print("\n".join(map(printable, lines)), flush=True)


@contextmanager
def attached(site: Site) -> Iterator[None]:
    """For the length of a block, log calls to standard output and trouble to standard error, without ever blocking."""
    with Outlet(sys.stdout.fileno()) as calls, Outlet(sys.stderr.fileno()) as trouble:

        def log(sandbox: Sandbox, entry: Entry) -> None:
            calls.write(f"[{sandbox.id}] {site.engine.transcript.line(entry)}\n")

        logging.basicConfig(stream=trouble, format="%(message)s")
        for warning in warnings(site.engine):
            trouble.write(f"{warning}\n")
        site.engine.log = None if site.settings.quiet else log
        yield
