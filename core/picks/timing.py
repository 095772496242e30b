"""When each step of a pick is due. Lengths are in daytime, so none ends at night unless the meal is then."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo

from core.picks import daytime
from core.picks.schedule import is_party, is_weekend_dinner
from core.picks.state import Pick, Stage

AFTER_MEAL = timedelta(hours=2)  # when the ratings are asked for
REMINDER = timedelta(hours=1)  # before the meal
LONG_AHEAD = timedelta(hours=4)  # a reminder that would come sooner than this after the last news is left out
SHORTEST_VOTE = timedelta(minutes=5)
SERIES_VOTE = timedelta(hours=3)  # before the meal, when a series opens its vote: people join on the day
NIGHT_MEAL = timedelta(hours=2)  # with less daytime than this before it, a meal at night is settled at night


@dataclass(frozen=True)
class _Length:
    """A stage lasts a share of the time that is left to settle the meal, within bounds."""

    share: float
    shortest: timedelta
    longest: timedelta
    needed: timedelta  # for it and the stages after it, if they are to end a day before the meal


_LENGTHS = {
    Stage.SCHEDULING: _Length(1 / 3, SHORTEST_VOTE, daytime.DAY, timedelta(hours=5)),
    Stage.GATHERING: _Length(1 / 4, timedelta(minutes=3), timedelta(hours=8), timedelta(hours=3)),
    Stage.VOTING: _Length(1 / 2, SHORTEST_VOTE, daytime.DAY, timedelta(hours=2)),
}


def needs_table(pick: Pick, zone: tzinfo) -> bool:
    """Tell whether the meal should be booked, and so be settled a day before."""
    people = len(pick.going) + len(pick.invited) * (not pick.place)
    return is_party(people, pick.filters) or is_weekend_dinner(pick.meal_at.astimezone(zone))


def deadline(pick: Pick, now: datetime, zone: tzinfo) -> datetime:
    """Return when the pick's next step is due, if its stage starts now."""
    if pick.stage is Stage.DECIDED:
        return _next_message(pick, now, zone)
    length, left = _LENGTHS[pick.stage], _time_left(pick, now, zone)
    share = left * length.share
    if needs_table(pick, zone) and left - daytime.DAY >= length.needed:
        share = (left - daytime.DAY) * length.share
    elif pick.repeat and pick.stage is Stage.GATHERING:
        return after(pick, now, max(left - SERIES_VOTE, left / 2, length.shortest), zone)
    return after(pick, now, min(max(share, length.shortest), length.longest), zone)


def after(pick: Pick, now: datetime, length: timedelta, zone: tzinfo) -> datetime:
    """Return the end of some time that is given to those in a pick."""
    if _is_settled_at_night(pick, now, zone):
        return now + length
    end = daytime.after(now, length, zone)
    meal_day = daytime.next_morning(pick.meal_at, zone).astimezone(zone)
    last_minute = datetime.combine(meal_day, time(), zone) + daytime.NIGHT - timedelta(minutes=1)
    return min(end, max(last_minute.astimezone(UTC), now))  # a meal at 22:55 cannot wait for the morning


def is_quiet(pick: Pick, now: datetime, zone: tzinfo) -> bool:
    """Tell whether it is night, and the pick's next step can wait for the morning."""
    is_over = pick.place is not None and pick.meal_at < now
    return daytime.is_night(now, zone) and (is_over or pick.meal_at >= daytime.next_morning(now, zone))


def reminder_at(pick: Pick, zone: tzinfo) -> datetime:
    at_night = daytime.is_night(pick.meal_at, zone)
    return pick.meal_at - REMINDER if at_night else daytime.after(pick.meal_at, -REMINDER, zone)


def _next_message(pick: Pick, now: datetime, zone: tzinfo) -> datetime:
    """Return the next of: a last call to book, the reminder, and the request for ratings."""
    to_book = daytime.after(pick.meal_at, -daytime.DAY, zone)
    if needs_table(pick, zone) and daytime.between(now, to_book, zone) >= LONG_AHEAD:
        return to_book
    if pick.meal_at - now >= LONG_AHEAD and reminder_at(pick, zone) > now:
        return reminder_at(pick, zone)
    return daytime.after(pick.meal_at, AFTER_MEAL, zone)


def _time_left(pick: Pick, now: datetime, zone: tzinfo) -> timedelta:
    at_night = _is_settled_at_night(pick, now, zone)
    return pick.meal_at - now if at_night else daytime.between(now, pick.meal_at, zone)


def _is_settled_at_night(pick: Pick, now: datetime, zone: tzinfo) -> bool:
    return daytime.is_night(pick.meal_at, zone) and daytime.between(now, pick.meal_at, zone) < NIGHT_MEAL
