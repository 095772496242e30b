"""Joining a pick, saying which days suit, leaving it, and inviting others."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

from core.errors import DinecastError
from core.picks import days, stages, suitability, timing
from core.picks.state import UNDECIDED, UNDER_WAY, Pick, Stage, Standing, Status
from core.services import privacy
from core.services.app import ServerContext

MAX_ATTENDEES = 40
LAST_MARKS = timedelta(minutes=15)  # that the vote on the day stays open once the last invitee has answered


async def join(context: ServerContext, pick_id: int, member: int) -> Pick:
    """Count a member in. While the day is put to the vote, that is for any of the days."""
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        if pick.stage is Stage.SCHEDULING:
            return await _save_days(context, pick, member, range(len(pick.days)))
        if member in pick.going:
            raise DinecastError("You are in already.")
        last_awaited = pick.stage is Stage.GATHERING and pick.invited == [member]
        pick = await joined(context, pick, member)
        if last_awaited and not (
            pick.repeat or pick.filters.min_price
        ):  # a treat leaves time to lift budgets
            pick = await stages.advance(context, pick)
        return await stages.save(context, pick, member)


async def joined(context: ServerContext, pick: Pick, member: int) -> Pick:
    """Count a member in. A latecomer's limits strike nothing unless shared, as all could tell whose."""
    _require_room(pick)
    late = pick.stage not in (Stage.SCHEDULING, Stage.GATHERING)
    pick = _grown(context, pick.with_attendee(member, standing=Standing.GOING, late=late))
    if pick.stage is Stage.VOTING and await privacy.shares(context, member):
        return await _with_limits_of(context, pick, member) or pick
    return pick


async def toggle_day(context: ServerContext, pick_id: int, member: int, day: int) -> Pick:
    """Mark one of the pick's days as one that the member can make, or take that back."""
    async with stages.locked(context, pick_id, Stage.SCHEDULING) as pick:
        if day not in days.still_open(pick, context.app.now()):
            raise DinecastError("That day has passed. Press another.")
        return await _save_days(context, pick, member, pick.marked_by(member) ^ {day})


async def set_days(context: ServerContext, pick_id: int, member: int, can_make: Collection[int]) -> Pick:
    async with stages.locked(context, pick_id, Stage.SCHEDULING) as pick:
        return await _save_days(context, pick, member, can_make)


async def apply_limits(context: ServerContext, pick_id: int, member: int) -> Pick:
    """Take off the drawn options that break a member's limits, at their own wish."""
    async with stages.locked(context, pick_id, Stage.VOTING) as pick:
        require_going(pick, member)
        if (kept_to := await _with_limits_of(context, pick, member)) is None:
            raise DinecastError(
                "Nothing else fits everyone, so I have left the list as it is, and told nobody. "
                "You can suggest a place, veto one, or leave."
            )
        return await stages.save(context, kept_to)


async def leave(context: ServerContext, pick_id: int, member: int) -> Standing:
    """Take a member out, even after the meal, and return how they stood, for `undo_leave`.

    Their votes are kept but not counted, and the outing counts neither for nor against them. If anyone at all
    has voted, the card stops showing counts, since the drop would show how they voted.
    """
    async with stages.locked(context, pick_id, *UNDER_WAY, Stage.EATEN) as pick:
        if member not in pick.going + pick.invited:
            raise DinecastError("You are not in this pick.")
        if member in pick.going and any(own.approves for own in pick.attendees.values()):
            pick = replace(pick, counts_hidden=True)
        await stages.save(context, pick.with_attendee(member, standing=Standing.LEFT))
        return pick.attendees[member].standing


async def undo_leave(context: ServerContext, pick_id: int, member: int, standing: Standing) -> Pick:
    """Put a member back as they stood. A list may have been drawn meanwhile, so they count as late."""
    async with stages.locked(context, pick_id, *UNDER_WAY, Stage.EATEN) as pick:
        if member not in pick.who(Standing.LEFT):
            raise DinecastError("There is nothing to undo.")
        if standing is Standing.GOING:
            return await stages.save(context, await joined(context, pick, member))
        return await stages.save(context, pick.with_attendee(member, standing=standing))


async def invite(
    context: ServerContext, pick_id: int, member: int, people: Collection[int], *, admin: bool
) -> Pick:
    """Invite more people. Nothing of theirs is read until they join, and whoever is going stays so."""
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        if not admin:
            require_going(pick, member)
        if not (new := [person for person in people if person not in pick.going]):
            raise DinecastError("They are going already.")
        if len({*pick.going, *pick.invited, *new}) > MAX_ATTENDEES:
            raise DinecastError(f"A pick holds {MAX_ATTENDEES} people at most.")
        for person in new:
            pick = pick.with_attendee(person, standing=Standing.INVITED)
        return await stages.save(context, _grown(context, pick), *new)


async def meal_of(context: ServerContext, pick_id: int, member: int) -> int:
    """Return the place that this attendee ate at."""
    async with stages.locked(context, pick_id, Stage.EATEN) as pick:
        if member not in pick.going or pick.place is None:
            raise DinecastError("These buttons are for those who went. Anyone can use the rate command.")
        return pick.place


async def attended(context: ServerContext, pick_id: int, member: int) -> Pick:
    """Return a pick under way, if this member is going to it."""
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        require_going(pick, member)
        return pick


class NotGoing(DinecastError):
    def __init__(self) -> None:
        super().__init__("Press Join first: that is for those who are going.")


def require_going(pick: Pick, member: int) -> None:
    if member not in pick.going:
        raise NotGoing


async def _save_days(context: ServerContext, pick: Pick, member: int, can_make: Collection[int]) -> Pick:
    """Whoever can make a day is going, and whoever can make none is not."""
    now = context.app.now()
    last_awaited = days.awaited(pick) == pick.invited == [member]
    marked = frozenset(can_make).intersection(days.still_open(pick, now))
    if marked and member not in pick.going:
        _require_room(pick)
    standing = Standing.GOING if marked else Standing.LEFT
    pick = stages.in_good_time(context, pick.with_attendee(member, standing=standing, can_make=marked))
    if last_awaited and pick.due_at:
        pick = replace(
            pick, due_at=min(pick.due_at, timing.after(pick, now, LAST_MARKS, context.catalog.zone))
        )
    return await stages.save(context, pick, member)


def _grown(context: ServerContext, pick: Pick) -> Pick:
    """A party that has become large enough to need a table is settled in time to book it."""
    return stages.in_good_time(context, pick) if pick.stage in UNDECIDED else pick


def _require_room(pick: Pick) -> None:
    if len(pick.going) >= MAX_ATTENDEES:
        raise DinecastError(f"A pick holds {MAX_ATTENDEES} people at most.")


async def _with_limits_of(context: ServerContext, pick: Pick, member: int) -> Pick | None:
    """Strike the options that break a member's limits. Return None if none would be left."""
    misfits = await suitability.misfits(context, pick, [member])
    kept_to = pick.with_attendee(member, late=False)
    if misfits:
        kept_to = await stages.refill(context, pick, kept_to.with_status(misfits, Status.STRUCK))
    return None if misfits and not kept_to.live else kept_to
