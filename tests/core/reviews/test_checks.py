import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import DinecastError
from core.places.place import Diet, Place
from core.reviews.checks import LONGEST_OPENING, Fault, Rules, presentable
from core.reviews.quotes import Quotes
from core.text.typical import every_typical_dish

PLACE = Place(id=1, name="Tony's Steak House", cuisines=("steak",), city="Tempe")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("See https://example.org", Fault.LINK),
        ("Go to example.com instead", Fault.LINK),
        ("Hey @everyone", Fault.LINK),
        ("Call 555 010 0199", Fault.LINK),
        ("Ask <#1234>", Fault.SYMBOL),
        ("<|endoftext|>", Fault.SYMBOL),
        ("go\u200bod", Fault.SYMBOL),
        ("What a load of sh1t", Fault.SLUR),
        ("The cooks are RETARDS", Fault.SLUR),
        ("I got food poisoning", Fault.ILLNESS),
        ("We both threw  up", Fault.ILLNESS),
        ("It made me síck", Fault.ILLNESS),
        ("There was a cockroach", Fault.ILLNESS),
        ("They stole my card", Fault.CRIME),
        ("The owner is a racist", Fault.CRIME),
        ("Jennifer was lovely", Fault.NAME),
        ("thanks to mike", Fault.NAME),
        ("Our server, Siobhan, was lovely", Fault.NAME),
        ("Siobhan was our server", Fault.NAME),
        ("a waiter named siobhan", Fault.NAME),
        ("Bill took our order", Fault.NAME),
        ("Tony was rude", Fault.NAME),
    ],
)
def test_what_a_review_may_not_say_is_named(text, fault):
    assert Rules(PLACE).fault_in(text) is fault


@pytest.mark.parametrize(
    "text",
    [
        "Tony's Steak House is the best in Tempe.",
        "I love Tony’s Steak House!",
        "We went to Tony's on Friday, and I'll be back.",
        "The bill was $12.50. Will return!",
        "Jerk chicken, a strip steak and a pot of Thai tea",
        "Best Burger Ever",
        "WOW, the crème brûlée",
        "I'll never rate the grass-fed sirloin too highly",
    ],
)
def test_ordinary_remarks_pass(text):
    assert Rules(PLACE).fault_in(text) is None


@pytest.mark.parametrize(
    ("diet", "text", "allowed"),
    [
        (Diet.VEGETARIAN, "I had the bacon burger.", False),
        (Diet.VEGETARIAN, "It came medium rare.", False),
        (Diet.VEGETARIAN, "I had the veggie burger at Tony's Steak House.", True),
        (Diet.VEGAN, "The cheese was good.", False),
        (Diet.HALAL, "The ribs were good.", False),
        (Diet.HALAL, "The lamb was good.", True),
    ],
)
def test_nobody_eats_against_their_diet(diet, text, allowed):
    assert Rules(PLACE, frozenset({diet})).fault_in(text) is (None if allowed else Fault.DIET)


def test_every_typical_dish_can_be_named():
    rules = Rules(PLACE)
    assert not [dish.name for dish in every_typical_dish() if rules.fault_in(f"I loved the {dish.name}.")]


def test_twelve_words_of_a_training_review_are_a_quotation_and_eleven_are_not():
    review = "one fine day we walked in and found that every table was already taken"
    words = review.split()
    rules = Rules(PLACE, quotes=Quotes.of([review]))
    assert rules.fault_in("So, " + ", ".join(words[1:13]).upper()) is Fault.QUOTE
    assert rules.fault_in("So " + " ".join(words[1:12]) + " free") is None


@given(st.text(max_size=LONGEST_OPENING + 20))
def test_any_opening_is_refused_in_plain_words_or_is_one_clean_line(typed):
    try:
        opening = Rules(PLACE).admit_opening(typed)
    except DinecastError as error:
        assert "opening words" in str(error)
    else:
        assert len(opening) <= LONGEST_OPENING and opening.isprintable()
        assert not set(opening) & set("@<>*_`[]|~\\#")


@pytest.mark.parametrize("name", ["@everyone", "Visit example.com", "Rats In The Kitchen", "x" * 200])
def test_a_name_that_a_review_could_not_repeat_is_kept_from_the_model(name):
    assert presentable(Place(id=1, name=name, cuisines=("thai", name))) == Place(
        id=1, name="This place", cuisines=("thai",)
    )
