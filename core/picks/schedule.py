"""A pick that starts by itself, such as every Friday at 12:30, and the recurrence rule that it follows."""

from calendar import FRIDAY
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from typing import Self

from dateutil import rrule

from core.filters import Filters
from core.picks import daytime

SOONEST = timedelta(minutes=15)  # a meal that is closer than this gets no pick
LONGEST_LEAD = timedelta(days=3)  # how long before a meal a series may post its pick
PARTY = 6  # people, from which on a table should be booked


def is_party(people: int, filters: Filters) -> bool:
    return people >= PARTY or "good for groups" in filters.features


def is_weekend_dinner(local: datetime) -> bool:
    return local.weekday() >= FRIDAY and local.hour >= 17


@dataclass(frozen=True)
class Schedule:
    """The parts of a recurrence rule (RFC 5545). It goes by the wall clock, so summer time moves no meal."""

    weekdays: tuple[int, ...]  # Monday is 0. Empty for a day of the month
    minutes: int  # since the day began. Past 24 hours is the night after it
    interval: int = 1  # in weeks, or in months where there is an `nth`
    nth: int | None = None  # makes it monthly: the nth of its weekday, or else the nth day. -1 is the last
    start: date | None = None  # the day from which the interval and the count run. None until it is set up
    until: date | None = None  # the last day that may have a meal
    count: int | None = None
    skipped: tuple[date, ...] = ()

    def meals_after(self, moment: datetime, zone: tzinfo) -> Iterator[datetime]:
        """Yield its meals in order, in UTC."""
        start = self.start or self.day_of(moment, zone)
        by_weekday = [rrule.weekday(day, self.nth) for day in self.weekdays]
        days = rrule.rrule(
            rrule.MONTHLY if self.nth else rrule.WEEKLY,
            dtstart=start,
            interval=self.interval,
            wkst=start.weekday(),  # so that "every other Friday" begins with the coming one
            byweekday=by_weekday or None,
            bymonthday=None if by_weekday else self.nth,
            until=self.until,
            count=self.count,
        )
        for day in days:
            meal = (day + timedelta(minutes=self.minutes)).replace(tzinfo=zone).astimezone(UTC)
            if meal > moment and day.date() not in self.skipped:
                yield meal

    def first_after(self, moment: datetime, zone: tzinfo) -> datetime | None:
        return next(self.meals_after(moment, zone), None)

    def day_of(self, meal_at: datetime, zone: tzinfo) -> date:
        """Return the day that a meal belongs to, which is the day before for one after midnight."""
        return meal_at.astimezone(zone).date() - timedelta(days=self.minutes // (24 * 60))

    def coincides_with(self, other: Self) -> bool:
        """Tell whether two schedules have the same days and time, wherever they start and end."""
        mine, theirs = ((one.weekdays, one.minutes, one.interval, one.nth) for one in (self, other))
        return mine == theirs

    @property
    def time_of_day(self) -> time:
        return time(*divmod(self.minutes % (24 * 60), 60))


class RepeatStatus(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"  # since nobody came, or its channel is out of reach
    STOPPED = "stopped"  # by a member. It is kept so that they can undo that
    FINISHED = "finished"  # its last meal has passed. It is kept in case the clock was wrong


@dataclass(frozen=True, kw_only=True)
class Repeat:
    id: int = 0
    server: int
    channel: int
    organiser: int | None
    schedule: Schedule
    filters: Filters
    places: tuple[int, ...]  # that go on every ballot
    regulars: tuple[int, ...]  # who are invited each time
    status: RepeatStatus = RepeatStatus.RUNNING
    since: datetime  # it was set up, or last stopped or resumed
    meal_at: datetime  # the next one that has no pick yet
    opens_at: datetime | None = None  # when that pick is posted. None unless it is running
    last_meal_at: datetime | None = None  # the latest that it posted a pick for

    @property
    def is_over(self) -> bool:
        return self.status in (RepeatStatus.STOPPED, RepeatStatus.FINISHED)

    def coming_meals(self, now: datetime, zone: tzinfo) -> Iterator[datetime]:
        """Yield the meals that have no pick yet. One day never gets two, even if the time has changed."""
        last = self.last_meal_at
        if last and last > now + LONGEST_LEAD + timedelta(days=1):  # posted by a clock that was ahead
            last = None
        for meal in self.schedule.meals_after(now + SOONEST, zone):
            if last is None or self.schedule.day_of(meal, zone) > self.schedule.day_of(last, zone):
                yield meal

    def running_from(self, now: datetime, zone: tzinfo) -> Self:
        """Return it waiting for its next meal, or finished if it has none left."""
        if (meal_at := next(self.coming_meals(now, zone), None)) is None:
            return replace(self, status=RepeatStatus.FINISHED, opens_at=None)
        opens_at = self._opening(meal_at, zone)
        return replace(self, status=RepeatStatus.RUNNING, meal_at=meal_at, opens_at=opens_at)

    def _opening(self, meal_at: datetime, zone: tzinfo) -> datetime:
        """Return when a meal's pick is posted: by day, and in time to book unless it is near-daily."""
        if len(self.schedule.weekdays) > 3:
            lead = timedelta(hours=4)
        elif self.schedule.nth:
            lead = LONGEST_LEAD
        else:
            to_book = is_party(len(self.regulars), self.filters) or is_weekend_dinner(
                meal_at.astimezone(zone)
            )
            lead = timedelta(days=2 if to_book else 1)
        if not daytime.is_night(opens_at := meal_at - lead, zone):
            return opens_at
        morning = daytime.next_morning(opens_at, zone)
        return morning if meal_at - morning >= lead / 2 else daytime.after(morning, -timedelta(hours=4), zone)
