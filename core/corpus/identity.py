"""Decide which of an import's listings are restaurants that the store already knows.

A wrong match hands one restaurant another's ratings, and a missed one only leaves a duplicate that an admin
can merge. So every doubt ends in a new place.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
from rapidfuzz import fuzz

from core.places.area import EARTH_RADIUS_KM, Area, distance_km
from core.places.place import Listing
from core.places.spelling import fold
from core.store.listings import MEMBER, Changes, Known

SAME_SPOT_KM = 0.15  # two maps put one door this far apart
MOVED_KM = 25.0  # a restaurant that keeps its id and name may move across town
SAME_NAME = 88  # likeness, out of 100, that makes two neighbours one restaurant
RESPELLED = 70  # and that lets an id go on meaning the same restaurant

_FILLER = {"the", "and", "restaurant", "restaurante", "ristorante", "cafe", "bar", "grill", "kitchen"}

Coverage = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Which of these latitudes and longitudes an import would have listed a restaurant at."""

Pairs = Iterator[tuple[int, Known]]
"""Positions among the incoming listings, each with a stored listing that it may be, the likeliest first."""


def reconcile(
    source: str,
    incoming: Sequence[Listing],
    known: Sequence[Known],
    covers: Coverage | None = None,
    server_areas: Mapping[int, Area] = {},
) -> Changes:
    """Match listings and places one to one. The source's other listings are dropped, if this import
    covers them; by default it covers everywhere."""
    own = [old for old in known if old.source == source]
    positions = {listing.outside_id: position for position, listing in enumerate(incoming)}
    same_id = [(positions[old.outside_id], old) for old in own if old.outside_id in positions]
    matched: dict[int, Listing] = {}
    unmatched = dict(enumerate(incoming))

    def match(pairs: Pairs) -> None:
        for position, old in pairs:
            if position in unmatched and old.place not in matched:
                matched[old.place] = unmatched.pop(position)

    def free(stored: Sequence[Known]) -> list[Known]:
        return [old for old in stored if old.place not in matched]

    match(_unchanged(incoming, same_id, SAME_SPOT_KM))
    match(_neighbours(unmatched, free(own)))
    match(_unchanged(incoming, same_id, MOVED_KM))
    match(_namesakes(unmatched, free(own)))
    listed = {old.place for old in own}
    others = [old for old in known if old.place not in listed]
    match(_neighbours(unmatched, others))
    match(_found_at_last(unmatched, free(others), server_areas))
    missing = [old for old in free(own) if not old.dropped]
    if covers and missing:
        missing = list(compress(missing, covers(*_coordinates(missing))))
    return Changes(list(unmatched.values()), matched, [old.place for old in missing])


def likeness(name: str, other: str) -> float:
    """From 0 to 100. "Café Olé" is like "Ole Restaurant", and "Pho 88" is not like "Pho 43"."""
    if name == other:
        return 100
    words, others = _words(name), _words(other)
    numbers, other_numbers = ({word for word in side if word.isdigit()} for side in (words, others))
    if not words or not others or (numbers and other_numbers and numbers != other_numbers):
        return 0
    shorter, longer = sorted((words, others), key=len)
    if len(shorter) < len(longer) and longer[: len(shorter)] == shorter:
        # "Five Guys" is "Five Guys Burgers", but "Thai" could be the start of any name.
        return SAME_NAME if len(shorter) > 1 or len(shorter[0]) > 5 else RESPELLED
    return max(fuzz.ratio("".join(words), "".join(others)), 100 * (sorted(words) == sorted(others)))


@lru_cache(maxsize=1 << 16)
def _words(name: str) -> list[str]:
    words = fold(name).split()
    return [word for word in words if word not in _FILLER] or words


def _unchanged(incoming: Sequence[Listing], same_id: Sequence[tuple[int, Known]], within_km: float) -> Pairs:
    """The id is the same, and neither the name nor the spot says that the restaurant is another."""
    here = _coordinates([incoming[position] for position, _ in same_id])
    far = distance_km(*here, *_coordinates([old for _, old in same_id])) > within_km
    for (position, old), is_far in zip(same_id, far, strict=True):
        if not is_far and likeness(incoming[position].name, old.name) >= RESPELLED:
            yield position, old


def _neighbours(incoming: Mapping[int, Listing], stored: Sequence[Known]) -> Pairs:
    """Much the same name at much the same spot."""
    new = [(position, listing) for position, listing in incoming.items() if listing.latitude is not None]
    old = [listing for listing in stored if listing.latitude is not None]
    if not new or not old:
        return
    from scipy.spatial import KDTree  # slow to import, and a first import has no use for it

    near = KDTree(_in_space([listing for _, listing in new])).sparse_distance_matrix(
        KDTree(_in_space(old)), SAME_SPOT_KM, output_type="ndarray"
    )
    scored = ((likeness(new[i][1].name, old[j].name), km, i, j) for i, j, km in near.tolist())
    for *_, i, j in sorted((-score, km, i, j) for score, km, i, j in scored if score >= SAME_NAME):
        yield new[i][0], old[j]


def _namesakes(incoming: Mapping[int, Listing], stored: Sequence[Known]) -> Pairs:
    """Where one side has no coordinates: the only listing on each side with this name and address."""

    def key(listing: Listing | Known) -> tuple[str, ...]:
        return fold(listing.name), fold(listing.address or ""), fold(listing.city or "")

    if not stored:
        return
    old = {key(listing): listing for listing in stored}
    counts = Counter(map(key, stored)) + Counter(map(key, incoming.values()))
    for position, listing in list(incoming.items()):
        twin = old.get(key(listing))
        if twin and counts[key(listing)] == 2 and None in (listing.latitude, twin.latitude):
            yield position, twin


def _found_at_last(
    incoming: Mapping[int, Listing], stored: Sequence[Known], areas: Mapping[int, Area]
) -> Pairs:
    """A place that a member added by name alone, and the only listing of that name in their server's area."""
    added = [old for old in stored if old.source == MEMBER and old.latitude is None]
    if not added:
        return
    named = defaultdict(list)
    for position, listing in incoming.items():
        named[tuple(_words(listing.name))].append((position, listing))
    for old in added:
        if old.server_id is not None and old.server_id in areas:
            candidates = named[tuple(_words(old.name))]
            inside = areas[old.server_id].holds(*_coordinates([listing for _, listing in candidates]))
            if inside.sum() == 1:
                yield candidates[inside.argmax()][0], old


def _coordinates(listings: Sequence[Listing | Known]) -> np.ndarray:
    """A row of latitudes and a row of longitudes, NaN where unknown."""
    return np.array([(spot.latitude, spot.longitude) for spot in listings], np.float64).reshape(-1, 2).T


def _in_space(listings: Sequence[Listing | Known]) -> np.ndarray:
    """Points in three dimensions, in km, where short distances need no trigonometry."""
    lat, lon = np.radians(_coordinates(listings))
    across = EARTH_RADIUS_KM * np.cos(lat)
    return np.column_stack([across * np.cos(lon), across * np.sin(lon), EARTH_RADIUS_KM * np.sin(lat)])
