"""Scoring places for those who are going: which to put on the list, and which wins."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from core.diner import LIKED, Diner
from core.food.chains import chain_of
from core.picks.state import Option, Pick, Stage, Status
from core.places.catalog import PlaceIds
from core.ranking import group
from core.ranking.occasion import Occasion
from core.ranking.terms import Terms
from core.ranking.weights import BALLOT_DECAY, KNOWN_GOOD_IF_ASKED, Weight
from core.services import wants
from core.services.app import ServerContext
from core.store import outings, picks

RECENT = timedelta(days=28)  # for this long, a place that any of them went to is left alone
REMEMBERED = timedelta(days=100)  # how long an earlier list counts
MAX_CANDIDATES = 1000  # past this many, only the likeliest are scored for everyone
EACH_ONES_BEST = 25
BEST_BOOSTED = 200


@dataclass(frozen=True)
class Party:
    """What is known of those who are going."""

    diners: Sequence[Diner]
    weights: NDArray[np.float64]
    wanted: Sequence[Collection[int]]
    visited: Collection[int]
    lists: group.Lists
    cuisines: Mapping[str, float]  # how often each was on those lists, the older counting for less


async def party_of(context: ServerContext, pick: Pick) -> Party:
    earlier = await picks.earlier_lists(context.db, pick, pick.meal_at - REMEMBERED, group.LISTS_REMEMBERED)
    visited = await outings.visited(context.db, pick.going, since=pick.meal_at - RECENT)
    cuisines: dict[str, float] = defaultdict(float)
    for age, one in enumerate(earlier):
        for option in one.options:
            for cuisine in context.any_place(option.place).cuisines:
                cuisines[cuisine] += BALLOT_DECAY**age
    return Party(
        diners=list((await context.diners(pick.going)).values()),
        weights=await _weights(context, pick),
        wanted=list((await wants.of(context, pick.going)).values()),
        visited=set(map(context.catalog.redirect, visited)),
        cuisines=dict(cuisines),
        lists=[_outcomes(context, one) for one in earlier],
    )


def add_best(
    context: ServerContext, pick: Pick, party: Party, meal: Occasion, ids: PlaceIds, boost: Terms, count: int
) -> Pick:
    """Put the best `count` of these places on the list. It belongs in a thread."""
    catalog, filters = context.catalog, pick.filters
    places = catalog.places.at(catalog.places.rows(ids))
    wanting = np.mean([np.isin(ids, list(own)) for own in party.wanted], axis=0)
    history = group.History.of(party.diners, places, wanting > 0, party.lists)
    any_food = not meal.names_food

    boost = Weight.OUTLYING.waived(boost, history.favourite | history.wanted)
    if any_food:
        seen = [max((party.cuisines.get(one, 0) for one in place.cuisines), default=0) for place in places]
        boost += Weight.CUISINE_OFFERED_BEFORE(np.array(seen) * (history.untried & ~history.wanted))
    asked = not any_food or filters.near or filters.moods or filters.features
    so_far = boost.total(len(ids))
    behind = np.clip(np.quantile(so_far, 0.9) - so_far, 0, KNOWN_GOOD_IF_ASKED if asked else None)
    boost += Weight.KNOWN_GOOD(behind * (history.given >= LIKED).all(axis=0)) + Weight.WANTED(
        np.sqrt(wanting)
    )

    stars = group.expected_stars(context.loaded.recommender, party.diners, ids)
    chosen = group.shortlist(
        catalog.places,
        ids,
        stars,
        party.weights,
        count,
        boost=boost,
        history=history,
        quotas=meal.quotas,
        mixed=any_food,
        listed=[context.any_place(option.place) for option in pick.live],
    )
    for row in chosen:
        pick = pick.with_option(places[row].id)
    return _note_bests(pick, stars)


def likeliest(context: ServerContext, party: Party, ids: PlaceIds, boost: Terms) -> list[int]:
    """Give the positions worth scoring for everyone: the most boosted, and each attendee's best."""
    if len(ids) <= MAX_CANDIDATES:
        return list(range(len(ids)))
    total = boost.total(len(ids))
    boosted = ids[total >= np.partition(total, -MAX_CANDIDATES)[-MAX_CANDIDATES]]
    likely = context.loaded.recommender.candidates(party.diners, boosted, EACH_ONES_BEST).ravel().tolist()
    likely += ids[np.argsort(-total, kind="stable")[:BEST_BOOSTED]].tolist()
    likely += [id_ for own in (*party.wanted, *(diner.ratings for diner in party.diners)) for id_ in own]
    return list(np.flatnonzero(np.isin(ids, likely)).tolist())


async def choose_winner(context: ServerContext, pick: Pick) -> Pick:
    """Name the winner among the live options, and note how each attendee fares, for later picks' sake."""
    places = [option.place for option in pick.live]
    ballots = [{places.index(option.place) for option in pick.backed_by(member)} for member in pick.going]
    diners, weights = list((await context.diners(pick.going)).values()), await _weights(context, pick)
    recommender = context.loaded.recommender
    stars = await asyncio.to_thread(group.expected_stars, recommender, diners, np.array(places))
    # A drawn list has the best first already. Named places stand as they were typed.
    ties = group.taste(stars, weights) if pick.own_list and pick.voters else Terms()
    won = group.winner(ballots, weights, np.argsort(-ties.total(len(places)), kind="stable").tolist())
    pick = _note_bests(pick, stars)
    for member, own in zip(pick.going, stars, strict=True):
        pick = pick.with_attendee(member, expected=float(own[won]))
    return replace(pick, place=places[won])


def _outcomes(context: ServerContext, pick: Pick) -> dict[str, group.Outcome]:
    """Tell how each chain fared. The branch that fared best speaks for the others."""

    def outcome(option: Option) -> group.Outcome:
        if option.place == pick.place and pick.stage is not Stage.CANCELLED:
            return group.Outcome.WON
        if option.status is not Status.STRUCK and pick.approvals(option.place):
            return group.Outcome.BACKED
        silent = option.status is Status.LIVE and not pick.voters and pick.stage is not Stage.CANCELLED
        return group.Outcome.UNJUDGED if silent else group.Outcome.IGNORED

    return dict(
        sorted((chain_of(context.any_place(option.place)), outcome(option)) for option in pick.options)
    )


async def _weights(context: ServerContext, pick: Pick) -> NDArray[np.float64]:
    fared = await outings.fared(context.db, pick.going, pick.server)
    return group.weights([[group.Outing(*outing) for outing in fared[member]] for member in pick.going])


def _note_bests(pick: Pick, stars: NDArray[np.floating]) -> Pick:
    for member, own in zip(pick.going, stars, strict=True):
        pick = pick.with_attendee(member, best=max(pick.attendees[member].best or 0, float(own.max())))
    return pick
