"""Keeps each pick's card in step with the store, and sends each of its notices once."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, cast

import discord
from discord.ext import commands

from bot.commands.picks.private_ballots import PrivateBallots
from bot.framework.actions import Request
from bot.framework.card import ANYONE, Card
from bot.framework.client import Client
from bot.framework.layout import as_edit, render
from core.picks import deadlines, repeating, stages, timing
from core.picks.state import Notice, Pick
from core.runtime.locks import KeyedLock
from core.services.app import ServerContext
from core.store import picks

log = logging.getLogger(__name__)

THREAD_ARCHIVED, THREAD_LOCKED = 50083, 160005  # Discord's error codes


class PickMessages(commands.Cog):
    """The functions that draw cards are passed in, since the cards' buttons call actions that use this."""

    def __init__(
        self,
        bot: Client,
        own_card: Callable[[ServerContext, Pick], Awaitable[Card]],
        news_card: Callable[[ServerContext, Pick, Notice], Awaitable[Card | None]],
        ballots: PrivateBallots,
    ) -> None:
        self._bot, self._app, self._own_card, self._news_card = bot, bot.app, own_card, news_card
        self.ballots = ballots
        self._locks = KeyedLock()

    @classmethod
    def of(cls, request: Request) -> "PickMessages":
        return cast(PickMessages, request.bot.get_cog(cls.__cog_name__))

    async def show(self, pick_id: int, at_hand: Pick | None = None) -> bool:
        """Bring a pick's messages up to date. Return False if its channel is out of reach, which ends it.

        Calls run one at a time and each starts from the stored pick, so a late edit never covers a newer one,
        and a burst of votes needs only a few edits. `at_hand` saves loading it, if it is still current.
        """
        async with self._locks.acquire(pick_id):
            if (pick := await stages.catch_up(self._app, pick_id, at_hand)) is None:
                return True
            if pick.due_at:
                self._bot.scheduler.wake_by(pick.due_at)
            if pick.shown_revision != pick.revision and not await self._deliver(pick):
                await stages.abandon(self._app, pick_id)
                return False
            await self.ballots.refresh(pick)
        return True

    def show_soon(self, pick_id: int, at_hand: Pick | None = None) -> None:
        """Show it in the background. Discord limits edits, and a member need not wait for them."""
        self._bot.spawn(self.show(pick_id, at_hand))

    async def run_due(self, now: datetime) -> datetime | None:
        """Post the repeats and show the picks that are due, and return the next deadline."""
        guarded = self._bot.scheduler.guarded
        for repeat in await deadlines.due_repeats(self._app, now):
            await guarded(f"Repeat {repeat.id}", repeating.post(self._app, repeat))
        waiting = await deadlines.waiting_picks(self._app, now)
        await asyncio.gather(*(guarded(f"Pick {pick_id}", self.show(pick_id)) for pick_id in waiting))
        return await deadlines.next_deadline(self._app, now)

    async def _deliver(self, pick: Pick) -> bool:
        """Send its card and notices, or arrange another try. Return False if the channel is out of reach."""
        try:
            await self._send(pick)
        except discord.HTTPException as error:
            if error.status in (403, 404) or error.code in (THREAD_ARCHIVED, THREAD_LOCKED):
                log.warning("Pick %d ends, since its channel is out of reach: %s", pick.id, error)
                return False
            if error.status != 400:
                log.warning("Pick %d could not be shown, and will be tried again: %s", pick.id, error)
                self._bot.scheduler.retry_soon()
                return True
            log.error("Discord refused a message of pick %d, and would again: %s", pick.id, error)
        await picks.mark_shown(self._app.db, pick)
        return True

    async def _send(self, pick: Pick) -> None:
        context = await self._app.context(pick.server)
        card = await self._own_card(context, pick)
        archived = False
        try:
            pick = await self._update(pick, card)
        except discord.HTTPException as error:
            if not (archived := error.code == THREAD_ARCHIVED and bool(pick.message)):
                raise
        silent = timing.is_quiet(pick, self._app.now(), context.catalog.zone)  # a member may act at night
        for notice in pick.notices:
            if news := await self._news_card(context, pick, notice):
                message = await self._render(pick, news)
                # Discord drops a second message with this nonce, should we die before noting the first.
                await self._channel(pick).send(nonce=f"notice {notice.id}", silent=silent, **message)
            await picks.mark_sent(self._app.db, notice)
        if archived:
            await self._update_archived(pick, card)

    async def _update(self, pick: Pick, card: Card) -> Pick:
        """Edit the card if it has changed. Post it if it is new, or was deleted while it is still needed."""
        if pick.message is None:
            return await self._post(pick, card) if pick.due_at or not pick.shown_revision else pick
        if _digest(card) == pick.shown_digest:
            return pick
        try:
            await (
                self._channel(pick)
                .get_partial_message(pick.message)
                .edit(**as_edit(await self._render(pick, card)))
            )
        except discord.NotFound:
            return await self._post(pick, card) if pick.due_at else pick
        await picks.mark_posted(self._app.db, pick.id, pick.message, _digest(card))
        return pick

    async def _update_archived(self, pick: Pick, card: Card) -> None:
        """Update a card in an archived thread, which refuses edits until a notice or a new card is sent."""
        assert pick.message
        try:
            await self._update(pick, card)
        except discord.HTTPException as error:
            if error.code != THREAD_ARCHIVED:
                raise
            await self._post(pick, card)
            with suppress(discord.HTTPException):
                await self._channel(pick).get_partial_message(pick.message).delete()

    async def _post(self, pick: Pick, card: Card) -> Pick:
        message = await self._channel(pick).send(**await self._render(pick, card))
        await picks.mark_posted(self._app.db, pick.id, message.id, _digest(card))
        return replace(pick, message=message.id)

    def _channel(self, pick: Pick) -> discord.PartialMessageable:
        return self._bot.get_partial_messageable(pick.channel, guild_id=pick.server)

    async def _render(self, pick: Pick, card: Card) -> dict[str, Any]:
        channel, may_attach = self._bot.get_channel(pick.channel), True
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            may_attach = channel.permissions_for(channel.guild.me).attach_files
        return await render(self._app, card, ANYONE, may_attach=may_attach)


def _digest(card: Card) -> str:
    """Hash a card. One that reads the same is not edited, so a private change leaves no trace."""
    return hashlib.sha256(repr((card.text, card.panel, card.rows)).encode()).hexdigest()[:16]
