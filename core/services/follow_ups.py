"""Follow-ups on a list: cheaper, fancier, closer, without an entry, and other changes to its request."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import median, median_low

from core.errors import DinecastError
from core.filters import Filters, Part, Term
from core.food.odds import likely_price
from core.language.positions import find_times
from core.language.times import read_move
from core.places.area import distance_km
from core.places.place import Place
from core.services.app import ServerContext
from core.services.preferences import limits_of

_USUAL_BAND = 2
_RADII_KM = (10, 5, 3, 2, 1, 0.5, 0.3)

_NAMES_OF_PARTS = {
    "cuisine|kind of food": (Part.WANTED,),
    "price|budget|cost": (Part.PRICE,),
    "distance|radius": (Part.RADIUS,),
    "area|location": (Part.WHERE, Part.RADIUS),
    "time|day|date": (Part.WHEN,),
}
_LIFTS = r"""\b(?:(?:forget(?:\ about)?|drop|ignore|remove|never\ mind|don['’]?t\ care\ about)
    (?:\ the)?\ (?:{0})\b
    |no\ (?:{0})\ limit|any\ ?(?:{0})\ (?:is|works|will\ do)
    |(?:{0})\ (?:does\ ?n['’o]?t\ matter|is\ no\ (?:issue|object)))"""
_FARTHER = re.compile(r"\b(?:anywhere (?:is|works)|f[au]rther (?:out|away|is)|widen)\b", re.IGNORECASE)


def cheaper(filters: Filters, shown: Sequence[Place]) -> Filters:
    """Ask for a band below the request's, or below that of most entries. The lowest stays."""
    band = filters.max_price or filters.min_price or _usual_band(shown)
    return replace(filters.without(Part.PRICE), max_price=max(band - 1, 1))


def fancier(filters: Filters, shown: Sequence[Place]) -> Filters:
    band = filters.min_price or filters.max_price or max(_usual_band(shown), _USUAL_BAND)
    return replace(filters.without(Part.PRICE), min_price=min(band + 1, 4))


async def closer(context: ServerContext, member: int, filters: Filters, shown: Sequence[Place]) -> Filters:
    """Ask for a radius that leaves out the farther half of the entries.

    It is measured from what the request is near, or else from the member's home, or else from the centre.
    """
    near = filters.near and (filters.near.latitude, filters.near.longitude)
    origin = near or (await limits_of(context, [member])).origin or context.catalog.centre
    distances = [float(distance_km(*origin, *place.point)) for place in shown if origin and place.point]
    limit = min(filters.within_km or _RADII_KM[0], median(distances or [_RADII_KM[0]]))
    radius = next((km for km in _RADII_KM if km < limit), _RADII_KM[-1])
    return replace(filters, within_km=min(radius, filters.within_km or radius))


def without(filters: Filters, places: Sequence[Place]) -> Filters:
    return filters.merged(Filters(avoided=tuple(Term(place.name, restaurant=True) for place in places)))


def lifted(line: str) -> list[Part]:
    """Return the parts of a request that a line gives up, as "forget the budget" and "any day works" do."""
    named = (
        parts for name, parts in _NAMES_OF_PARTS.items() if re.search(_LIFTS.format(name), line, re.I | re.X)
    )
    return [part for parts in named for part in parts] + [Part.WHERE, Part.RADIUS] * bool(
        _FARTHER.search(line)
    )


def changed(context: ServerContext, filters: Filters, later: Filters, time_words: str) -> Filters:
    """Apply a follow-up's own parts. A new day keeps the hour, and a new hour the day."""
    if filters.at and later.at and time_words:
        zone = context.catalog.zone
        with suppress(DinecastError):
            moved = read_move(time_words, filters.at.astimezone(zone), context.app.now().astimezone(zone))
            later = replace(later, at=moved)
    if later.at:  # "tomorrow, not today" has been honoured in full
        later = replace(later, left_out=tuple(words for words in later.left_out if not find_times(words)))
    if set(later.parts) - {Part.MOODS} or later.moods:  # "same but" and "what about" describe no place
        later = replace(later, description=", ".join(later.moods))
    if Part.WHERE not in later.parts:  # the list is still not where they asked
        later = replace(later, unmapped=later.unmapped or filters.unmapped)
    return filters.merged(later)


def _usual_band(shown: Sequence[Place]) -> int:
    return median_low([likely.price for place in shown if (likely := likely_price(place))] or [_USUAL_BAND])
