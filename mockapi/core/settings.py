"""The options of `mockapi serve`."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

DEFAULT_TARGET = "hosttracker"
ONE_WORKER = "mockapi runs in one worker: each further one would keep its own counters, and multiply every quota."
PERIODS = {"second": ("s", "sec"), "minute": ("m", "min"), "hour": ("h", "hr"), "day": ("d",), "month": ("mo",)}


class Settings(Struct, frozen=True):
    target: str = DEFAULT_TARGET
    host: str = "127.0.0.1"
    port: int = 8000
    plan: str | None = None
    now: str | None = None
    speed: float | None = None
    seed: int | None = None
    latency: float | None = None
    limit: Sequence[str] = ()
    dialect: str | None = None
    strict_auth: bool = False
    control_token: str | None = None
    allow_host: Sequence[str] = ()
    certfile: str | None = None
    keyfile: str | None = None
    quiet: bool = False
    stateless: bool = False
    watch: bool = False
    ref_root: str | None = None
    allow_outbound: Sequence[str] = ()
    upstream: str | None = None
    upstream_header: Sequence[str] = ()
    upstream_timeout: float = 30
    record: str | None = None
    exit_with: int | None = None


def parse_limit(text: str) -> tuple[str, dict[str, Any]]:
    """`60/minute` as a fixture would state it."""
    found = re.fullmatch(r"([0-9]{1,15})/([a-z]+)", text.lower().replace(" ", ""))
    for period, short in PERIODS.items():
        if found and found[2] in (period, f"{period}s", *short):
            return f"per_{period}", {"allow": int(found[1]), "per": period, "by": ["token"]}
    raise ValueError(f'"{text}" is not a limit. Write it like 60/minute. Periods are {", ".join(PERIODS)}.')


def split_commas(context: object, parameter: object, values: tuple[str, ...]) -> tuple[str, ...]:
    """A click callback. A repeatable option may also be a list with commas, as in an environment variable."""
    return tuple(it.strip() for value in values for it in value.split(",") if it.strip())
