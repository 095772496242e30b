"""Booking a table at the place that won. A member does it, and the pick tells the others."""

from core.errors import DinecastError
from core.food.profile import profile_of
from core.picks import attending, stages, timing
from core.picks.state import News, Pick, Stage
from core.services.app import ServerContext


def is_wanted(context: ServerContext, pick: Pick) -> bool:
    """Tell whether to ask someone to book. A meal whose day took a vote is worth a table too."""
    if pick.stage is not Stage.DECIDED or not pick.place or pick.is_booked:
        return False
    place = context.any_place(pick.place)
    if place.closed or profile_of(place).takes_orders_at_counter:
        return False
    return bool(pick.days) or timing.needs_table(pick, context.catalog.zone)


async def book(context: ServerContext, pick_id: int, member: int, place: int) -> Pick:
    """Note that a member has booked. `place` is the one that they saw, which may have been given up."""
    async with stages.locked(context, pick_id, Stage.DECIDED) as pick:
        attending.require_going(pick, member)
        if context.catalog.redirect(place) != pick.place:
            raise DinecastError("The group is going somewhere else now. The pick's card says where.")
        if pick.is_booked:
            raise DinecastError("The table is booked already. The pick's card says by whom.")
        pick = pick.unbooked().with_attendee(member, booked_for=pick.meal_at)
        return await stages.save(context, pick.telling(News.BOOKED))


async def unbook(context: ServerContext, pick_id: int, member: int) -> Pick:
    async with stages.locked(context, pick_id, Stage.DECIDED) as pick:
        if member != pick.booker:
            attending.require_going(pick, member)
        if not pick.is_booked:
            raise DinecastError("Nobody has said that they have booked.")
        return await stages.save(context, pick.unbooked().telling(News.NOT_BOOKED))
