"""The grammar of dish names, and what a name tells of what is in the dish.

A name is a few foods from `foods.toml` in a row, so it can hold no person's name and no insult.
"""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

from core.places.place import Diet
from core.places.spelling import stems
from core.text.words import words_of

LONGEST_NAME = 4  # words


class Content(StrEnum):
    MEAT = "meat"  # or fish
    ANIMAL = "animal"  # dairy, egg or honey
    PORK = "pork"
    SHELLFISH = "shellfish"
    GLUTEN = "gluten"


class Role(StrEnum):
    DISH = "dishes"
    BASE = "bases"
    MODIFIER = "modifiers"


_FLESH = frozenset({Content.MEAT, Content.PORK, Content.SHELLFISH})
_FORBIDDEN = {
    Diet.VEGETARIAN: _FLESH,
    Diet.VEGAN: _FLESH | {Content.ANIMAL},
    Diet.HALAL: frozenset({Content.PORK}),
    Diet.KOSHER: frozenset({Content.PORK, Content.SHELLFISH}),
    Diet.GLUTEN_FREE: frozenset({Content.GLUTEN}),
}
# These take out what a dish usually holds: "veggie burger".
_WITHOUT = {
    "veggy": _FLESH,
    "vegetable": _FLESH,
    "vegetarian": _FLESH,
    "vegan": _FORBIDDEN[Diet.VEGAN],
    "gluten free": _FORBIDDEN[Diet.GLUTEN_FREE],
}


@dataclass(frozen=True, slots=True)
class Food:
    role: Role
    contains: frozenset[Content]


@dataclass(frozen=True, slots=True)
class Dish:
    name: str
    contains: frozenset[Content]
    """As far as the name tells: plain "tacos" hold nothing."""

    def suits(self, diets: Iterable[Diet]) -> bool:
        return not any(self.contains & _FORBIDDEN[diet] for diet in diets)


@cache
def foods() -> dict[str, Food]:
    """By their stems, joined with spaces."""
    table = tomllib.loads(files(__package__).joinpath("foods.toml").read_text("utf-8"))
    known: dict[str, Food] = {}
    for role in Role:
        for key, names in table[role].items():
            contains = frozenset(Content(word) for word in key.split() if word != "plain")
            if contains & _FLESH:
                contains |= {Content.MEAT}
            known |= {" ".join(stems(name)): Food(role, contains) for name in names.split()}
    return known


@cache
def food_stems() -> frozenset[str]:
    """Those of every word that can begin or end a food."""
    return frozenset(word for name in foods() for word in (name.split()[0], name.split()[-1]))


def dish_named(name: str) -> Dish:
    return Dish(name, _contents([food for _, _, food in find_foods(stems(name))]))


def dishes_in(text: str) -> list[Dish]:
    """Every dish that a text names, each at its longest, and every lone ingredient that a diet may forbid."""
    words = words_of(text)
    runs: list[list[tuple[int, int, str]]] = []
    for found in find_foods([word.stem for word in words]):
        if runs and runs[-1][-1][1] == found[0]:
            runs[-1].append(found)
        else:
            runs.append([found])
    dishes = []
    for run in runs:
        names = [name for _, _, name in run]
        roles = [foods()[name].role for name in names]
        if _contents(names) or Role.DISH in roles or Role.BASE in roles[1:]:
            dishes.append(
                Dish(" ".join(word.text for word in words[run[0][0] : run[-1][1]]), _contents(names))
            )
    return dishes


def find_foods(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and name of each food among these stems, the longest first where two begin together."""
    start = 0
    while start < len(words):
        ends = range(min(start + LONGEST_NAME, len(words)), start, -1)
        end = next((end for end in ends if " ".join(words[start:end]) in foods()), None)
        if end:
            yield start, end, " ".join(words[start:end])
        start = end or start + 1


def _contents(names: Sequence[str]) -> frozenset[Content]:
    taken_out = frozenset().union(*(_WITHOUT.get(name, ()) for name in names))
    parts = (foods()[name] for name in names)
    return frozenset().union(
        *(food.contains - taken_out if food.role is Role.DISH else food.contains for food in parts)
    )
