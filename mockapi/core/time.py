"""Instants and lengths of time, in microseconds. Instants count from the Unix epoch."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import lru_cache
from math import ceil

SECOND = 1_000_000
DAY = 86_400 * SECOND
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
END_OF_TIME = (datetime.max.replace(tzinfo=UTC) - EPOCH) // MICROSECOND


def real_time() -> int:
    """Read in a way that freezegun does not patch, since a test may run the app in its own process."""
    return time.clock_gettime_ns(time.CLOCK_REALTIME) // 1000


def to_datetime(instant: int) -> datetime:
    return EPOCH + max(0, min(instant, END_OF_TIME)) * MICROSECOND


def format_instant(instant: int) -> str:
    return to_datetime(instant).isoformat().replace("+00:00", "Z")


@lru_cache(maxsize=64)
def http_date(seconds: int) -> str:
    return format_datetime(to_datetime(seconds * 1_000_000), usegmt=True)


def parse_instant(text: str) -> int:
    """Read RFC 3339, or its looser ISO 8601 spellings. An instant without an offset is in UTC."""
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise ValueError(f"{text[:60]!r} is not an instant. Write it like 2030-01-31T09:00:00Z.") from None
    instant = (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // MICROSECOND
    if not 0 <= instant <= END_OF_TIME:
        raise ValueError(f"{text!r} is outside the years 1970 to 9999.")
    return instant


def microseconds(seconds: float) -> int:
    """Rounded up, so that advancing by a wait always ends it, but not for the noise in a float's last digits."""
    return ceil(round(seconds * SECOND, 3))
