"""Held-out ratings, each with a place side that has not seen them. Later stages learn and choose on these."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.ratings.arrays import Ints, Sparse, ints
from core.ratings.people import Crowd, Party
from core.ratings.place_side import PlaceSide, Priors
from core.ratings.taste import Taste
from core.training.evidence import Evidence
from core.training.places import fit_places, with_priors

FOLDS = 8
MOST_HELD = (
    400_000  # ratings in all the folds; a large data set gets fewer folds, which keeps the cost linear
)
_SILENT = 8  # one diner in this many is shown without their reviews, since members come with none


@dataclass(frozen=True)
class Fold:
    rest: Evidence
    side: PlaceSide
    crowd: Crowd
    held: Sparse
    """People × places."""

    def with_priors(self, priors: Priors) -> "Fold":
        return replace(self, side=with_priors(self.side, self.rest, priors))

    def taste(self) -> Taste:
        return Taste(self.rest.traits, self.side)

    def parties(self, rows: Ints, size: int) -> Iterator[tuple[Party, Sparse]]:
        """These people, `size` at a time, with their held-out ratings."""
        for first in range(0, len(rows), size):
            some = rows[first : first + size]
            yield self.crowd.party(some), self.held.take(some)

    @property
    def raters(self) -> Ints:
        return ints(np.flatnonzero(self.held.lengths))


def make_folds(evidence: Evidence, rng: np.random.Generator) -> Iterator[Fold]:
    total = len(evidence.stars.values)
    size = min(-(-total // FOLDS), MOST_HELD // 2)
    turns = rng.permutation(total) // size
    for turn in range(min(turns.max() + 1, MOST_HELD // size)):
        rest = evidence.without(turns == turn)
        side, crowd = fit_places(rest)
        crowd.voices[turn % _SILENT :: _SILENT] = 0
        yield Fold(rest, side, crowd, evidence.stars.keep(turns == turn))
