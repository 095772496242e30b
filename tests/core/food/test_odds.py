import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.food.odds import (
    NEVER_GUESSED,
    LikelyPrice,
    Verdict,
    band_chances,
    likely_diet,
    likely_price,
)
from core.food.profile import profile_of
from core.places.place import Details, Diet

CUISINES = ["indian", "steak", "pizza", "kebab", "fine dining", "salad", "fries", "french", "unheard of"]
PLACES = st.builds(
    Details,
    name=st.text(max_size=20) | st.sampled_from(["Halal Grill", "Kosher Deli", "Gluten Free Bakery"]),
    kind=st.sampled_from([None, "restaurant", "fast food", "kiosk"]),
    cuisines=st.lists(st.sampled_from(CUISINES), unique=True).map(tuple),
    notable=st.booleans(),
)


@pytest.mark.parametrize(
    ("place", "price"),
    [
        (Details(name="Corner", kind="fast food", cuisines=("kebab",)), 1),
        (Details(name="Jans Pølsevogn"), 1),
        (Details(name="Corner", cuisines=("italian",)), 2),
        (Details(name="Corner", cuisines=("fine dining",)), 3),
        (Details(name="Corner", cuisines=("gourmet",), notable=True), 3),
    ],
)
def test_cuisine_kind_name_and_tags_each_speak_of_the_price(place, price):
    assert likely_price(place) == LikelyPrice(price, known=False)


def test_a_place_that_may_well_be_cheap_or_dear_is_not_called_middling():
    assert likely_price(Details(name="Corner", cuisines=("vietnamese",))) is None
    assert likely_price(Details(name="Corner", cuisines=("nordic",), notable=True)) is None


def test_fast_food_alone_is_as_often_middling_as_cheap_and_so_is_called_neither():
    assert likely_price(Details(name="Corner", kind="fast food")) is None
    assert likely_price(Details(name="Corner", kind="fast food", cuisines=("burgers",))) is None


def test_a_fact_beats_a_likelihood_and_a_bare_name_says_nothing():
    steakhouse = Details(name="Corner", cuisines=("steak",), price=1, serves=frozenset({Diet.VEGAN}))
    assert likely_price(steakhouse) == LikelyPrice(1, known=True)
    assert likely_diet(steakhouse, Diet.VEGETARIAN) is Verdict.YES
    assert likely_price(bare := Details(name="Corner", kind="restaurant")) is None
    assert likely_diet(bare, Diet.VEGETARIAN) is Verdict.UNKNOWN


@pytest.mark.parametrize(
    ("place", "verdict"),
    [
        (Details(name="Corner", cuisines=("punjabi",)), Verdict.PROBABLY),
        (Details(name="Tandooripaladset"), Verdict.PROBABLY),
        (Details(name="Corner", cuisines=("asian", "japanese", "sushi")), Verdict.UNKNOWN),
        (Details(name="Ann's Steakhouse"), Verdict.PROBABLY_NOT),
        (Details(name="Corner", cuisines=("indian",), lacks=frozenset({Diet.VEGETARIAN})), Verdict.NO),
    ],
)
def test_whether_a_place_suits_vegetarians(place, verdict):
    assert likely_diet(place, Diet.VEGETARIAN) is verdict


@given(PLACES)
def test_no_guess_is_certain_and_some_diets_are_never_guessed(place):
    chances = band_chances(profile_of(place))
    assert sum(chances) == pytest.approx(1) and all(0 < chance < 1 for chance in chances)
    assert {likely_diet(place, diet) for diet in NEVER_GUESSED} == {Verdict.ASK}
