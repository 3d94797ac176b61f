"""Numbers and strings that keep to a schema's bounds, and suit the name of the member that holds them."""

import math
from collections.abc import Callable, Iterator
from random import Random
lazy from decimal import Decimal

from mockapi.core.time import SECOND
from mockapi.spec.keywords import Schema
from mockapi.spec.moments import role_of, sample_moment, words_of
lazy from mockapi.spec.patterns import MAX_LENGTH, matching

BOUNDS = {"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"}
_USUAL: dict[str, tuple[float, float]] = {
    "id": (1000, 9999),
    "year": (2020, 2025),
    "age": (18, 80),
    "port": (1024, 9000),
    **dict.fromkeys(("quantity", "qty", "rating", "stars", "priority", "level", "version", "attempts"), (1, 5)),
    **dict.fromkeys(("price", "amount", "cost", "balance", "cents", "total"), (5, 500)),
    **dict.fromkeys(("bytes", "size"), (100, 50_000)),
    **dict.fromkeys(("lat", "latitude"), (-60, 70)),
    **dict.fromkeys(("lng", "lon", "longitude"), (-180, 180)),
    "month": (1, 12),
    "day": (1, 28),
}


def numbers(flat: Schema, name: str, *, whole: bool, like: float = 0) -> Callable[[Random], float]:
    """Counted in steps, so that multiples and open bounds come out exact. `like` is an example to stay near."""
    step = Decimal(str(flat.get("multipleOf") or (1 if whole else 0.01)))
    step = Decimal(step.as_integer_ratio()[0]) if whole else step
    bounds = {key: Decimal(str(flat[key])) / step for key in flat.keys() & BOUNDS}
    lows = [math.ceil(it) if key == "minimum" else math.floor(it) + 1 for key, it in bounds.items() if "inim" in key]
    highs = [math.floor(it) if key == "maximum" else math.ceil(it) - 1 for key, it in bounds.items() if "axim" in key]
    low, high = max(lows, default=-math.inf), min(highs, default=math.inf)
    if low > high:  # a range narrower than a step
        return lambda _: float(sum(bounds.values(), Decimal()) / len(bounds) * step)
    least, most = (Decimal(str(it)) / step for it in _usual(name, like))
    first, span = math.ceil(least), math.ceil(most - least)
    first = int(max(low, first if first <= high else high - span))
    last = int(min(high, first + span))

    def draw(random: Random) -> float:
        for _ in range(12):  # many validators divide floats, and to them 0.3 is no multiple of 0.1
            number = random.randint(first, last) * step
            if "multipleOf" not in flat or (float(number) / float(step)).is_integer():
                break
        return int(number) if whole and abs(number) < 2**63 else float(number)

    return draw


def _usual(name: str, like: float) -> tuple[float, float]:
    if role_of(name) and not like:
        start = sample_moment(name, Random(0)) // SECOND
        return start, start + 86_400
    last = (words_of(name) or [""])[-1]
    if like > 0 and last not in ("year", "month", "day", "lat", "latitude", "lng", "lon", "longitude"):
        return like / 2, max(like * 2, 5 * (type(like) is int))
    return _USUAL.get(last, (1, 100))


def strings(flat: Schema, patterns: list[str], believable: Callable[[], str], random: Random) -> Iterator[str]:
    """Candidates, the most believable first."""
    shortest, longest = min(flat.get("minLength", 0), MAX_LENGTH), flat.get("maxLength", MAX_LENGTH)
    text = believable()
    yield text[:longest].ljust(shortest, "x")
    if flat.get("format") == "date-time":
        yield from (text[:-1] + ending for ending in (".000Z", "+00:00", ".000+00:00", ".000000Z"))
    for stretch in (6, 3, 1, 0, shortest, 12, *range(shortest + 1)[:80], 1, 2, 4, 8) * 2:
        if not patterns:
            text = believable()
            yield text[:longest].ljust(shortest, "x")
            start, at, rest = text.rpartition("@" if "@" in text else "/")
            yield (start[: max(1, longest - len(at + rest))] + at + rest).rjust(shortest, "x")
            continue
        parts = [matching(it, random, stretch) for it in random.sample(patterns, len(patterns))]
        if not (patterns[0].startswith("^") and patterns[0].endswith("$")):
            yield from (parts[0] + text, text + parts[0], parts[0] + text.partition("://")[2])
            yield from (parts[0] + text[len(parts[0]) :], text.partition("@")[0] + parts[0])
        yield parts[0].ljust(shortest, "x")
        yield parts[0] + "".join(parts[1:]).rjust(shortest - len(parts[0]), "x")
        yield parts[0].rjust(shortest, "x")
