"""How well a kind of place suits a meal out: its time, its budget and the size of the party."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

import numpy as np

from core.arrays import Floats, Mask, floats
from core.filters import Filters
from core.food.odds import likely_price, price_chances
from core.food.profile import profile_of
from core.food.taxonomy import Concept, Meal, Service, concept, spell_cuisine
from core.places.catalog import Catalog
from core.places.columns import Column
from core.places.features import MICHELIN_STAR
from core.places.place import Place
from core.ranking import weights
from core.ranking.diversity import Quota
from core.ranking.terms import Terms
from core.ranking.weights import Weight

SHORTEST_MEAL, DINNER, PARTY_EXTRA = timedelta(minutes=45), timedelta(minutes=90), timedelta(minutes=30)
LARGE_PARTY = 8  # people

_LUNCH_FROM, _DINNER_FROM, _LATE_FROM, _MORNING_FROM = time(11, 30), time(16, 30), time(22, 30), time(5)
_FRIDAY = 4
_DEAR = 3  # the first price band that is not for an ordinary outing


def is_counter(place: Place) -> bool:
    """Tell whether it probably has no table service. Maps call many a kebab shop a restaurant."""
    profile = profile_of(place)
    return profile.service is not Service.FORMAL and any(map(_is_sold_at_counters, profile.concepts))


def _is_sold_at_counters(each: Concept | None) -> bool:
    return bool(each and each.service and each.service <= Service.COUNTER)


def _is_special(place: Place) -> bool:
    price = likely_price(place)
    return price.price >= _DEAR if price else place.notable


def _is_starred(place: Place) -> bool:
    return MICHELIN_STAR in place.features


def _sells_only_snacks(place: Place) -> bool:
    profile = profile_of(place)
    return profile.service is Service.STALL or profile.meals.isdisjoint({Meal.LUNCH, Meal.DINNER})


def _read_kind(place: Place) -> tuple[bool, ...]:
    profile = profile_of(place)
    daytime = Meal.DINNER not in profile.meals or "cafe" in profile.listed
    stall, breakfast = profile.service is Service.STALL, Meal.BREAKFAST in profile.meals
    return bool(place.brand), not place.cuisines, stall, is_counter(place), breakfast, daytime


_ONLY_SNACKS = Column(_sells_only_snacks, np.bool_)
_KIND = Column(
    _read_kind,
    np.dtype(
        [(name, np.bool_) for name in ("brand", "undescribed", "stall", "counter", "breakfast", "daytime")]
    ),
)


def everyday_terms(catalog: Catalog, filters: Filters) -> Terms:
    """Give every place its terms for one member's list that names no food or mood."""
    snacks = Weight.SNACKS_ONLY(catalog.column(_ONLY_SNACKS))
    return snacks if filters.min_price else snacks + Weight.DEAR_UNASKED(_dear_chances(catalog))


def _dear_chances(catalog: Catalog) -> Floats:
    return floats(price_chances(catalog)[:, _DEAR - 1 :].sum(axis=1))


@dataclass(frozen=True)
class Occasion:
    """A group's meal. What its request asks for outright is never held against a place."""

    local: datetime
    filters: Filters
    people: int = 2
    budget: int | None = None  # the lowest of their own

    @property
    def names_food(self) -> bool:
        """Whether the request wants some food. A meal, such as brunch, is none."""
        return any(spell_cuisine(name) not in set(Meal) for name in self._wanted)

    @property
    def stay(self) -> timedelta:
        """How long a place should stay open for it."""
        return (DINNER if self._is_dinner else SHORTEST_MEAL) + PARTY_EXTRA * self._is_large

    @property
    def quotas(self) -> list[Quota]:
        """The kinds of place that may take only so much of its ballot."""
        filters, quotas = self.filters, []
        if not (filters.moods or filters.gist):  # which may ask for something grand in any words
            if not self._is_treat:
                quotas.append(Quota(_is_special, weights.MOST_SPECIAL))
            elif filters.min_price == _DEAR and not self.names_food:
                quotas.append(Quota(_is_starred, weights.MOST_SPECIAL))
        if not self._wants_counter:
            sits_down = self._is_dinner and filters.max_price != 1
            most = weights.MOST_COUNTERS_AT_DINNER if sits_down else weights.MOST_COUNTERS
            quotas.append(Quota(is_counter, most))
        return quotas

    def unsuitable(self, catalog: Catalog) -> Mask:
        """Tell which places are a last resort: snacks at a mealtime, and counters for a large party."""
        mealtime = _LUNCH_FROM <= self.local.time() < _LATE_FROM
        snacks = catalog.column(_ONLY_SNACKS) & (mealtime and not self.names_food)
        counters = catalog.column(_KIND)["counter"] & (self._is_large and not self._wants_counter)
        return np.asarray(snacks | counters)

    def terms(self, catalog: Catalog) -> Terms:
        """Give its terms for every place of a catalog."""
        kind = catalog.column(_KIND)
        found = Weight.BRAND(kind["brand"]) + Weight.UNDESCRIBED(kind["undescribed"])
        if not self._is_treat:
            dear = Weight.DEAR_AT_DINNER if self._is_dinner else Weight.DEAR_BY_DAY
            found += dear(_dear_chances(catalog))
        elif self.filters.max_price and self.filters.price_words:
            found += Weight.AT_THE_SUM(price_chances(catalog)[:, self.filters.max_price - 1])
        if _MORNING_FROM <= self.local.time() < _LUNCH_FROM:
            found += Weight.BREAKFAST_PLACE(kind["breakfast"])
        if not self._is_dinner:
            return found
        found += Weight.STALL_AT_DINNER(kind["stall"])
        if self.filters.max_price != 1 and not self._wants_counter:
            found += self._counter_weight(kind["counter"] & ~kind["stall"])
        return found if self.names_food else found + Weight.CAFE_AT_DINNER(kind["daytime"])

    @property
    def _counter_weight(self) -> Weight:
        if self.budget == 1:
            return Weight.COUNTER_ON_BUDGET
        return Weight.COUNTER_AT_WEEKEND if self.local.weekday() >= _FRIDAY else Weight.COUNTER_ON_WEEKDAY

    @property
    def _wanted(self) -> list[str]:
        return [term.name for terms in self.filters.wanted for term in terms]

    @property
    def _is_dinner(self) -> bool:
        return _DINNER_FROM <= self.local.time() < _LATE_FROM

    @property
    def _is_large(self) -> bool:
        return self.people >= LARGE_PARTY or "good for groups" in self.filters.features

    @property
    def _is_treat(self) -> bool:
        """Whether its own budget reaches the dear places."""
        return max(self.filters.min_price or 0, self.filters.max_price or 0) >= _DEAR

    @property
    def _wants_counter(self) -> bool:
        asked = map(concept, self._wanted)
        return "takeaway" in self.filters.features or any(map(_is_sold_at_counters, asked))
