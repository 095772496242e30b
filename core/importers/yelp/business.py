"""Turn a business, from any edition of Yelp's files, into a listing."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from core.corpus.yelp_hours import opening_hours
from core.food.taxonomy import kind_among, spell_cuisines
from core.places.fields import coordinates, diets_named, tidy
from core.places.place import Diet, Listing

# Keys are as `_facts` spells them.
_FEATURES = {
    "outdoorseating": "outdoor seating",
    "takeout": "takeaway",
    "delivery": "delivery",
    "reservations": "reservations",
    "takesreservations": "reservations",
    "goodforgroups": "good for groups",
    "goodforkids": "good for kids",
    "wheelchairaccessible": "wheelchair accessible",
    "dogsallowed": "dogs allowed",
    "drivethru": "drive-through",
    "happyhour": "happy hour",
    "wifi=free": "wifi",
    "alcohol=full_bar": "full bar",
    "noiselevel=quiet": "quiet",
    "noiselevel=loud": "loud",
    "noiselevel=very_loud": "loud",
    "attire=dressy": "dressy",
    "attire=formal": "dressy",
    "music.live": "live music",
    "parking.lot": "parking",
    "parking.garage": "parking",
    **{f"ambience.{mood}": mood for mood in ("romantic", "intimate", "trendy", "upscale", "casual", "divey")},
    **{f"{key}.latenight": "late night" for key in ("goodfor", "goodformeal")},
    **{f"{key}.brunch": "brunch" for key in ("goodfor", "goodformeal")},
}
# Categories that say what else the business is, and nothing of its food.
_SIDELINES = re.compile(
    r"nightlife|lounges|karaoke|caterers|casinos|arcades|golf|bowling|cinema|grocery|automotive|active life|"
    r"local flavor|specialty food|jazz & blues|pool halls|beer|.*wine & spirits|shopping.*|hotels.*|"
    r".*(services|entertainment|venues|event spaces|planning|clubs|stores|markets|stations|spas|medical)"
)


class Business(msgspec.Struct):
    business_id: str
    name: str | None = None
    categories: list[str] | str | None = None
    address: str | None = None
    full_address: str | None = None
    city: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    is_open: int | bool | None = None
    open: bool | None = None
    attributes: dict[str, Any] | list[str] | None = None
    hours: dict[str, str | dict[str, str] | None] | list[str] | None = None

    @property
    def labels(self) -> list[str]:
        labels = self.categories.split(",") if isinstance(self.categories, str) else self.categories
        return [label.strip().lower() for label in labels or ()]


def to_listing(business: Business) -> Listing:
    facts = _facts(business.attributes)
    labels = business.labels
    sidelines = [label for label in labels if _is_sideline(label)]
    cuisines = spell_cuisines(label for label in labels if label not in sidelines)
    serves = diets_named(cuisines) | {diet for diet in Diet if f"dietaryrestrictions.{diet}" in facts}
    latitude, longitude = coordinates(business.latitude, business.longitude)
    # Old editions put the street, then the city, on lines of their own.
    street = business.address or ", ".join((business.full_address or "").splitlines()[:-1])
    return Listing(
        outside_id=business.business_id,
        name=tidy(business.name) or "",
        kind=kind_among(cuisines),
        cuisines=cuisines,
        features=(*sorted({_FEATURES[fact] for fact in facts if fact in _FEATURES}), *sidelines),
        address=tidy(street),
        city=tidy(business.city),
        latitude=latitude,
        longitude=longitude,
        price=next((price for price in range(1, 5) if f"pricerange={price}" in facts), None),
        hours=opening_hours(business.hours),
        serves=diets_named(serves),
        closed=business.is_open == 0 or business.open is False,
    )


def _facts(attributes: Mapping[str, Any] | list[str] | None) -> set[str]:
    """What holds of a business, as "takeout", "wifi=free" and "ambience.romantic"."""
    if isinstance(attributes, list):
        attributes = {key: value for key, _, value in (entry.partition(": ") for entry in attributes)}
    return {fact for key, value in (attributes or {}).items() for fact in _attribute(key, str(value))}


@lru_cache(maxsize=8192)
def _attribute(key: str, value: str) -> tuple[str, ...]:
    """New editions hold Python's printed form of the old ones' values, so all are read in that form."""
    key = re.sub(r"^(restaurants|business)|[^a-z]", "", key.lower())
    if value.startswith("{"):
        return tuple(f"{key}.{part}" for part in re.findall(r"'([\w-]+)': True", value))
    return (key if value == "True" else f"{key}={value.removeprefix('u').strip(chr(39))}",)


@lru_cache(maxsize=4096)
def _is_sideline(label: str) -> bool:
    return bool(_SIDELINES.fullmatch(label))
