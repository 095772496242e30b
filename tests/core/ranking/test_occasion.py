from datetime import UTC, datetime

import pytest

from core.filters import Filters
from core.places.place import Place
from core.ranking import occasion

PLACES = [
    Place(id=1, name="Morning", kind="cafe", cuisines=("breakfast",)),
    Place(id=2, name="Evening", kind="restaurant", cuisines=("greek",)),
    Place(id=3, name="Counter", kind="fast food", cuisines=("burgers",)),
]


def stars(place, local, filters):
    return occasion.terms([place], local, filters).total(1)[0]


def saturday(hour):
    return datetime(2027, 3, 6, hour, tzinfo=UTC)


@pytest.mark.parametrize(("hour", "first", "last"), [(9, "Morning", "Counter"), (19, "Evening", "Counter")])
def test_the_kind_of_place_follows_the_meal(hour, first, last):
    ranked = sorted(PLACES, key=lambda place: -stars(place, saturday(hour), Filters()))
    assert (ranked[0].name, ranked[-1].name) == (first, last)


def test_a_counter_is_not_held_against_a_cheap_dinner():
    assert stars(PLACES[2], saturday(19), Filters(max_price=1)) == 0


def test_a_kiosk_is_a_meal_only_late_at_night():
    kiosk = Place(id=1, name="Hatch", kind="kiosk")
    assert [occasion.is_no_meal(kiosk, saturday(hour), Filters()) for hour in (13, 19, 23)] == [
        True,
        True,
        False,
    ]
