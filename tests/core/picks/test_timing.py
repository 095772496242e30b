import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from core.filters import Filters
from core.picks import timing
from core.picks.schedule import Repeat, Schedule
from core.picks.state import Attendee, Pick, Stage, Standing

COPENHAGEN = ZoneInfo("Europe/Copenhagen")
ZONES = [COPENHAGEN, *map(ZoneInfo, ["America/Los_Angeles", "Asia/Kolkata", "Australia/Lord_Howe"])]
DAY = timedelta(days=1)


def at(day, hour, minute=0):
    """In March 2027, which begins on a Monday."""
    return datetime(2027, 3, day, hour, minute, tzinfo=COPENHAGEN).astimezone(UTC)


def by_day(moment, zone):
    return 8 <= moment.astimezone(zone).hour < 23


def steps(now, meal_at, zone=COPENHAGEN, *, people=2, first=Stage.GATHERING, repeat=None):
    """When the vote opens and closes, and then when each later message is sent."""
    going = dict.fromkeys(range(people), Attendee(Standing.GOING))
    pick = Pick(server=1, channel=1, organiser=0, repeat=repeat, meal_at=meal_at, attendees=going)
    times = [now]
    for stage in (first, Stage.VOTING):
        times.append(timing.deadline(replace(pick, stage=stage), times[-1], zone))
    while len(times) == 3 or times[-1] < meal_at:
        times.append(timing.deadline(replace(pick, stage=Stage.DECIDED, place=1), times[-1], zone))
    return times[1:]


def random_picks(seed, count):
    """Through every zone's changes of the clocks, and from 15 minutes to 60 days ahead."""
    chance = random.Random(seed)
    for _ in range(count):
        now = at(1, 0) + timedelta(minutes=chance.uniform(0, 250 * 24 * 60))
        meal_at = now + timedelta(minutes=round(15 * 5760 ** chance.random()))
        first, repeat = chance.choice(
            [(Stage.SCHEDULING, None), (Stage.GATHERING, None), (Stage.GATHERING, 1)]
        )
        zone, people = chance.choice(ZONES), chance.choice([2, 6])
        yield now, meal_at, zone, people, steps(now, meal_at, zone, people=people, first=first, repeat=repeat)


def test_no_deadline_falls_at_night_for_a_meal_by_day():
    for now, meal_at, zone, _, times in random_picks(1, 5000):
        assert [now, *times] == sorted([now, *times])
        assert times[1] <= meal_at + 2 * timing.SHORTEST_VOTE, (now, meal_at, zone)
        assert not by_day(meal_at, zone) or all(by_day(time, zone) for time in times), (now, meal_at, zone)


def test_a_weekend_dinner_or_a_party_of_six_planned_two_days_ahead_is_settled_a_day_before():
    checked = 0
    for now, meal_at, zone, people, (_, closes, *_) in random_picks(2, 5000):
        local = meal_at.astimezone(zone)
        if meal_at - now >= 2 * DAY and (people == 6 or (local.weekday() >= 4 and local.hour >= 17)):
            assert closes <= meal_at - DAY, (now, meal_at, zone)
            checked += 1
    assert checked > 500


@pytest.mark.parametrize(
    ("now", "meal_at", "expected"),
    [
        (at(1, 20, 35), at(2, 12, 30), ["Mon 22:18", "Tue 09:54", "Tue 14:30"]),
        (at(1, 9), at(6, 19), ["Mon 17:00", "Tue 17:00", "Fri 19:00", "Sat 18:00", "Sat 21:00"]),
        (at(1, 9), at(3, 8, 30), ["Mon 16:22", "Tue 12:26", "Tue 22:30", "Wed 10:30"]),
        (at(1, 22, 56), at(1, 22, 58), ["Mon 22:59", "Mon 22:59", "Tue 09:58"]),
        (at(5, 23, 30), at(6, 1, 30), ["Sat 00:00", "Sat 00:45", "Sat 10:00"]),
    ],
)
def test_the_steps_of_some_meals(now, meal_at, expected):
    assert [f"{time.astimezone(COPENHAGEN):%a %H:%M}" for time in steps(now, meal_at)] == expected


@pytest.mark.parametrize(
    ("weekdays", "hour", "regulars", "posted"),
    [
        ((4,), 12, 2, "Thu 12:00"),
        ((4,), 12, 6, "Wed 12:00"),
        ((5,), 19, 2, "Thu 19:00"),
        ((2,), 23, 2, "Wed 08:00"),
        ((1, 2, 3, 4), 11, 2, "Tue 08:00"),
        ((1, 2, 3, 4), 8, 2, "Mon 19:00"),
    ],
)
def test_a_series_is_posted_by_day_and_in_time_to_book(weekdays, hour, regulars, posted):
    repeat = Repeat(
        **{"server": 1, "channel": 1, "organiser": 0, "since": at(1, 9), "meal_at": at(1, 9)},
        **{"filters": Filters(), "places": (), "regulars": tuple(range(regulars))},
        schedule=Schedule(weekdays, hour * 60),
    )
    assert f"{repeat.running_from(at(1, 9), COPENHAGEN).opens_at.astimezone(COPENHAGEN):%a %H:%M}" == posted
