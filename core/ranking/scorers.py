"""The ways of ordering places. Each scores all of them roughly, and may then look closer at the best."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.ranking.visits import Visits
from core.ratings import kernels
from core.ratings.arrays import Floats, Ints, Pairs, floats
from core.ratings.features import describe
from core.ratings.forecaster import Forecaster, table
from core.ratings.network import Network
from core.ratings.taste import PARTS, Columns, Reading, Taste

POOL = 200  # candidates for each diner

# The learned order gives up some log odds of a visit for each star that a forecast falls short of good. It
# gives up more where bad meals are common, and as the diner's own ratings make the forecast surer.
_GOOD = 0.7  # stars above the mean
_LEAST_FUSS, _MOST_FUSS = 0.6, 5.5  # where a quarter of all ratings are low
_HALF_SURE = 25  # ratings
_STATED = 2.0  # log odds for each star that a stated liking adds

_CELLS = 1 << 20  # diners × places scored at once
_POPULARITY, _LEANING = 0.15, 0.5  # stars
_NEUTRAL = 3.0  # stars


@dataclass(frozen=True)
class Scorer(ABC):
    taste: Taste

    @abstractmethod
    def columns(self, reading: Reading, pairs: Pairs) -> Columns: ...

    @abstractmethod
    def score(self, features: Floats) -> Floats:
        """From a `table` of the columns. Higher is better."""

    @abstractmethod
    def rough(self, reading: Reading, among: Ints) -> Floats:
        """Diners × `among`."""

    def candidates(self, reading: Reading, among: Ints, count: int) -> tuple[Ints, Ints]:
        """Diners × `count` places by rough score, and how many of each row the diner has not rated."""
        scores, rated = self.rough(reading, among), reading.party.own.stars
        position = np.full(len(self.taste.traits), -1)
        position[among] = np.arange(len(among))
        listed = position[rated.columns] >= 0
        scores[rated.rows[listed], position[rated.columns[listed]]] = -np.inf
        best = _best(scores, count)
        return among[best], np.isfinite(np.take_along_axis(scores, best, 1)).sum(axis=1)

    def ranked(self, reading: Reading, among: Ints) -> list[Ints]:
        """Each diner's unrated candidates, best first."""
        pools, sizes = self.candidates(reading, among, POOL)
        scores = self.score(table(self.columns(reading, Pairs.of_rows(pools)))).reshape(pools.shape)
        return [
            pool[np.argsort(-row[:size], kind="stable")]
            for pool, row, size in zip(pools, scores, sizes, strict=True)
        ]


@dataclass(frozen=True)
class ByTaste(Scorer):
    """Needs no training: the linear forecast, a little popularity, and the cuisines that they rated well.

    That last term is never tuned, so a list follows a member even if the model's diners showed no tastes.
    """

    def columns(self, reading: Reading, pairs: Pairs) -> Columns:
        traits, stars = self.taste.traits, reading.party.own.stars
        feelings = stars.holding((stars.values - _NEUTRAL) / np.sqrt(stars.lengths + 2)[stars.rows])
        leaning = kernels.overlap(feelings, traits.cuisines, traits.kinds, 1, pairs)[0]
        return {
            **self.taste.parts(reading, pairs),
            "cuisine.leaning": _LEANING * np.tanh(leaning),
            "popularity.likes": _POPULARITY * np.log1p(floats(self.taste.side.likes[pairs.places])),
            "other.described": floats(0.01 * (traits.cuisines.lengths[pairs.places] > 0)),
        }

    def score(self, features: Floats) -> Floats:
        return floats(features.sum(axis=1))

    def rough(self, reading: Reading, among: Ints) -> Floats:
        columns = self.columns(reading, _everyone_at(reading, among))
        return floats(sum(columns.values())).reshape(-1, len(among))

    def ranked(self, reading: Reading, among: Ints) -> list[Ints]:
        """All of them, since a pool of the best would often hold a single cuisine."""
        pools, sizes = self.candidates(reading, among, len(among))
        return [pool[:size] for pool, size in zip(pools, sizes, strict=True)]


@dataclass(frozen=True)
class ByStars(Scorer):
    forecaster: Forecaster

    def columns(self, reading: Reading, pairs: Pairs) -> Columns:
        if self.forecaster.network:
            return describe(self.taste, reading, pairs)
        return self.taste.parts(reading, pairs)

    def score(self, features: Floats) -> Floats:
        return self.forecaster(self.taste.side.mean, features)[0]

    def rough(self, reading: Reading, among: Ints) -> Floats:
        return self.taste.stars(reading, _everyone_at(reading, among)).reshape(-1, len(among))


@dataclass(frozen=True)
class ByVisits(Scorer):
    """The learned ranker: the log odds that they would go and like it, less what a poor forecast costs."""

    forecaster: Forecaster
    visits: Visits
    network: Network | None
    """None only while training gathers its examples."""

    def columns(self, reading: Reading, pairs: Pairs) -> Columns:
        rated = floats(reading.party.own.stars.lengths)
        fuss = _LEAST_FUSS + (_MOST_FUSS - _LEAST_FUSS) * rated / (rated + _HALF_SURE)
        fuss *= np.clip(4 * self.taste.side.letdowns, 0.4, 1.2)
        return {
            **describe(self.taste, reading, pairs),
            **self.visits.describe(reading.party, pairs),
            "diner.fuss": floats(fuss[pairs.diners]),
        }

    def score(self, features: Floats) -> Floats:
        assert self.network
        mean, stated, fuss = self.taste.side.mean, features[:, PARTS.index("cuisine.stated")], features[:, -1]
        stars, _ = self.forecaster(mean, features)
        shortfall = np.log1p(np.exp(4 * (mean + _GOOD - stars))) / 4  # a rounded max(0, ...)
        return floats(self.network(features)[:, 0] + _STATED * stated - fuss * shortfall)

    def rough(self, reading: Reading, among: Ints) -> Floats:
        return self.visits.rough(reading.party).take(among, axis=1)


def party_size(n_places: int) -> int:
    """How many diners to rank for at once."""
    return min(_CELLS // (n_places + 1) + 1, 100)


def _everyone_at(reading: Reading, places: Ints) -> Pairs:
    return Pairs.of_rows(np.broadcast_to(places, (reading.party.own.stars.height, len(places))))


def _best(scores: Floats, count: int) -> NDArray[np.intp]:
    """The positions of each row's highest scores, in order."""
    if count >= scores.shape[1]:
        return np.argsort(-scores, axis=1, kind="stable")
    best = np.argpartition(scores, -count, axis=1)[:, -count:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), axis=1), 1)
