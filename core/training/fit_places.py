"""Fit the `PlaceModel`. Each fold repeats this without its own ratings, so it has to be quick."""

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike, NDArray

from core.arrays import Floats, Ints, floats, ints, unit
from core.diner import LIKED
from core.ratings.attributes import AttributeKind, PlaceAttributes
from core.ratings.biases import PlaceBiases
from core.ratings.diners import DINER_TEXT_FEATURES, TrainingDiners
from core.ratings.linear import DINER_VARIANCE
from core.ratings.place_model import (
    LOW_STARS,
    N_FACTORS,
    RATING_STATS,
    TEXT_STATS,
    USUAL_CUISINE_VARIANCE,
    PlaceModel,
)
from core.ratings.sparse import CSR
from core.ratings.svd import sgd
from core.ratings.svd.stratify import stratify
from core.training.algebra import truncated_svd
from core.training.dataset import TrainingSet
from core.training.text_features import fit_text_features

_PLACES_AT_ONCE = 1000

# Set by hand, but for the trend and FriendSVD. A damping is a number of imagined usual ratings.
N_NEIGHBOURS = 100  # of each place
_ALS_ITERATIONS = 5
_TREND_HALF_LIFE, _TREND_DAMPING = 180, 4  # days; ratings
_PRESENT = 0.99  # the quantile of the dates that stands for now, so that one mistyped year does no harm
_SHARE_DAMPING, _OFFSET_DAMPING, _RATER_DAMPING = 4, 6, 2  # for a place's statistics
_ACTIVITY_DAMPING, _VARIANCE_DAMPING, _DINER_BIAS_DAMPING = 3, 5, 4  # for a rater's
_CUISINE_DAMPING = 400  # pairs of one diner's ratings with a cuisine in common
_COVISIT_DINER_POWER, _COVISIT_PLACE_POWER = -0.25, -0.4  # of their rating counts, to weigh a visit
_NEIGHBOUR_VISIT_POWER, _NEIGHBOUR_ROW_POWER = -0.25, -0.35
SVD_CONFIG = sgd.SGDConfig(n_factors=N_FACTORS, n_epochs=10, reg_all=0.04, init_std_dev=0)
_START_LENGTH = 0.3  # of each place's factors
_FACTOR_DAMPING = 3  # ratings at which a place's factors count for half


def fit_places(data: TrainingSet) -> tuple[PlaceModel, TrainingDiners]:
    stars, n_places = data.stars, len(data.attributes)
    diner_text = np.zeros((stars.height, len(DINER_TEXT_FEATURES)), np.float32)
    if not len(stars.data):
        return PlaceModel.blank(n_places), TrainingDiners.of(stars, data.friends, diner_text)

    counts = ints(np.bincount(stars.indices, minlength=n_places))
    biases, diner_bias, totals = _fit_biases(data, counts)
    centred = stars.with_data(stars.data - biases.mean)
    residuals = stars.with_data(centred.data - diner_bias[stars.rows] - biases.values[stars.indices])
    stats = _star_stats(data, biases, residuals, diner_bias) | dict.fromkeys(TEXT_STATS, floats(0 * counts))
    if data.reviews is not None and (data.review_rows >= 0).any():
        text = fit_text_features(data.reviews, data.review_rows, centred, diner_bias, biases.values)
        diner_text = text.diner_features
        stats |= text.place_stats
    model = PlaceModel(
        low_rating_share=float(np.mean(stars.data <= LOW_STARS)),
        cuisine_variance=cuisine_variance(residuals, data.attributes),
        counts=counts,
        likes=ints(np.bincount(stars.indices, stars.data >= LIKED, n_places)),
        totals=totals,
        rating_stats=floats(np.column_stack([stats[name] for name in RATING_STATS])),
        factors=_factors(residuals, data.friends, counts),
        item_neighbours=_item_neighbours(stars, counts),
    )
    return model, TrainingDiners.of(stars, data.friends, diner_text)


def _fit_biases(data: TrainingSet, counts: Ints) -> tuple[PlaceBiases, Floats, Floats]:
    """Fit r_ui ≈ μ + b_u + b_i by alternating least squares. It gives b_i, b_u, and `PlaceModel.totals`."""
    stars, before = data.stars, PlaceBiases.before_ratings(data.attributes)
    totals = floats(np.bincount(stars.indices, stars.data, len(counts)))
    biases = before.updated(floats(counts), totals)
    for _ in range(_ALS_ITERATIONS):
        diner_bias = stars.means(stars.data - biases.mean - biases.values[stars.indices], 1 / DINER_VARIANCE)
        totals = floats(np.bincount(stars.indices, stars.data - diner_bias[stars.rows], len(counts)))
        biases = before.updated(floats(counts), totals)
    return biases, diner_bias, totals


def cuisine_variance(residuals: CSR, attributes: PlaceAttributes) -> float:
    """How much more two of a diner's residuals agree when the places share a cuisine: a moment estimate.

    It regresses e_i e_j, less the diner's mean product, on the overlap k_ij of the two places' cuisines.
    It never falls below the usual value, so a member's own tastes always count.
    """
    cuisines = attributes.only(AttributeKind.CUISINE)

    def over_pairs(values: CSR, vectors: CSR) -> Floats:
        """Σ v_i v_j (x_i · x_j) over i ≠ j, for each diner."""
        totals = CSR.of(values.matrix(len(attributes)) @ vectors.matrix(attributes.width))
        own = values.data**2 * vectors.sums(vectors.data**2)[values.indices]
        return totals.sums(totals.data**2) - values.sums(own)

    e, n, rated = residuals.data, floats(residuals.lengths), residuals.ones()
    mean_product = (residuals.sums(e) ** 2 - residuals.sums(e**2)) / np.maximum(n * (n - 1), 1)
    excess = (over_pairs(residuals, cuisines) - mean_product * over_pairs(rated, cuisines)).sum()
    weight = over_pairs(rated, cuisines.with_data(cuisines.data**2)).sum()
    beyond = excess / (np.mean(e**2) + 1e-6) - USUAL_CUISINE_VARIANCE * weight
    return USUAL_CUISINE_VARIANCE + max(float(beyond / (weight + _CUISINE_DAMPING)), 0)


