"""What a command may use of the running bot."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.framework.scheduler import Scheduler
from core.runtime.locks import KeyedLock
from core.services.app import App

GRACE_S = 8  # for commands under way to finish in. Docker kills 10 s after it asks to stop


class Client(commands.AutoShardedBot):
    """The connection to Discord, with the app and the scheduler. `bot.app` adds the commands."""

    def __init__(self, app: App, *, message_content: bool = True) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned_or(app.settings.prefix),
            intents=discord.Intents(guilds=True, messages=True, message_content=message_content),
            allowed_mentions=discord.AllowedMentions.none(),
            # Not for group chats, where an answer outside a server would not be private.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=False
            ),
            case_insensitive=True,
            strip_after_prefix=True,
            help_command=None,
            max_messages=None,
        )
        self.app = app
        self.operators = set(app.settings.operators)
        self.member_locks = KeyedLock()
        self.scheduler = Scheduler(app, self.spawn)
        self.stopping = False
        self._tasks: set[asyncio.Task[object]] = set()
        self._in_flight: set[asyncio.Task[object]] = set()

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        """Run something that outlasts the command that started it."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def track_in_flight(self) -> None:
        """Have `close` wait for the command or press that calls this."""
        task = asyncio.current_task()
        assert task
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)

    async def close(self) -> None:
        self.stopping = True
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=GRACE_S)
        self.scheduler.stop()
        for task in self._tasks:
            task.cancel()
        await super().close()
