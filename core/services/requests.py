"""From what a member asks for to the places that fit."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from core.arrays import Floats, floats
from core.errors import DinecastError
from core.filters import Filters, Part
from core.food.odds import price_chances
from core.language.requests import parse_request
from core.language.unknown_words import Vocabulary
from core.places.catalog import PlaceIds
from core.ranking.cravings import Craving
from core.ranking.limits import Limits, fitting
from core.services.app import ServerContext
from core.services.preferences import limits_of

_ASKED_PRICE_WEIGHT = 1.0  # in stars, on top of a budget's: whoever types "cheap" means it. Set by hand
_UNLIKELY = 0.1  # below about this chance of the asked price, one guess is no better than another


@dataclass(frozen=True)
class Matches:
    places: PlaceIds
    boost: Floats
    """In stars: 0 for a place that is known to fit in every way, and less for each doubt."""
    limits: Limits
    craving: Craving


async def read_request(
    context: ServerContext, line: str, options: Mapping[str, str] | None = None
) -> Filters:
    """`options` are a slash command's, by the key that a typed line has for each."""

    def read() -> Filters:
        vocabulary = Vocabulary(context.catalog, context.loaded.text_model, context.app.guesser.get)
        return parse_request(line, options, vocabulary, context.app.now())

    return await asyncio.to_thread(read)


async def matching(
    context: ServerContext, filters: Filters, people: Collection[int], stay: timedelta = timedelta(0)
) -> tuple[PlaceIds, Floats]:
    """The places that fit the request and these people's own limits, and a boost in stars for each.

    `stay` is how long a place must stay open after `filters.at`.
    """
    own = replace(await limits_of(context, people), stay=stay)
    found = await asyncio.to_thread(match, context, filters, own)
    return found.places, found.boost


def match(context: ServerContext, filters: Filters, own: Limits) -> Matches:
    """As `matching`, for limits that are at hand. It belongs in a thread."""
    catalog, limits = context.catalog, _joined(filters, own)
    if limits.within_km and not (limits.origin or (catalog.centre and catalog.single_area)):
        raise DinecastError("I have no centre to measure from here. Add near and a street or a restaurant.")
    craving = Craving(catalog.places, context.loaded.text_model, filters)
    # Before the limits, since how far counts as near depends on how many places there are to choose from.
    among = np.isfinite(craving.boost)
    if near := filters.near:  # "near Mother" asks for somewhere else
        itself = [p.id for p in catalog.names.exact(near.name).places if p.point == limits.near]
        among &= ~np.isin(catalog.places.ids, itself)
    places, boost = fitting(catalog, limits, among)
    rows = catalog.places.rows(places)
    if Part.PRICE in filters.parts:
        bands = price_chances(catalog.places)[rows, (limits.min_price or 1) - 1 : limits.max_price or 4]
        boost += _ASKED_PRICE_WEIGHT * np.log(np.clip(bands.sum(axis=1), _UNLIKELY, 1))
    return Matches(places, floats(boost + craving.boost[rows]), limits, craving)


def _joined(filters: Filters, own: Limits) -> Limits:
    max_price = min(filter(None, [filters.max_price, own.max_price]), default=None)
    near = filters.near and (filters.near.latitude, filters.near.longitude)
    return replace(
        own,
        diets=own.diets.union(filters.diets),
        max_price=max_price,
        min_price=filters.min_price and min(filters.min_price, max_price or 4),
        features=frozenset(filters.features),
        near=near or (own.origin if filters.near_home else None),
        within_km=filters.within_km,
        open_at=filters.at,
    )
