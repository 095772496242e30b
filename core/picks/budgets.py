"""Lifting one's own budget for one outing. It changes no card, and tells nobody."""

from dataclasses import dataclass

from core.picks import stages
from core.picks.attending import NotGoing
from core.picks.state import UNDER_WAY, Pick, Standing
from core.services import preferences
from core.services.app import ServerContext


@dataclass(frozen=True)
class OwnBudget:
    """One member's budget, as it stands for one pick."""

    band: int | None
    lifted: bool
    below_outing: bool  # the outing's own budget is higher


async def of(context: ServerContext, pick: Pick, member: int) -> OwnBudget:
    _require_place_in(pick, member)
    band = (await preferences.of(context, member)).budget
    outing = pick.filters.max_price or pick.filters.min_price or 0
    return OwnBudget(band, pick.attendees[member].budget_lifted, band is not None and band < outing)


async def lift(context: ServerContext, pick_id: int, member: int, lifted: bool) -> Pick:
    """Lift a member's budget, or put it back. The list stays as it is, since a change would show."""
    async with stages.locked(context, pick_id, *UNDER_WAY) as pick:
        _require_place_in(pick, member)
        return await stages.save(context, pick.with_attendee(member, budget_lifted=lifted))


def _require_place_in(pick: Pick, member: int) -> None:
    """Let those who are invited lift theirs too, since joining may open the vote."""
    if member not in (*pick.going, *pick.who(Standing.INVITED)):
        raise NotGoing
