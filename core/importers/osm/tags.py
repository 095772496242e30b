"""What OpenStreetMap's tags say of a restaurant."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from core.food.taxonomy import Meal, concept, spell_cuisine, spell_cuisines
from core.importers.osm.address import address
from core.importers.osm.hours import meal_hours
from core.places.features import MICHELIN_GUIDE, MICHELIN_STAR
from core.places.fields import diets_named, phone, tidy, website
from core.places.place import BOOKING_ONLY, Diet, Listing, Restriction

EATERIES = ("restaurant", "fast_food", "food_court")
SOMETIMES_EATERIES = ("cafe", "pub", "bar", "biergarten")  # if they are known to serve meals

_FEATURES = {
    "outdoor_seating": "outdoor seating",
    "takeaway": "takeaway",
    "delivery": "delivery",
    "reservation": "reservations",
    "wheelchair": "wheelchair accessible",
    "dog": "dogs allowed",
    "drive_through": "drive-through",
    "internet_access": "wifi",
    "wifi": "wifi",
    "live_music": "live music",
    "microbrewery": "microbrewery",
    "breakfast": "breakfast",
    "brunch": "brunch",
    "lunch": "lunch",
    "organic": "organic",
    "diet:organic": "organic",
    "air_conditioning": "air conditioning",
    "highchair": "good for kids",
    "kids_area": "good for kids",
    "happy_hours": "happy hour",
}
_NOT_QUITE = {"no", "none", "0", "limited", "unknown", "wired", "terminal"}  # the last two are not wifi
_NAME_KEY = re.compile(
    r"((alt|short|official|int|loc|nat|reg|old)_)?name(_\d)?(:[a-z]{2,3}([-_][A-Za-z]+)*)?"  # then a language
)


def is_restaurant(tags: Mapping[str, str]) -> bool:
    amenity = tags.get("amenity")
    return amenity in EATERIES or (amenity in SOMETIMES_EATERIES and _serves_meals(tags))


def _serves_meals(tags: Mapping[str, str]) -> bool:
    cuisines, diets = set(_cuisines(tags)), set(_diets(tags).values())
    if any(map(_is_meal, cuisines)) or "opening_hours:kitchen" in tags:
        return True
    if "food" in tags:
        return tags["food"] != "no"
    if any(tags.get(meal, "no") != "no" for meal in ("breakfast", "brunch", "lunch", "dinner")):
        return True
    if tags.get("shop") in ("bakery", "confectionery", "pastry"):
        return False
    # A diet tag speaks of food, but at a coffee shop "vegan=yes" is likely to be the milk.
    return ("yes" in diets and not cuisines) or ("only" in diets and cuisines <= {"coffee", "tea"})


def _is_meal(cuisine: str) -> bool:
    return (found := concept(cuisine)) is None or not found.meals.isdisjoint({Meal.LUNCH, Meal.DINNER})


def to_listing(outside_id: str, tags: Mapping[str, str], latitude: float, longitude: float) -> Listing:
    cuisines = spell_cuisines((*_cuisines(tags), tags.get("amenity", "restaurant")))
    current, former = names(tags, former=False), names(tags, former=True)
    name = tidy(tags.get("name")) or next(iter(current), None) or tidy(tags.get("brand")) or ""
    brand = tidy(tags.get("brand")) or (name if tags.get("brand:wikidata") else None)
    return Listing(
        outside_id=outside_id,
        name=name,
        other_names=tuple(dict.fromkeys([name, *current, *former]))[1:],
        former_names=tuple(old for old in former if old not in (name, *current)),
        kind=_kind(tags),
        brand=brand,
        cuisines=cuisines,
        features=_features(tags),
        address=address(tags, (latitude, longitude)),
        city=tidy(tags.get("addr:city")),
        latitude=latitude,
        longitude=longitude,
        hours=meal_hours(tags),
        serves=diets_named(cuisines),
        closed=_has_closed(tags),
        restriction=_restriction(tags),
        website=website(tags.get("website")) or website(tags.get("contact:website") or tags.get("url")),
        phone=phone(tags.get("phone")) or phone(tags.get("contact:phone") or tags.get("contact:mobile")),
        notable=not brand and bool(tags.keys() & {"wikidata", "wikipedia"}),  # a branch's is its chain's
    ).with_diets({diet: said != "no" for diet, said in _diets(tags).items()})


def names(tags: Mapping[str, str], former: bool) -> list[str]:
    """The English name first, then those in other languages, then the rest."""
    keys = [key for key in tags if _NAME_KEY.fullmatch(key) and key.startswith("old_") == former]
    keys.sort(key=lambda key: (key != "name:en", not key.startswith("name"), key))
    return [name for key in keys for part in tags[key].split(";") if (name := tidy(part))]


def _features(tags: Mapping[str, str]) -> tuple[str, ...]:
    labels = [label for key, label in _FEATURES.items() if tags.get(key, "no") not in _NOT_QUITE]
    if (award := tags.get("award:michelin", "no")) not in _NOT_QUITE:
        labels.append(MICHELIN_STAR if award[:1].isdigit() else MICHELIN_GUIDE)
    return tuple(dict.fromkeys(labels + [BOOKING_ONLY] * (tags.get("reservation") == "required")))


def _kind(tags: Mapping[str, str]) -> str:
    amenity = tags.get("amenity", "restaurant")
    if _cuisines(tags) == ("ice cream",):
        return "ice cream"
    if amenity == "fast_food" and "kiosk" in (tags.get("shop"), tags.get("building")):
        return "kiosk"
    return spell_cuisine(amenity)


def _restriction(tags: Mapping[str, str]) -> Restriction | None:
    if tags.get("access") in ("private", "no", "members", "employees", "students", "permit"):
        return Restriction.PRIVATE
    if tags.get("fast_food") == "cafeteria" and tags.get("access") not in ("yes", "public", "permissive"):
        return Restriction.CANTEEN
    return Restriction.TAKEAWAY_ONLY if tags.get("takeaway") == "only" else None


def _has_closed(tags: Mapping[str, str]) -> bool:
    ended = re.match(r"\d{4}(-\d\d){0,2}", tags.get("end_date", ""))
    return (
        "yes" in (tags.get("disused"), tags.get("abandoned"))
        or tags.get("opening_hours") in ("closed", "off")
        or bool(re.search(r"\((permanently )?closed\b", tags.get("name", ""), re.IGNORECASE))
        or bool(ended and ended[0] < datetime.now(UTC).isoformat()[: len(ended[0])])
    )


def _diets(tags: Mapping[str, str]) -> dict[Diet, str]:
    answers = {diet: tags.get(f"diet:{diet.replace('-', '_')}", "") for diet in Diet}
    return {diet: said for diet, said in answers.items() if said in ("yes", "only", "no")}


def _cuisines(tags: Mapping[str, str]) -> tuple[str, ...]:
    return spell_cuisines(re.split("[;,]", tidy(tags.get("cuisine")) or ""))
