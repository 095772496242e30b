import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.food.profile import tagged
from core.food.taxonomy import find_cuisine, kinds_of, spell_cuisine, spell_cuisines
from core.places.catalog import Catalog
from core.places.place import Place

KNOWN = {"thai", "tea", "italian", "sushi", "steak", "smørrebrød", "fast food", "indian"}


def test_every_source_spells_a_cuisine_alike():
    assert spell_cuisines(["steak_house", "Steakhouses", "Restaurants", " STEAK ", ""]) == ("steak",)
    assert spell_cuisines(["Fish & Chips", "fish_and_chips", "Category 334"]) == (
        "fish and chips",
        "category 334",
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Thai food", "thai"),
        ("itallian", "italian"),
        ("steakhouse", "steak"),
        ("smorrebrod", "smørrebrød"),
        ("fast food", "fast food"),
        ("japanese", "japanese"),
        ("indonesian", None),
        ("french", None),
        ("", None),
    ],
)
def test_finds_what_a_member_means_among_the_cuisines_there_are(typed, meant):
    assert find_cuisine(typed, KNOWN) == meant


def test_a_broad_cuisine_takes_in_its_kinds_and_not_the_reverse():
    assert {"asian", "japanese", "sushi"} <= kinds_of("asian")
    assert kinds_of("sushi").isdisjoint({"japanese", "ramen"})


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        ("indian", "north_indian chettinad biriyani"),
        ("japanese", "beef_bowl udon soba yakitori"),
        ("seafood", "ceviche cevicheria marisqueria fish_and_chips"),
        ("middle eastern", "egyptian koshary syrian_food shawarma"),
        ("peruvian", "polleria chifa"),
        ("asian", "pho tibetan kerala lao"),
        ("european", "bavarian balcan smørrebrød portuguese"),
        ("african", "tunisian cameroonian"),
    ],
)
def test_a_broad_cuisine_finds_a_place_that_is_tagged_only_with_a_kind(typed, tags):
    for label in spell_cuisines(tags.split()):
        assert label in kinds_of(find_cuisine(typed, {label}))


def test_a_place_that_was_imported_under_another_spelling_is_still_found():
    catalog = Catalog([Place(id=1, name="Corner", cuisines=("briyani",))])
    assert tagged(catalog, [find_cuisine("biryani", catalog.cuisines)]).all()


def test_a_real_cuisine_is_not_taken_for_a_typo_of_another():
    assert find_cuisine("roman", {"romanian"}) is None


@given(st.text())
def test_a_spelling_is_stable_and_safe_to_join(label):
    spelled = spell_cuisine(label)
    assert spell_cuisine(spelled) == spelled
    assert ";" not in spelled
