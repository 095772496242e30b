"""What can be said of a place before anyone has rated it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from core.places.area import EARTH_RADIUS_KM
from core.places.catalog import Catalog
from core.ratings.arrays import Floats, Ints, Sparse, floats, ints

DISTRICT_DEGREES = 0.025  # about 2.5 km


class Kind(IntEnum):
    CUISINE = 0
    PRICE = 1
    CHAIN = 2  # every name is one, so that a second branch starts from what is known of the first
    BRANCHES = 3
    DISTRICT = 4
    CITY = 5
    FEATURE = 6


Trait = tuple[int, str]
"""A kind and a value, such as a cuisine and "thai"."""


@dataclass(frozen=True)
class Traits:
    """The traits of every place, in the rows of a catalog."""

    columns: dict[Trait, int]
    of_places: Sparse
    """A place's traits of one kind have a length of 1 together."""
    prices: Floats
    """NaN where unknown."""
    points: Floats
    """In km from the Earth's centre, so that distance is a subtraction. NaN where unknown."""

    @classmethod
    def of(cls, catalog: Catalog, known: Iterable[Trait] = ()) -> "Traits":
        """The `known` traits keep their columns, and any others follow them."""
        columns = {trait: column for column, trait in enumerate(known)}
        rows, found, values = [], [], []
        for kind, labels in _labels(catalog).items():
            counts = np.fromiter(map(len, labels), np.int32, len(labels))
            flat = [label for of_place in labels for label in of_place]
            seen = {label: columns.setdefault((kind, label), len(columns)) for label in dict.fromkeys(flat)}
            rows.append(np.repeat(np.arange(len(labels)), counts))
            found.append(np.fromiter(map(seen.__getitem__, flat), np.int32, len(flat)))
            values.append(counts[rows[-1]] ** -0.5)
        entries = np.concatenate(values), (np.concatenate(rows), np.concatenate(found))
        of_places = Sparse.of(sp.csr_array(entries, shape=(len(catalog), len(columns))))
        north, east = np.radians(catalog.latitudes), np.radians(catalog.longitudes)
        points = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
        prices = np.where(catalog.prices > 0, catalog.prices, np.nan)
        return cls(columns, of_places, floats(prices), floats(points * EARTH_RADIUS_KM))

    def __len__(self) -> int:
        return self.of_places.height

    @cached_property
    def names(self) -> list[Trait]:
        return list(self.columns)

    @cached_property
    def kinds(self) -> Ints:
        return ints([kind for kind, _ in self.columns])

    @cached_property
    def sizes(self) -> Ints:
        """How many places have each trait."""
        return ints(np.bincount(self.of_places.columns, minlength=len(self.columns)))

    @cached_property
    def chains(self) -> Ints:
        """The column of each place's name."""
        return self.only(Kind.CHAIN).columns

    @cached_property
    def cuisines(self) -> Sparse:
        """Rows of length 1 in which a rare cuisine weighs more, so that a dot product tells likeness."""
        cuisines = self.only(Kind.CUISINE)
        rarity = np.log((len(self) + 1) / self.sizes[cuisines.columns])
        return cuisines.holding(rarity / np.sqrt(cuisines.sums(rarity**2))[cuisines.rows])

    @cached_property
    def places_by_cuisine(self) -> Sparse:
        return self.cuisines.transposed(len(self.columns))

    def only(self, kind: Kind) -> Sparse:
        return self.of_places.keep(self.kinds[self.of_places.columns] == kind)


def _labels(catalog: Catalog) -> dict[Kind, Sequence[Sequence[str]]]:
    branches = Counter(catalog.folded_names)
    districts = np.floor(catalog.latitudes / DISTRICT_DEGREES) * 100_000
    districts += np.floor(catalog.longitudes / DISTRICT_DEGREES)
    return {
        Kind.CUISINE: [place.cuisines for place in catalog],
        Kind.PRICE: [(str(place.price),) if place.price else () for place in catalog],
        Kind.CHAIN: [(name,) for name in catalog.folded_names],
        Kind.BRANCHES: [(str(branches[name].bit_length()),) for name in catalog.folded_names],
        Kind.DISTRICT: [() if math.isnan(cell) else (str(int(cell)),) for cell in districts.tolist()],
        Kind.CITY: [(place.city.lower(),) if place.city else () for place in catalog],
        Kind.FEATURE: [place.features for place in catalog],
    }
