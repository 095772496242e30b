"""How far two listings' names say that they are one restaurant.

Names are compared word by word, since most of "Pizzeria Luca" is also in "Pizzeria Roma". If each name has a
word that the other lacks, they are different.
"""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from rapidfuzz.distance import OSA

from core.food.taxonomy import spell_cuisine
from core.places.spelling import accents_differ, spell

SLIP_FROM = 7  # letters in a word; in a shorter one, another letter makes another name: Maria, Mario

# Words that a restaurant can gain, lose or exchange and be the same.
_FILLER_WORDS = """
    the and of la le les el los las il lo de del di da du der die das den det het og und et en
    restaurant restaurants restaurante ristorante restauracja restaurang restoran ravintola café caffè kafe
    bar pub grill grille kitchen bistro bistrot brasserie trattoria osteria taverna tavern cantina eatery
    diner gasthaus gasthof gaststätte wirtshaus imbiss eetcafé spisehus cuisine food foods co company inc
    quán nhà hàng ресторан кафе бар εστιατόριο ταβέρνα مطعم كافيه מסעדת
    レストラン カフェ 食堂 飯店 饭店 餐廳 餐厅 식당 ร้านอาหาร ร้าน
"""
# Words that many restaurants share. Alone they prove nothing, but "Roma Pizza" is not "Roma Sushi".
_GENERIC_WORDS = """
    pizza pizzaria pasta sushi ramen noodles burgers fries kebab falafel tacos burrito pho bun banh mi com wok
    curry tandoori biryani dim sum dumplings steak barbecue chicken wings seafood tapas sandwiches subs deli
    salad soup bakery bagels coffee tea wine beer breakfast buffet vegan vegetarian halal thai china chinese
    japanese korean vietnamese india indian asia asian italian italiano mexican greek french turkish lebanese
    american mediterranean house haus hus casa chez shop hotel snack snacks takeaway express lounge corner
    garden palace place street fast
"""
_FILLER = frozenset(spell(_FILLER_WORDS).split())
_GENERIC = frozenset(map(spell_cuisine, _GENERIC_WORDS.split()))
# In scripts that leave no space between words, filler is joined to the name.
_JOINED = re.compile("|".join(sorted((word for word in _FILLER if word >= "\u0e00"), key=len, reverse=True)))
_VARIANTS = (
    ("ph", "f"),
    ("k", "c"),
    ("y", "i"),
    ("(?<=[aou])e", ""),
    (r"([a-z])\1", r"\1"),
    ("(?<=...)s$", ""),
)


class Likeness(IntEnum):
    DIFFERENT = 0
    RELATED = 1  # "Noma" and "Noma Copenhagen", or "Ristorante Roma" and "Pizzeria Roma"
    SIMILAR = 2  # respelled, or with generic words added: "Five Guys" and "Five Guys Burgers"
    SAME = 3  # but for case, accents, spaces and punctuation


def likeness(name: str, other: str) -> Likeness:
    if name == other:
        return Likeness.SAME
    if accents_differ(name, other):
        return Likeness.DIFFERENT
    if _letters(name) and _letters(name) == _letters(other):
        return Likeness.SAME
    name, other = sorted((name, other), key=lambda name: len(telling_words(name)))
    shorter, longer = telling_words(name), telling_words(other)
    if _GENERIC.issuperset(shorter) or _GENERIC.issuperset(longer):  # "Thai Garden" needs all its words
        return Likeness.SIMILAR if len(shorter) > 1 and shorter == longer else Likeness.DIFFERENT
    added = _unpaired(longer, shorter)
    if _plain("".join(shorter)) == _plain("".join(longer)):
        return Likeness.SIMILAR
    if _unpaired(shorter, longer):
        return Likeness.DIFFERENT
    if _GENERIC.issuperset(added):
        exchanged = added and _FILLER.intersection(spell(name).split()).difference(spell(other).split())
        return Likeness.RELATED if exchanged else Likeness.SIMILAR
    goes_on = longer[: len(shorter)] == shorter and not any(map(str.isdigit, added))
    return Likeness.RELATED if goes_on else Likeness.DIFFERENT


def is_distinctive(name: str) -> bool:
    """Whether it is too long to be, by chance, the start of a neighbour's."""
    return sum(len(word) for word in telling_words(name) if word not in _GENERIC) > 5


def share_a_word(name: str, other: str) -> bool:
    """One that is not generic."""
    return bool(set(telling_words(name)).intersection(telling_words(other)) - _GENERIC)


@lru_cache(maxsize=1 << 16)
def telling_words(name: str) -> tuple[str, ...]:
    """Without filler, and with one spelling for "pizza" and "pizzeria"."""
    words = _JOINED.sub(" ", spell(name)).split()
    kinds = (spell_cuisine(word) if word.isascii() else word for word in words)
    return tuple(
        kind if kind in _GENERIC else word
        for word, kind in zip(words, kinds, strict=True)
        if word not in _FILLER
    )


@lru_cache(maxsize=1 << 16)
def _letters(name: str) -> str:
    return spell(name).replace(" ", "")


def _unpaired(words: Iterable[str], others: tuple[str, ...]) -> list[str]:
    return [word for word in words if not any(_respells(word, other) for other in others)]


def _respells(word: str, other: str) -> bool:
    """Numbers and other scripts must agree exactly."""
    if _plain(word) == _plain(other):
        return True
    both = word + other
    if not (both.isascii() and both.isalpha()) or OSA.distance(word, other, score_cutoff=1) > 1:
        return False
    shortest = min(len(word), len(other))
    if sorted(word) == sorted(other):
        return shortest >= 5
    # Names that differ at either end are other names: Filiberto and Riliberto, Giovanni and Giovanna.
    return shortest >= SLIP_FROM and word[:3] == other[:3] and _plain(word)[:-1] != _plain(other)[:-1]


@lru_cache(maxsize=1 << 16)
def _plain(word: str) -> str:
    """One form for the usual variants: Luca, Lucca and Luka's; Müller and Mueller."""
    if len(word) > 3:
        for pattern, plain in _VARIANTS:
            word = re.sub(pattern, plain, word)
    return word
