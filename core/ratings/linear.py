"""The linear forecast: the place's bias, the diner's taste folded in on request, and friends' residuals."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask, floats, ints
from core.ratings import kernels
from core.ratings.attributes import AttributeKind, PlaceAttributes
from core.ratings.biases import PlaceBiases
from core.ratings.diners import DinerBatch
from core.ratings.place_model import PlaceModel
from core.ratings.sparse import CSR, Pairs

Features = dict[str, Floats]
"""A value for each pair, under a name such as "cuisine.taste"."""

# Prior variances, where a rating's noise has a variance of 1. Chosen on Yelp's validation parts.
DINER_VARIANCE = 0.14
_CHAIN_VARIANCE, _QUALITY_VARIANCE, _FACTOR_VARIANCE = 0.4, 0.1, 0.03
_CIRCLE_VARIANCE = 0.015  # of the level that friends share
_FRIEND_VARIANCE = 0.08  # of what two friends think of a place, beyond what strangers do
_OVERLAP_BOOST = 10  # how much more a friend counts, for each unit of overlap between the places rated
_MAX_OVERLAP = 0.25  # more comes from eating out together, and says nothing further of their tastes
_OVERLAP_DAMPING = 2.0  # ratings added to both histories, so that one shared place is no full overlap

STATED_LIKING = 0.5  # stars for a cuisine that the diner says they like; set by hand
_STATED_DAMPING = 4  # ratings of that cuisine, after which the statement counts for half

_TASTES = ("diner", "cuisine", "chain", "quality", "factors")
LINEAR_TERMS = (
    "quality.place_bias",
    "friends.level",
    "friends.residual",
    "cuisine.stated",
    *(f"{group}.taste" for group in _TASTES),
)
"""The features that add up, with the mean, to the linear forecast."""


@dataclass(frozen=True)
class DinerProfiles:
    """A batch of diners, folded in: all that the model infers from their ratings and their friends'."""

    batch: DinerBatch
    residuals: CSR
    """Diners × places: r_ui − μ − b_ui − c_u."""
    diner_bias: Floats
    """The damped mean of each diner's residuals."""
    dual_weights: CSR
    """α, with an entry for each residual. The diner's taste vector is w_u = Σ_i α_ui x_i."""
    circle_level: Floats
    """c_u."""
    update_weights: CSR
    """Diners × places: the dual weight of the friends' ratings that training did not see."""
    update_counts: CSR
    """Diners × places: how many those ratings are."""
    friend_residuals: CSR
    """Friends × places: r_fi − μ − b_i − b_f."""
    friend_overlap: CSR
    """Diners × friends: the damped cosine of the places that each has rated."""

    @property
    def centred_residuals(self) -> CSR:
        """Less the diner's bias."""
        return self.residuals.with_data(self.residuals.data - self.diner_bias[self.residuals.rows])


