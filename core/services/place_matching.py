"""Find which of a server's places a map link, or a row of an upload, describes.

This module gathers the candidates and the ways to read a row, and `core.matching.same_place` judges them.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from operator import attrgetter

import numpy as np

from core.language.stars import MAX_NAME
from core.matching.names import name_evidence, telling_words
from core.matching.same_place import NEXT_DOOR_KM, SAME_BLOCK_KM, Comparison, compare, km_apart
from core.places.addresses import address_evidence
from core.places.area import distance_km
from core.places.columns import Index
from core.places.confidence import Confidence, Evidence
from core.places.hours import Point
from core.places.map_links import Description
from core.places.place import Details, Place
from core.places.search import Match
from core.places.server_catalog import ServerCatalog
from core.places.spelling import spell
from core.services.app import ServerContext
from core.store import listings

_CLEAR_LEAD = 2  # in score, that the best candidate needs over the next
_NEAR_KM = 15  # `Description.near` can be 10 km off
_OUTSKIRTS_KM = 5  # past the last place, for a server with no area
_KM_A_DEGREE = 111  # of latitude
_ENOUGH_NAMES = 3
_MOST_WORDS = 12  # in a name that is searched for a branch
_BRANCH_WORDS = 4  # at the end of a name, that may be a street or a town

_CITIES = Index(lambda place: [place.city] if place.city else [])


class Outcome(Enum):
    """What to do with a row. Drafts of uploads store these values, and are sorted by them."""

    SURE = auto()  # save it
    GUESS = auto()  # offer the one candidate
    BRANCHES = auto()  # ask which of several
    MISSING = auto()  # offer to add it
    OUTSIDE = auto()  # of the server's area


@dataclass(frozen=True)
class Found:
    outcome: Outcome
    places: Sequence[Place] = ()
    """Likeliest first. For a missing place, its namesakes elsewhere."""
    confidence: Confidence = Confidence.NONE
    """Of the likeliest."""


async def match_link(context: ServerContext, link: Description) -> Found:
    catalog = context.catalog
    if link.osm_id and (place_id := await listings.place_listed_as(context.db, listings.MAP, link.osm_id)):
        if (place_id := catalog.redirect(place_id)) in catalog.places:
            return Found(Outcome.SURE, [catalog.places[place_id]], Confidence.CERTAIN)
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
        self._local_cities = _local_cities(rows, matches)
        self._towns = set(map(spell, [area, *self._cities, *self._local_cities]))
        self._knows_their_town = any(row.city and spell(row.city) in self._towns for row in rows)

    def find(self, row: Description, *known: Evidence) -> Found:
        """Match one row. `known` is evidence that holds whatever the candidate."""
        if row.point:
            return self._by_point(row, row.point, known)
        if row.near and self._outside(row.near, _NEAR_KM):
            return Found(Outcome.OUTSIDE)
        if not row.name:
            return Found(Outcome.MISSING)
        if row.near and (there := self._by_point(row, row.near, known)).outcome is Outcome.SURE:
            return there
        candidates = sorted(self._named_like(row.name), key=lambda place: km_apart(row.near, place.point))
        if found := self._choose(row, candidates, known):
            return found
        namesakes = self._namesakes(row.name)
        elsewhere = bool(namesakes) and all(self._address(row, p) is Evidence.OTHER_TOWN for p in namesakes)
        outside = self._other_town(row) or (row.city and elsewhere)
        return Found(Outcome.OUTSIDE if outside else Outcome.MISSING, namesakes)

    def _by_point(self, row: Description, point: Point, known: Sequence[Evidence]) -> Found:
        if not row.name:
            if pinned := self._within(point, NEXT_DOOR_KM):
                return Found(Outcome.BRANCHES if pinned[1:] else Outcome.GUESS, pinned, Confidence.POSSIBLE)
            return Found(Outcome.OUTSIDE if self._outside(point, SAME_BLOCK_KM) else Outcome.MISSING)
        neighbours = self._within(point, SAME_BLOCK_KM)
        namesakes = sorted(self._namesakes(row.name), key=lambda place: km_apart(point, place.point))
        if not neighbours and self._outside(point, SAME_BLOCK_KM):
            return Found(Outcome.OUTSIDE)
        found = self._choose(replace(row, point=point), neighbours + namesakes, known)
        return found or Found(Outcome.MISSING, namesakes)

    def _choose(
        self, row: Description, candidates: Iterable[Place], known: Sequence[Evidence]
    ) -> Found | None:
        """Take the best candidate only if it stands out, and otherwise leave the choice to the member."""
        weighed = {place: self._compare(row, place, known) for place in dict.fromkeys(candidates)}
        offered = [place for place, comparison in weighed.items() if comparison.confidence]
        if not offered:
            return None
        best, *others = offered = sorted(offered, key=lambda place: (-weighed[place].score, place.closed))
        confidence = weighed[best].confidence
        rivals = [place for place in others if weighed[best].score - weighed[place].score < _CLEAR_LEAD]
        if not row.point and weighed[best].score < Confidence.CERTAIN:  # "Roma" may be any of the Romas
            rivals = [
                place for place in others if place in rivals or weighed[place].score >= Confidence.LIKELY
            ]
        if confidence >= Confidence.SURE:
            return Found(Outcome.BRANCHES if rivals else Outcome.SURE, [best, *rivals], confidence)
        branches = any(name_evidence(best.name, place.name) is not Evidence.OTHER_NAME for place in others)
        return Found(Outcome.BRANCHES if rivals or branches else Outcome.GUESS, offered, confidence)

    def _compare(self, row: Description, place: Place, known: Sequence[Evidence]) -> Comparison:
        """Give the best comparison of any reading of the row with the place or a duplicate merged into it."""
        match = self._matches[row.name or ""]
        if place in match.places:
            sure = {Confidence.CERTAIN: Evidence.SAME_NAME, Confidence.SURE: Evidence.OBVIOUS_TYPO}
            known = [*known, sure.get(match.confidence, Evidence.LOOKS_ALIKE)]
        comparisons = (
            compare(_details(reading), listing, *known, *filter(None, [self._address(reading, listing)]))
            for listing in (place, *self._duplicates.get(place.id, ()))
            for reading in self._readings(row, listing)
        )
        return max(comparisons, key=attrgetter("score"))

    def _readings(self, row: Description, place: Place) -> Iterator[Description]:
        """A branch may end the name, as in "Pronto Mill Road", whether on the row or on the map."""
        name = row.name or ""
        for head, branch in _splits(name):
            if name_evidence(head, place.name).confidence < Confidence.LIKELY:
                continue
            evidence = address_evidence(branch, place, self._towns_of(place))
            if evidence.weight > 0 or _words(branch) <= _words(f"{row.address or ''} {row.city or ''}"):
                yield replace(row, name=head, address=row.address or branch)
            elif evidence is Evidence.OTHER_STREET and not (
                row.point or _words(branch) <= _words(place.name)
            ):
                yield replace(row, name=head, address=row.address or branch)
                return
        yield row
        if row.address and _words(name) < _words(place.name) == _words(f"{name} {row.address}"):
            yield replace(row, name=place.name, address=None)

    def _address(self, row: Description, place: Place) -> Evidence | None:
        """Without coordinates to compare, the listing has to bear out the address that a row gives."""
        written = ", ".join(filter(None, (row.address, row.city)))
        located = row.point and place.point
        if not written:
            return Evidence.UNCONFIRMED_ADDRESS if row.point and not located else None
        found = address_evidence(written, place, self._towns_of(place))
        if found is Evidence.OTHER_TOWN and row.city in self._local_cities and row.city not in self._cities:
            found = Evidence.UNCLEAR_ADDRESS
        return Evidence.UNCONFIRMED_ADDRESS if found is Evidence.UNCLEAR_ADDRESS and not located else found

    def _towns_of(self, place: Place) -> list[str]:
        if not place.city:
            return self._area + self._main_city
        return [] if self._area_is_a_city else self._area

    def _namesakes(self, name: str) -> list[Place]:
        match = self._matches[name]
        return list(match.places) if match.confidence >= Confidence.SURE else []

    def _named_like(self, name: str) -> list[Place]:
        """Give what a search found, and the places named by this name's words or by its beginning."""
        index, heads = self._catalog.names, [name, *(head for head, _ in _splits(name))]
        keys = dict.fromkeys(" ".join(telling_words(head)) for head in heads)
        found = [
            *self._matches[name].places,
            *(place for head in heads for place in index.exact(head).places),
        ]
        return found + [place for key in keys for place in index.with_words(key)]

    def _within(self, point: Point, km: float) -> list[Place]:
        """Give the places around a point, nearest first."""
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
        """Tell that a row is of another town, but only where other rows show what this one is called."""
        return bool(row.city and self._knows_their_town and spell(row.city) not in self._towns)


def _local_cities(rows: Sequence[Description], matches: Mapping[str, Match]) -> set[str]:
    """Find the rows' cities most of whose places are here: the map may say København for Copenhagen."""
    names = defaultdict(set)
    for row in rows:
        if row.city and row.name:
            names[row.city].add(row.name)
    here = {
        city: sum(matches[name].confidence >= Confidence.SURE for name in named)
        for city, named in names.items()
    }
    return {city for city, count in here.items() if count >= _ENOUGH_NAMES and 2 * count > len(names[city])}


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """Split a name before each of its last few words."""
    if len(words := name.split()) > _MOST_WORDS:
        return
    for at in range(len(words) - 1, max(len(words) - 1 - _BRANCH_WORDS, 0), -1):
        if not (branch := " ".join(words[at:])).isdigit():
            yield " ".join(words[:at]), branch


def _words(text: str) -> set[str]:
    return set(spell(text).split())


def _details(row: Description) -> Details:
    latitude, longitude = row.point or (None, None)
    return Details(name=row.name or "", latitude=latitude, longitude=longitude)
