"""Measure what Overture adds to the map, and what it costs.

    python -m benchmarks.overture cut DATA/overture    the confidence above which a place is suggested
    python -m benchmarks.overture join DATA/overture   Santa Barbara: places found, and the first day's order
    python -m benchmarks.overture sample DATA/overture  Santa Barbara: places to check for duplicates
    python -m benchmarks.overture cost DATA/listings/CITY/places.json    memory, bytes and lists, on Linux

`cost` sets a city up from simulated services. Its Overture is invented: each place of the map, twice as many
again, and other businesses all over the planet.
"""

import asyncio
import json
import os
import random
import sys
import tempfile
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import polars as pl
import psutil
import typer
from rapidfuzz import fuzz
from scipy.stats import spearmanr

from benchmarks.memory import megabytes
from bot.demo import chat
from bot.demo.simulator import Simulator
from bot.demo.transcript import Transcript
from core.diner import Diner
from core.importers.osm.importer import import_osm
from core.importers.overture.importer import import_overture
from core.importers.overture.listing import LIKELY_OPEN
from core.matching.names import name_evidence, telling_words
from core.matching.same_place import NEARBY_KM, SAME_BLOCK_KM, compare, km_apart
from core.places.area import distance_km
from core.places.catalog import Catalog
from core.places.confidence import Evidence
from core.places.place import Details, Place
from core.places.spelling import spell
from core.progress import silent
from core.ranking.recommender import Recommender
from core.settings import Settings
from core.snapshot import take_snapshot
from tests.support.fake_osm import hit, serve_maps
from tests.support.fake_overture import parquet, record, serve_overture

Row = dict[str, Any]

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
SOURCES: dict[str, Callable[..., object]] = {"osm": import_osm, "overture": import_overture}
RARE = 5  # a word in the names of no more places than this tells one from the others
CATEGORIES = ["restaurant", "restaurant/thai_restaurant", "restaurant/pizza_restaurant", "casual_eatery/cafe"]
OTHERS_IN_TOWN, ELSEWHERE, ROW_GROUP = 150_000, 1_500_000, 20_000  # rows
REQUESTS = ["!recommend", "!recommend cheap thai tonight", "!recommend pizza"]

app = typer.Typer(help=__doc__)


@app.command()
def cut(data: Path) -> None:
    """Choose the cut with the fewest closed places on one half of the sample, and import the other half."""
    tree = pl.read_csv(data / "food-categories.csv").drop_nulls("old_category").unique("old_category")
    sample = pl.read_parquet(data / "us-open-or-closed.parquet")
    sample = sample.with_columns(old_category=pl.col("categories").struct.field("primary")).join(
        tree, "old_category"
    )
    sample = sample.with_columns(taxonomy=pl.struct(pl.col("hierarchy").str.split(" > ")))
    first = pl.Series([zlib.crc32(id_.encode()) % 2 == 0 for id_ in sample["id"]])
    tuning, held_out = sample.filter(first), sample.filter(~first)
    closed = {
        least: 1 - tuning.filter(pl.col("confidence") >= least)["open"].to_numpy().mean()
        for least in (step / 20 for step in range(20))
    }
    chosen = min(closed, key=closed.__getitem__)
    print(f"{len(tuning)} places choose {chosen}, with {closed[chosen]:.1%} closed. In use: {LIKELY_OPEN}.")
    with tempfile.TemporaryDirectory() as folder:
        held_out.write_parquet(file := Path(folder) / "places.parquet")
        import_overture(settings := Settings(_env_file=None, data_dir=Path(folder)), silent, file)
        snapshot = take_snapshot(settings.folder)
    places = [snapshot.catalog[snapshot.place_aliases[f"overture:{id_}"]] for id_ in held_out["id"]]
    is_open, meals, offered = (
        held_out["open"].to_numpy() == 1,
        np.array([not place.restriction for place in places]),
        np.array([place.suggestible for place in places]),
    )
    print(
        f"The other {len(places)}: {(~is_open[offered]).sum()} of the {offered.sum()} suggestible are closed "
        f"({1 - is_open[offered].mean():.1%}; with no cut {1 - is_open[meals].mean():.1%}). "
        f"The cut keeps {offered[is_open & meals].mean():.0%} of the open ones."
    )


