"""Invented news, worked out from the seed and the time. Nothing is stored, so a year passes as cheaply as a minute.

Story n is published in the first half of the feed's hour n. Every third story is revised once, in the second half of a
later hour. So no two changes share a second, and a client that polls from the last one it saw misses nothing.
"""

from collections.abc import Iterator
from datetime import timedelta
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import Any

from msgspec import Struct

from mockapi.core.time import EPOCH

HOUR = 3600
HALF_HOUR = HOUR // 2
REVISED_EVERY = 3
REVISED_AFTER_HOURS = 6


SUBJECTS = {
    "business": ("a weavers' co-operative", "the harbour market", "a family bakery", "the traders' guild"),
    "climate": ("the flood barrier", "a tidal power trial", "the peat restoration", "an orchard scheme"),
    "culture": ("the puppet theatre", "a travelling library", "the lantern festival", "a brass band archive"),
    "health": ("a walk-in clinic", "the sleep study", "a school meals pilot", "the night pharmacy"),
    "science": ("the hilltop observatory", "a moth census", "the seed bank", "a deep-lake survey"),
    "sport": ("the rowing club", "a winter marathon", "the chess league", "a new velodrome"),
    "technology": ("a village fibre network", "the repair workshop", "an open map project", "the robot ferry"),
    "transport": ("the night tram", "a cycle bridge", "the valley railway", "a cable car line"),
}
TOPICS = tuple(SUBJECTS)
PLACES = ("Alderwick", "Brinemouth", "Corvale", "Dunmarrow", "Eskerby", "Fennholt", "Gullhaven", "Harrowmere")
VERBS = ("approves", "delays", "expands", "reviews", "funds", "relaunches", "debates", "celebrates")
REASONS = ("a public vote", "a year of talks", "an independent review", "a record season")
SOURCES = ("Courier", "Gazette", "Observer", "Wire")


def timestamp(seconds: int) -> str:
    return f"{EPOCH + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S}Z"


def story_id(number: int) -> str:
    return f"st_{number + 1:06}"


def _draw(seed: int, number: int) -> bytes:
    """The random choices of one story, a byte for each."""
    return blake2b(f"{seed} {number}".encode(), digest_size=8).digest()


def _topics(seed: int, number: int) -> list[str]:
    """Topics take turns, so that counting them is arithmetic and a filtered list never searches far."""
    return [TOPICS[(seed + number + step) % len(TOPICS)] for step in ((0, 3) if number % 2 else (0,))]


class Feed(Struct, frozen=True):
    """Instants are Unix seconds."""

    seed: int
    start: int
    end: int | None = None
    """The news stops here, in a sandbox that must hold a set number of stories."""

    def size(self, now: int) -> int:
        """How many stories have been published."""
        hour = (self._until(now) - self.start) // HOUR
        return max(0, hour + (self.published_at(hour) <= self._until(now)))

    def story(self, number: int, now: int) -> dict[str, Any]:
        revised_at = self._revised_at(number)
        return _story(self, number, revised_at if revised_at is not None and revised_at <= self._until(now) else None)

    def detail(self, number: int, now: int) -> dict[str, Any]:
        story, source = self.story(number, now), SOURCES[_draw(self.seed, number)[6] % len(SOURCES)]
        return story | {
            "body": f"{story['summary']}\n\nResidents can comment until the end of the month. A full report follows.",
            "sources": [{"name": f"The {source}", "url": f"https://{source.lower()}.example/{story['id']}"}],
        }

    def newest_first(self, now: int, before: int | None = None, topic: str | None = None) -> Iterator[int]:
        if topic is not None and topic not in TOPICS:
            return iter(())
        numbers = reversed(range(self.size(now))[:before])
        return (it for it in numbers if topic is None or topic in _topics(self.seed, it))

    def count_of(self, topic: str, now: int) -> int:
        size, turn = self.size(now), len(TOPICS)
        return sum(len(range(first, size, turn)) for first in range(turn) if topic in _topics(self.seed, first))

    def changes(self, since: int, now: int) -> Iterator[tuple[int, dict[str, str]]]:
        """Each with its instant, oldest first."""
        for hour in count(max(0, (since - self.start) // HOUR)):
            older = hour - REVISED_AFTER_HOURS
            events = (self.published_at(hour), hour, "created"), (self._revised_at(older), older, "updated")
            for at, number, kind in events:
                if at is not None and at > self._until(now):
                    return
                if at is not None and at > since:
                    yield at, {"story_id": story_id(number), "type": kind, "changed_at": timestamp(at)}

    def _until(self, now: int) -> int:
        return now if self.end is None else min(now, self.end)

    def published_at(self, number: int) -> int:
        return self.start + number * HOUR + int.from_bytes(_draw(self.seed, number)[:2]) % HALF_HOUR

    def _revised_at(self, number: int) -> int | None:
        if number < 0 or number % REVISED_EVERY:
            return None
        return self.published_at(number) + REVISED_AFTER_HOURS * HOUR + HALF_HOUR


@lru_cache(maxsize=2048)
def _story(feed: Feed, number: int, revised_at: int | None) -> dict[str, Any]:
    topics = _topics(feed.seed, number)
    choices = zip((PLACES, VERBS, SUBJECTS[topics[0]], REASONS), _draw(feed.seed, number)[2:], strict=False)
    place, verb, subject, reason = (words[byte % len(words)] for words, byte in choices)
    published_at = feed.published_at(number)
    return {
        "id": story_id(number),
        "title": f"{place} {verb} {subject}",
        "summary": f"After {reason}, {place} {verb} {subject}." + (" Officials have replied." if revised_at else ""),
        "topics": topics,
        "published_at": timestamp(published_at),
        "updated_at": timestamp(revised_at or published_at),
    }
