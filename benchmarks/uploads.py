"""Measure how much a large upload holds up everyone else: python benchmarks/uploads.py [--places N]

Each upload has 5,000 rows that match nothing, on a server of invented places. While it is read, matched,
previewed and kept, one task measures how late the event loop wakes it, and another asks for a list.
"""

import argparse
import asyncio
import gc
import json
import random
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from bot.cards import imports
from core.places.place import Listing
from core.reviews.service import ReviewService
from core.runtime.background import in_background
from core.runtime.process import prepare_to_serve
from core.services import requests, uploads
from core.services.app import App, ServerContext
from core.settings import OFF, Settings
from core.spreadsheets.own_history import MOST_ROWS
from core.store import listings
from core.store.database import open_database

CENTRE, TICK_S = (55.68, 12.57), 0.005
KINDS = ("Cafe", "Pizza", "Sushi", "Restaurant", "Bar", "Kitchen", "Thai", "Grill")


def invented(count: int, seed: int) -> list[Listing]:
    dice = random.Random(seed)

    def word() -> str:
        return "".join(dice.choice("bdfgklmnprstv") + dice.choice("aeiou") for _ in range(4)).title()

    return [
        Listing(
            outside_id=str(number),
            name=f"{word()} {dice.choice(KINDS)}",
            cuisines=(dice.choice(("thai", "pizza", "sushi")),),
            latitude=dice.gauss(CENTRE[0], 0.02),
            longitude=dice.gauss(CENTRE[1], 0.03),
        )
        for number in range(count)
    ]


def files() -> dict[str, bytes]:
    rows = invented(MOST_ROWS, 1)
    features = [
        {
            "geometry": {"coordinates": [row.longitude, row.latitude]},
            "properties": {"location": {"name": row.name}, "five_star_rating_published": 4},
        }
        for row in rows
    ]
    return {
        "sheet": "\n".join(["place,stars", *(f"{row.name},4" for row in rows)]).encode(),
        "Takeout": json.dumps({"features": features}).encode(),
    }


async def upload(context: ServerContext, data: bytes) -> None:
    found = await uploads.kept(context, 1, await uploads.receive(context, 1, data))
    await in_background(lambda: imports.preview(context, found, {}))


async def ask_for_list(context: ServerContext) -> None:
    among, boost = await requests.matching(context, await requests.read_request(context, "thai"), [2])
    diner = await context.diner(2)
    await asyncio.to_thread(context.loaded.recommender.recommend, diner, among, 5, boost=boost)


async def measure(name: str, context: ServerContext, work: Awaitable[None]) -> None:
    lags: list[float] = []
    lists: list[float] = []

    async def tick() -> None:
        while True:
            start = time.perf_counter()
            await asyncio.sleep(TICK_S)
            lags.append(time.perf_counter() - start - TICK_S)

    async def ask() -> None:
        while True:
            start = time.perf_counter()
            await ask_for_list(context)
            lists.append(time.perf_counter() - start)
            await asyncio.sleep(0.1)

    probes, start = [asyncio.create_task(tick()), asyncio.create_task(ask())], time.perf_counter()
    await work
    for probe in probes:
        probe.cancel()
    lag, listed = (
        " / ".join(f"{ms:.0f}" for ms in np.percentile(s, [50, 95, 100]) * 1000) for s in (lags, lists)
    )
    print(f"| {name} | {time.perf_counter() - start:.1f} | {lag} | {listed} |")


@asynccontextmanager
async def server(folder: Path, places: int) -> AsyncIterator[ServerContext]:
    settings = Settings(data_dir=folder, encoder=OFF)
    prepare_to_serve()
    async with open_database(settings.folder) as db:
        # Not `open_app`, which would load the review writer in the middle of the measurement.
        app = App(settings, db, ReviewService(settings), lambda: datetime.now(UTC))
        await listings.commit_import(app.db, "osm", listings.Changes(new=invented(places, 0)), None, None)
        yield await app.context(1)


async def main(places: int, folder: Path) -> None:
    async with server(folder, places) as context:
        await ask_for_list(context)
        gc.freeze()  # as `dinecast run` does
        print("| meanwhile | s | loop lag, ms: median / p95 / worst | a list, ms: median / p95 / worst |")
        print("|---|---|---|---|")
        await measure("nothing", context, asyncio.sleep(3))
        for name, data in files().items():
            await measure(name, context, upload(context, data))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--places", type=int, default=8000)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args().places, Path(scratch)))
