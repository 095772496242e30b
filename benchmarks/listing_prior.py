"""Fit the figures of `core/ratings/listing_prior.py`, and score them on cities left out of the fit.

    python -m benchmarks.listing_prior DATA

DATA holds `listings/CITY/{places.json,truth.csv}`, `listings/scandinavia-diets.csv`, `phoenix-2013.tar.xz`
and `yelp-editions/2022`. It prints each city's figures, as `score_listings.py` defines them, and the table.
"""

import csv
import json
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.stats import spearmanr

from benchmarks.yelp_archive import as_catalog, read_archive
from core.diner import Diner
from core.food.chains import Chains
from core.food.taxonomy import spell_cuisines
from core.importers.osm import tags
from core.importers.yelp import business
from core.places.catalog import Catalog
from core.places.place import Details
from core.ranking.recommender import Recommender
from core.ratings.listing_prior import OWN_TAGS, ListingTable, read_signals, shipped_table

NAMED_TAGS = ("takeaway counter", "grill")  # tried beside the cuisines
TOO_BROAD = {
    "asian",
    "european",
    "central european",
}  # a guide adds them to narrower cuisines; the map does not
MIN_PLACES, MIN_CITIES = 15, 2  # that a word must occur in
MIN_RATINGS = 5  # for a mean of Yelp's reviews to count as an average
MAX_WEIGHT = 1200  # places; a larger city counts for no more
SIGNAL_PENALTY, WORD_PENALTY = 5, 40
WORD_STEP, MIN_WORD_EFFECT = 0.05, 0.04  # stars


@dataclass(frozen=True)
class City:
    name: str
    catalog: Catalog
    stars: NDArray[np.float64]
    """Each place's public average, or NaN."""

    @classmethod
    def of(cls, name: str, rated: Iterable[tuple[Details, float | None]]) -> "City":
        listings, stars = zip(*rated, strict=True)
        return cls(name, as_catalog(listings), np.array(stars, np.float64))


def read_cities(data: Path) -> Iterator[City]:
    for truth in sorted(data.glob("listings/*/truth.csv")):
        stars = {row["place_id"]: float(row["stars"]) for row in _rows(truth)}
        elements = json.loads(truth.with_name("places.json").read_bytes())["elements"]
        mapped = [tags.to_listing(f"node/{e['id']}", e["tags"], e["lat"], e["lon"]) for e in elements]
        yield City.of(truth.parent.name, ((place, stars.get(place.outside_id)) for place in mapped))

    for name in ("Oslo", "Stockholm"):  # the file's third city is among those above
        rows = [row for row in _rows(data / "listings/scandinavia-diets.csv") if row["city"] == name]
        rows.sort(key=lambda row: row["name"])  # the file has the best first, which would settle ties
        yield City.of(name.lower(), ((_details(row), float(row["stars"])) for row in rows))

    catalog, ratings = read_archive(data / "phoenix-2013.tar.xz")
    often = ratings.filter(pl.len().over("place") >= MIN_RATINGS)
    means = dict(often.group_by("place").agg(pl.col("stars").mean()).rows())
    yield City.of("phoenix", ((place, means.get(place.id)) for place in catalog))

    lines = (data / "yelp-editions/2022/yelp_academic_dataset_business.json").read_bytes().splitlines()
    eateries = [line for line in lines if "restaurants" in _business(line).labels]
    sample = [(business.to_listing(_business(line)), json.loads(line)["stars"]) for line in eateries]
    # A sample of many cities says nothing of how crowded a street is.
    yield City.of("yelp-2022", ((replace(p, latitude=None, longitude=None), stars) for p, stars in sample))


def fit_table(cities: Sequence[City]) -> ListingTable:
    """Ridge regression within cities. The words with the least effect are dropped, and the rest rounded."""
    places: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    for city in cities:
        rated = [place for place in city.catalog if np.isfinite(city.stars[place.id])]
        cuisines = Counter(cuisine for place in rated for cuisine in place.cuisines)
        places.update(cuisines)
        spread.update(cuisines.keys())
    common = [word for word in places if places[word] >= MIN_PLACES and spread[word] >= MIN_CITIES]
    _, words = _regress(cities, sorted({*common, *NAMED_TAGS} - TOO_BROAD))
    signals, words = _regress(cities, [word for word in words if abs(words[word]) >= MIN_WORD_EFFECT])
    rounded = {word: round(round(stars / WORD_STEP) * WORD_STEP, 2) for word, stars in words.items()}
    return ListingTable(
        signals={name: round(stars, 2) for name, stars in signals.items()},
        tags={word: stars for word, stars in sorted(rounded.items(), key=lambda entry: entry[1]) if stars},
    )


def score(city: City, table: ListingTable) -> tuple[float, float]:
    """The rank correlation of a newcomer's forecasts with the averages, and the gain of their top tenth."""
    with patch("core.ratings.attributes.shipped_table", return_value=table):
        recommender = Recommender.untrained(city.catalog)
    [(listed, found)] = recommender.recommend_many([Diner()], city.catalog.ids, len(city.catalog))
    known = np.isfinite(city.stars[listed])
    stars = city.stars[listed][known]
    return spearmanr(found.stars[known], stars)[0], stars[: len(stars) // 10].mean() - stars.mean()


def _regress(cities: Sequence[City], words: Collection[str]) -> tuple[dict[str, float], dict[str, float]]:
    inputs, targets = [], []
    for city in cities:
        signals = read_signals(city.catalog, Chains.of(city.catalog))
        found, known = (
            np.column_stack([city.catalog.having(OWN_TAGS, [word]) for word in words]),
            city.stars > 0,
        )
        design = np.column_stack([*signals.values(), found / np.sqrt(found.sum(axis=1).clip(1))[:, None]])
        weight = min(1, MAX_WEIGHT / known.sum()) ** 0.5
        inputs.append(weight * (design[known] - design[known].mean(axis=0)))
        targets.append(weight * (city.stars[known] - city.stars[known].mean()))
    x, y = np.vstack(inputs), np.concatenate(targets)
    penalties = np.diag([SIGNAL_PENALTY] * len(signals) + [WORD_PENALTY] * len(words))
    effects = np.linalg.solve(x.T @ x + penalties, x.T @ y).tolist()
    return dict(zip(signals, effects, strict=False)), dict(zip(words, effects[len(signals) :], strict=True))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as source:
        return list(csv.DictReader(source))


def _details(row: dict[str, str]) -> Details:
    price = int(row["price"]) if row["price"] else None
    return Details(name=row["name"], cuisines=spell_cuisines(row["cuisines"].split(";")), price=price)


def _business(line: bytes) -> business.Business:
    return msgspec.json.decode(line, type=business.Business)


def main() -> None:
    cities = list(read_cities(Path(sys.argv[1])))
    print(f"{'':12}{'left out: order':>16}{'top tenth':>11}{'shipped: order':>16}{'top tenth':>11}")
    for city in cities:
        left_out = score(city, fit_table([other for other in cities if other is not city]))
        print(
            "{:12}{:16.3f}{:+11.3f}{:16.3f}{:+11.3f}".format(
                city.name, *left_out, *score(city, shipped_table())
            )
        )
    table = fit_table(cities)
    for heading, figures in (("signals", table.signals), ("stars", table.tags)):
        print(f"\n[{heading}]")
        for name, stars in figures.items():
            print(f"{json.dumps(name) if ' ' in name else name} = {stars}")


if __name__ == "__main__":
    main()
