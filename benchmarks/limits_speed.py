"""Time `fitting` and a landmark's look-up, on a city repeated to the given numbers of places.

    python -m benchmarks.limits_speed DATA/osm/copenhagen.geojson [--sizes 8000 60000]

Each copy is shifted and has its own names, streets and closing times. The times are the process's CPU time.
"""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import median
from time import process_time

from core.importers.osm.importer import import_osm
from core.places.catalog import Catalog
from core.places.place import Diet, Place
from core.places.server_catalog import ServerCatalog
from core.progress import silent
from core.ranking.limits import Limits, fitting
from core.settings import Settings
from core.snapshot import take_snapshot


def repeated(city: list[Place], size: int) -> ServerCatalog:
    def copy(number: int) -> Place:
        turn, place = number // len(city), city[number % len(city)]
        return replace(
            place,
            id=number + 1,
            name=f"{place.name} {turn}",
            address=f"Street {number // 8}th 1",
            latitude=place.latitude + turn / 1000,
            hours=place.hours and place.hours.replace("2:00", f"2:{turn % 60:02}"),
        )

    return ServerCatalog.of(Catalog(map(copy, range(size))))


def report(what: str, call: Callable[[], object]) -> None:
    times = []
    for _ in range(10):
        start = process_time()
        call()
        times.append(1000 * (process_time() - start))
    print(f"  {what}: first {times[0]:.0f} ms, then {median(times[1:]):.1f} ms")


def time_all(catalog: ServerCatalog) -> None:
    limits = Limits(diets=frozenset({Diet.VEGETARIAN}), max_price=1, near=catalog.centre)
    avoiding = replace(limits, avoided_cuisines=frozenset({"pizza"}), avoided_chains=frozenset({"Subway"}))
    clock = (datetime(2027, 3, 5, 17, tzinfo=UTC) + timedelta(minutes=7 * step) for step in count())
    report("diet, price and near", lambda: fitting(catalog, limits))
    report("less a cuisine and a chain", lambda: fitting(catalog, avoiding))
    report(
        "and open, 7 minutes later each time", lambda: fitting(catalog, replace(limits, open_at=next(clock)))
    )
    report("a mistyped landmark", lambda: catalog.landmarks.find("Stret 12th"))
    report("an unknown landmark", lambda: catalog.landmarks.find("the old harbour baths"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("city", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[8000, 60000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder))
        import_osm(settings, silent, options.city)
        city = list(take_snapshot(settings.folder).catalog)
    for size in options.sizes:
        print(f"{size:,} places")
        time_all(repeated(city, size))


if __name__ == "__main__":
    main()
