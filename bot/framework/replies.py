"""The one path from a command or a press, through its action, to a message.

Every interaction is acknowledged before anything else is done, and every error becomes a reply.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias, cast

import discord
from discord import AllowedMentions, ui
from discord.ext import commands

from bot.framework.actions import NotForChannel, Request, action, action_of, form_of
from bot.framework.card import ANYONE, ActionCall, Audience, Card, Form
from bot.framework.client import Client
from bot.framework.confirming import Proposal, ask, behind_button, not_understood, with_single_use_buttons
from bot.framework.errors import explain
from bot.framework.layout import BUTTON_MENU, CUSTOM_ID, as_edit, call_of, digest, render
from bot.framework.memory import remember
from bot.framework.text import escape, mention
from core.errors import DinecastError

CommandContext: TypeAlias = commands.Context[Client]
Interaction: TypeAlias = discord.Interaction[Client]
Commands = list[commands.Command[Any, ..., Any]]

MAX_QUEUED = 5  # for each member, whose actions run one at a time so that a flood delays nobody else
CANNOT_DELETE = "I may not delete messages here, so everyone can read yours until you delete it."


async def answer(
    ctx: CommandContext, call: ActionCall, *, private: bool = False, slow: bool = False, secret: bool = False
) -> None:
    """Run a command's action. Where its answer is not for the channel, reply with a button that shows it.

    private: ask for an ephemeral reply, which only a slash command can have.
    secret: what they typed is private, so a `!` message is deleted, and an error does not quote it in public.
    """
    private = private or secret or action_of(call).private
    await acknowledge(ctx, private=private, slow=slow)
    private = ctx.guild is None or (private and ctx.interaction is not None)
    exposed = secret and not private and not await delete_command_message(ctx)
    try:
        card = await _perform(ctx, _with_doubt_about_extra_words(ctx, call), private=private)
    except NotForChannel as withheld:
        card = behind_button(f"This is for {mention(ctx.author.id)} alone.", withheld.call)
    except DinecastError as error:
        if private or not secret:
            raise
        failure = show_failure(explain(error), ctx.message.content)
        card = behind_button(f"That did not work, {mention(ctx.author.id)}.", failure)
    if card and exposed:
        card = replace(card, text=f"{card.text}\n-# {CANNOT_DELETE}")
    if card:
        await reply(ctx, card)


def _with_doubt_about_extra_words(ctx: CommandContext, call: ActionCall) -> ActionCall | Proposal:
    """discord.py drops any words after a `!` command that takes none, as in "!friend circle tomorrow"."""
    extra = ctx.view.buffer[ctx.view.index :].strip()
    if not (extra and ctx.command and action_of(call).changes):
        return call
    does = ctx.command.short_doc.rstrip(".")
    return Proposal(call, does[0].lower() + does[1:], not_understood([extra]))


@action("replies.show_failure", secret=True, private=True)
async def show_failure(request: Request, why: str, typed: str) -> Card:
    return Card(f"{why}\nYou typed: {escape(typed, 800)}")


async def acknowledge(ctx: CommandContext, *, private: bool = False, slow: bool = False) -> None:
    if ctx.interaction and not ctx.interaction.response.is_done():
        await ctx.defer(ephemeral=private)
    elif slow and not ctx.interaction:
        with suppress(discord.HTTPException):
            await ctx.typing()


async def reply(ctx: CommandContext, card: Card) -> None:
    """Answer a command. A slash command that is not yet acknowledged gets a private answer."""
    may_attach = bool(ctx.interaction) or ctx.bot_permissions.attach_files
    message = await render(ctx.bot.app, card, ctx.author.id, may_attach=may_attach)
    if ctx.interaction is None or not ctx.interaction.response.is_done():
        await ctx.send(ephemeral=True, **message)
    elif card.audience is Audience.CHANNEL:
        # The answer to a deferred command is an edit, which notifies nobody.
        await ctx.interaction.edit_original_response(
            content="Posted.", allowed_mentions=AllowedMentions.none()
        )
        await ctx.interaction.followup.send(**message)
    else:
        await ctx.interaction.edit_original_response(**as_edit(message))


async def delete_command_message(ctx: CommandContext) -> bool:
    """Delete a `!` command that says something private. False if the channel can still read it."""
    if not ctx.guild or ctx.interaction:
        return True
    if not ctx.bot_permissions.manage_messages:
        return False
    try:
        await ctx.message.delete()
    except discord.HTTPException as error:
        return isinstance(error, discord.NotFound)
    return True


async def _perform(
    source: CommandContext | Interaction,
    call: ActionCall | Proposal,
    *,
    private: bool,
    sharing: bool = False,
    only_shows: bool = False,
) -> Card | None:
    data: dict[str, Any] = {}
    if isinstance(source, discord.Interaction):
        bot, user, channel, prefix = source.client, source.user, source.channel_id, "/"
        data = cast(dict[str, Any], source.data)
    else:
        bot, user, channel, prefix = source.bot, source.author, source.channel.id, source.clean_prefix
    server = source.guild.id if source.guild else None
    if bot.stopping:
        raise DinecastError("I am shutting down, so I did nothing. Try again when I am back.")
    bot.track_in_flight()
    if bot.member_locks.queued(user.id) >= MAX_QUEUED:
        raise DinecastError("I am still working on your last few commands. Give me a moment.")
    async with bot.member_locks.acquire(user.id):
        request = Request(
            bot=bot,
            context=await bot.app.context(server),
            user=user,
            channel=bot.get_partial_messageable(cast(int, channel), guild_id=server),
            prefix=prefix,
            private=private,
            manages_server=server is not None and source.permissions.manage_guild,
            chosen=tuple(data.get("values", ())),
            interaction=source if isinstance(source, discord.Interaction) else source.interaction,
            typed="".join(label["component"]["value"] for label in data.get("components", ())),
            only_shows=only_shows,
            pressed_share=sharing,
        )
        card = sent = None
        try:
            card = ask(call) if isinstance(call, Proposal) else await request.run(call)
            sent = card and await with_single_use_buttons(request, card)
        finally:
            await remember(request, card, sent)
        return sent


async def on_press(interaction: Interaction) -> None:
    """Any button, menu or form of ours, on any message, however old."""
    data = cast(dict[str, Any], interaction.data or {})
    if (custom_id := data.get("custom_id", "")).startswith(BUTTON_MENU):
        if not data["values"]:  # they cleared it
            await interaction.response.defer()
            return
        custom_id = data["values"][0]
    if not (found := CUSTOM_ID.fullmatch(custom_id)):
        return
    mine = int(found["owner"]) in (ANYONE, interaction.user.id)
    form = mine and interaction.type is discord.InteractionType.component and form_of(found["call"])
    if form:
        await interaction.response.send_modal(_modal(form, found[0]))
        return
    await interaction.response.defer()
    try:
        if not mine:
            raise DinecastError("That button is someone else's. Run the command to get your own.")
        await _answer_press(interaction, found["mode"], found[0])
    except Exception as error:  # discord.py would only log it
        await interaction.followup.send(explain(error), ephemeral=True)


async def _answer_press(interaction: Interaction, mode: str, custom_id: str) -> None:
    app, member = interaction.client.app, interaction.user.id
    flags = interaction.message.flags if interaction.message else discord.MessageFlags()
    in_private = interaction.guild is None or flags.ephemeral
    call = await call_of(app, custom_id)
    if mode.startswith("s"):
        card, audience = await _share(interaction, call, seen=mode[1:])
    else:
        audience = Audience.PRIVATE if mode else Audience.SAME
        try:
            card = await _perform(interaction, call, private=bool(mode) or in_private, only_shows=mode == "v")
        except NotForChannel as withheld:
            card, audience = await _perform(interaction, withheld.call, private=True), Audience.PRIVATE
    if card is None:
        return
    audience = audience if card.audience is Audience.SAME else card.audience
    in_place = audience is Audience.SAME or (audience is Audience.PRIVATE and in_private and not mode)
    if in_place:
        message = await render(app, card, member, as_layout=flags.components_v2)
        await interaction.edit_original_response(**as_edit(message))
    else:
        await interaction.followup.send(
            ephemeral=audience is not Audience.CHANNEL, **await render(app, card, member)
        )


async def _share(interaction: Interaction, call: ActionCall, seen: str) -> tuple[Card | None, Audience]:
    """Nothing is posted that they have not seen: if the private card has changed, they see that first."""
    card = await _perform(interaction, call, private=True)
    if card and digest(card) != seen:
        return replace(card, text="This has changed since. Press **Share** again to post it."), Audience.SAME
    return await _perform(interaction, call, private=False, sharing=True), Audience.CHANNEL


def _modal(form: Form, custom_id: str) -> ui.Modal:
    field: ui.TextInput[Any] = ui.TextInput(
        style=discord.TextStyle.paragraph,
        custom_id="text",
        placeholder=form.placeholder or None,
        max_length=form.max_length,
    )
    modal = ui.Modal(title=form.title, custom_id=custom_id).add_item(
        ui.Label(text=form.label, component=field)
    )
    modal.stop()  # it comes back by its id, as a button does
    return modal
