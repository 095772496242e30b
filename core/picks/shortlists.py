"""Filling a pick's list: where to look, and what to give up when too little fits."""

import asyncio
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import compress

from core.filters import Filters
from core.food.chains import chain_of
from core.picks import scoring, suitability
from core.picks.scoring import Party
from core.picks.state import MAX_LIVE, Pick, Status
from core.places.place import Place
from core.ranking import group, occasion
from core.ranking.limits import Limits
from core.services import preferences, requests
from core.services.app import ServerContext

FEWEST, MOST = 3, 5  # options that are drawn


@dataclass(frozen=True)
class _Search:
    """One try at filling the list."""

    reach: float | None  # every radius is multiplied by this. None lifts them
    fill_to: int  # it is tried only while fewer places than this are on the list
    avoided: Collection[int] = ()
    cooldown: bool = True  # leave out what `group.on_cooldown` names
    suits_meal: bool = True


async def top_up(context: ServerContext, pick: Pick) -> Pick:
    """Keep `FEWEST` options that can win. A list that members named is left alone while it has any."""
    if pick.own_list and pick.live:
        return pick
    return await draw(context, pick, FEWEST - len(pick.live) + len(suitability.drawn_and_shut(context, pick)))


async def draw(context: ServerContext, pick: Pick, count: int, instead_of: Collection[int] = ()) -> Pick:
    """Add up to `count` places that fit. Nothing of a latecomer's counts: all could tell whose it was."""
    size = min(len(pick.live) + count, MAX_LIVE)
    if len(pick.live) >= size or not pick.going:
        return pick
    everyone, limits = pick.attendees, await _limits(context, pick)
    pick = replace(pick, attendees={member: everyone[member] for member in pick.on_time or pick.going})
    party = await scoring.party_of(context, pick)
    if not pick.filters.near:
        limits = replace(limits, area=context.catalog.home_of(p for one in party.diners for p in one.ratings))
    shut = len(suitability.drawn_and_shut(context, pick))
    enough = min(max(FEWEST + shut, len(pick.live) + bool(instead_of)), size)
    has_radius = bool(pick.filters.within_km or any(home.within_km for home in limits.homes))
    for search in _searches(pick, party, has_radius, size, enough, min(1 + shut, size)):
        if len(pick.live) < search.fill_to:
            pick = await asyncio.to_thread(_add, context, pick, party, limits, search, instead_of)
    return replace(pick, attendees={**everyone, **pick.attendees})


def can_measure(context: ServerContext, filters: Filters) -> bool:
    """Tell whether a distance has a point to be measured from, whoever joins."""
    return bool(filters.near or (context.catalog.centre and context.catalog.single_area))


async def _limits(context: ServerContext, pick: Pick) -> Limits:
    """Join their limits. Homes count only where the list could not tell where someone lives."""
    own = await preferences.limits_of(context, pick.on_time)
    several = sum(home.point is not None for home in own.homes) > 1
    near_homes = several and not pick.filters.within_km
    return replace(own, stay=suitability.MEAL, near_homes=near_homes, firm_price=True)


def _searches(
    pick: Pick, party: Party, has_radius: bool, size: int, enough: int, one: int
) -> Iterator[_Search]:
    """Give the tries, the strictest first. Diets, budgets, blocks and vetoes are never relaxed."""
    further = [2, 4, None] if has_radius else []
    stale = {*party.visited, *(option.place for option in pick.having(Status.REPLACED))}
    yield _Search(1, size, stale)
    yield from (_Search(reach, enough, stale) for reach in further)
    for avoided in (stale, party.visited, ()):
        yield from (_Search(reach, enough, avoided, cooldown=False) for reach in [1, *further[-1:]])
    yield _Search(None, one, cooldown=False, suits_meal=False)


def _add(
    context: ServerContext,
    pick: Pick,
    party: Party,
    limits: Limits,
    search: _Search,
    instead_of: Collection[int],
) -> Pick:
    catalog, local, km = (
        context.catalog,
        pick.meal_at.astimezone(context.catalog.zone),
        pick.filters.within_km,
    )
    radius = km * search.reach if km and search.reach and can_measure(context, pick.filters) else None
    filters = replace(pick.filters, at=pick.meal_at, within_km=radius)
    found = requests.match(context, filters, limits.widened(search.reach))
    # A veto holds for a whole chain, and one branch on the list is enough.
    gone = [*(option.place for option in pick.having(Status.LIVE, Status.STRUCK)), *instead_of]
    barred = {chain_of(context.any_place(place)) for place in gone}
    barred |= group.on_cooldown(party.lists) if search.cooldown else set()
    taken = {*search.avoided, *(o.place for o in pick.options if o.status is not Status.REPLACED)}

    def allowed(place: Place) -> bool:
        if place.id in taken or chain_of(place) in barred:
            return False
        return not (search.suits_meal and occasion.is_no_meal(place, local, pick.filters))

    ids, boost = found.places, found.terms
    likely = scoring.likeliest(context, party, ids, boost)
    rows = list(compress(likely, map(allowed, catalog.places.at(catalog.places.rows(ids[likely])))))
    if not rows:
        return pick
    pick = replace(pick, widened=pick.widened or radius != km)
    return scoring.add_best(context, pick, party, ids[rows], boost[rows], search.fill_to - len(pick.live))
