"""Candidate generation: a cheap score of every place, of which the ranker then takes the best."""

import numpy as np

from core.arrays import Floats, Indices, Ints, floats, ints, unit
from core.ranking.ranker import Ranker
from core.ratings import kernels
from core.ratings.attributes import PlaceAttributes
from core.ratings.diners import DinerBatch
from core.ratings.sparse import CSR, Pairs

N_CANDIDATES = 300  # for each diner
RADII_KM = (0.4, 2.0, 8.0)

# Round figures between those that a softmax regression gave on four validation sets.
_POPULARITY_WEIGHT = 0.65
_DIRECTION_WEIGHT = 3
_NEIGHBOUR_SCALE = 20
_FRIEND_WEIGHT, _FRIEND_SCALE = 0.5, 300
_CUISINE_HISTORY_WEIGHT = 3  # beside 1 for a cuisine that the diner says they like

# Set by hand.
_FRIENDS_IN_PROFILE = 0.1  # how much all the friends' places count, beside 1 for a long history of one's own
_FRIEND_DAMPING = 0.1  # in units of a friend's weight
_RATIO_FLOOR, _UNLOCATED_RATIO = 0.01, 0.25  # the density ratio of a history far away, and of one unknown
_UNLOCATED_DENSITY_KM, _DENSITY_FLOOR_KM = 100, 1000  # each of these densities is radius / this
_SAMPLED_VISITS = 1000


class CandidateScorer:
    """Roughly the log odds of a liked visit, with the weights above:

        log(1 + recent likes) + cosine in the graph + log(1 + similar diners' visits)
            + log(1 + friends' visits) + cuisine affinity + log(the diner's visit density / everyone's)

    It needs good recall among the best few hundred places, not a good order.
    """

    def __init__(self, attributes: PlaceAttributes, ranker: Ranker) -> None:
        self.attributes, self.ranker = attributes, ranker.padded(len(attributes))
        self._all_places = Pairs.of_one(0, np.arange(len(attributes)))
        self._located = floats(np.isfinite(attributes.points[:, 0]))
        self._popularity = _POPULARITY_WEIGHT * self.ranker.stat("trend.log_likes")
        self.visit_density = {radius: self._visit_density(radius) for radius in RADII_KM}
        """For each radius, the share of all visits that lies around each place. It is never zero."""

    def score_all(self, batch: DinerBatch, among: Ints | None = None) -> Floats:
        """Diners × places, or × those `among`."""
        attributes, graph, n_places = self.attributes, self.ranker.graph, len(self.attributes)
        pairs = self._all_places if among is None else Pairs.of_one(0, among)

        def chosen(values: Floats, axis: int) -> Floats:
            return values if among is None else values.take(among, axis)

        own, friends = batch.own.stars.row_normalised(), friend_visits(batch, n_places)
        history, n_attributes = own.matrix(n_places), attributes.width
        cuisines, stated = attributes.cuisines.matrix(n_attributes), batch.liked_cuisines.matrix(n_attributes)
        cuisine_affinity = CSR.of(_CUISINE_HISTORY_WEIGHT * history @ cuisines + stated)
        scores = np.zeros((own.height, n_places), np.float32)
        scores[friends.pairs] = _FRIEND_WEIGHT * np.log1p(_FRIEND_SCALE * friends.data)
        kernels.add_product(cuisine_affinity, attributes.places_by_cuisine, scores)

        scores = chosen(scores, 1)
        profile = unit((history + _FRIENDS_IN_PROFILE * friends.matrix(n_places)) @ graph.directions)
        scores += _DIRECTION_WEIGHT * profile @ chosen(graph.directions, 0).T
        scores += chosen(self._popularity, 0)
        scores += np.log(1 + chosen(self._neighbour_visits(own), 1))  # `log1p` takes several times as long
        if self._located.any():
            for diner, row in enumerate(scores):
                row += self.log_density_ratio(own.take(ints([diner])), RADII_KM[-1], pairs)
        return scores

    def log_density_ratio(self, histories: CSR, radius_km: float, pairs: Pairs) -> Floats:
        """How much more of a normalised history than of everyone's lies around the place; 0 if unknown."""
        unlocated = np.maximum(1 - histories.sums(histories.data * self._located[histories.indices]), 0)
        ratio = kernels.proximity(histories, self.attributes.points, radius_km, pairs)
        ratio /= self.visit_density[radius_km].take(pairs.places)
        ratio += (_RATIO_FLOOR + _UNLOCATED_RATIO * unlocated).take(pairs.diners)
        return np.where(np.isnan(ratio), 0, np.log(ratio / (_RATIO_FLOOR + _UNLOCATED_RATIO)))

    def _neighbour_visits(self, histories: CSR) -> Floats:
        """Diners × places: where similar diners go, beside the unrated place that they go to most."""
        graph = self.ranker.graph
        visits = np.zeros((histories.height, len(self.attributes)), np.float32)
        kernels.add_product(graph.similar_diners(histories).similarity, graph.visits, visits)
        visits[histories.pairs] = 0
        visits *= graph.spectrum.weights
        visits *= _NEIGHBOUR_SCALE / (visits.max(axis=1, keepdims=True) + 1e-20)
        return visits

    def _visit_density(self, radius_km: float) -> Floats:
        """Estimated from an even sample of the visits."""
        cumulative, total = np.cumsum(self.ranker.counts), int(self.ranker.counts.sum())
        sample = cumulative.searchsorted(np.arange(0, total, total // _SAMPLED_VISITS + 1), "right")
        visits = CSR.of_lengths([len(sample)], sample).row_normalised()
        density = kernels.proximity(visits, self.attributes.points, radius_km, self._all_places)
        density = np.nan_to_num(density, nan=radius_km / _UNLOCATED_DENSITY_KM)
        return floats(density + radius_km / _DENSITY_FLOOR_KM)


def friend_visits(batch: DinerBatch, n_places: int) -> CSR:
    """Diners × places: where their friends go, adding up to just under 1. An active friend weighs less."""
    visits, friends = batch.of_friends.stars, batch.friends
    weights = 1 / np.sqrt(visits.lengths[friends.indices] + 1)
    friends = friends.with_data(weights / (friends.sums(weights) + _FRIEND_DAMPING)[friends.rows])
    return CSR.of(friends.matrix(visits.height) @ visits.row_normalised().matrix(n_places))


def best_unrated(scores: Floats, among: Ints, rated: CSR, n_places: int, count: int) -> tuple[Ints, Ints]:
    """Diners × `count` places, best first, and how many of each row the diner has not rated.

    `scores` is diners × `among`, and is overwritten.
    """
    position = np.full(n_places, -1)
    position[among] = np.arange(len(among))
    listed = position[rated.indices] >= 0
    scores[rated.rows[listed], position[rated.indices[listed]]] = -np.inf
    best = _top_k(scores, count)
    return among[best], np.isfinite(np.take_along_axis(scores, best, 1)).sum(axis=1)


def _top_k(scores: Floats, count: int) -> Indices:
    """The positions of each row's highest scores, in order."""
    if count >= scores.shape[1]:
        return np.argsort(-scores, axis=1, kind="stable")
    best = np.argpartition(scores, -count, axis=1)[:, -count:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1), axis=1), 1)
