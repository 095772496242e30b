"""What those who are going do with the ballot: approve, veto, suggest and ask for a new list."""

from dataclasses import replace

from core.errors import DinecastError
from core.picks import attending, shortlists, stages
from core.picks.state import MAX_LIVE, UNDECIDED, Pick, Stage, Status
from core.places.place import Place
from core.services.app import ServerContext

MAX_OPTIONS = 60  # in all of a pick's lists together
FEWEST_NEW = 2  # that a new list adds, when most of the old one stays


async def approve(context: ServerContext, pick_id: int, member: int, place: int, given: bool | None) -> Pick:
    """Give an approval or take it back. With None, do whichever is a change."""
    async with stages.locked(context, pick_id, *UNDECIDED) as pick:
        attending.require_going(pick, member)
        place, approves = _on_list(context, pick, place), pick.attendees[member].approves
        given = place not in approves if given is None else given
        approves = approves | {place} if given else approves - {place}
        return await stages.save(context, pick.with_attendee(member, approves=approves))


async def for_veto(context: ServerContext, pick_id: int, member: int) -> Pick:
    """Return the pick, if the member still has their veto."""
    async with stages.locked(context, pick_id, Stage.VOTING) as pick:
        _require_veto(pick, member)
        return pick


async def veto(context: ServerContext, pick_id: int, member: int, place: int) -> Pick:
    async with stages.locked(context, pick_id, Stage.VOTING) as pick:
        _require_veto(pick, member)
        struck = pick.with_status([_on_list(context, pick, place)], Status.STRUCK)
        return await stages.save(
            context, await stages.refill(context, pick, struck.with_attendee(member, vetoed=True))
        )


async def suggest(context: ServerContext, pick_id: int, member: int, place_id: int) -> Pick:
    """Add a place and count the member in. On a full ballot, a drawn option with no vote makes room."""
    async with stages.locked(context, pick_id, *UNDECIDED) as pick:
        place = suggestable(context, place_id)
        if member not in pick.going:
            pick = await attending.joined(context, pick, member)
        earlier = pick.option(place.id)
        if earlier and earlier.status is Status.LIVE:
            raise DinecastError(f"{place.name} is on the list already, as number {earlier.number}.")
        if earlier and earlier.status is Status.STRUCK:
            raise DinecastError(f"{place.name} is off this list for good. Suggest another place.")
        _require_room(pick)
        if len(pick.live) >= MAX_LIVE:
            if not (unwanted := pick.replaceable):
                raise DinecastError(f"A ballot holds {MAX_LIVE} places, and someone is behind each of these.")
            pick = pick.with_status(unwanted[-1:], Status.REPLACED)
        return await stages.save(context, pick.with_option(place.id, suggested=True), member)


async def new_list(context: ServerContext, pick_id: int, member: int) -> Pick:
    """Draw again. Suggestions and places with a vote stay, so anyone who is going may ask."""
    async with stages.locked(context, pick_id, Stage.VOTING) as pick:
        attending.require_going(pick, member)
        _require_room(pick)
        unwanted = pick.replaceable
        kept = replace(pick.with_status(unwanted, Status.REPLACED), own_list=False)
        if len(kept.live) >= MAX_LIVE:
            raise DinecastError(f"A ballot holds {MAX_LIVE} places, and someone is behind each of these.")
        count = max(shortlists.MOST - len(kept.live), FEWEST_NEW)
        drawn = await shortlists.draw(context, kept, count, instead_of=unwanted)
        if len(drawn.live) == len(kept.live):
            raise DinecastError("No other place fits, so the list stays. You can suggest one.")
        return await stages.save(context, drawn)


def suggestable(context: ServerContext, place_id: int) -> Place:
    place = context.catalog.place(place_id)
    if place.closed:
        raise DinecastError(
            f"{place.name} has closed for good. If not, say so on its card: rate {place.name}"
        )
    return place


def _on_list(context: ServerContext, pick: Pick, place: int) -> int:
    """Return the live option that a button means, which may have been merged since."""
    place = context.catalog.redirect(place)
    if all(option.place != place for option in pick.live):
        raise DinecastError("That place is off the list already.")
    return place


def _require_veto(pick: Pick, member: int) -> None:
    attending.require_going(pick, member)
    if pick.attendees[member].vetoed:
        raise DinecastError("You have used your one veto in this pick.")


def _require_room(pick: Pick) -> None:
    if len(pick.options) >= MAX_OPTIONS:
        raise DinecastError(f"This pick has been through {MAX_OPTIONS} places. Vote on these, or start anew.")
