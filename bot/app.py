"""The bot: every command and button, wired to one `App`."""

import hashlib
import importlib
import json
import logging
import pkgutil
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

import bot.commands
from bot.commands import picks, setup
from bot.commands.talk import listening
from bot.framework.card import Card
from bot.framework.client import Client
from bot.framework.errors import explain
from bot.framework.replies import on_press, reply
from core.store import kv

log = logging.getLogger(__name__)

# Manage Messages is only for deleting a `!` command that holds something private.
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    manage_messages=True,
)


class Dinecast(Client):
    async def setup_hook(self) -> None:
        assert self.application
        team = self.application.team
        self.operators.add(team.owner_id or 0 if team else self.application.owner.id)
        for module in pkgutil.iter_modules(bot.commands.__path__, "bot.commands."):
            for command in getattr(importlib.import_module(module.name), "COMMANDS", ()):
                self.add_command(command)
        for slash in self.tree.get_commands():
            if slash.guild_only:
                slash.allowed_contexts = app_commands.AppCommandContext(
                    guild=True, dm_channel=False, private_channel=False
                )
        await picks.set_up(self)
        self.add_listener(on_press, "on_interaction")
        await self._sync_if_changed()

    async def on_ready(self) -> None:
        log.info("Ready as %s. Servers: %d.", self.user, len(self.guilds))
        self.scheduler.start()

    async def on_message(self, message: discord.Message, /) -> None:
        try:
            await listening.hear(self, message)
        except Exception as failure:  # it is no command's, so discord.py would only log it
            await self.on_command_error(await self.get_context(message), commands.CommandInvokeError(failure))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await setup.greet(self, guild)

    async def on_command_error(self, ctx: commands.Context[Any], error: commands.CommandError, /) -> None:
        words = explain(error)
        if isinstance(error, commands.UserInputError) and ctx.command:
            words += f" Like this: `{ctx.clean_prefix}{ctx.command.qualified_name} {ctx.command.usage}`"
        try:
            await reply(ctx, Card(words))
        except discord.HTTPException as refusal:
            log.warning("Could not answer in channel %d: %s", ctx.channel.id, refusal)

    async def _sync_if_changed(self) -> None:
        """Discord limits how often commands may be uploaded."""
        shapes = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps(shapes, sort_keys=True).encode()).hexdigest()
        key = f"commands of application {self.application_id}"
        if await kv.read(self.app.db, key) != digest:
            await self.tree.sync()
            await kv.write(self.app.db, key, digest)
