"""The one path from a command or a press, through its action, to a message.

Every interaction is acknowledged before anything else is done, and every error becomes a reply.
"""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

import discord
from discord import ui
from discord.ext import commands

from bot.actions import Ask, Step
from bot.errors import explain
from bot.views.card import ANYONE, Audience, Button, Card, Menu, as_text
from bot.views.text import clip, mention
from core.club.club import Club
from core.errors import DinecastError
from core.store import drafts

if TYPE_CHECKING:
    from bot.app import Dinecast


Context: TypeAlias = commands.Context["Dinecast"]
Interaction: TypeAlias = discord.Interaction["Dinecast"]
Commands = list[commands.Command[Any, ..., Any]]

MAX_QUEUED = 5  # for each member, whose actions run one at a time so that a flood delays nobody else
_CUSTOM_ID = r"(?P<owner>\d+):\d+(?P<aside>a?):(?P<step>.+)"  # the second number keeps ids distinct
_ALL_PERMISSIONS = discord.Permissions.all()


async def answer(ctx: Context, step: Step, *, private: bool = False, slow: bool = False) -> None:
    """Run a command's step. `private` asks for an ephemeral reply, which only a slash command can have.

    Where a private card cannot be sent privately, the reply is a button that shows it to the caller.
    """
    await acknowledge(ctx, private=private, slow=slow)
    private = ctx.guild is None or (private and ctx.interaction is not None)
    card = await _perform(ctx, step, private=private)
    if card and card.audience is Audience.PRIVATE and not private:
        show = Button("Show", step, discord.ButtonStyle.primary, aside=True)
        card = Card(f"This is for {mention(ctx.author.id)} alone.", rows=[[show]])
    if card:
        await reply(ctx, card, private=private)


async def acknowledge(ctx: Context, *, private: bool = False, slow: bool = False) -> None:
    if ctx.interaction and not ctx.interaction.response.is_done():
        await ctx.defer(ephemeral=private)
    elif slow and not ctx.interaction:
        with suppress(discord.HTTPException):
            await ctx.typing()


async def reply(ctx: Context, card: Card, *, private: bool) -> None:
    allowed = _ALL_PERMISSIONS if ctx.interaction else ctx.bot_permissions
    await ctx.send(ephemeral=private, **await render(ctx.bot.club, card, ctx.author.id, allowed))


async def withdraw(ctx: Context) -> None:
    """Delete a `!` command that says something private, where the bot may."""
    if ctx.guild and not ctx.interaction and ctx.bot_permissions.manage_messages:
        with suppress(discord.HTTPException):
            await ctx.message.delete()


async def render(
    club: Club, card: Card, asker: int, allowed: discord.Permissions = _ALL_PERMISSIONS
) -> dict[str, Any]:
    """The arguments for `send`."""
    if card.files and not allowed.attach_files:
        card = replace(
            card, text=f"{card.text}\n-# I need the Attach Files permission to show the rest.", files=()
        )
    if card.embed and not allowed.embed_links:
        card = replace(card, text=f"{card.text}\n{as_text(card.embed)}".strip(), embed=None)
    for name, _ in card.files:
        if card.embed and name.endswith(".png"):
            card.embed.set_image(url=f"attachment://{name}")
    view = ui.View(timeout=None)
    for row, controls in enumerate(card.rows):
        for item in await _items(club, controls, asker, len(view.children)):
            item.row = row
            view.add_item(item)
    view.stop()  # presses come back through `Press`, so discord.py need not keep this view
    return {
        "content": clip(card.text, 2000) or None,
        "embeds": [card.embed] if card.embed else [],
        "files": [discord.File(io.BytesIO(content), name) for name, content in card.files],
        "view": view,
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=[discord.Object(id_) for id_ in card.pings]
        ),
    }


def as_edit(message: dict[str, Any]) -> dict[str, Any]:
    """The arguments for `send`, as those for `edit`."""
    return {"attachments" if name == "files" else name: value for name, value in message.items()}


