"""Filling a pick's list: where to look, and what to give up when too little fits."""

import asyncio
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from core.filters import Filters, Term
from core.food.chains import CHAIN, chain_of
from core.food.taxonomy import concept
from core.picks import scoring, suitability
from core.picks.scoring import Party
from core.picks.state import MAX_LIVE, Pick, Standing, Status
from core.ranking import group
from core.ranking.limits import Limits, outlying
from core.ranking.occasion import SHORTEST_MEAL, Occasion
from core.services import requests
from core.services.app import ServerContext

FEWEST, MOST = 3, 5  # options that are drawn


@dataclass(frozen=True)
class _Search:
    """One try at filling the list."""

    reach: float | None  # every radius is multiplied by this. None lifts them
    fill_to: int  # it is tried only while fewer places than this are on the list
    avoided: Collection[int] = ()
    cooldown: bool = True  # leave out what `group.on_cooldown` names
    related: bool = False  # take related foods, or failing those the places closest in meaning
    whole_meal: bool = True  # it stays open for `Occasion.stay`, and not just for the shortest meal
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
    people = len(pick.going) + len(pick.who(Standing.INVITED))
    meal = Occasion(pick.meal_at.astimezone(context.catalog.zone), pick.filters, people, limits.max_price)
    pick = replace(pick, attendees={member: everyone[member] for member in pick.on_time or pick.going})
    party = await scoring.party_of(context, pick)
    if not pick.filters.near:
        limits = replace(limits, area=context.catalog.home_of(p for one in party.diners for p in one.ratings))
    shut = len(suitability.drawn_and_shut(context, pick))
    enough = min(max(FEWEST + shut, len(pick.live) + bool(instead_of)), size)
    has_radius = bool(pick.filters.within_km or any(home.within_km for home in limits.homes))
    for search in _searches(pick, party, has_radius, size, enough, min(1 + shut, size)):
        if len(pick.live) < search.fill_to:
            pick = await asyncio.to_thread(_add, context, pick, party, meal, limits, search, instead_of)
    return replace(pick, attendees={**everyone, **pick.attendees})


def can_measure(context: ServerContext, filters: Filters) -> bool:
    """Tell whether a distance has a point to be measured from, whoever joins."""
    return bool(filters.near or (context.catalog.centre and context.catalog.single_area))


async def _limits(context: ServerContext, pick: Pick) -> Limits:
    """Join their limits. Homes count only where the list could not tell where someone lives."""
    own = await suitability.limits_of(context, pick, pick.on_time)
    several = sum(home.point is not None for home in own.homes) > 1
    near_homes = several and not pick.filters.within_km
    return replace(own, near_homes=near_homes, for_group=True)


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
    if pick.filters.wanted:
        yield _Search(1, enough, stale, related=True)
    yield _Search(None, enough, cooldown=False, whole_meal=False)
    yield _Search(None, one, cooldown=False, whole_meal=False, suits_meal=False)


def _add(
    context: ServerContext,
    pick: Pick,
    party: Party,
    meal: Occasion,
    limits: Limits,
    search: _Search,
    instead_of: Collection[int],
) -> Pick:
    catalog, km, count = context.catalog, pick.filters.within_km, search.fill_to - len(pick.live)
    radius = km * search.reach if km and search.reach and can_measure(context, pick.filters) else None
    filters = replace(pick.filters, at=pick.meal_at, within_km=radius)
    if search.related:
        filters = replace(filters, wanted=tuple(tuple(map(_related, terms)) for terms in filters.wanted))
    excluded = {*limits.excluded, *search.avoided, *_taken(context, pick, party, search, instead_of)}
    if search.suits_meal:
        excluded.update(catalog.places.ids[meal.unsuitable(catalog.places)].tolist())
    stay = meal.stay if search.whole_meal else SHORTEST_MEAL
    limits = replace(limits.widened(search.reach), excluded=frozenset(excluded), stay=stay)
    found = requests.match(context, filters, limits, at_least=int(search.related))
    if not len(ids := found.places):
        return pick

    terms = meal.terms(catalog.places)
    if not (found.limits.near or km):  # a request that says where is taken at its word
        terms += outlying(catalog, limits.origin)
    boost = found.terms + terms[catalog.places.rows(ids)]
    likely = scoring.likeliest(context, party, ids, boost)
    pick = replace(pick, widened=pick.widened or radius != km)
    return scoring.add_best(context, pick, party, meal, ids[likely], boost[likely], count)


def _related(term: Term) -> Term:
    """Widen a food to those that share its ancestors, as syrian and turkish do with lebanese."""
    food = concept(term.name)
    if not (food and food.is_food) or term.strict or term.restaurant:
        return term
    return replace(term, like=food.lineage[1:])


def _taken(
    context: ServerContext, pick: Pick, party: Party, search: _Search, instead_of: Collection[int]
) -> list[int]:
    """Return the places that have had their turn. A veto holds for a chain, and one branch is enough."""
    gone = [*(option.place for option in pick.having(Status.LIVE, Status.STRUCK)), *instead_of]
    barred = {chain_of(context.any_place(place)) for place in gone}
    barred |= group.on_cooldown(party.lists) if search.cooldown else set()
    places = context.catalog.places
    branches = places.ids[[chain in barred for chain in places.column(CHAIN)]]
    return [*branches.tolist(), *(o.place for o in pick.options if o.status is not Status.REPLACED)]
