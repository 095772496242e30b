"""A member's own budget for one outing, which only they see."""

from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card
from core.picks import budgets, stages
from core.picks.state import Pick, Stage

LIFT = "Lift my budget"


@action("picks.my_budget", private=True)
async def my_budget(request: Request, pick_id: int) -> Card:
    return await _card(request, await stages.load(request.context, pick_id))


@action("picks.lift_budget", private=True, changes=no_state)
async def lift_budget(request: Request, pick_id: int, lifted: bool) -> Card:
    return await _card(request, await budgets.lift(request.context, pick_id, request.member, lifted))


async def _card(request: Request, pick: Pick) -> Card:
    own = await budgets.of(request.context, pick, request.member)
    if own.band is None:
        text = "You have no budget, so there is none to lift. `/prefs` sets one."
        return Card(text, audience=Audience.PRIVATE)
    signs = "$" * own.band
    if own.lifted:
        text = f"Your budget of **{signs}** is lifted for this outing only. Nobody else is told."
    else:
        text = f"Your budget of **{signs}** holds for this outing. You can lift it, and nobody else is told."
    if pick.stage is Stage.VOTING and not pick.own_list:
        text += (
            "\n-# The places on the ballot stay. It counts for any that are drawn next, as by **New list**."
        )
    button = Button("Keep my budget" if own.lifted else LIFT, lift_budget(pick.id, not own.lifted))
    return Card(text, rows=[[button]], audience=Audience.PRIVATE)
