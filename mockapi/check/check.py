"""`mockapi check`, from its options to its exit status."""

import shutil
import signal
import time
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import click
from msgspec import Struct

from mockapi.check import output
from mockapi.check.process import adopting_orphans, shared_bytecode
from mockapi.check.result import Result
from mockapi.check.runner import Runner
from mockapi.check.scenario import Scenario
from mockapi.check.scenarios import plan_scenarios
from mockapi.control.client import ControlError
from mockapi.control.launch import LaunchError, launch
from mockapi.core.settings import Settings
from mockapi.core.wording import not_one_of, printable
from mockapi.engine.profile import Profile, load_profile
from mockapi.spec import FileError, Operation

ACTIONS = ("read", "write", "list", "stream")
SERVE_OPTIONS = ("limit", "dialect", "port", "ref_root", "upstream", "upstream_header")


class Options(Struct, frozen=True):
    target: str
    command: Sequence[str]
    read: str | None
    write: str | None
    list: str | None
    stream: str | None
    limit: Sequence[str]
    dialect: str | None
    plan: str | None
    port: int
    stateless: bool
    ref_root: str | None
    upstream: str | None
    upstream_header: Sequence[str]
    only: Sequence[str]
    waive: Sequence[str]
    scenarios: bool
    deadline: int
    json: Path | None
    junit: Path | None


class Misuse(click.ClickException):
    exit_code = 2

    def __init__(self, problem: object) -> None:
        super().__init__("\n".join(map(printable, str(problem).splitlines())))


def run(options: Options) -> int:
    began = time.monotonic()
    profile = _load(options)
    plans, plan_name = profile.fixture.plans, options.plan or profile.fixture.default_plan
    if plan_name not in plans:
        raise Misuse(f"--plan: {not_one_of(plan_name, 'a plan', plans)}")
    operations = _operations(profile, options)
    scenarios = plan_scenarios(profile, plans[plan_name], operations)
    chosen, waived = _choose(scenarios, options.only), _named(scenarios, options.waive, "--waive")
    if not options.scenarios:
        _vet_command(options.command)
    for action in ACTIONS:
        it = operations.get(action)
        click.echo(printable(f"{action:6}  " + (f"{it.method} {it.path} ({it.id})" if it else "none")))
    if options.scenarios:
        width = max(len(it.name) for it in chosen)
        click.echo("\n" + "\n".join(printable(f"{it.name.ljust(width)}  {it.action:6}  {it.about}") for it in chosen))
        return 0

    for ending in (signal.SIGTERM, signal.SIGHUP):  # the commands are in sessions of their own, so we must end them
        signal.signal(ending, signal.default_int_handler)
    try:
        for path in filter(None, (options.json, options.junit)):
            path.parent.mkdir(parents=True, exist_ok=True)
        with adopting_orphans(), launch(options.target, *_served(options)) as server, shared_bytecode() as variables:
            click.echo(f"Running {len(chosen)} scenario{'s' * (len(chosen) > 1)} ", nl=False, err=True)
            plan, command, deadline = plans[plan_name], options.command, options.deadline
            runner = Runner(server, profile, plan, operations, command, deadline, waived, _show_progress, variables)
            try:
                results = runner.check(chosen)
            finally:
                click.echo(err=True)
        return _finish(results, len(results) < len(chosen), options, time.monotonic() - began)
    except (LaunchError, ControlError, OSError) as problem:
        raise Misuse(problem) from None


def _served(options: Options) -> Iterator[str]:
    """The options that go on to `mockapi serve`."""
    for name in SERVE_OPTIONS:
        given = getattr(options, name)
        yield from (f"--{name.replace('_', '-')}={it}" for it in (given if isinstance(given, tuple) else [given]) if it)
    if options.stateless:
        yield "--stateless"


def _load(options: Options) -> Profile:
    settings = Settings(stateless=options.stateless, **{name: getattr(options, name) for name in SERVE_OPTIONS})
    try:
        return load_profile(options.target, settings)
    except ValueError as problem:
        raise Misuse(f"--limit: {problem}") from None
    except FileError as problem:
        raise Misuse(problem) from None


def _operations(profile: Profile, options: Options) -> dict[str, Operation]:
    every = list(profile.document.operations.values())
    known = {it.id: it for it in every} | {f"{it.method} {it.path}": it for it in every}
    found = {}
    for action in ACTIONS:
        if name := getattr(options, action) or (profile.fixture.check or {}).get(action):
            if name not in known:
                raise Misuse(f"--{action}: {not_one_of(name, 'an operation', known)}")
            found[action] = known[name]
    if not found:
        some = ", ".join(it.id for it in every[:10])
        raise Misuse(
            "Say which operation the command calls, with --read, --write, --list or --stream, or under `check` in the "
            f"fixture. The first ones are: {some}."
        )
    return found


def _named(scenarios: Sequence[Scenario], patterns: Sequence[str], option: str) -> set[str]:
    names, found = [it.name for it in scenarios], set()
    for pattern in patterns:
        if not (matching := {name for name in names if fnmatchcase(name, pattern)}):
            raise Misuse(f"{option}: {not_one_of(pattern, 'a scenario', names)} --scenarios lists them all.")
        found |= matching
    return found


def _choose(scenarios: list[Scenario], patterns: Sequence[str]) -> list[Scenario]:
    """A scenario brings its action's plain run with it."""
    names = _named(scenarios, patterns or ["*"], "--only")
    actions = {it.action for it in scenarios if it.name in names}
    return [it for it in scenarios if it.name in names or (it.plain and it.action in actions)]


def _vet_command(command: Sequence[str]) -> None:
    if not command:
        raise Misuse("Give the command after --, as in: mockapi check hosttracker -- python call.py")
    if not shutil.which(command[0]):
        raise Misuse(f"{command[0]} is not a program that can be run. Give the command as separate words after --.")


def _show_progress(result: Result) -> None:
    click.echo(output.mark(result), nl=False, err=True)


def _finish(results: Sequence[Result], stopped: bool, options: Options, seconds: float) -> int:
    click.echo("\n" + "\n".join(output.table(results)))
    failed = any(it.verdict == "fail" for it in results)
    if failed and stopped:
        click.echo("\nA plain call failed, so no other scenario was run. Make the command succeed first.")
    click.echo(f"\n{output.summary(results)} in {seconds:.1f} s")
    if options.json:
        options.json.write_bytes(output.as_json(results))
    if options.junit:
        options.junit.write_bytes(output.as_junit(results, options.target, seconds))
    if not failed and not any(it.verdict in ("pass", "warn") for it in results):
        raise Misuse("The command carried out none of the actions, so nothing was checked.")
    return int(failed)
