"""What is known of one place. `None` always means unknown."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from typing import Self

from core.places.spelling import in_latin

BOOKING_ONLY = "reservation required"  # the one feature that bears on the likely price
OVERTURE = "overture"  # the source that adds to the others, and overrules none


class Diet(StrEnum):
    VEGETARIAN = "vegetarian"
    VEGAN = "vegan"
    HALAL = "halal"
    KOSHER = "kosher"
    GLUTEN_FREE = "gluten-free"


class Restriction(StrEnum):
    """Why a group cannot just walk in and sit down to eat. The place can still be found and rated."""

    PRIVATE = "not open to the public"
    CANTEEN = "canteen"
    TAKEAWAY_ONLY = "takeaway only"
    NO_MEALS = "may not serve meals"


@dataclass(frozen=True, slots=True, kw_only=True)
class Details:
    name: str
    other_names: tuple[str, ...] = ()  # in other languages (English first), short, official or former
    former_names: tuple[str, ...] = ()  # those of `other_names` that may have been an earlier tenant's
    kind: str | None = None  # lower case, such as "restaurant", "fast food", "cafe", "pub" or "kiosk"
    brand: str | None = None  # the chain that it belongs to
    cuisines: tuple[str, ...] = ()  # lower case, as `core.food.taxonomy` spells them
    features: tuple[str, ...] = ()  # lower case, such as "outdoor seating"
    address: str | None = None
    city: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    price: int | None = None  # 1 to 4
    hours: str | None = None  # in OpenStreetMap's opening_hours syntax
    serves: frozenset[Diet] = frozenset()  # a diet in neither set is unknown
    lacks: frozenset[Diet] = frozenset()
    closed: bool = False  # for good
    may_have_closed: bool = False  # only Overture lists it, with too little confidence, and nobody vouches
    restriction: Restriction | None = None
    website: str | None = None  # an http or https URL
    phone: str | None = None  # one number
    notable: bool = False  # it has an entry of its own in Wikidata or Wikipedia
    average_stars: float | None = None  # the public's, from 1 to 5
    rating_count: int | None = None  # of the public's ratings
    average_source: str | None = None  # the import that gave those two; the store fills it in

    @property
    def point(self) -> tuple[float, float] | None:
        return None if self.latitude is None or self.longitude is None else (self.latitude, self.longitude)

    @property
    def latin_name(self) -> str:
        """Its English name, where its own is in another script."""
        return in_latin(self.name, (name for name in self.other_names if name not in self.former_names))

    @property
    def descriptive_name(self) -> str:
        """The name, as far as it may stand for a cuisine."""
        return self.name

    @property
    def suggestible(self) -> bool:
        """Whether a list or a pick may offer it unasked."""
        return not (self.closed or self.may_have_closed or self.restriction)

    @property
    def diets(self) -> dict[Diet, bool]:
        """Whether it serves each diet that is known."""
        return {diet: diet in self.serves for diet in Diet if diet in self.serves or diet in self.lacks}

    def with_diets(self, *statements: Mapping[Diet, bool]) -> Self:
        """Each statement overrules all before it. What suits a vegan suits a vegetarian, so "vegan" also
        says "vegetarian", and "not vegetarian" also says "not vegan"."""
        diets: dict[Diet, bool] = {}
        for statement in (self.diets, *statements):
            for diet, served in statement.items():
                diets[diet] = served
                if diet is (Diet.VEGAN if served else Diet.VEGETARIAN):
                    diets[Diet.VEGAN] = diets[Diet.VEGETARIAN] = served
        serves = frozenset(diet for diet, served in diets.items() if served)
        return replace(self, serves=serves, lacks=frozenset(diets) - serves)

    def suits(self, diet: Diet) -> bool | None:
        if diet in self.serves or diet in self.lacks:
            return diet in self.serves
        if diet is Diet.VEGETARIAN and Diet.VEGAN in self.serves:
            return True
        return False if diet is Diet.VEGAN and Diet.VEGETARIAN in self.lacks else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing(Details):
    """One source's description of a place, under that source's own id."""

    outside_id: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Place(Details):
    """All the listings of one restaurant, read as one."""

    id: int
    sources: tuple[str, ...] = ()  # "yelp", "osm", "member", "town" (invented), or a CSV import's name
    as_of: date | None = None  # of the newest source's data
    server_id: int | None = None  # set on a member's addition, which only that server sees
    removed: bool = False  # an addition that was taken back: closed, and found only among one's own ratings
    website_from_overture: bool = False  # which has one for most places, so it says nothing of quality
    cuisines_corrected: bool = False  # by a member, whose word counts for more than the name

    @property
    def only_in_overture(self) -> bool:
        return self.sources == (OVERTURE,)

    def vouched_for(self) -> Self:
        """Give the place as it is to those who have a member's word that it is open."""
        return replace(self, may_have_closed=False)

    @property
    def descriptive_name(self) -> str:
        return "" if self.cuisines_corrected else self.name


@dataclass(frozen=True)
class Correction:
    """What one server knows better than the sources. None leaves their word, and an empty value erases it."""

    price: int | None = None
    diets: Mapping[Diet, bool] = field(default_factory=dict)  # the oldest statement first
    closed: bool | None = None
    merged_into: int | None = None
    names: tuple[str, ...] = ()  # the last is the one that it goes by
    cuisines: tuple[str, ...] | None = None
    hours: str | None = None
    address: str | None = None
    removed: bool | None = None

    def apply(self, place: Place) -> Place:
        name, *earlier = dict.fromkeys([*reversed(self.names), place.name])
        removed = bool(self.removed and place.server_id)  # an import may have listed it since
        return replace(
            place,
            name=name,
            other_names=tuple(other for other in (*place.other_names, *earlier) if other != name),
            cuisines=place.cuisines if self.cuisines is None else self.cuisines,
            cuisines_corrected=bool(self.cuisines),
            hours=place.hours if self.hours is None else self.hours or None,
            address=place.address if self.address is None else self.address or None,
            price=self.price or place.price,
            closed=removed or (place.closed if self.closed is None else self.closed),
            removed=removed,
        ).with_diets(self.diets)
