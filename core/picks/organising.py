"""Starting a pick, and what its organiser can do with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from core.errors import DinecastError
from core.filters import Filters, Part
from core.language.patterns import Price
from core.language.times import next_meal
from core.picks import days, shortlists, stages, suitability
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
    days: tuple[datetime, ...] = ()
    """The times to put to the vote, in order. They take the place of `filters.at`."""


async def start(context: ServerContext, organiser: int, channel: int, plan: Plan) -> Pick:
    """Create a pick. Named friends are counted at once if the day is set, and others once they answer."""
    now, server = context.app.now(), context.required_server
    check(context, plan)
    times = plan.days or (plan.filters.at or next_meal(now.astimezone(context.catalog.zone)),)
    _require_coming(times[-1], now)
    counted = {organiser, *(() if plan.days else (await friends.of(context.db, organiser)).accepted)}
    pick = Pick(
        server=server,
        channel=channel,
        organiser=organiser,
        meal_at=times[-1],
        days=plan.days,
        attendees={
            member: Attendee(Standing.GOING if member in counted else Standing.INVITED)
            for member in (organiser, *plan.people)
        },
    )
    pick = planned(context, pick, plan)
    pick = pick.telling(News.INVITED) if set(plan.people) - {organiser} else pick
    if pick.stage is Stage.DECIDED:
        return await picks.create(context.db, pick.telling(News.DECIDED), now)
    if sum(other.stage in UNDECIDED for other in await picks.under_way(context.db, server)) >= MAX_UNDECIDED:
        raise DinecastError(f"This server has {MAX_UNDECIDED} picks under way. Finish or call off one first.")
    if pick.stage is Stage.GATHERING and _skips_gathering(pick, plan, now):
        pick = await stages.open_vote(context, pick)
    return await picks.create(context.db, pick, now)


def check(context: ServerContext, plan: Plan) -> None:
    if len(plan.people) >= MAX_ATTENDEES:
        raise DinecastError(f"A pick holds {MAX_ATTENDEES} people at most.")
    if len(plan.days) > days.MAX_DAYS:
        raise DinecastError(
            f"That leaves {len(plan.days)} times open, and a vote holds {days.MAX_DAYS} at most. "
            "Name a week or a weekday, such as a friday in april."
        )
    if plan.filters.within_km and not shortlists.can_measure(context, plan.filters):
        raise DinecastError("I have no centre to measure from here. Add near and a street or a restaurant.")
    if len({suggestable(context, place).id for place in plan.places}) > MAX_LIVE:
        raise DinecastError(f"A ballot holds {MAX_LIVE} places at most.")


def planned(context: ServerContext, pick: Pick, plan: Plan) -> Pick:
    """Give a pick the plan's request and places, and its first stage. One place and one time decide it."""
    pick = replace(pick, filters=replace(plan.filters, at=None))
    for place in dict.fromkeys(map(context.catalog.redirect, plan.places)):
        pick = pick.with_option(place, suggested=True)
    pick = replace(pick, own_list=bool(pick.options) and not (plan.draws or plan.filters.wanted))
    if pick.days:
        return stages.enter(context, pick, Stage.SCHEDULING)
    if pick.own_list and len(pick.options) == 1 and pick.going:
        return stages.enter(context, replace(pick, place=pick.options[0].place), Stage.DECIDED)
    return stages.enter(context, pick, Stage.GATHERING)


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
    """End a stage before its deadline."""
    async with stages.locked(context, pick_id, *({stage} & {*UNDECIDED})) as pick:
        _require_in_charge(pick, member, admin)
        if stage is Stage.SCHEDULING and not days.best(pick, context.app.now()):
            raise DinecastError("Nobody has marked a day yet. Press those that you can make.")
        if not pick.going:
            raise DinecastError("Nobody is going yet. Press Join first.")
        return await stages.save(
            context, await stages.advance(context, await stages.follow_places(context, pick))
        )


