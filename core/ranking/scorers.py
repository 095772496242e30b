"""Ways of ordering places. Each scores all of them cheaply, and may then re-score the best."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Floats, Ints, floats
from core.ranking import weights
from core.ranking.candidates import N_CANDIDATES, CandidateScorer, best_unrated
from core.ranking.features import RankerFeatures
from core.ranking.ranker import Ranker
from core.ranking.terms import Terms
from core.ranking.weights import Weight
from core.ratings.features import build_features
from core.ratings.forecaster import Forecaster, to_matrix
from core.ratings.linear import LINEAR_TERMS, DinerProfiles, Features, LinearModel
from core.ratings.mlp import MLP
from core.ratings.sparse import Pairs

_MAX_PAIRS, _MAX_BATCH = 1 << 20, 100  # diners × places, and diners, scored at once
_CUISINE_TERMS = [at for at, name in enumerate(LINEAR_TERMS) if name.startswith("cuisine.")]
_SOFTPLUS_SHARPNESS = 4


@dataclass(frozen=True)
class Scorer(ABC):
    """Scores places for a diner's taste. A `boost` adds stars, and has them for the whole catalog."""

    linear_model: LinearModel
    cheap_score_per_star: ClassVar[float] = 1

    @abstractmethod
    def terms(self, profiles: DinerProfiles, pairs: Pairs) -> Terms:
        """Give the terms of each pair's score."""

    def score(self, profiles: DinerProfiles, pairs: Pairs) -> Floats:
        return self.terms(profiles, pairs).total(len(pairs.places))

    @abstractmethod
    def score_all(self, profiles: DinerProfiles, among: Ints) -> Floats:
        """Diners × `among`: the cheap score, which chooses the candidates."""

    def candidates(
        self, profiles: DinerProfiles, among: Ints, count: int, boost: Floats | None = None
    ) -> tuple[Ints, Ints]:
        """Diners × `count` places by `score_all`, and how many of each row the diner has not rated."""
        scores, rated = self.score_all(profiles, among), profiles.batch.own.stars
        if boost is not None:
            scores += self.cheap_score_per_star * boost[among]
        return best_unrated(scores, among, rated, len(self.linear_model.attributes), count)

    def scored(self, profiles: DinerProfiles, among: Ints, boost: Floats | None) -> list[tuple[Ints, Floats]]:
        """Give each diner's unrated candidates, and their scores."""
        candidates, sizes = self.candidates(profiles, among, N_CANDIDATES, boost)
        scores = self.score(profiles, Pairs.of_rows(candidates)).reshape(candidates.shape)
        if boost is not None:
            scores += boost[candidates]
        return [
            (places[:size], row[:size]) for places, row, size in zip(candidates, scores, sizes, strict=True)
        ]


@dataclass(frozen=True)
class RatingScorer(Scorer):
    """The forecast stars."""

    forecaster: Forecaster

    def features(self, profiles: DinerProfiles, pairs: Pairs) -> Features:
        if self.forecaster.network:
            return build_features(self.linear_model, profiles, pairs)
        return self.linear_model.terms(profiles, pairs)

    def terms(self, profiles: DinerProfiles, pairs: Pairs) -> Terms:
        stars, _ = self.forecaster(self.linear_model.mean, to_matrix(self.features(profiles, pairs)))
        return Terms.of(forecast=stars)

    def score_all(self, profiles: DinerProfiles, among: Ints) -> Floats:
        return self.linear_model.stars(profiles, all_pairs(profiles, among)).reshape(-1, len(among))


@dataclass(frozen=True)
class LearnedRanker(Scorer):
    """Scores by a network's odds that the diner would go and like a place, less for a poor forecast."""

    rating_scorer: RatingScorer
    candidate_scorer: CandidateScorer
    ranker_features: RankerFeatures
    cheap_score_per_star: ClassVar[float] = 1 / Weight.WOULD_GO.stars  # it is in log odds too

    @classmethod
    def of(cls, model: LinearModel, forecaster: Forecaster, ranker: Ranker) -> "LearnedRanker":
        candidates = CandidateScorer(model.attributes, ranker)
        return cls(model, RatingScorer(model, forecaster), candidates, RankerFeatures(candidates))

    @property
    def network(self) -> MLP | None:
        """Only `terms` needs one."""
        return self.candidate_scorer.ranker.network

    def terms(self, profiles: DinerProfiles, pairs: Pairs) -> Terms:
        assert self.network
        log_odds = self.network(to_matrix(self.ranker_features.build(profiles.batch, pairs)))[:, 0]
        mean, forecaster = self.linear_model.mean, self.rating_scorer.forecaster
        features = to_matrix(self.rating_scorer.features(profiles, pairs))
        liking = features[:, _CUISINE_TERMS] @ forecaster.term_weights[_CUISINE_TERMS]
        stars, _ = forecaster(mean, features)
        short = mean + weights.GOOD_MARGIN - stars
        shortfall = np.logaddexp(0, _SOFTPLUS_SHARPNESS * short) / _SOFTPLUS_SHARPNESS
        poor = shortfall * self._trust(profiles)[pairs.diners]
        return Weight.WOULD_GO(log_odds) + Weight.LIKED_CUISINE(liking) + Weight.POOR_FORECAST(poor)

    def score_all(self, profiles: DinerProfiles, among: Ints) -> Floats:
        return self.candidate_scorer.score_all(profiles.batch, among)

    def _trust(self, profiles: DinerProfiles) -> Floats:
        """Tell how far to heed a diner's poor forecasts: more as they rate, and where stars run low."""
        counts, least = floats(profiles.batch.own.stars.lengths), weights.LEAST_TRUST
        trust = least + (1 - least) * counts / (counts + weights.TRUST_DAMPING)
        low_share = self.linear_model.place_model.low_rating_share
        return floats(trust * np.clip(low_share / weights.USUAL_LOW_SHARE, *weights.LOW_SHARE_SCALES))


def batch_size(n_places: int) -> int:
    """How many diners to rank for at once."""
    return min(_MAX_PAIRS // (n_places + 1) + 1, _MAX_BATCH)


def all_pairs(profiles: DinerProfiles, places: Ints) -> Pairs:
    return Pairs.of_rows(np.broadcast_to(places, (profiles.batch.own.stars.height, len(places))))
