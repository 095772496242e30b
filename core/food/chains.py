"""Which places are branches of one chain."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Ints, Mask, ints
from core.food.cues import place_words
from core.food.taxonomy import concept
from core.places.catalog import Catalog
from core.places.columns import Column, Index
from core.places.place import Details
from core.places.spelling import chain_key, spell, spell_name

_SITE = re.compile(r"https?://(?:www\.)?([a-z0-9-]{4,})\.")


def chain_of(place: Details) -> str:
    """Give the key that a place shares with its other branches: its brand or name, without spaces.

    Where its website's name is part of that, it stands for the whole: "FEBO Centraal" at febo.nl is "febo".
    A site that is named for a food, as pizza.dk is, serves many places and counts for nothing.
    """
    whole = spell_name(place.brand or place.name).replace(" ", "") or place.name
    site = _SITE.match(place.website.lower()) if place.website else None
    part = site[1].replace("-", "") if site else ""
    return part if part and part in whole and not (concept(part) or part in place_words()) else whole


CHAIN = Column(chain_of)
_BY_CHAIN = Index(lambda place: [chain_of(place)])
_BY_NAME = Index(lambda place: {chain_key(name or "") for name in (place.name, place.brand)} - {""})
_BY_BRAND = Index(lambda place: [chain_key(place.brand)] if place.brand else [])
_BY_FIRST_WORD = Index(lambda place: spell_name(place.name).split()[:1])


def branches(catalog: Catalog, names: Iterable[str]) -> Mask:
    """Tell which places belong to the chains that a member calls by these names.

    A chain that the map gives no brand also has the names that begin with its own: "Halifax Nørrebro".
    """
    spelled = set(map(spell, names))
    found = catalog.having(_BY_NAME, map(chain_key, spelled))
    for name in spelled:
        if not len(catalog.rows_with(_BY_BRAND, chain_key(name))):
            rows = catalog.rows_with(_BY_FIRST_WORD, name.partition(" ")[0])
            found[rows[[spell_name(place.name).startswith(f"{name} ") for place in catalog.at(rows)]]] = True
    return catalog.having(_BY_CHAIN, set(catalog.column(CHAIN)[found]))


@dataclass(frozen=True)
class Chains:
    """A catalog's chains, numbered."""

    names: list[str]
    of_places: Ints
    """For each row of the catalog, the position of its chain's name."""

    @classmethod
    def of(cls, catalog: Catalog) -> "Chains":
        chains = catalog.column(CHAIN).tolist()
        positions = {name: at for at, name in enumerate(dict.fromkeys(chains))}
        return cls(list(positions), np.fromiter(map(positions.__getitem__, chains), np.int32, len(chains)))

    @cached_property
    def sizes(self) -> Ints:
        """For each place, the number of branches in its chain."""
        return ints(np.bincount(self.of_places)[self.of_places])
