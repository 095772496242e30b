"""Whether the street or town that someone wrote is where a place is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from core.places.confidence import Evidence
from core.places.place import Details, Place
from core.places.spelling import spell

_KINDS = {
    "st": ("street", "str", "strasse", "saint"),
    "ave": ("avenue", "av", "avenida", "avda"),
    "rd": ("road",),
    "blvd": ("boulevard", "bd"),
    "dr": ("drive",),
    "ln": ("lane",),
    "pkwy": ("parkway",),
    "hwy": ("highway",),
    "pl": ("place", "plaza", "platz", "plads"),
    "sq": ("square",),
    "ct": ("court",),
    "jr": ("jiron",),
    "way": (),
}
_DIRECTIONS = {
    "n": ("north",),
    "s": ("south",),
    "e": ("east",),
    "w": ("west",),
    "ne": ("northeast",),
    "nw": ("northwest",),
    "se": ("southeast",),
    "sw": ("southwest",),
}
_SHORT = {long: short for short, longs in (_KINDS | _DIRECTIONS).items() for long in longs}
_MOST_LINES, _MOST_WORDS = 8, 16  # that are read of an address, and of each line
_UNIT = re.compile(r"(?:\b(?:ste|suite|unit)\b\.?\s*#?|#)\s*(?:[\w-]*\d[\w-]*|\w\b)", re.IGNORECASE)
_HOUSE = re.compile(r"(\d+)[a-z]?")
_COMPOUND = re.compile(r"(?<=\w\w)str(?:asse)?\b")  # Hauptstraße, Hauptstr.


@dataclass(frozen=True)
class _Line:
    """What stands between two commas of an address."""

    names: frozenset[str]
    kinds: frozenset[str]
    directions: frozenset[str]
    numbers: frozenset[str]

    def contradicts(self, other: "_Line") -> bool:
        pairs = (self.kinds, other.kinds), (self.directions, other.directions), (self.numbers, other.numbers)
        return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)


def address_evidence(written: str, place: Details, towns: Iterable[str] = ()) -> Evidence:
    """Compare an address, or any part of one, with a place's. `towns` are more names for its town."""
    if place.address and spell(written) == spell(place.address):
        return Evidence.SAME_HOUSE
    lines = _lines(written)
    words = _long(word for line in lines for word in line.names)
    known = (_long(line.names) for town in (place.city or "", *towns) for line in _lines(town)[:1])
    town = frozenset[str]().union(*(name for name in known if name <= words))
    streets = [_street(line, own, words, town) for line in lines for own in _lines(place.address or "")]
    if any(found is not None for found in streets):
        return max(found for found in streets if found is not None)
    if any(line.kinds or (line.numbers and _long(line.names) - town) for line in lines):
        return Evidence.OTHER_STREET if place.address else _without_street(lines, place, town)
    if town:  # a district would come before it, and a region or a country after
        return Evidence.SAME_TOWN if _long(lines[0].names) <= town else Evidence.UNCLEAR_ADDRESS
    return Evidence.OTHER_TOWN if lines and (place.city or place.address) else Evidence.UNCLEAR_ADDRESS


def closest(written: str, places: Iterable[Place]) -> list[Place]:
    """Give the places that agree best with an address, if any agrees."""
    found = [(address_evidence(written, place), place) for place in places]
    best = max([Evidence.SAME_TOWN, *(level for level, _ in found)])
    return [place for level, place in found if level is best]


def abbreviated(text: str) -> str:
    """In one spelling: "North Mill Road" is "n mill rd", and "Hauptstraße" is "haupt st"."""
    return " ".join(_SHORT.get(word, word) for word in _COMPOUND.sub(" st", spell(text)).split())


def without_direction(abbreviated_street: str) -> str:
    """Drop the compass words from an `abbreviated` street, unless they are its name, as in "n st"."""
    rest = [word for word in abbreviated_street.split() if word not in _DIRECTIONS]
    return " ".join(rest) if set(rest) - _KINDS.keys() else abbreviated_street


def _street(line: _Line, own: _Line, words: frozenset[str], town: frozenset[str]) -> Evidence | None:
    """None unless the two lines name one street."""
    if not line.names:
        return Evidence.SAME_STREET if not words and line.numbers & own.numbers else None
    said = line.names - town
    if not own.names or not (own.names <= line.names or (said and said <= own.names)):
        return None
    if not (said or line.kinds or line.numbers):  # it is the town, which the street is named for
        return None
    if line.contradicts(own):
        return Evidence.OTHER_STREET
    if _long(said - own.names) or (words - own.names and not town):
        return Evidence.UNCLEAR_ADDRESS
    if line.numbers & own.numbers:
        return Evidence.SAME_HOUSE
    return Evidence.SAME_STREET if line.kinds or line.directions or town else Evidence.SAME_TOWN


def _without_street(lines: tuple[_Line, ...], place: Details, town: frozenset[str]) -> Evidence:
    """For a street address, against a listing that has none."""
    names_a_town = any(_long(line.names) for line in lines[1:])
    return Evidence.OTHER_TOWN if place.city and names_a_town and not town else Evidence.UNCLEAR_ADDRESS


def _long(words: Iterable[str]) -> frozenset[str]:
    """Less the letters of a state or a postal district, as in "København K"."""
    return frozenset(word for word in words if len(word) > 2 or not word.isascii())


@lru_cache(maxsize=1024)
def _lines(address: str) -> tuple[_Line, ...]:
    # A house number may stand apart from its street: "12, Rue Oberkampf", "Calle Mayor, 12".
    address = re.sub(r"^(\d+\w?),|,\s*(\d{1,3}\w?)\s*(?=,|$)", r" \1\2 ", _UNIT.sub(" ", address))
    lines = []
    for part in address.replace(".", ". ").split(",")[:_MOST_LINES]:
        words = set(abbreviated(part).split()[:_MOST_WORDS])
        houses = {word: found[1] for word in words if (found := _HOUSE.fullmatch(word))}
        rest = frozenset(words - houses.keys())
        kinds, directions = rest.intersection(_KINDS), rest.intersection(_DIRECTIONS)
        names = rest - kinds - directions or directions or kinds  # as in North Street
        if words:
            lines.append(_Line(names, kinds, directions, frozenset(houses.values())))
    return tuple(lines)
