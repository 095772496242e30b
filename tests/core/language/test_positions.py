import pytest

from core.language.answers import label_meant
from core.language.positions import find_positions, read_position
from core.language.stars import find_stars


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("tell me about the second one", [2]),
        ("#3 or no. 4, maybe number five", [3, 4, 5]),
        ("drop the last one", [0]),
        ("the last time was our first time", []),
        ("give me a second", []),
        ("on the 3rd of march", []),
        ("4.5 or 4/5 at 19:30 for $20", []),
    ],
)
def test_positions_are_told_from_other_numbers(text, numbers):
    assert [span.value.number for span in find_positions(text)] == numbers


def test_a_name_that_holds_a_number_is_no_position():
    assert read_position("Pho 88") is None and read_position("2nd").number == 2


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("four stars", (4, True)),
        ("a solid 4", (4, False)),
        ("three and a half", (3.5, True)),
        ("4,5", (4.5, True)),
        ("9/10", (4.5, True)),
        ("four out of five", (4, True)),
        ("⭐⭐⭐", (3, True)),
    ],
)
def test_stars_are_read_as_people_say_them(text, found):
    assert [span.value for span in find_stars(text)] == [found]


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("Yes please!", "Yes, vote"),
        ("yeah save that", "Yes, vote"),
        ("save that", None),
        ("ok where is it", None),
        ("nah", "No"),
        ("nah nvm", "No"),
        ("4 stars", "4 ★"),
        ("yes but on friday", None),
        ("no fish", None),
    ],
)
def test_only_a_plain_answer_stands_for_a_button(line, label):
    assert label_meant(line, ["Yes, vote", "No", "4 ★"]) == label
