"""How long requests take, beside Surprise's `predict` loop over the same places.

    python benchmarks/recommender_speed.py DATA_FOLDER --places 60000

The data folder holds a trained model, and is only read. Its places are copied until there are that many.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import surprise
import typer

from core.diner import Diner
from core.files.folder import DataFolder
from core.places.catalog import Catalog
from core.ranking.recommender import Recommender
from core.snapshot import take_snapshot

RATINGS, FRIENDS = 40, 11  # of each member


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def main(folder: Path, places: int = 60_000) -> None:
    known = list(take_snapshot(DataFolder(folder)).catalog)
    copies = enumerate(islice(cycle(known), max(places - len(known), 0)), known[-1].id + 1)
    everything = [*known, *(replace(place, id=number, name=f"Copy {number}") for number, place in copies)]
    catalog, rng = Catalog(everything), np.random.default_rng(0)
    recommender, untrained, ids = (
        Recommender.open(DataFolder(folder), catalog),
        Recommender.untrained(catalog),
        catalog.ids,
    )

    live = [
        {int(place): float(rng.integers(1, 6)) for place in rng.choice(ids[: len(known)], RATINGS)}
        for _ in range(FRIENDS + 1)
    ]
    group = [Diner(own, tuple(other for other in live if other is not own)) for own in live]
    member, nearby, every_place = group[0], rng.choice(ids, 300), ids.tolist()
    rows = [(place % 1000, place, place % 5 + 1, None) for place in every_place]
    peer = surprise.SVD(n_epochs=1).fit(surprise.dataset.Dataset(surprise.Reader()).construct_trainset(rows))

    print(f"{len(catalog):,} places; the model uses", recommender.info and recommender.info.components)
    for name, work, repeats in [
        ("Surprise's predict loop", lambda: [peer.predict(0, place) for place in every_place], 5),
        ("a list of 10, with reasons", lambda: recommender.recommend(member, ids, 10), 30),
        ("the same, untrained", lambda: untrained.recommend(member, ids, 10), 30),
        ("10 hidden gems", lambda: recommender.recommend(member, ids, 10, gems=True), 30),
        ("one forecast", lambda: recommender.forecast(member, ids[:1]), 100),
        (
            "300 forecasts for each of 12",
            lambda: [recommender.forecast(diner, nearby) for diner in group],
            10,
        ),
        ("opening the model", lambda: Recommender.open(DataFolder(folder), Catalog(everything)), 3),
    ]:
        print(f"{name:32}{milliseconds(work, repeats):8.1f} ms")


if __name__ == "__main__":
    typer.run(main)