async def _items(club: Club, controls: Sequence[Button] | Menu, asker: int, first: int) -> list[ui.Item[Any]]:
    async def custom_id(step: Step, owner: int, position: int, aside: bool = False) -> str:
        head, text = f"{owner}:{first + position}{'a' * aside}:", step.encode()
        if step.action.secret or not text.isascii() or len(head + text) > 100:
            text = f"#{await drafts.keep(club.db, owner, text, club.now())}"
        return head + text

    if isinstance(controls, Menu):
        choices = controls.choices[:25]
        menu: ui.Select[Any] = ui.Select(
            custom_id=await custom_id(controls.step, asker, 0),
            placeholder=controls.placeholder,
            options=[
                discord.SelectOption(label=clip(c.label, 100), value=c.value, default=c.chosen)
                for c in choices
            ],
            min_values=0 if controls.several else 1,
            max_values=len(choices) if controls.several else 1,
        )
        return [menu]
    return [
        ui.Button(
            label=clip(button.label, 80),
            style=button.style,
            custom_id=await custom_id(
                button.step, asker if button.owner is None else button.owner, position, button.aside
            ),
        )
        for position, button in enumerate(controls)
    ]


async def _perform(source: Context | Interaction, step: Step, *, private: bool) -> Card | None:
    if isinstance(source, discord.Interaction):
        bot, user, channel, prefix = source.client, source.user, source.channel_id, "/"
        chosen = tuple(cast(dict[str, Any], source.data).get("values", ()))
    else:
        bot, user, channel, prefix, chosen = (
            source.bot,
            source.author,
            source.channel.id,
            source.clean_prefix,
            (),
        )
    server = source.guild.id if source.guild else None
    if bot.stopping:
        raise DinecastError("I am shutting down, so I did nothing. Try again when I am back.")
    bot.see_through()
    if bot.member_turns.queued(user.id) >= MAX_QUEUED:
        raise DinecastError("I am still working on your last few commands. Give me a moment.")
    async with bot.member_turns.take(user.id):
        ask = Ask(
            bot=bot,
            table=await bot.club.table(server),
            user=user,
            channel=bot.get_partial_messageable(cast(int, channel), guild_id=server),
            prefix=prefix,
            private=private,
            manages_server=server is not None and source.permissions.manage_guild,
            chosen=chosen,
        )
        return await step.run(ask)


async def _press(interaction: Interaction, owner: int, aside: bool, text: str) -> None:
    club, member = interaction.client.club, interaction.user.id
    private = interaction.guild is None or bool(interaction.message and interaction.message.flags.ephemeral)
    await interaction.response.defer()
    try:
        if owner not in (ANYONE, member):
            raise DinecastError("That button is someone else's. Run the command to get your own.")
        if text.startswith("#"):
            text = await drafts.read(club.db, int(text[1:]), member) or "swept away"
        card = await _perform(interaction, Step.decode(text), private=private or aside)
        if card is None:
            return
        message = await render(club, card, member)
        audience = Audience.PRIVATE if aside and card.audience is Audience.SAME else card.audience
        if audience is Audience.SAME or (audience is Audience.PRIVATE and private):
            await interaction.edit_original_response(**as_edit(message))
        else:
            await interaction.followup.send(ephemeral=audience is Audience.PRIVATE, **message)
    except Exception as error:  # discord.py would only log it
        await interaction.followup.send(explain(error), ephemeral=True)


class Press(ui.DynamicItem[ui.Item[Any]], template=_CUSTOM_ID):
    """Any button or menu of ours, on any message, however old."""

    def __init__(self, item: ui.Item[Any], match: re.Match[str]) -> None:
        super().__init__(item)
        self._parts = match

    @classmethod
    async def from_custom_id(cls, interaction: Any, item: ui.Item[Any], match: re.Match[str], /) -> Self:
        return cls(item, match)

    async def callback(self, interaction: Any) -> None:
        await _press(interaction, int(self._parts["owner"]), bool(self._parts["aside"]), self._parts["step"])
