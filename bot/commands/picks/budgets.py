"""An outing's budget, and a member's own for that outing, which only they see."""

from bot.cards.requests import reading
from bot.commands.picks import choosing
from bot.commands.picks.messages import PickMessages
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card
from bot.framework.confirming import Proposal
from core.errors import DinecastError
from core.filters import Filters
from core.language.patterns import Price
from core.picks import budgets, organising, stages
from core.picks.state import Pick, Stage

LIFT = "Lift my budget"


def propose(request: Request, pick: Pick, price: Price) -> Proposal:
    if pick.place:
        raise DinecastError("The place is chosen. Press Choose again on its card first.")
    would = f"make it **{_in_words(request, price)}** for {choosing.meal(request, pick)}"
    return Proposal(set_budget(pick.id, price), would, yes="Yes, change it")


@action("picks.set_budget", changes=no_state)
async def set_budget(request: Request, pick_id: int, price: Price) -> Card:
    context = request.context
    before = (await stages.load(context, pick_id)).filters
    pick = await organising.set_budget(context, pick_id, request.member, price, admin=request.is_admin)
    await PickMessages.of(request).show(pick_id)
    request.effects.undo = set_budget(pick_id, Price(before.min_price, before.max_price, before.price_words))
    text = f"It is now **{_in_words(request, price)}** for {choosing.meal(request, pick)}."
    stay = "\n-# Suggestions and places with a vote stay on the ballot." * bool(pick.live)
    return Card(text + stay)


def _in_words(request: Request, price: Price) -> str:
    return reading(request.context.catalog, organising.priced(Filters(), price)) or "any price"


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
