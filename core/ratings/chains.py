"""Which places are branches of one chain."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Ints, ints
from core.places.catalog import Catalog
from core.places.columns import Column
from core.places.place import Place
from core.places.spelling import fold

_SITE = re.compile(r"https?://(?:www\.)?([a-z0-9-]{4,})\.")


def chain_name(place: Place) -> str:
    """Its brand or name, folded and with no spaces.

    Where its website's name is part of that, it stands for the whole: "FEBO Centraal" at febo.nl is "febo".
    """
    whole = fold(place.brand or place.name).replace(" ", "")
    site = _SITE.match(place.website.lower()) if place.website else None
    part = site[1].replace("-", "") if site else ""
    return part if part and part in whole else whole


_CHAIN = Column(chain_name)


@dataclass(frozen=True)
class Chains:
    names: list[str]
    of_places: Ints
    """For each row of a catalog, the position of its chain's name."""

    @classmethod
    def of(cls, catalog: Catalog) -> "Chains":
        chains = catalog.column(_CHAIN).tolist()
        positions = {name: at for at, name in enumerate(dict.fromkeys(chains))}
        return cls(list(positions), np.fromiter(map(positions.__getitem__, chains), np.int32, len(chains)))

    @cached_property
    def branches(self) -> Ints:
        """For each place, the size of its chain."""
        return ints(np.bincount(self.of_places)[self.of_places])
