import pytest

from core.food.dishes import dish_named, dishes_of, find_foods
from core.food.taxonomy import concepts
from core.places.place import Diet
from core.places.spelling import stems
from core.text.menus import dishes_in

MEATLESS = {Diet.VEGETARIAN, Diet.VEGAN}


@pytest.mark.parametrize(
    ("name", "forbidden"),
    [
        ("falafel", set()),
        ("fish tacos", MEATLESS),
        ("Crème Brûlée", {Diet.VEGAN}),
        ("mac & cheese", {Diet.VEGAN, Diet.GLUTEN_FREE}),
        ("garlic shrimp", {*MEATLESS, Diet.KOSHER}),
        ("jamón", {*MEATLESS, Diet.HALAL, Diet.KOSHER}),
        ("chashu", {*MEATLESS, Diet.HALAL, Diet.KOSHER}),
        ("keema", MEATLESS),
        ("hot dogs", set(Diet)),
        ("veggie burger", {Diet.GLUTEN_FREE}),
        ("veggie bacon burger", set(Diet)),
        ("vegetable beef soup", MEATLESS),
        ("gluten-free pizza", {Diet.VEGAN}),
    ],
)
def test_a_name_tells_which_diets_forbid_the_dish(name, forbidden):
    assert {diet for diet in Diet if not dish_named(name).suits([diet])} == forbidden


def test_dishes_are_found_at_their_longest_and_not_across_commas():
    text = "We had chicken fried steak, fish tacos, and mac n cheese with bacon. A spicy, hot evening!"
    names = [dish.name for dish in dishes_in(text)]
    assert names == ["chicken fried steak", "fish tacos", "mac and cheese", "bacon"]


def test_every_typical_dish_is_made_of_known_foods():
    for dish in set().union(*map(dishes_of, concepts())):
        assert " ".join(food for _, _, food in find_foods(stems(dish.name))) == " ".join(stems(dish.name))
