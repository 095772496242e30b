"""Score how requests are read and answered.

    python -m benchmarks.request_language situations benchmarks/request_sets/situations.toml
    python -m benchmarks.request_language readings benchmarks/request_sets/requests_test.toml --data DIR
    python -m benchmarks.request_language cravings benchmarks/request_sets/cravings_test.toml --data DIR
    python -m benchmarks.request_language speed benchmarks/request_sets/requests_more.toml --data DIR

DIR holds Copenhagen's map, and is only read. `situations` brings its own map, and gives precision at 5.
`readings` counts the requests whose exact parts are all right. `speed` copies the places until there are
`--places` of them, and times each request from its line to five places, by CPU time and by the clock.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile
import threading
import time
import tomllib
from collections.abc import Iterator
from dataclasses import fields
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from core.food.profile import profile_of
from core.food.taxonomy import spell_cuisines
from core.places.place import Details, Listing, Place
from core.places.server_catalog import ServerCatalog
from core.services import recommendations
from core.services.app import ServerContext, open_app
from core.services.recommendations import Order
from core.services.requests import read_request
from core.settings import Settings
from core.snapshot import take_snapshot
from core.store import listings
from core.store.database import open_database
from tests.support.request_sets import LANDMARKS, NOW, faults

TOP, MEMBER = 5, 1


async def readings(context: ServerContext, cases: dict[str, Any]) -> None:
    right = 0
    for case in cases["request"]:
        read = await read_request(context, case["text"])
        if wrong := faults(read, case):
            print(f"{case['text']!r} {wrong}: { {name: part for name, part in vars(read).items() if part} }")
        right += not wrong
    print(f"{right} of {len(cases['request'])} right")


async def cravings(context: ServerContext, cases: dict[str, Any]) -> None:
    fitting = 0
    for case in cases["craving"]:
        right = set(spell_cuisines(case["fits"]))
        fitting += sum(
            not right.isdisjoint(profile_of(one).tags) for one in await _list(context, case["text"])
        )
    print(f"{fitting} of {TOP * len(cases['craving'])} places have a fitting cuisine")


async def situations(context: ServerContext, cases: dict[str, Any]) -> None:
    scores = []
    for text, fitting in cases["requests"].items():
        right = {cases["places"][place][0] for place in fitting.split()}
        names = [place.name for place in await _list(context, text)]
        scores.append(len(right.intersection(names)) / min(TOP, len(right)))
        print(f"{scores[-1]:.1f} {text}: {', '.join(names)}", file=sys.stderr)
    print(f"Precision at {TOP}: {statistics.mean(scores):.3f} on {len(scores)} requests")


async def _list(context: ServerContext, text: str) -> list[Place]:
    found, _ = await recommendations.recommend(
        context, MEMBER, await read_request(context, text), Order.TASTE, TOP
    )
    return [one.place for one in found]


async def speed(context: ServerContext, cases: dict[str, Any]) -> None:
    cpu, clock = [], []
    for case in cases["request"]:
        began = time.process_time(), time.perf_counter()
        await _list(context, case["text"])
        cpu.append(1e3 * (time.process_time() - began[0]))
        clock.append(1e3 * (time.perf_counter() - began[1]))
    print(f"{len(context.catalog.places):,} places, {len(cpu)} requests, each asked once")
    for name, ms in {"CPU": cpu, "clock": clock}.items():
        median, p95 = statistics.median(ms), statistics.quantiles(ms, n=20)[-1]
        print(f"{name}: median {median:.0f} ms, 95th percentile {p95:.0f} ms, first {ms[0]:.0f} ms")


def _listings(args: argparse.Namespace, cases: dict[str, Any]) -> Iterator[Listing]:
    if "places" in cases:
        for id_, (name, amenity, cuisine) in cases["places"].items():
            cuisines = spell_cuisines(cuisine.split(";"))
            yield Listing(outside_id=id_, name=name, kind=amenity.replace("_", " "), cuisines=cuisines)
        return
    places = list(take_snapshot(Settings(data_dir=args.data).folder).catalog)
    for number, place in enumerate(
        islice(cycle(places), args.places if args.measure == "speed" else len(places))
    ):
        details = {field.name: getattr(place, field.name) for field in fields(Details)}
        if copy := number // len(places):
            details |= {"name": f"{place.name} {copy}", "latitude": (place.latitude or 0) + copy / 200}
        yield Listing(outside_id=str(number), **details)


async def run(args: argparse.Namespace, cases: dict[str, Any], new: list[Listing], scratch: Path) -> None:
    settings = Settings(data_dir=scratch)
    async with open_database(settings.folder) as db:
        await listings.commit_import(db, "osm", listings.Changes(new=new), NOW.date(), None)
    async with open_app(settings, lambda: NOW) as app:
        loaded = await app.models.loaded()
        context = ServerContext(app, None, loaded, ServerCatalog.of(loaded.catalog, landmarks=LANDMARKS))
        print("With the encoder" if await asyncio.to_thread(app.language.get, 600) else "Without the encoder")
        while any(thread.name == "embeddings" for thread in threading.enumerate()):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await MEASURES[args.measure](context, cases)


MEASURES = {measure.__name__: measure for measure in (readings, cravings, situations, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--places", type=int, default=8000)
    args = parser.parse_args()
    cases = tomllib.loads(args.cases.read_text("utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(args, cases, list(_listings(args, cases)), Path(scratch)))


if __name__ == "__main__":
    main()
