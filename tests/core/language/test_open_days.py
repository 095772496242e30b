from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.errors import DinecastError
from core.language.meal_times import time_choices
from core.language.open_days import spell_out_days

MONDAY = datetime(2027, 3, 1, 16, tzinfo=ZoneInfo("Europe/Copenhagen"))


@pytest.mark.parametrize(
    ("line", "month", "days", "hour"),
    [
        ("next week not monday", 3, [9, 10, 11, 12, 13, 14], 19),
        ("thai lunch next week, except tue, wed or the 12th", 3, [8, 11, 13, 14], 12),
        ("any evening next week but not the weekend", 3, [8, 9, 10, 11, 12], 19),
        ("a weekday next week at 8", 3, [8, 9, 10, 11, 12], 20),
        ("any day but friday", 3, [2, 3, 4, 6, 7, 8], 19),
        ("in the next 3 days", 3, [2, 3, 4], 19),
        ("a friday or saturday in the next two weeks", 3, [5, 6, 12, 13], 19),
        ("a Sunday in April, brunch", 4, [4, 11, 18, 25], 11),
        ("the 3rd or 10th next month", 4, [3, 10], 19),
    ],
)
def test_days_that_are_described_become_a_choice(line, month, days, hour):
    choices = time_choices(spell_out_days(line, MONDAY), MONDAY)
    assert [(at.month, at.day, at.hour) for at in choices] == [(month, day, hour) for day in days]


@pytest.mark.parametrize("line", ["next week friday", "next week, no sushi", "thai not friday", "5 april"])
def test_other_lines_stay_as_they_are(line):
    assert spell_out_days(line, MONDAY) == line


def test_ruling_out_every_day_is_refused():
    with pytest.raises(DinecastError, match="no day"):
        spell_out_days("a weekend next week, not saturday or sunday", MONDAY)
