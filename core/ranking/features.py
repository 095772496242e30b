"""The inputs of the ranker's network: signs that a diner would go to a place and like it.

A name starts with the feature's group. As in `core.ratings.features`, a new meaning needs a new name.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, floats, unit
from core.diner import LIKED
from core.ranking.candidates import RADII_KM, CandidateScorer, friend_visits
from core.ranking.graph import BANDS
from core.ranking.ranker import PLACE_STATS, Ranker
from core.ratings import kernels
from core.ratings.attributes import AttributeKind
from core.ratings.diners import DinerBatch
from core.ratings.features import blank_inputs
from core.ratings.linear import Features
from core.ratings.sparse import CSR, Pairs

# All set by hand. The network standardises its inputs, so these shape a feature and do not weigh it.
_SHARE_FLOOR, _LIFT_FLOOR = 0.002, 0.1  # added before a division or a logarithm
_HISTORY_DAMPING = 2  # ratings, in a mean over the places that a diner rated
_OVERLAP_WEIGHT, _INVERSE_ACTIVITY_WEIGHT = 10, 4  # bring a typical friend's weight near 1

_OF_HISTORY = ("popularity.log_visits", "popularity.damped_stars", "popularity.visitor_activity")


class RankerFeatures:
    def __init__(self, candidates: CandidateScorer) -> None:
        self._candidates = candidates
        self._attributes, self._ranker = attributes, ranker = candidates.attributes, candidates.ranker
        of_places = attributes.of_places
        weights = of_places.data * ranker.counts[of_places.rows]
        visits = np.bincount(of_places.indices, weights, attributes.width)
        shares = visits / (ranker.counts.sum() + 1) + _SHARE_FLOOR
        self._lift_vectors = of_places.with_data(of_places.data / np.sqrt(shares)[of_places.indices])
        """Attributes, weighted so that having a rarely visited one in common counts for more."""
        self._activity = floats(ranker.graph.visits.lengths)
        self._visit_shares = floats((ranker.graph.visitors.lengths + 1) / (len(ranker.graph.visits.data) + 1))

    def build(self, batch: DinerBatch, pairs: Pairs) -> Features:
        ranker, own = self._ranker, batch.own.stars.row_normalised()
        return {
            **dict(zip(PLACE_STATS, ranker.place_stats[pairs.places].T, strict=True)),
            **{f"diner.{name}": values[pairs.diners] for name, values in self._of_diners(batch).items()},
            **self._of_similar_diners(own, pairs),
            **self._of_spectrum(own, pairs),
            "topics.similarity": _similarity(own, ranker.topics, pairs),
            **self._of_listings(own, pairs),
            **self._of_location(own, pairs),
            **self._of_friends(batch, pairs),
        }

    def _of_diners(self, batch: DinerBatch) -> Features:
        stars = batch.own.stars
        stats = dict(zip(PLACE_STATS, self._ranker.place_stats[stars.indices].T, strict=True))
        return {
            "log_visits": np.log1p(floats(stars.lengths)),
            "log_friends": np.log1p(floats(batch.friends.lengths)),
            **{f"mean_{name}": stars.means(stats[name], _HISTORY_DAMPING) for name in _OF_HISTORY},
        }

    def _of_similar_diners(self, own: CSR, pairs: Pairs) -> Features:
        """How much more often than everyone they go to the place, with ever more weight on the most alike."""
        graph, features = self._ranker.graph, {}
        shared, similarity = graph.similar_diners(own)
        activity = self._activity[shared.indices]
        weightings = {
            "overlap": shared.data / activity,
            "similar": similarity.data,
            "nearest": similarity.data**2,
        }
        for name, weights in weightings.items():
            visits = kernels.row_dots(shared.with_data(weights), graph.visitors, graph.visits.height, pairs)
            expected = shared.sums(weights * activity)[pairs.diners] * self._visit_shares[pairs.places]
            features[f"neighbours.{name}_log_lift"] = np.log(visits / (expected + 1e-20) + _LIFT_FLOOR)
        return features

    def _of_spectrum(self, own: CSR, pairs: Pairs) -> Features:
        graph, usual = self._ranker.graph, len(self._attributes) ** -0.5  # an entry of a singular vector
        bands = zip(BANDS, graph.low_pass(own, pairs), strict=True)
        return {
            "spectrum.cosine": _similarity(own, graph.directions, pairs),
            **{f"spectrum.low_pass_{rank}": np.arcsinh(score / usual) for rank, score in bands},
        }

    def _of_listings(self, own: CSR, pairs: Pairs) -> Features:
        """How much commoner the place's attributes are in the history than in all visits."""
        lift = kernels.profile_dots(
            own, self._lift_vectors, self._attributes.kinds, len(AttributeKind), pairs
        )
        return {
            f"listing.{kind.name.lower()}_log_lift": np.log(lift[kind] + _LIFT_FLOOR)
            for kind in AttributeKind
        }

    def _of_location(self, own: CSR, pairs: Pairs) -> Features:
        candidates, features = self._candidates, {}
        for km in RADII_KM:
            features[f"location.log_density_ratio_{km}km"] = candidates.log_density_ratio(own, km, pairs)
            features[f"location.log_density_{km}km"] = np.log(candidates.visit_density[km][pairs.places])
        return features

    def _of_friends(self, batch: DinerBatch, pairs: Pairs) -> Features:
        """A friend tells more for sharing many of the diner's places, or for going to few."""
        n_places, own, friends = len(self._attributes), batch.own.stars, batch.friends
        theirs, visits = batch.of_friends.stars, friend_visits(batch, n_places)
        went, liked = theirs.ones(), theirs.with_data(theirs.data >= LIKED)
        shared = kernels.row_dots(own.ones(), went, n_places, friends.pairs)
        own_sizes, their_sizes = own.lengths[friends.rows] + 1.0, theirs.lengths[friends.indices] + 1.0

        def log_count(weights: ArrayLike, places: CSR) -> Floats:
            return np.log1p(kernels.product(friends.with_data(weights), places, n_places, pairs))

        return {
            "friends.log_likes": log_count(friends.data, liked),
            "friends.log_visits": log_count(friends.data, went),
            "friends.by_overlap": log_count(
                _OVERLAP_WEIGHT * shared / np.sqrt(own_sizes * their_sizes), went
            ),
            "friends.by_inverse_activity": log_count(_INVERSE_ACTIVITY_WEIGHT / np.sqrt(their_sizes), went),
            "friends.cosine": _similarity(visits, self._ranker.graph.directions, pairs),
            "friends.log_density_ratio": self._candidates.log_density_ratio(visits, RADII_KM[-1], pairs),
        }


@cache
def ranker_feature_names() -> tuple[str, ...]:
    model, profiles, pairs = blank_inputs()
    features = RankerFeatures(CandidateScorer(model.attributes, Ranker.blank()))
    return tuple(features.build(profiles.batch, pairs))


def _similarity(histories: CSR, embeddings: Floats, pairs: Pairs) -> Floats:
    """The dot product of the place's embedding with the normalised sum of those in the diner's history."""
    return kernels.dots(unit(histories.matrix(len(embeddings)) @ embeddings), embeddings, pairs)
