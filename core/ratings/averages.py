"""The average stars that a guide or a map has published for each place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, floats
from core.places.catalog import Catalog
from core.places.columns import Column, Index

_MAX_WEIGHT = 40  # ratings; however many strangers agree, they are not quite the diners here
_UNSTATED_COUNT = 10  # ratings, where the source does not say
# A source with a few places may have chosen good ones, so its level is drawn towards a usual one.
_USUAL_LEVEL, _LEVEL_DAMPING = 4.0, 200  # stars; in units of `weights`

_STARS = Column(lambda place: place.average_stars or 0, np.float32)
_COUNT = Column(
    lambda place: _UNSTATED_COUNT if place.rating_count is None else place.rating_count, np.float32
)
_SOURCES = Index(lambda place: [place.average_source] if place.average_source else [])


@dataclass(frozen=True)
class PublishedAverages:
    """In the rows of a catalog. All are zero for a place that has none."""

    stars: Floats
    counts: Floats
    sources: Ints

    @classmethod
    def of(cls, catalog: Catalog) -> "PublishedAverages":
        sources = np.zeros(len(catalog), np.int32)
        for number, source in enumerate(catalog.commonest(_SOURCES), 1):
            sources[catalog.rows_with(_SOURCES, source)] = number
        stars = catalog.column(_STARS)
        return cls(stars, catalog.column(_COUNT) * (stars > 0), sources)

    @property
    def weights(self) -> Floats:
        """How many ratings given here each is worth."""
        return floats(_MAX_WEIGHT * self.counts / (_MAX_WEIGHT + self.counts))

    @cached_property
    def centred(self) -> Floats:
        return self.centred_on(np.zeros_like(self.stars))

    def centred_on(self, biases: Floats) -> Floats:
        """Less each source's own level, since one source's 4.3 is another's 3.6."""
        weights = self.weights
        totals = np.bincount(self.sources, weights * (self.stars - biases)) + _LEVEL_DAMPING * _USUAL_LEVEL
        levels = totals / (np.bincount(self.sources, weights) + _LEVEL_DAMPING)
        return floats((weights > 0) * (self.stars - levels[self.sources]))
