"""Decide which of an import's listings are restaurants that the store already knows.

This module finds the pairs that are worth comparing, and `core.matching.same_place` judges them. A wrong
match hands one restaurant another's ratings, and a missed one only leaves a duplicate that an admin can
merge. So every doubt ends in a new place.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from operator import attrgetter

import numpy as np

from core.matching.names import name_keys, telling_words
from core.matching.same_place import (
    MISPLACED_KM,
    NEARBY_KM,
    SAME_BLOCK_KM,
    Comparison,
    compare,
    km_apart,
    may_repeat,
)
from core.places.area import EARTH_RADIUS_KM, Area
from core.places.confidence import Confidence, Evidence
from core.places.place import OVERTURE, Details, Listing
from core.places.spelling import spell
from core.store.listings import MAP, MEMBER, Changes, StoredListing

_RARE = 5  # a word in no more listings than this is one restaurant's own

Coverage = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Which of these latitudes and longitudes an import would have listed a restaurant at."""

Pair = tuple[int, StoredListing]
"""A position among the incoming listings, and a stored listing that it may be."""

Twins = list[tuple[list[int], list[StoredListing]]]
"""Groups of incoming and stored listings that have one name, address and spot."""


def reconcile(
    source: str,
    incoming: Sequence[Listing],
    known: Sequence[StoredListing],
    covers: Coverage | None = None,
    server_areas: Mapping[int, Area] = {},
) -> Changes:
    """Match listings and places one to one, the surest pairs first.

    The source's other listings are dropped if this import covers them, and by default it covers everywhere.
    """
    own = [old for old in known if old.source == source]
    twins = _twins(incoming, [old for old in own if not old.dropped])
    renumbered = _renumbered(incoming, twins, own)
    unmatched, matched, uncertain = dict(enumerate(incoming)), dict[int, Listing](), []

    outranked = {old.place for old in known if not old.dropped and _outranks(old.source, source)}

    def weigh(position: int, old: StoredListing) -> Comparison:
        new = incoming[position]
        if old.source != source or renumbered:
            return compare(new, old)
        history = [Evidence.FIRST_PHONE] if new.phone and not old.phone else []
        if new.outside_id == old.outside_id:
            history.append(Evidence.SAME_ID)
        elif new.point != old.point:  # a file without ids shows an edited entry by its unchanged coordinates
            history.append(Evidence.NEW_ID)
        return compare(new, old, *history)

    def accept(position: int, old: StoredListing, comparison: Comparison) -> None:
        if old.source == MEMBER and incoming[position].closed:  # the member has seen it open
            return
        if position in unmatched and old.place not in matched:
            matched[old.place] = unmatched.pop(position)
            if comparison.confidence < Confidence.CERTAIN and old.place not in outranked:
                uncertain.append(old.place)

    def match(*candidates: Iterable[Pair]) -> None:
        weighed = ((position, old, weigh(position, old)) for position, old in chain(*candidates))
        sure = [found for found in weighed if found[2].confidence >= Confidence.SURE]
        sure.sort(key=lambda found: (-found[2].score, km_apart(incoming[found[0]].point, found[1].point)))
        for found in sure:
            accept(*found)

    def free(stored: Sequence[StoredListing]) -> list[StoredListing]:
        return [old for old in stored if old.place not in matched]

    for position, old in _unchanged(incoming, twins, renumbered):
        accept(position, old, weigh(position, old))
    changed = free(own)
    same_ids = () if renumbered else _same_ids(unmatched, changed)
    match(same_ids, _neighbours(unmatched, changed), _namesakes(unmatched, changed))
    listed = {old.place for old in own}
    others = [old for old in known if old.place not in listed]
    match(_neighbours(unmatched, others))
    match(_member_additions(unmatched, free(others), server_areas))
    replaced = []
    for position, old in _replaceable(unmatched, known) if source == MAP else ():
        if position in unmatched and old.place not in matched:
            matched[old.place] = unmatched.pop(position)
            replaced.append(old.place)
    missing = [old for old in free(own) if not old.dropped]
    if covers and missing:
        missing = list(compress(missing, covers(*_coordinates(missing))))
    dropped = [old.place for old in missing]
    return Changes(list(unmatched.values()), matched, dropped, uncertain=uncertain, replaced=replaced)


