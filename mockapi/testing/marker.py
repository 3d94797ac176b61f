"""Reads what a test's `mockapi` markers ask for."""

import os
from collections.abc import Callable, Container, Iterable, Mapping
from pathlib import Path
from typing import Any

import pytest
from msgspec import Struct

from mockapi.core import bundled
from mockapi.core.time import format_instant, parse_instant

SANDBOX_OPTIONS = (
    *("plan", "now", "seed", "from_", "speed", "latency", "records"),
    *("page_size", "odd_pages", "stock", "token_lifetime"),
)
SERVE_OPTIONS = (
    *("limit", "dialect", "strict_auth", "stateless", "watch", "ref_root", "allow_outbound", "upstream"),
    *("upstream_header", "upstream_timeout", "record", "host", "port", "allow_host", "certfile", "keyfile"),
)
FLAGS = ("strict-auth", "stateless", "watch")
OPTIONS = ("target", *SANDBOX_OPTIONS, *SERVE_OPTIONS, "real_time")


class MarkerError(Exception):
    pass


class Wanted(Struct, frozen=True):
    target: str | None
    serve: tuple[str, ...]
    """Options of `mockapi serve`."""
    sandbox: dict[str, Any]
    real_time: bool


def read_markers(test: pytest.Item) -> Wanted:
    """The markers of a module, a class and a test add up, and the nearest wins."""
    given: dict[str, Any] = {}
    for marker in test.iter_markers("mockapi"):
        if len(marker.args) > 1:
            raise MarkerError('The marker takes one target. Name the rest, as in plan="trial".')
        named = {"from_" if name == "from" else name: value for name, value in marker.kwargs.items()}
        given = named | dict(zip(["target"], marker.args, strict=False)) | given
    if unknown := given.keys() - set(OPTIONS):
        raise MarkerError(f"The marker has no option {min(unknown)}. Its options are {', '.join(OPTIONS)}.")
    real_time = bool(given.get("real_time"))
    if given.get("speed") and not real_time:
        raise MarkerError("The clock is frozen while sleeps move it, so speed needs real_time=True.")

    if isinstance(given.get("now"), str):
        try:
            given["now"] = format_instant(parse_instant(given["now"]))  # every spelling that `--now` takes
        except ValueError as problem:
            raise MarkerError(f"now: {problem}") from None

    root = test.config.rootpath
    folders = [test.path.parent, *(it for it in test.path.parent.parents if it.is_relative_to(root))]
    folders.append(test.config.invocation_params.dir)
    if target := given.get("target"):
        target = _locate(target, bundled.profiles(), folders)
    elif target := test.config.getini("mockapi_target"):
        target = _locate(target, bundled.profiles(), [root])

    for name in ("dialect", "ref_root", "certfile", "keyfile"):
        if given.get(name):
            built_in = {*bundled.dialects(), "none"} if name == "dialect" else ()
            given[name] = _locate(given[name], built_in, folders, Path.is_dir if name == "ref_root" else Path.is_file)
    if given.get("record"):
        given["record"] = folders[0] / _locate(given["record"], (), ())
    serve = [word for name in SERVE_OPTIONS for word in _words(name.replace("_", "-"), given.get(name))]
    sandbox = {"speed": int(real_time)} | {name: given[name] for name in SANDBOX_OPTIONS if given.get(name) is not None}
    return Wanted(target or None, tuple(serve), sandbox, real_time)


def _words(option: str, value: object) -> list[str]:
    """An option as the command line spells it. A list repeats it, and so does a dictionary of headers."""
    if isinstance(value, Mapping):
        value = [f"{name}: {it}" for name, it in value.items()]
    values = value if isinstance(value, list | tuple) else [value]
    return [f"--{option}" if option in FLAGS else f"--{option}={it}" for it in values if it]


def _locate(
    name: object, built_in: Container[str], folders: Iterable[Path], exists: Callable[[Path], bool] = Path.is_file
) -> str:
    """What is found nowhere is left for the server, whose message lists the built-in names."""
    if not isinstance(name, str | os.PathLike):
        raise MarkerError(f"The marker needs a name or a path, not {name!r}.")
    files = () if name in built_in else (folder / name for folder in folders)
    return str(next((it.resolve() for it in files if exists(it)), name))