async def move(context: ServerContext, pick_id: int, member: int, meal_at: datetime, *, admin: bool) -> Pick:
    """Give the meal a new time, from which the stage's deadline is set anew. Votes stay as they are.

    It ends a vote on the day.
    """
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        _require_in_charge(pick, member, admin)
        now = context.app.now()
        _require_coming(meal_at, now)
        if pick.stage is Stage.SCHEDULING:
            return await stages.save(
                context, await stages.set_day(context, pick, meal_at.astimezone(now.tzinfo))
            )
        if meal_at.timestamp() == pick.meal_at.timestamp():
            raise DinecastError("The pick is at that time already.")
        pick = stages.enter(context, replace(pick, meal_at=meal_at.astimezone(now.tzinfo)), pick.stage)
        if pick.stage is Stage.VOTING:
            pick = await shortlists.top_up(context, pick)
        return await stages.save(context, pick.telling(News.MOVED))


async def retime(
    context: ServerContext, pick_id: int, member: int, times: Sequence[datetime], *, admin: bool
) -> Pick:
    """Give each day that is put to the vote a new time. What people have marked stays as it is."""
    async with stages.locked(context, pick_id, Stage.SCHEDULING) as pick:
        _require_in_charge(pick, member, admin)
        _require_coming(times[-1], context.app.now())
        pick = stages.in_good_time(context, replace(pick, days=tuple(times), meal_at=times[-1]))
        return await stages.save(context, pick.telling(News.MOVED))


async def set_budget(context: ServerContext, pick_id: int, member: int, price: Price, *, admin: bool) -> Pick:
    """Give the outing its own budget. Drawn places that miss it are replaced, unless they have a vote."""
    async with stages.locked(context, pick_id, *UNDECIDED) as pick:
        _require_in_charge(pick, member, admin)
        pick = replace(pick, filters=priced(pick.filters, price))
        if missing := suitability.out_of_price(context, pick, pick.replaceable):
            pick = await shortlists.draw(context, pick.with_status(missing, Status.REPLACED), len(missing))
        return await stages.save(context, pick)


def priced(filters: Filters, price: Price) -> Filters:
    unpriced = filters.without(Part.PRICE)
    return replace(unpriced, min_price=price.least, max_price=price.most, price_words=price.words)


async def choose_again(context: ServerContext, pick_id: int, member: int, *, full: bool, admin: bool) -> None:
    """Reopen the vote, with the votes that it had, and without the place that won. `full` says why."""
    async with stages.locked(context, pick_id, Stage.DECIDED) as pick:
        _require_in_charge(pick, member, admin)
        if not pick.going:
            raise DinecastError("Nobody is going yet. Press Join first.")
        assert pick.place
        if (winner := pick.place) in (option.place for option in pick.live):
            otherwise = Status.SHUT if suitability.is_shut(context, pick, winner) else Status.GIVEN_UP
            pick = pick.with_status([winner], Status.FULL if full else otherwise)
        pick = await shortlists.top_up(context, stages.enter(context, pick.undecided(), Stage.VOTING))
        await stages.save(context, pick.telling(News.REOPENED, winner))


async def call_off(context: ServerContext, pick_id: int, member: int, *, admin: bool) -> None:
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        _require_in_charge(pick, member, admin)
        await stages.save(context, stages.end(pick, Stage.CANCELLED).telling(News.CALLED_OFF))


def _skips_gathering(pick: Pick, plan: Plan, now: datetime) -> bool:
    """Tell whether everyone is in, or the night leaves no time to wait for them.

    A treat night waits even so, to let people lift their budgets before the list is drawn.
    """
    assert pick.due_at
    no_time = now + SOONEST < pick.due_at > pick.meal_at - SOONEST
    return no_time or bool(plan.people and not pick.invited and not pick.filters.min_price)


def _require_coming(meal_at: datetime, now: datetime) -> None:
    """Refuse a past time, since a button may be pressed long after it was offered."""
    if meal_at < now - SOONEST:
        raise DinecastError("That time has passed meanwhile. Give another.")


def _require_in_charge(pick: Pick, member: int, admin: bool) -> None:
    """Refuse all but the organiser and admins. With the organiser not going, anyone going may stand in."""
    if not (admin or member == pick.organiser or (member in pick.going and pick.organiser not in pick.going)):
        raise DinecastError("Only the one who started this pick, or an admin, can do that.")
