"""The labelled requests in benchmarks/request_sets, and what it means to read one rightly."""

import tomllib
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from core.filters import Filters
from core.food.taxonomy import spell_cuisine
from core.places.landmarks import Landmark, LandmarkKind
from core.places.spelling import stems
from core.text.listing_index import is_food

FOLDER = Path(__file__).parents[2] / "benchmarks" / "request_sets"
NOW = datetime(2027, 3, 1, 16, tzinfo=ZoneInfo("Europe/Copenhagen"))

# The sets name these, and a file of restaurants alone does not hold them. The points are approximate.
_POINTS = {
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
LANDMARKS = [Landmark(name, *point, kind) for kind, named in _POINTS.items() for name, point in named.items()]
# The sets' words for ours.
NAMES = {
    "wheelchair": "wheelchair accessible",
    "dogs": "dogs allowed",
    "family": "good for kids",
    "groups": "good for groups",
}


def cases(name):
    [found] = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")).values()
    return found


def faults(read: Filters, case: dict[str, Any]) -> list[str]:
    """The exact parts that differ. A taste, a mood or a price in other words may be left to meaning."""
    wanted = [term.name for terms in read.wanted for term in terms]
    loose = set(stems(" ".join([*wanted, *read.moods, read.description])))
    foods, avoid = ([food.split("|") for food in case.get(part, [])] for part in ("foods", "avoid"))
    avoided = {_key(term.name) for term in read.avoided}
    features = {NAMES.get(name, name) for name in (*case.get("features", []), *case.get("moods", []))}
    checks = {
        "foods": all(
            any(_key(name) in map(_key, wanted) or loose & set(stems(name)) for name in names)
            or not any(map(is_food, names))
            for names in foods
        ),
        "avoid": len(avoided) >= len(avoid)
        and (
            bool(avoid) or "left_out" in case or not any(map(is_food, (term.name for term in read.avoided)))
        ),
        "inverted": not any(_key(name) in map(_key, wanted) for names in avoid for name in names),
        "diets": set(read.diets) == set(case.get("diets", [])),
        "features": set(read.features) <= features,
        **{part: getattr(read, part) == case.get(part) for part in ("max_price", "min_price", "within_km")},
        "when": ((when := read.at or read.until) and f"{when:%Y-%m-%d %H:%M}") == case.get("when"),
        "near": _key(read.near.name if read.near else "home" * read.near_home) == _key(case.get("near", "")),
    }
    return [part for part, right in checks.items() if not right]


def _key(name: str) -> tuple[str, ...]:
    return stems(spell_cuisine(name))
