"""What a review may take for granted about a place: the facts that the bank's clauses ask for."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

from core.food.dishes import dishes_of
from core.places.hours import opening
from core.places.place import Place
from core.reviews.wordlists import listed

_PRICES = {1: "cheap", 2: "moderate", 3: "expensive", 4: "expensive"}
# A subject beyond the usual ones comes up only at a place with one of these cuisines or features.
_SIGNS_OF = {
    "patio": {"outdoor seating", "beer garden"},
    "wine": {"wine bar", "fine dining", "gourmet"},
    "beer": {"brewery", "microbrewery", "pub", "gastropub", "beer garden", "beer bar"},
    "drinks": {"cocktail bar", "bar", "full bar"},
    "coffee": {"cafe", "coffee", "breakfast"},
    "music": {"live music"},
    "parking": {"parking"},
    "noise": {"quiet", "loud"},
}
_MEALTIMES = {"breakfast": 9.5, "lunch": 13.0, "dinner": 19.5}  # hours
_A_MONDAY = datetime(2025, 6, 16, tzinfo=UTC)
_USUAL_DAYS = 3  # in a week, on which a place must be open for a meal


def facts_of(place: Place) -> frozenset[str]:
    """Its features, its price band, and how it serves. An unknown gives no fact."""
    labels = _labels(place)
    facts = {feature.replace(" ", "_") for feature in place.features}
    if place.price:
        facts.add(_PRICES[place.price])
    if place.price == 4 or (labels & _kinds("fine") and (place.price or 3) >= 3):
        facts |= {"fine", "table"}
    elif labels & _kinds("counter") and (place.price or 1) <= 2:
        facts |= {"counter", "casual"}
    elif "expensive" in facts or not (labels & _kinds("informal") or "cheap" in facts):
        facts.add("table")
    if "food truck" in labels:
        facts.add("eaten_elsewhere")
    if "fine" not in facts and (place.price in (1, 2) or (not place.price and labels & _kinds("informal"))):
        facts.add("casual")
    return frozenset(facts)


def special_subjects(place: Place) -> list[str]:
    """Those that not every place has, and this one is known to."""
    return [subject for subject, signs in _SIGNS_OF.items() if signs & _labels(place)]


def menu_is_guessable(place: Place) -> bool:
    """Not where it serves the chef's own inventions, or its cuisines say only how it cooks."""
    telling = [cuisine for cuisine in place.cuisines if dishes_of(cuisine)]
    return "fine" not in facts_of(place) and not (telling and _kinds("vague").issuperset(telling))


def meals_at(place: Place) -> tuple[str, ...]:
    """By its hours, so none where they are unknown."""
    meals = _open_for(place.hours)
    return (
        meals if _labels(place) & _kinds("morning") else tuple(meal for meal in meals if meal != "breakfast")
    )


def serves_breakfast_dishes(place: Place) -> bool:
    """Elsewhere, "pancakes" are another dish."""
    return bool(_labels(place) & _kinds("morning")) and meals_at(place) != ("dinner",)


def nationality_of(place: Place) -> str | None:
    """Such as "Thai", where one cuisine of that kind stands alone."""
    found = [cuisine for cuisine in place.cuisines if cuisine in listed("nationalities")]
    return found[0].title() if len(found) == 1 else None


def _kinds(name: str) -> set[str]:
    return {entry.replace("_", " ") for entry in listed(f"{name}_places")}


def _labels(place: Place) -> set[str]:
    return {*place.cuisines, *place.features, *(word for label in place.cuisines for word in label.split())}


@lru_cache(maxsize=1024)
def _open_for(hours: str | None) -> tuple[str, ...]:
    def days_open(hour: float) -> int:
        states = (opening(hours, None, _A_MONDAY + timedelta(days=day, hours=hour)) for day in range(7))
        return sum(bool(state and state.open) for state in states)

    return tuple(meal for meal, hour in _MEALTIMES.items() if days_open(hour) >= _USUAL_DAYS)
