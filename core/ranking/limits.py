"""Which places someone can eat at, and how far each doubt about one counts against it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Mask
from core.food.chains import branches
from core.food.odds import NEVER_GUESSED, diet_chances, price_chances
from core.food.profile import tagged
from core.places.area import Area, distance_km
from core.places.catalog import PlaceIds
from core.places.hours import Point
from core.places.place import Diet
from core.places.server_catalog import ServerCatalog

Values = NDArray[np.float64]

# In stars. A limit that is met with chance p costs its weight times -ln p.
_PRICE_WEIGHT, _DIET_WEIGHT, _HOURS_WEIGHT = 0.45, 0.6, 0.45
_MUST_ASK = 2.5  # more than forecasts differ by, so that the places known to fit come first
_FEATURE_UNLISTED = 1.0
_LOCATION_UNKNOWN = 1.5


@dataclass(frozen=True)
class _Pull:
    """How much closer is better: a place at d km loses `weight` times ln(1 + (d / scale)²) stars."""

    weight: float
    neighbours: int  # the scale is the distance that takes in this many places,
    least_km: float  # but no less than this


_NEAR, _HOME = _Pull(0.6, 10, 0.3), _Pull(0.25, 40, 2.0)


@dataclass(frozen=True)
class Home:
    """Where one member sets out from, and how far they go."""

    point: Point | None = None  # None stands for the server's centre
    within_km: float | None = None


@dataclass(frozen=True, kw_only=True)
class Limits:
    diets: frozenset[Diet] = frozenset()
    max_price: int | None = None
    min_price: int | None = None
    avoided_cuisines: frozenset[str] = frozenset()
    avoided_chains: frozenset[str] = frozenset()  # by name or brand, in any spelling
    features: frozenset[str] = frozenset()  # all of them
    near: Point | None = None  # overrules `homes`
    within_km: float | None = None  # of `origin`, or else of the centre; overrules each home's own
    homes: tuple[Home, ...] = ()
    near_homes: bool = True  # measure from their middle, and prefer what is close to it
    area: Area | None = None
    open_at: datetime | None = None
    stay: timedelta = timedelta(0)  # how long it must stay open after `open_at`
    excluded: frozenset[int] = frozenset()

    @property
    def origin(self) -> Point | None:
        """Where distances are measured from: `near`, or else the middle of the homes."""
        points = [home.point for home in self.homes if home.point and self.near_homes]
        if self.near or not points:
            return self.near
        latitude, longitude = np.mean(points, axis=0).tolist()
        return latitude, longitude

    def widened(self, times: float | None) -> Self:
        """With every radius multiplied. None lifts them."""

        def wider(km: float | None) -> float | None:
            return km * times if km and times else None

        homes = tuple(Home(home.point, wider(home.within_km)) for home in self.homes)
        return replace(self, within_km=wider(self.within_km), homes=homes)


def fitting(catalog: ServerCatalog, limits: Limits, among: Mask | bool = True) -> tuple[PlaceIds, Values]:
    """The places not known to break a limit, each with a boost in stars: 0, or less where there is doubt."""
    places = catalog.places
    excluded = np.isin(places.ids, [catalog.redirect(id_) for id_ in limits.excluded])
    allowed = places.suggestible & among & ~excluded
    boost = np.zeros(len(places))

    def require(chances: NDArray[np.floating], weight: float) -> None:
        allowed[chances == 0] = False
        boost[allowed] += weight * np.log(chances[allowed])

    if limits.avoided_cuisines:
        allowed &= ~tagged(places, limits.avoided_cuisines)
    if limits.avoided_chains:
        allowed &= ~branches(places, limits.avoided_chains)
    if limits.area:
        allowed &= limits.area.holds(*places.coordinates) | np.isnan(places.latitudes)
        boost -= _LOCATION_UNKNOWN * np.isnan(places.latitudes)
    for diet in limits.diets:
        require(chances := diet_chances(places, diet), _DIET_WEIGHT)
        if diet in NEVER_GUESSED:
            boost -= _MUST_ASK * (chances < 1)
    if limits.min_price or limits.max_price:
        bands = price_chances(places)[:, (limits.min_price or 1) - 1 : limits.max_price or 4]
        require(np.minimum(bands.sum(axis=1), 1), _PRICE_WEIGHT)
    for feature in limits.features:
        boost -= _FEATURE_UNLISTED * ~places.with_feature(feature)
    for point, km in _circles(limits):
        distances = distance_km(*point, *places.coordinates) if point else catalog.distances
        allowed &= ~(distances > km)
        boost -= _LOCATION_UNKNOWN * np.isnan(distances)
    if limits.open_at:
        require(_open_chances(catalog, allowed, limits.open_at, limits.stay), _HOURS_WEIGHT)
    if (origin := limits.origin) and not (limits.near and limits.within_km):
        boost -= _remoteness(
            distance_km(*origin, *places.coordinates), allowed, _NEAR if limits.near else _HOME
        )
    rows = catalog.nearest_first[allowed[catalog.nearest_first]]
    return places.ids[rows], boost[rows]


def _circles(limits: Limits) -> list[tuple[Point | None, float]]:
    if limits.within_km:
        return [(limits.origin, limits.within_km)]
    return [(home.point, home.within_km) for home in limits.homes if home.within_km and not limits.near]


def _remoteness(km: Values, allowed: Mask, pull: _Pull) -> Values:
    nearest = np.sort(km[allowed & ~np.isnan(km)])[: pull.neighbours]
    scale = max(nearest.max(initial=0), pull.least_km)
    return np.where(np.isnan(km), _LOCATION_UNKNOWN, pull.weight * np.log1p((km / scale) ** 2))


def _open_chances(catalog: ServerCatalog, wanted: Mask, at: datetime, stay: timedelta) -> Values:
    """A place with unknown hours is somewhat less likely to be open than the others that are wanted."""
    chances = catalog.open_times.open_for(wanted, at, stay)
    known = chances[wanted & ~np.isnan(chances)]
    return np.nan_to_num(chances, nan=0.8 * (known.sum() + 1) / (len(known) + 2))
