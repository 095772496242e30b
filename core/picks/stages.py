"""How a pick moves from stage to stage.

    SCHEDULING or GATHERING → VOTING → DECIDED → EATEN
                                ↓  ↖______/ only by request
                             NOWHERE

A pick starts with a vote on the day if it has several, and with one named place it skips the vote on places.
Until the meal it can end in CANCELLED. Each step reads the pick, changes it and saves it under a lock,
so that none can happen twice.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime

from core.errors import DinecastError
from core.picks import days, daytime, scoring, shortlists, suitability, timing
from core.picks.state import MAX_LIVE, UNDECIDED, News, Pick, Stage, Status
from core.picks.timing import AFTER_MEAL, SHORTEST_VOTE
from core.services.app import App, ServerContext
from core.store import picks, repeats


async def load(context: ServerContext, pick_id: int) -> Pick:
    pick = await picks.load(context.db, pick_id)
    if pick is None or pick.server != context.server:
        raise DinecastError("That pick is gone.")
    return pick


@asynccontextmanager
async def locked(context: ServerContext, pick_id: int, *stages: Stage) -> AsyncIterator[Pick]:
    """Lock and load a pick for a member's step, and refuse unless it is at one of these stages."""
    async with context.app.pick_locks.acquire(pick_id):
        pick = await load(context, pick_id)
        overdue = pick.stage is Stage.VOTING and pick.due_at and pick.due_at <= context.app.now()
        if pick.stage not in stages or overdue:
            raise DinecastError("Too late: that pick has moved on.")
        yield pick


async def save(context: ServerContext, pick: Pick, *joining: int) -> Pick:
    """Store a pick, and return it with the revision that this gives it."""
    await picks.save(context.db, pick, context.app.now(), joining)
    return replace(pick, revision=pick.revision + 1)


async def catch_up(app: App, pick_id: int, at_hand: Pick | None = None) -> Pick | None:
    """Return the pick, once it has followed its places' closures and merges, and any deadline that has come.

    A caller that has just saved the pick passes it as `at_hand`, which saves loading it if it is current.
    """
    async with app.pick_locks.acquire(pick_id):
        before = (
            at_hand
            if at_hand and await picks.is_current(app.db, at_hand)
            else await picks.load(app.db, pick_id)
        )
        if before is None or before.due_at is None:
            return before
        context = await app.context(before.server)
        pick, now, zone = await follow_places(context, before), app.now(), context.catalog.zone
        if pick.due_at and pick.due_at <= now:
            if timing.is_quiet(pick, now, zone):  # the bot was down when it was due
                pick = replace(pick, due_at=daytime.next_morning(now, zone))
            else:
                pick = await advance(context, pick)
        if pick == before:
            return before
        await save(context, pick)
        return await picks.load(app.db, pick_id)


async def withdraw(app: App, pick_id: int) -> None:
    """Cancel a pick that should never have been posted, and notify nobody."""
    async with app.pick_locks.acquire(pick_id):
        if pick := await picks.load(app.db, pick_id):
            await picks.save(app.db, end(pick, Stage.CANCELLED), app.now())


async def abandon(app: App, pick_id: int) -> None:
    """End a pick whose channel is out of reach, and pause its repeat."""
    async with app.pick_locks.acquire(pick_id):
        if pick := await picks.load(app.db, pick_id):
            stage = Stage.CANCELLED if pick.stage in UNDECIDED else pick.stage
            await picks.save(app.db, end(pick, Stage.EATEN if stage is Stage.DECIDED else stage), app.now())
            if pick.repeat:
                await repeats.pause(app.db, pick.repeat)
        if pick := await picks.load(app.db, pick_id):
            await picks.mark_shown(app.db, pick)


async def advance(context: ServerContext, pick: Pick) -> Pick:
    """Do what is due next."""
    now = context.app.now()
    if pick.stage is Stage.DECIDED:
        if now < pick.meal_at + AFTER_MEAL:
            news = News.PLEASE_BOOK if now < timing.reminder_at(pick, context.catalog.zone) else News.REMINDER
            pick = enter(context, pick, Stage.DECIDED)
            return pick.telling(news) if now < pick.meal_at else pick
        return end(pick, Stage.EATEN).telling(News.RATE) if pick.going else end(pick, Stage.CANCELLED)
    if now > pick.meal_at + AFTER_MEAL:  # the bot was down through the meal
        return end(pick, Stage.CANCELLED)
    if pick.stage is Stage.SCHEDULING:
        if day := days.best(pick, now):
            return await set_day(context, pick, day)
        return end(pick, Stage.CANCELLED).telling(News.NO_DAY)
    if not pick.going:
        return await _lapse(context, pick)
    if pick.stage is Stage.GATHERING:
        return (await open_vote(context, pick)).telling(News.VOTE_OPEN)
    return await _close_vote(context, pick)


