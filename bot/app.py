"""The bot: commands and buttons, wired to one club."""

import asyncio
import difflib
import hashlib
import json
import logging
from collections.abc import Coroutine
from typing import Any

import discord
from discord.ext import commands

from bot.board import PickBoard
from bot.clockwork import Clockwork
from bot.cogs import friends, hosting, lists, mydata, picks, places, portraits, preferences, ratings, reviews
from bot.errors import explain
from bot.replies import Press
from core.club.club import Club
from core.club.turns import Turns
from core.store import memos

log = logging.getLogger(__name__)

GRACE_S = 8  # for commands under way to finish in. Docker kills 10 s after it asks to stop

# Manage Messages is only for deleting a `!` command that holds something private.
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    manage_messages=True,
)


class Dinecast(commands.AutoShardedBot):
    def __init__(self, club: Club, *, message_content: bool = True) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned_or(club.settings.prefix),
            intents=discord.Intents(guilds=True, messages=True, message_content=message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            case_insensitive=True,
            strip_after_prefix=True,
            help_command=None,
            max_messages=None,
        )
        self.club = club
        self.operators = set(club.settings.operators)
        self.member_turns = Turns()
        self.board = PickBoard(self, picks.cards)
        self.clockwork = Clockwork(self)
        self.stopping = False
        self._tasks: set[asyncio.Task[object]] = set()
        self._answering: set[asyncio.Task[object]] = set()

    async def setup_hook(self) -> None:
        assert self.application
        team = self.application.team
        self.operators.add(team.owner_id or 0 if team else self.application.owner.id)
        for family in (
            ratings,
            lists,
            reviews,
            picks,
            preferences,
            friends,
            places,
            portraits,
            mydata,
            hosting,
        ):
            for command in family.COMMANDS:
                self.add_command(command)
        self.add_dynamic_items(Press)
        await self._sync_if_changed()

    async def on_ready(self) -> None:
        log.info("Ready as %s. Servers: %d.", self.user, len(self.guilds))
        self.clockwork.start()

    async def on_command_error(self, ctx: commands.Context[Any], error: commands.CommandError, /) -> None:
        if isinstance(error, commands.CommandNotFound):
            # Other bots share the prefix, so only a near miss gets an answer.
            near = difflib.get_close_matches((ctx.invoked_with or "").lower(), self.all_commands, 1, 0.8)
            words = near and f"Did you mean `{ctx.clean_prefix}{near[0]}`?"
        else:
            words = explain(error)
            if isinstance(error, commands.UserInputError) and ctx.command:
                words += f" Like this: `{ctx.clean_prefix}{ctx.command.qualified_name} {ctx.command.usage}`"
        try:
            if words:
                await ctx.send(words, ephemeral=True)
        except discord.HTTPException as refusal:
            log.warning("Could not answer in channel %d: %s", ctx.channel.id, refusal)

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        """Run something that outlasts the command that started it."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def see_through(self) -> None:
        """Have `close` wait for the command or press that calls this."""
        task = asyncio.current_task()
        assert task
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def close(self) -> None:
        self.stopping = True
        if self._answering:
            await asyncio.wait(self._answering, timeout=GRACE_S)
        self.clockwork.stop()
        for task in self._tasks:
            task.cancel()
        await super().close()

    async def _sync_if_changed(self) -> None:
        """Discord limits how often commands may be uploaded."""
        shapes = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps(shapes, sort_keys=True).encode()).hexdigest()
        memo = f"commands of application {self.application_id}"
        if await memos.read(self.club.db, memo) != digest:
            await self.tree.sync()
            await memos.write(self.club.db, memo, digest)
