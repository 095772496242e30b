"""What the words of a request can mean, from `meanings.toml`, the cuisines and the foods."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files

from core.food.dishes import foods
from core.food.taxonomy import Facet, spellings
from core.places.spelling import fold, stem
from core.text.words import NOT, spell

Key = tuple[str, ...]

_SAME = {"are": "is", "n": "and"}


class Kind(StrEnum):
    FOOD = auto()  # a cuisine, a dish or a place's name
    TASTE = auto()
    DIET = auto()
    PRICE = auto()
    FEATURE = auto()
    MOOD = auto()
    OTHER = auto()  # what no listing can answer
    TIME = auto()
    DISTANCE = auto()
    LANDMARK = auto()
    HOME = auto()
    FAR = auto()
    NOWHERE = auto()  # "near" with what is no known landmark
    UNKNOWN = auto()

    # Grammar.
    NOT = auto()
    RULED_OUT = auto()  # follows what it negates
    PAST = auto()
    OR = auto()
    AND = auto()
    PAUSE = auto()
    NEAR = auto()
    AT = auto()  # may come before a landmark, or before anything else
    LIKE = auto()
    OPEN = auto()
    FILLER = auto()


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    name: str = ""
    says: tuple[str, ...] = ()
    suggests: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    praise: tuple[str, ...] = ()
    noun: bool = False


@lru_cache(maxsize=4096)
def key_of(text: str) -> Key:
    """What the spellings of a phrase share: "Doesn't eat meats" and "dont eat meat" have one key."""
    return tuple(NOT if spell(word) == NOT else _SAME.get(word) or stem(word) for word in fold(text).split())


@cache
def meanings() -> dict[tuple[Kind, str], Meaning]:
    table = tomllib.loads(files(__package__).joinpath("meanings.toml").read_text("utf-8"))
    found = [Meaning(Kind(kind), says=_items(says)) for kind, says in table.pop("grammar").items()]
    found += [
        Meaning(
            Kind(kind),
            name,
            **{field: _items(items) for field, items in fields.items() if field != "noun"},
            noun="noun" in fields,
        )
        for kind, named in table.items()
        for name, fields in named.items()
    ]
    return {(meaning.kind, meaning.name): meaning for meaning in found}


@cache
def phrase_table() -> dict[Key, Meaning]:
    """Every phrase that is matched as written. Where two share a key, one that asks for something wins."""
    food = Meaning(Kind.FOOD)
    table = {
        key_of(name): food
        for name in (*foods(), *(k for k, c in spellings().items() if c.facet is not Facet.TRAIT))
    }
    for meaning in meanings().values():
        table |= {key_of(phrase): meaning for phrase in meaning.says}
    return table


def _items(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(","))