@app.command()
def join(data: Path, show: bool = False) -> None:
    """Ask `place` for each restaurant that was open in 2022, and `rate` each that Yelp knew, open or not.

    `--show` prints the inexact finds and ratings, to be labelled.
    """
    known = pl.read_csv(data / "santa-barbara-known.csv").rows(named=True)
    still_open = [row for row in known if row["open_in_2022"]]
    stars: dict[int, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(_env_file=None, data_dir=Path(folder), retrain_after=10**9)
        for source, load in SOURCES.items():
            load(settings, silent, data / f"santa-barbara-{source}.geojson")
            catalog = take_snapshot(settings.folder).catalog
            found = asyncio.run(find_all(settings, catalog, still_open))
            stars = stars or {place.id: row["stars"] for row, place in found}  # the map's own places
            forecast = Recommender.untrained(catalog).forecast(Diner({}), np.array(list(stars))).stars
            order = spearmanr(forecast, list(stars.values()))[0]
            print(f"With {source}: {len(catalog)} places, and {len(found)} of {len(still_open)} found")
            print(
                f"  ({len(found) / len(still_open):.1%}). The order of {len(stars)} on the map: {order:.3f}"
            )
        rated = asyncio.run(rate_all(settings, catalog, known))
    print(f"{len(rated)} of {len(known)} ratings were saved without a question.")
    for what, pairs in (("found", found), ("rated", rated)) if show else ():
        for row, place in pairs:
            km = km_apart((row["latitude"], row["longitude"]), place.point)
            if km > SAME_BLOCK_KM or name_evidence(row["name"], place.name) < Evidence.KIND_WORD_ADDED:
                print(what, row["name"], row["address"], place.name, place.address, f"{km:.2f} km", sep=" | ")


async def find_all(settings: Settings, catalog: Catalog, known: list[Row]) -> list[tuple[Row, Place]]:
    """A restaurant is found if the reply shows or offers a place on its block, with a name like its own."""
    found, counts = [], Counter(word for place in catalog for word in telling_words(place.name))
    async with Simulator(settings).running(NOW) as sim:
        transcript = Transcript(sim)
        for row in known:
            await chat.act(sim, f"ana: !place {row['name']}")
            said = spell(" ".join(line for line in transcript.news() if not line.startswith("ana:")))
            said = said.replace(f"like {spell(row['name'])}", "")  # as a question or a refusal repeats it
            near = catalog.at(
                distance_km(row["latitude"], row["longitude"], *catalog.coordinates) <= SAME_BLOCK_KM
            )
            shown = (
                one for one in near if spell(one.name[:50]) in said and spell(one.address or "")[:12] in said
            )
            rare = {word for word in telling_words(row["name"]) if counts[word] <= RARE}
            alike = (
                one
                for one in shown
                if rare.intersection(telling_words(one.name))
                or compare(Details(name=row["name"]), one).confidence
            )
            if best := max(alike, key=lambda one: name_evidence(row["name"], one.name), default=None):
                found.append((row, best))
    return found


async def rate_all(settings: Settings, catalog: Catalog, known: list[Row]) -> list[tuple[Row, Place]]:
    """Give the place that each rating was saved on, where nothing was asked first."""
    rated = []
    async with Simulator(settings).running(NOW) as sim:
        for row in known:
            await chat.act(sim, f"ana: !rate {row['name']} 4")
            rated += [(row, catalog[id_]) for (id_,) in await sim.app.db.all("SELECT place_id FROM visits")]
            await sim.app.db.write("DELETE FROM visits")
    return rated


@app.command()
def sample(data: Path, seed: int = 0, size: int = 200, map_first: bool = True) -> None:
    """Print random places of Santa Barbara, each with those at its door or named like it, to be labelled."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(_env_file=None, data_dir=Path(folder))
        for source in SOURCES if map_first else reversed(SOURCES):
            SOURCES[source](settings, silent, data / f"santa-barbara-{source}.geojson")
        places = list(take_snapshot(settings.folder).catalog)
    print(len(places), "places")
    for place in random.Random(seed).sample(places, size):
        print(place.name, "·", place.address)
        for other in places:
            km, likeness = (
                km_apart(place.point, other.point),
                fuzz.WRatio(spell(place.name), spell(other.name)),
            )
            if other is not place and (km < 0.02 or (km < NEARBY_KM and likeness > 86) or likeness > 95):
                print(f"    {other.name} · {other.address} · {1000 * km:.0f} m")


@app.command()
def cost(city: Path) -> None:
    """Weigh a `setup` in the real process, and time lists with and without Overture's places."""
    elements = [
        each for each in json.loads(city.read_bytes())["elements"] if "lat" in each and "tags" in each
    ]
    with tempfile.TemporaryDirectory() as folder:
        work, planet = Path(folder), invent_planet(elements)
        for name in ("map", "both"):
            import_osm(Settings(_env_file=None, data_dir=work / name), silent, city)
        asyncio.run(weigh_setup(work / "map", elements, planet))
        (work / "planet").write_bytes(parquet(planet))
        import_overture(Settings(_env_file=None, data_dir=work / "both"), silent, work / "planet")
        asyncio.run(time_lists(work / "map", work / "both"))


def invent_planet(elements: list[Row]) -> pl.DataFrame:
    """Give rows in bands of latitude, so that each row group has small bounds, as Overture's have."""
    chance, rng = random.Random(0), np.random.default_rng(0)
    words = [word for each in elements for word in each["tags"].get("name", "").split()]
    food = []
    for number, each in enumerate(elements * 3):
        on_map = number < len(elements)
        name = each["tags"].get("name") if on_map else " ".join(chance.sample(words, 2))
        y, x = (each[axis] + chance.gauss(0, 0.00005 if on_map else 0.003) for axis in ("lat", "lon"))
        row = record(number, name, 0, 0, chance.choice(CATEGORIES), 0.98 if chance.random() < 0.7 else 0.6)
        food.append(row | {"bbox": {"xmin": x, "xmax": x, "ymin": y, "ymax": y}})
    spots = np.array([(each["lat"], each["lon"]) for each in elements])
    ys, xs = np.vstack(
        [rng.choice(spots, OTHERS_IN_TOWN), rng.uniform((-60, -180), (70, 180), (ELSEWHERE, 2))]
    ).T
    text = pl.Series(rng.integers(1 << 62, size=len(ys))).cast(pl.String)
    others = pl.DataFrame({"id": text, "xmin": xs, "xmax": xs, "ymin": ys, "ymax": ys}).select(
        "id",
        bbox=pl.struct("xmin", "xmax", "ymin", "ymax"),
        names=pl.struct(primary="id"),
        taxonomy=pl.struct(primary=pl.lit("shopping"), hierarchy=pl.lit(["shopping"])),
        confidence=pl.lit(0.9),
    )
    return pl.concat([pl.DataFrame(food), others]).sort(pl.col("bbox").struct.field("ymin"))


async def weigh_setup(data: Path, elements: list[Row], planet: pl.DataFrame) -> None:
    """The review comes first, so that GPT-2 is in memory."""
    centre = [median(each[axis] for each in elements) for axis in ("lat", "lon")]
    async with (
        serve_maps(elements=elements, cities={"city": [hit("City", *centre)]}) as maps,
        serve_overture(planet, row_group_size=ROW_GROUP) as overture,
    ):
        settings = overture.pointed_at(maps.pointed_at(Settings(_env_file=None, data_dir=data)))
        names = ("data_dir", "nominatim_url", "overpass_url", "overture_url")
        demo = await asyncio.create_subprocess_exec(
            Path(sys.executable).with_name("dinecast"),
            "demo",
            env=os.environ | {f"DINECAST_{name.upper()}": str(getattr(settings, name)) for name in names},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        lines = b"ana: /review dinecast#1\nana: !setup City 25km\nana: /recommend something warm and spicy\n"
        talk, bot, peak = asyncio.create_task(demo.communicate(lines)), psutil.Process(demo.pid), 0
        while not talk.done():
            with suppress(psutil.Error, OSError, ValueError):  # a process has just ended
                # Until it starts its own program, a child is reported with its parent's memory.
                family = [
                    bot,
                    *(one for one in bot.children(recursive=True) if one.cmdline() != bot.cmdline()),
                ]
                peak = max(peak, sum(megabytes(one.pid, "VmHWM") for one in family))
            await asyncio.sleep(0.05)
        said = talk.result()[0].decode()
        if "OpenStreetMap and Overture answered" not in said or "AI-written" not in said:
            sys.exit(said)
        read, size = sum(overture.sent.values()) / 1e6, sum(map(len, overture.files.values())) / 1e6
        print(
            f"A setup: at most {peak:,} MB in all processes. It read {read:.1f} of Overture's {size:.0f} MB."
        )


async def time_lists(*folders: Path) -> None:
    """CPU time of the whole command, with the simulated Discord. The folders take turns, and go twice."""
    for folder in folders * 2:
        settings = Settings(_env_file=None, data_dir=folder, retrain_after=10**9)
        async with Simulator(settings).running(NOW) as sim:
            transcript, times = Transcript(sim), []
            await sim.app.reviewer.ready()
            await asyncio.to_thread(sim.app.language.get, 600)
            for place in range(1, 21):
                await chat.act(sim, f"ana: !rate dinecast#{place} {place % 4 + 2}")
            await chat.act(sim, f"ana: {REQUESTS[0]}")
            for thread in threading.enumerate():  # new listings are embedded once, which is no list's cost
                if thread.name in ("language models", "embeddings"):
                    await asyncio.to_thread(thread.join)
            for request in REQUESTS * 12:
                start = time.process_time()
                await chat.act(sim, f"ana: {request}")
                times.append(1000 * (time.process_time() - start))
                assert "1. " in "\n".join(transcript.news())
            low, middle, high = np.percentile(times[len(REQUESTS) :], [25, 50, 75])
            places = len((await sim.app.context(None)).catalog.places)
            print(
                f"{places:,} places: a list takes {middle:.1f} ms of CPU (quartiles {low:.1f} and {high:.1f})"
            )


if __name__ == "__main__":
    app()
