"""The places of one server: those in its area, with its additions, corrections and merges."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import cached_property
from itertools import chain, compress
from types import MappingProxyType
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Mask
from core.errors import DinecastError
from core.places.addresses import abbreviated
from core.places.area import Area, distance_km
from core.places.catalog import Catalog
from core.places.columns import MAY_HAVE_CLOSED, Column
from core.places.confidence import Confidence
from core.places.hours import Opening, Point, Spell, open_spells, opening, time_zone
from core.places.landmarks import Landmark, Landmarks
from core.places.open_times import OpenTimes, Timetable
from core.places.place import Correction, Place
from core.places.search import Match, NameIndex, Spellings, names_of
from core.places.spelling import fold, spelled_out
from core.places.surroundings import Surroundings

ONE_AREA_KM, ONE_AREA_SHARE = 60, 0.9  # data with this share this close to its middle needs no `setup`
_REFERENCE = re.compile(r"dinecast#(\d{1,12})")
_LIST_NUMBER = re.compile(r"#\s?\d+\.?")
_SERVER = Column(lambda place: place.server_id or 0, np.int64)
_NAMES = Column(lambda place: tuple(names_of([place])))  # so that the tables of all areas share the pairs


def reference(place_id: int) -> str:
    """What autocomplete and an export give for a place. Nobody would type it by chance."""
    return f"dinecast#{place_id}"


def referred_to(text: str) -> int | None:
    return int(found[1]) if (found := _REFERENCE.fullmatch(text)) else None


def added_by(server: int | None, catalog: Catalog) -> list[Place]:
    return catalog.at(catalog.column(_SERVER) == server) if server else []


class Listed:
    """The imported places of one area, and their names. No member's edit changes them, so they are shared."""

    def __init__(self, catalog: Catalog, area: Area | None) -> None:
        inside = catalog.column(_SERVER) == 0
        if area:
            unlocated, area_name = np.isnan(catalog.latitudes), fold(area.name)
            held = area.holds(*catalog.coordinates)
            held[unlocated] = [fold(place.city or "") in area_name for place in catalog.at(unlocated)]
            inside &= held
        self.area, self.places = area, catalog.edited(keep=inside)
        nearest_first = np.argsort(_survey(self.places, area)[2], kind="stable")
        self.spellings = Spellings().extended(list(chain(*self.places.column(_NAMES)[nearest_first])))


