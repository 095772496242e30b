from datetime import UTC, datetime, timedelta

import pytest

from core.filters import Filters, Term
from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking.occasion import Occasion

PLACES = Catalog(
    [
        Place(id=1, name="Morning", kind="cafe", cuisines=("breakfast",)),
        Place(id=2, name="Evening", kind="restaurant", cuisines=("greek",)),
        Place(id=3, name="Counter", kind="fast food", cuisines=("burgers",)),
        Place(id=4, name="Grand", kind="restaurant", cuisines=("thai",), features=("michelin star",)),
        Place(id=5, name="Spit", kind="restaurant", cuisines=("kebab",)),
        Place(id=6, name="Hatch", kind="kiosk"),
    ]
)


def saturday(hour, people=2, **filters):
    return Occasion(datetime(2027, 3, 6, hour, tzinfo=UTC), Filters(**filters), people)


def stars(meal):
    return dict(zip((place.name for place in PLACES), meal.terms(PLACES).total(len(PLACES)), strict=True))


def unsuitable(meal):
    return {place.name for place in PLACES.at(meal.unsuitable(PLACES))}


@pytest.mark.parametrize(("hour", "first"), [(9, "Morning"), (19, "Evening")])
def test_the_kind_of_place_follows_the_meal(hour, first):
    found = stars(saturday(hour))
    assert max(found, key=found.get) == first


def test_a_counter_is_not_held_against_a_cheap_dinner():
    assert stars(saturday(19))["Counter"] < -0.5 < -0.05 < stars(saturday(19, max_price=1))["Counter"]


@pytest.mark.parametrize("treat", [{"min_price": 3}, {"max_price": 3}])
def test_a_michelin_star_counts_against_a_place_unless_the_outing_can_pay(treat):
    assert stars(saturday(19))["Grand"] < -0.5 and stars(saturday(19, **treat))["Grand"] == 0


def test_a_kiosk_is_a_meal_only_late_at_night():
    assert [unsuitable(saturday(hour)) for hour in (13, 19, 23)] == [{"Hatch"}, {"Hatch"}, set()]


def test_a_large_party_gets_no_counter_whatever_the_map_calls_it_unless_it_asks_for_such_food():
    counters = {"Counter", "Spit", "Hatch"}
    assert unsuitable(saturday(19, 10)) == unsuitable(saturday(19, features=("good for groups",))) == counters
    assert unsuitable(saturday(19, 10, wanted=((Term("burgers"),),))) == counters
    assert not unsuitable(saturday(19, 10, wanted=((Term("kebab"),),)))


def test_dinner_takes_longer_than_lunch_and_a_large_party_longer_still():
    stays = [saturday(13).stay, saturday(19).stay, saturday(19, 10).stay]
    assert stays == [timedelta(minutes=minutes) for minutes in (45, 90, 120)]
