"""The linear forecast: a place's quality, a diner's taste fitted on request, and what their friends thought."""

from enum import IntEnum

import numpy as np

from core.ratings import kernels
from core.ratings.arrays import Floats, Pairs, Sparse, floats, ints
from core.ratings.people import People
from core.ratings.traits import Kind, Traits

LIKED_CUISINE = 0.5  # stars, until ratings say otherwise


class Part(IntEnum):
    """The terms that add up to a forecast."""

    QUALITY = 0
    GENEROSITY = 1
    CUISINE = 2
    PRICE = 3
    CHAIN = 4
    FRIENDS = 5


class Taste:
    def __init__(self, traits: Traits) -> None:
        self.traits, self.mean = traits, 3.6
        self.quality = np.zeros(len(traits), np.float32)
        self.counts = np.zeros(len(traits), np.int32)
        spread, part = np.zeros(len(Kind)), np.zeros(len(Kind))
        for kind, to, variance in [(Kind.CUISINE, 2, 0.3), (Kind.PRICE, 3, 0.05), (Kind.CHAIN, 4, 0.3)]:
            spread[kind], part[kind] = variance**0.5, to
        import scipy.sparse as sp

        self.scale = np.append(spread[traits.kinds], 0.2**0.5)
        matrix = sp.hstack([traits.of_places.matrix(len(traits.kinds)), np.ones((len(traits), 1))], "csr")
        matrix = sp.csr_array(matrix * self.scale) if len(traits) else matrix
        matrix.eliminate_zeros()
        self.vectors = Sparse.of(matrix)
        self.groups = ints(np.append(part[traits.kinds], Part.GENEROSITY))

    def parts(self, people: People, pairs: Pairs) -> Floats:
        stars = people.stars
        surprises = stars.holding(stars.values - self.mean - self.quality[stars.columns])
        hunches = people.cuisines.holding(LIKED_CUISINE / self.scale[people.cuisines.columns])
        parts = np.zeros((len(Part), len(pairs.places)), np.float32)
        kernels.ridge(surprises, hunches, self.vectors, self.groups, pairs, parts)
        generosity = stars.sums(surprises.values) / (stars.lengths + 5)
        opinions = stars.holding(surprises.values - generosity[stars.rows])
        went = kernels.product(
            people.friends, stars.holding(np.ones(len(stars.values))), len(self.traits), pairs
        )
        parts[Part.FRIENDS] = kernels.product(people.friends, opinions, len(self.traits), pairs) / (
            went + 2.5
        )
        return floats(parts)
