"""What training learns about places. Nothing here belongs to any one diner."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.ratings.arrays import Floats, Ints, Sparse, floats, ints

USUAL_STARS, LOW = 3.6, 2.0
FACTORS, HABITS, TOPICS = 8, 64, 32

STAR_RECEPTION = ("fives", "lows", "ones", "discord", "trusted", "raters' generosity", "raters' activity")
TEXT_RECEPTION = ("tone", "promise", "warmth", "steady tone", "steady promise", "steady warmth", "length")
RECEPTION = (*STAR_RECEPTION, *TEXT_RECEPTION)
"""How a place was received, beyond its mean. Zero is usual."""


@dataclass(frozen=True)
class Priors:
    """How far each kind of effect may go: its variance, where that of one rating's noise is 1.

    Training moves these defaults only as far as held-out ratings give it reason to.
    """

    place: float = 0.15
    traits: float = 0.02
    """What all diners think of a cuisine, price, chain or district."""
    generosity: float = 0.2
    taste: float = 0.3
    """What one diner thinks of a cuisine; of a price or district, in proportion."""
    chain: float = 0.2
    latent: float = 0.01
    """What one diner thinks of places that are alike in their factors, habits and topics."""
    friends: float = 0.4


BIASES = Priors(place=0.2, traits=0, generosity=0.2, taste=0, chain=0, latent=0, friends=0)
"""The baseline: a bias for the diner and one for the place, each with a penalty of 5."""


@dataclass(frozen=True)
class PlaceSide:
    """An unrated place has only zeros, so one added after training is served like one that was there."""

    priors: Priors
    mean: float
    letdowns: float
    """The share of all ratings that are `LOW` or less."""
    trait_effects: Floats
    effects: Floats
    """Each place's quality, beyond what its traits lead one to expect."""
    counts: Ints
    likes: Ints
    reception: Floats
    factors: Floats
    """FriendSVD's."""
    habits: Floats
    """Places with the same visitors point the same way. The leading columns are the coarsest."""
    audiences: Floats
    """The mean habits of each place's visitors."""
    topics: Floats
    """Places whose reviews use the same words point the same way."""
    neighbours: Sparse
    """Places × places: where each one's visitors go most."""

    @classmethod
    def blank(cls, n_places: int = 0, n_traits: int = 0) -> "PlaceSide":
        widths = {
            "reception": len(RECEPTION),
            "factors": FACTORS,
            "habits": HABITS,
            "audiences": HABITS,
            "topics": TOPICS,
        }
        side = cls(
            Priors(),
            USUAL_STARS,
            letdowns=0,
            trait_effects=floats([]),
            effects=floats([]),
            counts=ints([]),
            likes=ints([]),
            neighbours=Sparse.of_lengths([], []),
            **{name: np.zeros((0, width), np.float32) for name, width in widths.items()},
        )
        return side.grown(n_places, n_traits)

    def grown(self, n_places: int, n_traits: int) -> "PlaceSide":
        """With room for the places and traits that came after training."""
        by_place = ("effects", "counts", "likes", "reception", "factors", "habits", "audiences", "topics")
        return replace(
            self,
            trait_effects=_padded(self.trait_effects, n_traits),
            neighbours=self.neighbours.taller(n_places),
            **{name: _padded(getattr(self, name), n_places) for name in by_place},
        )


def _padded(array: Any, height: int) -> Any:
    if len(array) == height:
        return array  # so that a mapped file stays one
    padded = np.zeros((height, *array.shape[1:]), array.dtype)
    padded[: len(array)] = array
    return padded
