"""What a review may take for granted about a place: the facts that the bank's clauses ask for."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

from core.food.profile import profile_of
from core.food.taxonomy import Meal, Service
from core.places.hours import opening
from core.places.place import Place
from core.reviews.wordlists import listed

_PRICES = {1: "cheap", 2: "moderate", 3: "expensive", 4: "expensive"}
# A subject beyond the usual ones comes up only at a place with one of these tags or features.
_SIGNS_OF = {
    "patio": {"outdoor seating", "beer garden"},
    "wine": {"wine bar", "fine dining", "gourmet"},
    "beer": {"brewery", "microbrewery", "pub", "beer garden", "beer bar"},
    "drinks": {"bar", "full bar"},
    "coffee": {"cafe", "breakfast"},
    "music": {"live music"},
    "parking": {"parking"},
    "noise": {"quiet", "loud"},
}
_FORMAL_FEATURES = {"upscale", "dressy"}
_MEALTIMES = {"breakfast": 9.5, "lunch": 13.0, "dinner": 19.5}  # hours
_A_MONDAY = datetime(2025, 6, 16, tzinfo=UTC)
_USUAL_DAYS = 3  # in a week, on which a place must be open for a meal


def facts_of(place: Place) -> frozenset[str]:
    """Give a place's features, its price band and how it serves. An unknown gives no fact."""
    labels, service = _labels(place), profile_of(place).service or Service.TABLE
    formal = service is Service.FORMAL or not _FORMAL_FEATURES.isdisjoint(labels)
    facts = {feature.replace(" ", "_") for feature in place.features}
    if place.price:
        facts.add(_PRICES[place.price])
    if place.price == 4 or (formal and (place.price or 3) >= 3):
        facts |= {"fine", "table"}
    elif service <= Service.COUNTER and (place.price or 1) <= 2:
        facts |= {"counter", "casual"}
    elif "expensive" in facts or not (service <= Service.CASUAL or "cheap" in facts):
        facts.add("table")
    if "food truck" in labels:
        facts.add("eaten_elsewhere")
    if "fine" not in facts and (place.price in (1, 2) or (not place.price and service <= Service.CASUAL)):
        facts.add("casual")
    return frozenset(facts)


def special_subjects(place: Place) -> list[str]:
    """Give the subjects that not every place has, and this one is known to."""
    return [subject for subject, signs in _SIGNS_OF.items() if signs & _labels(place)]


def menu_is_guessable(place: Place) -> bool:
    """Tell whether a review may name typical dishes: not in fine dining, nor with only broad cuisines."""
    telling = [each for each in profile_of(place).concepts if each.dishes]
    return "fine" not in facts_of(place) and not (telling and all(each.broad for each in telling))


def meals_at(place: Place) -> tuple[str, ...]:
    """Give the meals that a place is open for, so none where its hours are unknown."""
    meals = _open_for(place.hours)
    return (
        meals
        if Meal.BREAKFAST in profile_of(place).meals
        else tuple(meal for meal in meals if meal != "breakfast")
    )


def serves_breakfast_dishes(place: Place) -> bool:
    """Tell whether it is a breakfast place. Elsewhere, "pancakes" are another dish."""
    return Meal.BREAKFAST in profile_of(place).meals and meals_at(place) != ("dinner",)


def nationality_of(place: Place) -> str | None:
    """Give a word such as "Thai", where the place lists exactly one national cuisine."""
    found = [cuisine for cuisine in place.cuisines if cuisine in listed("nationalities")]
    return found[0].title() if len(found) == 1 else None


def _labels(place: Place) -> set[str]:
    return {*profile_of(place).tags, *place.features}


@lru_cache(maxsize=1024)
def _open_for(hours: str | None) -> tuple[str, ...]:
    def days_open(hour: float) -> int:
        states = (opening(hours, None, _A_MONDAY + timedelta(days=day, hours=hour)) for day in range(7))
        return sum(bool(state and state.open) for state in states)

    return tuple(meal for meal, hour in _MEALTIMES.items() if days_open(hour) >= _USUAL_DAYS)
