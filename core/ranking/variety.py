"""Keep a list from being five branches of one chain, or five pizzerias."""

import numpy as np

from core.ratings.arrays import Ints, Sparse
from core.ratings.kernels import compiled
from core.ratings.traits import Traits

PAGE = 5
MOST_ALIKE = 3  # on one page
ALIKE = 0.4  # the cosine of two places' cuisines
CHAIN_GAP = 10  # places from one branch to the next


def varied(traits: Traits, ranked: Ints, count: int) -> Ints:
    """Positions in `ranked` (places, best first): each time the best that keeps the list varied.

    Where none does, the rule on cuisines gives way first, and then the rule on chains.
    """
    return _pick(traits.cuisines, traits.chains, ranked, min(count, len(ranked)))


@compiled
def _pick(cuisines: Sparse, chains: Ints, ranked: Ints, count: int) -> Ints:
    picks, taken = np.empty(count, np.int32), np.zeros(len(ranked), np.bool_)
    for slot in range(count):
        best, fewest = 0, 4
        for position in range(len(ranked)):
            if taken[position]:
                continue
            place, branches, alike = ranked[position], 0, 0
            for earlier in range(max(0, slot - CHAIN_GAP + 1), slot):
                other = ranked[picks[earlier]]
                branches += chains[other] == chains[place]
                alike += slot - earlier < PAGE and _likeness(cuisines, place, other) > ALIKE
            faults = 2 * (branches > 0) + (alike >= MOST_ALIKE)
            if faults < fewest:
                best, fewest = position, faults
            if faults == 0:
                break
        picks[slot], taken[best] = best, True
    return picks


@compiled
def _likeness(cuisines: Sparse, one: int, other: int) -> float:
    total = 0.0
    for mine in range(cuisines.starts[one], cuisines.starts[one + 1]):
        for theirs in range(cuisines.starts[other], cuisines.starts[other + 1]):
            if cuisines.columns[mine] == cuisines.columns[theirs]:
                total += cuisines.values[mine] * cuisines.values[theirs]
    return total
