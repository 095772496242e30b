"""The one comparator for "is this the same place?".

It serves the map's refresh, the joining of sources, members' uploads and links, and added places. Each of
those only finds candidates, and says what it alone knows, such as whether an id is the same.
"""

import math
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property

from core.matching.names import (
    cuisine_evidence,
    is_other_venue,
    is_part_of,
    name_evidence,
    says_food,
    shares_rare_words,
)
from core.places.addresses import address_evidence
from core.places.area import distance_km
from core.places.confidence import Confidence, Evidence
from core.places.hours import Point
from core.places.place import Details

SAME_DOOR_KM, NEXT_DOOR_KM, SAME_BLOCK_KM, NEARBY_KM, MOVED_KM = 0.01, 0.06, 0.15, 0.5, 25.0
MISPLACED_KM = 3.0  # any farther, and the same address is more likely another town's

# Fields that say one thing between them, with the most that it counts for. A new tenant has the same
# premises, so these together never outweigh a name.
_CORRELATED = {("distance", "address", "id"): 4, ("phone", "website"): 3}
_ONE_DOOR = {Evidence.SAME_DOOR, Evidence.NEXT_DOOR, Evidence.SAME_HOUSE}
_SAME_PREMISES = {*_ONE_DOOR, Evidence.SAME_BLOCK}
_PHONE_DIGITS = 7  # the last ones, since a number comes with or without its prefixes


@dataclass(frozen=True)
class Comparison:
    evidence: tuple[Evidence, ...]
    """The name's comes first."""

    @cached_property
    def score(self) -> int:
        score = sum(one.weight for one in self.evidence)
        for fields, most in _CORRELATED.items():
            support = sum(one.weight for one in self.evidence if one.field in fields and one.weight > 0)
            score -= max(support - most, 0)
        return score

    @property
    def confidence(self) -> Confidence:
        """Certainty also needs a name that says nothing new, since the other fields may be out of date."""
        in_doubt = self.evidence[0] < Evidence.RESPELLED or Evidence.OTHER_CUISINE in self.evidence
        return min(Confidence.of(self.score), Confidence.SURE if in_doubt else Confidence.CERTAIN)

    @property
    def same_premises(self) -> bool:
        """Whether the coordinates or the house number agree."""
        return not _SAME_PREMISES.isdisjoint(self.evidence)


def compare(one: Details, other: Details, *known: Evidence) -> Comparison:
    """Weigh the evidence that two descriptions are of one place.

    `known` is what the caller has found. Of a name, the better finding counts; of an address, the caller's.
    """
    given = {evidence.field: evidence for evidence in known}
    name = max([*_names(one, other), given.get("name", Evidence.OTHER_NAME)])
    if name is Evidence.OTHER_NAME:
        return Comparison((name,))
    found = (
        name,
        given.get("id"),
        *_location(one, other, given),
        given.get("phone") if name is Evidence.FOOD_WORD_ADDED else None,
        *_contact(one, other),
        cuisine_evidence(one, other),
        _kind(one, other, name, given.get("kind")),
    )
    return Comparison(tuple(filter(None, found)))


def may_repeat(one: Details, other: Details, rare: Set[str]) -> bool:
    """Tell whether two listings are too alike for both to be places, though maybe not enough to be joined.

    At one door, a name with a slogan around it is more likely a repeat than a neighbour. Neighbours share the
    name of their town or their market, so a word in common counts only if it is `rare` in the area.
    The same house counts as one door even far off, since a source can put an address in the wrong spot.
    """
    same_house = Evidence.SAME_HOUSE in _location(one, other, {})
    extended = is_part_of(one.name, other.name) or shares_rare_words(
        one.name, other.name, rare, one_will_do=same_house
    )
    found = compare(one, other, *[Evidence.WORDS_ADDED] * extended)
    name, one_door = found.evidence[0], not _ONE_DOOR.isdisjoint(found.evidence)
    if one_door and not name < Evidence.WORDS_ADDED:
        return True
    return compare(one, other).confidence >= Confidence.LIKELY and name is not Evidence.SHARED_WORD


def km_apart(one: Point | None, other: Point | None) -> float:
    """Give the distance between two points, or infinity if either is unknown."""
    return float(distance_km(*one, *other)) if one and other else math.inf


def _names(one: Details, other: Details) -> Iterator[Evidence]:
    yield (main := name_evidence(one.name, other.name))
    if (
        one.name in other.other_names
        and other.name in one.other_names
        and not (one.former_names or other.former_names)
    ):
        yield Evidence.RESPELLED  # they have only changed places
    if main < Evidence.SECOND_NAME:
        for name, listing in ((one.name, other), (other.name, one)):
            for second in listing.other_names:
                if not name_evidence(name, second) < Evidence.FOOD_WORD_ADDED:
                    yield Evidence.FORMER_NAME if second in listing.former_names else Evidence.SECOND_NAME


def _location(one: Details, other: Details, given: dict[str, Evidence]) -> tuple[Evidence | None, ...]:
    address = given.get("address")
    if not address and one.address and other.address:
        address = address_evidence(one.address, other)
    km = km_apart(one.point, other.point)
    if math.isinf(km):
        return (address,)
    if km > SAME_BLOCK_KM:
        if given.get("id") is Evidence.SAME_ID and km <= MOVED_KM:
            return (Evidence.MOVED,)
        return Evidence.NEARBY if km <= NEARBY_KM else Evidence.FAR, address
    if address and address.weight < 0:  # the coordinates have settled the town
        address = Evidence.OTHER_ENTRANCE if address is Evidence.OTHER_STREET else None
    if km <= SAME_DOOR_KM:
        return Evidence.SAME_DOOR, address
    return Evidence.NEXT_DOOR if km <= NEXT_DOOR_KM else Evidence.SAME_BLOCK, address


def _contact(one: Details, other: Details) -> Iterator[Evidence]:
    if one.phone and other.phone:
        ours, theirs = (re.sub(r"\D", "", phone)[-_PHONE_DIGITS:] for phone in (one.phone, other.phone))
        yield Evidence.SAME_PHONE if ours == theirs else Evidence.OTHER_PHONE
    if one.website and other.website:
        ours, theirs = (
            re.sub(r"^https?://(www\.)?|/$", "", url.lower()) for url in (one.website, other.website)
        )
        if ours == theirs:
            yield Evidence.SAME_WEBSITE
        elif ours.partition("/")[0] != theirs.partition("/")[0]:
            yield Evidence.OTHER_WEBSITE


def _kind(one: Details, other: Details, name: Evidence, given: Evidence | None) -> Evidence | None:
    """The doubt that `one` serves food counts only where the names do not settle it."""
    if given is Evidence.MAY_NOT_SERVE_FOOD and not says_food(one.name):
        if is_other_venue(one.name) and name is not Evidence.SAME_NAME:
            return Evidence.OTHER_VENUE
        return given if name < Evidence.FOOD_WORD_ADDED else None
    return Evidence.OTHER_KIND if one.kind and other.kind and one.kind != other.kind else None