def without_repeats(new: Sequence[Listing], listed: Sequence[Details]) -> list[Listing]:
    """Leave out each new listing that is probably one of `listed`, or an earlier one of `new`.

    This is for a source that often lists a place twice. Too unsure a match to carry ratings still rules out
    a second place.
    """
    every: list[Details] = [*(old for old in listed if old.point), *new]
    first, repeats = len(every) - len(new), set[int]()
    for earlier, later in _likely_repeats(every, first):
        if earlier not in repeats:
            repeats.add(later)
    return [listing for position, listing in enumerate(new, first) if position not in repeats]


def outline(places: Sequence[Listing]) -> Coverage:
    """Give the ground between a file's outermost places."""

    def holds(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
        from scipy.spatial import Delaunay, QhullError  # slow to import, and seldom needed

        try:
            triangles = Delaunay([(place.latitude, place.longitude) for place in places])
        except QhullError:  # too few places to enclose any ground
            return np.zeros(len(latitudes), np.bool_)
        return np.asarray(triangles.find_simplex(np.column_stack([latitudes, longitudes])) >= 0)

    return holds


def _likely_repeats(every: Sequence[Details], first: int) -> Iterator[tuple[int, int]]:
    """Give, in order, the pairs of positions that may repeat each other. The later is `first` or after it."""
    from scipy.spatial import KDTree

    named, namesakes = defaultdict(list), defaultdict(list)
    for position, listing in enumerate(every):
        namesakes[spell(listing.name)].append(position)
        for key in name_keys(listing):
            named[key].append(position)
    points, pairs = _in_space(every), set[tuple[int, int]]()
    for groups, km in ((named, NEARBY_KM), (namesakes, MISPLACED_KM)):
        for group in (np.array(group) for group in groups.values() if len(group) > 1 and group[-1] >= first):
            near = group[KDTree(points[group]).query_pairs(km, output_type="ndarray")]
            pairs.update(map(tuple, near[near[:, 1] >= first].tolist()))
    rare = {key for key, group in named.items() if len(group) <= _RARE}
    return (pair for pair in sorted(pairs) if may_repeat(every[pair[1]], every[pair[0]], rare))


def _replaceable(incoming: Mapping[int, Listing], known: Sequence[StoredListing]) -> list[Pair]:
    """Pair the map's new listings with the places of Overture's that they may repeat, the likeliest first.

    Had the map come first, those would have been left out. One that a member has used stays as it is.
    """
    sources = Counter(old.place for old in known)
    stored = [old for old in known if old.source == OVERTURE and not old.dropped]
    new = [position for position, listing in incoming.items() if listing.point]
    if not stored or not new:
        return []
    every: list[Details] = [*stored, *(incoming[position] for position in new)]
    pairs = (
        (new[later - len(stored)], stored[earlier])
        for earlier, later in _likely_repeats(every, len(stored))
        if earlier < len(stored)
    )
    unused = [(position, old) for position, old in pairs if sources[old.place] == 1 and not old.used]
    return sorted(unused, key=lambda pair: -compare(incoming[pair[0]], pair[1]).score)


def _outranks(source: str, other: str) -> bool:
    """Tell whether a source's listing stays in charge of a place, whatever the other says."""
    return source not in (other, MEMBER) and (source == MAP or other == OVERTURE)


def _twins(incoming: Sequence[Listing], stored: Sequence[StoredListing]) -> Twins:
    describe = attrgetter("name", "address", "city", "latitude", "longitude")
    groups: dict[object, tuple[list[int], list[StoredListing]]] = {describe(old): ([], []) for old in stored}
    for old in stored:
        groups[describe(old)][1].append(old)
    for position, listing in enumerate(incoming):
        if describe(listing) in groups:
            groups[describe(listing)][0].append(position)
    return list(groups.values())


def _renumbered(incoming: Sequence[Listing], twins: Twins, own: Sequence[StoredListing]) -> bool:
    """Tell whether an unchanged listing has been given another's id, as happens where ids are row numbers."""
    given = {old.outside_id for old in own}
    ids = (
        (incoming[new[0]].outside_id, old[0].outside_id) for new, old in twins if len(new) == len(old) == 1
    )
    return any(now != before and now in given for now, before in ids)


def _unchanged(incoming: Sequence[Listing], twins: Twins, renumbered: bool) -> Iterator[Pair]:
    """Pair the listings that have not changed. Where several are alike, renumbering has kept their order."""

    def number(listing: Listing | StoredListing) -> tuple[int, str]:
        return len(listing.outside_id or ""), listing.outside_id or ""

    for new, old in twins:
        if len(new) == len(old) and (renumbered or len(new) == 1):
            yield from zip(
                sorted(new, key=lambda at: number(incoming[at])), sorted(old, key=number), strict=True
            )


def _same_ids(incoming: Mapping[int, Listing], stored: Sequence[StoredListing]) -> Iterator[Pair]:
    positions = {listing.outside_id: position for position, listing in incoming.items()}
    return ((positions[old.outside_id], old) for old in stored if old.outside_id in positions)


def _neighbours(incoming: Mapping[int, Listing], stored: Sequence[StoredListing]) -> Iterator[Pair]:
    """Pair the listings on one block."""
    new = [position for position, listing in incoming.items() if listing.point]
    old = [listing for listing in stored if listing.point]
    if not new or not old:
        return
    from scipy.spatial import KDTree  # slow to import, and a first import has no use for it

    points = _in_space([incoming[position] for position in new])
    for position, near in zip(
        new, KDTree(_in_space(old)).query_ball_point(points, SAME_BLOCK_KM), strict=True
    ):
        yield from ((position, old[index]) for index in near)


def _namesakes(incoming: Mapping[int, Listing], stored: Sequence[StoredListing]) -> Iterator[Pair]:
    """Where one side has no coordinates, pair the only listing on each side with a name and address."""

    def key(listing: Details) -> tuple[str, ...]:
        return spell(listing.name), spell(listing.address or ""), spell(listing.city or "")

    if not stored:
        return
    old = {key(listing): listing for listing in stored}
    counts = Counter(map(key, stored)) + Counter(map(key, incoming.values()))
    for position, listing in incoming.items():
        twin = old.get(key(listing))
        if twin and counts[key(listing)] == 2 and not (listing.point and twin.point):
            yield position, twin


def _member_additions(
    incoming: Mapping[int, Listing], stored: Sequence[StoredListing], areas: Mapping[int, Area]
) -> Iterator[Pair]:
    """Pair a place that a member added by name with the only listing like it in their server's area."""
    added = [old for old in stored if old.source == MEMBER and not old.point]
    if not added:
        return
    named = defaultdict(list)
    for position, listing in incoming.items():
        named[telling_words(listing.name)].append(position)
    for old in added:
        if old.server_id is not None and old.server_id in areas:
            alike = [at for at in named[telling_words(old.name)] if compare(incoming[at], old).confidence]
            inside = areas[old.server_id].holds(*_coordinates([incoming[at] for at in alike]))
            here = list(compress(alike, inside))
            # A source may list one restaurant twice, which is no second branch.
            if here and all(compare(incoming[here[0]], incoming[at]).same_premises for at in here[1:]):
                yield here[0], old


def _coordinates(listings: Sequence[Details]) -> np.ndarray:
    """Give a row of latitudes and a row of longitudes, NaN where unknown."""
    return np.array([(spot.latitude, spot.longitude) for spot in listings], np.float64).reshape(-1, 2).T


def _in_space(listings: Sequence[Details]) -> np.ndarray:
    """Give points in three dimensions, in km, where short distances need no trigonometry."""
    lat, lon = np.radians(_coordinates(listings))
    across = EARTH_RADIUS_KM * np.cos(lat)
    return np.column_stack([across * np.cos(lon), across * np.sin(lon), EARTH_RADIUS_KM * np.sin(lat)])
