"""An invented town, for the demo, the tests and the benchmarks. The same seed gives the same town.

Diners come in circles of friends who live near each other and share part of their taste. They mostly eat
near home, at popular places, at places that suit them and where their circle goes.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from core.corpus.report import ImportReport
from core.corpus.staging import staging
from core.corpus.town.places import KITCHENS, TOWN_NAME, invent_landmarks, invent_places
from core.corpus.town.reviews import write_reviews
from core.places.area import Area
from core.places.landmarks import Landmark
from core.places.place import Listing
from core.progress import Progress
from core.settings import Settings

CENTRE = (47.0, -7.0)  # in the open sea, so that no real restaurant is ever taken for an invented one
FIRST_DAY, LAST_DAY = np.datetime64("2021-01-01", "ms"), np.datetime64("2025-12-31", "ms")
MEAL_NOISE = 0.6  # stars: the spread between one meal and the diner's true taste for the place

_KM_PER_DEGREE = (111.2, 75.8)  # of latitude and of longitude, at the centre
_PLACES_PER_DISTRICT = 40
_LATENT = 6  # sides of a place that no listing tells of
_SHARED = 0.35  # of a diner's taste, by variance, comes from their circle
_CONSIDERED = 5  # places that a diner chooses among for a meal


@dataclass(frozen=True, eq=False)
class Tastes:
    """The truth, which no import holds. Diners and places are positions."""

    generosity: NDArray[np.float32]
    by_kitchen: NDArray[np.float32]
    by_price: NDArray[np.float32]
    by_side: NDArray[np.float32]
    quality: NDArray[np.float32]
    kitchens: NDArray[np.int64]
    prices: NDArray[np.float32]
    sides: NDArray[np.float32]

    def stars(self, diners: ArrayLike, places: ArrayLike) -> NDArray[np.float64]:
        """What they would give on average. It broadcasts."""
        diners, places = np.asarray(diners), np.asarray(places)
        liking = (
            self.generosity[diners]
            + self.quality[places]
            + self.by_kitchen[diners, self.kitchens[places]]
            + self.by_price[diners] * (self.prices[places] - 2)
            + np.einsum("...k,...k", self.by_side[diners], self.sides[places])
        )
        return np.asarray(3 + 2 * np.tanh((liking + 0.45) / 2), np.float64)

    def rate(self, rng: np.random.Generator, diners: ArrayLike, places: ArrayLike) -> NDArray[np.float64]:
        """The whole stars that they give after one meal."""
        return np.asarray(np.clip(np.rint(rng.normal(self.stars(diners, places), MEAL_NOISE)), 1, 5))


@dataclass(frozen=True, eq=False)
class Town:
    """Diner 7 is imported as "d7", and place 7 as "p7"."""

    seed: int
    area: Area
    places: list[Listing]
    landmarks: list[Landmark]
    tastes: Tastes
    circles: NDArray[np.int64]
    """The circle of each diner."""
    visits: pl.DataFrame
    """diner, place, stars and time; one row for each pair."""
    friendships: NDArray[np.int64]
    """Pairs of diners, each pair once."""

    def reviews(self, visits: pl.DataFrame, rng: np.random.Generator) -> pl.Series:
        places = visits["place"].to_numpy()
        patios = np.array(["outdoor seating" in place.features for place in self.places])
        return write_reviews(rng, visits["stars"].to_numpy(), self.tastes.kitchens[places], patios[places])


def generate_town(
    diners: int = 1200, places: int = 240, seed: int = 0, *, meals: float = 16, skew: float = 0.9
) -> Town:
    """Diners eat out `meals` times on average; `skew` is the spread of the logarithm of that number."""
    rng = np.random.default_rng(seed)
    district_count = max(1, places // _PLACES_PER_DISTRICT)
    centres_km = rng.uniform(-1, 1, (district_count, 2)) * np.sqrt(district_count)
    # In strips, so that districts with near numbers are near each other.
    centres_km = centres_km[np.lexsort((centres_km[:, 1], np.rint(centres_km[:, 0] / 6)))]
    districts = np.arange(places) % district_count
    spots_km = centres_km[districts] + rng.normal(0, 0.4, (places, 2))
    listings, kitchens = invent_places(rng, CENTRE + spots_km / _KM_PER_DEGREE)

    circles = np.repeat(np.arange(diners), rng.integers(4, 11, diners))[:diners]
    tastes = _invent_tastes(rng, circles, listings, kitchens)
    counts = np.clip(np.rint(rng.lognormal(np.log(meals) - skew**2 / 2, skew, diners)), 1, places)
    eaters = np.repeat(np.arange(diners), counts.astype(int))
    return Town(
        seed=seed,
        area=Area(TOWN_NAME, *CENTRE, radius_km=float(np.ceil(np.hypot(*spots_km.T).max() + 0.5))),
        places=listings,
        landmarks=invent_landmarks(CENTRE + centres_km / _KM_PER_DEGREE),
        tastes=tastes,
        circles=circles,
        visits=_eat_out(rng, tastes, eaters, circles, districts),
        friendships=_befriend(rng, circles, eaters),
    )


def install_town(settings: Settings, progress: Progress, town: Town | None = None) -> ImportReport:
    """Import a town, by default the demo's, as the source "town"."""
    progress("Inventing a town", 0)
    town = town or generate_town()
    with staging(settings.folder, "town") as stage:
        stage.add_ratings(
            town.visits.with_columns(
                diner=pl.format("d{}", "diner"),
                place=pl.format("p{}", "place"),
                text=town.reviews(town.visits, np.random.default_rng(town.seed)),
            )
        )
        diners = stage.settle_ratings()
        stage.add_friendships(
            *(diners.enrol("d" + pl.Series(side).cast(pl.String)) for side in town.friendships.T)
        )
        stage.report.notes.append("This town, its places, its diners and their reviews are all invented.")
        changes = replace(stage.check(town.places), landmarks=town.landmarks)
        return stage.commit(changes, stage.latest, diners)


