"""The rule that nothing with consequences is done on a guess.

A command reads its input into a `Proposal` and hands it to `act_or_ask`. The action that does the work
declares `changes`, so every button that a member is given for it acts once, and only while that state lasts.
"""

import hashlib
import json
import pprint
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from discord import ButtonStyle

from bot.framework.actions import NotForChannel, Request, action, action_of, decode, encode, no_state
from bot.framework.card import ActionCall, Button, Card, in_rows
from bot.framework.text import escape, listed
from core.errors import DinecastError
from core.store import button_state


@dataclass(frozen=True)
class Proposal:
    """What a command was read as. Its texts are already escaped."""

    call: ActionCall
    """The fully resolved call, which reads no words again."""
    would: str
    """What the call does, to follow "Shall I": "move **Mother** to Friday 21:00"."""
    doubts: Sequence[str] = ()
    """A sentence for each reason to ask first."""
    others: Sequence[Button] = ()
    """The other readings."""
    yes: str = "Yes"
    """The label of the button that confirms, which starts with "Yes"."""


async def act_or_ask(request: Request, proposal: Proposal) -> Card | None:
    """Run the proposal at once if there is no doubt about it, and otherwise ask."""
    if proposal.doubts or request.only_shows or request.spoken:
        return ask(proposal)
    return await request.run(proposal.call)


def ask(proposal: Proposal) -> Card:
    """Return the question that says what would happen, and why it has not happened yet."""
    assert proposal.yes.startswith("Yes") and action_of(proposal.call).changes, proposal
    buttons = [
        Button(proposal.yes, proposal.call, ButtonStyle.primary),
        *proposal.others,
        Button("No", dismiss()),
    ]
    return Card("\n".join([*proposal.doubts, f"Shall I {proposal.would}?"]), rows=in_rows(buttons))


def behind_button(text: str, call: ActionCall) -> Card:
    return Card(text, rows=[[Button("Show", call, ButtonStyle.primary, only_shows=True)]])


def not_understood(words: Sequence[str]) -> list[str]:
    """Return the doubt about words that were left out, or no doubt if there are none."""
    quoted = [f"**{escape(word, 60)}**" for word in words]
    return [f"I did not understand {listed(quoted, 5)}."] if words else []


@action("finding.dismiss", changes=no_state, declines=True)
async def dismiss(request: Request) -> Card:
    return Card("Fine, nothing has changed.")


async def with_single_use_buttons(request: Request, card: Card) -> Card:
    """Return the card with the asker's buttons that change something bound to the present state.

    Those that replace the card are one choice, which the first press uses up. A button with an `owner` is a
    standing offer, as Join is, and its action checks for itself that the offer stands.
    """
    buttons = [button for button in card.buttons if _is_single_use(button)]
    if not buttons:
        return card
    app = request.context.app
    request = replace(request, context=await app.context(request.context.server))  # as the action left it
    choices = [[button for button in buttons if not button.ephemeral]]
    choices += [[button] for button in buttons if button.ephemeral]
    calls: dict[int, ActionCall] = {}  # by the button's identity, since a call's arguments may be lists
    for choice in filter(None, choices):
        kept = [(encode(button.call), await _state_digest(request, button.call)) for button in choice]
        key = await button_state.keep(app.db, request.member, json.dumps(kept), request.now)
        calls |= {id(button): act_once(key, position) for position, button in enumerate(choice)}
    return card.with_buttons(lambda button: replace(button, call=calls.get(id(button), button.call)))


@action("confirming.act_once")
async def act_once(request: Request, choice_id: int, position: int) -> Card | None:
    db = request.context.db
    choice = await button_state.read(db, choice_id, request.member)
    if choice is None:
        raise DinecastError("That button has been used or has expired, so I did nothing.")
    encoded, digest = json.loads(choice)[position]
    call = decode(encoded)
    if await _state_digest(request, call) != digest:
        raise DinecastError("That has changed since the button was made, so I did nothing. Ask me again.")
    try:
        card = await request.run(call)
    except NotForChannel as withheld:
        if withheld.call == call:  # it has not run, and this press is about to be answered privately
            raise NotForChannel(act_once(choice_id, position)) from None
        await button_state.discard(db, choice_id)
        raise
    await button_state.discard(db, choice_id)
    return card


def _is_single_use(button: Button) -> bool:
    called = action_of(button.call)
    return bool(called.changes) and button.owner is None and not (called.form or button.only_shows)


async def _state_digest(request: Request, call: ActionCall) -> str:
    state, changes = None, action_of(call).changes
    assert changes
    with suppress(DinecastError):  # its target is gone, which the action itself will say
        state = await changes(request, *call.args)
    written = pprint.pformat(state, width=1)  # this sorts sets, whose order differs after a restart
    return hashlib.sha256(written.encode(errors="replace")).hexdigest()[:16]
