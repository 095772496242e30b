"""One attendee's private view of a pick."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.diner import Preferences
from core.picks import budgets, suitability
from core.picks.state import Option, Pick, Stage
from core.services import preferences
from core.services.app import ServerContext


@dataclass(frozen=True)
class Ballot:
    pick: Pick
    options: Sequence[Option]  # once it is decided, the winner alone
    approved: Sequence[Option]
    forecasts: Mapping[int, float]  # by place id, as are the next three
    rough: Mapping[int, bool]
    ratings: Mapping[int, float]
    broken: Mapping[int, Sequence[suitability.Broken]]
    unlikely: Sequence[int]  # the places that probably do not suit their diet, though no listing says so
    preferences: Preferences
    can_lift: bool  # the outing's own budget is above theirs, which holds so far
    can_strike: bool  # some option would come off for their limits, if they asked


async def of(context: ServerContext, pick: Pick, member: int) -> Ballot | None:
    """Return a member's ballot, or None unless they are going to a pick that is under way."""
    if pick.due_at is None or member not in pick.going:
        return None
    options = [option for option in pick.options if option.place == pick.place] or pick.live
    diner, ids = await context.diner(member), np.array([option.place for option in options], np.int64)
    found = await asyncio.to_thread(context.loaded.recommender.forecast, diner, ids)
    broken = await suitability.broken(context, pick, [member])
    own = await preferences.of(context, member)
    budget = await budgets.of(context, pick, member)
    return Ballot(
        pick=pick,
        options=options,
        approved=pick.backed_by(member),
        forecasts=dict(zip(ids.tolist(), found.stars.tolist(), strict=True)),
        rough=dict(zip(ids.tolist(), found.rough.tolist(), strict=True)),
        ratings=diner.ratings,
        broken=broken,
        unlikely=suitability.probably_unsuitable(context, options, own.diets),
        preferences=own,
        can_lift=pick.place is None and budget.below_outing and not budget.lifted,
        can_strike=pick.stage is Stage.VOTING and bool(suitability.strikable(pick, broken)),
    )
