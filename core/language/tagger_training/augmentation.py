"""Vary the examples in each epoch, so that the network learns constructions and not particular words."""

import random
import re
from collections.abc import Sequence

from core.food.dishes import ingredient_named
from core.food.taxonomy import Facet, concepts, items, tables
from core.language.examples import Example, Part
from core.language.labels import Intent, Tag

# The chance of each change, for a span or a line.
_SWAP, _JOIN, _TYPO, _LOWER_CASE, _CAPITALS, _NO_PUNCTUATION = 0.55, 0.12, 0.12, 0.35, 0.03, 0.25

_COMPOSE = 0.3  # of the restaurants' names that are swapped

_JOINS = (", ", ". ", ". ", " and ", " but ", ", also ")
_POSSESSIVES = ("", "", "'s")
_NAME_ENDINGS = ("", "", "", "", "house", "kitchen", "restaurant", "and grill", "and bar", "& lounge")
_NAMES = {
    Tag.PLACE: Tag.PLACE,
    Tag.REFUSED_PLACE: Tag.PLACE,
    Tag.LOCATION: Tag.LOCATION,
    Tag.PERSON: Tag.PERSON,
}


def food_groups() -> list[list[str]]:
    """List the taxonomy's words in groups whose members can stand in for each other in a sentence."""
    ingredients = [
        word
        for name, entry in tables()["ingredient"].items()
        for word in (name, *items(entry.get("synonyms", "")))
    ]
    foods = {each.name for each in concepts().values() if each.is_food}
    dishes = {dish for each in concepts().values() for dish in each.dishes}
    kinds = [each.name for each in concepts().values() if each.facet is Facet.KIND]
    cuisines = [each.name.title() for each in concepts().values() if each.facet is Facet.CUISINE]
    return [
        ingredients,
        kinds,
        cuisines,
        sorted(word for word in foods | dishes if not ingredient_named(word)),
    ]


class Augmenter:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        self._random = random.Random(seed)
        self._requests = [each for each in examples if each.intent is Intent.FIND and len(each.text) < 45]
        self._groups = food_groups()
        self._foods = {word.lower(): group for group in reversed(self._groups) for word in group}
        self._names: dict[Tag, list[str]] = {tag: [] for tag in _NAMES.values()}
        for tag, words in (part for each in examples for part in each.parts):
            if tag in _NAMES:
                self._names[_NAMES[tag]].append(words)

    def vary(self, example: Example) -> Example:
        parts = list(example.parts)
        if example.intent is Intent.FIND and len(example.text) < 45 and self._happens(_JOIN):
            parts += [(None, self._random.choice(_JOINS)), *self._random.choice(self._requests).parts]
        parts = [self._swap(part) if self._happens(_SWAP) else part for part in parts]
        if self._happens(_TYPO):
            at = self._random.randrange(len(parts))
            parts[at] = parts[at][0], self._mistype(parts[at][1])
        if self._happens(_NO_PUNCTUATION):
            parts = [(tag, re.sub(r"['’]|[,.?!]+(?=\s|$)", "", words)) for tag, words in parts]
        if self._happens(_LOWER_CASE):
            parts = [(tag, words.lower()) for tag, words in parts]
        elif self._happens(_CAPITALS):
            parts = [(tag, words.upper()) for tag, words in parts]
        varied = Example(example.intent, tuple(parts))
        return varied if varied.text.strip() else example

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _swap(self, part: Part) -> Part:
        tag, words = part
        if tag in (Tag.PLACE, Tag.REFUSED_PLACE) and self._happens(_COMPOSE):
            return tag, self._name_with_food()
        if tag in _NAMES:
            return tag, self._random.choice(self._names[_NAMES[tag]])
        if tag in (Tag.WANTED, Tag.REFUSED) and words.lower() in self._foods:
            return tag, self._random.choice(self._foods[words.lower()])
        return part

    def _name_with_food(self) -> str:
        """Make up a name such as "Rosa's Thai" or "Anchor Pub and Grill", whose food is no wish."""
        choice = self._random.choice
        first = choice(choice(self._names[Tag.PLACE]).removeprefix("the ").removeprefix("The ").split())
        food, ending = choice(choice(self._groups)), choice(_NAME_ENDINGS)
        return f"{first}{choice(_POSSESSIVES)} {f'{food} {ending}'.strip().title()}"

    def _mistype(self, words: str) -> str:
        """Drop, double or transpose a letter inside a word."""
        inner = [found.start() for found in re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z])", words)]
        if not inner:
            return words
        at = self._random.choice(inner)
        this, following = words[at], words[at + 1]
        slip = self._random.choice([following, this * 2 + following, following + this])
        return words[:at] + slip + words[at + 2 :]
