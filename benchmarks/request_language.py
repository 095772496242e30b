"""Score how requests are read and cravings answered, on a map of Copenhagen with no reviews.

    python benchmarks/request_language.py DATA_DIR readings benchmarks/request_sets/requests_dev.toml
    python benchmarks/request_language.py DATA_DIR cravings benchmarks/request_sets/cravings_dev.toml
    python benchmarks/request_language.py DATA_DIR words benchmarks/request_sets/unlisted_words.toml
    python benchmarks/request_language.py DATA_DIR speed benchmarks/request_sets/requests_dev.toml

DATA_DIR holds the imported city, and is only read. Set DINECAST_ENCODER=off to score without the encoder.

A reading is right when every part equals the set's, and the words that the set leaves out are named. A wrong
one is silent when its card names no guess and no word left out. `speed` copies the places until there are
8,000, and times each request from its line to five places, by CPU time and by the clock.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from core.errors import DinecastError
from core.places.place import Details, Listing
from core.places.server_catalog import ServerCatalog
from core.services import recommendations
from core.services.app import ServerContext, open_app
from core.services.recommendations import Order
from core.services.requests import read_request
from core.settings import Settings
from core.snapshot import take_snapshot
from core.store import listings
from core.store.database import open_database
from core.text.meanings import key_of, phrase_table
from tests.support.request_sets import LANDMARKS, NOW, _key, faults

TOP, MANY_PLACES, MEMBER = 5, 8000, 1


async def readings(context: ServerContext, cases: list[dict[str, Any]]) -> None:
    right = tidy = silent = 0
    for case in cases:
        try:
            read = await read_request(context, case["text"])
        except DinecastError as error:
            print(f"REFUSED {case['text']!r}: {error}")
            continue
        wrong, needless = faults(read, case), bool(read.left_out) and "left_out" not in case
        quiet = bool(wrong) and not (
            read.left_out or read.guesses or any(t.like for ts in read.wanted for t in ts)
        )
        right, tidy, silent = right + (not wrong), tidy + (not wrong and not needless), silent + quiet
        if wrong or needless:
            verdict = "SILENT" if quiet else "WRONG" if wrong else "needless"
            parts = {name: part for name, part in vars(read).items() if part}
            print(f"{verdict} {case['text']!r} {wrong}: {parts}")
    print(
        f"{right} of {len(cases)} right ({tidy} with no word needlessly left out), {silent} wrong in silence"
    )


async def cravings(context: ServerContext, cases: list[dict[str, Any]]) -> None:
    fitting = first = 0
    for case in cases:
        read = await read_request(context, case["text"])
        found, _ = await recommendations.recommend(context, MEMBER, read, Order.CRAVING, TOP)
        right = set(map(_key, case["fits"]))
        fits = [not right.isdisjoint(map(_key, one.place.cuisines)) for one in found]
        fitting, first = fitting + sum(fits), first + any(fits[:1])
        asked = [(term.name, *term.like) for terms in read.wanted for term in terms]
        print(f"{sum(fits)}/{TOP} {case['text']!r}: {asked} {read.moods} left out {read.left_out}")
    print(f"{fitting} of {TOP * len(cases)} places fit, and the first for {first} of {len(cases)} cravings")


async def words(context: ServerContext, cases: dict[str, str]) -> None:
    counts: Counter[str] = Counter()
    for meant, listed in cases.items():
        for typed in map(str.strip, listed.split(",")):
            if key_of(typed) in phrase_table():
                continue
            read = await read_request(context, typed)
            found = {*(name for _, name in read.guesses), *read.moods, *read.features, *read.diets}
            found |= {term.name for terms in read.wanted for term in terms}
            found |= {
                {1: "cheap", 2: "moderate"}.get(read.max_price or 0, ""),
                "fancy" * bool(read.min_price),
            } - {""}
            verdict = "right" if meant in found else "wrong" if found else "left out"
            counts[f"{'meaningless' if meant == 'nothing' else 'meaningful'}, {verdict}"] += 1
            if verdict == "wrong" or (verdict == "left out" and meant != "nothing"):
                print(f"{typed!r} means {meant}, read as {found or 'nothing'}")
    print(*(f"{count} {verdict}" for verdict, count in sorted(counts.items())), sep="\n")


async def speed(context: ServerContext, cases: list[dict[str, Any]]) -> None:
    cpu, clock = [], []
    for case in cases:
        began = time.process_time(), time.perf_counter()
        read = await read_request(context, case["text"])
        await recommendations.recommend(context, MEMBER, read, Order.TASTE, TOP + 1)
        cpu.append(1e3 * (time.process_time() - began[0]))
        clock.append(1e3 * (time.perf_counter() - began[1]))
    print(f"{len(context.catalog.places):,} places, {len(cases)} requests, each asked once")
    for name, ms in {"CPU": cpu, "clock": clock}.items():
        median, p90 = statistics.median(ms), statistics.quantiles(ms, n=10)[-1]
        print(f"{name}: median {median:.0f} ms, 90th percentile {p90:.0f} ms, first {ms[0]:.0f} ms")


async def run(args: argparse.Namespace, places: Sequence[Details], scratch: Path) -> None:
    count = MANY_PLACES if args.measure == "speed" else len(places)
    new = []
    for number, place in enumerate(islice(cycle(places), count)):
        details = {field.name: getattr(place, field.name) for field in fields(Details)}
        if copy := number // len(places):
            details |= {"name": f"{place.name} {copy}", "latitude": (place.latitude or 0) + copy / 200}
        new.append(Listing(outside_id=str(number), **details))
    settings = Settings(data_dir=scratch)
    async with open_database(settings.folder) as db:
        await listings.commit_import(db, "osm", listings.Changes(new=new), NOW.date(), None)
    async with open_app(settings, lambda: NOW) as app:
        loaded = await app.models.loaded()
        context = ServerContext(app, None, loaded, ServerCatalog.of(loaded.catalog, landmarks=LANDMARKS))
        print("With the encoder" if await asyncio.to_thread(app.guesser.get, 600) else "Without the encoder")
        [cases] = tomllib.loads(args.cases.read_text("utf-8")).values()
        await {"readings": readings, "cravings": cravings, "words": words, "speed": speed}[args.measure](
            context, cases
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["readings", "cravings", "words", "speed"])
    parser.add_argument("cases", type=Path)
    args = parser.parse_args()
    places = list(take_snapshot(Settings(data_dir=args.data).folder).catalog)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(args, places, Path(scratch)))


if __name__ == "__main__":
    main()
