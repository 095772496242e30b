import pytest

from core.food.cues import tags_in_name
from core.food.profile import LISTED, NAMED, SIDELINE, may_serve, profile_of, ruled_out, sureness, tagged
from core.food.taxonomy import Meal, Service
from core.places.catalog import Catalog
from core.places.place import Details, Place

PLACES = {
    "Trattoria Sole": (),
    "Corner": ("Pizza",),
    "Hoshi": ("sushi",),
    "Quay": ("seafood",),
    "Tanuki": ("ramen",),
    "Scoop": ("ice cream",),
    "Flat Top": ("burgers", "american", "pasta"),
}
CATALOG = Catalog(Place(id=at, name=name, cuisines=own) for at, (name, own) in enumerate(PLACES.items()))


def names(mask):
    return {place.name for place in CATALOG.at(mask)}


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("Lee's Dim Sum", "dim sum"),
        ("Jans Pølsevogn", "hot dogs"),
        ("French Tacos", "french tacos"),
        ("Bún Chả 34", "vietnamese"),
        ("חומוס אליהו", "hummus"),
        ("החומוסייה", "hummus"),
        ("مطعم الأسماك", "seafood"),
        ("かっぱ寿司", "sushi"),
        ("Пиццерия Марио", "pizza"),
        ("ก๋วยเตี๋ยวเรือ", "noodles"),
        ("교촌치킨", "chicken"),
        ("दिल्ली बिरयानी", "biryani"),
        ("ஆம்பூர் பிரியாணி", "biryani"),
    ],
)
def test_a_name_points_to_its_food_in_any_script(name, tag):
    assert tags_in_name(name) == (tag,)


@pytest.mark.parametrize("name", ["Le Chat Noir", "Hot Bun", "Modern Times", "", "★"])
def test_an_everyday_word_in_a_name_points_to_nothing(name):
    assert tags_in_name(name) == ()


def test_a_cuisine_finds_and_rules_out_the_same_places_by_listing_kind_and_name():
    italian = {"Trattoria Sole", "Corner", "Flat Top"}
    assert names(tagged(CATALOG, ["Italian"])) == names(ruled_out(CATALOG, ["italian"])) == italian
    assert sureness(CATALOG, "italian").tolist() == pytest.approx([NAMED, LISTED, 0, 0, 0, 0, SIDELINE])


def test_an_ingredient_rules_out_the_places_that_are_built_on_it():
    assert names(ruled_out(CATALOG, ["fish"])) == {"Hoshi", "Quay"}
    assert names(ruled_out(CATALOG, ["meat"])) == {"Tanuki", "Flat Top"}
    assert "Scoop" in names(ruled_out(CATALOG, ["lactose"]) & ~ruled_out(CATALOG, ["gluten"]))


def test_a_typical_dish_is_a_guess_and_less_sure_than_any_tag():
    tiramisu = may_serve(CATALOG, "Tiramisu")
    assert tiramisu[0] > 0 and tiramisu[2] == 0 and tiramisu.max() < SIDELINE


def test_a_cuisine_with_no_dishes_of_its_own_has_its_familys():
    assert "dosa" in [dish.name for dish in profile_of(Details(name="Corner", cuisines=("udupi",))).dishes]


def test_a_city_in_a_name_counts_only_where_no_cuisine_is_listed():
    def tags(*cuisines):
        return profile_of(Details(name="Hanoi Corner", cuisines=cuisines)).tags

    assert "vietnamese" in tags() and "vietnamese" in tags("regional", "fast food")
    assert "vietnamese" not in tags("burgers")


def test_a_members_correction_counts_for_more_than_the_name():
    place = Place(id=1, name="Thai Garden", cuisines=("pizza",), cuisines_corrected=True)
    assert "thai" not in profile_of(place).tags


@pytest.mark.parametrize(
    ("place", "service", "dinner"),
    [
        (Details(name="Corner"), None, True),
        (Details(name="Corner", kind="fast food", cuisines=("steak",)), Service.COUNTER, True),
        (Details(name="Corner", kind="restaurant", cuisines=("kebab",)), Service.CASUAL, True),
        (Details(name="Corner", cuisines=("french", "fine dining")), Service.FORMAL, True),
        (Details(name="Gelateria Sole"), Service.STALL, False),
    ],
)
def test_how_a_place_serves_and_whether_it_is_for_dinner(place, service, dinner):
    assert (profile_of(place).service, Meal.DINNER in profile_of(place).meals) == (service, dinner)
