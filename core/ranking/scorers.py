"""Ways of ordering places. Each scores all of them cheaply, and may then re-score the best."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.arrays import Floats, Ints, floats
from core.ranking.candidates import N_CANDIDATES, CandidateScorer, best_unrated
from core.ranking.features import RankerFeatures
from core.ranking.ranker import Ranker
from core.ratings.features import build_features
from core.ratings.forecaster import Forecaster, to_matrix
from core.ratings.linear import LINEAR_TERMS, DinerProfiles, Features, LinearModel
from core.ratings.mlp import MLP
from core.ratings.sparse import Pairs

_MAX_PAIRS, _MAX_BATCH = 1 << 20, 100  # diners × places, and diners, scored at once

# LearnedRanker. Set by hand.
_GOOD_MARGIN = 0.7  # stars above the mean
_CUISINE_WEIGHT = 4.5  # log odds for each star that a liking for the cuisine, stated or shown, adds
_CUISINE_TERMS = [at for at, name in enumerate(LINEAR_TERMS) if name.startswith("cuisine.")]
_SOFTPLUS_SHARPNESS = 4
_MIN_PENALTY, _MAX_PENALTY = 0.6, 5.5  # log odds for each star, with no ratings and with very many
_PENALTY_DAMPING = 25  # ratings at which the penalty is halfway
_USUAL_LOW_SHARE = 0.25  # of all ratings; the penalty is scaled by the real share over this
_PENALTY_SCALES = 0.4, 1.2  # the limits of that scaling


@dataclass(frozen=True)
class Scorer(ABC):
    """A `boost` holds stars for every place in the catalog. They are added to its score."""

    linear_model: LinearModel
    score_per_star: ClassVar[float] = 1

    @abstractmethod
    def score(self, profiles: DinerProfiles, pairs: Pairs) -> Floats:
        """Higher is better."""

    @abstractmethod
    def score_all(self, profiles: DinerProfiles, among: Ints) -> Floats:
        """Diners × `among`: the cheap score, which chooses the candidates."""

    def candidates(
        self, profiles: DinerProfiles, among: Ints, count: int, boost: Floats | None = None
    ) -> tuple[Ints, Ints]:
        """Diners × `count` places by `score_all`, and how many of each row the diner has not rated."""
        scores, rated = self.score_all(profiles, among), profiles.batch.own.stars
        if boost is not None:
            scores += self.score_per_star * boost[among]
        return best_unrated(scores, among, rated, len(self.linear_model.attributes), count)

    def ranked(self, profiles: DinerProfiles, among: Ints, boost: Floats | None = None) -> list[Ints]:
        """Each diner's unrated candidates, best first."""
        candidates, sizes = self.candidates(profiles, among, N_CANDIDATES, boost)
        scores = self.score(profiles, Pairs.of_rows(candidates)).reshape(candidates.shape)
        if boost is not None:
            scores += self.score_per_star * boost[candidates]
        return [
            places[np.argsort(-row[:size], kind="stable")]
            for places, row, size in zip(candidates, scores, sizes, strict=True)
        ]


@dataclass(frozen=True)
class RatingScorer(Scorer):
    """The forecast stars."""

    forecaster: Forecaster

    def features(self, profiles: DinerProfiles, pairs: Pairs) -> Features:
        if self.forecaster.network:
            return build_features(self.linear_model, profiles, pairs)
        return self.linear_model.terms(profiles, pairs)

    def score(self, profiles: DinerProfiles, pairs: Pairs) -> Floats:
        return self.forecaster(self.linear_model.mean, to_matrix(self.features(profiles, pairs)))[0]

    def score_all(self, profiles: DinerProfiles, among: Ints) -> Floats:
        return self.linear_model.stars(profiles, all_pairs(profiles, among)).reshape(-1, len(among))


@dataclass(frozen=True)
class LearnedRanker(Scorer):
    """network(x) + a · liking for the cuisine − low-rating penalty · softplus(μ + margin − forecast stars)

    The network gives the log odds that the diner would go and like it. The last term gives up some of them
    for each star that the forecast falls short of good.
    """

    rating_scorer: RatingScorer
    candidate_scorer: CandidateScorer
    ranker_features: RankerFeatures
    score_per_star: ClassVar[float] = 6  # log odds

    @classmethod
    def of(cls, model: LinearModel, forecaster: Forecaster, ranker: Ranker) -> "LearnedRanker":
        candidates = CandidateScorer(model.attributes, ranker)
        return cls(model, RatingScorer(model, forecaster), candidates, RankerFeatures(candidates))

    @property
    def network(self) -> MLP | None:
        """Only `score` needs one."""
        return self.candidate_scorer.ranker.network

    def score(self, profiles: DinerProfiles, pairs: Pairs) -> Floats:
        assert self.network
        log_odds = self.network(to_matrix(self.ranker_features.build(profiles.batch, pairs)))[:, 0]
        mean, forecaster = self.linear_model.mean, self.rating_scorer.forecaster
        features = to_matrix(self.rating_scorer.features(profiles, pairs))
        liking = features[:, _CUISINE_TERMS] @ forecaster.term_weights[_CUISINE_TERMS]
        stars, _ = forecaster(mean, features)
        shortfall = np.logaddexp(0, _SOFTPLUS_SHARPNESS * (mean + _GOOD_MARGIN - stars)) / _SOFTPLUS_SHARPNESS
        penalty = self._low_rating_penalty(profiles)[pairs.diners]
        return floats(log_odds + _CUISINE_WEIGHT * liking - penalty * shortfall)

    def score_all(self, profiles: DinerProfiles, among: Ints) -> Floats:
        return self.candidate_scorer.score_all(profiles.batch, among)

    def _low_rating_penalty(self, profiles: DinerProfiles) -> Floats:
        """It grows as the diner's ratings make the forecast surer, and where low ratings are common."""
        counts = floats(profiles.batch.own.stars.lengths)
        penalty = _MIN_PENALTY + (_MAX_PENALTY - _MIN_PENALTY) * counts / (counts + _PENALTY_DAMPING)
        low_share = self.linear_model.place_model.low_rating_share
        return floats(penalty * np.clip(low_share / _USUAL_LOW_SHARE, *_PENALTY_SCALES))


def batch_size(n_places: int) -> int:
    """How many diners to rank for at once."""
    return min(_MAX_PAIRS // (n_places + 1) + 1, _MAX_BATCH)


def all_pairs(profiles: DinerProfiles, places: Ints) -> Pairs:
    return Pairs.of_rows(np.broadcast_to(places, (profiles.batch.own.stars.height, len(places))))
