"""Forecasts and recommendations, for the bot and for the command line."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from core.arrays import Floats, Ints, Mask, ints
from core.diner import Diner
from core.errors import DinecastError
from core.files.folder import DataFolder
from core.places.catalog import Catalog, PlaceIds
from core.places.place import Place
from core.ranking.candidates import N_CANDIDATES
from core.ranking.diversity import BY_TASTE, FOR_REQUEST, diversify
from core.ranking.explanations import Explanation, ExplanationKind, explain
from core.ranking.heuristic import HeuristicScorer
from core.ranking.model import Model
from core.ranking.scorers import LearnedRanker, RatingScorer, Scorer, batch_size
from core.ranking.terms import Terms, log, log_terms
from core.ratings.attributes import PlaceAttributes
from core.ratings.diners import with_live_ratings
from core.ratings.forecaster import clip_to_scale, to_matrix
from core.ratings.linear import DinerProfiles, LinearModel
from core.ratings.sparse import CSR, Pairs

GEM_RATINGS = 3  # a hidden gem has at most this many, or at most the median of the rated places around it
_ROUGH = 0.55  # the share of a place's prior variance that is left; under 7 ratings leave more
_DINERS_AT_ONCE = 500
_MAX_FORECASTS = 1000  # places for one craving


@dataclass(frozen=True)
class Forecasts:
    stars: Floats
    chance: Floats
    """Of 4 stars or more."""
    counts: Ints
    """The ratings of each place that the model saw."""
    rough: Mask
    """So little is known of the place that its stars are good to the nearest half at best."""


@dataclass(frozen=True)
class Suggestion:
    place: int
    stars: float
    chance: float
    reason: Explanation | None
    rough: bool


class Recommender:
    """A model, opened on a catalog that may have grown since training. It is thread-safe.

    A list takes four steps: fold the diner in, choose candidates, rank them, and diversify.
    """

    def __init__(self, model: Model, catalog: Catalog) -> None:
        self.info, self._model = model.info, model
        self._catalog = _aligned_catalog(catalog, model.place_ids)
        attributes = PlaceAttributes.of(self._catalog)
        self._linear_model = LinearModel(attributes, model.place_model.padded(len(attributes)))
        self._ranker = LearnedRanker.of(self._linear_model, model.forecaster, model.ranker)
        self._rating_scorer = RatingScorer(self._linear_model, model.forecaster)

    @classmethod
    def open(cls, folder: DataFolder, catalog: Catalog) -> "Recommender":
        """Untrained if there is no model. Raises `DinecastError` if it is damaged or outdated."""
        saved = folder.model.current()
        recommender = cls(Model.open(saved) if saved else Model.blank(), catalog)
        recommender.recommend(Diner(), catalog.ids, 1)  # so that no member waits for compiled code to load
        return recommender

    @classmethod
    def untrained(cls, catalog: Catalog) -> "Recommender":
        return cls(Model.blank(), catalog)

    def with_catalog(self, catalog: Catalog) -> "Recommender":
        """The same model on another catalog, with no second mapping of its files."""
        return Recommender(self._model, catalog)

    def knows(self, alias: str) -> bool:
        return self._model.diner_index.row(alias) is not None

    def forecast(self, diner: Diner, places: PlaceIds) -> Forecasts:
        return self._forecast(self._fold_in([diner]), Pairs.of_one(0, self._catalog.rows(places)))

    def forecast_many(self, diners: Sequence[Diner], places: Sequence[PlaceIds]) -> Iterator[Forecasts]:
        """`forecast` for each diner and their places, with much of the work shared."""
        for first in range(0, len(diners), _DINERS_AT_ONCE):
            some = slice(first, first + _DINERS_AT_ONCE)
            rows = [ints(self._catalog.rows(ids)) for ids in places[some]]
            yield from self._forecast_each(self._fold_in(diners[some]), rows)

    def recommend(
        self, diner: Diner, among: PlaceIds, count: int, *, gems: bool = False, boost: Terms | None = None
    ) -> list[Suggestion]:
        """Best first and varied, never a place they rated. A longer list starts with the shorter one.

        `boost` holds terms for each of `among`, which are added to those for the diner's taste.
        """
        profiles, boost = self._fold_in([diner]), boost or Terms()
        rows, by_row = ints(self._catalog.rows(among)), np.zeros(len(self._catalog), np.float32)
        by_row[rows] = boost.total(len(rows))
        scorer, qualified = self._choose_scorer(rows, gems)
        [(listed, variety)] = self._lists(scorer, profiles, qualified, count, by_row)
        if not len(listed):
            return []
        pairs = Pairs.of_one(0, listed)
        if log.isEnabledFor(logging.DEBUG):
            positions = [np.flatnonzero(rows == row)[0] for row in listed]
            terms = scorer.terms(profiles, pairs) + boost[positions] + variety
            log_terms(self._catalog.at(listed.astype(np.intp)), terms)
        found = self._forecast(profiles, pairs)
        if gems:
            reasons = [Explanation(ExplanationKind.GEM, count=ratings) for ratings in found.counts.tolist()]
        else:
            # A public card must not give away a linked account's ratings.
            live = self._fold_in([replace(diner, alias=None)]) if diner.alias else profiles
            reasons = explain(self._linear_model, live.batch, listed, self._catalog)
        return _suggestions(self._catalog.ids[listed].tolist(), found, reasons)

    def crave(self, diner: Diner, among: PlaceIds, count: int, boost: Terms) -> list[Suggestion]:
        """Order places by their boost plus the diner's stars: those that they gave, or else the forecast."""
        likeliest = np.argsort(-boost.total(len(among)), kind="stable")[:_MAX_FORECASTS]
        places, rows = among[likeliest], self._catalog.rows(among[likeliest])
        forecasts = zip(places.tolist(), self.forecast(diner, places).stars.tolist(), strict=True)
        terms = (
            Terms.of(stars=[diner.ratings.get(place, stars) for place, stars in forecasts]) + boost[likeliest]
        )
        chosen, variety = diversify(self._catalog, rows, terms.total(len(rows)), count, FOR_REQUEST)
        log_terms(self._catalog.at(rows[chosen]), terms[chosen] + variety)
        return self.suggest(diner, places[chosen].tolist())

    def suggest(self, diner: Diner, places: Sequence[int]) -> list[Suggestion]:
        """Places that were chosen in some other way, with their forecasts and no reasons."""
        return _suggestions(places, self.forecast(diner, np.array(places, np.int64)), repeat(None))

    def recommend_many(
        self, diners: Sequence[Diner], among: PlaceIds, count: int, *, gems: bool = False
    ) -> Iterator[tuple[PlaceIds, Forecasts]]:
        """The lists of `recommend`, without the reasons."""
        scorer, rows = self._choose_scorer(ints(self._catalog.rows(among)), gems)
        size = batch_size(len(self._catalog))
        for first in range(0, len(diners), size):
            profiles = self._fold_in(diners[first : first + size])
            lists = [listed for listed, _ in self._lists(scorer, profiles, rows, count)]
            ids = (self._catalog.ids[listed] for listed in lists)
            yield from zip(ids, self._forecast_each(profiles, lists), strict=True)

    def candidates(self, diners: Sequence[Diner], among: PlaceIds, count: int) -> PlaceIds:
        """Diners × `count` places: each one's best by the cheap score alone."""
        scorer, rows = self._choose_scorer(ints(self._catalog.rows(among)), gems=False)
        return self._catalog.ids[scorer.candidates(self._fold_in(diners), rows, count)[0]]

    def _fold_in(self, diners: Sequence[Diner]) -> DinerProfiles:
        trained, linear_model = self._model.training_diners, self._linear_model
        rows = (self._model.diner_index.row(diner.alias) for diner in diners)
        batch = trained.batch(ints([trained.newcomer_row if row is None else row for row in rows]))
        attributes, trained_on = linear_model.attributes, self._model.member_stars
        return linear_model.fold_in(with_live_ratings(batch, diners, self._catalog, attributes, trained_on))

    def _forecast(self, profiles: DinerProfiles, pairs: Pairs) -> Forecasts:
        model = self._linear_model
        features = to_matrix(self._rating_scorer.features(profiles, pairs))
        stars, chance = self._model.forecaster(model.mean, features)
        counts, rough = model.place_model.counts[pairs.places], model.uncertainty(profiles, pairs) > _ROUGH
        return Forecasts(clip_to_scale(stars), chance, counts, rough)

    def _forecast_each(self, profiles: DinerProfiles, rows: Sequence[Ints]) -> Iterator[Forecasts]:
        asked = CSR.of_lengths(list(map(len, rows)), np.concatenate(rows))
        found = self._forecast(profiles, asked.pairs)
        for span in map(asked.span, range(len(rows))):
            yield Forecasts(found.stars[span], found.chance[span], found.counts[span], found.rough[span])

    def _choose_scorer(self, rows: Ints, gems: bool) -> tuple[Scorer, Ints]:
        """How to order the places in these rows, and those that qualify."""
        counts = self._linear_model.place_model.counts[rows]
        if gems:
            listed = self._linear_model.attributes
            known = np.maximum(counts, listed.averages.counts[rows])  # here, or among the public
            few = max(GEM_RATINGS, np.median(known[known > 0]) if known.any() else 0)
            return self._rating_scorer, rows[(known <= few) & ~listed.notable[rows]]
        if self._ranker.network and counts.sum() >= len(rows):  # else the ranker has never seen this town
            return self._ranker, rows
        return HeuristicScorer(self._linear_model), rows

    def _lists(
        self, scorer: Scorer, profiles: DinerProfiles, among: Ints, count: int, boost: Floats | None = None
    ) -> list[tuple[Ints, Terms]]:
        """Give each diner's list, and its terms for variety."""
        if not len(among):
            return [(among, Terms())] * profiles.batch.own.stars.height
        lists = []
        for rows, scores in scorer.scored(profiles, among, boost):
            chosen, variety = diversify(self._catalog, rows, scores, count, BY_TASTE)
            lists.append((rows[chosen], variety))
        if count > N_CANDIDATES:  # past the candidates, the order is that of `score_all`
            longer = zip(lists, *scorer.candidates(profiles, among, count + N_CANDIDATES, boost), strict=True)
            lists = [
                (np.append(head, row[:size][~np.isin(row[:size], head)])[:count], Terms())
                for (head, _), row, size in longer
            ]
        return lists


def _suggestions(
    places: Sequence[int], found: Forecasts, reasons: Iterable[Explanation | None]
) -> list[Suggestion]:
    return list(
        map(Suggestion, places, found.stars.tolist(), found.chance.tolist(), reasons, found.rough.tolist())
    )


def _aligned_catalog(catalog: Catalog, trained: PlaceIds) -> Catalog:
    """A catalog whose first rows are the model's. Place ids only grow, so later places follow them."""
    gone = np.setdiff1d(trained, catalog.ids, assume_unique=True).tolist()
    if gone:
        catalog = catalog.edited(Place(id=place, name=str(place), closed=True) for place in gone)
    if not np.array_equal(catalog.ids[: len(trained)], trained):
        raise DinecastError("The model was trained on another store's places. Run `dinecast train`.")
    return catalog
