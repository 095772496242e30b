"""Look up the cuisines, dishes and kinds of place in `taxonomy.toml`, with what each inherits.

A label is what a source or a member calls a concept, such as "Steakhouses". A tag is a concept's own name,
"steak", or a label that the taxonomy lacks, in lower case.
"""

import re
import tomllib
from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from rapidfuzz import fuzz, process

from core.places.spelling import spell

_SUFFIX = re.compile(r" (food|cuisine|restaurants?|places?|shops?)$")
_TYPO_SCORE = 82  # out of 100: "itallian" finds "italian", and "thai" does not find "tea"


class Facet(StrEnum):
    KIND = auto()  # of place, such as a pub
    CUISINE = auto()
    DISH = auto()  # that a place may specialise in, such as pizza
    TRAIT = auto()  # such as "notable"


class Meal(StrEnum):
    BREAKFAST = auto()
    LUNCH = auto()
    DINNER = auto()
    SNACK = auto()


class Service(IntEnum):
    """How a place serves, from the least ceremony to the most."""

    STALL = auto()
    COUNTER = auto()
    CASUAL = auto()  # some such places have waiters and some do not
    TABLE = auto()
    FORMAL = auto()


@dataclass(frozen=True, eq=False)
class Concept:
    """One table of `taxonomy.toml`, whose header explains the fields, with the inherited ones filled in."""

    name: str
    facet: Facet
    lineage: tuple[str, ...]
    """Its own name, and then its ancestors', the nearest first."""
    synonyms: tuple[str, ...]
    cues: tuple[str, ...]
    hints: tuple[str, ...]
    stars: float
    broad: bool
    dishes: tuple[str, ...]
    contains: frozenset[str]
    """With their families: what contains "pork" contains "meat"."""
    meals: frozenset[Meal]
    service: Service | None
    odds: Mapping[str, int]
    about: str

    @property
    def is_food(self) -> bool:
        return self.facet in (Facet.CUISINE, Facet.DISH)


@cache
def tables() -> dict[str, Any]:
    """The file as it is written."""
    return tomllib.loads(files(__package__).joinpath("taxonomy.toml").read_text("utf-8"))


def items(text: str) -> tuple[str, ...]:
    """Split one of the file's lists."""
    return tuple(filter(None, map(str.strip, text.split(","))))


@cache
def concepts() -> dict[str, Concept]:
    """Every concept, by its name."""
    entries = {name: entry for facet in Facet for name, entry in tables()[facet].items()}
    return {name: _inherit(name, facet, entries) for facet in Facet for name in tables()[facet]}


@cache
def spellings() -> dict[str, Concept]:
    """Every concept, by its name and by each synonym, as `spell` writes them."""
    return {spell(label): each for each in concepts().values() for label in (each.name, *each.synonyms)}


@lru_cache(maxsize=4096)
def concept(label: str) -> Concept | None:
    """Find what a label stands for. "Steakhouses", "steak_house" and "steak restaurant" are all steak."""
    spelled = spell(label)
    return spellings().get(spelled) or spellings().get(_SUFFIX.sub("", spelled))


@lru_cache(maxsize=4096)
def spell_cuisine(label: str) -> str:
    """Turn a label into its tag. An unknown label is only put in lower case."""
    plain = " ".join(re.sub(r"[_;]", " ", label).lower().split())
    return found.name if (found := concept(plain)) else plain


def spell_cuisines(labels: Iterable[str]) -> tuple[str, ...]:
    """Turn labels into tags, each once and in the order given, without such labels as "Restaurants"."""
    return tuple(
        tag for tag in dict.fromkeys(map(spell_cuisine, labels)) if tag and tag not in _empty_labels()
    )


def find_cuisine(typed: str, known: Collection[str]) -> str | None:
    """Find the tag that a member means, despite a typo. None if it covers none of the `known` labels."""
    wanted = spell_cuisine(typed)
    if wanted not in known:
        wanted = spell_cuisine(_SUFFIX.sub("", wanted))
    tags = {spell(label): label for label in known} | {key: each.name for key, each in spellings().items()}
    near = process.extractOne(spell(wanted), list(tags), scorer=fuzz.ratio, score_cutoff=_TYPO_SCORE)
    if near is None or not any(tags[near[0]] in lineage(label) for label in known):
        return None
    return tags[near[0]]


def lineage(label: str) -> tuple[str, ...]:
    """Give a label's tag and its ancestors: "Sushi Bars" is sushi, japanese and asian."""
    return found.lineage if (found := concept(label)) else (label,)


@lru_cache(maxsize=4096)
def kinds_of(label: str) -> frozenset[str]:
    """Give a label's tag and its descendants: "japanese" takes in "sushi" and "ramen"."""
    tag = lineage(label)[0]
    return frozenset({tag, *(name for name, each in concepts().items() if tag in each.lineage)})


def related(one: str, other: str) -> bool:
    """Tell whether two labels share an ancestor, or one is a kind of the other."""
    return not set(lineage(one)).isdisjoint(lineage(other))


def kind_among(labels: Iterable[str]) -> str | None:
    """Pick the kind of place from labels that mix kinds with cuisines. The least formal one tells most."""
    kinds = [each for each in map(concept, labels) if each and each.facet is Facet.KIND]
    return min(kinds, key=lambda each: each.service or Service.FORMAL).name if kinds else None


def with_families(ingredients: Iterable[str]) -> frozenset[str]:
    """Add each ingredient's ancestors: "fish" brings "seafood"."""
    return frozenset(name for own in ingredients for name in _lineage(own, tables()["ingredient"]))


def _inherit(name: str, facet: Facet, entries: Mapping[str, Any]) -> Concept:
    line, own = _lineage(name, entries), entries[name]
    fields = ChainMap(*(entries[each] for each in line))
    usual_meals = "" if facet in (Facet.KIND, Facet.TRAIT) else "lunch, dinner"
    return Concept(
        name,
        facet,
        line,
        synonyms=items(own.get("synonyms", "")),
        cues=items(own.get("cues", "")),
        hints=items(own.get("hints", "")),
        stars=own.get("stars", 0),
        broad=own.get("broad", False),
        dishes=items(fields.get("dishes", "")),
        contains=with_families(items(fields.get("contains", ""))),
        meals=frozenset(map(Meal, items(fields.get("meals", usual_meals)))),
        service=Service[fields["service"].upper()] if "service" in fields else None,
        odds=dict(ChainMap(*(entries[each].get("odds", {}) for each in line))),
        about=fields.get("about", ""),
    )


def _lineage(name: str, entries: Mapping[str, Any]) -> tuple[str, ...]:
    """Walk up from a name, breadth first."""
    line = [name]
    for each in line:
        line += [parent for parent in items(entries[each].get("parents", "")) if parent not in line]
    return tuple(line)


@cache
def _empty_labels() -> frozenset[str]:
    return frozenset(items(tables()["empty_labels"]))
