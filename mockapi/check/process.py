"""One run of the command under test."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self
lazy import ctypes

MAX_OUTPUT = 2000
"""Bytes kept from the end of what it prints."""
PR_SET_CHILD_SUBREAPER = 36


class Process:
    """As a context manager, it ends the command and its children."""

    def __init__(self, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self._tail = b""
        self._popen = subprocess.Popen(
            command,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._popen:
            children = _descendants(self._popen.pid) if self._popen.returncode is None else []
            for group in (self._popen.pid, *children):  # some, such as `timeout`, lead a group of their own
                with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of only zombies
                    os.killpg(group, signal.SIGKILL)

    @property
    def output(self) -> str:
        return self._tail.decode(errors="replace")

    def wait(self, seconds: float) -> int | None:
        """Its exit status, or None if it is still running after so long."""
        assert self._popen.stdout
        pipe, end = self._popen.stdout.fileno(), time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and select.select([pipe], [], [], left)[0]:
            if not (chunk := os.read(pipe, 2**16)):
                break
            self._tail = (self._tail + chunk)[-MAX_OUTPUT:]
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(max(0, end - time.monotonic()))
        return self._popen.returncode


@contextmanager
def adopting_orphans() -> Iterator[None]:
    """A command's child that leaves its session, as a daemon does, falls to this process, and ends with the block."""
    if sys.platform != "linux":
        yield
        return
    earlier, prctl = set(_children(os.getpid())), ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        while orphans := set(_children(os.getpid())) - earlier:  # the children of each fall to us in turn
            for orphan in orphans:
                os.kill(orphan, signal.SIGKILL)
                os.waitpid(orphan, 0)
        prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def _descendants(pid: int) -> list[int]:
    return [it for child in _children(pid) for it in (child, *_descendants(child))]


def _children(pid: int) -> list[int]:
    """Only Linux lists them."""
    children: list[int] = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # that thread has just ended
            children += map(int, listing.read_text().split())
    return children


@contextmanager
def shared_bytecode() -> Iterator[dict[str, str]]:
    """Variables that spare a Python command from compiling its imports in every run, where it may not cache them."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        elsewhere = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        yield elsewhere if os.environ.get("PYTHONDONTWRITEBYTECODE") else {}
