from contextlib import suppress
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.language.schedules import find_schedule, read_change, read_schedule
from core.picks.schedule import Schedule

ZONE = ZoneInfo("Europe/Copenhagen")
MONDAY = datetime(2027, 3, 1, 16, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("typed", "schedule", "rest"),
    [
        ("every friday lunch", Schedule((4,), 750), ""),
        ("every Fridays at 7 cheap thai", Schedule((4,), 19 * 60), "cheap thai"),
        ("thai lunch on fridays", Schedule((4,), 750), "thai"),
        ("every tue and thu 12:15", Schedule((1, 3), 735), ""),
        ("every mon, wed, fri", Schedule((0, 2, 4), 19 * 60), ""),
        ("every mon-thu noon", Schedule((0, 1, 2, 3), 720), ""),
        ("every weekday noon", Schedule((0, 1, 2, 3, 4), 720), ""),
        ("every weekday but friday lunch, but no pizza", Schedule((0, 1, 2, 3), 750), ", but no pizza"),
        ("every other sunday brunch", Schedule((6,), 660, interval=2), ""),
        ("every week on saturday night at 1", Schedule((5,), 25 * 60), ""),
        ("every friday lunch Sun Wah or Second Home", Schedule((4,), 750), "Sun Wah or Second Home"),
        ("every friday until christmas", Schedule((4,), 19 * 60), "until christmas"),
    ],
)
def test_a_schedule_is_days_and_a_time_and_the_other_words_are_kept(typed, schedule, rest):
    assert read_schedule(typed, MONDAY) == (schedule, rest)


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        ("first friday of every month", "05.03 02.04 07.05 04.06"),
        ("every last sunday", "28.03 25.04 30.05 27.06"),
        ("monthly on the 15th", "15.03 15.04 15.05 15.06"),
        ("the last day of each month", "31.03 30.04 31.05 30.06"),
        ("every second friday", "05.03 19.03 02.04 16.04"),
        ("every second friday of the month", "12.03 09.04 14.05 11.06"),
        ("every 3 weeks on sunday", "07.03 28.03 18.04 09.05"),
        ("every other wednesday until april", "03.03 17.03 31.03"),
        ("every friday until 12/3", "05.03 12.03"),
        ("every friday for 3 weeks", "05.03 12.03 19.03"),
        ("fridays from 15 march, 2 times", "19.03 26.03"),
    ],
)
def test_a_schedule_gives_the_meals_that_it_names(typed, days):
    meals = islice(read_schedule(typed, MONDAY)[0].meals_after(MONDAY, ZONE), 4)
    assert " ".join(f"{meal.astimezone(ZONE):%d.%m}" for meal in meals) == days


@pytest.mark.parametrize("typed", ["friday", "10 euros each", "something for everyone"])
def test_a_request_is_no_schedule(typed):
    assert not find_schedule(typed)


def test_a_change_keeps_what_it_does_not_name():
    lunch = Schedule((4,), 750, interval=2)
    assert read_change("1", lunch) == Schedule((4,), 780, interval=2)
    assert read_change("thursdays", lunch) == Schedule((3,), 750, interval=2)


WORDS = "every other fri day 25:99 8 pm a to 0 last 31st month of until from may for weeks times 31/2"


@given(st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_any_words_give_a_schedule_with_coming_meals_or_a_refusal(words):
    with suppress(DinecastError):
        schedule, _ = read_schedule(f"every {words}", MONDAY)
        meals = list(islice(schedule.meals_after(MONDAY, ZONE), 3))
        assert meals == sorted(set(meals)) and all(meal > MONDAY for meal in meals)
        assert len(meals) == 3 or schedule.until or schedule.count is not None
    with suppress(DinecastError):
        assert read_change(words, Schedule((4,), 750)).first_after(MONDAY, ZONE) > MONDAY
