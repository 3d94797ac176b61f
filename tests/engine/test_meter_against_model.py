"""The meter against a naive model, which keeps every call and counts them all again each time."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction
from random import Random

import pytest

from mockapi.core.time import DAY, SECOND
from mockapi.limits.limit import Limit
from mockapi.limits.meter import Table
from mockapi.limits.windows import CALENDAR_MONTH, Window

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def month_of(instant):
    return (EPOCH + timedelta(microseconds=instant)).timetuple()[:2]


def in_use(window, calls, now):
    """`calls` are the (instant, cost) that were counted, oldest first."""
    length = window.length
    if length == CALENDAR_MONTH:
        return sum(cost for at, cost in calls if month_of(at) == month_of(now))
    if window.kind == "aligned":
        return sum(cost for at, cost in calls if at // length == now // length)
    if window.kind == "sliding":
        return sum(cost for at, cost in calls if now - at < length)
    level, since = 0, None
    for at, cost in [*calls, (now, 0)]:
        if window.kind == "bucket" and since is not None:
            level = max(0, level - Fraction((at - since) * window.refill, length))
        elif since is not None and at - since >= length:
            level, since = 0, None
        level += cost
        since = since if window.kind == "first-call" and since is not None else at
    return level


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    "window",
    [
        Window("aligned", 60 * SECOND),
        Window("aligned", CALENDAR_MONTH),
        Window("first-call", 60 * SECOND),
        Window("sliding", 60 * SECOND),
        Window("bucket", 7 * SECOND, refill=3),
        Window("run", 2 * SECOND),
    ],
    ids=lambda window: f"{window.kind}-{window.length}",
)
def test_verdicts_and_waits_agree_with_the_model(window, seed):
    random = Random(seed)
    allow, counts_refusals = random.randint(3, 9), seed % 2 and window.kind != "bucket"
    table, calls, now, refused = Table(Limit("it", allow, window)), [], 1_950_000_000 * SECOND, 0
    scale = 30 * DAY if window.length == CALENDAR_MONTH else window.length
    for _ in range(120):
        now += random.choice([0, 0, 0, 0, 1, scale // 10, scale // 3, scale - 1, scale, random.randrange(scale)])
        cost = random.randint(1, 3)
        reading = table.read(("",), now, cost, allow)
        spent = reading.spent
        assert spent == (in_use(window, calls, now) + cost > allow)
        if counts_refusals or not spent:
            reading.charge(now)
            calls.append((now, cost))
        assert reading.remaining == max(0, (allow - in_use(window, calls, now)) // 1)
        if spent:
            refused += 1
            retry_at = reading.retry_at(now)
            assert in_use(window, calls, retry_at) + cost <= allow < in_use(window, calls, retry_at - 1) + cost
    assert refused
