from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.phrases.times import MAX_AHEAD, next_meal, read_time

ZONE = ZoneInfo("Europe/Copenhagen")
MONDAY = datetime(2027, 3, 1, 16, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("now", "Mon 01 16:00"),
        ("in 45 min", "Mon 01 16:45"),
        ("in an hour", "Mon 01 17:00"),
        ("tonight", "Mon 01 19:00"),
        ("tonight at 8", "Mon 01 20:00"),
        ("7", "Mon 01 19:00"),
        ("19.30", "Mon 01 19:30"),
        ("07:30", "Tue 02 07:30"),
        ("lunch", "Tue 02 12:30"),
        ("12am", "Tue 02 00:00"),
        ("tomorrow", "Tue 02 19:00"),
        ("Friday 7 PM", "Fri 05 19:00"),
        ("sat breakfast at 9", "Sat 06 09:00"),
        ("monday", "Mon 01 19:00"),
        ("next monday", "Mon 08 19:00"),
        ("mon lunch", "Mon 08 12:30"),
        ("2027-03-10 18:15", "Wed 10 18:15"),
    ],
)
def test_a_time_reads_as_a_diner_means_it(text, expected):
    assert f"{read_time(text, MONDAY):%a %d %H:%M}" == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("soonish", "cannot read"),
        ("03/04/2027", "cannot read"),
        ("25:00", "not a real"),
        ("2027-02-30", "not a real"),
        ("today 12:00", "already passed"),
        ("friday saturday", "more than one"),
        ("now 19:00", "more than one"),
        ("2028-01-01", "60 days"),
    ],
)
def test_a_bad_time_names_its_cause(text, cause):
    with pytest.raises(DinecastError, match=cause):
        read_time(text, MONDAY)


def test_a_delay_is_elapsed_time_when_the_clocks_change():
    night = datetime(2027, 3, 28, 1, tzinfo=ZONE)
    assert read_time("in 2h", night).hour == 4


moments = st.datetimes(datetime(2027, 1, 1), datetime(2028, 1, 1)).map(
    lambda t: t.replace(tzinfo=UTC).astimezone(ZONE)
)
words = st.from_regex(
    "now|in|2h|at|7|19:00|pm|next|fri|today|tomorrow|lunch|9999-12-31|0|99|days", fullmatch=True
)


@given(st.lists(words, max_size=4).map(" ".join), moments)
def test_any_words_give_a_coming_time_or_a_clear_error(text, now):
    try:
        assert now <= read_time(text, now) <= now + MAX_AHEAD
    except DinecastError:
        return


@given(moments)
def test_the_next_meal_is_soon_and_at_a_time_when_people_eat(now):
    meal = next_meal(now)
    assert now < meal <= now + timedelta(hours=15) and 11 <= meal.hour < 22