class ServerCatalog:
    """Immutable, and slow enough to build that it belongs in a thread."""

    def __init__(
        self,
        listed: Listed,
        added: Sequence[Place] = (),
        corrections: Mapping[int, Correction] = MappingProxyType({}),
        landmarks: Sequence[Landmark] = (),
        vouched: frozenset[int] = frozenset(),
    ) -> None:
        """`vouched` has the places that may have closed, but that the server has seen a member vouch for."""
        self.vouched = vouched
        self.area, self._mapped = listed.area, landmarks
        if self.area and landmarks:
            inside = self.area.holds(*np.array([landmark.point for landmark in landmarks]).T)
            self._mapped = list(compress(landmarks, inside))
        self.surroundings = Surroundings(self._mapped)
        kept_open = vouched.union(filter(None, (said.merged_into for said in corrections.values())))
        imported = [listed.places[id_] for id_ in kept_open.union(corrections) if id_ in listed.places]
        own = {p.id: corrections[p.id].apply(p) if p.id in corrections else p for p in (*imported, *added)}
        own |= {id_: own[id_].vouched_for() for id_ in kept_open if id_ in own}
        self._redirects = _resolve_merges(corrections, lambda id_: id_ in own or id_ in listed.places)
        self.merged = {own[id_]: into for id_, into in self._redirects.items()}
        kept = (place for place in own.values() if place.id not in self._redirects)
        self.places = listed.places.edited(kept, ~np.isin(listed.places.ids, list(self._redirects)))

        self.centre, self.single_area, self.distances = _survey(self.places, self.area)
        self.zone = time_zone(self.centre)
        self.nearest_first = np.argsort(self.distances, kind="stable")
        """The rows of `places`, in the order that breaks ties."""
        spelt = set(names_of(imported))
        spellings = listed.spellings.extended([name for name in names_of(own.values()) if name not in spelt])
        self.names = NameIndex(self.places, spellings, self.merged)

    @classmethod
    def of(cls, catalog: Catalog, landmarks: Sequence[Landmark] = ()) -> Self:
        """Every imported place, as it is outside any server."""
        return cls(Listed(catalog, None), landmarks=landmarks)

    @cached_property
    def landmarks(self) -> Landmarks:
        """Built at the first use, so reach it from a thread."""
        return Landmarks(self._mapped, self.places, self.names, self.centre)

    def suggestible(self, vouched: Collection[int] = ()) -> Mask:
        """Tell which places a list, a pick or a question may offer unasked.

        `vouched` adds what one member has vouched for in private, for a list of their own.
        """
        places, found = self.places, self.places.suggestible.copy()
        if vouched and (doubtful := places.column(MAY_HAVE_CLOSED)).any():
            rows = np.flatnonzero(doubtful & np.isin(places.ids, list(vouched)))
            found[rows] = [place.vouched_for().suggestible for place in places.at(rows)]
        return found

    def place(self, place_id: int) -> Place:
        if (place_id := self.redirect(place_id)) not in self.places:
            raise DinecastError("That place is not one of this server's.")
        return self.places[place_id]

    def find(self, typed: str, among: Collection[int] | None = None, *, exactly: bool = False) -> Match:
        """Open branches stand in for closed ones, except in a search `among` given places."""
        typed = typed.strip()
        wanted = None if among is None else set(map(self.redirect, among))
        if (place_id := referred_to(typed)) is not None:
            place = self.place(place_id)
            return Match(Confidence.CERTAIN, (place,)) if wanted is None or place.id in wanted else Match()
        if _LIST_NUMBER.fullmatch(typed) and all(p.name != typed for p in self.names.exact(typed).places):
            raise DinecastError(
                f"I cannot tell which list {typed} is from. Type the place's name, or just the start of it."
            )
        names = self.names if wanted is None else self.names.among(wanted)
        match = names.find(typed, exactly=exactly)
        match = match.preferring_open() if wanted is None else match
        if match.only(Confidence.SURE) and not names.exact(typed).places and _has_words_over(typed, match):
            return Match(Confidence.LIKELY, match.places)
        return match

    def distance_km(self, place: Place) -> float | None:
        if place.id not in self.places:
            return None
        km = self.distances[self.places.rows(np.array([place.id]))[0]]
        return None if np.isnan(km) else float(km)

    def opening(self, place: Place, at: datetime) -> Opening | None:
        return opening(*self._timetable(place), at)

    def open_spells(self, place: Place, day: date) -> list[Spell] | None:
        hours, near = self._timetable(place)
        return open_spells(hours, near, day) if hours else None

    @cached_property
    def open_times(self) -> OpenTimes:
        return OpenTimes(map(self._timetable, self.places))

    def _timetable(self, place: Place) -> Timetable:
        if self.single_area or place.latitude is None or place.longitude is None:
            return place.hours, self.centre
        return place.hours, (round(place.latitude, 1), round(place.longitude, 1))

    def home_of(self, rated: Iterable[int]) -> Area | None:
        """Where the places span many towns: the one that people with these ratings eat in."""
        if self.single_area:
            return None
        middle, _ = _middle(Catalog(self.places[id_] for id_ in set(rated) if id_ in self.places))
        point = middle or self.centre
        return Area("home", *point, ONE_AREA_KM) if point else None

    def redirect(self, place_id: int) -> int:
        return self._redirects.get(place_id, place_id)

    def redirected(self, ratings: Mapping[int, float]) -> Mapping[int, float]:
        """A rating of a duplicate counts for the place that it was merged into. The latest wins."""
        return {self.redirect(id_): stars for id_, stars in ratings.items()} if self._redirects else ratings


def _resolve_merges(corrections: Mapping[int, Correction], known: Callable[[int], bool]) -> dict[int, int]:
    """Where each duplicate leads in the end, since the place it was merged into may be merged as well."""
    steps = {
        id_: into for id_, c in corrections.items() if (into := c.merged_into) and known(id_) and known(into)
    }
    ends = {}
    for start in steps:
        path = [start]
        while (onward := steps.get(path[-1])) and onward not in path:
            path.append(onward)
        if path[-1] not in steps:
            ends[start] = path[-1]
    return ends


def _survey(places: Catalog, area: Area | None) -> tuple[Point | None, bool, NDArray[np.float64]]:
    """The centre, whether the places make up one area, and each one's km from it.

    A distance is NaN where it is unknown, or where the places span many towns.
    """
    centre, single_area = ((area.latitude, area.longitude), True) if area else _middle(places)
    if centre and single_area:
        return centre, single_area, distance_km(*centre, *places.coordinates)
    return centre, single_area, np.full(len(places), np.nan)


def _middle(places: Catalog) -> tuple[Point | None, bool]:
    """The middle of the places, and whether they make up one area."""
    latitudes, longitudes = (axis[~np.isnan(places.latitudes)] for axis in places.coordinates)
    if not len(latitudes):
        return None, True
    middle = float(np.median(latitudes)), float(np.median(longitudes))
    km = distance_km(*middle, latitudes, longitudes)
    if np.mean(km <= ONE_AREA_KM) >= ONE_AREA_SHARE:
        return middle, True
    return (float(latitudes[km.argmin()]), float(longitudes[km.argmin()])), False


def _has_words_over(typed: str, match: Match) -> bool:
    """Say whether any typed word is in neither the place's name nor its address, as "not" would be."""
    place = match.places[0]
    listed = " ".join(filter(None, [place.name, *place.other_names, place.address, place.city]))
    known = abbreviated(f"{listed} {spelled_out(listed)}").replace(" ", "")
    words = [word for word in abbreviated(typed).split() if word not in ("at", "on", "in", "the")]
    mistyped = int(match.confidence is Confidence.SURE)  # such a match has one slip in the name
    return sum(word.isalpha() and word not in known for word in words) > mistyped
