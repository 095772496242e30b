"""How well a kind of place suits a meal out at some time. The figures are in stars, and set by hand."""

import re
from datetime import datetime, time

import numpy as np

from core.filters import Filters
from core.food.odds import likely_price
from core.food.profile import profile_of
from core.food.taxonomy import Meal, Service
from core.places.columns import Column
from core.places.place import Place

_TAKEAWAY = re.compile(r"take[ -]?(away|out)|\bto go\b", re.IGNORECASE)
_MEALS = {"breakfast", "brunch", "lunch", "dinner", "supper"}

_LUNCH_FROM, _DINNER_FROM, _LATE_FROM, _MORNING_FROM = time(11, 30), time(16, 30), time(22, 30), time(5)
_CHAIN, _UNDESCRIBED = -0.25, -0.15


def _sells_only_snacks(place: Place) -> bool:
    profile = profile_of(place)
    return profile.service is Service.STALL or profile.meals.isdisjoint({Meal.LUNCH, Meal.DINNER})


ONLY_SNACKS = Column(_sells_only_snacks, np.bool_)


def is_no_meal(place: Place, local: datetime, filters: Filters) -> bool:
    """Whether it is a stall or sells only snacks, at an hour when people sit down for lunch or dinner."""
    return _LUNCH_FROM <= local.time() < _LATE_FROM and not names_food(filters) and _sells_only_snacks(place)


def boost(place: Place, local: datetime, filters: Filters) -> float:
    """Give the stars that a place gains or loses for a meal at this time.

    What the group asked for outright is not held against it.
    """
    profile, clock = profile_of(place), local.time()
    dinner, weekend = _DINNER_FROM <= clock < _LATE_FROM, local.weekday() >= 4
    stars = _CHAIN * bool(place.brand) + _UNDESCRIBED * (not place.cuisines)
    price = likely_price(place)
    # A restaurant with an encyclopedia's entry is mostly one for a special day, and booked out.
    if (place.notable or (price and price.price >= 3)) and not filters.min_price:
        stars -= 0.4 if dinner else 0.6
    if _MORNING_FROM <= clock < _LUNCH_FROM:
        return stars + 0.7 * (Meal.BREAKFAST in profile.meals)
    if not dinner:
        return stars
    stars -= 1.0 * (profile.service is Service.STALL)
    if filters.max_price != 1 and (profile.service is Service.COUNTER or _TAKEAWAY.search(place.name)):
        stars -= 0.9 if weekend else 0.5
    if not names_food(filters) and (place.kind == "cafe" or Meal.DINNER not in profile.meals):
        stars -= 0.4
    return stars


def names_food(filters: Filters) -> bool:
    return any(term.name not in _MEALS for terms in filters.wanted for term in terms)
