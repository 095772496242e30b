"""Keeps each member's one private ballot up to date, for as long as Discord lets it be edited."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import discord

from bot.framework.card import Card
from bot.framework.client import BallotOpening
from bot.framework.layout import as_edit, render
from core.runtime.locks import KeyedLock
from core.services.app import App, ServerContext
from core.store import picks

EDITABLE = timedelta(minutes=14)  # an interaction's token lasts 15


@dataclass(frozen=True)
class _Open:
    interaction: discord.Interaction  # whose token can edit it
    message: int
    card: Card
    warned: str  # its warnings when they last pressed, and so surely saw it
    until: datetime
    state: object = None  # of the pick, when it was last refreshed


class PickBallots:
    def __init__(self, app: App, card: Callable[[ServerContext, int, int], Awaitable[Card]]) -> None:
        """`card` draws the ballot for a pick's id and a member."""
        self._app, self._card = app, card
        self._open: dict[tuple[int, int], _Open] = {}
        self._locks = KeyedLock()  # by member

    async def show(self, interaction: discord.Interaction, pick_id: int, opening: BallotOpening) -> None:
        """Answer a press. One on a private message turns that message into the ballot."""
        member = interaction.user.id
        async with self._locks.acquire(member):
            self._forget_expired()
            card = await self._card(await self._app.context(interaction.guild_id), pick_id, member)
            earlier = self._open.get((pick_id, member))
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
                await self._edit(pick_id, member, card)
                return
            self._open[pick_id, member] = _Open(
                interaction, message, card, card.text, self._app.now() + EDITABLE
            )
            if earlier and earlier.message != message:
                with suppress(discord.HTTPException):
                    await earlier.interaction.followup.delete_message(earlier.message)

    async def refresh(self, pick_id: int) -> None:
        self._forget_expired()
        members = [member for of_pick, member in self._open if of_pick == pick_id]
        if not members or not (pick := await picks.load(self._app.db, pick_id)):
            return
        for member in members:
            async with self._locks.acquire(member):
                shown = self._open.get((pick_id, member))
                state = pick.stage, pick.meal_at, pick.options, pick.attendees.get(member)
                if shown and shown.state != state:  # so that one vote does not redraw everyone's
                    self._open[pick_id, member] = replace(shown, state=state)
                    context = await self._app.context(pick.server)
                    await self._edit(pick_id, member, await self._card(context, pick_id, member))

    async def _edit(self, pick_id: int, member: int, card: Card) -> None:
        shown = self._open.get((pick_id, member))
        if shown is None or shown.card == card:
            return
        try:
            rendered = as_edit(await render(self._app, card, member))
            await shown.interaction.followup.edit_message(shown.message, **rendered)
            self._open[pick_id, member] = replace(shown, card=card)
        except discord.HTTPException:  # it is gone, so their next vote opens another
            self._open.pop((pick_id, member), None)

    def _forget_expired(self) -> None:
        now = self._app.now()
        self._open = {key: shown for key, shown in self._open.items() if shown.until > now}
