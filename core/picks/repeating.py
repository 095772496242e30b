"""Picks that start by themselves."""

from dataclasses import replace
from datetime import timedelta

from core.errors import DinecastError
from core.picks import organising
from core.picks.attending import MAX_ATTENDEES
from core.picks.organising import Plan
from core.picks.schedule import Repeat, Schedule
from core.picks.state import Attendee, Pick, Standing
from core.services.app import App, ServerContext
from core.store import picks, repeats

MAX_REPEATS = 5  # for each server
VOTE_AHEAD = timedelta(hours=3)  # of the meal, when the vote opens. The usual share could fall in the night
SOONEST = timedelta(minutes=15)  # a meal that is closer than this gets no pick


async def set_up(
    context: ServerContext, organiser: int, channel: int, schedule: Schedule, plan: Plan
) -> Repeat:
    now, server = context.app.now(), context.required_server
    organising.check(context, plan)
    others = await repeats.of_server(context.db, server)
    if any((other.channel, other.schedule) == (channel, schedule) for other in others):
        raise DinecastError("This channel has that repeating pick already. See it with: pick every")
    if len(others) >= MAX_REPEATS:
        raise DinecastError(f"A server can have {MAX_REPEATS} repeating picks. To stop one, type: pick every")
    repeat = Repeat(
        server=server,
        channel=channel,
        organiser=organiser,
        schedule=schedule,
        filters=plan.filters,
        places=tuple(plan.places),
        regulars=tuple(dict.fromkeys([organiser, *plan.people])),
        since=now,
        meal_at=now,
    )
    return await repeats.create(context.db, _from_now(context, repeat))


async def visible(context: ServerContext, channel: int, organiser: int | None) -> list[Repeat]:
    """Those of this channel, and those that this member set up in other channels."""
    found = await repeats.of_server(context.db, context.required_server)
    return [
        repeat
        for repeat in found
        if repeat.channel == channel or (organiser and repeat.organiser == organiser)
    ]


async def stop(context: ServerContext, repeat_id: int, member: int, *, admin: bool) -> Repeat:
    """A pick that it has posted carries on."""
    repeat = await _load(context, repeat_id)
    if not admin and repeat.organiser not in (member, None):
        raise DinecastError("Only the one who set that up, or an admin, can stop it.")
    await repeats.delete(context.db, repeat.id)
    return repeat


async def resume(context: ServerContext, repeat_id: int) -> Repeat:
    repeat = await _load(context, repeat_id)
    if repeat.opens_at:
        raise DinecastError("That pick is repeating already.")
    repeat = _from_now(context, replace(repeat, since=context.app.now()))
    await repeats.reschedule(context.db, repeat)
    return repeat


async def post(app: App, repeat: Repeat) -> None:
    """Make the pick that is due. Meals that passed while the bot was down are skipped."""
    context, now = await app.context(repeat.server), app.now()
    schedule, zone = repeat.schedule, context.catalog.zone
    following = repeat.next_at(schedule.following(repeat.meal_at, zone))
    if repeat.meal_at < now + SOONEST:
        while following.meal_at < now + SOONEST:
            following = repeat.next_at(schedule.following(following.meal_at, zone))
        await repeats.reschedule(app.db, following)
        if following.opens_at and following.opens_at <= now:
            await post(app, following)
        return
    last_time = [member for pick in await picks.of_repeat(app.db, repeat.id, 1) for member in pick.going]
    invited = list(dict.fromkeys([*repeat.regulars, *last_time]))[:MAX_ATTENDEES]
    pick = Pick(
        server=repeat.server,
        channel=repeat.channel,
        organiser=repeat.organiser,
        repeat=repeat.id,
        meal_at=repeat.meal_at,
        due_at=repeat.meal_at - min(VOTE_AHEAD, (repeat.meal_at - now) / 2),
        attendees=dict.fromkeys(invited, Attendee(Standing.INVITED)),
    )
    pick = organising.planned(context, pick, Plan(repeat.filters, repeat.places))
    await repeats.reschedule(app.db, following, posting=pick)


def _from_now(context: ServerContext, repeat: Repeat) -> Repeat:
    """The first meal from now that has had no pick."""
    soonest = max(context.app.now() + SOONEST, repeat.meal_at - timedelta(minutes=1))
    return repeat.next_at(repeat.schedule.first_after(soonest, context.catalog.zone))


async def _load(context: ServerContext, repeat_id: int) -> Repeat:
    repeat = await repeats.load(context.db, repeat_id)
    if repeat is None or repeat.server != context.server:
        raise DinecastError("That repeating pick is gone.")
    return repeat
