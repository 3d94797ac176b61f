"""Output that never keeps the server waiting, as a pipe that nobody reads would."""

import os
import time
from collections import deque
from contextlib import suppress
from threading import Event, Thread
from typing import Self

MAX_WAITING = 10_000
"""Lines. Past this many, new ones are dropped."""
GATHER_SECONDS = 0.02


class Outlet:
    """A thread does the writing. It starts at the first line."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._lines: deque[str] = deque()
        self._dropped = 0
        self._wake, self._closed = Event(), False
        self._thread = Thread(target=self._drain, daemon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(0.5)

    def write(self, line: str) -> None:
        if len(self._lines) >= MAX_WAITING:
            self._dropped += 1
            return
        self._lines.append(line)
        if not self._wake.is_set():
            self._wake.set()
            if self._thread.ident is None:
                self._thread.start()

    def _drain(self) -> None:
        reported = 0
        with suppress(OSError):  # whoever read it has gone, as after `| head`
            while self._lines or not self._closed:
                self._wake.wait()
                time.sleep(GATHER_SECONDS)
                if not self._closed:
                    self._wake.clear()
                lost, reported = self._dropped - reported, self._dropped
                lines = [self._lines.popleft() for _ in range(len(self._lines))]
                lines += [f"mockapi dropped {lost} lines, as its output was not being read.\n"] if lost else []
                data = memoryview("".join(lines).encode(errors="backslashreplace"))
                while data:
                    data = data[os.write(self._descriptor, data) :]
