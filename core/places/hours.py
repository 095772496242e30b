"""Opening hours and time zones."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

from opening_hours import OpeningHours, ParserError, State  # type: ignore[attr-defined]

Point = tuple[float, float]  # latitude, longitude

_TIGHT_COMMA = re.compile(r"(?<=:\d\d),(?=[A-Z])")  # "11:30-05:00,Su": common in OpenStreetMap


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
    horizon = start + timedelta(days=8)
    _, end, state, comment = next(schedule.intervals(start, horizon))
    if state == State.UNKNOWN or (state == State.OPEN and comment):
        return None
    end = end.replace(tzinfo=None)
    return Opening(state == State.OPEN, end.replace(tzinfo=local.tzinfo) if end < horizon else None)


@lru_cache(maxsize=50_000)
def _parse(hours: str, near: Point | None) -> OpeningHours | None:
    try:
        # Looking up the country is slow, and only holidays need it.
        coords = near if "PH" in hours or "SH" in hours else None
        return OpeningHours(_TIGHT_COMMA.sub(", ", hours), coords=coords, auto_timezone=False)
    except ParserError:
        return None
