"""Match words to what is listed of places: names, cuisines, features, and their cuisines' typical dishes.

This is all there is to go on for a place without reviews.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from core.arrays import Floats, Indices, floats
from core.food.dishes import Role, dishes_of, find_foods, foods
from core.food.profile import sureness
from core.food.taxonomy import concept, kinds_of, spell_cuisine
from core.places.catalog import Catalog
from core.places.columns import Column, Index
from core.places.place import Place
from core.text.meanings import Key, Kind, key_of, meanings, phrase_table

# How surely each kind of fact shows that a place matches a term. Set by hand.
LISTED, NAMED, SUGGESTED, TYPICAL = 1.0, 0.85, 0.7, 0.6
_NEXT_SUGGESTION, _NEXT_DISH = 0.97, 0.92  # each is this much less sure than the one before
_MAIN_CUISINES, _SIDELINE = 2, 0.8  # a burger bar that lists salad fifth is no salad bar
_BESIDE_LISTED = 0.6  # of a typical dish, where others are listed under it: sushi at a ramen shop
_HEAD = 0.6  # of that, for a part of a dish's name: "salad" in "papaya salad"


def tags_of(place: Place) -> tuple[str, ...]:
    return (*place.cuisines, *place.features, *filter(None, [place.kind]))


def labels_for(words: str) -> frozenset[str]:
    """The tags that say outright that a place has this: "sushi" is among those for "japanese"."""
    kinds = kinds_of(spell_cuisine(words))
    return kinds.union([words], *(each.synonyms for each in map(concept, kinds) if each))


def _spaced(key: Key) -> str:
    return f" {' '.join(key)} "


_TAGS = Index(tags_of)
_MAIN_TAGS = Index(lambda place: set(tags_of(place)).difference(place.cuisines[_MAIN_CUISINES:]))
_NAME_WORDS = Index(lambda place: set(key_of(place.name)))
_NAME_KEY = Column(lambda place: _spaced(key_of(place.name)))
_NO_CUISINE = Column(lambda place: not place.cuisines, np.bool_)


class ListingIndex:
    """Each array has a value from 0 to 1 for every place in the catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._size = catalog, len(catalog)
        self.cuisines = {key_of(cuisine): cuisine for cuisine in catalog.cuisines}

    def strength(self, words: str) -> Floats:
        """How surely each place has this cuisine, dish, taste, feature or name."""
        listed, key = self._prominence(words), key_of(words)
        strength, share = np.maximum(listed, NAMED * self.named(words)), _BESIDE_LISTED if listed.any() else 1
        for cuisine in self._catalog.cuisines:
            if weight := _served(cuisine).get(key):
                rows = self._catalog.rows_with(_TAGS, cuisine)
                strength[rows] = np.maximum(strength[rows], share * weight)
        meaning = phrase_table().get(key)
        if meaning and meaning.kind in (Kind.TASTE, Kind.FOOD):
            strength = np.maximum(strength, self.suggested(meaning.suggests))
        return floats(strength)

    def listed(self, words: str, among: Index = _TAGS) -> Floats:
        tags = labels_for(words) | {self.cuisines.get(key_of(words), words)}
        return floats(LISTED * self._catalog.having(among, tags))

    def named(self, words: str) -> Floats:
        """For a place that lists no cuisine, a kind counts too: "Sushi Bar" is named for "japanese"."""
        found = np.zeros(self._size, np.float32)
        for label in labels_for(words):
            found[self._named(label)] = 1
        found *= self._catalog.column(_NO_CUISINE)
        found[self._named(words)] = 1
        found[sureness(self._catalog, words) == np.float32(NAMED)] = 1
        return found

    def suggested(self, tags: Sequence[str]) -> Floats:
        """By the first of these tags that each place has."""
        found = np.zeros(self._size, np.float32)
        for rank, tag in enumerate(tags):
            has = np.maximum(
                self._prominence(tag), NAMED * self.named(tag) * self._catalog.column(_NO_CUISINE)
            )
            found = np.maximum(found, SUGGESTED * _NEXT_SUGGESTION**rank * has)
        return found

    def knows(self, words: str) -> bool:
        """Whether it is a food or a fact, and not just a word in some name."""
        return words in foods() or (Kind.TASTE, words) in meanings() or bool(self.listed(words).any())

    def _prominence(self, words: str) -> Floats:
        return floats(np.maximum(self.listed(words, _MAIN_TAGS), _SIDELINE * self.listed(words)))

    def _named(self, words: str) -> Indices:
        """The rows of the places whose name holds these words."""
        key = key_of(words)
        rows = min(
            (self._catalog.rows_with(_NAME_WORDS, word) for word in key), key=len, default=np.zeros(0, int)
        )
        if len(key) > 1:
            phrase = _spaced(key)
            return rows[[phrase in name for name in self._catalog.column(_NAME_KEY)[rows]]]
        return rows


@lru_cache(maxsize=4096)
def _served(cuisine: str) -> dict[Key, float]:
    """How surely it has each of its typical dishes."""
    weights: dict[Key, float] = {}
    for rank, dish in enumerate(dishes_of(cuisine)):
        for key, share in _dish_keys(dish.name).items():
            weights[key] = max(weights.get(key, 0), share * TYPICAL * _NEXT_DISH**rank)
    return weights


@cache
def _dish_keys(name: str) -> dict[Key, float]:
    """Its foods, and "noodle" for "drunken noodles", but not "dog" for "hot dog"."""
    names = {food for _, _, food in find_foods(key_of(name))}
    heads = {food.split()[-1] for food in names} & foods().keys()
    keys = {(head,): _HEAD for head in heads if foods()[head].role is not Role.MODIFIER}
    return keys | {tuple(food.split()): 1.0 if len(names) == 1 else _HEAD for food in names}
