"""A sandbox's clock, in microseconds since the Unix epoch."""

from mockapi.core.time import END_OF_TIME, real_time


class Clock:
    def __init__(self, start: int | None, speed: float | None) -> None:
        self._anchor = real_time()
        self._start = self._latest = self._anchor if start is None else start
        self.speed = speed if speed is not None else int(start is None)

    def now(self) -> int:
        """Never earlier than the last reading, even if the machine's clock is set back."""
        now = self._start + int((real_time() - self._anchor) * self.speed)
        if now > self._latest:
            self._latest = min(now, END_OF_TIME)
        return self._latest

    def set(self, instant: int, speed: float) -> None:
        self._anchor, self._start, self._latest, self.speed = real_time(), instant, instant, speed
