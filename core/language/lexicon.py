"""The words that mean just one thing in a request: the taxonomy's foods, the diets and the features."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from core.food.cues import place_words, tags_in_name
from core.food.dishes import Role, foods, ingredients
from core.food.taxonomy import Facet, concept, concepts, items, spellings, tables
from core.language.patterns import Span, leftmost_longest
from core.places.features import FEATURES
from core.places.place import Diet
from core.places.spelling import fold, spell, stems
from core.text.stop_words import STOP_WORDS

DIETS = {
    Diet.VEGETARIAN: ("veggie", "veg", "meat free", "meatless"),
    Diet.VEGAN: ("plant based", "plantbased"),
    Diet.HALAL: ("halaal",),
    Diet.KOSHER: (),
    Diet.GLUTEN_FREE: ("glutenfree", "gf", "coeliac", "celiac", "wheat free", "gluten intolerant"),
}

_NEAR_HOME = (
    "nearby",
    "near by",
    "close by",
    "closeby",
    "around the corner",
    "walking distance",
    "walkable",
    "nearest",
    "closest",
)
_LONGEST = 6  # words in a phrase or a name
_BREAK = re.compile(r"[,;!?()|/]|\.\s")
_DETERMINER = re.compile(r"\b(?:my|our|his|her|their|your|an?) $", re.IGNORECASE)
_WORD = re.compile(r"(?:[^\s\x00-/:-@\[-`{-\x7f“”‘’…—–€£])+(?:['’]\w+)*")


@dataclass(frozen=True)
class Food:
    """A cuisine, kind of place, dish or ingredient."""

    name: str


@dataclass(frozen=True)
class Feature:
    name: str


class Cue(Enum):
    NEAR_HOME = auto()
    OPEN_NOW = auto()


Entry = Food | Feature | Diet | Cue


def words_in(text: str) -> list[Span[str]]:
    """Find the words of a text, each with its folded spelling."""
    return [Span(*found.span(), fold(found[0])) for found in _WORD.finditer(text)]


def content_words(text: str) -> list[Span[str]]:
    return [word for word in words_in(text) if word.value and word.value not in STOP_WORDS]


def means_any_restaurant(word: str) -> bool:
    """Tell "eatery" and "kitchen" from a kind of place, such as "bar"."""
    return word in place_words() and not concept(word)


def follows_determiner(text: str, span: Span[object]) -> bool:
    return bool(_DETERMINER.search(text, 0, span.start))


def is_common_noun(typed: str) -> bool:
    """Tell "the bar", "my street" and "the city" from a name. A district may be called City."""
    noun = typed.removeprefix("the ")
    return bool(concept(noun) or noun in ("city", "town") or _DETERMINER.match(f"{typed.split()[0]} "))


def runs_in(text: str) -> Iterator[Span[str]]:
    """Yield every few words in a row that cross no punctuation, as typed."""
    words = words_in(text)
    for at, first in enumerate(words):
        for last in words[at : at + _LONGEST]:
            if _BREAK.search(typed := text[first.start : last.end]):
                break
            yield Span(first.start, last.end, typed)


def find_entries(text: str) -> list[Span[Entry]]:
    return leftmost_longest(
        Span(run.start, run.end, entry) for run in runs_in(text) if (entry := look_up(run.value))
    )


def look_up(words: str) -> Entry | None:
    """Find what some words mean, in the singular or the plural. A food keeps the member's own name for it."""
    found = entries().get(stems(words))
    if not found and not spell(words).isascii() and " " not in words:  # in another script: "寿司"
        return next(map(Food, tags_in_name(words, hints=False)), None)
    keeps_name = isinstance(found, Food) and (concept(words) or not concept(found.name))
    return Food(words.lower()) if keeps_name else found


@cache
def entries() -> dict[tuple[str, ...], Entry]:
    """Every entry, by its stems."""
    everyday = {*items(tables()["not_in_names"]), "sweets", "sweet"}  # such as "game" and "modern"
    edible = [name for name, food in foods().items() if food.role is Role.DISH or food.contains]
    labels = [label for label, each in spellings().items() if each.facet is not Facet.TRAIT]
    table: dict[str, Entry] = {name: Food(name) for name in (*edible, *ingredients(), *labels)}
    table = {name: food for name, food in table.items() if name not in everyday and name not in STOP_WORDS}
    table |= {f"{name} food": Food(name) for name in everyday if (found := concept(name)) and found.is_food}
    table |= {words: Feature(name) for name, others in FEATURES.items() for words in (name, *others)}
    table |= {words: diet for diet, others in DIETS.items() for words in (diet, *others)}
    table |= dict.fromkeys(_NEAR_HOME, Cue.NEAR_HOME) | {"open": Cue.OPEN_NOW}
    return {stems(words): entry for words, entry in table.items()}


@cache
def describing_words() -> frozenset[str]:
    """The words of the taxonomy's sentences, such as "cosy" and "hangover"."""
    return frozenset(word for each in concepts().values() for word in fold(each.about).split())
