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
from core.ranking import weights
from core.ranking.terms import Terms
from core.ranking.weights import Weight

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Home:
    """Where one member sets out from, and how far they go."""

    point: Point | None = None  # None stands for the server's centre
    within_km: float | None = None


@dataclass(frozen=True, kw_only=True)
class Limits:
    diets: frozenset[Diet] = frozenset()
    asked_diets: frozenset[Diet] = frozenset()  # those of `diets` that the request names
    max_price: int | None = None
    min_price: int | None = None
    guessed_price: tuple[int | None, int | None] | None = None  # least and most. It orders, and drops nothing
    firm_price: bool = False  # the request names it
    for_group: bool = False  # of the places that are likely enough within the budget, any will do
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
    vouched: frozenset[int] = frozenset()  # by one member in private, so only for a list of their own

    @property
    def origin(self) -> Point | None:
        """Where distances are measured from: `near`, or else the middle of the homes."""
        points = [home.point for home in self.homes if home.point and self.near_homes]
        if self.near or not points:
            return self.near
        latitude, longitude = np.mean(points, axis=0).tolist()
        return latitude, longitude

    def widened(self, times: float | None) -> Self:
        """Multiply every radius. None lifts them."""

        def wider(km: float | None) -> float | None:
            return km * times if km and times else None

        homes = tuple(Home(home.point, wider(home.within_km)) for home in self.homes)
        return replace(self, within_km=wider(self.within_km), homes=homes)


def fitting(catalog: ServerCatalog, limits: Limits, among: Mask | bool = True) -> tuple[PlaceIds, Terms]:
    """Give the places that are not known to break a limit, and their terms for doubt and for distance."""
    places = catalog.places
    excluded = np.isin(places.ids, [catalog.redirect(id_) for id_ in limits.excluded])
    allowed, terms = catalog.suggestible(limits.vouched) & among & ~excluded, Terms()

    def require(chances: NDArray[np.floating]) -> Values:
        """Drop the places that have no chance, and give the doubt about the others: -ln(chance)."""
        allowed[chances == 0] = False
        return np.asarray(-np.log(np.where(allowed, np.minimum(chances, 1), 1)))

    if limits.avoided_cuisines:
        allowed &= ~tagged(places, limits.avoided_cuisines)
    if limits.avoided_chains:
        allowed &= ~branches(places, limits.avoided_chains)
    if limits.area:
        allowed &= limits.area.holds(*places.coordinates) | np.isnan(places.latitudes)
    for diet in limits.diets:
        chances = diet_chances(places, diet)
        terms += Weight.DIET_DOUBT(require(chances))
        if diet in NEVER_GUESSED:
            terms += Weight.MUST_ASK(chances < 1)
        elif diet in limits.asked_diets:
            terms += Weight.UNLISTED(chances < 1)
    if limits.min_price or limits.max_price or limits.guessed_price:
        bands = _bands(limits.min_price, limits.max_price)
        allowed &= price_chances(places) @ bands > 0
        bands &= _bands(*limits.guessed_price or ())
        chances = price_chances(places) @ bands
        if limits.for_group and bands[0]:  # a ceiling, and no floor
            chances = chances.clip(weights.LEAST_PRICE_CHANCE)
            enough = min(weights.LIKELY_ENOUGH * float(np.median(chances)), 1) if len(chances) else 1
            terms += Weight.PRICE_DOUBT(require(chances)) + Weight.BUDGET_DOUBT(require(chances / enough))
        elif limits.firm_price:
            terms += Weight.FIRM_PRICE_DOUBT(require(chances.clip(weights.LEAST_PRICE_CHANCE)))
        else:
            terms += Weight.PRICE_DOUBT(require(chances))
    for feature in limits.features:
        terms += Weight.UNLISTED(~places.with_feature(feature))
    for point, km in (circles := _circles(limits)):
        allowed &= ~((distance_km(*point, *places.coordinates) if point else catalog.distances) > km)
    if limits.open_at:
        terms += Weight.HOURS_DOUBT(require(_open_chances(catalog, allowed, limits.open_at, limits.stay)))
    if (origin := limits.origin) and not (limits.near and limits.within_km):
        terms += _distance(distance_km(*origin, *places.coordinates), allowed, from_home=not limits.near)
    if origin or circles or limits.area:
        terms += Weight.LOCATION_UNKNOWN(np.isnan(places.latitudes))
    rows = catalog.nearest_first[allowed[catalog.nearest_first]]
    return places.ids[rows], terms[rows]


def outlying(catalog: ServerCatalog, origin: Point | None, weight: Weight = Weight.OUTLYING) -> Terms:
    """Give every place's term for lying far out, from `origin` or else from the centre."""
    km = distance_km(*origin, *catalog.places.coordinates) if origin else catalog.distances
    if not len(known := km[~np.isnan(km)]):
        return Terms()
    scale = max(np.quantile(known, weights.OUTLYING_SCALE_SHARE), weights.OUTLYING_SCALE_LEAST_KM)
    return weight(np.log(np.fmax(km / scale, 1)))


def _bands(least: int | None = None, most: int | None = None) -> Mask:
    """Tell which of the price bands, from $ to $$$$, lie in a range."""
    return np.array([(least or 1) <= band <= (most or 4) for band in range(1, 5)])


def _circles(limits: Limits) -> list[tuple[Point | None, float]]:
    if limits.within_km:
        return [(limits.origin, limits.within_km)]
    return [(home.point, home.within_km) for home in limits.homes if home.within_km and not limits.near]


def _distance(km: Values, allowed: Mask, *, from_home: bool) -> Terms:
    weight, neighbours, least_km = (
        (Weight.DISTANCE_FROM_HOME, weights.HOME_SCALE_PLACES, weights.HOME_SCALE_LEAST_KM)
        if from_home
        else (Weight.DISTANCE_FROM_SPOT, weights.SPOT_SCALE_PLACES, weights.SPOT_SCALE_LEAST_KM)
    )
    scale = np.sort(km[allowed & ~np.isnan(km)])[:neighbours].max(initial=least_km)
    return weight(np.log1p((np.nan_to_num(km) / scale) ** 2))


def _open_chances(catalog: ServerCatalog, wanted: Mask, at: datetime, stay: timedelta) -> Values:
    """Give each place's chance of being open. With unknown hours it is somewhat under the others'."""
    chances = catalog.open_times.open_for(wanted, at, stay)
    known = chances[wanted & ~np.isnan(chances)]
    return np.nan_to_num(chances, nan=weights.UNKNOWN_HOURS_CHANCE * (known.sum() + 1) / (len(known) + 2))
