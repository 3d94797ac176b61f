"""Instants and lengths of time, in microseconds. Instants count from the Unix epoch."""

import re
import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from math import ceil

SECOND = 1_000_000
DAY = 86_400 * SECOND
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
END_OF_TIME = (datetime.max.replace(tzinfo=UTC) - EPOCH) // MICROSECOND
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
DATE_SPELLINGS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})",
    r"(?P<month>\d\d?)[-/.](?P<day>1[3-9]|[23]\d)[-/.](?P<year>\d{4})",
    r"(?P<day>\d\d?)(?:ST|ND|RD|TH)?[ -](?P<month>[A-Z]{3})[A-Z]*\.?,?[ -](?P<year>\d{4})",
    r"(?P<month>[A-Z]{3})[A-Z]*\.? (?P<day>\d\d?)(?:ST|ND|RD|TH)?,? (?P<year>\d{4})",
)


def real_time() -> int:
    """Read in a way that freezegun does not patch, since a test may run the app in its own process."""
    return time.clock_gettime_ns(time.CLOCK_REALTIME) // 1000


def to_datetime(instant: int) -> datetime:
    return EPOCH + max(0, min(instant, END_OF_TIME)) * MICROSECOND


def format_instant(instant: int) -> str:
    return to_datetime(instant).isoformat().replace("+00:00", "Z")


@lru_cache(maxsize=64)
def http_date(seconds: int) -> str:
    day, month, number, clock, year = to_datetime(seconds * SECOND).ctime().split()  # always in English
    return f"{day}, {number:0>2} {month} {year} {clock} GMT"


def parse_instant(text: str) -> int:
    """Read RFC 3339, or another spelling that has only one meaning. An instant without an offset is in UTC."""
    try:
        moment = datetime.fromisoformat(_as_iso(text))
    except ValueError:
        raise ValueError(f"{text[:60]!r} is not an instant. Write it like 2030-01-31T09:00:00Z.") from None
    instant = (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // MICROSECOND
    if not 0 <= instant <= END_OF_TIME:
        raise ValueError(f"{text!r} is outside the years 1970 to 9999.")
    return instant


def microseconds(seconds: float) -> int:
    """Rounded up, so that advancing by a wait always ends it, but not for the noise in a float's last digits."""
    return ceil(round(seconds * SECOND, 3))


def _as_iso(text: str) -> str:
    """`2030/1/5`, `5 Jan 2030` and `January 5, 2030`, each with any time after it. `05/01/2030` could be two days."""
    text = re.sub(r" ?(UTC|GMT)$", "Z", " ".join(text[:100].upper().split()))
    for spelling in DATE_SPELLINGS:
        if found := re.match(rf"(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?{spelling}(?:,?[ T]|$)", text):
            month, time_of_day = found["month"], text[found.end() :]
            number = int(month) if month.isdecimal() else MONTHS.index(month) + 1
            time_of_day = re.sub(r"^(?=\d:)", "0", time_of_day).replace(" ", "")
            return f"{found['year']}-{number:02}-{int(found['day']):02}" + (time_of_day and f"T{time_of_day}")
    return text
