"""What training learns about places. Nothing here belongs to any one diner."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints, floats, ints, pad_rows
from core.ratings.sparse import CSR

LOW_STARS = 2.0  # a low rating is this or less
N_FACTORS = 32
USUAL_CUISINE_VARIANCE = 0.04  # chosen on Yelp's validation parts

TEXT_SCORES = ("text_to_stars", "text_to_place_bias", "text_to_diner_bias")
"""What three regressions read from a review's words: see `core.training.text_features`."""
STAR_STATS = (
    "five_star_share",
    "low_rating_share",
    "one_star_share",
    "residual_variance",
    "reliability_weighted_offset",
    "mean_rater_bias",
    "mean_rater_log_count",
    "trend",
)
TEXT_STATS = (*TEXT_SCORES, "log_review_length")
RATING_STATS = (*STAR_STATS, *TEXT_STATS)
"""Statistics of a place's ratings and reviews, beyond their mean. Each is centred, so zero is usual."""


@dataclass(frozen=True)
class PlaceModel:
    """An unrated place has only zeros, so one added after training is served like one that was there.

    It holds no biases, but the counts and totals that they follow from. So the biases take in new listings
    and published averages whenever the model is opened.
    """

    low_rating_share: float
    """The share of all ratings that are `LOW_STARS` or less."""
    cuisine_variance: float
    """Of a diner's taste for a cuisine, where a rating's noise has a variance of 1."""
    counts: Ints
    likes: Ints
    totals: Floats
    """The sum of each place's stars, less their diners' biases."""
    rating_stats: Floats
    """Places × `RATING_STATS`."""
    factors: Floats
    """FriendSVD's."""
    item_neighbours: CSR
    """Places × places: item-item similarity by shared visitors, for each place's nearest neighbours."""

    @classmethod
    def blank(cls, n_places: int = 0) -> "PlaceModel":
        stats, factors = (np.zeros((0, width), np.float32) for width in (len(RATING_STATS), N_FACTORS))
        by_place = ints([]), ints([]), floats([]), stats, factors, CSR.of_lengths([], [])
        return cls(0, USUAL_CUISINE_VARIANCE, *by_place).padded(n_places)

    def padded(self, n_places: int) -> "PlaceModel":
        """With zeros for the places that came after training."""
        by_place = ("counts", "likes", "totals", "rating_stats", "factors")
        return replace(
            self,
            item_neighbours=self.item_neighbours.pad_rows(n_places),
            **{name: pad_rows(getattr(self, name), n_places) for name in by_place},
        )
