"""The vote on the day: which days are still open, which is best, and who is left once it is chosen."""

from dataclasses import replace
from datetime import datetime

from core.picks.state import Pick, Standing

MAX_DAYS = 14


def still_open(pick: Pick, now: datetime) -> list[int]:
    """Return the positions of the days that have not passed."""
    return [day for day, at in enumerate(pick.days) if at > now]


def best(pick: Pick, now: datetime) -> datetime | None:
    """Return the day that most can make. A tie goes to one that the organiser can, and then to the first."""
    free = {day: people for day in still_open(pick, now) if (people := pick.free_on(day))}
    if not free:
        return None
    return pick.days[max(free, key=lambda day: (len(free[day]), pick.organiser in free[day]))]


def awaited(pick: Pick) -> list[int]:
    """Return those who have yet to say which days they can make."""
    return [member for member in pick.going if not pick.attendees[member].can_make] + pick.invited


def settled(pick: Pick, meal_at: datetime) -> Pick:
    """Set the time of the meal. If it was put to the vote, whoever marked only other days is out."""
    for member, own in pick.attendees.items():
        is_out = own.can_make and meal_at in set(pick.days) - {pick.days[day] for day in own.can_make}
        pick = pick.with_attendee(
            member, standing=Standing.LEFT if is_out else own.standing, can_make=frozenset()
        )
    return replace(pick, meal_at=meal_at, days=(meal_at,))
