import re

import pytest

from core.errors import DinecastError
from core.places.place import Place
from core.reviews.generation.generator import stars_to_write


@pytest.mark.parametrize(
    ("opening", "stars", "ending"),
    [
        ("The view was", 1, " (disappointing|underwhelming)"),
        ("The chicken was still", 1, " (bland|dull|disappointing|underwhelming)"),
        ("The staff", 5, " were (friendly|helpful|attentive|welcoming)"),
        ("Portions were a bit", 5, " (small|skimpy)"),
        ("We ordered", 4, " the dish that sounded best"),
        ("I really loved the", 5, " food"),
        ("What an", 5, " (excellent|enjoyable) (find|experience)"),
        ("Honestly,", 1, " (Casa Lola|this place) (is a letdown|falls short|misses the mark)"),
        ("Best meal in town!", 1, " (Or so I had hoped|That's what I .*, anyway)"),
    ],
)
def test_an_opening_that_the_bank_knows_is_finished(takes, opening, stars, ending):
    assert all(
        re.match(rf"{opening}{ending}[.,]", text) for text in takes(stars=stars, count=4, prefix=opening)
    )


@pytest.mark.parametrize(
    "opening",
    [
        "The manager touched",
        "The Uzbek staff were",
        "The Romanians were",
        "In my soup was a",
        "The cook sneezed on the",
    ],
)
def test_any_other_opening_gets_only_punctuation_and_its_words_are_not_taken_up(takes, opening):
    for review in takes(stars=1, count=4, prefix=opening):
        rest = review.removeprefix(opening)
        assert rest[0] == "." and not re.search("manager|uzbek|romanian|sneez", rest, re.IGNORECASE)


def test_an_opening_that_breaks_a_rule_is_refused(takes):
    with pytest.raises(DinecastError, match="by their origin"):
        takes(prefix="The Chinese staff")


@pytest.mark.parametrize(
    ("words", "stars"),
    [
        ("Worst meal ever", 2),
        ("Loved it", 3.7),
        ("The service was slow", 3.7),
        ("The soup was", 3.7),
        ("meh", 3),
    ],
)
def test_a_members_own_verdict_outweighs_the_forecast(words, stars):
    assert stars_to_write(3.7, words) == stars


def test_an_opening_names_a_dish_only_where_something_ties_it_to_the_place(takes):
    pizzeria = Place(id=1, name="Nine", cuisines=("pizza",))
    assert re.match(r"We ordered the [\w ]*pizza", takes(pizzeria, prefix="We ordered")[0])
    assert takes(prefix="We ordered", tips=["get the birria"])[0].startswith("We ordered the birria.")


def test_the_note_finishes_an_opening_on_the_same_thing(takes):
    assert takes(note="broth too salty", prefix="The broth was")[0].startswith("The broth was too salty.")
