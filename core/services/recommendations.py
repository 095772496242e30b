"""One member's forecasts and lists."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from enum import StrEnum, auto
from itertools import chain

import numpy as np

from core.arrays import Mask
from core.diner import DISLIKED, LIKED, Diner
from core.errors import DinecastError
from core.filters import TIME_TO_EAT, Filters, Part
from core.food.profile import ruled_out
from core.language.opinions import without_faults
from core.places.catalog import PlaceIds
from core.places.place import Place
from core.ranking.cravings import CravingEvidence
from core.ranking.explanations import Explanation, by_friends
from core.ranking.limits import Limits, outlying
from core.ranking.occasion import everyday_terms
from core.ranking.recommender import Suggestion
from core.ranking.text_recommender import NO_TEXT
from core.ranking.weights import PAGE, Weight
from core.services import mentions, tips, wants
from core.services.app import ServerContext
from core.services.mentions import Mention, Told
from core.services.preferences import limits_of
from core.services.requests import Matches, match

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
    mention: Mention | None  # the tip or note that answers the request, or else a friend's newest tip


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
    told = await _told(context, member, filters)
    own = replace(own, vouched=frozenset([*wanted, *diner.ratings]))

    def rank() -> tuple[list[Suggestion], Matches]:
        found = _match(context, filters, own, told, at_least=PAGE)
        terms, here = found.terms + Weight.WANTED(np.isin(found.places, wanted)), context.catalog.places
        fits = found.craving.fits[here.rows(found.places)]
        praised = [place for place in told.all if diner.ratings.get(place, LIKED) > DISLIKED]
        terms += Weight.TOLD(np.isin(found.places, praised))
        loved = fits & np.isin(found.places, _loved(diner))
        terms += Weight.LOVED(loved) if filters.wanted else Weight.LOVED_UNASKED(loved)
        if not (filters.wanted or Part.MOODS in filters.parts):
            terms += everyday_terms(here, filters)[here.rows(found.places)]
        if not (own.origin or diner.ratings or filters.near or Part.MOODS in filters.parts):
            far_out = outlying(context.catalog, None, Weight.OUTLYING_ON_LIST)[here.rows(found.places)]
            terms += Weight.OUTLYING_ON_LIST.waived(far_out, loved | np.isin(found.places, wanted))
        if not (filters.at or filters.until) and context.catalog.single_area:
            terms += Weight.SHUT_TODAY(_shut_today(context, found.places))
        all_rated = fits.any() and np.isin(found.places[fits], list(diner.ratings)).all()
        # A search for what a note or a tip says finds its place, even if they have been there.
        is_told = order is Order.TASTE and any(map(diner.ratings.get, told.all if all_rated else praised))
        with_rated = order is Order.CRAVING or filters.names_restaurants or is_told
        if all_rated and not with_rated:
            return [], found  # their own favourites are a better offer than guesses
        by = Order.CRAVING if with_rated else order
        return _ranked(context, diner, replace(found, terms=terms), by, count), found

    listed, found = await asyncio.to_thread(rank)
    seen = await tips.seen_by(context, [member], private=True, places=[one.place for one in listed])
    said = {
        place: Mention(place, tip.words, tip.member)
        for place, its in seen.items()
        for tip in reversed(its)
        if tip.member != member
    }
    places, answers = (context.catalog.place(one.place) for one in listed), told.all
    return [
        Recommendation(
            place,
            one.stars,
            one.rough,
            diner.ratings.get(place.id),
            place.id in wanted,
            CravingEvidence() if place.id in told.foods else found.craving.why(place),
            one.reason or by_friends([friend[place.id] for friend in diner.friends if place.id in friend]),
            answers.get(place.id) or said.get(place.id),
        )
        for place, one in zip(places, listed, strict=True)
    ], found


@dataclass(frozen=True)
class Obstacles:
    """Why a list is empty. Each of these, taken away alone, would let some place in."""

    parts: tuple[Part, ...]
    rated: bool  # they have rated all that fit
    own_limits: bool


async def obstacles(context: ServerContext, member: int, filters: Filters, order: Order) -> Obstacles:
    own, diner = await limits_of(context, [member]), await context.diner(member)
    rated = [] if order is Order.CRAVING else list(diner.ratings)
    told = await _told(context, member, filters)

    def any_fit(filters: Filters, limits: Limits = own, but: Collection[int] = rated) -> bool:
        return not np.isin(_match(context, filters, limits, told).places, list(but)).all()

    def find() -> Obstacles:
        parts = tuple(part for part in filters.parts if any_fit(filters.without(part)))
        homes_only = own.widened(None).homes
        return Obstacles(
            parts,
            any_fit(filters, but=()) and not any_fit(filters),
            any_fit(filters, Limits(homes=homes_only)),
        )

    return await asyncio.to_thread(find)


async def _told(context: ServerContext, member: int, filters: Filters) -> Told:
    if not mentions.may_answer(filters):
        return Told()
    texts = await mentions.of_member(context, member)
    return await asyncio.to_thread(texts.told, context.catalog.places, filters)


def _loved(diner: Diner) -> list[int]:
    """Return the places that they gave 4 stars or more, or else their friends did on average."""
    places = np.fromiter(chain.from_iterable(diner.friends), np.int64)
    stars = np.fromiter(chain.from_iterable(friend.values() for friend in diner.friends), np.float32)
    theirs = np.flatnonzero(np.bincount(places, stars) >= LIKED * np.bincount(places).clip(1)).tolist()
    return [place for place in {*theirs, *diner.ratings} if diner.ratings.get(place, LIKED) >= LIKED]


def _match(context: ServerContext, filters: Filters, own: Limits, told: Told, at_least: int = 0) -> Matches:
    """On a member's own list, a price that they ask for overrules their budget."""
    own = replace(own, stay=TIME_TO_EAT)
    own = replace(own, max_price=None) if Part.PRICE in filters.parts and not filters.price_guessed else own
    return match(context, filters, own, at_least, told)


def _shut_today(context: ServerContext, places: PlaceIds) -> Mask:
    """Tell which places will not serve another meal today. Late in the evening, tomorrow counts too."""
    catalog, soon = context.catalog, context.app.now() + TIME_TO_EAT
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
