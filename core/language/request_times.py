"""Put the words of time that lie about a request together into when a place must be open."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from core.errors import DinecastError
from core.filters import TIME_TO_EAT
from core.food.taxonomy import concept
from core.language.patterns import Time
from core.language.time_words import TIME_WORDS
from core.language.times import read_time


@dataclass
class RequestTimes:
    said: list[Time] = field(default_factory=list)
    until: Time | None = None
    open: bool = False
    """It asks what is open, which means now unless it gives a time."""

    early: bool = False
    """It says "early" before a time. Of a bare day, that means the morning."""

    before: bool = False
    """It says "before" a time of day. A place must then be open for long enough to eat by then."""

    def read(self, now: datetime, *, strictly: bool) -> tuple[datetime | None, datetime | None, list[str]]:
        """Return from when and until when, and the words that could not be honoured.

        A bare "brunch" is only a food, and of times that clash, the first holds. Read `strictly`, a clock
        time or a date that fails is a mistake, and raises. In a sentence it may be about something else.
        """
        times = sorted(self.said, key=_is_food)
        if all(map(_is_food, times)):
            times = [Time("now")] if self.open and not times and not self.until else []
        if self.early and len(self.said) == 1 and _is_later_day(self.said[0]):
            times.append(Time("morning"))
        at, until, taken, failed = None, None, "", []
        for time in times:
            try:
                at, taken = read_time(f"{taken} {time.words}", now), f"{taken} {time.words}"
            except DinecastError:
                if strictly and re.search(r"\d", time.words) and not re.search(r"\d", taken):
                    raise
                failed += [time.words] * (not _is_food(time))
        if at and self.before:
            at = max(at - TIME_TO_EAT, now)
        if self.until:
            try:
                until = read_time(self.until.words, at or now)
            except DinecastError:
                failed.append(self.until.words)
        return at, until, failed


def _is_later_day(time: Time) -> bool:
    found = TIME_WORDS.fullmatch(time.words)
    return bool(found and (found["tomorrow"] or found["weekday"]))


def _is_food(time: Time) -> bool:
    return bool(concept(time.meal))
