"""What OpenStreetMap's tags say of a restaurant."""

import re
from collections.abc import Mapping

from core.corpus.fields import diets_named, tidy
from core.places.cuisines import spell_cuisines
from core.places.place import Diet, Listing

EATERIES = ("restaurant", "fast_food", "food_court")
SOMETIMES_EATERIES = ("cafe", "pub", "bar", "biergarten")  # if they are known to serve meals

_NOT_A_MEAL = {"coffee", "tea", "bubble tea", "desserts", "ice cream", "juice", "donuts", "bakery"}
_FEATURES = {
    "outdoor_seating": "outdoor seating",
    "takeaway": "takeaway",
    "delivery": "delivery",
    "reservation": "reservations",
    "wheelchair": "wheelchair accessible",
    "dog": "dogs allowed",
    "drive_through": "drive-through",
    "internet_access": "wifi",
    "live_music": "live music",
    "microbrewery": "microbrewery",
}


def is_restaurant(tags: Mapping[str, str]) -> bool:
    if tags.get("amenity") in SOMETIMES_EATERIES:
        return tags.get("food") == "yes" or bool(set(_cuisines(tags)) - _NOT_A_MEAL)
    return tags.get("amenity") in EATERIES


def to_listing(outside_id: str, tags: Mapping[str, str], latitude: float, longitude: float) -> Listing:
    kind = tags.get("amenity", "restaurant")
    cuisines = spell_cuisines((*_cuisines(tags), kind))
    answers = {diet: tags.get(f"diet:{diet.replace('-', '_')}") for diet in Diet}
    serves = diets_named((*cuisines, *(diet for diet in Diet if answers[diet] in ("yes", "only"))))
    lacks = {diet for diet in Diet if answers[diet] == "no"}
    if Diet.VEGETARIAN in lacks and Diet.VEGAN not in serves:
        lacks.add(Diet.VEGAN)
    street = tags.get("addr:street")
    return Listing(
        outside_id=outside_id,
        name=tidy(tags.get("name") or tags.get("name:en") or tags.get("brand")) or "",
        cuisines=cuisines,
        features=tuple(
            feature for key, feature in _FEATURES.items() if tags.get(key, "no") not in ("no", "limited")
        ),
        address=tidy(f"{street} {tags.get('addr:housenumber', '')}" if street else tags.get("branch")),
        city=tidy(tags.get("addr:city")),
        latitude=latitude,
        longitude=longitude,
        hours=tidy(tags.get("opening_hours") or tags.get("opening_hours:kitchen")),
        serves=serves - lacks,
        lacks=frozenset(lacks),
        closed=tags.get("disused") == "yes" or tags.get("opening_hours") in ("closed", "off"),
    )


def _cuisines(tags: Mapping[str, str]) -> tuple[str, ...]:
    return spell_cuisines(re.split("[;,]", tidy(tags.get("cuisine")) or ""))
