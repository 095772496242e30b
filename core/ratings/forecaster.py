"""From a pair's features to its stars, and to the chance of 4 stars or more."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from core.ratings.arrays import Floats, floats
from core.ratings.network import Network
from core.ratings.taste import PARTS, Columns

FEWEST_STARS, MOST_STARS = 1, 5


def table(columns: Columns) -> Floats:
    """Pairs × columns."""
    return np.array(list(columns.values()), np.float32).T


@dataclass(frozen=True)
class Forecaster:
    """The defaults serve until there are ratings to fit them on."""

    even_odds: float = 3.4
    """The linear forecast at which the chance is a half."""
    steepness: float = 1.7
    """Log odds for each star."""
    network: Network | None = None
    """Its two outputs correct the stars and the log odds."""

    def __call__(self, mean: float | Floats, features: Floats) -> tuple[Floats, Floats]:
        """Stars, not yet held to the scale, and chances. With no network, `PARTS` are features enough."""
        stars, log_odds = self.linear(mean, features)
        if self.network:
            corrections = self.network(features[:, : len(self.network.centre)])
            stars, log_odds = stars + corrections[:, 0], log_odds + corrections[:, 1]
        return stars, expit(log_odds)

    def linear(self, mean: float | Floats, features: Floats) -> tuple[Floats, Floats]:
        stars = floats(mean + features[:, : len(PARTS)].sum(axis=1))
        return stars, floats(self.steepness * (stars - self.even_odds))


def on_scale(stars: Floats) -> Floats:
    return stars.clip(FEWEST_STARS, MOST_STARS)