async def set_day(context: ServerContext, pick: Pick, meal_at: datetime) -> Pick:
    """End the vote on the day, and go on to the place."""
    pick = days.settled(pick, meal_at)
    if pick.own_list and len(pick.live) == 1:
        return enter(context, replace(pick, place=pick.live[0].place), Stage.DECIDED).telling(News.DECIDED)
    return (await open_vote(context, pick)).telling(News.DAY_CHOSEN)


async def open_vote(context: ServerContext, pick: Pick) -> Pick:
    pick = enter(context, pick, Stage.VOTING)
    if pick.own_list and pick.live:
        return pick
    return await shortlists.draw(context, pick, shortlists.MOST - len(pick.live))


async def follow_places(context: ServerContext, pick: Pick) -> Pick:
    """Take in the merges, closures and reopenings among its places."""
    before, catalog = pick, context.catalog
    for option in before.having(Status.LIVE, Status.STRUCK, Status.CLOSED, Status.SHUT):
        if (into := catalog.redirect(option.place)) != option.place:
            pick = pick.merging(option.place, into)
    closed = {option.place for option in pick.options if context.any_place(option.place).closed}
    closed |= {option.place for option in pick.options if option.place not in catalog.places} - {pick.place}
    newly_closed = [option.place for option in pick.live if option.place in closed]
    pick = pick.with_status(newly_closed, Status.CLOSED)
    reopened = [option.place for option in pick.having(Status.CLOSED) if option.place not in closed]
    pick = pick.with_status(reopened[: MAX_LIVE - len(pick.live)], Status.LIVE)
    if pick.place in newly_closed:
        return pick.telling(News.WINNER_CLOSED)
    return pick if pick.live == before.live else await refill(context, before, pick)


async def refill(context: ServerContext, before: Pick, pick: Pick) -> Pick:
    """Refill the list after options came off it, and give time to vote again if one of them had votes.

    Whether anyone is left with no vote plays no part, since that could show whose the votes were.
    """
    if pick.stage is not Stage.VOTING:
        return pick
    pick = await shortlists.top_up(context, pick)
    gone = {context.catalog.redirect(option.place) for option in before.live} - {o.place for o in pick.live}
    if not any(map(pick.was_backed, gone)):
        return pick
    assert pick.due_at
    soonest = timing.after(pick, context.app.now(), SHORTEST_VOTE, context.catalog.zone)
    return replace(pick, due_at=max(pick.due_at, soonest)).telling(News.VOTE_AGAIN)


def enter(context: ServerContext, pick: Pick, stage: Stage) -> Pick:
    """Start a stage, or start its clock again."""
    return in_good_time(context, replace(pick, stage=stage, due_at=None))


def in_good_time(context: ServerContext, pick: Pick) -> Pick:
    """Bring the deadline forward if the party has grown, or an earlier day than before has been marked."""
    now, zone = context.app.now(), context.catalog.zone
    marked = [pick.days[day] for day in days.still_open(pick, now) if pick.free_on(day)]
    meals = [pick.meal_at, *(marked if pick.stage is Stage.SCHEDULING else ())]
    due_at = min(timing.deadline(replace(pick, meal_at=meal), now, zone) for meal in meals)
    return replace(pick, due_at=min(due_at, pick.due_at or due_at))


def end(pick: Pick, stage: Stage) -> Pick:
    return replace(pick, stage=stage, due_at=None)


async def _close_vote(context: ServerContext, pick: Pick) -> Pick:
    # Someone may have blocked a place, or changed their diet, since the list was drawn.
    misfits = await suitability.misfits(context, pick, pick.on_time)
    if misfits or not pick.live:
        before, pick = pick, await refill(context, pick, pick.with_status(misfits, Status.STRUCK))
        if not pick.live:
            return end(replace(pick, notices=before.notices), Stage.NOWHERE).telling(News.NOWHERE)
        if pick.notices != before.notices:  # one of them had votes, so the vote goes on
            return pick
    pick = pick.with_status([option.place for option in suitability.cannot_win(context, pick)], Status.SHUT)
    pick = (await scoring.choose_winner(context, pick)).with_final_counts().unbooked()
    return enter(context, pick, Stage.DECIDED).telling(News.DECIDED)


async def _lapse(context: ServerContext, pick: Pick) -> Pick:
    """Cancel a pick that nobody is going to. The second time running, pause its repeat too."""
    pick = end(pick, Stage.CANCELLED)
    repeat = await repeats.load(context.db, pick.repeat) if pick.repeat else None
    if repeat is None:
        return pick
    latest = await picks.of_repeat(context.db, repeat.id, 2)
    if sum(not one.going and one.meal_at > repeat.since for one in latest) < 2:
        return pick
    return pick.telling(News.PAUSED) if await repeats.pause(context.db, repeat.id) else pick
