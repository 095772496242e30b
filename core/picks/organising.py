"""Starting a pick, and what its organiser can do with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from core.errors import DinecastError
from core.filters import Filters
from core.language.times import next_meal
from core.picks import shortlists, stages, suitability
from core.picks.attending import MAX_ATTENDEES
from core.picks.schedule import SOONEST
from core.picks.state import MAX_LIVE, UNDECIDED, UNDER_WAY, Attendee, News, Pick, Stage, Standing, Status
from core.picks.voting import suggestable
from core.services.app import ServerContext
from core.store import friends, picks

MAX_UNDECIDED = 5  # for each server


@dataclass(frozen=True)
class Plan:
    """What a pick is started with."""

    filters: Filters
    places: tuple[int, ...] = ()
    people: tuple[int, ...] = ()
    draws: bool = False
    """Fill the list up, even where `places` are named."""


async def start(context: ServerContext, organiser: int, channel: int, plan: Plan) -> Pick:
    """Create a pick. Named friends are counted at once, and anyone else once they join."""
    now, server = context.app.now(), context.required_server
    check(context, plan)
    _require_coming(plan.filters.at or now, now)
    counted = (await friends.of(context.db, organiser)).accepted | {organiser}
    pick = Pick(
        server=server,
        channel=channel,
        organiser=organiser,
        meal_at=plan.filters.at or next_meal(now.astimezone(context.catalog.zone)),
        attendees={
            member: Attendee(Standing.GOING if member in counted else Standing.INVITED)
            for member in (organiser, *plan.people)
        },
    )
    pick = planned(context, stages.enter(pick, Stage.GATHERING, now), plan)
    pick = pick.telling(News.INVITED) if set(plan.people) - {organiser} else pick
    if pick.stage is Stage.DECIDED:
        return await picks.create(context.db, pick.telling(News.DECIDED), now)
    if sum(other.stage in UNDECIDED for other in await picks.under_way(context.db, server)) >= MAX_UNDECIDED:
        raise DinecastError(f"This server has {MAX_UNDECIDED} picks under way. Finish or call off one first.")
    if plan.people and not pick.who(Standing.INVITED):
        pick = await stages.open_vote(context, pick)
    return await picks.create(context.db, pick, now)


def check(context: ServerContext, plan: Plan) -> None:
    if len(plan.people) >= MAX_ATTENDEES:
        raise DinecastError(f"A pick holds {MAX_ATTENDEES} people at most.")
    if plan.filters.within_km and not shortlists.can_measure(context, plan.filters):
        raise DinecastError("I have no centre to measure from here. Add near and a street or a restaurant.")
    if len({suggestable(context, place).id for place in plan.places}) > MAX_LIVE:
        raise DinecastError(f"A ballot holds {MAX_LIVE} places at most.")


def planned(context: ServerContext, pick: Pick, plan: Plan) -> Pick:
    """Give a pick the plan's request and places. One place alone decides it."""
    pick = replace(pick, filters=replace(plan.filters, at=None))
    for place in dict.fromkeys(map(context.catalog.redirect, plan.places)):
        pick = pick.with_option(place, suggested=True)
    pick = replace(pick, own_list=bool(pick.options) and not (plan.draws or plan.filters.wanted))
    if pick.own_list and len(pick.options) == 1 and pick.going:
        return stages.enter(replace(pick, place=pick.options[0].place), Stage.DECIDED, context.app.now())
    return pick


async def in_reach(context: ServerContext, channel: int, member: int, *among: Stage) -> list[Pick]:
    """Return the picks at these stages that are in this channel, or that this member is going to."""
    found = await picks.under_way(context.db, context.required_server)
    return [p for p in found if p.stage in among and (p.channel == channel or member in p.going)]


def likeliest(found: Sequence[Pick], channel: int, member: int) -> list[Pick]:
    """Return a member's picks in this channel, or else any in it, or else theirs. The soonest comes first."""
    here = [pick for pick in found if pick.channel == channel]
    theirs = [pick for pick in here or found if member in pick.going]
    return sorted(theirs or here, key=lambda pick: (pick.meal_at, pick.id))


async def history(context: ServerContext, channel: int, member: int | None, limit: int) -> list[Pick]:
    """Return this channel's outings, and this member's from other channels, the latest first."""
    return await picks.with_outing(context.db, context.required_server, channel, member, limit)


async def managed(context: ServerContext, pick_id: int, member: int, *, admin: bool) -> Pick:
    """Return the pick, if this member may move it or call it off."""
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        _require_in_charge(pick, member, admin)
        return pick


async def end_stage(context: ServerContext, pick_id: int, stage: Stage, member: int, *, admin: bool) -> Pick:
    """Start or close the vote before its deadline."""
    async with stages.locked(context, pick_id, *({stage} & {*UNDECIDED})) as pick:
        _require_in_charge(pick, member, admin)
        if not pick.going:
            raise DinecastError("Nobody is going yet. Press Join first.")
        return await stages.save(
            context, await stages.advance(context, await stages.follow_places(context, pick))
        )


async def move(context: ServerContext, pick_id: int, member: int, meal_at: datetime, *, admin: bool) -> Pick:
    """Give the meal a new time, from which the stage's deadline is set anew. Votes stay as they are."""
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        _require_in_charge(pick, member, admin)
        now = context.app.now()
        _require_coming(meal_at, now)
        if meal_at.timestamp() == pick.meal_at.timestamp():
            raise DinecastError("The pick is at that time already.")
        pick = stages.enter(replace(pick, meal_at=meal_at.astimezone(now.tzinfo)), pick.stage, now)
        if pick.stage is Stage.VOTING:
            pick = await shortlists.top_up(context, pick)
        return await stages.save(context, pick.telling(News.MOVED))


async def choose_again(context: ServerContext, pick_id: int, member: int, *, admin: bool) -> None:
    """Reopen the vote, with the votes that it had, and without the place that won."""
    async with stages.locked(context, pick_id, Stage.DECIDED) as pick:
        _require_in_charge(pick, member, admin)
        if not pick.going:
            raise DinecastError("Nobody is going yet. Press Join first.")
        assert pick.place
        if pick.place in (option.place for option in pick.live):
            shut = suitability.is_shut(context, pick, pick.place)
            pick = pick.with_status([pick.place], Status.SHUT if shut else Status.REPLACED)
        pick = stages.enter(pick.undecided(), Stage.VOTING, context.app.now())
        await stages.save(context, (await shortlists.top_up(context, pick)).telling(News.VOTE_OPEN))


async def call_off(context: ServerContext, pick_id: int, member: int, *, admin: bool) -> None:
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        _require_in_charge(pick, member, admin)
        await stages.save(context, stages.end(pick, Stage.CANCELLED).telling(News.CALLED_OFF))


def _require_coming(meal_at: datetime, now: datetime) -> None:
    """Refuse a past time, since a button may be pressed long after it was offered."""
    if meal_at < now - SOONEST:
        raise DinecastError("That time has passed meanwhile. Give another.")


def _require_in_charge(pick: Pick, member: int, admin: bool) -> None:
    """Refuse all but the organiser and admins. With the organiser not going, anyone going may stand in."""
    if not (admin or member == pick.organiser or (member in pick.going and pick.organiser not in pick.going)):
        raise DinecastError("Only the one who started this pick, or an admin, can do that.")
