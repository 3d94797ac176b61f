"""The answers that a sandbox remembers under idempotency keys."""

from collections import OrderedDict

from msgspec import Struct

from mockapi.core.reply import Reply

MAX_KEYS = 10_000
MAX_BYTES = 32 * 2**20


class Remembered(Struct):
    fingerprint: str
    first_seen: int
    reply: Reply
    running: bool = False
    """The first call has not had its answer yet."""


class IdempotencyKeys:
    """Past either bound, the oldest keys are forgotten."""

    def __init__(self) -> None:
        self._keys: OrderedDict[str, Remembered] = OrderedDict()
        self._bytes = 0

    def recall(self, key: str, seen_after: int) -> Remembered | None:
        found = self._keys.get(key)
        return found if found and found.first_seen > seen_after else None

    def remember(self, key: str, answer: Remembered) -> None:
        self._forget(key)
        self._keys[key] = answer
        self._bytes += len(key) + len(answer.reply.body)
        while len(self._keys) > MAX_KEYS or (self._bytes > MAX_BYTES and len(self._keys) > 1):
            self._forget(next(iter(self._keys)))

    def _forget(self, key: str) -> None:
        if old := self._keys.pop(key, None):
            self._bytes -= len(key) + len(old.reply.body)
