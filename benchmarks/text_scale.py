"""Time the text stage and its answers on a data folder's corpus, repeated to any size.

    python benchmarks/text_scale.py DATA_DIR [--times 37]

Each repeat has diners of its own, and places of its own until there are 60,000.
"""

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import polars as pl

from core.diner import Diner
from core.files.folder import DataFolder
from core.filters import Filters, Term
from core.places.catalog import Catalog
from core.ranking.cravings import Craving
from core.ranking.recommender import Recommender
from core.ranking.text_recommender import TextRecommender
from core.snapshot import take_snapshot
from core.text.menus import Menus
from core.training.text.fit import fit_text
from core.training.text.terms import read_reviews

MOST_PLACES = 60_000


def report(name: str, ask: Callable[[], object]) -> None:
    times = []
    for _ in range(21):
        start = time.process_time()
        ask()
        times.append((time.process_time() - start) * 1e3)
    print(f"{name:24}{statistics.median(times):7.1f} ms (the first: {times[0]:.0f} ms)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--times", type=int, default=1)
    args = parser.parse_args()
    snapshot = take_snapshot(DataFolder(args.data))
    step = int(snapshot.catalog.ids[-1])
    towns = min(args.times, -(-MOST_PLACES // len(snapshot.catalog)))
    catalog = Catalog(replace(p, id=p.id + town * step) for town in range(towns) for p in snapshot.catalog)
    ratings = pl.concat(
        snapshot.corpus.ratings().with_columns(
            pl.col("diner") + f"/{copy}", pl.col("place") + copy % towns * step
        )
        for copy in range(args.times)
    )

    start = time.process_time()
    terms = read_reviews(ratings)
    read = time.process_time()
    model = fit_text(ratings, terms)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"{model.places.stars.sum():,} reviews, {model.places.reviews.sum():,} read, {len(catalog):,} places"
    )
    print(f"CPU: reading {read - start:.1f} s, learning {time.process_time() - read:.1f} s; {peak:.1f} GB")

    text, recommender, menus = TextRecommender(catalog, model), Recommender.untrained(catalog), Menus(model)
    busiest = catalog[int(model.places.ids[model.places.reviews.argmax()])]
    member = Diner({busiest.id: 5}, notes={busiest.id: "Loved the spicy noodles and the quiet patio."})
    recommender.forecast(member, catalog.ids[:1])
    wish = Filters(
        wanted=((Term("spicy"), Term("noodles")),), moods=("quiet",), features=("outdoor seating",)
    )
    report(
        "crave",
        lambda: recommender.crave(member, catalog.ids, 5, Craving(catalog, model, wish).terms),
    )
    report("recommend by text", lambda: text.recommend(member, catalog.ids, 10))
    report("a menu", lambda: menus.of(busiest))


if __name__ == "__main__":
    main()
