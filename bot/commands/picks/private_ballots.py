"""Keeps each member's one private ballot up to date, for as long as Discord lets it be edited."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto

import discord

from bot.framework.card import Card
from bot.framework.layout import as_edit, render
from core.picks.state import Pick
from core.runtime.locks import KeyedLock
from core.services.app import App, ServerContext

EDITABLE = timedelta(minutes=14)  # an interaction's token lasts 15


class BallotOpening(Enum):
    """When a press sends a new private ballot. Otherwise one that is open is edited."""

    TO_WARN = auto()  # only if it has a warning that they have not seen
    IF_NONE = auto()  # also if none is open
    ANEW = auto()


@dataclass(frozen=True)
class _Open:
    interaction: discord.Interaction  # whose token can edit it
    message: int
    card: Card
    warned: str  # its warnings when they last pressed, and so surely saw it
    until: datetime
    state: object  # of the pick, when the ballot was last drawn


class PrivateBallots:
    def __init__(self, app: App, card: Callable[[ServerContext, Pick, int], Awaitable[Card]]) -> None:
        """`card` draws the ballot for a pick and a member."""
        self._app, self._card = app, card
        self._open: dict[tuple[int, int], _Open] = {}
        self._locks = KeyedLock()  # by member

    async def show(self, interaction: discord.Interaction, pick: Pick, opening: BallotOpening) -> None:
        """Answer a press. One on a private message turns that message into the ballot."""
        member = interaction.user.id
        async with self._locks.acquire(member):
            self._forget_expired()
            card = await self._card(await self._app.context(interaction.guild_id), pick, member)
            earlier = self._open.get((pick.id, member))
            unseen = card.text and (earlier is None or card.text != earlier.warned)
            if interaction.message and interaction.message.flags.ephemeral:
                await interaction.edit_original_response(**as_edit(await render(self._app, card, member)))
                message = interaction.message.id
            elif (
                unseen
                or opening is BallotOpening.ANEW
                or (opening is BallotOpening.IF_NONE and earlier is None)
            ):
                rendered = await render(self._app, card, member)
                message = (await interaction.followup.send(ephemeral=True, wait=True, **rendered)).id
            else:
                await self._edit(pick, member, card)
                return
            self._open[pick.id, member] = _Open(
                interaction, message, card, card.text, self._app.now() + EDITABLE, _state(pick, member)
            )
            if earlier and earlier.message != message:
                with suppress(discord.HTTPException):
                    await earlier.interaction.followup.delete_message(earlier.message)

    async def refresh(self, pick: Pick) -> None:
        """Draw again each open ballot that a change concerns. One member's vote concerns no other's."""
        self._forget_expired()
        for member in [member for of_pick, member in self._open if of_pick == pick.id]:
            async with self._locks.acquire(member):
                shown = self._open.get((pick.id, member))
                if shown and shown.state != _state(pick, member):
                    context = await self._app.context(pick.server)
                    await self._edit(pick, member, await self._card(context, pick, member))

    async def _edit(self, pick: Pick, member: int, card: Card) -> None:
        if (shown := self._open.get((pick.id, member))) is None:
            return
        try:
            if shown.card != card:
                rendered = as_edit(await render(self._app, card, member))
                await shown.interaction.followup.edit_message(shown.message, **rendered)
            self._open[pick.id, member] = replace(shown, card=card, state=_state(pick, member))
        except discord.HTTPException:  # it is gone, so their next vote opens another
            self._open.pop((pick.id, member), None)

    def _forget_expired(self) -> None:
        now = self._app.now()
        self._open = {key: shown for key, shown in self._open.items() if shown.until > now}


def _state(pick: Pick, member: int) -> object:
    return pick.stage, pick.meal_at, pick.options, pick.attendees.get(member)
