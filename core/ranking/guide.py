"""Forecasts and lists: what the bot and the command line both ask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.diner import Diner
from core.errors import DinecastError
from core.folder import DataFolder
from core.places.catalog import Catalog, PlaceIds
from core.places.place import Place
from core.ranking import questions
from core.ranking.model import Model
from core.ranking.reasons import Reason, Why, explain
from core.ranking.scorers import POOL, ByStars, ByTaste, ByVisits, Scorer, party_size
from core.ranking.variety import varied
from core.ranking.visits import Visits
from core.ratings.arrays import Floats, Ints, Pairs, Sparse, ints
from core.ratings.forecaster import on_scale, table
from core.ratings.people import with_told
from core.ratings.taste import Reading, Taste
from core.ratings.traits import Traits

FEW_RATINGS = 3  # a hidden gem has at most this many, or at most the median of the rated places around it
_DINERS_AT_ONCE = 500


@dataclass(frozen=True)
class Forecasts:
    stars: Floats
    chance: Floats
    """Of 4 stars or more."""
    counts: Ints
    """The ratings of each place that the model saw."""
    guessing: bool
    """No model has been checked on held-out ratings."""


@dataclass(frozen=True)
class Suggestion:
    place: int
    stars: float
    chance: float
    reason: Reason


class Guide:
    """A model, opened on a catalog that may have grown since. Any thread may ask it."""

    def __init__(self, model: Model, catalog: Catalog) -> None:
        self.model, self._model = model.info, model
        self._catalog = _covering(catalog, model.place_ids)
        traits = Traits.of(self._catalog, zip(model.trait_kinds, model.trait_values, strict=True))
        side = model.side.grown(len(traits), len(traits.columns))
        self._taste, self._visits = Taste(traits, side), Visits(traits, side)
        self._by_stars = ByStars(self._taste, model.forecaster)

    @classmethod
    def open(cls, folder: DataFolder, catalog: Catalog) -> "Guide":
        """Untrained if there is no model. Raises `DinecastError` if it is damaged or of another format."""
        saved = folder.model.current()
        guide = cls(Model.open(saved) if saved else Model.blank(), catalog)
        guide.recommend(Diner(), catalog.ids, 1)  # so that no member waits for compiled code to load
        return guide

    @classmethod
    def untrained(cls, catalog: Catalog) -> "Guide":
        return cls(Model.blank(), catalog)

    def on(self, catalog: Catalog) -> "Guide":
        """The same model, with no second mapping of its files."""
        return Guide(self._model, catalog)

    @property
    def guessing(self) -> bool:
        return self.model is None or self.model.rmse is None

    def knows(self, alias: str) -> bool:
        return self._model.directory.row(alias) is not None

    def forecast(self, diner: Diner, places: PlaceIds) -> Forecasts:
        return self._forecast(self._read([diner]), Pairs.of_one(0, self._catalog.rows(places)))

    def forecast_many(self, diners: Sequence[Diner], places: Sequence[PlaceIds]) -> Iterator[Forecasts]:
        """`forecast` for each diner and their places, with much of the work shared."""
        for first in range(0, len(diners), _DINERS_AT_ONCE):
            some = slice(first, first + _DINERS_AT_ONCE)
            rows = [ints(self._catalog.rows(ids)) for ids in places[some]]
            yield from self._forecast_each(self._read(diners[some]), rows)

    def recommend(self, diner: Diner, among: PlaceIds, count: int, *, gems: bool = False) -> list[Suggestion]:
        """Best first and varied, never a place they rated. A longer list starts with the shorter one."""
        reading = self._read([diner])
        scorer, rows = self._way(among, gems)
        [listed] = self._lists(scorer, reading, rows, count)
        if not len(listed):
            return []
        found = self._forecast(reading, Pairs.of_one(0, listed))
        if gems:
            reasons = [Reason(Why.GEM, count=ratings) for ratings in found.counts.tolist()]
        else:
            told = self._read([replace(diner, alias=None)]) if diner.alias else reading
            reasons = explain(scorer, told, listed, rows, self._catalog)
        ids = self._catalog.ids[listed].tolist()
        return list(map(Suggestion, ids, found.stars.tolist(), found.chance.tolist(), reasons))

    def recommend_many(
        self, diners: Sequence[Diner], among: PlaceIds, count: int, *, gems: bool = False
    ) -> Iterator[tuple[PlaceIds, Forecasts]]:
        """The lists of `recommend`, without the reasons."""
        scorer, rows = self._way(among, gems)
        size = party_size(len(self._catalog))
        for first in range(0, len(diners), size):
            reading = self._read(diners[first : first + size])
            lists = self._lists(scorer, reading, rows, count)
            ids = (self._catalog.ids[listed] for listed in lists)
            yield from zip(ids, self._forecast_each(reading, lists), strict=True)

    def worth_asking(self, diner: Diner, among: PlaceIds, count: int) -> list[int]:
        """Places that they have likely been to, and whose stars would teach the most."""
        party = self._read([replace(diner, alias=None)]).party
        rows = ints(self._catalog.rows(among))
        rows = rows[~np.isin(rows, party.own.stars.columns)]
        if not len(rows):
            return []
        asked = questions.worth_asking(self._taste, party, rows, self._visits.rough(party)[0, rows], count)
        return list(self._catalog.ids[asked].tolist())

    def _read(self, diners: Sequence[Diner]) -> Reading:
        crowd = self._model.crowd
        rows = (self._model.directory.row(diner.alias) for diner in diners)
        party = crowd.party(ints([crowd.nobody if row is None else row for row in rows]))
        return self._taste.read(with_told(party, diners, self._catalog, self._taste.traits))

    def _forecast(self, reading: Reading, pairs: Pairs) -> Forecasts:
        side = self._taste.side
        stars, chance = self._model.forecaster(side.mean, table(self._by_stars.columns(reading, pairs)))
        return Forecasts(on_scale(stars), chance, side.counts[pairs.places], self.guessing)

    def _forecast_each(self, reading: Reading, rows: Sequence[Ints]) -> Iterator[Forecasts]:
        asked = Sparse.of_lengths(list(map(len, rows)), np.concatenate(rows))
        found = self._forecast(reading, asked.pairs)
        for span in map(asked.span, range(len(rows))):
            yield Forecasts(found.stars[span], found.chance[span], found.counts[span], found.guessing)

    def _way(self, among: PlaceIds, gems: bool) -> tuple[Scorer, Ints]:
        """How to order these places, and the rows of those that qualify."""
        rows = ints(self._catalog.rows(among))
        counts, model = self._taste.side.counts[rows], self._model
        if gems:
            few = max(FEW_RATINGS, np.median(counts[counts > 0]) if counts.any() else 0)
            return self._by_stars, rows[counts <= few]
        if model.ranker and counts.sum() >= len(rows):  # else this is a town that the ranker has never seen
            return ByVisits(self._taste, model.forecaster, self._visits, model.ranker), rows
        return ByTaste(self._taste), rows

    def _lists(self, scorer: Scorer, reading: Reading, among: Ints, count: int) -> list[Ints]:
        if not len(among):
            return [among] * reading.party.own.stars.height
        lists = [
            ranked[varied(self._taste.traits, ranked, count)] for ranked in scorer.ranked(reading, among)
        ]
        if count > POOL:  # past the candidates, the rough order goes on
            longer = zip(lists, *scorer.candidates(reading, among, count + POOL), strict=True)
            lists = [
                np.append(head, row[:size][~np.isin(row[:size], head)])[:count] for head, row, size in longer
            ]
        return lists


def _covering(catalog: Catalog, trained: PlaceIds) -> Catalog:
    """A catalog whose first rows are the model's. Place ids only grow, so later places follow them."""
    gone = np.setdiff1d(trained, catalog.ids, assume_unique=True).tolist()
    if gone:
        catalog = Catalog([*catalog, *(Place(id=place, name=str(place), closed=True) for place in gone)])
    if not np.array_equal(catalog.ids[: len(trained)], trained):
        raise DinecastError("The model was trained on another store's places. Run `dinecast train`.")
    return catalog
