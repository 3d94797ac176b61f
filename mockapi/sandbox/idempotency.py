"""The answers that a sandbox remembers under idempotency keys."""

from collections import OrderedDict

from msgspec import Struct, field

from mockapi.core.reply import Reply

MAX_KEYS = 10_000
MAX_BYTES = 32 * 2**20


class Remembered(Struct):
    fingerprint: str
    first_seen: int
    reply: Reply = field(default_factory=Reply)
    running: bool = True
    """The first call has not had its answer yet."""


class IdempotencyKeys:
    """Past either bound, the oldest keys are forgotten."""

    def __init__(self) -> None:
        self._keys: OrderedDict[str, tuple[Remembered, int]] = OrderedDict()
        self._bytes = 0

    def recall(self, key: str, seen_after: int) -> Remembered | None:
        found = self._keys.get(key)
        return found[0] if found and found[0].first_seen > seen_after else None

    def remember(self, key: str, answer: Remembered) -> None:
        self.forget(key)
        size = len(key) + len(answer.reply.body)
        self._keys[key] = answer, size
        self._bytes += size
        while len(self._keys) > MAX_KEYS or (self._bytes > MAX_BYTES and len(self._keys) > 1):
            self.forget(next(iter(self._keys)))

    def forget(self, key: str) -> None:
        if old := self._keys.pop(key, None):
            self._bytes -= old[1]
