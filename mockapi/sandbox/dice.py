"""A sandbox's seeded random values."""

from hashlib import shake_128
from random import Random

from mockapi.sandbox.records import Counts


class Dice(Random):
    """Each draw is a hash of its number, so a refused call's draws are undone by taking back a count."""

    def __init__(self, seed: int, counts: Counts) -> None:
        super().__init__(seed)
        self._seed, self._counts = seed, counts

    def getrandbits(self, k: int) -> int:
        drawn = shake_128(b"%d %d" % (self._seed, self._counts.add(Dice))).digest((k + 7) // 8)
        return int.from_bytes(drawn) >> -k % 8

    def random(self) -> float:
        return self.getrandbits(53) / 2**53
