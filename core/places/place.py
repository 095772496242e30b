"""What is known of one place. `None` always means unknown."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum


class Diet(StrEnum):
    VEGETARIAN = "vegetarian"
    VEGAN = "vegan"
    HALAL = "halal"
    KOSHER = "kosher"
    GLUTEN_FREE = "gluten-free"


@dataclass(frozen=True, slots=True, kw_only=True)
class Details:
    name: str
    cuisines: tuple[str, ...] = ()  # lower case, as `core.places.cuisines` spells them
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


@dataclass(frozen=True)
class Correction:
    """What one server knows better than the sources."""

    price: int | None = None
    diets: Mapping[Diet, bool] = field(default_factory=dict)
    closed: bool | None = None
    merged_into: int | None = None

    def apply(self, place: Place) -> Place:
        serves = {diet for diet, served in self.diets.items() if served}
        lacks = self.diets.keys() - serves
        return replace(
            place,
            price=self.price or place.price,
            serves=(place.serves - lacks) | serves,
            lacks=(place.lacks - serves) | lacks,
            closed=place.closed if self.closed is None else self.closed,
        )
