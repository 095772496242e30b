"""Places' attributes as a sparse matrix: what is known of a place before anyone has rated it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask, floats, ints
from core.food.chains import Chains
from core.places.area import EARTH_RADIUS_KM
from core.places.catalog import Catalog
from core.places.columns import CUISINES, FEATURES, Index
from core.ratings.averages import PublishedAverages
from core.ratings.listing_prior import shipped_table
from core.ratings.sparse import CSR

DISTRICT_DEGREES = 0.025  # about 2.5 km; set by hand


class AttributeKind(IntEnum):
    CUISINE = 0
    PRICE = 1
    CHAIN = 2  # every name is a chain, so that a second branch starts from what is known of the first
    BRANCHES = 3  # the chain's size, in powers of two
    DISTRICT = 4
    CITY = 5
    FEATURE = 6


@dataclass(frozen=True)
class PlaceAttributes:
    """The attributes of every place, in the rows of a catalog."""

    kinds: Ints
    """Of each column."""
    cuisine_names: list[str]
    """Of the first columns."""
    of_places: CSR
    """A place's attributes of one kind have a length of 1 together."""
    prices: Floats
    """NaN where unknown."""
    points: Floats
    """In km from the Earth's centre, so that distance is a subtraction. NaN where unknown."""
    notable: Mask
    listing_biases: Floats
    averages: PublishedAverages

    @classmethod
    def of(cls, catalog: Catalog) -> "PlaceAttributes":
        chains, kinds, rows, columns, values = Chains.of(catalog), ints([]), [], [], []
        for kind, (count, places, positions) in _labels(catalog, chains).items():
            rows.append(places)
            columns.append(len(kinds) + positions)
            values.append(np.bincount(places)[places] ** -0.5)
            kinds = np.append(kinds, np.full(count, kind, np.int32))
        entries = np.concatenate(values), (np.concatenate(rows), np.concatenate(columns))
        of_places = CSR.of(sp.csr_array(entries, shape=(len(catalog), len(kinds))))
        north, east = np.radians(catalog.latitudes), np.radians(catalog.longitudes)
        points = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
        prices = np.where(catalog.prices > 0, catalog.prices, np.nan)
        biases, averages = shipped_table().biases(catalog, chains), PublishedAverages.of(catalog)
        return cls(
            kinds,
            catalog.cuisines,
            of_places,
            floats(prices),
            floats(points * EARTH_RADIUS_KM),
            catalog.notable,
            biases,
            averages,
        )

    def __len__(self) -> int:
        return self.of_places.height

    @property
    def width(self) -> int:
        return len(self.kinds)

    @cached_property
    def sizes(self) -> Ints:
        """How many places have each attribute."""
        return ints(np.bincount(self.of_places.indices, minlength=self.width))

    @cached_property
    def chains(self) -> Ints:
        """The column of each place's chain."""
        return self.only(AttributeKind.CHAIN).indices

    @cached_property
    def cuisines(self) -> CSR:
        """IDF-weighted rows of length 1, so that a dot product is the cosine of two places' cuisines."""
        cuisines = self.only(AttributeKind.CUISINE)
        idf = np.log((len(self) + 1) / self.sizes[cuisines.indices])
        return cuisines.with_data(idf / np.sqrt(cuisines.sums(idf**2))[cuisines.rows])

    @cached_property
    def places_by_cuisine(self) -> CSR:
        return self.cuisines.transposed(self.width)

    def only(self, kind: AttributeKind) -> CSR:
        return self.of_places.keep(self.kinds[self.of_places.indices] == kind)


class _Labels(NamedTuple):
    """The attributes of one kind: `places[n]` has number `positions[n]` of them."""

    total: int
    places: Ints
    positions: Ints


_CITIES = Index(lambda place: [place.city.lower()] if place.city else [])


def _labels(catalog: Catalog, chains: Chains) -> dict[AttributeKind, _Labels]:
    def indexed(index: Index) -> _Labels:
        names = catalog.commonest(index)
        rows = [catalog.rows_with(index, name) for name in names]
        by_name = CSR.of_lengths(list(map(len, rows)), np.concatenate([[], *rows]))
        return _Labels(len(names), by_name.indices, by_name.rows)

    def numbered(numbers: NDArray[np.number]) -> _Labels:
        places = np.flatnonzero(np.isfinite(numbers))
        distinct, positions = np.unique(numbers[places].astype(int), return_inverse=True)
        return _Labels(len(distinct), ints(places), ints(positions))

    districts = np.floor(catalog.latitudes / DISTRICT_DEGREES) * 100_000
    districts += np.floor(catalog.longitudes / DISTRICT_DEGREES)
    return {
        AttributeKind.CUISINE: indexed(CUISINES),
        AttributeKind.PRICE: numbered(np.where(catalog.prices > 0, catalog.prices, np.nan)),
        AttributeKind.CHAIN: _Labels(len(chains.names), ints(np.arange(len(catalog))), chains.of_places),
        AttributeKind.BRANCHES: numbered(np.floor(np.log2(chains.sizes)) + 1),
        AttributeKind.DISTRICT: numbered(districts),
        AttributeKind.CITY: indexed(_CITIES),
        AttributeKind.FEATURE: indexed(FEATURES),
    }
