"""Somewhere to be near: a district, station, street, town or restaurant, found by its name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.places.addresses import abbreviated, without_direction
from core.places.area import distance_km
from core.places.catalog import Catalog
from core.places.confidence import Confidence
from core.places.fields import coordinates
from core.places.hours import Point
from core.places.place import Place
from core.places.search import NameIndex
from core.places.spelling import in_latin, spelled_out


class LandmarkKind(StrEnum):
    """Where a name is of several kinds, the earliest is meant."""

    DISTRICT = "district"
    TOWN = "town"
    STATION = "station"
    SPOT = "spot"  # such as a square, an island or a hamlet
    POSTAL_TOWN = "postal town"  # as the restaurants' addresses have it
    STREET = "street"
    REGION = "region"
    RESTAURANT = "restaurant"


@dataclass(frozen=True, slots=True)
class Landmark:
    name: str
    latitude: float
    longitude: float
    kind: LandmarkKind = LandmarkKind.SPOT
    other_names: tuple[str, ...] = ()

    @property
    def point(self) -> Point:
        return self.latitude, self.longitude

    @property
    def latin_name(self) -> str:
        """Its English name, where its own is in another script."""
        return in_latin(self.name, self.other_names)


_RANK = {kind: rank for rank, kind in enumerate(LandmarkKind)}
_EXTENT_KM = {LandmarkKind.STREET: 3, LandmarkKind.POSTAL_TOWN: 25}  # points this close are one landmark
_ONE_SPOT_KM = 1
_ONE_TYPO, _TWO_TYPOS = 5, 12  # letters that a name needs for each to be forgiven

_CENTRE = re.compile(r"((city|town) )?(centre|center|downtown)")
_COORDINATES = re.compile(r"(-?\d{1,2}\.\d+)[,\s]\s*(-?\d{1,3}\.\d+)")
_STATION = re.compile(r"( (train|railway|metro|subway|tube|underground))? (station|metro|st)$")
_THE_STATION = re.compile(r"((main|central) )?((train|railway|rail) )?station|hbf|hauptbahnhof")
# How a town's main station is named, as `_keys` spells it. "København H" is Danish, and "Malmö C" Swedish.
_MAIN_STATION_NAME = re.compile(
    r"\b(central|centrale|centraal|hbf|hb|termini|glowny|glowna|hlavni|union station)\b"
    r"|hauptbahnhof|hovedbane|centralstation|sentralstasjon| [hc]$"
)
_HOUSE_NUMBER = re.compile(r"^\d[\d/-]*[a-z]?,?\s+|,?\s+\d[\d/-]*\s?[a-z]?$", re.IGNORECASE)
_POSTAL_DISTRICT = re.compile(r" [A-ZØ]{1,2}$")  # København NV


class Landmarks:
    """Those of one server: the map's, and the streets and towns in its restaurants' addresses."""

    def __init__(
        self, mapped: Iterable[Landmark], places: Catalog, restaurants: NameIndex, centre: Point | None
    ) -> None:
        self._restaurants, self._centre = restaurants, centre
        by_key = defaultdict(list)
        for landmark in (*mapped, *(landmark for place in places for landmark in _in_address(place))):
            for key in {key for name in (landmark.name, *landmark.other_names) for key in _keys(name)}:
                by_key[key].append(landmark)
        self._keys = list(by_key)
        self._unspaced: dict[str, list[Landmark]] = defaultdict(list)
        self._streets: dict[str, list[Landmark]] = defaultdict(list)  # by their names without a direction
        for key, landmarks in by_key.items():
            self._unspaced[key.replace(" ", "")] += landmarks
            self._streets[without_direction(key)] += _of_kind(LandmarkKind.STREET, landmarks)

    def find(self, text: str) -> Landmark | None:
        """A name or a street address, perhaps with a comma and its town; or a latitude and a longitude."""
        if numbers := _COORDINATES.fullmatch(text := text.strip()):
            latitude, longitude = coordinates(*map(float, numbers.groups()))
            return None if latitude is None or longitude is None else Landmark(text, latitude, longitude)
        if found := self._find(text, self._centre):
            return found
        name, *rest = text.split(",")
        town = next(filter(None, (self._find(part, self._centre) for part in rest[:2])), None)
        return self._find(name, town.point if town else self._centre) if rest else None

    def exact(self, typed: str) -> Landmark | None:
        """Find a name as it is written, or the main station. Far quicker than a search that fails."""
        keys = _keys(typed)
        known = (
            self._with_keys(keys)
            or any(map(_THE_STATION.fullmatch, keys))
            or any(map(_CENTRE.fullmatch, keys))
        )
        return self._find(typed, self._centre) if known or self._restaurants.exact(typed).places else None

    def _find(self, typed: str, around: Point | None) -> Landmark | None:
        if not (keys := _keys(typed)):
            return None
        found = self._with_keys(keys) or _at(self._restaurants.exact(typed).places)
        if not found and self._centre and _CENTRE.fullmatch(keys[0]):
            return Landmark("the centre", *self._centre)
        if not found and _THE_STATION.fullmatch(keys[0]):
            found = self._main_stations()
            return _likeliest(found, around) if found else None
        found = found or self._street(typed) or self._station(keys) or self._alike(keys)
        found = found or self._restaurant_like(typed)
        return _likeliest(found, around) if found else None

    def _station(self, keys: Sequence[str]) -> list[Landmark]:
        """Find "Nørreport station" or, failing a station, whatever it would be named for."""
        names = [_STATION.sub("", key) for key in keys if _STATION.search(key)]
        found = self._with_keys(names) or self._mistyped(names)
        return _of_kind(LandmarkKind.STATION, found) or found

    def _main_stations(self) -> list[Landmark]:
        """Find the stations whose names call them the main one, or else a town's, or else the only one."""
        stations = _of_kind(LandmarkKind.STATION, self._with_keys(self._keys))
        named_main = self._with_keys(filter(_MAIN_STATION_NAME.search, self._keys))
        towns = {LandmarkKind.TOWN, LandmarkKind.POSTAL_TOWN}
        named_for_town = [
            station
            for station in stations
            if any(namesake.kind in towns for namesake in self._with_keys(_keys(station.name)))
        ]
        return _of_kind(LandmarkKind.STATION, named_main) or named_for_town or _if_one_name(stations)

    def _street(self, typed: str) -> list[Landmark]:
        """Find a street that was typed with a house number, or without its "West" or "North"."""
        street, numbers = _HOUSE_NUMBER.subn("", typed.strip())
        keys = _keys(street)
        found = self._with_keys(keys) or [one for key in keys for one in self._streets.get(key, ())]
        return found or (self._mistyped(keys) if numbers else [])

    def _alike(self, keys: Sequence[str]) -> list[Landmark]:
        """Find a name that was mistyped, or else the only name that holds these whole words."""
        if (found := self._mistyped(keys)) or len(keys[0]) < _ONE_TYPO:
            return found
        words = f" {keys[0]} "
        return _if_one_name(self._with_keys(key for key in self._keys if words in f" {key} "))

    def _mistyped(self, keys: Iterable[str]) -> list[Landmark]:
        near = [
            (edits, known)
            for key in keys
            if (allowed := (len(key) >= _ONE_TYPO) + (len(key) >= _TWO_TYPOS))
            for known, edits, _ in process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=allowed)
            if re.findall(r"\d+", known) == re.findall(r"\d+", key)  # 41st Street is not 51st Street
        ]
        return _if_one_name(self._with_keys(known for edits, known in near if edits == min(near)[0]))

    def _restaurant_like(self, typed: str) -> list[Landmark]:
        """One restaurant or chain; or several close together, which are then named for the spot."""
        match = self._restaurants.find(typed)
        found = (
            _at(match.places)
            if match.confidence >= Confidence.LIKELY and len(typed.strip()) >= _ONE_TYPO
            else []
        )
        together = all(distance_km(*found[0].point, *other.point) <= _ONE_SPOT_KM for other in found)
        return found if together else _if_one_name(found)

    def _with_keys(self, keys: Iterable[str]) -> list[Landmark]:
        return [landmark for key in keys for landmark in self._unspaced.get(key.replace(" ", ""), ())]


