"""Joining a pick, leaving it, and inviting others."""

from collections.abc import Collection
from dataclasses import replace

from core.errors import DinecastError
from core.picks import stages, suitability
from core.picks.state import UNDER_WAY, Pick, Stage, Standing, Status
from core.services import privacy
from core.services.app import ServerContext

MAX_ATTENDEES = 40


async def join(context: ServerContext, pick_id: int, member: int) -> Pick:
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        if member in pick.going:
            raise DinecastError("You are in already.")
        last_awaited = pick.stage is Stage.GATHERING and pick.who(Standing.INVITED) == [member]
        pick = await joined(context, pick, member)
        if last_awaited and not pick.repeat:
            pick = await stages.advance(context, pick)
        return await stages.save(context, pick, member)


async def joined(context: ServerContext, pick: Pick, member: int) -> Pick:
    """Count a member in. A latecomer's limits strike nothing unless shared, as all could tell whose."""
    _require_room(pick)
    late = pick.stage is not Stage.GATHERING
    pick = pick.with_attendee(member, standing=Standing.GOING, late=late)
    if pick.stage is Stage.VOTING and await privacy.shares(context, member):
        return await _with_limits_of(context, pick, member) or pick
    return pick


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
        if member not in pick.going + pick.who(Standing.INVITED):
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
        if len({*pick.going, *pick.who(Standing.INVITED), *new}) > MAX_ATTENDEES:
            raise DinecastError(f"A pick holds {MAX_ATTENDEES} people at most.")
        for person in new:
            pick = pick.with_attendee(person, standing=Standing.INVITED)
        return await stages.save(context, pick, *new)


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
