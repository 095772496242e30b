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
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from core.errors import DinecastError
from core.filters import Filters, Term
from core.places.cuisines import spell_cuisine
from core.places.landmarks import Landmark, LandmarkKind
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

NOW = datetime(2027, 3, 1, 16, tzinfo=ZoneInfo("Europe/Copenhagen"))
TOP, MANY_PLACES, MEMBER = 5, 8000, 1

# The sets name these, and a file of restaurants alone does not hold them. The points are approximate.
LANDMARKS = {
    LandmarkKind.DISTRICT: {
        "Nørrebro": (55.6955, 12.5480),
        "Vesterbro": (55.6680, 12.5500),
        "Østerbro": (55.7060, 12.5770),
        "Frederiksberg": (55.6785, 12.5330),
        "Christianshavn": (55.6725, 12.5915),
        "Amager": (55.6580, 12.6100),
        "Valby": (55.6620, 12.5160),
    },
    LandmarkKind.STATION: {
        "Nørreport": (55.6833, 12.5714),
        "Kongens Nytorv": (55.6794, 12.5852),
        "København H": (55.6727, 12.5647),
    },
    LandmarkKind.SPOT: {"Nyhavn": (55.6798, 12.5903)},
    LandmarkKind.STREET: {
        "Istedgade": (55.6695, 12.5555),
        "Nørrebrogade": (55.6920, 12.5540),
        "Jægersborggade": (55.6930, 12.5435),
        "Gothersgade": (55.6825, 12.5800),
    },
}
# The sets' words for ours.
NAMES = {
    "wheelchair": "wheelchair accessible",
    "dogs": "dogs allowed",
    "family": "good for kids",
    "groups": "good for groups",
}


def faults(read: Filters, case: dict[str, Any]) -> list[str]:
    """The parts that differ."""
    left_out = set(key_of(" ".join(read.left_out)))
    checks = {
        "foods": _same_foods([term for terms in read.wanted for term in terms], case.get("foods", [])),
        "avoid": _same_foods(read.avoided, case.get("avoid", [])),
        **{
            part: set(getattr(read, part)) == {NAMES.get(name, name) for name in case.get(part, [])}
            for part in ("diets", "features", "moods")
        },
        **{part: getattr(read, part) == case.get(part) for part in ("max_price", "min_price", "within_km")},
        "when": (read.at and f"{read.at:%Y-%m-%d %H:%M}") == case.get("when"),
        "near": _key(read.near.name if read.near else "home" * read.near_home) == _key(case.get("near", "")),
        "left_out": all(left_out.intersection(key_of(words)) for words in case.get("left_out", [])),
    }
    return [part for part, right in checks.items() if not right]


def _same_foods(terms: Sequence[Term], expected: Sequence[str]) -> bool:
    """Each expected food is a term or two in a row, and no term is left over."""
    rest = list(terms)
    for food in expected:
        right = set(map(_key, food.split("|")))
        spans = (slice(at, at + length) for length in (1, 2) for at in range(len(rest)))
        span = next((span for span in spans if _key(" ".join(t.name for t in rest[span])) in right), None)
        if span is None:
            return False
        del rest[span]
    return not rest


def _key(name: str) -> tuple[str, ...]:
    return key_of(spell_cuisine(name))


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
        landmarks = [
            Landmark(name, *point, kind) for kind, named in LANDMARKS.items() for name, point in named.items()
        ]
        context = ServerContext(app, None, loaded, ServerCatalog.of(loaded.catalog, landmarks=landmarks))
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
