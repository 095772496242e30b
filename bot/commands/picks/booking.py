"""Telling the others that the table is booked, or that it is not after all."""

from bot.commands.picks.messages import PickMessages
from bot.framework.actions import Request, action, no_state
from bot.framework.card import Audience, Button, Card
from core.picks import booking


@action("picks.book", changes=no_state)
async def book(request: Request, pick_id: int, place_id: int) -> Card:
    await booking.book(request.context, pick_id, request.member, place_id)
    await PickMessages.of(request).show(pick_id)
    return Card(
        "Thank you. I have told the others.",
        rows=[[Button("Undo", unbook(pick_id))]],
        audience=Audience.PRIVATE,
    )


@action("picks.unbook", changes=no_state)
async def unbook(request: Request, pick_id: int) -> Card:
    await booking.unbook(request.context, pick_id, request.member)
    await PickMessages.of(request).show(pick_id)
    return Card("I have told the others that there is no table.", audience=Audience.PRIVATE)
