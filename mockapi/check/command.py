"""The options of `mockapi check`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mockapi.core.settings import split_commas
lazy from mockapi.check.check import Options, run

FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
INTERRUPTED = 130


def _repeatable(name: str, metavar: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(name, metavar=metavar, multiple=True, callback=split_commas, help=f"{help} Repeatable.")


@click.command()
@click.argument("target")
@click.argument("command", nargs=-1, metavar="-- COMMAND...")
@click.option("--read", metavar="OP", help="The operation that `read` means: its id, or as in 'GET /things'.")
@click.option("--write", metavar="OP", help="The operation that `write` means.")
@click.option("--list", metavar="OP", help="The operation whose pages `list` walks.")
@click.option("--stream", metavar="OP", help="The operation whose stream `stream` reads to its end.")
@_repeatable("--limit", "60/minute", "Add a limit to every plan.")
@click.option("--dialect", metavar="NAME", help="The rate-limit headers and refusals: a built-in name or a file.")
@click.option("--plan", metavar="NAME", help="The plan whose limits are tried. The default is the fixture's.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The server's port. The default is a free one.")
@click.option("--stateless", is_flag=True, help="Keep no records: every call stands alone.")
@click.option("--ref-root", metavar="DIR", help="The folder that the document's references may reach into.")
@click.option("--upstream", metavar="URL", help="Pass admitted, valid calls to this real server, writes included.")
@click.option(
    "--upstream-header", metavar="'NAME: VALUE'", multiple=True, help="A header for the upstream. Repeatable."
)
@_repeatable("--only", "NAME", "Run just this scenario. * is a wildcard.")
@_repeatable("--waive", "NAME", "Run this scenario, but do not let it fail the check. * is a wildcard.")
@click.option("--scenarios", is_flag=True, help="List the scenarios, and run none.")
@click.option(
    "--deadline",
    metavar="SECONDS",
    type=click.IntRange(1, 3600),
    default=10,
    show_default=True,
    help="How long COMMAND may run after its first refusal.",
)
@click.option("--json", type=FILE, help="Write the results as JSON.")
@click.option("--junit", type=FILE, help="Write the results as JUnit XML.")
def check(**options: Any) -> None:
    """Test how a client handles TARGET's refusals and faults.

    COMMAND makes one call through the client, with MOCKAPI_URL, MOCKAPI_TOKEN and MOCKAPI_ACTION (read, write, list
    or stream) from its environment. It exits 0 if the call succeeded, 3 if the client reported an API error, and 4 if
    it does not support the action. It runs once for each scenario.

    The exit status is 0 if nothing failed, 1 if something did, and 2 on misuse.
    """
    try:
        raise SystemExit(run(Options(**options)))
    except KeyboardInterrupt:  # click would exit 1, which says that the client failed
        raise SystemExit(INTERRUPTED) from None
