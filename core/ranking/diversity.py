"""The one diversifier: it keeps a list or a ballot from being five pizzerias, or branches of one chain."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Indices
from core.food.chains import CHAIN, chain_of
from core.food.profile import PROFILE, Profile, profile_of
from core.food.taxonomy import Concept
from core.places.catalog import Catalog
from core.places.place import Place
from core.ranking.terms import Terms
from core.ranking.weights import (
    CHAIN_GAP,
    MOST_ALIKE_ON_BALLOT,
    MOST_ALIKE_ON_LIST,
    PAGE,
    SHARED_DISHES,
    Weight,
)


@dataclass(frozen=True)
class Variety:
    """How much sameness a kind of list bears."""

    most_alike: float
    """The entries with the same food that a page may have, before `Weight.TOO_MANY_ALIKE`."""
    each_counts: bool
    """Whether each of them costs `Weight.SAME_FOOD`."""


BY_TASTE = Variety(MOST_ALIKE_ON_LIST, each_counts=False)  # a diner's liking for one food is no fault
FOR_REQUEST = Variety(math.inf, each_counts=True)  # a list or ballot for some food is meant to be alike
FOR_GROUP = Variety(MOST_ALIKE_ON_BALLOT, each_counts=True)
CHAINS_APART = Variety(math.inf, each_counts=False)  # a list by text knows of no cuisines


@dataclass(frozen=True)
class Quota:
    """The most entries of one kind that a ballot may have, before `Weight.OVER_QUOTA`."""

    covers: Callable[[Place], bool]
    most: int


def diversify(
    catalog: Catalog,
    rows: NDArray[np.integer],
    scores: Floats,
    count: int,
    variety: Variety,
    listed: Sequence[Place] = (),
) -> tuple[Indices, Terms]:
    """Choose up to `count` of a catalog's rows: each time the best, less what it repeats of those above it.

    `scores` has stars for each of `rows`, and `listed` holds the places that are on the list already.
    It gives the chosen positions in `rows`, and their terms for variety. A longer list starts with a shorter.
    """
    chains, profiles = catalog.column(CHAIN), catalog.column(PROFILE)[rows].tolist()
    chains_above, profiles_above = list(map(chain_of, listed)), list(map(profile_of, listed))
    waiting, chosen, repeats = np.argsort(-scores, kind="stable").tolist(), [], []
    one_alike, too_many, same_chain = Weight.SAME_FOOD, Weight.TOO_MANY_ALIKE, Weight.SAME_CHAIN
    for _ in range(min(count, len(rows))):
        page, near_chains = profiles_above[1 - PAGE :], chains_above[1 - CHAIN_GAP :]
        best, best_score, best_repeats = waiting[0], -math.inf, (0, False, False)
        beaten = set[Profile]()  # a better place has this profile, and repeats no more than a later one would
        for position in waiting:
            if (profile := profiles[position]) in beaten:
                continue
            score, row = scores.item(position), rows.item(position)
            if score <= best_score:  # repeating only costs, so no later one can win
                break
            alike = sum(same_food(profile, other) for other in page)
            each, crowded = alike * variety.each_counts, alike >= variety.most_alike
            branch = chains[row] in near_chains
            if not branch:
                beaten.add(profile)
            score += each * one_alike.stars + crowded * too_many.stars + branch * same_chain.stars
            if score > best_score:
                best, best_score, best_repeats = position, score, (each, crowded, branch)
        waiting.remove(best)
        chosen.append(best)
        repeats.append(best_repeats)
        chains_above.append(chains[rows[best]])
        profiles_above.append(profiles[best])
    amounts = np.reshape(repeats, (-1, 3)).T
    return np.array(chosen, np.intp), one_alike(amounts[0]) + too_many(amounts[1]) + same_chain(amounts[2])


@lru_cache(maxsize=50_000)
def same_food(one: Profile, other: Profile) -> bool:
    """Tell whether a food of one is the other's too, or a kind of it: sushi is like japanese, not ramen.

    Related foods with much the same dishes are alike too, as syrian and lebanese are.
    """
    return any(
        food.is_food and not food.broad and (food.name in theirs.tags or _shares_dishes(food, theirs))
        for mine, theirs in ((one, other), (other, one))
        for food in mine.concepts
    )


def _shares_dishes(food: Concept, other: Profile) -> bool:
    related = (each for each in other.food if not each.broad and {*each.lineage} & {*food.lineage})
    return any(len({*food.dishes} & {*each.dishes}) >= SHARED_DISHES for each in related)