def _invent_tastes(
    rng: np.random.Generator, circles: NDArray[np.int64], places: list[Listing], kitchens: NDArray[np.int64]
) -> Tastes:
    def normal(spread: float, *shape: int) -> NDArray[np.float32]:
        return rng.standard_normal(shape, np.float32) * np.float32(spread)

    def partly_shared(spread: float, *shape: int) -> NDArray[np.float32]:
        shared = normal(spread * _SHARED**0.5, circles[-1] + 1, *shape)
        return shared[circles] + normal(spread * (1 - _SHARED) ** 0.5, len(circles), *shape)

    brands = np.unique([place.name for place in places], return_inverse=True)[1]  # branches are alike
    prices = [place.price or KITCHENS[kitchen].price for place, kitchen in zip(places, kitchens, strict=True)]
    return Tastes(
        generosity=normal(0.35, len(circles)),
        by_kitchen=partly_shared(0.65, len(KITCHENS)),
        by_price=partly_shared(0.25),
        by_side=partly_shared(0.55 / _LATENT**0.5, _LATENT),
        quality=normal(0.5, len(places))[brands] + normal(0.15, len(places)),
        kitchens=kitchens,
        prices=np.array(prices, np.float32),
        sides=normal(1, len(places), _LATENT)[brands],
    )


def _eat_out(
    rng: np.random.Generator,
    tastes: Tastes,
    eaters: NDArray[np.int64],
    circles: NDArray[np.int64],
    districts: NDArray[np.int64],
) -> pl.DataFrame:
    by_district = np.argsort(districts, kind="stable")
    fame = np.exp(rng.normal(0.4 * tastes.quality, 0.9))[by_district].cumsum()
    edges = np.append(0, fame[np.bincount(districts).cumsum() - 1])  # each district's stretch of `fame`
    homes = rng.integers(len(edges) - 1, size=circles[-1] + 1)

    def think_of(circle: NDArray[np.int64], count: int) -> NDArray[np.int64]:
        """Famous places, most in the home district and the rest in the ten or so around it."""
        shape = len(circle), count
        district = (homes[circle, None] + rng.integers(-5, 6, shape) * (rng.random(shape) < 0.5)) % (
            len(edges) - 1
        )
        return np.asarray(by_district[fame.searchsorted(rng.uniform(edges[district], edges[district + 1]))])

    haunts = think_of(np.arange(len(homes)), 6)
    batches = []
    for diners in np.array_split(eaters, len(eaters) // 200_000 + 1):
        considered = think_of(circles[diners], _CONSIDERED)
        considered[:, 0] = haunts[circles[diners], rng.integers(haunts.shape[1], size=len(diners))]
        appeal = rng.gumbel(tastes.stars(diners[:, None], considered))
        chosen = considered[np.arange(len(diners)), appeal.argmax(axis=1)]
        seconds = rng.integers((LAST_DAY - FIRST_DAY) // np.timedelta64(1, "s"), size=len(diners))
        time = FIRST_DAY + seconds.astype("timedelta64[s]")
        stars = tastes.rate(rng, diners, chosen)
        batches.append(pl.DataFrame({"diner": diners, "place": chosen, "stars": stars, "time": time}))
    return pl.concat(batches).unique(["diner", "place"], keep="first", maintain_order=True)


def _befriend(
    rng: np.random.Generator, circles: NDArray[np.int64], eaters: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Most of each circle are friends, and those who eat out most know people all over town."""
    links = [rng.choice(eaters, (len(circles), 2))]
    for gap in range(1, np.bincount(circles).max()):
        first = np.flatnonzero(circles[:-gap] == circles[gap:])
        first = first[rng.random(len(first)) < 0.75]
        links.append(np.column_stack([first, first + gap]))
    low, high = np.sort(np.concatenate(links), axis=1).T
    return np.column_stack(np.divmod(np.unique((low * len(circles) + high)[low != high]), len(circles)))
