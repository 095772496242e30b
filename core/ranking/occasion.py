"""How well a kind of place suits a meal out at some time."""

from collections.abc import Sequence
from datetime import datetime, time

import numpy as np

from core.filters import Filters
from core.food.odds import likely_price
from core.food.profile import profile_of
from core.food.taxonomy import Meal, Service, spell_cuisine
from core.places.columns import Column
from core.places.place import Place
from core.ranking.terms import Terms
from core.ranking.weights import Weight

_LUNCH_FROM, _DINNER_FROM, _LATE_FROM, _MORNING_FROM = time(11, 30), time(16, 30), time(22, 30), time(5)
_FRIDAY = 4


def _sells_only_snacks(place: Place) -> bool:
    profile = profile_of(place)
    return profile.service is Service.STALL or profile.meals.isdisjoint({Meal.LUNCH, Meal.DINNER})


ONLY_SNACKS = Column(_sells_only_snacks, np.bool_)


def is_no_meal(place: Place, local: datetime, filters: Filters) -> bool:
    """Tell whether it is a stall or sells only snacks, at an hour when people sit down to a meal."""
    return _LUNCH_FROM <= local.time() < _LATE_FROM and not names_food(filters) and _sells_only_snacks(place)


def terms(places: Sequence[Place], local: datetime, filters: Filters) -> Terms:
    """Give the terms for a meal at this time. What was asked for outright is not held against a place."""
    profiles, clock = list(map(profile_of, places)), local.time()
    dinner = _DINNER_FROM <= clock < _LATE_FROM
    found = Weight.BRAND([bool(place.brand) for place in places])
    found += Weight.UNDESCRIBED([not place.cuisines for place in places])
    if not filters.min_price:
        special = Weight.SPECIAL_AT_DINNER if dinner else Weight.SPECIAL_BY_DAY
        found += special(list(map(_is_special, places)))
    if _MORNING_FROM <= clock < _LUNCH_FROM:
        found += Weight.BREAKFAST_PLACE([Meal.BREAKFAST in each.meals for each in profiles])
    if dinner:
        found += Weight.STALL_AT_DINNER([each.service is Service.STALL for each in profiles])
    if dinner and filters.max_price != 1:
        counter = Weight.COUNTER_AT_WEEKEND if local.weekday() >= _FRIDAY else Weight.COUNTER_ON_WEEKDAY
        found += counter([each.service is Service.COUNTER for each in profiles])
    if dinner and not names_food(filters):
        found += Weight.CAFE_AT_DINNER(
            [Meal.DINNER not in each.meals or "cafe" in each.listed for each in profiles]
        )
    return found


def _is_special(place: Place) -> bool:
    price = likely_price(place)
    return place.notable or bool(price and price.price >= 3)


def names_food(filters: Filters) -> bool:
    """Tell whether the request wants some food. A meal, such as brunch, is none."""
    return any(spell_cuisine(term.name) not in set(Meal) for terms in filters.wanted for term in terms)
