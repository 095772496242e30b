"""Choose a place for a group, fairly over time: average without misery, leaning to whoever has lost out."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.diner import Diner
from core.places.catalog import PlaceIds
from core.places.place import Place
from core.places.spelling import fold
from core.ranking.guide import Guide

MISERY = 2.5  # stars; a place forecast under this for anyone comes after all the others
MAX_WEIGHT = 3.0  # nobody counts for more than this many of anyone else
PATIENCE = 1.0  # stars of shortfall that multiply a weight by e
MEMORY = 0.95  # how much of a shortfall is still owed one outing later
SAMENESS = 0.3  # stars that a place gives up for each one of its cuisine already on the list

TIE_BREAK = "A tie goes to the place whose backers have lost out most lately, then to the one listed first."


@dataclass(frozen=True)
class Outing:
    """How one past pick went for one attendee."""

    best: float
    """Their best forecast among the places that the group could have chosen."""
    got: float
    """The chosen place's stars: their own rating once given, and until then the forecast."""


def expected_stars(guide: Guide, diners: Sequence[Diner], places: PlaceIds) -> NDArray[np.float64]:
    """A row for each attendee: their own stars where they have rated the place, and else the forecast."""
    stars = np.empty((len(diners), len(places)))
    for row, diner in zip(stars, diners, strict=True):
        row[:] = guide.forecast(diner, places).stars
        rated = np.isin(places, list(diner.ratings))
        row[rated] = [diner.ratings[place] for place in places[rated].tolist()]
    return stars


def weights(histories: Sequence[Sequence[Outing]]) -> NDArray[np.float64]:
    """How much each attendee counts, from 1 to `MAX_WEIGHT`, given their outings, oldest first."""
    owed = np.array([_owed(history) for history in histories], np.float64)
    return np.exp(np.clip((owed - owed.max(initial=0)) / PATIENCE, -np.log(MAX_WEIGHT), 0)) * MAX_WEIGHT


def _owed(history: Sequence[Outing]) -> float:
    return sum((outing.best - outing.got) * MEMORY**age for age, outing in enumerate(reversed(history)))


def shortlist(stars: ArrayLike, weights: ArrayLike, places: Sequence[Place], size: int) -> list[int]:
    """The positions of up to `size` varied places, best first. `stars` has a row for each attendee."""
    stars = np.asarray(stars, np.float64)
    if not len(places):
        return []
    scores = np.average(stars, axis=0, weights=np.asarray(weights))
    scores -= 5 * (stars.min(axis=0) < MISERY)
    contenders = np.argsort(-scores, kind="stable")[: 40 * size].tolist()
    chosen: list[int] = []
    listed: Counter[str] = Counter()
    while contenders and len(chosen) < size:
        best = max(
            contenders,
            key=lambda at: scores[at] - SAMENESS * max((listed[c] for c in places[at].cuisines), default=0),
        )
        chosen.append(best)
        listed.update(places[best].cuisines)
        contenders = [at for at in contenders if fold(places[at].name) != fold(places[best].name)]
    return chosen


def winner(approvals: Sequence[Set[int]], vetoed: Set[int], weights: ArrayLike, size: int) -> int | None:
    """The position on the shortlist that most attendees approve, or None if all were vetoed.

    Every vote counts the same. `weights` only breaks ties, as `TIE_BREAK` says.
    """

    def support(option: int) -> tuple[int, float]:
        backers = np.array([option in approved for approved in approvals], np.bool_)
        return int(backers.sum()), round(float(np.asarray(weights)[backers].sum()), 9)

    return max((option for option in range(size) if option not in vetoed), key=support, default=None)
