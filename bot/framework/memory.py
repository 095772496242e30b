"""Remembering an exchange for the member's next line, and acting on what the channel has not seen."""

import logging
import sqlite3
from dataclasses import replace

from bot.framework.actions import NotForChannel, Request, action, action_of, encode
from bot.framework.card import ActionCall, Audience, Card
from bot.framework.confirming import act_once, behind_button
from bot.framework.errors import explain
from bot.framework.text import mention
from core.errors import DinecastError
from core.services import conversations
from core.services.conversations import Exchange, Undo

log = logging.getLogger(__name__)


async def remember(request: Request, card: Card | None, sent: Card | None) -> None:
    """Keep what the request did and showed. `sent` is `card` with its buttons made single-use."""
    effects, buttons = request.effects, card.buttons if card else []
    shown_undo = next((button.call for button in buttons if button.label == "Undo"), None)
    undo = effects.undo or shown_undo
    asks = any(
        action_of(button.call).declines for button in buttons
    )  # as `picks.go_on` may, in place of acting
    answers = {
        button.label: encode(button.call)
        for button in (sent.buttons if sent and (asks or not effects.changed) else [])
        if button.call.name == act_once.name and not button.ephemeral
    }
    private = request.private or effects.private or bool(card and card.audience is Audience.PRIVATE)
    exchange = Exchange(
        private,
        effects.listed if card else None,
        effects.place if card else None,
        answers,
        effects.changed,
        Undo(encode(undo), request.context.server) if undo and effects.may_undo else None,
        effects.topic if card else None,
    )
    try:
        await conversations.remember(request.context.app, request.member, request.channel.id, exchange)
    except sqlite3.OperationalError as error:  # a full disk must not hide the answer
        log.warning("Could not remember an exchange: %s", error)


async def run_privately(request: Request, call: ActionCall) -> Card | None:
    """Run a call that rests on something which the channel has not seen, such as an entry of a private list.

    In a channel, a change is made at once and what it says goes behind Show. Anything else waits for Show.
    """
    if request.private:
        return await request.run(call)
    if not (action_of(call).changes or call.name == act_once.name):
        raise NotForChannel(call)
    request.effects.private = True
    try:
        card = await replace(request, private=True).run(call)
    except DinecastError as error:
        return behind_button(f"That did not work, {mention(request.member)}.", show_words(explain(error)))
    if card is None or card.audience is Audience.CHANNEL:
        return card
    request.effects.undo = request.effects.undo or next(
        (b.call for b in card.buttons if b.label == "Undo"), None
    )
    return behind_button(
        f"Done, {mention(request.member)}. The rest is for you alone.", show_words(card.text)
    )


@action("memory.show_words", secret=True, private=True)
async def show_words(request: Request, text: str) -> Card:
    return Card(text or "That is done.")
