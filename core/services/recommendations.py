"""One member's forecasts and lists."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from enum import StrEnum, auto

import numpy as np

from core.arrays import Mask
from core.diner import Diner
from core.errors import DinecastError
from core.filters import Filters, Part
from core.food.profile import ruled_out
from core.language.opinions import without_faults
from core.places.catalog import PlaceIds
from core.places.place import Place
from core.ranking.cravings import CravingEvidence
from core.ranking.explanations import Explanation
from core.ranking.limits import Limits
from core.ranking.occasion import ONLY_SNACKS
from core.ranking.recommender import Suggestion
from core.ranking.text_recommender import NO_TEXT
from core.ranking.weights import PAGE, Weight
from core.services import wants
from core.services.app import ServerContext
from core.services.preferences import limits_of
from core.services.requests import Matches, match

_TIME_TO_EAT = timedelta(minutes=30)  # a place that shuts sooner is not open for them
_LATE_EVENING = timedelta(hours=2)  # before midnight


class Order(StrEnum):
    TASTE = auto()
    GEMS = auto()
    TEXT = auto()  # by their own words alone
    CRAVING = auto()  # by fit and forecast, with the places that they have rated


@dataclass(frozen=True)
class Recommendation:
    place: Place
    stars: float  # the forecast
    rough: bool
    own: float | None  # the stars that they gave it
    wanted: bool  # it is on their want-to-try list
    fit: CravingEvidence
    explanation: Explanation | None


@dataclass(frozen=True)
class Forecast:
    place: Place
    stars: float
    chance: float  # of 4 stars or more
    ratings: int  # of this place, that the model learned from
    friends: int  # who have rated it
    rough: bool  # little stands behind it
    own: float | None  # the stars that they gave it


async def forecast(context: ServerContext, member: int, place: Place) -> Forecast:
    diner = await context.diner(member)
    found = await asyncio.to_thread(context.loaded.recommender.forecast, diner, np.array([place.id]))
    friends = sum(place.id in friend for friend in diner.friends)
    stars, chance, count = float(found.stars[0]), float(found.chance[0]), int(found.counts[0])
    return Forecast(place, stars, chance, count, friends, bool(found.rough[0]), diner.ratings.get(place.id))


async def recommend(
    context: ServerContext, member: int, filters: Filters, order: Order, count: int
) -> tuple[list[Recommendation], Matches]:
    """Give a member's list, the best first, and all that it was chosen from."""
    own, diner = await limits_of(context, [member]), await context.diner(member)
    wanted = (await wants.of(context, [member]))[member]
    own = replace(own, vouched=frozenset([*wanted, *diner.ratings]))

    def rank() -> tuple[list[Recommendation], Matches]:
        found = _match(context, filters, own, at_least=PAGE)
        terms, here = found.terms + Weight.WANTED(np.isin(found.places, wanted)), context.catalog.places
        if not (filters.wanted or Part.MOODS in filters.parts):
            terms += Weight.SNACKS_ONLY(here.column(ONLY_SNACKS)[here.rows(found.places)])
        if not (filters.at or filters.until) and context.catalog.single_area:
            terms += Weight.SHUT_TODAY(_shut_today(context, found.places))
        fitting = found.places[found.craving.fits[here.rows(found.places)]]
        with_rated = order is Order.CRAVING or filters.names_restaurants
        if len(fitting) and not with_rated and np.isin(fitting, list(diner.ratings)).all():
            return [], found  # their own favourites are a better offer than guesses
        listed = _ranked(
            context, diner, replace(found, terms=terms), Order.CRAVING if with_rated else order, count
        )
        places = (context.catalog.place(one.place) for one in listed)
        return [
            Recommendation(
                place,
                one.stars,
                one.rough,
                diner.ratings.get(place.id),
                place.id in wanted,
                found.craving.why(place),
                one.reason,
            )
            for place, one in zip(places, listed, strict=True)
        ], found

    return await asyncio.to_thread(rank)


@dataclass(frozen=True)
class Obstacles:
    """Why a list is empty. Each of these, taken away alone, would let some place in."""

    parts: tuple[Part, ...]
    rated: bool  # they have rated all that fit
    own_limits: bool


async def obstacles(context: ServerContext, member: int, filters: Filters, order: Order) -> Obstacles:
    own, diner = await limits_of(context, [member]), await context.diner(member)
    rated = [] if order is Order.CRAVING else list(diner.ratings)

    def any_fit(filters: Filters, limits: Limits = own, but: Collection[int] = rated) -> bool:
        return not np.isin(_match(context, filters, limits).places, list(but)).all()

    def find() -> Obstacles:
        parts = tuple(part for part in filters.parts if any_fit(filters.without(part)))
        homes_only = own.widened(None).homes
        return Obstacles(
            parts,
            any_fit(filters, but=()) and not any_fit(filters),
            any_fit(filters, Limits(homes=homes_only)),
        )

    return await asyncio.to_thread(find)


def _match(context: ServerContext, filters: Filters, own: Limits, at_least: int = 0) -> Matches:
    """On a member's own list, a price that they ask for overrules their budget."""
    own = replace(own, stay=_TIME_TO_EAT)
    own = replace(own, max_price=None) if Part.PRICE in filters.parts and not filters.price_guessed else own
    return match(context, filters, own, at_least)


def _shut_today(context: ServerContext, places: PlaceIds) -> Mask:
    """Tell which places will not serve another meal today. Late in the evening, tomorrow counts too."""
    catalog, soon = context.catalog, context.app.now() + _TIME_TO_EAT
    day = (soon + _LATE_EVENING).astimezone(catalog.zone).date()
    end = datetime.combine(day, time.max, catalog.zone)
    shut = catalog.open_times.shut_between(np.isin(catalog.places.ids, places), soon, end)
    return shut[catalog.places.rows(places)]


def _ranked(
    context: ServerContext, diner: Diner, found: Matches, order: Order, count: int
) -> list[Suggestion]:
    recommender, words = context.loaded.recommender, context.loaded.text_recommender
    if order is Order.CRAVING:
        return recommender.crave(diner, found.places, count, found.terms)
    if order is Order.TEXT:
        if not words.has_text(diner):
            raise DinecastError(NO_TEXT)
        praising, faulted = without_faults(diner)
        here = context.catalog.places
        kept = ~ruled_out(here, faulted)[here.rows(found.places)]
        return recommender.suggest(
            diner, words.recommend(praising, found.places[kept], count, found.terms[kept])
        )
    return recommender.recommend(diner, found.places, count, gems=order is Order.GEMS, boost=found.terms)