def _star_stats(
    data: TrainingSet, biases: PlaceBiases, residuals: CSR, diner_bias: Floats
) -> dict[str, Floats]:
    stars, n_places = data.stars, len(data.attributes)

    def place_means(values: ArrayLike, damping: float, weights: NDArray[np.floating] | float = 1) -> Floats:
        """Each place's damped mean of one value for each rating, less the mean of all."""
        values, weights = np.broadcast_arrays(floats(values), weights)
        totals = np.bincount(stars.indices, weights * (values - values.mean()), n_places)
        return floats(totals / (np.bincount(stars.indices, weights, n_places) + damping))

    diners, squares = stars.rows, residuals.data**2
    activity = stars.lengths[diners]
    relative_variance = stars.means(squares / (squares.mean() + 1e-6) - 1, _VARIANCE_DAMPING) + 1
    reliability = activity / (activity + _ACTIVITY_DAMPING) / relative_variance[diners]
    offsets = residuals.data + (biases.values - biases.expected)[stars.indices]
    bias_elsewhere = diner_bias[diners] - residuals.data / (activity + _DINER_BIAS_DAMPING)
    return {
        "five_star_share": place_means(stars.data >= 5, _SHARE_DAMPING),
        "low_rating_share": place_means(stars.data <= LOW_STARS, _SHARE_DAMPING),
        "one_star_share": place_means(stars.data <= 1, _SHARE_DAMPING),
        "residual_variance": place_means(squares, _SHARE_DAMPING),
        "reliability_weighted_offset": place_means(offsets, _OFFSET_DAMPING, reliability),
        "mean_rater_bias": place_means(bias_elsewhere, _RATER_DAMPING),
        "mean_rater_log_count": place_means(np.log(activity), _RATER_DAMPING),
        "trend": place_means(residuals.data, _TREND_DAMPING, _recency(data.days)),
    }


def _recency(days: Floats) -> Floats:
    """1 for a rating given now, halving with age, and 0 for one with no date."""
    dated = np.isfinite(days)
    now = np.quantile(days[dated], _PRESENT) if dated.any() else 0
    return floats(np.where(dated, 0.5 ** (np.maximum(now - days, 0) / _TREND_HALF_LIFE), 0))


def _factors(residuals: CSR, friends: CSR, counts: Ints) -> Floats:
    """FriendSVD's place factors, at a length of about 1. Its factors for people are thrown away.

    They start from who went where. From a random start, sparse stars teach them nothing.
    """
    n_places, links = len(counts), friends.pairs
    weights = sgd.initial_weights(residuals.height, n_places, SVD_CONFIG, np.random.default_rng(0))
    weights.place_factors[:] = _START_LENGTH * _covisit_embeddings(residuals, counts)
    strata = stratify(residuals, n_places, links.take(links[0] < links[1]))
    for _ in sgd.run_epochs(weights, strata, sgd.penalties(residuals, n_places, SVD_CONFIG), SVD_CONFIG):
        pass
    factors = weights.place_factors
    typical = np.sqrt(np.average(np.sum(factors**2, axis=1), weights=counts) + 1e-12)
    return floats(factors / typical * (counts / (counts + _FACTOR_DAMPING))[:, None])


def _covisit_embeddings(stars: CSR, counts: Ints) -> Floats:
    """The rows of V Σ at unit length, from an SVD of the visits. Active diners and busy places weigh less."""
    weights = (
        stars.lengths[stars.rows] ** _COVISIT_DINER_POWER * counts[stars.indices] ** _COVISIT_PLACE_POWER
    )
    vectors, values = truncated_svd(stars.with_data(weights).matrix(len(counts)), N_FACTORS)
    return unit(vectors * values)


def _item_neighbours(stars: CSR, counts: Ints) -> CSR:
    """Each place's `N_NEIGHBOURS` by shared visitors. Active diners and busy places weigh less."""
    weights = (stars.lengths[stars.rows] * 1.0 * counts[stars.indices]) ** _NEIGHBOUR_VISIT_POWER
    visits = stars.with_data(weights).matrix(len(counts))
    visitors = (visits.T * floats(np.maximum(counts, 1) ** _NEIGHBOUR_ROW_POWER)[:, None]).tocsr()
    blocks = []
    for first in range(0, len(counts), _PLACES_AT_ONCE):
        shared = CSR.of(visitors[first : first + _PLACES_AT_ONCE] @ visits)
        shared = shared.keep(shared.indices != first + shared.rows)
        rows = shared.rows
        order = np.argsort(rows + 1 / (2 + shared.data.astype(np.float64)))  # by row, then strongest first
        ranked = CSR(shared.indptr, shared.indices[order], shared.data[order])
        ranks = np.arange(len(rows)) - shared.indptr[rows]
        blocks.append(ranked.keep(ranks < N_NEIGHBOURS).matrix(len(counts)))
    return CSR.of(sp.vstack(blocks, "csr"))
