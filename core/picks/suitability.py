"""Which options of a pick do not suit someone's limits, the time of the meal, or what was asked for."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from enum import StrEnum

import numpy as np

from core.filters import Part
from core.food.odds import NEVER_GUESSED, diet_chances, price_chances
from core.picks.state import Option, Pick
from core.places.area import distance_km
from core.places.place import Diet
from core.ranking.limits import Limits, fitting
from core.ranking.occasion import SHORTEST_MEAL
from core.services import preferences
from core.services.app import ServerContext

NEAR_KM = 3.0  # further than this from somewhere, a place is not near it


class Broken(StrEnum):
    DIET = "diet"
    BUDGET = "budget"
    BLOCKS = "blocks"
    DISTANCE = "distance"


async def limits_of(context: ServerContext, pick: Pick, people: Collection[int]) -> Limits:
    """Join these people's limits, less the budgets that were lifted for this outing."""
    own = await preferences.limits_of(context, people)
    lifted = {member for member, attendee in pick.attendees.items() if attendee.budget_lifted}
    if lifted.isdisjoint(people):
        return own
    return replace(own, max_price=(await preferences.limits_of(context, set(people) - lifted)).max_price)


async def broken(context: ServerContext, pick: Pick, people: Collection[int]) -> dict[int, list[Broken]]:
    """Return the limits of these people that each live option is known to break, by place id."""
    own = await limits_of(context, pick, people)
    blocks = replace(own, diets=frozenset(), max_price=None, homes=())

    def find() -> dict[int, list[Broken]]:
        unblocked = fitting(context.catalog, blocks)[0]
        near = fitting(context.catalog, Limits(homes=own.homes))[0]
        found = defaultdict(list)
        for place in (context.any_place(option.place) for option in pick.live):
            listed = place.suggestible and place.id in context.catalog.places
            breaks = {
                Broken.DIET: any(place.suits(diet) is False for diet in own.diets),
                Broken.BUDGET: (place.price or 0) > (own.max_price or 4),
                Broken.BLOCKS: place.id in own.excluded or (listed and place.id not in unblocked),
                Broken.DISTANCE: listed and place.id not in near,
            }
            for limit in filter(breaks.get, Broken):
                found[place.id].append(limit)
        return dict(found)

    return await asyncio.to_thread(find)


def probably_unsuitable(
    context: ServerContext, options: Collection[Option], diets: Collection[Diet]
) -> list[int]:
    """Return the places that more likely than not have nothing for a diet, where no listing says so."""
    places = context.catalog.places
    ids = np.array([option.place for option in options if option.place in places], np.int64)
    unlikely = np.zeros(len(ids), np.bool_)
    for diet in set(diets) - NEVER_GUESSED:
        chances = diet_chances(places, diet)[places.rows(ids)]
        unlikely |= (chances > 0) & (chances < 0.5)
    return list(ids[unlikely].tolist())


def unmet(context: ServerContext, pick: Pick) -> list[Part]:
    """Return the limits in the request that the winner, or some place on the list, may not keep.

    It reads only the places, which all can see, and never why they were drawn.
    """
    catalog, filters = context.catalog, pick.filters
    shown = [pick.place] if pick.place else [option.place for option in pick.live]
    rows = catalog.places.rows(np.array([place for place in shown if place in catalog.places], np.int64))
    if near := filters.near:
        km = distance_km(near.latitude, near.longitude, *(axis[rows] for axis in catalog.places.coordinates))
    else:
        km = catalog.distances[rows]
    breaks = {
        Part.DIETS: any((diet_chances(catalog.places, diet)[rows] < 0.5).any() for diet in filters.diets),
        Part.PRICE: out_of_price(context, pick, shown),
        Part.WHERE: filters.near_home or (km > max(NEAR_KM, filters.within_km or 0)).any(),
        Part.RADIUS: filters.near_home or (km > (filters.within_km or 0)).any(),
    }
    return [part for part in filters.parts if breaks.get(part)]


def out_of_price(context: ServerContext, pick: Pick, among: Collection[int]) -> list[int]:
    """Return those of some places that more likely than not miss the outing's own budget."""
    places, filters = context.catalog.places, pick.filters
    ids = np.array([place for place in among if place in places], np.int64)
    chances = price_chances(places)[places.rows(ids), (filters.min_price or 1) - 1 : filters.max_price or 4]
    return list(ids[chances.sum(axis=1) < 0.5].tolist())


async def misfits(context: ServerContext, pick: Pick, people: Collection[int]) -> list[int]:
    return strikable(pick, await broken(context, pick, people))


def strikable(pick: Pick, found: Mapping[int, Collection[Broken]]) -> list[int]:
    """Return the places that broken limits take off: no suggestion, and none that is only far away."""
    drawn = (option.place for option in pick.live if not option.suggested)
    return [place for place in drawn if set(found.get(place, ())) - {Broken.DISTANCE}]


def is_shut(context: ServerContext, pick: Pick, place: int) -> bool:
    """Tell whether a place's hours say that it will not be open for even the shortest meal."""
    state = context.catalog.opening(context.any_place(place), pick.meal_at)
    return bool(
        state and not (state.open and (state.until is None or state.until >= pick.meal_at + SHORTEST_MEAL))
    )


def drawn_and_shut(context: ServerContext, pick: Pick) -> list[Option]:
    """Return the drawn options that will be shut. Whoever suggests a place may know better than the map."""
    return [option for option in pick.live if not option.suggested and is_shut(context, pick, option.place)]


def cannot_win(context: ServerContext, pick: Pick) -> list[Option]:
    shut = drawn_and_shut(context, pick)
    return shut if len(shut) < len(pick.live) else []


def winner_in_doubt(context: ServerContext, pick: Pick) -> bool:
    return bool(pick.place and (context.any_place(pick.place).closed or is_shut(context, pick, pick.place)))
