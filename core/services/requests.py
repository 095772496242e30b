"""From what a member asks for to the places that fit."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from core.errors import DinecastError
from core.filters import Filters, Part
from core.language.requests import parse_request
from core.language.tagger import tag
from core.language.vocabulary import Vocabulary
from core.places.catalog import PlaceIds
from core.ranking.cravings import Craving
from core.ranking.limits import Limits, fitting
from core.ranking.terms import Terms
from core.ranking.weights import PAGE
from core.services.app import ServerContext
from core.services.mentions import Told
from core.services.preferences import limits_of


@dataclass(frozen=True)
class Matches:
    places: PlaceIds
    terms: Terms
    """They add up to 0 for a place that is known to fit in every way, and to less for each doubt."""
    limits: Limits
    craving: Craving


def vocabulary_of(context: ServerContext) -> Vocabulary:
    """Gather what this server's lines are read with. It may wait for the encoder, so call it in a thread."""
    meanings = context.app.language.get()
    return Vocabulary(
        context.catalog, context.loaded.text_model, tag, meanings.encoder.is_word if meanings else None
    )


async def read_request(
    context: ServerContext, line: str, options: Mapping[str, str] | None = None
) -> Filters:
    """`options` are a slash command's, by the key that a typed line has for each."""

    def read() -> Filters:
        return parse_request(line, options, vocabulary_of(context), context.app.now())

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


def match(
    context: ServerContext, filters: Filters, own: Limits, at_least: int = 1, told: Told | None = None
) -> Matches:
    """As `matching`, for limits that are at hand. It belongs in a thread.

    Where fewer than `at_least` places have what is wanted, those closest in meaning make up a page.
    """
    catalog, limits = context.catalog, _joined(filters, own)
    if limits.within_km and not (limits.origin or (catalog.centre and catalog.single_area)):
        raise DinecastError("I have no centre to measure from here. Add near and a street or a restaurant.")
    language, here = context.app.language, catalog.places
    language.embed(here)
    craving = Craving(here, context.loaded.text_model, filters, language.get(patience_s=0))
    if told:
        craving.count_as_known(np.isin(here.ids, list(told.foods)), np.isin(here.ids, list(told.wishes)))
    if filters.names_restaurants:  # one that may have closed is shown, and marked, to those who ask for it
        limits = replace(limits, vouched=limits.vouched.union(here.ids[craving.fits].tolist()))
    allowed, asked = craving.allowed.copy(), craving.terms
    if near := filters.near:  # "near Mother" asks for somewhere else
        itself = [p.id for p in catalog.names.exact(near.name).places if p.point == limits.near]
        allowed &= ~np.isin(here.ids, itself)
    # The limits come last, since how far counts as near depends on how many places there are to choose from.
    among = allowed & craving.fits
    places, terms = fitting(catalog, limits, among)
    if len(places) < at_least and craving.may_guess and filters.wanted:
        others, doubts = fitting(catalog, limits, allowed & ~among)
        rows = here.rows(others)
        best_first = np.argsort(-(doubts + asked[rows]).total(len(rows)), kind="stable")
        among[rows[best_first[: PAGE - len(places)]]] = True
        places, terms = fitting(catalog, limits, among)
    return Matches(places, terms + asked[here.rows(places)], limits, craving)


def _joined(filters: Filters, own: Limits) -> Limits:
    if filters.price_guessed:
        own = replace(own, guessed_price=(filters.min_price, filters.max_price))
        filters = filters.without(Part.PRICE)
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
        open_at=filters.at or (filters.until and filters.until - own.stay),
        stay=filters.until - filters.at if filters.at and filters.until else own.stay,
    )
