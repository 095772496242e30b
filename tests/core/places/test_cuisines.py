import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.places.cuisines import find_cuisine, kinds_of, spell_cuisine, spell_cuisines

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
    assert kinds_of("sushi") == {"sushi"}


@given(st.text())
def test_a_spelling_is_stable_and_safe_to_join(label):
    spelled = spell_cuisine(label)
    assert spell_cuisine(spelled) == spelled
    assert ";" not in spelled
