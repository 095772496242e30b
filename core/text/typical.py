"""The dishes that a place probably serves, going by its cuisines and its name."""

import tomllib
from functools import cache
from importlib.resources import files
from itertools import zip_longest

from core.places.place import Place
from core.places.spelling import stems
from core.text.foods import Dish, dish_named

ANYWHERE = tuple(map(dish_named, ("salad", "soup", "roasted chicken", "pasta", "fries", "chocolate cake")))

# These say how a place serves, more than what.
_VAGUE = frozenset(map(stems, ("bar", "fast food", "food truck", "lounge", "international", "vegetarian")))
# In a name, these tell nothing of the menu.
_IDLE = frozenset(map(stems, ("bar", "grill", "family", "modern", "gourmet", "lounge", "international")))


@cache
def dishes_of(cuisine: str) -> tuple[Dish, ...]:
    """For a cuisine that the table lacks, those of the cuisine within it, as in "north vietnamese"."""
    return _longest_match(stems(cuisine), frozenset())


def typical_dishes(place: Place) -> tuple[Dish, ...]:
    """The likeliest first, and none where neither a cuisine nor the name gives a hint."""
    plain = [cuisine for cuisine in place.cuisines if stems(cuisine) not in _VAGUE]
    menus = (
        [menu for menu in map(dishes_of, plain) if menu]
        or [menu for menu in [_longest_match(stems(place.name), _IDLE)] if menu]
        or [dishes_of(cuisine) for cuisine in place.cuisines]
    )
    return tuple(dict.fromkeys(dish for rank in zip_longest(*menus) for dish in rank if dish))


def _longest_match(words: tuple[str, ...], ignored: frozenset[tuple[str, ...]]) -> tuple[Dish, ...]:
    runs = (words[at : at + length] for length in (3, 2, 1) for at in range(len(words)))
    return next((_table()[run] for run in runs if run in _table() and run not in ignored), ())


def cuisine_menus() -> dict[tuple[str, ...], tuple[Dish, ...]]:
    """Each family of cuisines, and the dishes that it shares."""
    table = tomllib.loads(files(__package__).joinpath("typical.toml").read_text("utf-8"))
    return {
        tuple(cuisines.split(", ")): tuple(map(dish_named, names.split(", ")))
        for cuisines, names in table.items()
    }


@cache
def _table() -> dict[tuple[str, ...], tuple[Dish, ...]]:
    return {stems(cuisine): dishes for cuisines, dishes in cuisine_menus().items() for cuisine in cuisines}
