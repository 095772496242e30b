"""The labelled requests in benchmarks/request_sets, and what it means to read one rightly."""

import tomllib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from core.filters import Filters, Term
from core.food.taxonomy import spell_cuisine
from core.places.landmarks import Landmark, LandmarkKind
from core.text.meanings import key_of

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
