"""The inputs of the forecaster's network, for pairs of a diner and a place. Training and serving share them.

A saved network holds its features' names, and is trained again when they differ. So a feature whose meaning
changes needs a new name.
"""

from functools import cache

import numpy as np

from core.arrays import floats, ints
from core.places.catalog import Catalog
from core.places.place import Place
from core.ratings import kernels
from core.ratings.attributes import PlaceAttributes
from core.ratings.diners import DINER_TEXT_FEATURES, TrainingDiners
from core.ratings.linear import DinerProfiles, Features, LinearModel
from core.ratings.place_model import LOW_STARS, RATING_STATS, PlaceModel
from core.ratings.sparse import Pairs

# All set by hand. The network standardises its inputs, so these shape a feature and do not weigh it.
# A damping is a number of imagined ratings at the default value, which are averaged in with the real ones.
_STARS_DAMPING = 3  # for statistics of a diner's stars
_VISITED_DAMPING = 2  # for means over the places that a diner rated
_NEIGHBOUR_DAMPING = 0.2  # in units of similarity
_USUAL_PRICE, _USUAL_LOG_COUNT = 1.7, 3  # the defaults
_SIMILARITY_FLOOR = 0.01  # added before a logarithm
_FRIENDS_FOR_HALF = 3  # friends whose mean residual counts for half


def build_features(model: LinearModel, profiles: DinerProfiles, pairs: Pairs) -> Features:
    """Compute every feature of each pair, with the `LINEAR_TERMS` first."""
    terms, of_diners = model.terms(profiles, pairs), _diner_features(model, profiles)
    return {
        **terms,
        "linear.total": floats(sum(terms.values())),
        **_place_features(model, pairs),
        **{f"diner.{name}": values[pairs.diners] for name, values in of_diners.items()},
        **_similarity_features(model, profiles, pairs),
        **_friend_features(model, profiles, pairs),
    }


@cache
def forecaster_feature_names() -> tuple[str, ...]:
    return tuple(build_features(*blank_inputs()))


def blank_inputs() -> tuple[LinearModel, DinerProfiles, Pairs]:
    """Make a newcomer and an unrated place. Feature names come from running the code on these."""
    attributes = PlaceAttributes.of(Catalog([Place(id=0, name="any place")]))
    model = LinearModel(attributes, PlaceModel.blank(1))
    return model, model.fold_in(TrainingDiners.blank().batch(ints([0]))), Pairs.of_one(0, [0])


def _place_features(model: LinearModel, pairs: Pairs) -> Features:
    attributes, places = model.attributes, pairs.places
    counts, stats = floats(model.place_model.counts[places]), model.place_model.rating_stats[places]
    return {
        "quality.expected_bias": model.biases.expected[places],
        **{f"quality.{name}": values for name, values in zip(RATING_STATS, stats.T, strict=True)},
        "popularity.log_count": np.log1p(counts),
        "quality.uncertainty": model.biases.uncertainty[places],
        "other.price": np.nan_to_num(attributes.prices[places], nan=_USUAL_PRICE),
        "other.log_branches": np.log(floats(attributes.sizes[attributes.chains[places]])),
    }


def _diner_features(model: LinearModel, profiles: DinerProfiles) -> Features:
    """Describe each diner. These have a value for each diner, not for each pair."""
    attributes, place_model = model.attributes, model.place_model
    own, friends = profiles.batch.own, profiles.batch.friends
    stars, places, counts = own.stars, own.stars.indices, floats(own.stars.lengths)
    residuals = profiles.centred_residuals.data
    place_bias = stars.data - model.mean - profiles.circle_level[stars.rows] - profiles.residuals.data
    of_visited = {
        "bias": place_bias,
        "log_count": np.log1p(place_model.counts[places] - own.in_training) - _USUAL_LOG_COUNT,
        "rater_log_count": place_model.rating_stats[places, RATING_STATS.index("mean_rater_log_count")],
        "price": np.nan_to_num(attributes.prices[places] - _USUAL_PRICE),
        "log_branches": np.log(attributes.sizes[attributes.chains[places]]),
    }
    return {
        "log_count": np.log1p(counts),
        "mean_stars": stars.means(stars.data - model.mean, 1),
        "bias": profiles.diner_bias,
        "five_star_share": stars.means(stars.data >= 5, _STARS_DAMPING),
        "four_star_share": stars.means((stars.data >= 4) & (stars.data < 5), _STARS_DAMPING),
        "low_rating_share": stars.means(stars.data <= LOW_STARS, _STARS_DAMPING),
        "one_star_share": stars.means(stars.data <= 1, _STARS_DAMPING),
        "residual_variance": stars.means(residuals**2 - 1, _STARS_DAMPING),
        "place_bias_slope": stars.sums(residuals * place_bias) / (stars.sums(place_bias**2) + _STARS_DAMPING),
        **{f"mean_place_{name}": stars.means(of, _VISITED_DAMPING) for name, of in of_visited.items()},
        "log_friends": np.log1p(floats(friends.lengths)),
        **dict(zip(DINER_TEXT_FEATURES, profiles.batch.text_features.T, strict=True)),
    }


def _similarity_features(model: LinearModel, profiles: DinerProfiles, pairs: Pairs) -> Features:
    """Measure the place's likeness, by shared visitors, to the diner's places, and how they liked those."""
    neighbours, n_places = model.place_model.item_neighbours, len(model.attributes)
    similarity = kernels.product(profiles.batch.own.stars.ones(), neighbours, n_places, pairs)
    residual_sum = kernels.product(profiles.centred_residuals, neighbours, n_places, pairs)
    return {
        "similar.log_item_knn": np.log(similarity + _SIMILARITY_FLOOR),
        "similar.item_knn_residual": residual_sum / (similarity + _NEIGHBOUR_DAMPING),
    }


def _friend_features(model: LinearModel, profiles: DinerProfiles, pairs: Pairs) -> Features:
    """Count the friends who rated the place, and take their mean residual, with all friends weighed alike."""
    weights = profiles.batch.friends.with_data(profiles.batch.friends.data / _FRIENDS_FOR_HALF)
    total, mean = model.friend_mean(weights, profiles.friend_residuals, pairs)
    return {
        "friends.uniform_log_count": np.log1p(_FRIENDS_FOR_HALF * total),
        "friends.uniform_residual": mean,
    }
