"""What a listing alone says of a place's stars, which published averages and ratings soon outweigh.

The figures, here and in the taxonomy's `stars`, are rounded from a regression on public averages in seven
cities and samples. `python -m benchmarks.listing_prior` fits them again, and scores each city left out.
"""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache, lru_cache
from itertools import repeat

import numpy as np
from opening_hours import OpeningHours, ParserError, State  # type: ignore[attr-defined]

from core.arrays import Floats, Mask, floats
from core.food.chains import Chains
from core.food.profile import profile_of
from core.food.taxonomy import concepts, items, tables
from core.places.area import EARTH_RADIUS_KM
from core.places.catalog import Catalog
from core.places.columns import ONLY_IN_OVERTURE, Column, Index
from core.places.spelling import chain_key

_SIGNALS = {  # in stars
    "worldwide_fast_food": -0.58,
    "each_doubling_of_branches": -0.07,
    "each_20_hours_a_week_above_60": -0.11,
    "each_20_neighbours": -0.05,
    "notable": 0.26,
    "price_3_or_4": 0.23,
    "has_website": 0.08,
    "has_hours": 0.07,
}
_CEILING = 0.4  # a positive sum levels off below this, since in cities left out the best listings fell short
_MAX_BRANCHES, _BRAND_BRANCHES = 16, 4  # more tell nothing further; a brand counts as at least this many
_USUAL_HOURS, _HOURS_RANGE = 60, (35, 105)  # in a week
_PLAIN_WEEK = datetime(2025, 9, 15)  # noqa: DTZ001 - opening hours are in local time
_LUNCH = time(13, 30)
_CELL_KM, _MAX_NEIGHBOURS = 0.18, 80  # neighbours are counted in three cells by three

OWN_TAGS = Index(lambda place: {*(profile := profile_of(place)).listed, *profile.named})
_BRANDED = Column(lambda place: bool(place.brand), np.bool_)
_HAS_WEBSITE = Column(lambda place: bool(place.website) and not place.website_from_overture, np.bool_)


@dataclass(frozen=True)
class ListingTable:
    """Stars above an independent restaurant of which nothing else is known."""

    signals: dict[str, float]
    tags: dict[str, float]
    """A place's are summed, and divided by the square root of their number."""

    def biases(self, catalog: Catalog, chains: Chains) -> Floats:
        signals = read_signals(catalog, chains)
        of_tags, n_tags = np.zeros((2, len(catalog)))
        for tag, stars in self.tags.items():
            rows = catalog.rows_with(OWN_TAGS, tag)
            of_tags[rows] += stars
            n_tags[rows] += 1
        total = sum(stars * signals[name] for name, stars in self.signals.items())
        total += of_tags / np.maximum(n_tags, 1) ** 0.5
        return floats(np.where(total > 0, _CEILING * np.tanh(total / _CEILING), total))


@cache
def shipped_table() -> ListingTable:
    return ListingTable(_SIGNALS, {name: each.stars for name, each in concepts().items() if each.stars})


def read_signals(catalog: Catalog, chains: Chains) -> dict[str, Floats]:
    """How many times each of the table's signals applies to each place."""
    starts = tuple(map(chain_key, items(tables()["worldwide_chains"])))
    worldwide = np.fromiter(map(str.startswith, chains.names, repeat(starts)), np.bool_)
    # The table was fitted on maps. Overture has three times the places, closed ones among them.
    mapped = ~catalog.column(ONLY_IN_OVERTURE)
    sizes = np.where(mapped, np.bincount(chains.of_places, mapped)[chains.of_places], chains.sizes)
    branches = np.maximum(sizes, _BRAND_BRANCHES * catalog.column(_BRANDED))
    hours = catalog.column(_WEEKLY_HOURS)
    signals = {
        "worldwide_fast_food": worldwide[chains.of_places],
        "each_doubling_of_branches": np.log2(np.minimum(branches, _MAX_BRANCHES)),
        "each_20_hours_a_week_above_60": (hours > 0) * (hours.clip(*_HOURS_RANGE) - _USUAL_HOURS) / 20,
        "each_20_neighbours": np.minimum(
            _count_neighbours(catalog, mapped & ~catalog.closed), _MAX_NEIGHBOURS
        )
        / 20,
        "notable": catalog.notable,
        "price_3_or_4": catalog.prices >= 3,
        "has_website": catalog.column(_HAS_WEBSITE),
        "has_hours": hours > 0,
    }
    return {name: floats(values) for name, values in signals.items()}


@lru_cache(maxsize=100_000)
def _weekly_hours(hours: str) -> float:
    """Zero where they cannot be read, or end before lunch: mappers often write 12:00 for midnight."""
    try:
        week = OpeningHours(hours).intervals(_PLAIN_WEEK, _PLAIN_WEEK + timedelta(weeks=1))
    except ParserError:
        return 0
    spells = [(start, end) for start, end, state, _ in week if state == State.OPEN]
    if all(end < datetime.combine(start, _LUNCH) for start, end in spells):
        return 0
    return sum((end - start) / timedelta(hours=1) for start, end in spells)


_WEEKLY_HOURS = Column(lambda place: _weekly_hours(place.hours) if place.hours else 0, np.float32)


def _count_neighbours(catalog: Catalog, counted: Mask) -> Floats:
    """The other `counted` places within about 300 m."""
    located = np.isfinite(catalog.latitudes + catalog.longitudes)
    north, east = np.radians(catalog.latitudes[located]), np.radians(catalog.longitudes[located])
    cells_per_radian, row = EARTH_RADIUS_KM / _CELL_KM, 1 << 20
    width = np.cos(
        np.radians(catalog.latitudes[located].round())
    )  # by whole degrees, so columns stay upright
    cells = np.floor(north * cells_per_radian) * row + np.floor(east * width * cells_per_radian)
    taken, counts = np.sort(cells[counted[located]]), np.zeros(len(catalog), np.float32)
    for middle in (cells - row, cells, cells + row):
        counts[located] += taken.searchsorted(middle + 1, "right") - taken.searchsorted(middle - 1)
    return floats(np.maximum(counts - counted, 0))
