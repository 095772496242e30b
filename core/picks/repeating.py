"""Setting up, changing and stopping a repeating pick, and posting its picks."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date, timedelta

from core.errors import DinecastError
from core.picks import organising
from core.picks.attending import MAX_ATTENDEES
from core.picks.organising import Plan
from core.picks.schedule import SOONEST, Repeat, RepeatStatus, Schedule
from core.picks.state import Attendee, News, Pick, Standing
from core.services.app import App, ServerContext
from core.store import picks, repeats

MAX_REPEATS = 5  # for each server
KEEP_ENDED = timedelta(days=7)  # at least, which is as long as an Undo button lasts


async def set_up(
    context: ServerContext, organiser: int, channel: int, schedule: Schedule, plan: Plan
) -> Repeat:
    now, server = context.app.now(), context.required_server
    organising.check(context, plan)
    if not (first := schedule.first_after(now + SOONEST, context.catalog.zone)):
        raise DinecastError("That schedule ends before its first meal.")
    repeat = Repeat(
        server=server,
        channel=channel,
        organiser=organiser,
        schedule=replace(schedule, start=schedule.day_of(first, context.catalog.zone)),
        filters=plan.filters,
        places=plan.places,
        regulars=tuple(dict.fromkeys([organiser, *plan.people])),
        since=now,
        meal_at=first,
    )
    await _require_room(context, repeat)
    await repeats.delete_ended(context.db, server, before=now - KEEP_ENDED)
    return await repeats.create(context.db, repeat.running_from(now, context.catalog.zone))


async def visible(context: ServerContext, channel: int, organiser: int | None) -> list[Repeat]:
    """Return those of this channel, and those that this member set up in other channels."""
    return [
        repeat
        for repeat in await repeats.of_server(context.db, context.required_server)
        if not repeat.is_over and (repeat.channel == channel or (organiser and repeat.organiser == organiser))
    ]


async def load(context: ServerContext, repeat_id: int) -> Repeat:
    repeat = await repeats.load(context.db, repeat_id)
    if repeat is None or repeat.server != context.server:
        raise DinecastError("That repeating pick is gone.")
    return repeat


async def stop(context: ServerContext, repeat_id: int, member: int, *, admin: bool) -> Repeat:
    """Stop it from posting picks. One that it has posted carries on."""
    repeat = await _managed(context, repeat_id, member, admin)
    repeat = replace(repeat, status=RepeatStatus.STOPPED, since=context.app.now(), opens_at=None)
    await repeats.save(context.db, repeat)
    return repeat


async def undo_stop(context: ServerContext, repeat_id: int, member: int, *, admin: bool) -> Repeat:
    repeat = await load(context, repeat_id)
    _require_in_charge(repeat, member, admin)
    if repeat.status is not RepeatStatus.STOPPED:
        raise DinecastError("There is nothing to undo.")
    return await _run(context, replace(repeat, since=context.app.now()))


async def resume(context: ServerContext, repeat_id: int) -> Repeat:
    """Start a paused one again, which anyone may."""
    repeat = await load(context, repeat_id)
    if repeat.status is not RepeatStatus.PAUSED:
        raise DinecastError(
            "That repeating pick is gone." if repeat.is_over else "That pick is repeating already."
        )
    return await _run(context, replace(repeat, since=context.app.now()))


async def skip(
    context: ServerContext, repeat_id: int, member: int, days: Collection[date], skipped: bool, *, admin: bool
) -> Repeat:
    """Have it post no pick for these days, or take that back."""
    repeat = await load(context, repeat_id)
    _require_in_charge(repeat, member, admin)
    if repeat.status is RepeatStatus.STOPPED:
        raise DinecastError("That repeating pick is gone.")
    before = set(repeat.schedule.skipped)
    after = tuple(sorted(before.union(days) if skipped else before.difference(days)))
    return await _reschedule(context, repeat, replace(repeat.schedule, skipped=after))


async def change(
    context: ServerContext, repeat_id: int, member: int, schedule: Schedule, *, admin: bool
) -> Repeat:
    """Give it another time or day. A pick that it has posted keeps its own."""
    return await _reschedule(context, await _managed(context, repeat_id, member, admin), schedule)


async def post(app: App, repeat: Repeat) -> None:
    """Make the pick that is due. Meals that passed while the bot was down are skipped."""
    context, now = await app.context(repeat.server), app.now()
    due = repeat.running_from(now, context.catalog.zone)
    if due.opens_at is None or due.opens_at > now:
        await repeats.advance(app.db, repeat, due)
        return
    last_time = [member for pick in await picks.of_repeat(app.db, repeat.id, 1) for member in pick.going]
    invited = list(dict.fromkeys([*repeat.regulars, *last_time]))[:MAX_ATTENDEES]
    pick = Pick(
        server=repeat.server,
        channel=repeat.channel,
        organiser=repeat.organiser,
        repeat=repeat.id,
        meal_at=due.meal_at,
        attendees=dict.fromkeys(invited, Attendee(Standing.INVITED)),
    )
    pick = organising.planned(context, pick, Plan(repeat.filters, repeat.places)).telling(News.INVITED)
    following = replace(due, last_meal_at=due.meal_at).running_from(now, context.catalog.zone)
    await repeats.advance(app.db, repeat, following, posting=pick)


async def recover(app: App) -> None:
    """Bring back the meals that were passed over while the host's clock was ahead."""
    now = app.now()
    for repeat in await repeats.with_status(app.db, RepeatStatus.RUNNING, RepeatStatus.FINISHED):
        right = repeat.running_from(now, (await app.context(repeat.server)).catalog.zone)
        if right.opens_at and (repeat.opens_at is None or right.opens_at < repeat.opens_at):
            await repeats.advance(app.db, repeat, right)


async def _reschedule(context: ServerContext, repeat: Repeat, schedule: Schedule) -> Repeat:
    repeat = replace(repeat, schedule=schedule)
    if repeat.status is not RepeatStatus.PAUSED:
        return await _run(context, repeat)
    await repeats.save(context.db, repeat)
    return repeat


async def _run(context: ServerContext, repeat: Repeat) -> Repeat:
    await _require_room(context, repeat)
    repeat = repeat.running_from(context.app.now(), context.catalog.zone)
    await repeats.save(context.db, repeat)
    return repeat


async def _managed(context: ServerContext, repeat_id: int, member: int, admin: bool) -> Repeat:
    repeat = await load(context, repeat_id)
    if repeat.is_over:
        raise DinecastError("That repeating pick is gone.")
    _require_in_charge(repeat, member, admin)
    return repeat


def _require_in_charge(repeat: Repeat, member: int, admin: bool) -> None:
    if not admin and repeat.organiser not in (member, None):
        raise DinecastError("Only the one who set that up, or an admin, can change or stop it.")


async def _require_room(context: ServerContext, repeat: Repeat) -> None:
    others = [
        o for o in await repeats.of_server(context.db, repeat.server) if o.id != repeat.id and not o.is_over
    ]
    if any(o.channel == repeat.channel and o.schedule.coincides_with(repeat.schedule) for o in others):
        raise DinecastError("This channel has that repeating pick already. See it with: pick every")
    if len(others) >= MAX_REPEATS:
        raise DinecastError(f"A server can have {MAX_REPEATS} repeating picks. To stop one, type: pick every")