@lru_cache(maxsize=100_000)
def _keys(name: str) -> tuple[str, ...]:
    """With its accents left off, and then with them written as ae, oe, ue and aa."""
    keys = (abbreviated(written).removeprefix("the ") for written in (name, spelled_out(name)))
    return tuple(filter(None, dict.fromkeys(keys)))


def street_of(place: Place) -> str | None:
    """Return the start of a place's address, less its house number."""
    return _HOUSE_NUMBER.sub("", place.address.split(",")[0]) if place.address else None


def _in_address(place: Place) -> Iterator[Landmark]:
    if place.latitude is None or place.longitude is None:
        return
    if street := street_of(place):
        yield Landmark(street, place.latitude, place.longitude, LandmarkKind.STREET)
    for town in {place.city, _POSTAL_DISTRICT.sub("", place.city)} if place.city else ():
        yield Landmark(town, place.latitude, place.longitude, LandmarkKind.POSTAL_TOWN)


def _at(places: Iterable[Place]) -> list[Landmark]:
    return [
        Landmark(place.name, place.latitude, place.longitude, LandmarkKind.RESTAURANT)
        for place in places
        if place.latitude is not None and place.longitude is not None
    ]


def _of_kind(kind: LandmarkKind, landmarks: Iterable[Landmark]) -> list[Landmark]:
    return [landmark for landmark in landmarks if landmark.kind is kind]


def _of_first_kind(found: Sequence[Landmark]) -> list[Landmark]:
    first = min((_RANK[landmark.kind] for landmark in found), default=0)
    return [landmark for landmark in found if _RANK[landmark.kind] == first]


def _if_one_name(found: list[Landmark]) -> list[Landmark]:
    """A loose match that could be either of two names is none."""
    return found if len({_keys(landmark.name)[:1] for landmark in _of_first_kind(found)}) == 1 else []


def _likeliest(found: Sequence[Landmark], around: Point | None) -> Landmark:
    """The one of the first kind that is closest to `around`. Of a street or a postal town, its middle."""
    found = _of_first_kind(found)
    points = np.array([landmark.point for landmark in found])
    latitudes, longitudes = points.T

    def km_from(point: Point) -> np.ndarray:
        return distance_km(*point, latitudes, longitudes)

    closest = found[km_from(around or found[0].point).argmin()]
    middle = np.median(points[km_from(closest.point) <= _EXTENT_KM.get(closest.kind, 0)], axis=0)
    return found[int(km_from(tuple(middle)).argmin())]
