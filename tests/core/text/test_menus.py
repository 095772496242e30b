import json

import pytest

from core.diner import Diner
from core.food.profile import profile_of
from core.food.taxonomy import spell_cuisines
from core.places.place import Diet, Place
from core.text.menus import USUAL_LENGTH, Menus, WritingHabits
from tests.support import sample_reviews


def menu(place):
    return Menus(sample_reviews.model()).of(sample_reviews.CATALOG[place])


def names(dishes):
    return [dish.name for dish in dishes]


def test_a_menu_begins_with_the_full_names_of_the_places_own_dishes():
    found = menu(sample_reviews.BAJA)
    assert set(names(found.dishes)[:2]) == {"fish tacos", "sweet potato fries"}
    assert not {"tacos", "fries", "potato fries", "pad thai"} & set(names(found.dishes))
    mined = {sample_reviews.terms().vectorizer.labels[term] for term in sample_reviews.terms().dishes}
    assert set(names(found.dishes)) <= mined


def test_praise_and_complaints_are_told_apart():
    assert set(menu(sample_reviews.BAJA).praised) == {"fish tacos", "sweet potato fries", "service"}
    assert set(menu(sample_reviews.SOGGY).criticised) == {"fish tacos", "service"}
    assert (menu(sample_reviews.ROMA).praised, menu(sample_reviews.ROMA).criticised) == (
        ("margherita pizza",),
        ("parking",),
    )


@pytest.mark.parametrize("trained", [True, False])
def test_without_reviews_a_menu_is_empty(trained):
    menus = Menus(sample_reviews.model() if trained else None)
    found = menus.of(sample_reviews.CATALOG[sample_reviews.UNREVIEWED])
    assert (found.dishes, found.praised) == ((), ())
    assert menus.stars(sample_reviews.UNREVIEWED) == (0, 0, 0, 0, 0)


@pytest.mark.parametrize(
    ("name", "cuisines", "dish"),
    [
        ("Anywhere", ("north vietnamese",), "pho"),
        ("Anywhere", ("bar", "thai"), "pad thai"),
        ("Anywhere", ("bar",), "wings"),
        ("Harbour Sushi Bar & Grill", (), "sushi"),
    ],
)
def test_the_most_telling_hint_gives_the_first_dish(name, cuisines, dish):
    assert profile_of(Place(id=1, name=name, cuisines=cuisines)).dishes[0].name == dish


def test_copenhagens_cuisines_have_dishes_that_a_vegetarian_can_eat(shared_data):
    features = json.loads((shared_data / "osm" / "copenhagen.geojson").read_bytes())["features"]
    tags = [feature["properties"].get("cuisine") for feature in features]
    menus = [
        profile_of(Place(id=1, name="", cuisines=spell_cuisines(tag.split(";")))).dishes
        for tag in tags
        if tag
    ]
    assert sum(map(bool, menus)) > 0.85 * len(menus)
    assert all(any(dish.suits([Diet.VEGETARIAN]) for dish in dishes) for dishes in menus if dishes)


def test_stars_are_counted_by_place():
    assert Menus(sample_reviews.model()).stars(sample_reviews.SOGGY) == (40, 0, 0, 0, 0)


def test_habits_come_from_a_corpus_diners_reviews():
    habits = Menus(sample_reviews.model()).habits(Diner(alias="street:thai0"))
    assert habits == WritingHabits(words=12, aspects=("prices",))


def test_habits_come_from_notes_with_no_model():
    diner = Diner(notes={1: "Slow waiter, kind staff.", 2: "Our server was lovely here today!"})
    assert Menus().habits(diner) == WritingHabits(words=5, aspects=("service", "wait"))
    assert Menus().habits(Diner(alias="street:nobody")) == WritingHabits(USUAL_LENGTH, ())
