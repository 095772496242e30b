"""A clock that stops from 23:00 to 08:00, local time. What is timed by it never falls in the night."""

from datetime import UTC, datetime, timedelta, tzinfo

MORNING, NIGHT = timedelta(hours=8), timedelta(hours=23)  # since midnight
DAY = NIGHT - MORNING


def is_night(moment: datetime, zone: tzinfo) -> bool:
    return not MORNING <= timedelta(hours=moment.astimezone(zone).hour) < NIGHT


def between(start: datetime, end: datetime, zone: tzinfo) -> timedelta:
    """Return how much daytime lies between two moments. It is negative if the end comes first."""
    return _reading(end, zone) - _reading(start, zone)


def after(moment: datetime, length: timedelta, zone: tzinfo) -> datetime:
    """Return when this much daytime has passed, in UTC. A negative length counts back."""
    days, rest = divmod(_reading(moment, zone) + length, DAY)
    return (datetime.fromordinal(days) + MORNING + rest).replace(tzinfo=zone).astimezone(UTC)


def next_morning(moment: datetime, zone: tzinfo) -> datetime:
    """Return the end of the night that a moment is in, or by day the moment itself."""
    return after(moment, timedelta(), zone)


def _reading(moment: datetime, zone: tzinfo) -> timedelta:
    """Read the clock: all the daytime since the calendar began."""
    wall = moment.astimezone(zone).replace(tzinfo=None)
    since_midnight = wall - datetime.fromordinal(wall.toordinal())
    return wall.toordinal() * DAY + min(max(since_midnight, MORNING), NIGHT) - MORNING
