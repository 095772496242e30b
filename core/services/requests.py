"""From what a member asks for to the places that fit."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from core.errors import DinecastError
from core.filters import Filters, Part
from core.language.requests import parse_request
from core.language.unknown_words import Vocabulary
from core.places.catalog import PlaceIds
from core.ranking.cravings import Craving
from core.ranking.limits import Limits, fitting
from core.ranking.terms import Terms
from core.services.app import ServerContext
from core.services.preferences import limits_of


@dataclass(frozen=True)
class Matches:
    places: PlaceIds
    terms: Terms
    """They add up to 0 for a place that is known to fit in every way, and to less for each doubt."""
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
) -> tuple[PlaceIds, Terms]:
    """The places that fit the request and these people's own limits, and their terms.

    `stay` is how long a place must stay open after `filters.at`.
    """
    own = replace(await limits_of(context, people), stay=stay)
    found = await asyncio.to_thread(match, context, filters, own)
    return found.places, found.terms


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
    places, terms = fitting(catalog, limits, among)
    terms += Terms.of(request=craving.boost)[catalog.places.rows(places)]
    return Matches(places, terms, limits, craving)


def _joined(filters: Filters, own: Limits) -> Limits:
    max_price = min(filter(None, [filters.max_price, own.max_price]), default=None)
    near = filters.near and (filters.near.latitude, filters.near.longitude)
    return replace(
        own,
        diets=own.diets.union(filters.diets),
        asked_diets=frozenset(filters.diets),
        firm_price=own.firm_price or Part.PRICE in filters.parts,
        max_price=max_price,
        min_price=filters.min_price and min(filters.min_price, max_price or 4),
        features=frozenset(filters.features),
        near=near or (own.origin if filters.near_home else None),
        within_km=filters.within_km,
        open_at=filters.at,
    )
