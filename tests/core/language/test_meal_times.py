from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.language.meal_times import time_choices, unread_times

MONDAY = datetime(2027, 3, 1, 16, tzinfo=ZoneInfo("Europe/Copenhagen"))


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("thai dinner next week", [f"{day:02} 19:00" for day in range(8, 15)]),
        ("this week at noon", [f"{day:02} 12:00" for day in range(2, 8)]),
        ("this weekend lunch", ["06 12:30", "07 12:30"]),
        ("friday or saturday at 8", ["05 20:00", "06 20:00"]),
        ("friday 7 or 8", ["05 19:00", "05 20:00"]),
        ("next week tue, wed or thu", ["09 19:00", "10 19:00", "11 19:00"]),
        ("friday lunch or saturday dinner", ["05 12:30", "06 19:00"]),
        ("thu/fri lunch", ["04 12:30", "05 12:30"]),
        ("Thursday Friday Saturday", ["04 19:00", "05 19:00", "06 19:00"]),
        ("mon-wed next week", ["08 19:00", "09 19:00", "10 19:00"]),
        ("12 or 13 march", ["12 19:00", "13 19:00"]),
        ("the 12th, 14th or 15th of march lunch", ["12 12:30", "14 12:30", "15 12:30"]),
        ("march 12-14 at 8", ["12 20:00", "13 20:00", "14 20:00"]),
        ("12 march 7 or 8", ["12 19:00", "12 20:00"]),
        ("7-9 march 12", []),
        ("next week friday", []),
        ("thai or indian tonight", []),
    ],
)
def test_words_that_leave_the_time_open_give_each_choice(text, choices):
    assert [f"{moment:%d %H:%M}" for moment in time_choices(text, MONDAY)] == choices


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("thai next month", ["next month"]),
        ("any day but friday", ["but friday"]),
        ("the day after friday", ["after friday"]),
        ("sometime in march", ["sometime", "march"]),
        ("friday 7pm spanish time", ["spanish time"]),
        ("5 march after 8, 4/5 stars, no pizza", []),
    ],
)
def test_words_of_time_that_no_phrase_holds_are_reported(text, unread):
    assert unread_times(text) == unread
