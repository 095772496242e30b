import random
from datetime import date

import pytest

from core.language.periods import find_period
from core.question import Period

TODAY = date(2027, 3, 17)  # a Wednesday


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("yesterday", "2027-03-16", "2027-03-16"),
        ("on friday", "2027-03-12", "2027-03-12"),
        ("last wednesday", "2027-03-10", "2027-03-10"),
        ("last week", "2027-03-08", "2027-03-14"),
        ("the week before last", "2027-03-01", "2027-03-07"),
        ("over the weekend", "2027-03-12", "2027-03-14"),
        ("last month", "2027-02-01", "2027-02-28"),
        ("in the last month", "2027-02-15", "2027-03-17"),
        ("in the past 2 weeks", "2027-03-03", "2027-03-17"),
        ("last couple of weeks", "2027-03-03", "2027-03-17"),
        ("three months ago", "2026-12-01", "2026-12-31"),
        ("in december", "2026-12-01", "2026-12-31"),
        ("in the last week of feb", "2027-02-22", "2027-02-28"),
        ("between jan 10 and feb 2nd", "2027-01-10", "2027-02-02"),
        ("on Friday 12 February", "2027-02-12", "2027-02-12"),
        ("on the 20th", "2027-02-20", "2027-02-20"),
        ("on new year's day", "2027-01-01", "2027-01-01"),
        ("between christmas and new year", "2026-12-25", "2027-01-01"),
        ("on valentines weekend", "2027-02-12", "2027-02-14"),
        ("around christmas", "2026-12-22", "2026-12-28"),
        ("since christmas", "2026-12-25", None),
        ("before 2027", None, "2026-12-31"),
        ("last summer", "2026-06-01", "2026-08-31"),
        ("this winter", "2026-12-01", "2027-02-28"),
    ],
)
def test_a_period_is_the_latest_such_days(words, first, last):
    found = find_period(f"where did we go {words}?", TODAY)
    assert found.value == Period(first and date.fromisoformat(first), last and date.fromisoformat(last))
    assert f"where did we go {words}?"[found.start : found.end] == words


@pytest.mark.parametrize("line", ["may I see our list", "the 2nd one", "the last time", "on the 45th"])
def test_other_words_are_no_period(line):
    assert find_period(line, TODAY) is None


def test_no_words_of_time_fail_or_end_before_they_begin():
    words = [
        "last",
        "this",
        "the",
        "past",
        "since",
        "0",
        "2",
        "31",
        "999",
        "2099",
        "may",
        "feb",
        "of",
        "week",
        "months",
        "ago",
        "and",
        "weekend",
        "winter",
        "31st",
    ]
    chance = random.Random(0)
    for _ in range(500):
        found = find_period(" ".join(chance.choices(words, k=4)), date(2028, chance.randint(1, 12), 29))
        assert not found or (found.value.first or date.min) <= (found.value.last or date.max)
