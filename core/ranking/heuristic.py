"""The order of a list where no ranker has been learned, as on most servers."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, floats
from core.diner import LIKED
from core.ranking.scorers import Scorer, all_pairs
from core.ranking.terms import Terms
from core.ranking.weights import OWN_PLACES_KM, Weight
from core.ratings import kernels
from core.ratings.linear import DinerProfiles
from core.ratings.sparse import Pairs

_NEUTRAL_STARS = 3.0
_CUISINE_DAMPING = 2  # ratings


@dataclass(frozen=True)
class HeuristicScorer(Scorer):
    """Adds to the linear forecast a little for the diner's cuisines, their part of town and popularity."""

    def terms(self, profiles: DinerProfiles, pairs: Pairs) -> Terms:
        attributes, stars = self.linear_model.attributes, profiles.batch.own.stars
        norms = np.sqrt(stars.lengths + _CUISINE_DAMPING)
        centred = stars.with_data((stars.data - _NEUTRAL_STARS) / norms[stars.rows])
        affinity = kernels.profile_dots(centred, attributes.cuisines, attributes.kinds, 1, pairs)[0]
        proximity = kernels.proximity(stars.row_normalised(), attributes.points, OWN_PLACES_KM, pairs)
        likes = floats(self.linear_model.place_model.likes[pairs.places])
        splurges = (attributes.notable | (attributes.prices >= 3))[stars.indices] & (stars.data >= LIKED)
        too_grand = (attributes.notable | (attributes.prices == 4))[pairs.places]
        too_grand &= (stars.sums(splurges) == 0)[pairs.diners]
        return (
            Terms.of(forecast=self.linear_model.stars(profiles, pairs))
            + Weight.OWN_CUISINES(np.tanh(affinity))
            + Weight.HAS_CUISINE(attributes.cuisines.lengths[pairs.places] > 0)
            + Weight.TOO_GRAND(too_grand)
            + Weight.NEAR_OWN_PLACES(np.sqrt(np.nan_to_num(proximity)))
            + Weight.LIKES(np.log1p(likes))
            + Weight.PUBLISHED_RATINGS(np.log1p(attributes.averages.counts[pairs.places]))
        )

    def score_all(self, profiles: DinerProfiles, among: Ints) -> Floats:
        return self.score(profiles, all_pairs(profiles, among)).reshape(-1, len(among))

    def scored(self, profiles: DinerProfiles, among: Ints, boost: Floats | None) -> list[tuple[Ints, Floats]]:
        """Score all the unrated places, since the best few hundred would often be of a single cuisine."""
        scores = self.score_all(profiles, among) + (0 if boost is None else boost[among])
        rated = profiles.batch.own.stars
        unrated = (~np.isin(among, rated.indices[rated.span(diner)]) for diner in range(rated.height))
        return [(among[kept], row[kept]) for row, kept in zip(scores, unrated, strict=True)]
