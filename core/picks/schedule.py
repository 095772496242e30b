"""A pick that starts by itself, such as every Friday at 12:30."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import count
from typing import Self

from core.filters import Filters


@dataclass(frozen=True)
class Schedule:
    """By the wall clock, so a meal keeps its time when the clocks change."""

    weekdays: tuple[int, ...]  # Monday is 0
    minutes: int  # since the day began. Past 24 hours is the night after it
    fortnightly: bool = False

    def first_after(self, moment: datetime, zone: tzinfo) -> datetime:
        yesterday = moment.astimezone(zone).date() - timedelta(days=1)
        days = (yesterday + timedelta(days=offset) for offset in count())
        starts = (datetime.combine(day, time(), zone) for day in days if day.weekday() in self.weekdays)
        meals = ((start + timedelta(minutes=self.minutes)).astimezone(UTC) for start in starts)
        return next(meal for meal in meals if meal > moment)

    def following(self, meal_at: datetime, zone: tzinfo) -> datetime:
        return self.first_after(meal_at + timedelta(days=8 * self.fortnightly), zone)

    @property
    def lead(self) -> timedelta:
        """How long before the meal its pick is posted. A near-daily one waits for the day itself."""
        return timedelta(hours=4 if len(self.weekdays) > 3 else 24)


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
    since: datetime  # it was set up, or last resumed
    meal_at: datetime  # the next one that has no pick yet
    opens_at: datetime | None = None  # None while it is paused

    def next_at(self, meal_at: datetime) -> Self:
        return replace(self, meal_at=meal_at, opens_at=meal_at - self.schedule.lead)
