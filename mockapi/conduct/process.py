"""One run of the command under test."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

MAX_OUTPUT = 2000
"""Bytes kept from the end of what it prints."""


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
        with self._popen, suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of only zombies
            os.killpg(self._popen.pid, signal.SIGKILL)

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
