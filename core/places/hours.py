"""Opening hours and time zones."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from opening_hours import OpeningHours, State

from core.places.timetables import split_at_midnight

Point = tuple[float, float]  # latitude, longitude
Spell = tuple[datetime, datetime]  # from opening to closing, by the local clock

_HORIZON = timedelta(days=8)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Opening:
    """How a place stands at some moment."""

    open: bool
    until: datetime | None  # None if that lasts over a week


@lru_cache(maxsize=10_000)
def time_zone(at: Point | None) -> tzinfo:
    if at is None:
        return UTC
    start, *_ = next(OpeningHours("24/7", coords=at, auto_country=False).intervals())
    return start.tzinfo or UTC


def opening(hours: str | None, near: Point | None, at: datetime) -> Opening | None:
    """None where the hours are missing, unreadable, or depend on a comment such as "by appointment".

    `near` tells the time zone, and which country's holidays apply.
    """
    schedule = _parse(hours, near) if hours else None
    if schedule is None:
        return None
    local = at.astimezone(time_zone(near))
    start = local.replace(tzinfo=None)
    horizon = start + _HORIZON
    is_open, end = schedule.stretch(start, horizon)
    if is_open is None:
        return None
    while end < horizon:
        still_open, later = schedule.stretch(end, horizon)
        if still_open != is_open:
            return Opening(is_open, end.replace(tzinfo=local.tzinfo))
        end = later
    return Opening(is_open, None)


def open_spells(hours: str, near: Point | None, day: date) -> list[Spell] | None:
    """List when a place is open on a day, or return None if that is not known.

    A late evening belongs whole to the day on which it starts. A spell of over 24 hours is cut at midnight.
    """
    if (schedule := _parse(hours, near)) is None:
        return None
    midnight = datetime.combine(day, time.min)
    at, next_midnight, horizon = midnight - _DAY, midnight + _DAY, midnight + 2 * _DAY
    spells: list[Spell] = []
    in_doubt = False
    while at < horizon:
        is_open, end = schedule.stretch(at, horizon)
        in_doubt |= is_open is None and at < next_midnight and end > midnight
        if is_open:
            spells.append((spells.pop()[0] if spells and spells[-1][1] == at else at, end))
        at = end
    cut = [(max(a, midnight), min(b, next_midnight)) if b - a > _DAY else (a, b) for a, b in spells]
    return [(a, b) for a, b in cut if midnight <= a < next_midnight and a < b] or (None if in_doubt else [])


@dataclass(frozen=True)
class _ParsedHours:
    days: OpeningHours
    nights: OpeningHours | None
    """The hours past midnight, each under the day before."""

    def stretch(self, start: datetime, horizon: datetime) -> tuple[bool | None, datetime]:
        """Whether it is open at `start`, and a time until which that holds at least."""
        is_open, end = _stretch(self.days, start, horizon)
        if is_open or self.nights is None:
            return is_open, end
        open_late, night_end = _stretch(self.nights, start - _DAY, end - _DAY)
        return is_open if open_late is False else open_late, night_end + _DAY


def _stretch(hours: OpeningHours, start: datetime, horizon: datetime) -> tuple[bool | None, datetime]:
    _, end, state, comment = next(hours.intervals(start, horizon))
    doubtful = state == State.UNKNOWN or (state == State.OPEN and comment)
    return None if doubtful else state == State.OPEN, end.replace(tzinfo=None)


def _parse(hours: str, near: Point | None) -> _ParsedHours | None:
    if (halves := split_at_midnight(hours)) is None:
        return None
    # Only holidays need the country, which is slow to look up. Without it, all servers share one reading.
    return _compiled(*halves, near if "PH" in halves[0] or "SH" in halves[0] else None)


@lru_cache(maxsize=50_000)
def _compiled(days: str, nights: str | None, coords: Point | None) -> _ParsedHours:
    return _ParsedHours(
        OpeningHours(days, coords=coords, auto_timezone=False),
        OpeningHours(nights, coords=coords, auto_timezone=False) if nights else None,
    )
