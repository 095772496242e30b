"""A place's score, as a sum of named terms. `weights.py` says what each is worth."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, floats
from core.places.place import Place

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Terms:
    """Each term holds stars for the same places, in the same order. They order a list and move no forecast.

    `a + b` joins two scores, and `terms[positions]` keeps some of the places.
    """

    stars: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, **stars: ArrayLike) -> "Terms":
        """Name values that are in stars already, such as a forecast. Any other needs a `Weight`."""
        return cls({name: floats(values) for name, values in stars.items()})

    def __add__(self, other: "Terms") -> "Terms":
        both = {name: self.stars[name] + other.stars[name] for name in other.stars if name in self.stars}
        return Terms({**self.stars, **other.stars, **both})

    def __getitem__(self, positions: ArrayLike) -> "Terms":
        return Terms({name: values[np.asarray(positions)] for name, values in self.stars.items()})

    def total(self, count: int) -> Floats:
        """Add up the terms for each of the `count` places."""
        return sum(self.stars.values(), np.zeros(count, np.float32))


def log_terms(entries: Iterable[Place], terms: Terms) -> None:
    """Log a line for each entry of a list, the largest term first. `dinecast demo --terms` shows them."""
    for position, place in enumerate(entries if log.isEnabledFor(logging.DEBUG) else ()):
        own = {name: values.item(position) for name, values in terms.stars.items()}
        shown = sorted((name for name in own if round(own[name], 2)), key=lambda name: -abs(own[name]))
        parts = " ".join(f"{own[name]:+.2f} {name}" for name in shown)
        log.debug("%s: %.2f = %s", place.name, sum(own.values()), parts)
