"""Read dish names, and tell from a name what is in the dish.

A name is a few foods from the taxonomy in a row, so it can hold no person's name and no insult.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache

from core.food.taxonomy import Facet, concept, concepts, items, tables, with_families
from core.places.place import Diet
from core.places.spelling import stems

LONGEST_NAME = 4  # words

_FLESH = frozenset({"meat", "seafood"})
_FORBIDDEN = {
    Diet.VEGETARIAN: _FLESH,
    Diet.VEGAN: _FLESH | {"dairy", "egg", "honey"},
    Diet.HALAL: frozenset({"pork"}),
    Diet.KOSHER: frozenset({"pork", "shellfish"}),
    Diet.GLUTEN_FREE: frozenset({"gluten"}),
}
# These stems take out what a dish usually contains: "veggie burger".
_MADE_FOR = {
    "veggy": Diet.VEGETARIAN,
    "vegetable": Diet.VEGETARIAN,
    "vegetarian": Diet.VEGETARIAN,
    "vegan": Diet.VEGAN,
    "gluten free": Diet.GLUTEN_FREE,
}


class Role(StrEnum):
    DISH = auto()  # stands by itself, or ends a longer name
    BASE = auto()  # ends a name only after another food: "garlic shrimp"
    MODIFIER = auto()  # only comes before another food: "smoked salmon"


@dataclass(frozen=True, slots=True)
class Food:
    role: Role
    contains: frozenset[str]


@dataclass(frozen=True, slots=True)
class Dish:
    name: str
    contains: frozenset[str]
    """Ingredients and their families, as far as the name tells: plain "tacos" contain nothing."""

    def suits(self, diets: Iterable[Diet]) -> bool:
        return not any(self.contains & _FORBIDDEN[diet] for diet in diets)


@cache
def foods() -> dict[str, Food]:
    """Every food, by its stems joined with spaces."""
    known = {
        _key(each.name): Food(Role.DISH, each.contains)
        for each in concepts().values()
        if each.facet is Facet.DISH
    }
    groups = [(Role.DISH, form.get("dishes", {})) for form in tables()["form"].values()]
    for role, group in (*groups, (Role.BASE, tables()["bases"]), (Role.MODIFIER, tables()["modifiers"])):
        for ingredients, names in group.items():
            food = Food(role, with_families(set(ingredients.split()) - {"plain"}))
            known |= dict.fromkeys(map(_key, items(names)), food)
    return known


@cache
def food_stems() -> frozenset[str]:
    """The stems of every word that can begin or end a food."""
    return frozenset(word for name in foods() for word in (name.split()[0], name.split()[-1]))


def find_foods(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and name of each food among these stems, the longest where two begin together."""
    start = 0
    while start < len(words):
        ends = range(min(start + LONGEST_NAME, len(words)), start, -1)
        end = next((end for end in ends if " ".join(words[start:end]) in foods()), None)
        if end:
            yield start, end, " ".join(words[start:end])
        start = end or start + 1


@lru_cache(maxsize=4096)
def dish_named(name: str) -> Dish:
    names = [food for _, _, food in find_foods(stems(name))]
    taken_out = {each for food in names if food in _MADE_FOR for each in _FORBIDDEN[_MADE_FOR[food]]}
    contains = {
        ingredient
        for food in map(foods().__getitem__, names)
        for ingredient in food.contains
        if food.role is not Role.DISH or taken_out.isdisjoint(with_families([ingredient]))
    }
    return Dish(name, frozenset(contains))


@lru_cache(maxsize=4096)
def dishes_of(label: str) -> tuple[Dish, ...]:
    """Give the dishes that a cuisine or kind of place is known for, the commonest first."""
    if (found := concept(label)) is None:
        return ()
    names = list(found.dishes)
    if found.facet is Facet.DISH and not (names and _key(names[0]).endswith(_key(found.name))):
        names = [found.name, *(name for name in names if _key(name) != _key(found.name))]
    return tuple(map(dish_named, names))


@cache
def ingredients() -> dict[str, str]:
    """The ingredients that people avoid, by the stems of each name and synonym."""
    return {
        _key(word): name
        for name, entry in tables()["ingredient"].items()
        for word in (name, *items(entry.get("synonyms", "")))
    }


def ingredient_named(words: str) -> str | None:
    """Find the ingredient that these words stand for: "prawns" are shellfish."""
    return ingredients().get(_key(words))


def _key(name: str) -> str:
    return " ".join(stems(name))
