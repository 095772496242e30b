"""Forecasts and lists for one diner: what the bot and the command line both ask."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from core.diner import LIKED, Diner
from core.folder import DataFolder
from core.places.catalog import Catalog, PlaceIds
from core.ranking.reasons import Reason, Why
from core.ranking.variety import varied
from core.ratings.arrays import Floats, Ints, Pairs, Sparse, floats, ints
from core.ratings.people import People
from core.ratings.taste import Part, Taste
from core.ratings.traits import Kind, Traits


@dataclass(frozen=True)
class ModelInfo:
    trained_at: datetime
    revision: int
    ratings: int
    member_ratings: int
    rmse: float | None
    """On held-out ratings; `None` where there were too few to hold any out."""
    biases_rmse: float | None
    machinery: tuple[str, ...]


@dataclass(frozen=True)
class Forecasts:
    stars: Floats
    chance: Floats
    """Of 4 stars or more."""
    counts: Ints
    """The ratings of each place that the model saw."""
    guessing: bool
    """No model is trained."""


@dataclass(frozen=True)
class Suggestion:
    place: int
    stars: float
    chance: float
    reason: Reason


class Guide:
    """Immutable, so any thread may ask it."""

    def __init__(self, catalog: Catalog) -> None:
        self.model: ModelInfo | None = None
        self._catalog, self._traits = catalog, Traits.of(catalog)
        self._taste = Taste(self._traits)

    @classmethod
    def open(cls, folder: DataFolder, catalog: Catalog) -> "Guide":
        return cls(catalog)

    @classmethod
    def untrained(cls, catalog: Catalog) -> "Guide":
        return cls(catalog)

    def knows(self, alias: str) -> bool:
        return False

    def forecast(self, diner: Diner, places: PlaceIds) -> Forecasts:
        rows = self._catalog.rows(places)
        stars = np.clip(self._taste.mean + self._parts(diner, places).sum(0), 1, 5)
        return Forecasts(
            floats(stars), 1 / (1 + np.exp(-1.7 * (stars - 3.4))), self._taste.counts[rows], True
        )

    def recommend(self, diner: Diner, among: PlaceIds, count: int, *, gems: bool = False) -> list[Suggestion]:
        among = among[~np.isin(among, list(diner.ratings))]
        forecasts = self.forecast(diner, among)
        order = np.argsort(-forecasts.stars, kind="stable")
        order = order[varied(self._traits, ints(self._catalog.rows(among[order])), count)]
        return [
            Suggestion(
                place, float(forecasts.stars[at]), float(forecasts.chance[at]), self._why(diner, place)
            )
            for at, place in zip(order, among[order].tolist(), strict=True)
        ]

    def worth_asking(self, diner: Diner, among: PlaceIds, count: int) -> list[int]:
        among = among[~np.isin(among, list(diner.ratings))]
        rows = ints(self._catalog.rows(among))
        cuisines = self._traits.only(Kind.CUISINE)
        common = cuisines.sums(self._traits.sizes[cuisines.columns])[rows]
        order = np.argsort(-common * self._traits.sizes[self._traits.chains[rows]], kind="stable")
        return [int(place) for place in among[order[varied(self._traits, rows[order], count)]]]

    def _why(self, diner: Diner, place: int) -> Reason:
        parts = self._parts(diner, np.array([place]))[:, 0]
        fans = sum(friend.get(place, 0) >= LIKED for friend in diner.friends)
        if fans and parts[Part.FRIENDS] > max(parts[Part.CUISINE], 0):
            return Reason(Why.FRIENDS, count=fans)
        if parts[Part.CUISINE] > 0:
            return Reason(Why.CUISINE, cuisine=self._catalog[place].cuisines[0])
        return Reason(Why.HUNCH)

    def _parts(self, diner: Diner, places: PlaceIds) -> Floats:
        everyone = [
            {p: s for p, s in r.items() if p in self._catalog} for r in (diner.ratings, *diner.friends)
        ]
        stars = Sparse.of_lengths(
            [len(ratings) for ratings in everyone],
            self._catalog.rows(np.array([place for ratings in everyone for place in ratings], np.int64)),
            [stars for ratings in everyone for stars in ratings.values()],
        )
        columns = self._traits.columns
        liked = [columns[Kind.CUISINE, c] for c in diner.liked_cuisines if (Kind.CUISINE, c) in columns]
        friends = Sparse.of_lengths([len(diner.friends)], np.arange(1, len(everyone)))
        people = People(stars, friends, Sparse.of_lengths([len(liked)], liked))
        return self._taste.parts(people, Pairs.of_one(0, self._catalog.rows(places)))
