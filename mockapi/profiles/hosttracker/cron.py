"""Cron schedules, in UTC. Runs are counted by days and years, so a long stretch costs no more than a short one."""

from bisect import bisect_left
from calendar import isleap, weekday
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from itertools import islice, pairwise, takewhile

from cronsim import CronSim, CronSimError
from msgspec import Struct

from mockapi.core.time import END_OF_TIME, SECOND, to_datetime

DAY = 86_400
END = END_OF_TIME // SECOND
FIRST_YEAR = 1970


def refusal(expression: str) -> str | None:
    """The vendor's word for why a monitor cannot have this schedule."""
    try:
        runs = list(islice(CronSim(expression, datetime(2000, 1, 1)), 2))
    except CronSimError as error:
        return "neverFires" if _names_no_day(expression, error) else "unparseable"
    if len(runs) < 2:
        return "neverFires"
    minutely = " ".join([*expression.split()[:-5], "* * * * *"])
    gaps = pairwise(islice(CronSim(minutely, datetime(2000, 1, 1)), 2))
    return "tooFrequent" if any((late - early).total_seconds() < 60 for early, late in gaps) else None


def _names_no_day(expression: str, error: CronSimError) -> bool:
    """The library refuses the 30th of February as it does a misspelling. With any month, only the second fails."""
    fields = expression.split()
    return "day-of-month" in str(error) and fields[-2] != "*" and not refusal(" ".join([*fields[:-2], "*", fields[-1]]))


class Schedule(Struct, dict=True):
    expression: str
    _days_by_calendar: dict[tuple[bool, int], list[int]] = {}
    _days_before_year: list[int] = []

    @cached_property
    def _times(self) -> list[int]:
        """The seconds of a day at which it runs."""
        daily = CronSim(" ".join([*self.expression.split()[:-3], "* * *"]), datetime.fromtimestamp(DAY - 1, UTC))
        return list(takewhile(lambda it: it < DAY, (int(it.timestamp()) - DAY for it in daily)))

    def _days(self, year: int) -> list[int]:
        """Counted from 1. Years that start on the same weekday and are as long have the same."""
        calendar = isleap(year), int(weekday(year, 1, 1))
        if calendar not in self._days_by_calendar:
            like = next(it for it in range(2001, 2029) if (isleap(it), weekday(it, 1, 1)) == calendar)
            midnights = CronSim(" ".join(["0 0", *self.expression.split()[-3:]]), datetime(like - 1, 12, 31))
            days = takewhile(lambda it: it.year == like, midnights)
            self._days_by_calendar[calendar] = [it.timetuple().tm_yday for it in days]
        return self._days_by_calendar[calendar]

    def before(self, instant: int) -> int:
        """How many runs there have been since 1970."""
        date, totals = to_datetime(instant * SECOND).timetuple(), self._days_before_year
        while len(totals) <= date.tm_year - FIRST_YEAR:
            totals.append(totals[-1] + len(self._days(FIRST_YEAR + len(totals) - 1)) if totals else 0)
        days = self._days(date.tm_year)
        past = bisect_left(days, date.tm_yday)
        today = bisect_left(self._times, instant % DAY) if days[past : past + 1] == [date.tm_yday] else 0
        return (totals[date.tm_year - FIRST_YEAR] + past) * len(self._times) + today

    def after(self, instant: int, count: int) -> int:
        """When the `count`th run after an instant is."""
        wanted, reach = self.before(instant + 1) + count, 60 * count
        while instant + reach < END and self.before(instant + reach) < wanted:
            reach *= 4
        return instant + bisect_left(range(instant, min(instant + reach, END)), wanted, key=self.before) - 1


schedule = lru_cache(maxsize=256)(Schedule)
