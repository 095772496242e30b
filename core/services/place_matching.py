"""Which of a server's places a map link, or a row of an upload, describes."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.corpus.name_likeness import Likeness, likeness, share_a_word
from core.language.stars import MAX_NAME
from core.places.addresses import Agreement, agreement
from core.places.area import distance_km
from core.places.columns import Index
from core.places.confidence import Confidence
from core.places.hours import Point
from core.places.map_links import Description
from core.places.place import Place
from core.places.search import Match
from core.places.server_catalog import ServerCatalog
from core.places.spelling import spell
from core.services.app import ServerContext
from core.store import listings

SAME_DOOR_KM, SAME_BLOCK_KM = 0.002, 0.15  # as an export gives a point, and as another map does
_PIN_KM = 0.05  # from a dropped pin to the door that it means
_MISPLACED_KM = 0.5  # a namesake this close may be the place itself, put wrongly on one of the maps
_NEAR_KM = 15  # `Description.near` can be 10 km off
_OUTSKIRTS_KM = 5  # past the last place, for a server with no area
_KM_A_DEGREE = 111  # of latitude
_ENOUGH_NAMES = 3

_CITIES = Index(lambda place: [place.city] if place.city else [])


class Outcome(Enum):
    SURE = auto()
    GUESS = auto()
    BRANCHES = auto()  # it is one of them, and nothing says which
    MISSING = auto()
    OUTSIDE = auto()  # of the server's area


@dataclass(frozen=True)
class Found:
    outcome: Outcome
    places: Sequence[Place] = ()
    """Likeliest first. For a missing place, its namesakes elsewhere."""


async def match_link(context: ServerContext, link: Description) -> Found:
    catalog = context.catalog
    if link.osm_id and (place_id := await listings.place_listed_as(context.db, "osm", link.osm_id)):
        if (place_id := catalog.redirect(place_id)) in catalog.places:
            return Found(Outcome.SURE, [catalog.places[place_id]])
        return Found(Outcome.OUTSIDE)

    def match() -> Found:
        matches = {link.name: catalog.names.find(link.name[:MAX_NAME])} if link.name else {}
        return PlaceMatcher(catalog, [link], matches).find(link)

    return await asyncio.to_thread(match)


class PlaceMatcher:
    def __init__(
        self, catalog: ServerCatalog, rows: Sequence[Description], matches: Mapping[str, Match]
    ) -> None:
        """`matches` has what a search finds for each of the rows' names."""
        self._catalog, self._matches = catalog, matches
        self._duplicates = defaultdict(list)
        for duplicate, into in catalog.merged.items():
            self._duplicates[into].append(duplicate)
        self._cities = catalog.places.commonest(_CITIES)
        self._main_city = self._cities[:1] if catalog.single_area else []
        area = catalog.area.name.partition(",")[0] if catalog.area else ""
        self._area, self._area_is_a_city = [area], spell(area) in map(spell, self._cities)
        self._has_addresses = any(row.address for row in rows)
        self._local_cities = _local_cities(rows, matches)
        self._towns = set(map(spell, [area, *self._cities, *self._local_cities]))
        self._knows_their_town = any(row.city and spell(row.city) in self._towns for row in rows)

    def find(self, row: Description) -> Found:
        match = self._matches[row.name] if row.name else Match()
        if row.point:
            return self._by_point(row, row.point, match)
        if row.near and self._outside(row.near, _NEAR_KM):
            return Found(Outcome.OUTSIDE)
        if row.near and row.name and (there := self._by_point(row, row.near, match)).outcome is Outcome.SURE:
            return there
        if row.name and match.confidence < Confidence.LIKELY and (shorter := self._shorter_names(row.name)):
            match = Match(Confidence.POSSIBLE, tuple(dict.fromkeys([*shorter, *match.places])))
        if not match.places:
            return Found(Outcome.OUTSIDE if self._other_town(row) else Outcome.MISSING)
        sure, places = match.confidence >= Confidence.SURE, list(match.places)
        if row.address or row.city:
            levels = [self._agreement(row, place) for place in places]
            if (best := max(levels)) < Agreement.UNKNOWN:
                elsewhere = best is Agreement.OTHER_TOWN or self._other_town(row)
                return Found(Outcome.OUTSIDE if row.city and elsewhere else Outcome.MISSING, places)
            sure &= best > Agreement.UNKNOWN
            places = [place for place, level in zip(places, levels, strict=True) if level is best]
        if match.confidence < Confidence.SURE or len(places) == 1:
            return Found(Outcome.SURE if sure else Outcome.GUESS, places)
        return self._branch(row, places)

    def _branch(self, row: Description, places: list[Place]) -> Found:
        if near := row.near:
            places.sort(key=lambda place: km_between(near, place))
        likeliest = [place for place in places if not place.address]
        if not (self._has_addresses and not row.address and len(likeliest) == 1):
            # Only a guess, since an old rating may well be of the closed branch.
            likeliest = [place for place in places if not place.closed]
        if len(likeliest) == 1:
            return Found(Outcome.GUESS, list(dict.fromkeys(likeliest + places)))
        return Found(Outcome.BRANCHES, places)

    def _by_point(self, row: Description, point: Point, match: Match) -> Found:
        """Two maps seldom spell a name alike, so any place at the spot with much the same name will do."""
        if not row.name:
            pinned = self._within(point, _PIN_KM)
            return Found(Outcome.GUESS if pinned else Outcome.MISSING, pinned)
        name = _without_whereabouts(row.name, f"{row.address or ''} {row.city or ''} {self._area[0]}")
        namesakes = match.places if match.confidence >= Confidence.SURE else ()
        likenesses = {
            place: Likeness.SAME if place in namesakes else self._likeness({row.name, name}, place)
            for place in self._within(point, SAME_BLOCK_KM)
        }
        best = max([Likeness.SIMILAR, *likenesses.values()])
        if same := [place for place, level in likenesses.items() if level is best]:
            same = [place for place in same if km_between(point, place) <= SAME_DOOR_KM] or same
            if len(same) > 1:
                return self._branch(row, same)
            other_street = self._agreement(row, same[0]) is Agreement.OTHER_STREET
            return Found(Outcome.GUESS if other_street else Outcome.SURE, same)
        if not likenesses and self._outside(point, SAME_BLOCK_KM):
            return Found(Outcome.OUTSIDE)
        namesakes = tuple(sorted(namesakes, key=lambda place: km_between(point, place)))
        related = [
            place
            for place, level in likenesses.items()
            if level or place in match.places or share_a_word(row.name, place.name)
        ]
        related += [p for p in namesakes if p.latitude is None or km_between(point, p) <= _MISPLACED_KM]
        return Found(Outcome.GUESS, related) if related else Found(Outcome.MISSING, namesakes)

    def _shorter_names(self, name: str) -> list[Place]:
        """The places called "Kanalen", for "Restaurant Kanalen" or "Kanalen Christianshavn"."""
        words = name.split()
        parts = (" ".join(words[start:end]) for start in (0, 1) for end in (None, -1, -2) if start or end)
        named = (place for part in parts if part for place in self._catalog.names.exact(part).places)
        return [place for place in named if likeness(name, place.name)]

    def _within(self, point: Point, km: float) -> list[Place]:
        """Nearest first."""
        places = self._catalog.places
        rows = np.flatnonzero(np.abs(places.latitudes - point[0]) <= km / _KM_A_DEGREE)
        away = distance_km(*point, places.latitudes[rows], places.longitudes[rows])
        ids = places.ids[rows[np.argsort(away)]][: np.count_nonzero(away <= km)].tolist()
        return [places[id_] for id_ in ids if not places[id_].removed]

    def _outside(self, point: Point, margin_km: float) -> bool:
        if area := self._catalog.area:
            return bool(area.distance_km(*point) > area.radius_km + margin_km)
        away = distance_km(*point, *self._catalog.places.coordinates)
        return not (np.isnan(away).all() or (away <= _OUTSKIRTS_KM + margin_km).any())

    def _other_town(self, row: Description) -> bool:
        """Only where other rows show what the sheet calls this town."""
        return bool(row.city and self._knows_their_town and spell(row.city) not in self._towns)

    def _listings(self, place: Place) -> list[Place]:
        return [place, *self._duplicates.get(place.id, ())]

    def _likeness(self, names: set[str], place: Place) -> Likeness:
        return max(
            likeness(name, other)
            for name in names
            for listing in self._listings(place)
            for other in (listing.name, *listing.other_names)
            if other not in listing.former_names
        )

    def _agreement(self, row: Description, place: Place) -> Agreement:
        return max(self._listing_agreement(row, listing) for listing in self._listings(place))

    def _listing_agreement(self, row: Description, place: Place) -> Agreement:
        towns = self._area + self._main_city if not place.city else [] if self._area_is_a_city else self._area
        level = agreement(", ".join(filter(None, (row.address, row.city))), place, towns)
        if level is Agreement.OTHER_TOWN and row.city in self._local_cities and row.city not in self._cities:
            return Agreement.UNKNOWN
        return level


def _local_cities(rows: Sequence[Description], matches: Mapping[str, Match]) -> set[str]:
    """Those most of whose places are here: the map may say København where a sheet says Copenhagen."""
    names = defaultdict(set)
    for row in rows:
        if row.city and row.name:
            names[row.city].add(row.name)
    here = {
        city: sum(matches[name].confidence >= Confidence.SURE for name in named)
        for city, named in names.items()
    }
    return {city for city, count in here.items() if count >= _ENOUGH_NAMES and 2 * count > len(names[city])}


def _without_whereabouts(name: str, address: str) -> str:
    """A listing often ends its name with its street or town, as in "Alba Copenhagen"."""
    words, whereabouts = name.split(), {"", *spell(address).split()}
    while len(words) > 1 and spell(words[-1]) in whereabouts and not words[-1].isdigit():
        words.pop()
    return " ".join(words)


def km_between(point: Point, place: Place) -> float:
    return float(distance_km(*point, *place.point)) if place.point else np.inf
