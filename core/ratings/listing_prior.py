"""What a listing alone says of a place's stars. The figures are in `listing_prior.toml`."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from itertools import repeat

import numpy as np
from opening_hours import OpeningHours, ParserError, State  # type: ignore[attr-defined]

from core.arrays import Floats, floats
from core.places.area import EARTH_RADIUS_KM
from core.places.catalog import Catalog
from core.places.columns import Column, Index
from core.places.spelling import fold
from core.ratings.chains import Chains

_MAX_BRANCHES, _BRAND_BRANCHES = 16, 4  # more tell nothing further; a brand counts as at least this many
_USUAL_HOURS, _HOURS_RANGE = 60, (35, 105)  # in a week
_PLAIN_WEEK = datetime(2025, 9, 15)  # noqa: DTZ001 - opening hours are in local time
_LUNCH = time(13, 30)
_CELL_KM, _MAX_NEIGHBOURS = 0.18, 80  # neighbours are counted in three cells by three

WORDS = Index(lambda place: {*place.cuisines, place.kind or "", *fold(place.name).split()})
_BRANDED = Column(lambda place: bool(place.brand), np.bool_)
_HAS_WEBSITE = Column(lambda place: bool(place.website), np.bool_)


@dataclass(frozen=True)
class ListingTable:
    """Stars above an independent restaurant of which nothing else is known."""

    signals: dict[str, float]
    words: dict[str, float]
    worldwide_fast_food: list[str]
    ceiling: float

    def biases(self, catalog: Catalog, chains: Chains) -> Floats:
        signals = read_signals(catalog, chains, self.worldwide_fast_food)
        of_words, n_words = np.zeros((2, len(catalog)))
        for word, stars in self.words.items():
            rows = catalog.rows_with(WORDS, word)
            of_words[rows] += stars
            n_words[rows] += 1
        total = sum(stars * signals[name] for name, stars in self.signals.items())
        total += of_words / np.maximum(n_words, 1) ** 0.5
        return floats(np.where(total > 0, self.ceiling * np.tanh(total / self.ceiling), total))


@cache
def shipped_table() -> ListingTable:
    return ListingTable(**tomllib.loads(files(__package__).joinpath("listing_prior.toml").read_text("utf-8")))


def read_signals(catalog: Catalog, chains: Chains, worldwide_fast_food: Collection[str]) -> dict[str, Floats]:
    """How many times each of the table's signals applies to each place."""
    worldwide = np.fromiter(map(str.startswith, chains.names, repeat(tuple(worldwide_fast_food))), np.bool_)
    branches = np.maximum(chains.branches, _BRAND_BRANCHES * catalog.column(_BRANDED))
    hours = catalog.column(_WEEKLY_HOURS)
    signals = {
        "worldwide_fast_food": worldwide[chains.of_places],
        "each_doubling_of_branches": np.log2(np.minimum(branches, _MAX_BRANCHES)),
        "each_20_hours_a_week_above_60": (hours > 0) * (hours.clip(*_HOURS_RANGE) - _USUAL_HOURS) / 20,
        "each_20_neighbours": np.minimum(_count_neighbours(catalog), _MAX_NEIGHBOURS) / 20,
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


def _count_neighbours(catalog: Catalog) -> Floats:
    """The other open places within about 300 m."""
    located = np.isfinite(catalog.latitudes + catalog.longitudes)
    north, east = np.radians(catalog.latitudes[located]), np.radians(catalog.longitudes[located])
    cells_per_radian, row = EARTH_RADIUS_KM / _CELL_KM, 1 << 20
    width = np.cos(
        np.radians(catalog.latitudes[located].round())
    )  # by whole degrees, so columns stay upright
    cells = np.floor(north * cells_per_radian) * row + np.floor(east * width * cells_per_radian)
    taken, counts = np.sort(cells[~catalog.closed[located]]), np.zeros(len(catalog), np.float32)
    for middle in (cells - row, cells, cells + row):
        counts[located] += taken.searchsorted(middle + 1, "right") - taken.searchsorted(middle - 1)
    return floats(np.maximum(counts - 1, 0))
