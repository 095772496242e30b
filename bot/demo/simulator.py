"""The real bot in an in-memory Discord, for the demo, the tests and the benchmarks.

Only this module imports simcord, which is young.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import datetime
from functools import partial
from typing import Any

import discord
import simcord
import simcord.backend.models
import simcord.backend.serializers
import simcord.preview

from bot.app import Dinecast
from bot.framework.layout import BUTTON_MENU
from core.errors import DinecastError
from core.services.app import App, open_app
from core.settings import Settings

Person = simcord.MemberActor
User = simcord.UserHandle
Channel = simcord.ChannelHandle
Message = simcord.backend.models.Message
Preview = simcord.preview.Preview
Refusal = (simcord.SetupError, simcord.BackendError)
"""What Discord's own client would not let someone do."""

PATIENCE_S = 2  # simcord also waits for any timer that is due this soon


class Simulator:
    """One server with one channel to begin with. Its first member is an admin, and the operator."""

    env: simcord.Env
    bot: Dinecast
    app: App

    def __init__(self, settings: Settings, *, message_content: bool = True) -> None:
        self._settings, self._message_content = settings, message_content
        self._apps = AsyncExitStack()
        self._users: dict[str, User] = {}
        self._people: dict[tuple[int, str], Person] = {}
        self._operators: set[int] = set()
        self.backend = simcord.backend.Backend()
        self.backend.bot_user.name = "Dinecast"

    def new_server(self, name: str) -> Channel:
        return self.env.create_guild(name).create_text_channel("dinner")

    async def start_afresh(self) -> None:
        """Move to a new server, in which every name is a new person's."""
        self._users, self._people = {}, {}
        self.channel = self.new_server("Friends")
        await self.settle()

    async def join(self) -> None:
        """Tell the bot that it was just added. simcord's servers arrive as if it had been in them before."""
        assert self.channel.guild
        server = simcord.backend.serializers.guild_create_payload(
            self.backend, self.backend.get_guild(self.channel.guild.id)
        )
        self.backend.emit("GUILD_CREATE", {**server, "unavailable": None})
        await self.settle()

    def user(self, name: str) -> User:
        """Their account, which need not be in any server yet."""
        if name not in self._users:
            self._users[name] = self.env.create_user(name)
        return self._users[name]

    def person(self, name: str, channel: Channel | None = None) -> Person:
        """Made on first use. A server's first member is its admin."""
        server = (channel or self.channel).guild
        assert server
        if (server.id, name) not in self._people:
            self._operators = self._operators or {self.user(name).id}
            self.bot.operators |= self._operators
            first = all(server.id != known for known, _ in self._people)
            admin = (
                [server.create_role("admin", permissions=discord.Permissions(manage_guild=True))]
                if first
                else []
            )
            self._people[server.id, name] = server.add_member(self.user(name), roles=admin)
        return self._people[server.id, name]

    def name_of(self, user: int) -> str:
        return self.backend.users[user].name if user in self.backend.users else str(user)

    def now(self) -> datetime:
        return self.backend.clock.now()

    @property
    def acting(self) -> bool:
        """Whether simcord is still waiting on the bot's answer to someone's act."""
        return self.env._operation_task is not None

    async def do(self, deed: Callable[[], Awaitable[Any]]) -> Any:
        """Act, a second after the last act, and wait until the bot has finished, however long that takes."""
        self.backend.advance_clock(1)
        with suppress(TimeoutError):
            return await deed()
        return await self.settle()

    async def settle(self) -> None:
        while True:
            with suppress(TimeoutError):
                return await self.env.settle()
            self._reach_overdue_timers()

    def _reach_overdue_timers(self) -> None:
        """simcord drops a timer that comes due in real time while the bot is busy, and then waits for it."""
        for timer in self.env._work.callbacks:
            if timer.when and timer.real_handle and timer.real_handle.when() < time.monotonic():
                self.backend.advance_clock(max(0, timer.when - self.backend.clock.elapsed))

    @asynccontextmanager
    async def real_time(self) -> AsyncIterator[None]:
        """Let the clock run as a real one does. Otherwise it moves only with each act and each `wait`."""

        async def tick() -> None:
            while True:
                before = time.monotonic()
                await asyncio.sleep(0.5)
                self.backend.advance_clock(time.monotonic() - before)

        ticking = asyncio.create_task(tick())
        try:
            yield
        finally:
            ticking.cancel()

    async def wait(self, seconds: float) -> None:
        """Let time pass, and all that is due in it happen."""
        end = self.backend.clock.elapsed + seconds
        while (left := end - self.backend.clock.elapsed) > 0:
            with suppress(TimeoutError):
                await self.env.advance_time(left)
        await self.settle()

    async def restart(self, down_for: float = 0, meanwhile: Callable[[], object] | None = None) -> None:
        """A new bot on the same data folder, with nothing carried over in memory."""
        await self.settle()
        self.bot.scheduler.stop()
        await self._apps.aclose()
        if meanwhile:
            await asyncio.to_thread(meanwhile)
        self.backend.advance_clock(down_for)
        await self.env.restart_bot(await self._new_bot())

    def messages(self, channel: Channel | None = None) -> list[Message]:
        """Oldest first, private ones included."""
        return list(self.backend.messages.get((channel or self.channel).id, {}).values())

    def direct_messages(self) -> list[Message]:
        return [
            message
            for channel in self._dm_readers()
            for message in self.backend.messages.get(channel, {}).values()
        ]

    def _dm_readers(self) -> dict[int, int]:
        """Map the id of each channel of direct messages to its person's."""
        return {channel: user for user, channel in self.backend.dm_channels.items()}

    def viewer(self, message: Message) -> int | None:
        """Who alone can see it, or None for everyone."""
        if reader := self._dm_readers().get(message.channel_id):
            return reader
        private = message.flags & discord.MessageFlags.ephemeral.flag
        return (
            int(message.interaction_metadata["user"]["id"])
            if private and message.interaction_metadata
            else None
        )

    def controls(
        self, person: Person | User, channel: Channel | None = None
    ) -> Iterator[tuple[Message, dict[str, Any]]]:
        """The buttons and menus that they can see, those of the newest message first."""
        for message in reversed(self.messages(channel)):
            if self.viewer(message) in (None, person.id):
                yield from ((message, control) for control in _controls(message.components))

    async def press(
        self, person: Person | User, label: str, channel: Channel | None = None, typed: str = ""
    ) -> Any:
        """The newest button with this label up to a comma, or else one that starts so, "Yes, " aside.

        If it opens a form, they enter `typed` there.
        """
        whole, starts = f"{label},".casefold(), (label.casefold(), f"yes, {label.casefold()}")
        fitting = (
            (message, control)
            for beginning in (whole, starts)
            for message, control in self.controls(person, channel)
            if "label" in control and f"{control['label']},".casefold().startswith(beginning)
        )
        if not (found := next(fitting, None)):
            raise DinecastError(f'{person.name} sees no button "{label}".')
        message, button = found
        result = await self.click(person, message, button)
        if result and result.modal:
            if not typed:
                raise DinecastError(f"That button opens a form. Type the answer after it: [{label}] answer")
            return await self.do(lambda: person.submit_modal(result, {"text": typed}))
        return result

    async def click(self, person: Person | User, message: Message, button: dict[str, Any]) -> Any:
        """Press one of `controls`, or choose it in the menu that holds it."""
        if menu := button.get("menu"):
            return await self.do(
                lambda: person.select(self.handle(message), [button["custom_id"]], custom_id=menu)
            )
        return await self.do(lambda: person.click(self.handle(message), custom_id=button["custom_id"]))

    async def choose(
        self, person: Person | User, placeholder: str, labels: list[str], channel: Channel | None = None
    ) -> Any:
        for message, menu in self.controls(person, channel):
            if menu.get("placeholder", "").casefold() == placeholder.casefold():
                values = {option["label"].casefold(): option["value"] for option in menu["options"]}
                chosen = [
                    values.get(label) or next((values[own] for own in values if own.startswith(label)), label)
                    for label in map(str.casefold, labels)
                ]
                return await self.do(
                    partial(person.select, self.handle(message), chosen, custom_id=menu["custom_id"])
                )
        raise DinecastError(f'{person.name} sees no menu "{placeholder}".')

    def download(self, attachment: dict[str, Any]) -> bytes:
        return self.backend.cdn.get(attachment["url"]) or b""

    def handle(self, message: Message) -> simcord.ResponseMessage:
        return simcord.ResponseMessage(self.env, message)

    async def _new_bot(self) -> Dinecast:
        self.app = await self._apps.enter_async_context(open_app(self._settings, self.now))
        self.bot = Dinecast(self.app, message_content=self._message_content)
        self.bot.operators |= self._operators
        return self.bot

    @asynccontextmanager
    async def running(self, start: datetime) -> AsyncIterator["Simulator"]:
        self.backend.advance_clock((start - self.now()).total_seconds())
        async with self._apps:  # simcord never closes the bot, and an open store would hang the process
            approved = discord.Intents.all() if self._message_content else discord.Intents.default()
            self.env = simcord.Env(
                await self._new_bot(), shard_count=1, settle_timeout=PATIENCE_S, approved_intents=approved
            )
            self.env.backend = self.backend
            await self.env.start()
            try:
                self.channel = self.new_server("Friends")
                await self.settle()
                yield self
            finally:
                await self.env.shutdown()


def _controls(components: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The buttons and menus that reach the bot, at any depth, and the buttons that a menu holds."""
    for component in components:
        if "custom_id" in component:
            yield component
        if (menu := component.get("custom_id", "")).startswith(BUTTON_MENU):
            yield from (
                {"label": o["label"], "custom_id": o["value"], "menu": menu} for o in component["options"]
            )
        yield from _controls(filter(None, [*component.get("components", ()), component.get("accessory")]))
