"""What a place's cuisine, kind, name and tags suggest of its price and diets, where no source says."""

import math
import re
import tomllib
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from importlib.resources import files

from core.places.cuisines import cuisines_named, kinds_of
from core.places.place import Details, Diet
from core.places.spelling import NAMES_CACHED, fold

Labels = frozenset[str]

NEVER_GUESSED = frozenset({Diet.HALAL, Diet.KOSHER, Diet.GLUTEN_FREE})
BOOKING_ONLY = "reservation required"  # the one feature that is a label
# The chances at which a card speaks of a diet. The first leaves a margin, since cities differ by 15 points.
PROBABLY, PROBABLY_NOT = 0.9, 0.2

_TABLE = tomllib.loads(files(__package__).joinpath("likely.toml").read_text("utf-8"))
_NAME_WORDS = {word: label for label, words in _TABLE.pop("names").items() for word in words}
_NAME_STEM = re.compile("|".join(word[:-1] for word in _NAME_WORDS if word.endswith("*")))
_PROBABLE_PRICE = {1: 0.6, 2: 0.75, 3: 0.6}  # most places are $$, so it takes more to be worth saying
_TOP_BAND_SHARE = 0.3  # of the places over $$, those that are $$$$


@dataclass(frozen=True)
class LikelyPrice:
    price: int  # 1 to 4
    known: bool


class Verdict(Enum):
    """Whether a place suits a diet."""

    YES = auto()
    PROBABLY = auto()
    UNKNOWN = auto()
    ASK = auto()  # unknown, of a diet that is never guessed
    PROBABLY_NOT = auto()
    NO = auto()


def likely_price(place: Details) -> LikelyPrice | None:
    """None if nothing about the place speaks for one band."""
    if place.price:
        return LikelyPrice(place.price, known=True)
    labels = labels_of(place)
    cheap, middling, *dear = price_chances(labels)
    if labels.isdisjoint(_log_odds("cheap").keys() | _log_odds("expensive").keys()):
        return None
    chance, price = max((cheap, 1), (middling, 2), (sum(dear), 3))
    return LikelyPrice(price, known=False) if chance >= _PROBABLE_PRICE[price] else None


def likely_diet(place: Details, diet: Diet) -> Verdict:
    if (suits := place.suits(diet)) is not None:
        return Verdict.YES if suits else Verdict.NO
    if diet in NEVER_GUESSED:
        return Verdict.ASK
    chance = chance_of(diet, labels_of(place))
    if chance >= PROBABLY:
        return Verdict.PROBABLY
    return Verdict.PROBABLY_NOT if chance <= PROBABLY_NOT else Verdict.UNKNOWN


def labels_of(place: Details) -> Labels:
    """Its cuisines, its kind, a few tags, and what its name stands for."""
    vegetarian, booking_only = Diet.VEGETARIAN in place.serves, BOOKING_ONLY in place.features
    listed = _listed_labels(place.cuisines, place.kind, place.notable, vegetarian, booking_only)
    named = labels_in_name(place.descriptive_name)
    return listed if listed.issuperset(named) else listed.union(named)


@lru_cache(maxsize=50_000)
def _listed_labels(
    cuisines: tuple[str, ...], kind: str | None, notable: bool, vegetarian: bool, booking_only: bool
) -> Labels:
    tags = {
        kind or "": kind,
        "notable": notable,
        "serves vegetarians": vegetarian,
        BOOKING_ONLY: booking_only,
    }
    return frozenset(cuisines).union(tag for tag, holds in tags.items() if holds)


def price_chances(labels: Labels) -> tuple[float, float, float, float]:
    """Of each band, from $ to $$$$."""
    cheap = chance_of("cheap", labels)
    dear = min(chance_of("expensive", labels), 0.99 * (1 - cheap))
    return cheap, 1 - cheap - dear, dear * (1 - _TOP_BAND_SHARE), dear * _TOP_BAND_SHARE


@lru_cache(maxsize=50_000)
def chance_of(fact: str, labels: Labels) -> float:
    """Naive Bayes, damped because labels overlap: each moves the log odds, and n moves count as √n.

    `fact` is a diet, "cheap" or "expensive". A family adds nothing to its kind, as "asian" to "sushi".
    """
    table, usual = _log_odds(fact), _logit(_TABLE[fact]["usual"])
    telling = labels & table.keys()
    moves = [table[label] - usual for label in telling if kinds_of(label).isdisjoint(telling - {label})]
    return 1 / (1 + math.exp(-usual - sum(moves) / math.sqrt(len(moves) or 1)))


@lru_cache
def _log_odds(fact: str) -> dict[str, float]:
    """By label. The narrowest listed family that holds a cuisine speaks for it."""
    listed = [(label, int(row)) for row, labels in _TABLE[fact].items() if row != "usual" for label in labels]
    listed.sort(key=lambda entry: -len(kinds_of(entry[0])))
    return {kind: _logit(percent) for label, percent in listed for kind in kinds_of(label)}


def _logit(percent: int) -> float:
    return math.log(percent / (100 - percent))


@lru_cache(maxsize=NAMES_CACHED)
def labels_in_name(name: str) -> tuple[str, ...]:
    words = fold(name).split()
    return tuple(cuisines_named(words).union(filter(None, map(_label_of_word, words))))


def _label_of_word(word: str) -> str | None:
    stem = _NAME_STEM.match(word)
    return _NAME_WORDS.get(word) or (stem and _NAME_WORDS[f"{stem[0]}*"])
