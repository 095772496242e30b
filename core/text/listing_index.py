"""Match words with what is listed of places, which is all there is to go on without reviews.

Each array has a value from 0 to 1 for every place in the catalog.
"""

import re
from functools import cache

import numpy as np

from core.arrays import Floats, Mask, floats
from core.food.dishes import Role, find_foods, foods, ingredient_named
from core.food.profile import LISTED, NAMED, TYPICAL, may_serve, profile_of, sureness
from core.food.taxonomy import concept
from core.places.catalog import Catalog
from core.places.columns import Column, Index
from core.places.spelling import stems

_BESIDE_LISTED = 0.6  # of a typical dish, where others are listed under it: sushi at a ramen shop


@cache
def _foods_in(sentence: str) -> list[str]:
    return [food for _, _, food in find_foods(stems(re.sub(r"\w+-free", "", sentence)))]


_DESCRIBED_FOODS = Index(
    lambda place: {food for each in profile_of(place).concepts for food in _foods_in(each.about)}
)
_NAME_WORDS = Index(lambda place: set(stems(place.name)))
_NAME = Column(lambda place: f" {' '.join(stems(place.name))} ")


def is_dish(words: str) -> bool:
    """Tell whether the words end in something to order, as "fish tacos" do and "spicy" does not."""
    key = stems(words)
    head = foods().get(" ".join(key)) or foods().get("".join(key[-1:]))
    return head is not None and head.role is not Role.MODIFIER


def is_food(words: str) -> bool:
    """Tell whether the taxonomy has the words, as a dish, a cuisine, a kind of place or an ingredient."""
    return bool(is_dish(words) or concept(words) or ingredient_named(words))


def named(catalog: Catalog, words: str) -> Mask:
    """Tell which places have these words in their name."""
    found, key = np.zeros(len(catalog), np.bool_), stems(words)
    if key:
        rows = min((catalog.rows_with(_NAME_WORDS, word) for word in key), key=len)
        found[rows] = [f" {' '.join(key)} " in name for name in catalog.column(_NAME)[rows]]
    return found


def stated(catalog: Catalog, words: str) -> Floats:
    """Tell how surely each place's tags, features or name say that it has this."""
    own = np.maximum(LISTED * catalog.with_feature(words), NAMED * named(catalog, words))
    return floats(np.maximum(sureness(catalog, words), own))


def stated_or_typical(catalog: Catalog, words: str) -> Floats:
    """As `stated`, and less surely where it is only typical of a place's cuisine."""
    known = stated(catalog, words)
    typical = may_serve(catalog, words)
    if is_dish(words):
        typical = np.maximum(typical, TYPICAL * catalog.having(_DESCRIBED_FOODS, [" ".join(stems(words))]))
    return floats(np.maximum(known, typical * (_BESIDE_LISTED if known.any() else 1)))
