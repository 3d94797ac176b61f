"""The command line. What a command needs is imported when it runs, to keep start-up short."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mockapi.core.settings import DEFAULT_TARGET, ONE_WORKER, Settings, parse_limit, split_commas
lazy from mockapi.check.command import check
lazy from mockapi.cli.starter import starter
lazy from mockapi.cli.validation import validation
lazy from mockapi.server import master as server
lazy from mockapi.spec import FileError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["serve", "check", "validate", "init"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "check":
            return check
        return super().get_command(ctx, cmd_name)


class Lines(click.types.StringParamType):
    """Values that hold spaces and commas, and so take a line each in an environment variable."""

    envvar_list_splitter = "\n"


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="mockapi")
def main() -> None:
    """The mock server that runs out of quota."""


def _option(name: str, help: str, **options: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    variable = "MOCKAPI_" + name.upper().replace("-", "_")
    return click.option(f"--{name}", help=help, envvar=variable, show_default="default" in options, **options)


@main.command()
@click.argument("target", default=DEFAULT_TARGET, envvar="MOCKAPI_TARGET")
@_option("host", "The address to listen on.", default="127.0.0.1")
@_option("port", "The port. 0 picks a free one.", default=8000, type=click.IntRange(0, 65535))
@_option("plan", "The default sandbox's plan.", metavar="NAME")
@_option("now", "Where its clock starts, frozen unless --speed is given.", metavar="INSTANT")
@_option("speed", "How fast its clock runs. 1 is real time.", type=float)
@_option("seed", "The seed of its random values.", type=int)
@_option("limit", "Add a limit to every plan. Repeatable.", metavar="60/minute", multiple=True, callback=split_commas)
@_option("dialect", "A vendor's headers, refusals and credentials: a built-in name or a file.", metavar="NAME")
@_option("strict-auth", "Accept only the tokens that this server issued.", is_flag=True)
@_option(
    "latency", "Simulate response times. 1 is the documented ones.", metavar="SCALE", type=click.FloatRange(0, 100)
)
@_option("control-token", "Guard the control API with this bearer token.", metavar="SECRET")
@_option(
    "allow-host",
    "A dotted host name for the control API. Repeatable.",
    metavar="NAME",
    multiple=True,
    callback=split_commas,
)
@_option("certfile", "Serve TLS with this PEM certificate.", metavar="FILE")
@_option("keyfile", "The certificate's key.", metavar="FILE")
@_option("quiet", "Log no requests.", is_flag=True)
@_option("stateless", "Keep no records: every call stands alone.", is_flag=True)
@_option("watch", "Reload when the document, the fixture or the handlers change.", is_flag=True)
@_option("ref-root", "The folder that the document's references may reach into.", metavar="DIR")
@_option(
    "allow-outbound",
    "A host that webhooks may go to. Repeatable.",
    metavar="HOST",
    multiple=True,
    callback=split_commas,
)
@_option("upstream", "Pass admitted, valid calls to this real server.", metavar="URL")
@_option(
    "upstream-header", "A header for the upstream. Repeatable.", metavar="'NAME: VALUE'", multiple=True, type=Lines()
)
@_option(
    "upstream-timeout",
    "How long the upstream may take to answer.",
    default=30,
    metavar="SECONDS",
    type=click.FloatRange(0, 3600, min_open=True),
)
@_option("record", "Write the upstream's answers to a fixture that replays them.", metavar="FILE")
@_option("workers", "", type=int, default=1, hidden=True)
@_option("exit-with", "Stop when the process with this id has ended.", type=int, hidden=True)
def serve(workers: int, **options: Any) -> None:
    """Serve TARGET: a built-in profile, a fixture file or an OpenAPI document.

    TARGET and every option can be set in the environment, as MOCKAPI_TARGET, MOCKAPI_PORT and so on.
    """
    gc.disable()  # starting makes many objects and no garbage, and the worker turns it on again
    if workers != 1:
        raise click.ClickException(ONE_WORKER)
    try:
        for limit in options["limit"]:
            parse_limit(limit)
    except ValueError as problem:
        raise click.BadParameter(str(problem), param_hint="--limit") from None
    try:
        server.serve(Settings(**options))
    except server.StartError as problem:
        raise click.ClickException(str(problem)) from None


@main.command()
@click.argument("target", envvar="MOCKAPI_TARGET")
@_option("ref-root", "The folder that the document's references may reach into.", metavar="DIR")
def validate(target: str, ref_root: str | None) -> None:
    """Check TARGET, and report every mistake in it."""
    try:
        validation(Settings(target, ref_root=ref_root))
    except FileError as problem:
        raise SystemExit(str(problem)) from None


@main.command()
@click.argument("document", type=click.Path(path_type=Path))
def init(document: Path) -> None:
    """Write a commented starter fixture for DOCUMENT to standard output."""
    try:
        click.echo(starter(document), nl=False)
    except FileError as problem:
        raise SystemExit(str(problem)) from None