class LinearModel:
    """r̂(u, i) = μ + b_ui + c_u + w_u · x_i + Σ_f t_uf e_fi / (1 + Σ_f t_uf) + s_ui

    - b_ui is the place's bias, updated by those ratings of u's friends that training did not see. So a
      friend's rating counts once, and about the same, before and after a training.
    - c_u is the level that u's friends share.
    - x_i holds a constant (for the diner's bias), the place's cuisines, chain, bias and FriendSVD factors,
      each scaled by its prior standard deviation.
    - w_u minimises Σ_i (r_ui − μ − b_ui − c_u − w · x_i)² + |w|² over the diner's ratings.
    - f runs over the friends who rated the place. e_fi is the friend's residual, and the weight t_uf grows
      with the overlap of their histories.
    - s_ui is for a cuisine that the diner says they like, and fades as they rate it.

    All that depends on u is solved at each request (fold-in), so a new rating or friend counts at once.
    """

    def __init__(self, attributes: PlaceAttributes, place_model: PlaceModel) -> None:
        self.attributes, self.place_model = attributes, place_model
        before = PlaceBiases.before_ratings(attributes)
        self.biases = before.updated(floats(place_model.counts), place_model.totals)
        self.mean = self.biases.mean
        self.place_vectors, self._column_groups = self._build_place_vectors()
        self._bias_vectors = self.biases.covariance_vectors()
        self._bias_columns = np.zeros(attributes.width + len(attributes), np.int32)
        self._identity = CSR.of(sp.eye_array(len(attributes), format="csr"))

    def fold_in(self, batch: DinerBatch) -> DinerProfiles:
        friends, damping = batch.friends, 1 / DINER_VARIANCE
        theirs = self._residuals(batch.of_friends.stars)
        friend_bias = theirs.means(theirs.data, damping)
        theirs = theirs.with_data(theirs.data - friend_bias[theirs.rows])
        precisions = damping * theirs.lengths / (theirs.lengths + damping)  # of each friend's mean
        level = friends.sums(damping * friend_bias[friends.indices])
        level /= friends.sums(precisions[friends.indices]) + 1 / _CIRCLE_VARIANCE

        unseen, counts = theirs.keep(~batch.of_friends.in_training).pooled(friends, len(self.attributes))
        weights = kernels.dual_ridge(unseen, counts, self._bias_vectors, len(self._bias_columns))
        update = unseen.with_data(weights)

        own = self._residuals(batch.own.stars)
        own = own.with_data(own.data - level[own.rows] - self._update(update, own.pairs))
        own = self._left_out(own, batch.own.in_training)
        tastes = kernels.dual_ridge(own, own.ones().data, self.place_vectors, len(self._column_groups))
        shared = kernels.row_dots(own.ones(), theirs.ones(), len(self.attributes), friends.pairs)
        own_sizes = own.lengths[friends.rows] + _OVERLAP_DAMPING
        friend_sizes = theirs.lengths[friends.indices] + _OVERLAP_DAMPING
        return DinerProfiles(
            batch=batch,
            residuals=own,
            diner_bias=own.means(own.data, damping),
            dual_weights=own.with_data(tastes),
            circle_level=level,
            update_weights=update,
            update_counts=update.with_data(counts),
            friend_residuals=theirs,
            friend_overlap=friends.with_data(shared / np.sqrt(own_sizes * friend_sizes)),
        )

    def terms(self, profiles: DinerProfiles, pairs: Pairs) -> Features:
        """The `LINEAR_TERMS` of each pair."""
        tastes = kernels.profile_dots(
            profiles.dual_weights, self.place_vectors, self._column_groups, len(_TASTES), pairs
        )
        overlap, update = profiles.friend_overlap, self._update(profiles.update_weights, pairs)
        closeness = 1 + _OVERLAP_BOOST * np.minimum(overlap.data, _MAX_OVERLAP)
        friend_weights = overlap.with_data(_FRIEND_VARIANCE * closeness)
        total, mean = self.friend_mean(friend_weights, profiles.friend_residuals, pairs)
        terms = (
            self.biases.values[pairs.places] + update,
            profiles.circle_level[pairs.diners],
            mean - update * total / (total + 1),
            self._stated(profiles.batch, pairs),
            *tastes,
        )
        return dict(zip(LINEAR_TERMS, terms, strict=True))

    def stars(self, profiles: DinerProfiles, pairs: Pairs) -> Floats:
        return floats(self.mean + sum(self.terms(profiles, pairs).values()))

    def uncertainty(self, profiles: DinerProfiles, pairs: Pairs) -> Floats:
        """The share of the place's prior variance that its ratings and published average leave."""
        n_places = len(self.attributes)
        unseen = kernels.product(profiles.update_counts, self._identity, n_places, pairs)
        return floats(
            self.biases.uncertainty[pairs.places] / (1 + unseen * self.biases.variances[pairs.places])
        )

    def friend_mean(self, weights: CSR, residuals: CSR, pairs: Pairs) -> tuple[Floats, Floats]:
        """The total weight of the friends who rated the place, and their mean residual, damped by 1."""
        total = kernels.product(weights, residuals.ones(), len(self.attributes), pairs)
        return total, kernels.product(weights, residuals, len(self.attributes), pairs) / (total + 1)

    def _residuals(self, stars: CSR) -> CSR:
        return stars.with_data(stars.data - self.mean - self.biases.values[stars.indices])

    def _left_out(self, residuals: CSR, in_training: Mask) -> CSR:
        """As if the place's bias had been fitted without that rating, so seen and unseen ones compare."""
        centred = residuals.data - residuals.means(residuals.data, 1 / DINER_VARIANCE)[residuals.rows]
        leverage = in_training * self.biases.variances[residuals.indices]
        return residuals.with_data(residuals.data + centred * leverage / (1 - leverage))

    def _update(self, weights: CSR, pairs: Pairs) -> Floats:
        """b_ui − b_i."""
        return floats(kernels.profile_dots(weights, self._bias_vectors, self._bias_columns, 1, pairs)[0])

    def _stated(self, batch: DinerBatch, pairs: Pairs) -> Floats:
        attributes, liked = self.attributes, batch.liked_cuisines
        if not len(liked.indices):
            return np.zeros(len(pairs.places), np.float32)
        cuisines, places = attributes.cuisines.ones(), attributes.places_by_cuisine.ones()
        n_rated = kernels.product(batch.own.stars.ones(), cuisines, attributes.width, liked.pairs)
        weights = liked.with_data(_STATED_DAMPING / (_STATED_DAMPING + n_rated))
        return floats(STATED_LIKING * np.minimum(kernels.product(weights, places, len(attributes), pairs), 1))

    def _build_place_vectors(self) -> tuple[CSR, Ints]:
        """x_i for each place, and for each column its position in `_TASTES`."""
        attributes, place_model, width = self.attributes, self.place_model, self.attributes.width
        blocks = {
            "diner": (_sparse(np.ones((len(attributes), 1))), DINER_VARIANCE),
            "cuisine": (attributes.only(AttributeKind.CUISINE).matrix(width), place_model.cuisine_variance),
            "chain": (attributes.only(AttributeKind.CHAIN).matrix(width), _CHAIN_VARIANCE),
            "quality": (_sparse(self.biases.values[:, None]), _QUALITY_VARIANCE),
            "factors": (_sparse(place_model.factors), _FACTOR_VARIANCE),
        }
        scaled = [block * variance**0.5 for block, variance in map(blocks.__getitem__, _TASTES)]
        groups = np.repeat(np.arange(len(scaled)), [block.shape[1] for block in scaled])
        return CSR.of(sp.hstack(scaled, "csr")), ints(groups)


def _sparse(dense: NDArray[np.floating]) -> sp.csr_array:
    """As `csr_array` would make it, in a third of the time and memory."""
    held, width = dense != 0, dense.shape[1]
    columns = np.broadcast_to(np.arange(width, dtype=np.int32), dense.shape)[held]
    return CSR.of_lengths(held.sum(axis=1), columns, dense[held]).matrix(width)
