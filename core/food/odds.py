"""What a place's cuisine, kind, name and tags suggest of its price and diets, where no source says."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from core.arrays import Floats
from core.food.profile import Profile, profile_of
from core.food.taxonomy import tables
from core.places.catalog import Catalog
from core.places.columns import Column
from core.places.features import MICHELIN_STAR
from core.places.place import Details, Diet

NEVER_GUESSED = frozenset({Diet.HALAL, Diet.KOSHER, Diet.GLUTEN_FREE})
# The chances at which a card speaks of a diet. The first leaves a margin, since cities differ by 15 points.
PROBABLY, PROBABLY_NOT = 0.9, 0.2

_PROBABLE_PRICE = {1: 0.6, 2: 0.75, 3: 0.6}  # most places are $$, so it takes more to be worth saying
_TOP_BAND_SHARE, _STARRED_TOP_BAND_SHARE = 0.3, 0.9  # of the places over $$, those that are $$$$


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
    """Give a place's price band, known or probable. None if nothing about it speaks for one band."""
    if place.price:
        return LikelyPrice(place.price, known=True)
    profile = profile_of(place)
    cheap, middling, *dear = band_chances(profile)
    if not any("cheap" in each.odds or "expensive" in each.odds for each in profile.concepts):
        return None
    chance, price = max((cheap, 1), (middling, 2), (sum(dear), 3))
    return LikelyPrice(price, known=False) if chance >= _PROBABLE_PRICE[price] else None


def likely_diet(place: Details, diet: Diet) -> Verdict:
    if (suits := place.suits(diet)) is not None:
        return Verdict.YES if suits else Verdict.NO
    if diet in NEVER_GUESSED:
        return Verdict.ASK
    chance = chance_of(diet, profile_of(place))
    if chance >= PROBABLY:
        return Verdict.PROBABLY
    return Verdict.PROBABLY_NOT if chance <= PROBABLY_NOT else Verdict.UNKNOWN


def price_chances(catalog: Catalog) -> Floats:
    """Give each place's chance of each band, from $ to $$$$. Only a known price gives a 0 or a 1."""
    return catalog.column(_PRICE_CHANCES)


def diet_chances(catalog: Catalog, diet: Diet) -> Floats:
    """Give the chance that each place suits the diet. Only a known fact gives a 0 or a 1."""
    return catalog.column(_DIET_CHANCES[diet])


def band_chances(profile: Profile) -> tuple[float, float, float, float]:
    """Give the chance of each band, from $ to $$$$, for such a place."""
    cheap = chance_of("cheap", profile)
    dear = min(chance_of("expensive", profile), 0.99 * (1 - cheap))
    top = _STARRED_TOP_BAND_SHARE if MICHELIN_STAR in profile.tags else _TOP_BAND_SHARE
    return cheap, 1 - cheap - dear, dear * (1 - top), dear * top


@lru_cache(maxsize=50_000)
def chance_of(fact: str, profile: Profile) -> float:
    """Give the chance that such a place suits a diet, is "cheap" or is "expensive".

    It is naive Bayes, damped because tags overlap: each moves the log odds, and n moves count as √n.
    """
    usual = _logit(tables()["usual_odds"][fact])
    moves = [_logit(each.odds[fact]) - usual for each in profile.concepts if fact in each.odds]
    return 1 / (1 + math.exp(-usual - sum(moves) / math.sqrt(len(moves) or 1)))


def _logit(percent: int) -> float:
    return math.log(percent / (100 - percent))


def _read_price(place: Details) -> tuple[float, ...]:
    if place.price:
        return tuple(float(band == place.price) for band in range(1, 5))
    return band_chances(profile_of(place))


def _diet_column(diet: Diet) -> Column:
    def read(place: Details) -> float:
        known = place.suits(diet)
        return chance_of(diet, profile_of(place)) if known is None else known

    return Column(read, np.float32)


_PRICE_CHANCES = Column(_read_price, (np.float32, 4))
_DIET_CHANCES = {diet: _diet_column(diet) for diet in Diet}
