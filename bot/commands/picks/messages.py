"""Keeps each pick's card in step with the store, and sends each of its notices once."""

import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from bot.framework.card import ANYONE, Card
from bot.framework.client import Client
from bot.framework.layout import as_edit, render
from core.picks import stages
from core.picks.state import News, Pick
from core.runtime.locks import KeyedLock
from core.services.app import ServerContext
from core.store import picks

log = logging.getLogger(__name__)

THREAD_ARCHIVED, THREAD_LOCKED = 50083, 160005  # Discord's error codes


class PickMessages:
    def __init__(
        self,
        bot: Client,
        own_card: Callable[[ServerContext, Pick], Awaitable[Card]],
        news_card: Callable[[ServerContext, Pick, News], Card | None],
    ) -> None:
        self._bot, self._app, self._own_card, self._news_card = bot, bot.app, own_card, news_card
        self._locks = KeyedLock()

    async def show(self, pick_id: int) -> bool:
        """False if the channel is out of reach, which ends the pick.

        Calls run one at a time and each reads the store anew, so a late edit never covers a newer one, and a
        burst of votes needs only a few edits.
        """
        async with self._locks.acquire(pick_id):
            if (pick := await stages.catch_up(self._app, pick_id)) is None:
                return True
            if pick.due_at:
                self._bot.scheduler.wake_by(pick.due_at)
            if pick.shown_revision == pick.revision:
                return True
            try:
                await self._send(pick)
            except discord.HTTPException as error:
                if error.status in (403, 404) or error.code in (THREAD_ARCHIVED, THREAD_LOCKED):
                    log.warning("Pick %d ends, since its channel is out of reach: %s", pick_id, error)
                    await stages.abandon(self._app, pick_id)
                    return False
                if error.status != 400:
                    log.warning("Pick %d could not be shown, and will be tried again: %s", pick_id, error)
                    self._bot.scheduler.retry_soon()
                    return True
                log.error("Discord refused a message of pick %d, and would again: %s", pick_id, error)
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
        for notice in pick.notices:
            if news := self._news_card(context, pick, notice.news):
                # Discord drops a second message with this nonce, should we die before noting the first.
                await self._channel(pick).send(nonce=f"notice {notice.id}", **await self._render(pick, news))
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
        """An archived thread refuses edits until something is sent there: a notice, or else a new card."""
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
    """A card that reads the same is not edited, so a private change leaves no trace in the channel."""
    return hashlib.sha256(repr((card.text, card.panel, card.rows)).encode()).hexdigest()[:16]
