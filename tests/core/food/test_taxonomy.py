from collections import Counter
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.food.profile import tagged
from core.food.taxonomy import (
    Concept,
    Facet,
    concept,
    concepts,
    find_cuisine,
    items,
    kinds_of,
    spell_cuisine,
    spell_cuisines,
    tables,
)
from core.places.catalog import Catalog
from core.places.place import Place
from core.places.spelling import spell, stems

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


def test_each_spelling_belongs_to_one_concept():
    spelled = [spell(label) for each in concepts().values() for label in (each.name, *each.synonyms)]
    assert [label for label, times in Counter(spelled).items() if times > 1] == []
    assert len(concepts()) == sum(len(tables()[facet]) for facet in Facet)


def test_each_dish_is_written_once():
    groups = [form.get("dishes", {}) for form in tables()["form"].values()]
    names = [
        *tables()["dish"],
        *(name for group in groups for each in group.values() for name in items(each)),
    ]
    assert [name for name, times in Counter(map(stems, names)).items() if times > 1] == []


def test_the_file_has_only_fields_that_are_read():
    known = {field.name for field in fields(Concept)} - {"name", "facet", "lineage"} | {"parents"}
    for facet in Facet:
        for name, entry in tables()[facet].items():
            assert entry.keys() <= known and entry.get("odds", {}).keys() <= tables()["usual_odds"].keys(), (
                name
            )


def test_every_cuisine_dish_and_kind_has_a_sentence():
    assert [
        name for name, each in concepts().items() if each.facet is not Facet.TRAIT and not each.about
    ] == []


def test_a_concept_inherits_from_its_nearest_ancestor_and_its_first_parent():
    udupi, ramen = concept("Udupi"), concept("ramen_restaurant")
    assert (udupi.about, udupi.odds["vegetarian"]) == (concept("south indian").about, 95)
    assert ramen.lineage == ("ramen", "japanese", "noodles", "asian")
    assert {"pork", "meat"} <= ramen.contains
