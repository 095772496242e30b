from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from core.language.availability import read_availability

MONDAY = datetime(2027, 3, 1, 16, tzinfo=ZoneInfo("Europe/Copenhagen"))
NEXT_WEEK = [MONDAY.replace(hour=19) + timedelta(days) for days in range(7, 14)]


def marks(line, choices=NEXT_WEEK, before=(), **options):
    said = read_availability(line, choices, MONDAY, **options)
    days = said and sorted(said.applied_to(frozenset(before), len(choices)))
    return said and " ".join(f"{choices[day]:%a}".lower() for day in days)


@pytest.mark.parametrize(
    ("line", "days"),
    [
        ("I can do thursday", "thu"),
        ("can't do friday but saturday is good", "sat"),
        ("Thursday, not Friday!", "thu"),
        ("thu/fri work", "thu fri"),
        ("mon, tue or next wed", "mon tue wed"),
        ("free tue-thu", "tue wed thu"),
        ("the 10th or the weekend", "wed sat sun"),
        ("any day but monday", "tue wed thu fri sat sun"),
        ("any day except mon and tue", "wed thu fri sat sun"),
        ("can't do anything except friday", "fri"),
        ("can't do mon, tue or wed", "thu fri sat sun"),
        ("mon, tue and wed are out", "thu fri sat sun"),
        ("can't do mon or tue and wed is good", "wed"),
        ("busy friday but the rest is fine", "mon tue wed thu sat sun"),
        ("friday no problem", "fri"),
        ("either is fine", "mon tue wed thu fri sat sun"),
        ("none of those work", ""),
        ("tomorrow works", None),
        ("sounds great", None),
    ],
)
def test_a_first_answer(line, days):
    assert marks(line) == days


def test_a_later_answer_changes_only_the_days_that_it_names():
    assert marks("saturday too", before=[3]) == "thu sat"
    assert marks("can't do thursday after all", before=[3, 4]) == "fri"
    assert marks("only saturday", before=[3, 4]) == "sat"
    assert marks("got football thursday", before=[3, 4], declines=True) == "fri"


def test_a_time_of_day_tells_choices_apart():
    choices = [datetime(2027, 3, day, hour, tzinfo=MONDAY.tzinfo) for day, hour in [(5, 12), (6, 19)]]
    assert (marks("lunch works", choices), marks("7pm for me", choices)) == ("fri", "sat")
